/* A loop that asks for one coefficient after another shares one expansion. An expansion is known by
 * its code and the values that it has captured, so nothing here can go stale. */
#include "domain/deferred.h"
#include "series/graph.h"
#include "symbolic/symbolic.h"
#include "value/list.h"

enum { SHARED_EXPANSIONS = 8 };
/* To build a graph and take one coefficient costs at least as much as so many terms of a list. */
enum { TERMS_PER_REQUEST = 256 };

typedef struct {
    SharedTerms items[SHARED_EXPANSIONS];
    uint64_t clock;
} SharedShelf;

static void forget(SharedTerms *shared) {
    value_release(shared->key);
    value_release(shared->terms);
    *shared = (SharedTerms){.requests = 0};
}

static void clear_shelf(void *cache) {
    for (size_t i = 0; i < SHARED_EXPANSIONS; i++)
        forget(&((SharedShelf *)cache)->items[i]);
}

static bool is_identical(Value a, Value b) {
    if (symbol_name(a) && symbol_name(b))
        return strcmp(symbol_name(a), symbol_name(b)) == 0;
    return a.tag == b.tag && (a.tag == VALUE_NONE || a.word == b.word);
}

SharedTerms *shared_terms(Context *context, const Domain *domain, Value key) {
    static const CacheType type = {sizeof(SharedShelf), clear_shelf};
    SharedShelf *shelf = context_cache(context, &type);
    SharedTerms *found = NULL, *weakest = shelf->items;
    for (SharedTerms *item = shelf->items; item < shelf->items + SHARED_EXPANSIONS; item++) {
        if (item->key.tag && domain_keys_equal(&item->domain, &domain->key) &&
            deferred_same(item->key, key, is_identical))
            found = item;
        weakest = item->last_use < weakest->last_use ? item : weakest;
    }
    if (!found) {
        forget(found = weakest);
        *found = (SharedTerms){.key = value_retain(key), .domain = domain->key};
    }
    found->last_use = ++shelf->clock;
    return found;
}

size_t shared_terms_plan(SharedTerms *shared, size_t count, bool is_cheap) {
    if (++shared->requests < 2 || (is_cheap && count > shared->requests * TERMS_PER_REQUEST))
        return 0;
    const size_t known = shared->terms.tag ? value_list(shared->terms)->count : 0;
    const size_t planned = word_max(count, known + known / 2 + 4);
    return shared->ceiling == 0 || planned < shared->ceiling ? planned : 0;
}

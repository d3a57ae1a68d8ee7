#include "domain/partial_sums.h"

#include "value/list.h"

enum { TERMS_PER_REPORT = 1 << 12 };

/* The sum of the first `count` terms. A chain of deferred additions would be as deep as the list. */
typedef struct {
    Object object;
    Value terms;
    size_t count;
} PartialSum;

/* The last one that was evaluated, from which the next can go on. */
typedef struct {
    Value terms, sum;
    size_t count;
    DomainKey key;
} LastSum;

static void forget_sum(void *cache) {
    value_clear(&((LastSum *)cache)->terms);
    value_clear(&((LastSum *)cache)->sum);
}

static Status add_term(Context *context, Domain *domain, const List *terms, size_t index,
                       Value *sum) {
    if (index % TERMS_PER_REPORT == TERMS_PER_REPORT - 1)
        TRY(context_progress(context, "items", (double)index, (double)terms->count));
    return domain_accumulate(context, domain, ADD, sum, list_at(terms, index));
}

static Status evaluate_sum(Context *context, Object *self, Domain *domain, Value *out) {
    static const CacheType cache_type = {sizeof(LastSum), forget_sum};
    const PartialSum *partial = (const PartialSum *)self;
    LastSum *last = context_cache(context, &cache_type);
    const bool goes_on =
        last->terms.tag == VALUE_LIST && last->terms.object == partial->terms.object &&
        last->count <= partial->count && domain_keys_equal(&last->key, &domain->key);
    LOCAL_VALUE(sum);
    sum = goes_on ? value_retain(last->sum) : value_word(0);
    for (size_t i = goes_on ? last->count : 0; i < partial->count; i++)
        TRY(add_term(context, domain, value_list(partial->terms), i, &sum));
    forget_sum(last);
    *last = (LastSum){value_retain(partial->terms), value_retain(sum), partial->count, domain->key};
    *out = value_take(&sum);
    return STATUS_OK;
}

static void clear_sum(Object *self, Reaper *reaper) {
    value_reap(((PartialSum *)self)->terms, reaper);
}

static const ObjectType partial_sum_type = {
    .noun = "a huge or real number", .clear = clear_sum, .evaluate = evaluate_sum};

static Value deferred_sum(Value terms, size_t count) {
    PartialSum *partial = object_new(&partial_sum_type, sizeof *partial);
    partial->terms = value_retain(terms);
    partial->count = count;
    return value_object(VALUE_DEFERRED, partial);
}

Status partial_sums(Context *context, Domain *domain, Value terms, Value *out) {
    const List *given = value_list(terms);
    LOCAL_VALUE(sums);
    LOCAL_VALUE(sum);
    sums = list_new(given->count);
    sum = value_word(0);
    size_t i = 0;
    for (;
         i < given->count && !(domain_is_exact(domain) && list_at(given, i).tag == VALUE_DEFERRED);
         i++) {
        TRY(add_term(context, domain, given, i, &sum));
        list_push(sums, value_retain(sum));
    }
    for (; i < given->count; i++)
        list_push(sums, deferred_sum(terms, i + 1));
    *out = value_take(&sums);
    return STATUS_OK;
}

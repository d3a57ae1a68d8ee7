/* One value that is made of a whole sequence, and takes its items one at a time. */
#ifndef COMBI_DOMAIN_TOTAL_H
#define COMBI_DOMAIN_TOTAL_H

#include "domain/domain.h"
#include "value/list.h"

typedef enum {
    TOTAL_NONE,
    TOTAL_SUM,
    TOTAL_PRODUCT,
    /* The items of the rest are exact or deferred, in every domain. */
    TOTAL_COUNT,
    TOTAL_MIN,
    TOTAL_MAX,
    TOTAL_MEX,
    /* These may end early, with STATUS_DONE. */
    TOTAL_ANY,
    TOTAL_ALL,
    TOTAL_FIRST,
} TotalKind;

enum { MEX_MARKS = 512 };

/* Long exact numbers are joined only with others of like length, as in a product tree. Each part is
 * over twice as long as the next, so few are ever held. */
typedef struct {
    Context *context;
    Domain *domain;
    TotalKind kind;
    bool may_wait; /* a sum or product is deferred where an exact domain lets it be */
    /* The shortest part, the best item, the verdict, or for mex a list of the items that have no
     * mark. VALUE_NONE before the first such item. */
    Value latest;
    size_t part_count;
    union {
        Value parts[40];
        bool is_marked[MEX_MARKS];
    };
} Total;

void total_start(Total *total, Context *context, Domain *domain, TotalKind kind);
void total_clear(Total *total);

static inline bool total_is_arithmetic(TotalKind kind) {
    return kind == TOTAL_SUM || kind == TOTAL_PRODUCT;
}

static inline bool total_needs_end(TotalKind kind) {
    return kind < TOTAL_ANY;
}

/* Takes in a word, if that is all that it takes. */
static inline bool total_add_word(Total *total, int64_t item) {
    int64_t sum;
    if (total->kind != TOTAL_SUM || total->latest.tag != VALUE_WORD ||
        !domain_keeps_words(total->domain) ||
        __builtin_add_overflow(total->latest.word, item, &sum))
        return false;
    total->latest.word = sum;
    return true;
}

/* A Visitor whose state is the total. */
Status total_visit(void *state, Value item);
/* Takes in the result of another sum, product or count. */
Status total_merge(Total *total, Value subtotal);
/* Adds an integer of any size to a count. */
Status total_add_count(Total *total, Value count);
/* The result may be deferred. */
Status total_finish(Total *total, Value *out);

Status total_of(Context *context, Domain *domain, TotalKind kind, Value sequence, Value *out);

#endif

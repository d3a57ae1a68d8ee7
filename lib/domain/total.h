/* A sum, product or count that takes its items one at a time. */
#ifndef COMBI_DOMAIN_TOTAL_H
#define COMBI_DOMAIN_TOTAL_H

#include "domain/domain.h"
#include "value/list.h"

typedef enum { TOTAL_SUM, TOTAL_PRODUCT, TOTAL_COUNT } TotalKind;

/* Long exact numbers are joined only with others of like length, as in a product tree. Each part is
 * over twice as long as the next, so few are ever held. */
struct Total {
    Context *context;
    Domain *domain;
    TotalKind kind;
    Value latest; /* the shortest part; VALUE_NONE before the first item */
    size_t part_count;
    Value parts[40];
};

void total_start(Total *total, Context *context, Domain *domain, TotalKind kind);
void total_clear(Total *total);
/* For sequence_walk. */
static inline Domain *total_item_domain(const Total *total) {
    return total->kind == TOTAL_COUNT ? NULL : total->domain;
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
/* Takes in the result of another total of the same kind. */
Status total_merge(Total *total, Value subtotal);
Status total_finish(Total *total, Value *out);

Status total_of(Context *context, Domain *domain, TotalKind kind, Value sequence, Value *out);

#endif

/* A family as a value: a sequence that is walked, counted, indexed and searched, but never built. */
#ifndef COMBI_FAMILIES_FAMILY_H
#define COMBI_FAMILIES_FAMILY_H

#include "families/kind.h"
#include "value/range.h"

typedef struct {
    Object object;
    const FamilyKind *kind;
    FamilyShape shape;
    Value items;     /* the list to choose from; VALUE_NONE if `range` stands for it */
    WordRange range; /* 0, 1, 2, ... for FORM_NUMBERS */
    bool all_words;
} Family;

/* Lists a sequence, and the ranges and families within it, so that value_order can judge equality. */
Status family_list_items(Context *context, Value sequence, Value *out);
/* `items` is such a list, or a range of words. */
Value family_of_items(const FamilyKind *kind, Value items, size_t k);
Value family_of_size(const FamilyKind *kind, size_t n);
/* Whether family_of_items can take this sequence without its being listed. */
bool family_takes_range(Value sequence);
/* NULL if it is no family. */
const Family *value_family(Value value);

/* The index of the first member that equals an exact value, if there is one. `rank` may be NULL. */
Status family_rank(Context *context, const Family *family, Value member, bool *found, mpz_ptr rank);

/* Borrowed. */
static inline Value family_item(const Family *family, size_t position) {
    return family->items.tag == VALUE_LIST ? list_at(value_list(family->items), position)
                                           : value_word(word_range_item(&family->range, position));
}

#endif

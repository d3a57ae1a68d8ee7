/* A family as a value: a sequence that is walked, counted, indexed and searched, but never built. */
#ifndef COMBI_FAMILIES_FAMILY_H
#define COMBI_FAMILIES_FAMILY_H

#include "families/choices.h"

typedef struct Family Family;

/* The number of members, in any domain. It may be deferred. */
typedef Status (*FamilySize)(Context *context, const Family *family, Domain *domain, Value *out);

struct Family {
    Object object;
    const FamilyKind *kind;
    FamilyShape shape;
    /* The list to choose from, unless `range` stands for it. For FORM_CHOICES it holds the choices. */
    Value items;
    WordRange range; /* 0, 1, 2, ... for FORM_NUMBERS */
    bool all_words;
    bool is_group;          /* see groups/group.h */
    bool is_text, is_ascii; /* the items are characters, which a member or a block joins */
    /* Set by the function that made it. They may be NULL if the kind can count. */
    FamilySize size;
    Status (*built_size)(Context *context, const Family *family, mpz_ptr size);
    const struct Builtin *maker;
};

/* Lists a sequence, and the ranges and families within it, so that value_order can judge equality. */
Status family_list_items(Context *context, Value sequence, Value *out);
/* `items` is such a list, or a range of words. */
Value family_of_items(const FamilyKind *kind, Value items, size_t k);
Value family_of_size(const FamilyKind *kind, size_t n);
/* Both take over the details. Each factor is such a list or range. */
Value family_of_shape(const FamilyKind *kind, FamilyShape shape);
Value family_of_choices(const FamilyKind *kind, Value factors, Choices *choices);
/* For a new family whose items are characters. */
void family_join_as_text(Value value);
/* Whether family_of_items can take this sequence without its being listed. */
bool family_takes_range(Value sequence);
/* NULL if it is no family. */
const Family *value_family(Value value);

/* The index of the first member that equals an exact value, if there is one. `rank` may be NULL. */
Status family_rank(Context *context, const Family *family, Value member, bool *found, mpz_ptr rank);

/* Like indexing, but in whatever order is cheapest. */
Status family_draw(Context *context, const Family *family, mpz_srcptr index, Value *out);

/* Borrowed. */
static inline Value family_item(const Family *family, size_t position) {
    return family->items.tag == VALUE_LIST ? list_at(value_list(family->items), position)
                                           : value_word(word_range_item(&family->range, position));
}

#endif

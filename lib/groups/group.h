/* Groups of permutations. Each is a family, whose details are a PermutationGroup. */
#ifndef COMBI_GROUPS_GROUP_H
#define COMBI_GROUPS_GROUP_H

#include "families/family.h"
#include "groups/chain.h"

typedef enum {
    GROUP_GENERATED,
    GROUP_CYCLIC,
    GROUP_DIHEDRAL, /* on 3 points or more */
    GROUP_SYMMETRIC,
    GROUP_ALTERNATING, /* likewise */
} GroupType;

typedef struct PermutationGroup PermutationGroup;
struct PermutationGroup {
    GroupType type;
    size_t degree;
    /* The rest is for GROUP_GENERATED. */
    PermutationStore generators;
    StabiliserChain *_Atomic chain; /* built when it is first needed, by whichever thread */
    /* If it is the action of another group on subsets, which the family keeps alive as its items. */
    PermutationGroup *parent;
    struct SubsetAction *action;
};

/* A group of a known type, on the points from `base` on. */
Value group_of_type(GroupType type, size_t degree, int64_t base);
/* Takes over the generators. One that proves to be symmetric or alternating gets that type. */
Value group_generated(PermutationStore *generators, size_t degree, int64_t base);
/* `subsets` is an exact list, of lists or sets of the points of the group. */
Status group_induced(Context *context, Value group, Value subsets, Value *out);

/* NULL if it is no group. */
static inline PermutationGroup *value_group(Value value) {
    return value_family(value) && value_family(value)->is_group ? value_family(value)->shape.details
                                                                : NULL;
}

/* For GROUP_GENERATED. */
Status group_chain(Context *context, PermutationGroup *group, const StabiliserChain **out);

/* For the kinds alone. */
extern const FamilyKind generated_group_kind, polygon_group_kind, alternating_group_kind;

#endif

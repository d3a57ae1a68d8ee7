/* A member of a family is handled as a code: a string of small numbers, in whose dictionary order the
 * members come. Each kind of family steps, counts and ranks its own codes. */
#ifndef COMBI_FAMILIES_KIND_H
#define COMBI_FAMILIES_KIND_H

#include "base/context.h"

typedef struct {
    size_t n; /* how many items there are to choose from, or the size of a member; below 2^63 */
    size_t k; /* how many are chosen, where that is fixed */
    void *details; /* whatever else the kind needs: one block, which the family owns */
} FamilyShape;

typedef struct {
    size_t *digits;
    size_t length;
} MemberCode;

#define CODE_END SIZE_MAX

/* What the digits of a code stand for. */
typedef enum {
    FORM_NUMBERS, /* themselves */
    FORM_BLOCKS,  /* digit i is the block of item i */
    FORM_ROWS,    /* the cells of k rows, whose lengths are the details */
    FORM_CHOICES, /* digit i is a position in choice i: see choices.h */
    /* The rest are positions among the items. */
    FORM_RISING,
    FORM_NOT_FALLING,
    FORM_DISTINCT,
    FORM_ANY,
} CodeForm;

typedef struct {
    CodeForm form;
    bool has_k;
    /* The most digits in a code. */
    size_t (*longest)(FamilyShape shape);
    /* If a walk keeps more than the code in `digits`: how many in all. */
    size_t (*walk_room)(FamilyShape shape);
    /* May be NULL. Does what is slow or can fail: with no walk before `walk_room` and `admits`, and
     * with one before `first`. */
    Status (*prepare)(Context *context, FamilyShape shape, MemberCode *walk);
    /* False if the family is empty. */
    bool (*first)(FamilyShape shape, MemberCode *code);
    /* Returns the index of the first digit that changed, or CODE_END after the last member. */
    size_t (*next)(FamilyShape shape, MemberCode *code);
    /* NULL if the family's `size` is the only way. */
    Status (*count)(Context *context, FamilyShape shape, mpz_ptr count);
    /* For a code that belongs to the family. `rank` starts as 0. */
    Status (*rank)(Context *context, FamilyShape shape, const MemberCode *code, mpz_ptr rank);
    /* The rank is in range, and may be overwritten. The code starts empty, with room. */
    Status (*unrank)(Context *context, FamilyShape shape, mpz_ptr rank, MemberCode *code);
    /* May be NULL. Like `unrank`, in an order that is cheaper to follow, for random draws. */
    Status (*draw)(Context *context, FamilyShape shape, mpz_ptr rank, MemberCode *code);
    /* Whether a code of the right form belongs to the family. NULL if all do. */
    bool (*admits)(FamilyShape shape, const MemberCode *code);
    /* Frees what the details point to, if anything. */
    void (*clear)(void *details);
} FamilyKind;

extern const FamilyKind all_subsets_kind, subsets_kind, multisets_kind;
extern const FamilyKind permutations_kind, tuples_kind;
extern const FamilyKind partitions_kind, compositions_kind, set_partitions_kind, dyck_words_kind;
/* With exactly k parts or blocks. */
extern const FamilyKind k_partitions_kind, k_compositions_kind, k_set_partitions_kind;
/* The details are an AllowedParts. */
extern const FamilyKind partitions_into_kind;
/* The details are the lengths of k rows, none of them 0, that add up to n. */
extern const FamilyKind tableaux_kind;

typedef struct {
    size_t count;
    size_t sizes[]; /* rising, from 1 to at most n */
} AllowedParts;

static inline size_t shape_n(FamilyShape shape) {
    return shape.n;
}

static inline size_t shape_k(FamilyShape shape) {
    return shape.k;
}

/* For members that choose no item twice: there is none if k > n. */
static inline size_t shape_k_of_n(FamilyShape shape) {
    return shape.k <= shape.n ? shape.k : 0;
}

/* Sets the digits from `start` to below `end` to first, first + step, ..., and ends the code there. */
static inline void code_fill(MemberCode *code, size_t start, size_t end, size_t first,
                             size_t step) {
    for (size_t i = start; i < end; i++, first += step)
        code->digits[i] = first;
    code->length = end;
}

/* The next order of the same digits, which may repeat. Returns as `next` does. */
size_t digits_next_order(size_t n, size_t *digits);

/* Polls once in a while, in a loop whose steps work on numbers about as long as `sample`. */
static inline Status rank_progress(Context *context, mpz_srcptr sample, size_t *work) {
    *work += 16 + mpz_size(sample);
    if (*work < 1 << 20)
        return STATUS_OK;
    *work = 0;
    return context_progress(context, "ranking", 0, 0);
}

#endif

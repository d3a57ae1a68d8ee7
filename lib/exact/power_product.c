#include "exact/power_product.h"

#include "exact/product_tree.h"

enum { LEAF_LIMBS = 16, PILES = 64 };

static void pile_free(Pile *pile) {
    memory_free(pile->leaves);
    *pile = (Pile){0};
}

void powers_free(PowerProduct *powers) {
    for (size_t bit = 0; bit < PILES; bit++)
        pile_free(&powers->piles[bit]);
}

static uint64_t *pile_extend(Pile *pile, size_t leaves) {
    pile->count += leaves;
    pile->leaves = memory_reserve(pile->leaves, &pile->capacity, pile->count,
                                  LEAF_LIMBS * sizeof *pile->leaves);
    return pile->leaves + (pile->count - leaves) * LEAF_LIMBS;
}

/* Whether the last leaf surely has room for the pending limb. */
static bool leaf_has_room(const Pile *pile, Radix radix) {
    if (pile->count == 0 || pile->filled < LEAF_LIMBS)
        return pile->count > 0;
    const uint128_t top =
        ((uint128_t)pile->leaves[pile->count * LEAF_LIMBS - 1] + 1) * pile->pending;
    return top <= (radix == RADIX_BINARY ? UINT64_MAX : DECIMAL_BASE);
}

static void pile_flush(Pile *pile, Radix radix) {
    if (pile->pending <= 1)
        return;
    if (leaf_has_room(pile, radix)) {
        uint64_t *leaf = pile->leaves + (pile->count - 1) * LEAF_LIMBS;
        const uint64_t carry = limbs_scale(radix, leaf, leaf, pile->filled, pile->pending);
        if (carry)
            leaf[pile->filled++] = carry;
    } else {
        uint64_t *leaf = memset(pile_extend(pile, 1), 0, LEAF_LIMBS * sizeof *leaf);
        leaf[0] = pile->pending;
        pile->filled = 1;
    }
    pile->pending = 0;
}

static void pile_add(Pile *pile, Radix radix, uint64_t word) {
    uint64_t product;
    if (__builtin_mul_overflow(pile->pending ? pile->pending : 1, word, &product) ||
        (radix == RADIX_DECIMAL && product >= DECIMAL_BASE)) {
        pile_flush(pile, radix);
        product = word;
    }
    pile->pending = product;
}

static void file_power(PowerProduct *powers, uint64_t base, uint64_t exponent) {
    for (; exponent; exponent &= exponent - 1)
        pile_add(&powers->piles[__builtin_ctzll(exponent)], powers->radix, base);
}

void powers_add(PowerProduct *powers, uint64_t base, uint64_t exponent) {
    const unsigned twos = (unsigned)__builtin_ctzll(base);
    powers->twos += twos * exponent;
    base >>= twos;
    if (base == 5)
        powers->fives += exponent;
    else if (base > 1)
        file_power(powers, base, exponent);
}

void powers_merge(PowerProduct *powers, PowerProduct *other) {
    powers->twos += other->twos;
    powers->fives += other->fives;
    other->twos = other->fives = 0;
    for (size_t bit = 0; bit < PILES; bit++) {
        Pile *pile = &powers->piles[bit], *source = &other->piles[bit];
        if (source->count > 0) {
            memcpy(pile_extend(pile, source->count), source->leaves,
                   source->count * LEAF_LIMBS * sizeof *pile->leaves);
            pile->filled = source->filled;
        }
        if (source->pending)
            pile_add(pile, powers->radix, source->pending);
        pile_free(source);
    }
}

static Natural leaf_factor(const Target *target, const void *leaves, size_t index) {
    (void)target;
    return natural_copy(natural_view((const uint64_t *)leaves + index * LEAF_LIMBS, LEAF_LIMBS));
}

Status powers_finish(const Target *target, PowerProduct *powers, bool negative) {
    const bool binary = target->radix == RADIX_BINARY;
    const uint64_t zeros = binary || powers->twos < powers->fives ? powers->twos : powers->fives;
    file_power(powers, 2, powers->twos - zeros);
    file_power(powers, 5, powers->fives - (binary ? 0 : zeros));
    LOCAL_NATURAL(result);
    for (size_t bit = PILES; bit-- > 0;) {
        Pile *pile = &powers->piles[bit];
        pile_flush(pile, powers->radix);
        if (result.count > 0)
            TRY(natural_multiply(target, &result, result));
        if (pile->count == 0 && (bit > 0 || result.count > 0))
            continue;
        LOCAL_NATURAL(factor);
        TRY(tree_product(target, result.count > 0 ? &factor : &result,
                         (FactorSource){leaf_factor, pile->leaves, pile->count, LEAF_LIMBS}));
        pile_free(pile);
        if (factor.count > 0)
            TRY(natural_multiply(target, &result, factor));
    }
    target_finish(target, result, negative, zeros);
    return STATUS_OK;
}

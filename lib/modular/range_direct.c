/* For a modulus of several words: a product tree, reduced wherever it outgrows the modulus. */
#include "modular/range_direct.h"

#include "kernel/tuning.h"

#include <math.h>

enum { LEAF_TERMS = 64 };

static void reduce_if_long(const Modulus *modulus, mpz_ptr x) {
    if (mpz_size(x) > mpz_size(modulus->m))
        mpz_tdiv_r(x, x, modulus->m);
}

/* The terms are words, and as many as fit go into each multiplication. */
static void small_leaf(mpz_ptr out, uint64_t first, uint64_t count) {
    mp_limb_t *limbs = mpz_limbs_write(out, (mp_size_t)count + 1);
    mp_size_t size = 1;
    limbs[0] = 1;
    for (uint64_t i = 0; i < count;) {
        uint64_t packed = first + i++;
        for (uint64_t next; i < count && !__builtin_mul_overflow(packed, first + i, &next); i++)
            packed = next;
        limbs[size] = mpn_mul_1(limbs, limbs, size, packed);
        size += limbs[size] != 0;
    }
    mpz_limbs_finish(out, size);
}

static void large_leaf(const Modulus *modulus, mpz_ptr out, mpz_ptr term, uint64_t count) {
    mpz_set_ui(out, 1);
    for (uint64_t i = 0; i < count; i++) {
        mpz_mul(out, out, term);
        if (mpz_size(out) >= 2 * mpz_size(modulus->m))
            mpz_tdiv_r(out, out, modulus->m);
        mpz_add_ui(term, term, 1);
    }
}

static void product_tree(const Modulus *modulus, mpz_ptr out, mpz_srcptr first, uint64_t offset,
                         uint64_t count) {
    LOCAL_MPZ(other);
    if (count > LEAF_TERMS) {
        product_tree(modulus, out, first, offset, count / 2);
        product_tree(modulus, other, first, offset + count / 2, count - count / 2);
        mpz_mul(out, out, other);
    } else if (mpz_sizeinbase(first, 2) < 64) {
        small_leaf(out, mpz_get_ui(first) + offset, count);
    } else {
        mpz_add_ui(other, first, offset);
        large_leaf(modulus, out, other, count);
    }
    reduce_if_long(modulus, out);
}

void direct_range_product(const Context *context, const Modulus *modulus, mpz_ptr out,
                          mpz_srcptr first, uint64_t count) {
    if (modulus->is_word) {
        mpz_set_ui(out, direct_range_product_word(context, &modulus->word,
                                                  modulus_word_residue(modulus, first), count));
        return;
    }
    product_tree(modulus, out, first, 0, count);
    mpz_tdiv_r(out, out, modulus->m);
}

double direct_range_seconds(const Context *context, const Modulus *modulus, double term_bits) {
    /* A modulus of a full word takes the portable code. */
    const Crossovers *cpu = modulus->word.m >> 63 ? &crossover_tables[0] : crossovers(context);
    if (modulus->is_word)
        return modulus->word.m >> 31 ? cpu->range_seconds : cpu->narrow_range_seconds;
    const size_t size = mpz_size(modulus->m);
    const double share = fmin(1, term_bits / 64 / (double)size);
    return (term_bits < 64 ? 1.5 * WORD_PRODUCT_SECONDS : GMP_CALL_SECONDS) +
           1.5 * share * modulus_mul_seconds(modulus);
}

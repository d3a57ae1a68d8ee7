#include "kernel/limbs.h"

#include <gmp.h>

_Static_assert(GMP_NUMB_BITS == 64, "GMP's limbs are used as words");

uint64_t limbs_add(Radix radix, uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count) {
    if (radix == RADIX_BINARY)
        return mpn_add((mp_ptr)a, (mp_srcptr)a, (mp_size_t)a_count, (mp_srcptr)b,
                       (mp_size_t)b_count);
    uint64_t carry = 0;
    size_t i = 0;
    for (; i < b_count; i++)
        a[i] = decimal_limb_add(a[i], b[i], &carry);
    for (; carry && i < a_count; i++)
        a[i] = decimal_limb_add(a[i], 0, &carry);
    return carry;
}

uint64_t limbs_sub(Radix radix, uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count) {
    if (radix == RADIX_BINARY)
        return mpn_sub((mp_ptr)a, (mp_srcptr)a, (mp_size_t)a_count, (mp_srcptr)b,
                       (mp_size_t)b_count);
    uint64_t borrow = 0;
    for (size_t i = 0; i < b_count || (borrow && i < a_count); i++) {
        const uint64_t taken = (i < b_count ? b[i] : 0) + borrow;
        borrow = a[i] < taken;
        a[i] += (DECIMAL_BASE & -borrow) - taken;
    }
    return borrow;
}

uint64_t limbs_scale(Radix radix, uint64_t *out, const uint64_t *a, size_t count, uint64_t factor) {
    if (count == 0)
        return 0;
    if (radix == RADIX_BINARY)
        return mpn_mul_1((mp_ptr)out, (mp_srcptr)a, (mp_size_t)count, factor);
    /* Each quotient is short by less than 10^19 / 2^64, so its remainder still fits in a word. They
     * do not wait for each other: only a one-bit carry runs along the number. */
    const uint64_t fraction = decimal_fraction(factor);
    uint64_t carry = 0, bit = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t quotient = word_mul_high(a[i], fraction);
        const uint64_t rest = a[i] * factor - quotient * DECIMAL_BASE;
        const uint64_t over = -(uint64_t)(rest >= DECIMAL_BASE);
        out[i] = decimal_limb_add(carry, rest - (over & DECIMAL_BASE), &bit);
        carry = quotient - over;
    }
    return carry + bit;
}

#include "base/limbs.h"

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

uint64_t limbs_scale(Radix radix, uint64_t *out, const uint64_t *a, size_t count, uint64_t factor,
                     uint64_t carry) {
    if (radix == RADIX_BINARY) {
        for (size_t i = 0; i < count; i++)
            out[i] = limb_split(RADIX_BINARY, (uint128_t)a[i] * factor + carry, &carry);
        return carry;
    }
    /* The divisions do not wait for each other: only a one-bit carry runs along the number. */
    uint64_t bit = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t from_below = carry;
        const uint64_t limb = limb_split(RADIX_DECIMAL, (uint128_t)a[i] * factor, &carry);
        out[i] = decimal_limb_add(limb, from_below, &bit);
    }
    return carry + bit;
}

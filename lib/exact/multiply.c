#include "exact/multiply.h"

#include "exact/decimal.h"
#include "exact/radix.h"
#include "kernel/ntt.h"
#include "kernel/tuning.h"

#include <math.h>

enum { SMALL_POWER_LIMBS = 64 };

/* The magnitude without its low zero limbs, of which powers of two and shifted numbers have many. */
static Natural significant_limbs(mpz_srcptr x) {
    const size_t zeros = mpz_scan1(x, 0) / GMP_NUMB_BITS;
    return natural_view(natural_view_mpz(x).limbs + zeros, mpz_size(x) - zeros);
}

void big_mul(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr b) {
    if (!limbs_want_transform(context, RADIX_BINARY, mpz_size(a), mpz_size(b))) {
        mpz_mul(out, a, b);
        return;
    }
    const Natural x = significant_limbs(a), y = significant_limbs(b);
    const mp_size_t size = (mp_size_t)(mpz_size(a) + mpz_size(b));
    const size_t zeros = (size_t)size - x.count - y.count;
    LOCAL_MPZ(fresh);
    mpz_ptr product = out == a || out == b ? fresh : out;
    uint64_t *limbs = (uint64_t *)mpz_limbs_write(product, size);
    memset(limbs, 0, zeros * sizeof *limbs);
    limbs_multiply(context, RADIX_BINARY, limbs + zeros, x.limbs, x.count, y.limbs, y.count);
    mpz_limbs_finish(product, mpz_sgn(a) == mpz_sgn(b) ? size : -size);
    mpz_swap(out, product);
}

Cost big_mul_cost(const Context *context, double bits) {
    const Cost product = convolve_cost(context, bits / 64, UINT64_MAX);
    return (Cost){bits, product.bytes + bits / 8, product.seconds};
}

double big_log2(mpz_srcptr x) {
    long exponent;
    const double fraction = fabs(mpz_get_d_2exp(&exponent, x));
    return fraction > 0 ? (double)exponent + log2(fraction) : 0;
}

static Status power_by_gmp(const Target *target, mpz_srcptr base, uint64_t exponent) {
    LOCAL_MPZ(spare);
    mpz_ptr result = target->number ? target->number : spare;
    mpz_pow_ui(result, base, exponent);
    return target_finish_mpz(target, result);
}

/* The factors of the base that would only add zeros are left out until the end. */
static Status power(const Target *target, mpz_srcptr base, uint64_t exponent) {
    if ((uint128_t)exponent * mpz_size(base) <= SMALL_POWER_LIMBS || exponent == 1)
        return power_by_gmp(target, base, exponent);
    const bool binary = target->radix == RADIX_BINARY, negative = mpz_sgn(base) < 0 && exponent % 2;
    const double bits = (double)exponent * big_log2(base);
    TRY(context_afford(target->context, (Cost){.bits = bits, .bytes = binary ? 0 : bits / 3}));
    const double odd_bits = bits - (double)exponent * (double)mpz_scan1(base, 0);
    if (target_prefers_gmp(target, binary ? odd_bits : bits,
                           crossovers(target->context)->power_bits))
        return power_by_gmp(target, base, exponent);
    LOCAL_MPZ(core);
    mpz_t radix;
    const mp_limb_t digit = binary ? 2 : 10;
    const uint64_t zeros = mpz_remove(core, base, mpz_roinit_n(radix, &digit, 1));
    TRY(target_afford(target, (double)exponent * big_log2(core), 2));
    SCOPED(natural_free) Natural factor = natural_from_binary(target, natural_view_mpz(core));
    SCOPED(natural_free) Natural result = natural_copy(factor);
    for (unsigned bit = word_bit_length(exponent) - 1; bit-- > 0;) {
        TRY(natural_multiply(target, &result, result));
        if (exponent >> bit & 1)
            TRY(natural_multiply(target, &result, factor));
    }
    target_finish(target, result, negative, zeros * exponent);
    return STATUS_OK;
}

Status big_pow(Context *context, mpz_ptr out, mpz_srcptr base, uint64_t exponent) {
    return power(NUMBER_TARGET(context, out), base, exponent);
}

Status power_decimal(Context *context, Text *text, mpz_srcptr base, uint64_t exponent) {
    return power(TEXT_TARGET(context, text), base, exponent);
}

/* The sums of exact/classic_sequences.h and exact/power_sieve.h modulo any m, in linear time. Each term
 * comes from the one before by a ratio. Where a prime of m is small enough to turn up in those
 * ratios, its exponent is counted apart. */
#ifndef COMBI_MODULAR_TERM_SUMS_H
#define COMBI_MODULAR_TERM_SUMS_H

#include "exact/classic_sequences.h"
#include "exact/power_sieve.h"
#include "modular/zmod.h"

Status term_sum_mod(Context *context, Modulus *modulus, const TermSum *sum, mpz_ptr residue);
/* With `over_factorial`, a prime of the modulus up to `last` makes it unable. */
Status power_difference_mod(Context *context, Modulus *modulus, const PowerDifference *sum,
                            mpz_ptr residue);

/* 1^n, 2^n, ..., last^n in turn, for one product each but at the primes. */
typedef struct {
    const Zmod *z;
    mpz_srcptr n;
    uint16_t *factors; /* sieved as they are needed, so that the caller can poll from the start */
    mp_limb_t *kept;   /* up to last / 2, then the latest */
    uint32_t i, half, last;
} PowerStream;

/* Estimates for the stream and for so many more products with each power. */
Cost power_stream_cost(const Modulus *modulus, mpz_srcptr n, double last, double products);
/* Once that cost is afforded. */
PowerStream power_stream_new(const Zmod *z, mpz_srcptr n, uint64_t last);
void power_stream_clear(PowerStream *stream);
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LOCAL_POWER_STREAM(name, z, n, last)                                                       \
    SCOPED(power_stream_clear) PowerStream name = power_stream_new(z, n, last)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Good until the next call. */
static inline const mp_limb_t *power_stream_next(PowerStream *stream) {
    const Zmod *z = stream->z;
    const uint32_t i = ++stream->i;
    if (i == 1 || i % SMALL_FACTOR_BLOCK == 0)
        small_factor_block(stream->factors, i - i % SMALL_FACTOR_BLOCK, stream->last);
    const uint32_t factor = stream->factors[i];
    mp_limb_t *power = ZMOD_AT(z, stream->kept, i <= stream->half ? i : stream->half + 1);
    if (factor) {
        zmod_mul(z, power, ZMOD_AT(z, stream->kept, factor), ZMOD_AT(z, stream->kept, i / factor));
    } else {
        zmod_set_word(z, power, i);
        zmod_power(z, power, power, stream->n);
    }
    return power;
}

#endif

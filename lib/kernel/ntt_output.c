/* Turns coefficients modulo several primes into residues or limbs. Garner's method gives digits
 * d(i) < p(i), and the coefficient is the sum of d(i) P(i), where P(i) = p(0) ... p(i-1). */
#include "base/threads.h"
#include "kernel/ntt_internal.h"
#include "kernel/tuning.h"

enum { RUN_LENGTH = 1 << 13 };

typedef uint64_t Digits[NTT_MAX_PRIMES][NTT_STRIP];

/* P(i) modulo m, for i below `count`, times `factor`. */
static void place_values(uint64_t *out, size_t count, uint64_t factor, const WordModulus *mod) {
    for (size_t i = 0; i < count; i++)
        out[i] = i == 0 ? factor : word_mul(ntt_fixed_primes[i - 1], out[i - 1], mod);
}

/* What `mix` needs to find digit i from the earlier digits and the cells of prime i. */
static void garner_factors(const NttPlan *plan, size_t i, uint64_t *factors) {
    const WordModulus *mod = &ntt_prime(plan, i)->mod;
    const uint64_t inverse = ntt_crt_inverse(plan, i);
    const uint64_t unscale = mod->m - ((mod->m - 1) >> __builtin_ctzl(plan->segments[0] / 4));
    place_values(factors, i, word_neg(inverse, mod), mod);
    factors[i] = word_mul(unscale, inverse, mod);
}

/* A limb of some P(i). P(i) has i limbs. */
typedef struct {
    uint64_t limb;
    uint64_t fraction; /* decimal_fraction of it */
} Weight;

/* What a place has been given so far, below 2^116. In binary it is exact. In decimal it is kept
 * modulo 2^64, beside its quotient by the base in fixed point, which saves a long division. */
typedef struct {
    uint64_t low, high;
} Place;

enum { FRACTION_BITS = 12 };

typedef struct {
    Weight p1, p2[2], p3[3];
    Place ahead[2];
    uint64_t carry;
} Carrier;

static void set_weights(Weight *weights, const uint64_t *limbs, size_t count) {
    for (size_t i = 0; i < count; i++)
        weights[i] = (Weight){limbs[i], decimal_fraction(limbs[i] % DECIMAL_BASE)};
}

static Carrier carrier_new(Radix radix) {
    Carrier carrier = {0};
    uint64_t limbs[3] = {ntt_fixed_primes[0]};
    set_weights(&carrier.p1, limbs, 1);
    limbs[1] = limbs_scale(radix, limbs, limbs, 1, ntt_fixed_primes[1]);
    set_weights(carrier.p2, limbs, 2);
    limbs[2] = limbs_scale(radix, limbs, limbs, 2, ntt_fixed_primes[2]);
    set_weights(carrier.p3, limbs, 3);
    return carrier;
}

static inline Place add_product(Radix radix, Place place, uint64_t digit, Weight weight) {
    if (radix == RADIX_DECIMAL)
        return (Place){place.low + digit * weight.limb,
                       place.high + word_mul_high(digit << FRACTION_BITS, weight.fraction)};
    const uint128_t sum =
        ((uint128_t)place.high << 64 | place.low) + (uint128_t)digit * weight.limb;
    return (Place){(uint64_t)sum, (uint64_t)(sum >> 64)};
}

/* Adds a word below 2^53 and splits off a limb. The estimate of the decimal quotient is short by
 * less than 1.2 / 2^12 for each of six products, and 2^-10 for the word: it is seldom 1 too low. */
static inline uint64_t settle(Radix radix, Place place, uint64_t word, uint64_t *carry) {
    uint64_t limb = place.low + word;
    if (radix == RADIX_BINARY) {
        *carry = place.high + (limb < word);
        return limb;
    }
    *carry = place.high >> FRACTION_BITS;
    limb -= *carry * DECIMAL_BASE;
    if (__builtin_expect_with_probability(limb >= DECIMAL_BASE, 0, 0.999)) {
        limb -= DECIMAL_BASE;
        ++*carry;
    }
    return limb;
}

static inline __attribute__((always_inline)) void carry_strip(Carrier *carrier, Radix radix,
                                                              bool four_primes, uint64_t *out,
                                                              const uint64_t *digits,
                                                              size_t count) {
    Carrier c = *carrier;
    for (size_t i = 0; i < count; i++) {
        const uint64_t d1 = digits[NTT_STRIP + i], d2 = digits[2 * NTT_STRIP + i];
        Place here = add_product(radix, add_product(radix, c.ahead[0], d1, c.p1), d2, c.p2[0]);
        c.ahead[0] = add_product(radix, four_primes ? c.ahead[1] : (Place){0}, d2, c.p2[1]);
        if (four_primes) {
            const uint64_t d3 = digits[3 * NTT_STRIP + i];
            here = add_product(radix, here, d3, c.p3[0]);
            c.ahead[0] = add_product(radix, c.ahead[0], d3, c.p3[1]);
            c.ahead[1] = add_product(radix, (Place){0}, d3, c.p3[2]);
        }
        out[i] = settle(radix, here, digits[i] + c.carry, &c.carry);
    }
    *carrier = c;
}

static __attribute__((noinline)) void write_limbs(Carrier *carrier, Radix radix, size_t primes,
                                                  uint64_t *out, const uint64_t *digits,
                                                  size_t count) {
    if (radix == RADIX_BINARY && primes == 3)
        carry_strip(carrier, RADIX_BINARY, false, out, digits, count);
    else if (radix == RADIX_BINARY)
        carry_strip(carrier, RADIX_BINARY, true, out, digits, count);
    else if (primes == 3)
        carry_strip(carrier, RADIX_DECIMAL, false, out, digits, count);
    else
        carry_strip(carrier, RADIX_DECIMAL, true, out, digits, count);
}

static NttCarry final_carry(const Carrier *carrier, Radix radix, size_t position) {
    NttCarry result = {.position = position};
    uint64_t carry;
    result.limbs[0] = settle(radix, carrier->ahead[0], carrier->carry, &carry);
    result.limbs[1] = settle(radix, carrier->ahead[1], carry, &result.limbs[2]);
    return result;
}

NttCarry ntt_output_run(const NttPlan *plan, NttTarget target, uint64_t *out, const NttCell *cells,
                        size_t first, size_t count) {
    const size_t primes = plan->prime_count, end = first + count;
    uint64_t factors[NTT_MAX_PRIMES][NTT_MAX_PRIMES], places[NTT_MAX_PRIMES];
    for (size_t i = 0; i < primes; i++)
        garner_factors(plan, i, factors[i]);
    Carrier carrier = {0};
    if (target.mod)
        place_values(places, primes, target.mod->m > 1, target.mod);
    else
        carrier = carrier_new(target.radix);
    _Alignas(32) Digits digits;
    for (size_t start = first / 4 * 4; start < end; start += NTT_STRIP) {
        const size_t stop = word_min(NTT_STRIP, end - start), width = (stop + 3) / 4 * 4;
        const size_t skip = start < first ? first - start : 0;
        uint64_t *place = out + (start + skip - first);
        for (size_t i = 0; i < primes; i++)
            plan->kernels->mix(&ntt_prime(plan, i)->mod, digits[i],
                               cells + i * ntt_row_size(plan) + start, digits, i, factors[i],
                               width);
        if (!target.mod) {
            write_limbs(&carrier, target.radix, primes, place, (uint64_t *)digits + skip,
                        stop - skip);
            continue;
        }
        if (plan->primes)
            (target.mod->m >> NTT_PRIME_BITS ? &ntt_portable_kernels : plan->kernels)
                ->mix(target.mod, digits[0], NULL, digits, primes, places, width);
        memcpy(place, digits[0] + skip, (stop - skip) * sizeof *out);
    }
    return final_carry(&carrier, target.radix, count);
}

void ntt_add_carries(Radix radix, uint64_t *out, size_t count, const NttCarry *carries,
                     size_t carry_count) {
    for (size_t i = 0; i < carry_count; i++) {
        const size_t room = count - carries[i].position;
        limbs_add(radix, out + carries[i].position, room, carries[i].limbs, word_min(room, 3));
    }
}

typedef struct {
    const NttPlan *plan;
    NttTarget target;
    uint64_t *out;
    const NttCell *cells;
    size_t first, count;
    NttCarry *carries;
} Output;

static void output_task(void *state, size_t index) {
    const Output *output = state;
    const size_t start = index * RUN_LENGTH;
    output->carries[index] =
        ntt_output_run(output->plan, output->target, output->out + start, output->cells,
                       output->first + start, word_min(RUN_LENGTH, output->count - start));
    output->carries[index].position += start;
}

void ntt_output(const NttPlan *plan, NttTarget target, uint64_t *out, const NttCell *cells,
                size_t first, size_t count) {
    const size_t known = word_min(count, plan->length - first);
    if (known < count)
        memset(out + known, 0, (count - known) * sizeof *out);
    if (known < SHARED_OUTPUT_FROM) {
        const NttCarry carry = ntt_output_run(plan, target, out, cells, first, known);
        if (!target.mod)
            ntt_add_carries(target.radix, out, count, &carry, 1);
        return;
    }
    const size_t runs = (known + RUN_LENGTH - 1) / RUN_LENGTH;
    LOCAL_ARRAY(NttCarry, carries, runs);
    parallel_for(plan->context, runs, output_task,
                 &(Output){plan, target, out, cells, first, known, carries});
    if (!target.mod)
        ntt_add_carries(target.radix, out, count, carries, runs);
}

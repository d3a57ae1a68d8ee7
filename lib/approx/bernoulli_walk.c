#include "approx/bernoulli_walk.h"

#include "kernel/tuning.h"
#include "primes/primality.h"

#include <math.h>

enum { GUARD_BITS = 64, MAX_COUNT = 1 << 22, STEPS_PER_TRUNCATION = 16 };

double bernoulli_log2(double k) {
    int sign;
    return 1 + lgamma_r(2 * k + 1, &sign) / M_LN2 - 2 * k * log2(2 * M_PI);
}

typedef struct {
    unsigned long count;
    mpq_t numbers[TABLED_BERNOULLI]; /* B(2), B(4), ... */
} BernoulliTable;

static void table_clear(void *cache) {
    BernoulliTable *table = cache;
    for (; table->count > 0; table->count--)
        mpq_clear(table->numbers[table->count - 1]);
}

static const CacheType table_type = {.size = sizeof(BernoulliTable), .clear = table_clear};

/* From the tangent numbers T(k), by the recurrence of Knuth and Buckholtz:
 * B(2k) = (-1)^(k-1) 2k T(k) / (4^k (4^k - 1)). */
static void table_fill(BernoulliTable *table, unsigned long count) {
    table_clear(table);
    table->count = count;
    for (unsigned long i = 0; i < count; i++) {
        mpq_init(table->numbers[i]);
        mpz_fac_ui(mpq_numref(table->numbers[i]), i);
    }
    for (unsigned long pass = 1; pass < count; pass++)
        for (unsigned long i = pass; i < count; i++) {
            mpz_ptr tangent = mpq_numref(table->numbers[i]);
            mpz_mul_ui(tangent, tangent, i - pass + 2);
            mpz_addmul_ui(tangent, mpq_numref(table->numbers[i - 1]), i - pass);
        }
    for (unsigned long k = 1; k <= count; k++) {
        mpq_ptr number = table->numbers[k - 1];
        mpz_mul_si(mpq_numref(number), mpq_numref(number), k % 2 ? 2 * (long)k : -2 * (long)k);
        mpz_mul_2exp(mpq_denref(number), mpq_denref(number), 2 * k);
        mpz_sub_ui(mpq_denref(number), mpq_denref(number), 1);
        mpz_mul_2exp(mpq_denref(number), mpq_denref(number), 2 * k);
        mpq_canonicalize(number);
    }
}

static const BernoulliTable *table_with(Context *context, unsigned long count) {
    BernoulliTable *table = context_cache(context, &table_type);
    if (table->count < count)
        table_fill(table, 2 * count < TABLED_BERNOULLI ? 2 * count : TABLED_BERNOULLI);
    return table;
}

/* Past the table, |B(n)| = c(n) zeta(n) with c(n) = 2 n! / (2 pi)^n, and by von Staudt and Clausen
 * it is enough to find that within 1/2. Going from n to n - 2 multiplies each j^-n by a word.
 *
 * The error. Let w(n) = log2 c(n) + 64, and call 2^-w(n) a unit. Terms with j > 2^(w/n) are left
 * out; they sum to under one unit, and those that stay have j < n/8. A step multiplies the error of
 * a term by j^2, and the unit by n(n-1)/(2 pi)^2, which is more. So each truncation adds at most a
 * unit to a term for good, and zeta errs by under n^2 units. c(n) has taken under 4n roundings of a
 * unit, relatively. With n <= 2^23 the product errs by under 2^-16. */
typedef struct {
    mpfr_prec_t bits; /* after the point, in `powers` */
    size_t count, capacity;
    mpz_t *powers; /* 3^-n, 5^-n, ... */
    mpfr_t factor, circle_squared;
} BernoulliDescent;

static mpfr_prec_t bits_for(unsigned long k) {
    return (mpfr_prec_t)bernoulli_log2((double)k) + GUARD_BITS + 2;
}

static size_t powers_for(unsigned long k) {
    return (size_t)(exp2((double)bits_for(k) / (2 * (double)k)) / 2) + 1;
}

static void descent_clear(BernoulliDescent *descent) {
    for (size_t i = 0; i < descent->capacity; i++)
        mpz_clear(descent->powers[i]);
    memory_free(descent->powers);
    mpfr_clears(descent->factor, descent->circle_squared, NULL);
}

static BernoulliDescent descent_new(unsigned long k) {
    BernoulliDescent descent = {
        .bits = bits_for(k), .count = powers_for(k), .capacity = powers_for(k)};
    descent.powers = memory_array(descent.capacity, sizeof *descent.powers);
    for (size_t i = 0; i < descent.capacity; i++)
        mpz_init(descent.powers[i]);
    mpfr_inits2(descent.bits, descent.factor, descent.circle_squared, NULL);
    return descent;
}

static Status descent_start(Context *context, BernoulliDescent *descent, unsigned long k) {
    LOCAL_MPZ(one);
    LOCAL_MPZ(power);
    mpz_setbit(one, (mp_bitcnt_t)descent->bits);
    for (size_t i = 0; i < descent->count; i++) {
        if (i % 64 == 63)
            TRY(context_progress(context, "Bernoulli numbers", 0, (double)k));
        mpz_ui_pow_ui(power, 2 * i + 3, 2 * k);
        mpz_tdiv_q(descent->powers[i], one, power);
    }
    mpfr_const_pi(descent->circle_squared, MPFR_RNDN);
    mpfr_sqr(descent->circle_squared, descent->circle_squared, MPFR_RNDN);
    mpfr_mul_2ui(descent->circle_squared, descent->circle_squared, 2, MPFR_RNDN);
    mpfr_pow_si(descent->factor, descent->circle_squared, -(long)k, MPFR_RNDN);
    mpz_fac_ui(power, 2 * k);
    mpfr_mul_z(descent->factor, descent->factor, power, MPFR_RNDN);
    mpfr_mul_2ui(descent->factor, descent->factor, 1, MPFR_RNDN);
    return STATUS_OK;
}

/* From k to k - 1. */
static void descent_step(BernoulliDescent *descent, unsigned long k) {
    for (size_t i = 0; i < descent->count; i++)
        mpz_mul_ui(descent->powers[i], descent->powers[i], (2 * i + 3) * (2 * i + 3));
    mpfr_mul(descent->factor, descent->factor, descent->circle_squared, MPFR_RNDN);
    mpfr_div_ui(descent->factor, descent->factor, 2 * k * (2 * k - 1), MPFR_RNDN);
    if (k % STEPS_PER_TRUNCATION != 0)
        return;
    const mpfr_prec_t bits = bits_for(k - 1);
    if (powers_for(k - 1) < descent->count)
        descent->count = powers_for(k - 1);
    for (size_t i = 0; i < descent->count; i++)
        mpz_tdiv_q_2exp(descent->powers[i], descent->powers[i],
                        (mp_bitcnt_t)(descent->bits - bits));
    mpfr_prec_round(descent->factor, bits, MPFR_RNDN);
    mpfr_prec_round(descent->circle_squared, bits, MPFR_RNDN);
    descent->bits = bits;
}

/* The sum of 1/p over the primes with p - 1 dividing n: added to B(n), it makes an integer. */
static void staudt_fraction(mpq_ptr sum, unsigned long n) {
    LOCAL_MPQ(term);
    for (unsigned long divisor = 1; divisor * divisor <= n; divisor++) {
        if (n % divisor != 0)
            continue;
        const unsigned long pair[] = {divisor + 1, n / divisor + 1};
        for (size_t i = pair[0] == pair[1]; i < 2; i++)
            if (word_is_prime(pair[i])) {
                mpq_set_ui(term, 1, pair[i]);
                mpq_add(sum, sum, term);
            }
    }
}

static void descent_number(const BernoulliDescent *descent, unsigned long k, mpq_ptr number) {
    LOCAL_MPZ(sum);
    LOCAL_MPZ(part);
    for (size_t i = descent->count; i-- > 0;)
        mpz_add(sum, sum, descent->powers[i]);
    mpz_setbit(sum, (mp_bitcnt_t)descent->bits);
    /* Even j bring the factor 1 + 2^-n + 4^-n + ... */
    for (mpz_tdiv_q_2exp(part, sum, 2 * k); mpz_sgn(part) > 0; mpz_tdiv_q_2exp(part, part, 2 * k))
        mpz_add(sum, sum, part);

    LOCAL_MPFR(near, descent->bits);
    mpfr_set_z_2exp(near, sum, -descent->bits, MPFR_RNDN);
    mpfr_mul(near, near, descent->factor, MPFR_RNDN);
    mpfr_setsign(near, near, k % 2 == 0, MPFR_RNDN);
    mpq_set_ui(number, 0, 1);
    staudt_fraction(number, 2 * k);
    mpfr_add_d(near, near, mpq_get_d(number), MPFR_RNDN);
    mpfr_get_z(sum, near, MPFR_RNDN);
    mpq_neg(number, number);
    mpz_addmul(mpq_numref(number), sum, mpq_denref(number));
}

static Status descend_to_table(Context *context, unsigned long count, BernoulliVisitor visit,
                               void *state) {
    SCOPED(descent_clear) BernoulliDescent descent = descent_new(count);
    TRY(descent_start(context, &descent, count));
    LOCAL_MPQ(number);
    for (unsigned long k = count; k > TABLED_BERNOULLI; k--) {
        if (k % STEPS_PER_TRUNCATION == 0)
            TRY(context_progress(context, "Bernoulli numbers", (double)(count - k), (double)count));
        descent_number(&descent, k, number);
        visit(state, k, number);
        descent_step(&descent, k);
    }
    return STATUS_OK;
}

double bernoulli_descend_seconds(double count) {
    if (count <= TABLED_BERNOULLI)
        return 0;
    if (count > MAX_COUNT)
        return INFINITY;
    return count * multiplication_seconds(bernoulli_log2(count)) +
           0.002 * LIMB_PRODUCT_SECONDS * count * count * count;
}

Status bernoulli_descend(Context *context, unsigned long count, BernoulliVisitor visit,
                         void *state) {
    if (count > TABLED_BERNOULLI) {
        TRY(context_afford(context, (Cost){.bytes = (double)count * (double)count / 32,
                                           .seconds = bernoulli_descend_seconds((double)count)}));
        TRY(descend_to_table(context, count, visit, state));
        count = TABLED_BERNOULLI;
    }
    const BernoulliTable *table = table_with(context, count);
    for (unsigned long k = count; k > 0; k--)
        visit(state, k, table->numbers[k - 1]);
    return STATUS_OK;
}

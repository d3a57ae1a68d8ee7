#include "exact/harmonic.h"

#include "exact/divide.h"
#include "exact/factorial.h"
#include "exact/multiply.h"
#include "exact/splitting.h"
#include "kernel/tuning.h"
#include "primes/sieve.h"

#include <math.h>

/* With r = floor(sqrt n), a number up to n has at most one prime factor p > r, so
 *
 *     H(n) = (the terms with no such factor) + the sum over r < p <= n of H(n / p) / p.
 *
 * Each H(n / p) and the first part are integers once multiplied by L, the lcm of the small prime
 * powers. So no number much larger than the result is built, and no gcd of that size is taken. */
typedef struct {
    uint64_t n, root;
    mpz_t lcm, numerator, denominator;
    mpz_t cancelled; /* the large primes that divide the numerator */
} Harmonic;

static void harmonic_clear(Harmonic *sum) {
    mpz_clears(sum->lcm, sum->numerator, sum->denominator, sum->cancelled, NULL);
}

/* Adds L / k to sums[t] for the odd k that are multiples of `base` by the primes given, where t is
 * the most times that k can be doubled within n. */
static Status add_smooth(Context *context, mpz_t *sums, mpz_t *quotients, uint64_t room,
                         const uint32_t *primes, size_t count) {
    mpz_add(sums[word_bit_length(room) - 1], sums[word_bit_length(room) - 1], quotients[0]);
    if (room >= 4096 && count > 16)
        TRY(context_progress(context, "harmonic number", 0, 0));
    for (size_t i = 0; i < count && primes[i] <= room; i++) {
        mpz_divexact_ui(quotients[1], quotients[0], primes[i]);
        TRY(add_smooth(context, sums, quotients + 1, room / primes[i], primes, i + 1));
    }
    return STATUS_OK;
}

static Status sum_smooth(Context *context, Harmonic *sum, mpz_ptr out) {
    size_t count;
    SCOPED(scoped_memory_free) uint32_t *primes = sieve_list((uint32_t)sum->root, &count);
    mpz_set_ui(sum->lcm, 1);
    for (size_t i = 0; i < count; i++)
        for (uint64_t room = sum->n; room >= primes[i]; room /= primes[i])
            mpz_mul_ui(sum->lcm, sum->lcm, primes[i]);
    mpz_t sums[64], quotients[64];
    for (size_t t = 0; t < 64; t++)
        mpz_inits(sums[t], quotients[t], NULL);
    mpz_set(quotients[0], sum->lcm);
    const Status status = add_smooth(context, sums, quotients, sum->n, primes + 1, count - 1);
    mpz_set_ui(out, 0);
    for (size_t t = 0; t < 64; t++) { /* 1 + 1/2 + ... + 1/2^t = 2 - 1/2^t */
        mpz_addmul_ui(out, sums[t], 2);
        mpz_tdiv_q_2exp(sums[t], sums[t], t);
        mpz_sub(out, out, sums[t]);
        mpz_clears(sums[t], quotients[t], NULL);
    }
    return status;
}

typedef struct {
    uint64_t *primes;
    size_t count, capacity;
} PrimeGroup;

static void group_clear(PrimeGroup *group) {
    memory_free(group->primes);
}

static void reciprocal_term(const void *primes, uint64_t i, mpz_ptr p, mpz_ptr q, mpz_ptr t) {
    mpz_set_ui(q, ((const uint64_t *)primes)[i]);
    mpz_set(p, q);
    mpz_set_ui(t, 1);
}

/* Adds the terms for the large primes with n / p = m, given H(m). */
static Status sum_group(Context *context, Harmonic *sum, mpz_ptr numerator, mpz_ptr denominator,
                        uint64_t m, mpq_srcptr harmonic) {
    SCOPED(group_clear) PrimeGroup group = {0};
    const uint64_t below = sum->n / (m + 1) > sum->root ? sum->n / (m + 1) : sum->root;
    LOCAL_SIEVE(sieve, below + 1, sum->n / m);
    for (uint64_t p; (p = sieve_next(&sieve));) {
        group.primes = memory_reserve(group.primes, &group.capacity, group.count + 1, sizeof p);
        group.primes[group.count++] = p;
        if (mpz_divisible_ui_p(mpq_numref(harmonic), p))
            mpz_mul_ui(sum->cancelled, sum->cancelled, p);
    }
    TRY(split_sum(context, NULL, denominator, numerator, reciprocal_term, group.primes, 0,
                  group.count));
    LOCAL_MPZ(weight);
    mpz_divexact(weight, sum->lcm, mpq_denref(harmonic));
    mpz_mul(weight, weight, mpq_numref(harmonic));
    big_mul(context, numerator, numerator, weight);
    return STATUS_OK;
}

static void add_reciprocal(mpq_ptr sum, uint64_t k, bool subtracts) {
    LOCAL_MPQ(term);
    mpq_set_si(term, subtracts ? -1 : 1, k);
    mpq_add(sum, sum, term);
}

/* For first <= m < end, with H(first - 1) given and H(end - 1) left. The groups hold about
 * n / m^2 primes, so the harmonic mean of the ends parts them evenly. */
static Status sum_groups(Context *context, Harmonic *sum, mpz_ptr numerator, mpz_ptr denominator,
                         uint64_t first, uint64_t end, mpq_ptr harmonic) {
    if (end - first == 1) {
        add_reciprocal(harmonic, first, false);
        return sum_group(context, sum, numerator, denominator, first, harmonic);
    }
    const uint64_t mean = 2 * first * end / (first + end), middle = mean > first ? mean : first + 1;
    LOCAL_MPZ(top);
    LOCAL_MPZ(bottom);
    TRY(sum_groups(context, sum, numerator, denominator, first, middle, harmonic));
    TRY(sum_groups(context, sum, top, bottom, middle, end, harmonic));
    big_mul(context, numerator, numerator, bottom);
    big_mul(context, top, top, denominator);
    mpz_add(numerator, numerator, top);
    big_mul(context, denominator, denominator, bottom);
    return STATUS_OK;
}

Status harmonic_by_primes(Context *context, mpq_ptr out, uint64_t n) {
    const double x = (double)n, bits = x / M_LN2;
    const Cost product = big_mul_cost(context, bits);
    TRY(context_afford(context,
                       (Cost){2 * bits, product.bytes + bits,
                              60 * product.seconds + 0.02 * LIMB_PRODUCT_SECONDS * x * sqrt(x)}));
    NOTE_METHOD(context, "binary splitting over the primes");
    SCOPED(harmonic_clear) Harmonic sum = {.n = n, .root = word_isqrt(n)};
    mpz_inits(sum.lcm, sum.numerator, sum.denominator, NULL);
    mpz_init_set_ui(sum.cancelled, 1);
    LOCAL_MPZ(smooth);
    LOCAL_MPZ(common);
    LOCAL_MPQ(harmonic);
    TRY(sum_smooth(context, &sum, smooth));
    TRY(sum_groups(context, &sum, sum.numerator, sum.denominator, 1, n / (sum.root + 1) + 1,
                   harmonic));
    big_mul(context, smooth, smooth, sum.denominator);
    mpz_add(sum.numerator, sum.numerator, smooth);
    mpz_gcd(common, sum.numerator, sum.lcm);
    mpz_mul(common, common, sum.cancelled);
    big_mul(context, sum.denominator, sum.denominator, sum.lcm);
    mpz_divexact(mpq_numref(out), sum.numerator, common);
    mpz_divexact(mpq_denref(out), sum.denominator, common);
    return STATUS_OK;
}

typedef struct {
    bool is_ready;
    uint64_t n;
    mpq_t value;
} Latest;

static void clear_latest(void *cache) {
    Latest *latest = cache;
    if (latest->is_ready)
        mpq_clear(latest->value);
}

Status big_harmonic(Context *context, mpq_ptr out, uint64_t n) {
    static const CacheType type = {sizeof(Latest), clear_latest};
    Latest *latest = context_cache(context, &type);
    if (!latest->is_ready)
        mpq_init(latest->value);
    latest->is_ready = true;
    if ((n > latest->n ? n - latest->n : latest->n - n) > (n < 64 ? n : 64)) {
        if (n < 64)
            mpq_set_ui(out, 0, 1);
        else
            TRY(harmonic_by_primes(context, out, n));
        if (n > 100000000) /* too large to keep */
            return STATUS_OK;
        mpq_set(latest->value, out);
        latest->n = n < 64 ? 0 : n;
    }
    while (latest->n < n)
        add_reciprocal(latest->value, ++latest->n, false);
    while (latest->n > n)
        add_reciprocal(latest->value, latest->n--, true);
    mpq_set(out, latest->value);
    return STATUS_OK;
}

double power_sum_seconds(const Context *context, mpz_srcptr n, double k) {
    const double bits = (k + 1) * (double)mpz_sizeinbase(n, 2);
    const double terms = mpz_cmp_d(n, 3 * k + 3) < 0 ? mpz_get_d(n) : 3 * k + 3;
    return terms * big_mul_cost(context, bits).seconds;
}

/* The sum is a polynomial in n of degree d = k + 1, so by Lagrange it is the sum over i <= d of its
 * value at i times (-1)^(d - i) binom(n, i) binom(n - i - 1, d - i). */
Status big_power_sum(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k) {
    const double bits = ((double)k + 1) * ((double)mpz_sizeinbase(n, 2) - 1);
    if (bits > 1e4)
        TRY(context_afford(context, (Cost){bits, big_mul_cost(context, 2 * bits).bytes,
                                           power_sum_seconds(context, n, (double)k)}));
    const bool is_direct = mpz_cmp_d(n, 2 * (double)k + 2) <= 0;
    const uint64_t last = is_direct ? mpz_get_ui(n) : k + 1;
    LOCAL_MPZ(partial);
    LOCAL_MPZ(term);
    LOCAL_MPZ(factor);
    LOCAL_MPZ(weight);
    if (!is_direct) {
        NOTE_METHOD(context, "Lagrange's interpolation");
        mpz_sub_ui(factor, n, 1);
        TRY(big_binomial(context, weight, factor, last));
    }
    mpz_set_ui(out, 0);
    for (uint64_t i = 1; i <= last; i++) {
        mpz_set_ui(factor, i);
        TRY(big_pow(context, term, factor, k));
        mpz_add(partial, partial, term);
        if (bits > 1e5)
            TRY(context_progress(context, "powers", (double)i, (double)last));
        if (is_direct)
            continue;
        mpz_sub_ui(factor, n, i - 1);
        mpz_mul_ui(factor, factor, last - i + 1);
        mpz_mul(weight, weight, factor);
        mpz_sub_ui(factor, n, i);
        mpz_mul_ui(factor, factor, i);
        mpz_divexact(weight, weight, factor);
        big_mul(context, term, weight, partial);
        ((last - i) % 2 ? mpz_sub : mpz_add)(out, out, term);
    }
    if (is_direct)
        mpz_swap(out, partial);
    return STATUS_OK;
}

#include "base/factor.h"

#include "base/primality.h"
#include "base/ring.h"
#include "base/sieve.h"
#include "base/split.h"

#include <math.h>

/* The curves to try after one walk of rho. A row is likely to find any prime of `digits`. */
static const struct {
    unsigned digits, bound, curves;
} SCHEDULE[] = {{10, 200, 8},
                {12, 500, 16},
                {15, 2000, 30},
                {18, 5000, 50},
                {20, 11000, 80},
                {25, 50000, 220},
                {30, 250000, 430},
                {35, 1000000, 910},
                {40, 3000000, 2400},
                {45, 11000000, 4500},
                {50, 43000000, UINT32_MAX}};

enum {
    RHO_STEPS = 1 << 13,
    MODULUS_ATTEMPTS = 1 + 8 + 16 + 30 + 30, /* these miss a prime near 10^12 about once in 10^7 */
    LIBRARY_FROM = 5000, /* the least bound at which GMP-ECM is worth loading */
};

typedef struct {
    Context *context;
    FactorEffort effort;
    Factors *factors;
    double seconds;  /* spent so far, as estimated */
    uint64_t trials; /* so far; each has a walk or a curve of its own */
    size_t unsplit_digits;
} Job;

void factors_clear(Factors *factors) {
    for (size_t i = 0; i < factors->count; i++)
        mpz_clear(factors->items[i].prime);
    memory_free(factors->items);
    *factors = (Factors){0};
}

void factors_include(Factors *factors, mpz_srcptr prime, uint64_t exponent) {
    size_t place = factors->count;
    while (place > 0 && mpz_cmp(factors->items[place - 1].prime, prime) > 0)
        place--;
    if (place > 0 && mpz_cmp(factors->items[place - 1].prime, prime) == 0) {
        factors->items[place - 1].exponent += exponent;
        return;
    }
    factors->items =
        memory_reserve(factors->items, &factors->capacity, factors->count + 1, sizeof(PrimePower));
    PrimePower *item = &factors->items[place];
    memmove(item + 1, item, (factors->count++ - place) * sizeof *item);
    mpz_init_set(item->prime, prime);
    item->exponent = exponent;
}

/* Moves all powers of a prime from `rest` to the factors. */
static void extract(Job *job, mpz_ptr rest, mpz_srcptr prime, uint64_t exponent) {
    factors_include(job->factors, prime, mpz_remove(rest, rest, prime) * exponent);
}

static void extract_word(Job *job, mpz_ptr rest, mp_limb_t prime, uint64_t exponent) {
    mpz_t view;
    extract(job, rest, mpz_roinit_n(view, &prime, 1), exponent);
}

/* Replaces a perfect power by its root, as far as that goes. */
static void take_roots(mpz_ptr n, uint64_t *exponent) {
    LOCAL_MPZ(root);
    for (uint64_t degree = 2; mpz_cmp_ui(n, 1) > 0 && mpz_perfect_power_p(n);) {
        while (!word_is_prime(degree) || !mpz_root(root, n, degree))
            degree++;
        mpz_swap(n, root);
        *exponent *= degree;
    }
}

/* Trial division goes on while it is cheap beside a primality test of what is left. */
static uint64_t trial_limit(mpz_srcptr rest) {
    const uint64_t size = mpz_size(rest);
    return size <= 1 ? 0 : size < 2048 ? 64 * size * size : 1 << 28;
}

static Status divide_by_primes(Job *job, mpz_ptr rest, uint64_t low, uint64_t high,
                               uint64_t exponent) {
    LOCAL_SIEVE(sieve, low, high);
    size_t work = 0;
    for (uint64_t p = sieve_next(&sieve); p && p <= trial_limit(rest);) {
        uint64_t group[MAX_WORD_PRIMES], product = 1;
        size_t count = 0;
        for (; p && product <= UINT64_MAX / 4 / p; p = sieve_next(&sieve))
            product *= group[count++] = p;
        const uint64_t remainder = mpz_fdiv_ui(rest, product);
        for (size_t i = 0; i < count; i++) {
            if (remainder % group[i] == 0)
                extract_word(job, rest, group[i], exponent);
        }
        if ((work += mpz_size(rest)) > 1 << 20) {
            work = 0;
            TRY(context_progress(job->context, "trial division", (double)p,
                                 (double)trial_limit(rest)));
        }
    }
    return STATUS_OK;
}

static Status spend(Job *job, double seconds) {
    job->seconds += seconds;
    return context_afford(job->context, (Cost){.seconds = seconds});
}

/* Makes attempt number `attempt` at a divisor. */
static Status try_to_split(Job *job, mpz_ptr divisor, mpz_srcptr n, uint64_t attempt) {
    Context *context = job->context;
    const uint64_t seed = 6 + job->trials++;
    if (attempt == 0) {
        TRY(spend(job, 2 * RHO_STEPS * ring_seconds(mpz_size(n))));
        NOTE_METHOD(context, "Pollard-Brent rho");
        split_by_rho(context, divisor, n, seed, RHO_STEPS);
        return context_stopping(context) ? context_progress(context, "rho", 0, 0) : STATUS_OK;
    }
    size_t row = 0;
    for (; attempt > SCHEDULE[row].curves; row++)
        attempt -= SCHEDULE[row].curves;
    const uint64_t bound = SCHEDULE[row].bound;
    TRY(spend(job, CURVE_COST * (double)bound * ring_seconds(mpz_size(n))));
    const bool by_library =
        bound >= LIBRARY_FROM && split_by_library_curve(context, divisor, n, seed, bound);
    if (!by_library)
        split_by_curve(context, divisor, n, seed, bound);
    if (attempt == 1)
        NOTE_METHOD(context, "elliptic curves%s, for factors of %u digits",
                    by_library ? " by GMP-ECM" : "", SCHEDULE[row].digits);
    return context_progress(context, "elliptic curves", (double)job->trials, 0);
}

static bool may_attempt(const Job *job, uint64_t attempt) {
    if (job->effort == FACTOR_FULLY)
        return job->seconds < job->context->limits.seconds;
    return attempt < (job->effort == FACTOR_QUICK ? 1 : MODULUS_ATTEMPTS);
}

/* Moves the primes of `part`, an odd divisor of `rest` that is used up, from `rest` to the factors. */
static Status extract_all(Job *job, mpz_ptr rest, mpz_ptr part, uint64_t exponent) {
    LOCAL_MPZ(divisor);
    for (uint64_t attempt = 0, ignored = 1;; mpz_gcd(part, part, rest)) {
        take_roots(part, &ignored);
        if (mpz_fits_ulong_p(part))
            break;
        TRY(spend(job, 2 * big_power_seconds((double)mpz_sizeinbase(part, 2))));
        if (big_is_prime(part)) {
            extract(job, rest, part, exponent);
            return STATUS_OK;
        }
        do {
            if (!may_attempt(job, attempt)) {
                job->unsplit_digits = mpz_sizeinbase(part, 10);
                return STATUS_OK;
            }
            TRY(try_to_split(job, divisor, part, attempt++));
        } while (mpz_cmp_ui(divisor, 1) == 0 || mpz_cmp(divisor, part) == 0);
        attempt--; /* what has just worked may well work again */
        mpz_divexact(part, part, divisor);
        TRY(extract_all(job, rest, divisor, exponent));
    }
    WordFactors factors;
    word_factor(mpz_get_ui(part), &factors);
    for (size_t i = 0; i < factors.count; i++)
        extract_word(job, rest, factors.primes[i], exponent);
    return STATUS_OK;
}

Status big_factor(Context *context, mpz_srcptr n, FactorEffort effort, Factors *factors) {
    Job job = {.context = context, .effort = effort, .factors = factors};
    LOCAL_MPZ(rest);
    LOCAL_MPZ(part);
    uint64_t exponent = 1;
    mpz_abs(rest, n);
    if (!mpz_fits_ulong_p(rest)) {
        TRY(divide_by_primes(&job, rest, 2, TRIAL_LIMIT, exponent));
        take_roots(rest, &exponent);
        TRY(divide_by_primes(&job, rest, TRIAL_LIMIT, trial_limit(rest), exponent));
    }
    mpz_set(part, rest);
    TRY(extract_all(&job, rest, part, exponent));
    if (mpz_cmp_ui(rest, 1) <= 0)
        return STATUS_OK;
    return FAIL(context, STATUS_REFUSED, "no factor was found of a composite of about %zu digits",
                job.unsplit_digits);
}

/* Chooses the method, and the rings: the modulus itself, or enough words for the exact sum. */
#include "summatory/summatory.h"

#include "kernel/tuning.h"
#include "primes/primality.h"
#include "primes/sieve.h"
#include "summatory/local_values.h"

#include <math.h>

enum { MOST_RINGS = 64 };

static const double LOCAL_VALUE_SECONDS = 25 * VALUE_SECONDS;

void quotient_sums_clear(QuotientSums *sums) {
    for (size_t i = 0; i < sums->ring_count; i++)
        memory_free(sums->tables[i]);
    memory_free(sums->tables);
    memory_free(sums->moduli);
    memory_free(sums->inverses);
}

static void add_ring(QuotientSums *sums, uint64_t m) {
    const size_t index = sums->ring_count++;
    uint64_t product = 1;
    for (size_t i = 0; i < index; i++)
        product = (uint64_t)((sums->moduli[i] ? (uint128_t)product * sums->moduli[i]
                                              : (uint128_t)product << 64) %
                             m);
    sums->moduli[index] = m;
    if (index > 0)
        word_invert(product, m, &sums->inverses[index]);
}

/* 2^64 comes first, being the fastest. The sums lie within half the product of the moduli. */
static Status choose_rings(const LocalValues *local, QuotientSums *sums) {
    const uint64_t modulus = local->summand->modulus;
    sums->moduli = memory_zeroed(MOST_RINGS, sizeof(uint64_t));
    sums->inverses = memory_zeroed(MOST_RINGS, sizeof(uint64_t));
    sums->tables = memory_zeroed(MOST_RINGS, sizeof(uint64_t *));
    const bool can_wrap = mpz_odd_p(local->denominator);
    double bits = local->has_fractions ? INFINITY : local_values_bits(local) + 1;
    if (modulus > 1 && modulus >> 63 == 0 && !(can_wrap && bits < 64) &&
        mpz_gcd_ui(NULL, local->denominator, modulus) == 1) {
        add_ring(sums, can_wrap && (modulus & (modulus - 1)) == 0 ? 0 : modulus);
        return STATUS_OK;
    }
    if (!(bits < 62 * MOST_RINGS))
        return STATUS_UNABLE;
    if (can_wrap) {
        add_ring(sums, 0);
        bits -= 64;
    }
    for (uint64_t p = INT64_MAX; bits > 0; p -= 2) {
        if (word_is_prime(p) && !mpz_divisible_ui_p(local->denominator, p)) {
            add_ring(sums, p);
            bits -= 62.99;
        }
    }
    return STATUS_OK;
}

/* Garner's method. Each digit is the residue nearest to 0, and so the result is too. */
static void join_residues(const QuotientSums *sums, const uint64_t *residues, mpz_ptr out) {
    int64_t digits[MOST_RINGS];
    for (size_t i = 0; i < sums->ring_count; i++) {
        const uint64_t m = sums->moduli[i];
        uint64_t digit = residues[i];
        if (i > 0) {
            const WordModulus ring = word_modulus(m);
            uint64_t known = 0;
            for (size_t j = i; j-- > 0;)
                known = word_add(word_mul(sums->moduli[j] - m, known, &ring),
                                 word_from_signed(digits[j], &ring), &ring);
            digit = word_mul(word_sub(digit, known, &ring), sums->inverses[i], &ring);
        }
        digits[i] = (int64_t)(digit > m / 2 ? digit - m : digit);
    }
    mpz_set_ui(out, 0);
    for (size_t i = sums->ring_count; i-- > 0;) {
        if (sums->moduli[i])
            mpz_mul_ui(out, out, sums->moduli[i]);
        else
            mpz_mul_2exp(out, out, 64);
        (digits[i] < 0 ? mpz_sub_ui : mpz_add_ui)(out, out, word_magnitude(digits[i]));
    }
}

void quotient_sums_between(const QuotientSums *sums, uint64_t low, uint64_t high, mpz_ptr out) {
    const size_t from = quotient_place(&sums->quotients, low);
    const size_t to = quotient_place(&sums->quotients, high);
    uint64_t residues[MOST_RINGS];
    for (size_t i = 0; i < sums->ring_count; i++)
        residues[i] = word_sub(sums->tables[i][to], sums->tables[i][from],
                               &(WordModulus){.m = sums->moduli[i]});
    join_residues(sums, residues, out);
}

/* What the polynomials suggest, before any value is known. */
static double likely_rings(const Summand *summand, double n) {
    const size_t length = interpolant_length(&summand->polynomials[1 % summand->period]);
    const double bits = (double)length * log2(n + 1) + 6;
    return summand->modulus && summand->modulus >> 63 == 0 ? 1 : ceil(bits / 63);
}

/* Whether f(p) is 1 and the known higher powers give 0. */
static bool seems_squarefree(const Summand *summand) {
    const Interpolant *first = summand->polynomials;
    bool seems = summand->period == 1 && summand->known > 1 && interpolant_length(first) == 1 &&
                 mpz_cmp(first->numerators.items[0], first->denominator) == 0;
    for (unsigned e = 2; seems && e <= summand->known; e++)
        seems = interpolant_length(&first[e - 1]) == 0;
    return seems;
}

double quotient_sums_seconds(const Summand *summand, uint64_t n) {
    const double x = (double)n;
    return n >= GREATEST_SUMMED
               ? INFINITY
               : LOCAL_VALUE_SECONDS * local_value_count(summand, x) +
                     likely_rings(summand, x) * sieve_sums_cost(summand, x, false).seconds;
}

static double ring_seconds(const Summand *summand, double n, bool *convolves) {
    const double sieve = sieve_sums_cost(summand, n, true).seconds;
    const double convolution = convolution_seconds(summand, n);
    *convolves = convolution < sieve;
    return fmin(sieve, convolution);
}

double summatory_seconds(const Summand *summand, uint64_t n) {
    const double x = (double)n;
    bool convolves;
    return LOCAL_VALUE_SECONDS * local_value_count(summand, x) +
           (seems_squarefree(summand) ? squarefree_seconds(x)
            : n >= GREATEST_SUMMED
                ? INFINITY
                : likely_rings(summand, x) * ring_seconds(summand, x, &convolves));
}

static Status start(Context *context, const Summand *summand, uint64_t n, LocalValues *local) {
    const double count = local_value_count(summand, (double)n);
    TRY(context_afford(context,
                       (Cost){.bytes = 100 * count, .seconds = LOCAL_VALUE_SECONDS * count}));
    return local_values_init(context, summand, n, local);
}

/* With `residues`, only the sum at n is wanted, and no table is kept. */
static Status sieve_in_each_ring(Context *context, const LocalValues *local, QuotientSums *sums,
                                 uint64_t *residues) {
    const Quotients *quotients = &sums->quotients;
    Cost cost = sieve_sums_cost(local->summand, (double)local->n, residues != NULL);
    cost.seconds *= (double)sums->ring_count;
    cost.bytes += 8 * (double)quotients->size * (residues ? 1 : (double)sums->ring_count);
    TRY(context_afford(context, cost));
    for (size_t i = 0; i < sums->ring_count; i++) {
        SCOPED(local_cells_clear) LocalCells cells = local_cells_new(local, sums->moduli[i]);
        LOCAL_ARRAY(uint64_t, table, quotients->size);
        TRY(sums_by_sieve(context, &cells, residues != NULL, table));
        if (residues) {
            residues[i] = table[quotient_place(quotients, local->n)];
        } else {
            sums->tables[i] = table;
            table = NULL;
        }
    }
    NOTE_METHOD(context, "Legendre's sieve on the values n/i%s",
                local->summand->is_on_primes ? "" : ", and back over the prime powers");
    return STATUS_OK;
}

static Status convolve_in_each_ring(Context *context, const LocalValues *local,
                                    const QuotientSums *sums, uint64_t *residues) {
    const double n = (double)local->n, seconds = convolution_seconds(local->summand, n);
    TRY(context_afford(context, (Cost){.bytes = 32 * sieve_count_bound(sqrt(n)),
                                       .seconds = (double)sums->ring_count * seconds}));
    SCOPED(mertens_sums_clear) MertensSums mertens = {0};
    for (size_t i = 0; i < sums->ring_count; i++) {
        SCOPED(local_cells_clear) LocalCells cells = local_cells_new(local, sums->moduli[i]);
        TRY(sum_by_convolution(context, &cells, &mertens, &residues[i]));
    }
    NOTE_METHOD(context, "a Dirichlet convolution%s",
                mertens.small ? ", with the sums of mu by inversion" : "");
    return STATUS_OK;
}

Status summatory(Context *context, const Summand *summand, uint64_t n, mpz_ptr out) {
    mpz_set_ui(out, 0);
    if (n == 0)
        return STATUS_OK;
    SCOPED(local_values_clear) LocalValues local = {0};
    TRY(start(context, summand, n, &local));
    const bool is_squarefree = local_values_are(&local, 1);
    if (n >= GREATEST_SUMMED && !is_squarefree)
        return STATUS_UNABLE;
    if (is_squarefree || local_values_are(&local, -1)) {
        int64_t sum;
        TRY((is_squarefree ? squarefree_count : mertens_sum)(context, n, &sum));
        mpz_set_si(out, sum);
        return STATUS_OK;
    }
    SCOPED(quotient_sums_clear) QuotientSums sums = {.quotients = quotients_of(n)};
    uint64_t residues[MOST_RINGS];
    bool convolves;
    ring_seconds(summand, (double)n, &convolves);
    TRY(choose_rings(&local, &sums));
    const Status status =
        convolves ? convolve_in_each_ring(context, &local, &sums, residues) : STATUS_UNABLE;
    TRY(status == STATUS_UNABLE ? sieve_in_each_ring(context, &local, &sums, residues) : status);
    join_residues(&sums, residues, out);
    return STATUS_OK;
}

Status quotient_sums_init(Context *context, const Summand *summand, uint64_t n, QuotientSums *out) {
    if (n == 0 || n >= GREATEST_SUMMED)
        return STATUS_UNABLE;
    SCOPED(local_values_clear) LocalValues local = {0};
    TRY(start(context, summand, n, &local));
    out->quotients = quotients_of(n);
    TRY(choose_rings(&local, out));
    return sieve_in_each_ring(context, &local, out, NULL);
}

static Status give_one(const void *state, uint64_t p, unsigned e, mpq_ptr out) {
    (void)state, (void)p, (void)e;
    mpq_set_ui(out, 1, 1);
    return STATUS_OK;
}

/* The sum of n/p over the primes or their powers. Those above the root count once for each i with
 * p <= n/i. It is below 5n, and so a word. */
Status prime_factor_count_sum(Context *context, uint64_t n, bool repeats, mpz_ptr out) {
    mpz_set_ui(out, 0);
    if (n == 0)
        return STATUS_OK;
    SCOPED(summand_clear)
    Summand ones = {.period = 1, .known = 1, .value = give_one, .is_on_primes = true};
    TRY(summand_interpolate(&ones, (size_t[]){0}));
    SCOPED(quotient_sums_clear) QuotientSums counts = {0};
    TRY(quotient_sums_init(context, &ones, n, &counts));
    const uint64_t *table = counts.tables[0], root = counts.quotients.root;
    uint64_t sum = 0;
    for (size_t i = root + 1; i < counts.quotients.size; i++)
        sum += table[i] - table[root];
    LOCAL_SIEVE(sieve, 2, root);
    for (uint64_t p; (p = sieve_next(&sieve));)
        for (uint64_t rest = n / p; rest > 0; rest = repeats ? rest / p : 0)
            sum += rest;
    mpz_set_ui(out, sum);
    return STATUS_OK;
}

static Status give_prime(const void *state, uint64_t p, unsigned e, mpq_ptr out) {
    (void)state, (void)e;
    mpq_set_ui(out, p, 1);
    return STATUS_OK;
}

Status sum_of_primes(Context *context, uint64_t low, uint64_t high, mpz_ptr out) {
    if (high < low + 10000)
        return STATUS_UNABLE;
    SCOPED(summand_clear)
    Summand primes = {.period = 1, .known = 1, .value = give_prime, .is_on_primes = true};
    TRY(summand_interpolate(&primes, (size_t[]){1}));
    if (summatory_seconds(&primes, high) + summatory_seconds(&primes, low) >
        sieve_seconds((double)low, (double)high))
        return STATUS_UNABLE;
    LOCAL_MPZ(before);
    TRY(summatory(context, &primes, low - 1, before));
    TRY(summatory(context, &primes, high, out));
    mpz_sub(out, out, before);
    return STATUS_OK;
}

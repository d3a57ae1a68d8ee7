/* Legendre's sieve, followed only in its sums up to each quotient, leaves the sums of each power of
 * the primes in each class. Run backwards with a function's own values, it puts the composites back. */
#include "summatory/local_values.h"

#include "primes/sieve.h"

#include <math.h>

typedef struct {
    QuotientSieve sieve;
    const LocalCells *cells;
    const uint32_t *primes; /* up to the root */
    size_t prime_count;
    uint64_t period;
    size_t class_count;
    uint64_t classes[LONGEST_PRIME_PERIOD]; /* prime to the period, from 1 to it */
    size_t class_index[LONGEST_PRIME_PERIOD];
} PrimeSieve;

/* The primes up to n^(1/4) take about half the time, and the share of the rest falls off like 1/p. */
static Status report(const PrimeSieve *job, size_t index, bool is_backward) {
    const double p = job->primes[index], knee = sqrt((double)job->sieve.quotients.root);
    if (job->sieve.quotients.root < 1 << 14 || (p > 8 * knee && index % 256))
        return STATUS_OK;
    const double done = p < knee ? p / knee / 2 : 1 - knee / p / 2;
    return context_progress(job->sieve.context, is_backward ? "prime powers" : "sums over primes",
                            is_backward ? 1 - done : done, 1);
}

/* The sums of k^degree over the k > 1 of a class. */
static Status start_class(const PrimeSieve *job, uint64_t first, unsigned degree, uint64_t *table) {
    const Quotients *quotients = &job->sieve.quotients;
    SCOPED(cell_sums_clear) CellSums sums = {0};
    TRY(cell_sums_init(&sums, &job->sieve.ring, first, job->period, degree));
    table[0] = 0;
    for (size_t i = 1; i < quotients->size; i++) {
        const uint64_t span = quotient_at(quotients, i) + job->period - first;
        const uint64_t count = job->period == 1 ? span : short_quotient(span, job->period);
        table[i] = word_sub(cell_sums_at(&sums, count), first == 1, &job->sieve.ring);
    }
    return STATUS_OK;
}

/* Only n/d for a d with no prime factor so far is ever read again on the way to n. */
static size_t drop_multiples(uint32_t *wanted, size_t count, uint32_t p, uint64_t last) {
    const uint64_t reciprocal = UINT64_MAX / p + 1; /* d times this is below it if p divides d */
    size_t kept = 0;
    for (size_t i = 0; i < count && wanted[i] <= last; i++) {
        wanted[kept] = wanted[i];
        kept += wanted[i] * reciprocal >= reciprocal;
    }
    return kept;
}

/* A prime p takes p k from the class of p k, for each survivor k >= p. */
static Status sieve_classes(const PrimeSieve *job, unsigned degree, bool only_last,
                            uint64_t *tables) {
    QuotientSieve sieve = job->sieve;
    const Quotients *quotients = &sieve.quotients;
    sieve.wanted_count = only_last ? quotients->size - quotients->root - 1 : 0;
    LOCAL_ARRAY(uint32_t, wanted, sieve.wanted_count);
    for (size_t i = 0; i < sieve.wanted_count; i++)
        wanted[i] = (uint32_t)i + 1;
    sieve.wanted = only_last ? wanted : NULL;
    for (size_t c = 0; c < job->class_count; c++)
        TRY(start_class(job, job->classes[c], degree, tables + c * quotients->size));
    for (size_t i = 0; i < job->prime_count; i++) {
        const uint64_t p = job->primes[i], power = cell_power(p, degree, &sieve.ring);
        sieve.wanted_count =
            drop_multiples(wanted, sieve.wanted_count, (uint32_t)p, quotients->n / (p * p));
        if (job->period % p == 0)
            continue;
        QuotientUpdate updates[LONGEST_PRIME_PERIOD];
        for (size_t c = 0; c < job->class_count; c++) {
            const uint64_t *source = tables + c * quotients->size;
            const size_t target = job->class_index[job->classes[c] * p % job->period];
            updates[c] = (QuotientUpdate){tables + target * quotients->size,
                                          source,
                                          p,
                                          p * p,
                                          word_neg(power, &sieve.ring),
                                          cell_mul(power, source[p - 1], &sieve.ring)};
        }
        quotients_update(&sieve, updates, job->class_count);
        TRY(report(job, i, false));
    }
    return STATUS_OK;
}

/* The listed primes need not follow the polynomials. */
static void correct_listed(const PrimeSieve *job, bool only_last, uint64_t *table) {
    const LocalValues *local = job->cells->exact;
    const Quotients *quotients = &job->sieve.quotients;
    const WordModulus *ring = &job->sieve.ring;
    uint64_t correction = 0;
    for (size_t rank = only_last ? quotients->size - 1 : 0, i = 0; rank < quotients->size; rank++) {
        const size_t place =
            rank <= quotients->root ? rank : quotients->size + quotients->root - rank;
        for (; i < local->listed_count && local->listed[i] <= quotient_at(quotients, place); i++) {
            correction = word_add(correction, job->cells->values[local->starts[i]], ring);
            correction =
                word_sub(correction, local_polynomial_at(job->cells, local->listed[i], 1), ring);
        }
        table[place] = word_add(table[place], correction, ring);
    }
}

static Status sum_over_primes(const PrimeSieve *job, bool only_last, uint64_t *table) {
    const LocalCells *cells = job->cells;
    const size_t size = job->sieve.quotients.size;
    const size_t top = quotient_place(&job->sieve.quotients, job->sieve.quotients.n);
    SCOPED(scoped_memory_free) uint64_t *tables = memory_array(job->class_count * size, 8);
    for (unsigned degree = 0; degree < cells->width; degree++) {
        bool is_sieved = false;
        for (size_t c = 0; c < job->class_count; c++) {
            const uint64_t coefficient =
                cells->coefficients[job->classes[c] % job->period * cells->width + degree];
            if (coefficient && !is_sieved)
                TRY(sieve_classes(job, degree, only_last, tables));
            is_sieved |= coefficient != 0;
            for (size_t i = only_last ? top : 0; coefficient && i < (only_last ? top + 1 : size);
                 i++)
                table[i] =
                    word_add(table[i], cell_mul(tables[c * size + i], coefficient, &cells->ring),
                             &cells->ring);
        }
    }
    correct_listed(job, only_last, table);
    return STATUS_OK;
}

/* Before p, the table has the primes, and the composites with no factor up to p. It gains p^e times
 * each of those above p, and p^(e+1), for each e from 1 on. */
static Status restore_composites(const PrimeSieve *job, uint64_t *table) {
    const WordModulus *ring = &job->sieve.ring;
    for (size_t i = job->prime_count; i-- > 0;) {
        const uint64_t p = job->primes[i];
        uint64_t values[MOST_EXPONENTS], power = p;
        QuotientUpdate updates[MOST_EXPONENTS];
        const unsigned last = local_cells_at(job->cells, i, p, values);
        size_t count = 0;
        for (unsigned e = 1; e < last; e++, power *= p) {
            const uint64_t constant =
                word_sub(values[e + 1], cell_mul(values[e], table[p], ring), ring);
            if (values[e] || constant)
                updates[count++] =
                    (QuotientUpdate){table, table, power, power * p, values[e], constant};
        }
        if (count)
            quotients_update(&job->sieve, updates, count);
        TRY(report(job, i, true));
    }
    for (size_t i = 1; i < job->sieve.quotients.size; i++)
        table[i] = word_add(table[i], 1, ring);
    return STATUS_OK;
}

Status sums_by_sieve(Context *context, const LocalCells *cells, bool only_last, uint64_t *table) {
    const Summand *summand = cells->exact->summand;
    PrimeSieve job = {.sieve = {context, quotients_of(cells->exact->n), cells->ring, NULL, 0},
                      .cells = cells,
                      .period = summand->period};
    SCOPED(scoped_memory_free)
    uint32_t *primes = sieve_list((uint32_t)job.sieve.quotients.root, &job.prime_count);
    job.primes = primes;
    for (uint64_t r = 1; r <= job.period; r++) {
        if (word_gcd(r, job.period) == 1) {
            job.class_index[r % job.period] = job.class_count;
            job.classes[job.class_count++] = r;
        }
    }
    TRY(sum_over_primes(&job, only_last && summand->is_on_primes, table));
    return summand->is_on_primes ? STATUS_OK : restore_composites(&job, table);
}

Cost sieve_sums_cost(const Summand *summand, double n, bool only_last) {
    uint64_t degrees = 0;
    double classes = 0;
    for (uint64_t r = 0; r < summand->period; r++) {
        const Interpolant *polynomial = &summand->polynomials[r];
        classes += word_gcd(r, summand->period) == 1;
        if (interpolant_length(polynomial) > GREATEST_PRIME_DEGREE + 1)
            return (Cost){.seconds = INFINITY};
        for (size_t j = 0; j < interpolant_length(polynomial); j++)
            degrees |= (uint64_t)(mpz_sgn(polynomial->numerators.items[j]) != 0) << j;
    }
    const double forward = classes * __builtin_popcountll(degrees);
    const double passes = !summand->is_on_primes ? forward + 1.3
                          : only_last            ? forward / 2
                                                 : forward;
    return (Cost){.bytes = (16 * classes + 5) * sqrt(n),
                  .seconds = passes * quotient_sieve_seconds(n)};
}

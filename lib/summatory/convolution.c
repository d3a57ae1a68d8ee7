/* A multiplicative f is the Dirichlet convolution of any g that agrees with it at the primes, and of
 * an h that is 0 there. That h lives on the powerful numbers, of which there are 2.2 sqrt(n), so the
 * sum of f is that of h(d) G(n/d) over those. Here g is made of at most two factors whose sums are at
 * hand, and Dirichlet's hyperbola gives G. A term p^a of f(p) stands for k^a, and -1 for mu. */
#include "summatory/local_values.h"

#include "base/threads.h"
#include "kernel/tuning.h"
#include "primes/sieve.h"

#include <math.h>

enum { MOEBIUS = -1, TERMS_PER_TASK = 1 << 16 };

/* Gives their number, or 0 if there is no such g. */
static size_t find_factors(const Summand *summand, int degrees[2]) {
    const Interpolant *polynomial = summand->polynomials;
    size_t count = 0;
    if (summand->is_on_primes || summand->period > 1 || interpolant_length(polynomial) == 0 ||
        interpolant_length(polynomial) > GREATEST_PRIME_DEGREE + 1 ||
        mpz_cmp_ui(polynomial->denominator, 1) != 0)
        return 0;
    for (size_t j = 0; j < interpolant_length(polynomial); j++) {
        mpz_srcptr coefficient = polynomial->numerators.items[j];
        if (mpz_cmpabs_ui(coefficient, 2 - count) > 0 || (j > 0 && mpz_sgn(coefficient) < 0))
            return 0;
        for (uint64_t copies = mpz_get_ui(coefficient); copies > 0; copies--)
            degrees[count++] = mpz_sgn(coefficient) < 0 ? MOEBIUS : (int)j;
    }
    return count;
}

typedef struct {
    int degree;
    CellSums powers;
    const MertensSums *mertens;
} DirichletFactor;

typedef struct {
    Context *context;
    const LocalCells *cells;
    WordModulus ring;
    size_t factor_count;
    DirichletFactor factors[2];
    /* The primes at which h is not all 0, each with h(p^2), h(p^3), ... from its start on. */
    uint32_t *primes, *starts;
    uint64_t *corrections;
    size_t prime_count;
    uint64_t *short_sums; /* G up to `short_count` */
    size_t short_count;
    uint64_t unreported; /* terms */
} PowerfulSum;

static void convolution_clear(PowerfulSum *job) {
    for (size_t i = 0; i < 2; i++)
        cell_sums_clear(&job->factors[i].powers);
    memory_free(job->primes);
    memory_free(job->starts);
    memory_free(job->corrections);
    memory_free(job->short_sums);
}

static inline uint64_t factor_sum(const DirichletFactor *factor, uint64_t v,
                                  const WordModulus *ring) {
    if (factor->degree > 0)
        return cell_sums_at(&factor->powers, v);
    return cell_from_signed(factor->degree ? mertens_sums_at(factor->mertens, v) : (int64_t)v,
                            ring);
}

/* The factor at k, which is up to the root of n, times a cell. */
static inline uint64_t factor_times(const DirichletFactor *factor, uint64_t k, uint64_t cell,
                                    const WordModulus *ring) {
    if (factor->degree == MOEBIUS) {
        const int mu = factor->mertens->small[k] - factor->mertens->small[k - 1];
        return word_sub(cell & -(uint64_t)(mu > 0), cell & -(uint64_t)(mu < 0), ring);
    }
    for (int i = 0; i < factor->degree; i++)
        cell = cell_mul(k, cell, ring);
    return cell;
}

typedef struct {
    const PowerfulSum *job;
    uint64_t x, root;
    uint64_t *sums; /* for each task */
} Hyperbola;

static void add_arms(void *state, size_t task) {
    const Hyperbola *hyperbola = state;
    const DirichletFactor *a = &hyperbola->job->factors[0], *b = a + 1;
    const WordModulus ring = hyperbola->job->ring;
    const uint64_t last = word_min(hyperbola->root, (task + 1) * TERMS_PER_TASK);
    uint64_t first_arm = 0, second_arm = 0;
    for (uint64_t k = task * TERMS_PER_TASK + 1; k <= last; k++) {
        const uint64_t v = short_quotient(hyperbola->x, k);
        first_arm = word_add(first_arm, factor_times(a, k, factor_sum(b, v, &ring), &ring), &ring);
        if (a->degree != b->degree)
            second_arm =
                word_add(second_arm, factor_times(b, k, factor_sum(a, v, &ring), &ring), &ring);
    }
    hyperbola->sums[task] =
        word_add(first_arm, a->degree == b->degree ? first_arm : second_arm, &ring);
}

/* G(x), for x a quotient of n. */
static Status sum_of_factors(PowerfulSum *job, uint64_t x, uint64_t *sum) {
    const WordModulus *ring = &job->ring;
    if (job->factor_count == 1 || x < job->short_count) {
        *sum = job->factor_count == 1 ? factor_sum(job->factors, x, ring) : job->short_sums[x];
        return STATUS_OK;
    }
    Hyperbola hyperbola = {job, x, word_isqrt(x), sum};
    if (hyperbola.root <= TERMS_PER_TASK) {
        add_arms(&hyperbola, 0);
        job->unreported += hyperbola.root;
    } else {
        const size_t tasks = (hyperbola.root + TERMS_PER_TASK - 1) / TERMS_PER_TASK;
        LOCAL_ARRAY(uint64_t, sums, tasks);
        hyperbola.sums = sums;
        TRY(parallel_for_with_progress(job->context, "the hyperbola", tasks, add_arms, &hyperbola));
        *sum = 0;
        for (size_t i = 0; i < tasks; i++)
            *sum = word_add(*sum, sums[i], ring);
    }
    *sum = word_sub(*sum,
                    cell_mul(factor_sum(&job->factors[0], hyperbola.root, ring),
                             factor_sum(&job->factors[1], hyperbola.root, ring), ring),
                    ring);
    return STATUS_OK;
}

/* Most powerful numbers leave a small quotient. */
static void tabulate_short_sums(PowerfulSum *job, size_t count) {
    const WordModulus *ring = &job->ring;
    uint64_t *sums = job->short_sums = memory_zeroed(count, sizeof *sums);
    for (uint64_t i = 1; i < count; i++) {
        const uint64_t first = factor_times(&job->factors[0], i, 1, ring);
        for (uint64_t j = 1; first && i * j < count; j++)
            sums[i * j] =
                word_add(sums[i * j], factor_times(&job->factors[1], j, first, ring), ring);
        sums[i] = word_add(sums[i], sums[i - 1], ring);
    }
    job->short_count = count;
}

/* Divides the series of the f(p^e) by that of g: 1 - x for mu, and 1 / (1 - p^a x) for a power. */
static void divide_series(const PowerfulSum *job, uint64_t p, uint64_t *values, unsigned last) {
    const WordModulus *ring = &job->ring;
    for (size_t i = 0; i < job->factor_count; i++) {
        const DirichletFactor *factor = &job->factors[i];
        for (unsigned e = 1; factor->degree == MOEBIUS && e <= last; e++)
            values[e] = word_add(values[e], values[e - 1], ring);
        for (unsigned e = last; factor->degree != MOEBIUS && e > 0; e--)
            values[e] = word_sub(values[e], factor_times(factor, p, values[e - 1], ring), ring);
    }
}

/* STATUS_UNABLE if f differs from g at a prime. */
static Status find_corrections(PowerfulSum *job) {
    const LocalValues *local = job->cells->exact;
    const uint64_t last_listed = local->listed_count ? local->listed[local->listed_count - 1] : 0;
    size_t index = 0, used = 0, prime_room = 0, start_room = 0, room = 0;
    LOCAL_SIEVE(sieve, 2, word_max(word_isqrt(local->n), last_listed));
    for (uint64_t p; (p = sieve_next(&sieve)); index++) {
        uint64_t values[MOST_EXPONENTS], any = 0;
        const unsigned last = local_cells_at(job->cells, index, p, values);
        divide_series(job, p, values, last);
        if (values[1])
            return STATUS_UNABLE;
        if (index % (1 << 16) == (1 << 16) - 1)
            TRY(context_progress(job->context, "prime powers", (double)p, sqrt((double)local->n)));
        for (unsigned e = 2; e <= last; e++)
            any |= values[e];
        if (!any)
            continue;
        job->primes = memory_reserve(job->primes, &prime_room, job->prime_count + 1, 4);
        job->starts = memory_reserve(job->starts, &start_room, job->prime_count + 1, 4);
        job->corrections = memory_reserve(job->corrections, &room, used + last, 8);
        job->primes[job->prime_count] = (uint32_t)p;
        job->starts[job->prime_count++] = (uint32_t)used;
        for (unsigned e = 2; e <= last; e++)
            job->corrections[used++] = values[e];
    }
    return STATUS_OK;
}

/* The sum of h(d) G(x/d) over the d whose primes are from the one of this index on. */
static Status sum_over_powerful(PowerfulSum *job, uint64_t x, size_t index, uint64_t *sum) {
    TRY(sum_of_factors(job, x, sum));
    if (++job->unreported >> 18) {
        job->unreported = 0;
        TRY(context_progress(job->context, "powerful numbers", 0, 0));
    }
    for (size_t i = index; i < job->prime_count; i++) {
        const uint64_t p = job->primes[i], *correction = &job->corrections[job->starts[i]];
        if (p * p > x)
            break;
        for (uint64_t rest = x / (p * p); rest > 0; rest /= p, correction++) {
            uint64_t part = 0;
            if (*correction)
                TRY(sum_over_powerful(job, rest, i + 1, &part));
            *sum = word_add(*sum, cell_mul(part, *correction, &job->ring), &job->ring);
        }
    }
    return STATUS_OK;
}

Status sum_by_convolution(Context *context, const LocalCells *cells, MertensSums *mertens,
                          uint64_t *sum) {
    const uint64_t n = cells->exact->n;
    int degrees[2] = {0, 0};
    SCOPED(convolution_clear)
    PowerfulSum job = {.context = context,
                       .cells = cells,
                       .ring = cells->ring,
                       .factor_count = find_factors(cells->exact->summand, degrees)};
    for (size_t i = 0; i < job.factor_count; i++) {
        job.factors[i] = (DirichletFactor){.degree = degrees[i], .mertens = mertens};
        if (degrees[i] > 0)
            TRY(cell_sums_init(&job.factors[i].powers, &job.ring, 1, 1, (unsigned)degrees[i]));
    }
    TRY(find_corrections(&job));
    if (degrees[0] == MOEBIUS && !mertens->small)
        TRY(mertens_sums_init(context, n, mertens));
    if (job.factor_count == 2 && job.prime_count > 0)
        tabulate_short_sums(&job, word_min(word_isqrt(n), 1 << 20));
    return sum_over_powerful(&job, n, 0, sum);
}

/* Whether h is 0 at the squares of large primes, as seen at one of them, modulo 2^64. */
static bool spares_squares(const Summand *summand, const int degrees[2]) {
    const Interpolant *square = &summand->polynomials[1];
    if (summand->known < 2 || (interpolant_length(square) && mpz_even_p(square->denominator)))
        return false;
    const PowerfulSum job = {.factor_count = 2,
                             .factors = {{.degree = degrees[0]}, {.degree = degrees[1]}}};
    const uint64_t p = 1000003;
    uint64_t values[3] = {1, 0, 0};
    for (unsigned e = 1; e <= 2; e++)
        for (size_t j = interpolant_length(&summand->polynomials[e - 1]); j-- > 0;)
            values[e] =
                values[e] * p + interpolant_cell(&summand->polynomials[e - 1], j, &job.ring);
    divide_series(&job, p, values, 2);
    return values[2] == 0;
}

double convolution_seconds(const Summand *summand, double n) {
    int degrees[2] = {0, 0};
    const size_t count = find_factors(summand, degrees);
    if (count == 0)
        return INFINITY;
    const double products = 3 + 2 * fmax(degrees[0], 0) + 2 * fmax(degrees[1], 0);
    const double terms = count == 1 ? 4 : spares_squares(summand, degrees) ? 1 : 4 + log(n + 1) / 2;
    return (degrees[0] == MOEBIUS ? mertens_seconds(n) : 0) +
           terms * products * sqrt(n) * WORD_PRODUCT_SECONDS;
}

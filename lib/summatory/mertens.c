#include "summatory/mertens.h"

#include "base/rent.h"
#include "base/threads.h"
#include "kernel/tuning.h"
#include "primes/sieve.h"

#include <assert.h>
#include <math.h>

enum { ODD_NUMBERS_PER_BLOCK = 1 << 15, BLOCK = 2 * ODD_NUMBERS_PER_BLOCK };

#define ENTRY_SECONDS (1.2 * WORD_PRODUCT_SECONDS) /* to sieve */
#define STEP_SECONDS (0.6 * WORD_PRODUCT_SECONDS)  /* for a term of the inversion */

/* M(x) is below 0.571 sqrt(x) from 33 to 10^16 (Hurst, 2018), so it fits 16 bits up to 2^31. */
#define LONGEST_TABLE 0x1p30

typedef struct {
    int16_t *sums;
    uint64_t end; /* even */
    Rent rent;
} MertensTable;

static void clear_table(void *table) {
    memory_free(((MertensTable *)table)->sums);
}

static const CacheType TABLE = {sizeof(MertensTable), clear_table};

typedef struct {
    int16_t *values;
    uint64_t start, end;
    const uint32_t *primes;
    size_t prime_count;
} MoebiusSieve;

/* Sets mu at the odd numbers of a block. Each gathers minus each of its primes up to the root, and has
 * one more prime if they fall short of it. */
static void sieve_block(void *state, size_t index) {
    const MoebiusSieve *sieve = state;
    const uint64_t low = sieve->start + index * BLOCK, high = word_min(low + BLOCK, sieve->end);
    const size_t count = (high - low) / 2;
    SCOPED(scoped_memory_free) int32_t *products = memory_array(count, sizeof *products);
    for (size_t i = 0; i < count; i++)
        products[i] = 1;
    for (size_t j = 1; j < sieve->prime_count; j++) {
        const uint64_t p = sieve->primes[j], square = p * p;
        if (square >= high)
            break;
        for (size_t i = (((low / p + (low % p != 0)) | 1) * p - low) / 2; i < count; i += p)
            products[i] *= -(int32_t)p;
        for (size_t i = (((low / square + (low % square != 0)) | 1) * square - low) / 2; i < count;
             i += square)
            products[i] = 0;
    }
    for (size_t i = 0; i < count; i++) {
        const int32_t product = products[i], k = (int32_t)(low + 2 * i + 1);
        const int sign = (product > 0) - (product < 0);
        sieve->values[k] = (int16_t)(product * sign == k ? sign : -sign);
    }
}

static Status extend_table(Context *context, MertensTable *table, uint64_t end) {
    int16_t *sums = table->sums = memory_resize(table->sums, end, sizeof *sums);
    MoebiusSieve sieve = {sums, table->end, end, NULL, 0};
    SCOPED(scoped_memory_free)
    uint32_t *primes = sieve_list((uint32_t)word_isqrt(end), &sieve.prime_count);
    sieve.primes = primes;
    TRY(parallel_for_with_progress(context, "the Moebius function",
                                   (end - table->end + BLOCK - 1) / BLOCK, sieve_block, &sieve));
    int sum = table->end ? sums[table->end - 1] : 0;
    for (uint64_t k = table->end; k < end; k += 2) {
        if (k % 4 == 2)
            sum -= sums[k / 2] - sums[k / 2 - 1];
        sums[k] = (int16_t)sum;
        sum += sums[k + 1];
        sums[k + 1] = (int16_t)sum;
    }
    table->end = end;
    return STATUS_OK;
}

/* M at x(i), the quotient n/i or its root, for each i at which that is above the table. Then
 * x(i) / k is x(i k) or x(i k^2). */
typedef struct {
    uint64_t n;
    bool takes_roots;
    uint64_t stride; /* 2 if only the odd i are wanted */
    MertensSums sums;
    size_t count;
    double *signed_squarefree; /* mu(j) j, for the j up to the root of x(1) where that is not 0 */
    size_t squarefree_count, tasks;
} Inversion;

static void inversion_clear(Inversion *job) {
    mertens_sums_clear(&job->sums);
    memory_free(job->signed_squarefree);
}

static uint64_t argument_at(const Inversion *job, uint64_t i) {
    return job->takes_roots ? word_isqrt(job->n / i) : job->n / i;
}

/* Divisions of doubles are the whole cost, and these do four at a time. */
typedef double RealLanes __attribute__((vector_size(32), aligned(8), may_alias));
typedef int32_t ShortLanes __attribute__((vector_size(16)));

/* The sum of M(x/k) over the odd k from `first` to `last`. The quotients are in the table. */
static inline __attribute__((always_inline)) int64_t sum_lookups(const int16_t *small, uint64_t x,
                                                                 uint64_t first, uint64_t last) {
    int64_t sum = 0;
    uint64_t k = first;
    for (RealLanes divisors = (double)k + (RealLanes){0, 2, 4, 6}; k + 6 <= last;
         k += 8, divisors += 8) {
        const ShortLanes at = __builtin_convertvector((double)x / divisors, ShortLanes);
        sum += small[at[0]] + small[at[1]] + small[at[2]] + small[at[3]];
    }
    for (; k <= last; k += 2)
        sum += small[short_quotient(x, k)];
    return sum;
}

/* The sum of mu(j) times the number of odd numbers up to x/j, which is x/2j rounded, halves up. */
static inline __attribute__((always_inline)) int64_t sum_odd_counts(const Inversion *job,
                                                                    uint64_t x, uint64_t last) {
    const double *next = job->signed_squarefree, *end = next + job->squarefree_count;
    int64_t sum = 0;
    for (; next < end && fabs(*next) <= (double)last && (double)x >= 0x1p26 * fabs(*next); next++)
        sum += (int64_t)(((double)x + fabs(*next)) / (2 * *next));
    typedef int64_t SignLanes __attribute__((vector_size(32)));
    for (; next + 4 <= end && fabs(next[3]) <= (double)last; next += 4) {
        const RealLanes j = *(const RealLanes *)next, size = (RealLanes)((SignLanes)j & INT64_MAX);
        const ShortLanes counts = __builtin_convertvector(((double)x + size) / (j + j), ShortLanes);
        sum += counts[0] + counts[1] + counts[2] + counts[3];
    }
    for (; next < end && fabs(*next) <= (double)last; next++)
        sum += (int64_t)(((double)x + fabs(*next)) / (2 * *next));
    return sum;
}

/* For x > 1 the sum of M(x/k) over the odd k is 0. By the hyperbola at s = sqrt(x), that is the same
 * over k <= s, plus the sum of mu(j) odd(x/j) over j <= s, less M(s) odd(s). This takes all that
 * needs no other large value. */
static inline __attribute__((always_inline)) void invert_within_table(const Inversion *job,
                                                                      size_t task) {
    const MertensSums *sums = &job->sums;
    for (size_t i = 1 + task * job->stride; i <= job->count; i += job->tasks * job->stride) {
        const uint64_t x = argument_at(job, i), s = word_isqrt(x);
        sums->large[i] = sums->small[s] * (int64_t)((s + 1) / 2) - sum_odd_counts(job, x, s) -
                         sum_lookups(sums->small, x, (x / (sums->limit + 1) + 1) | 1, s);
    }
}

static void invert_portably(void *job, size_t task) {
    invert_within_table(job, task);
}

#ifdef HAVE_AVX2_CODE
TARGET_AVX2 static void invert_with_avx2(void *job, size_t task) {
    invert_within_table(job, task);
}
#endif

static double inversion_seconds(double n, bool takes_roots, double limit) {
    if (takes_roots)
        return limit * limit >= n ? 0 : STEP_SECONDS * 1.5 * n / pow(limit, 1.5);
    return limit >= n ? 0 : STEP_SECONDS * (2.2 * n / sqrt(limit) + 30 * n / limit);
}

static double best_limit(double n, bool takes_roots) {
    return 64 + (takes_roots ? pow(n, 0.4) : 0.3 * pow(n, 2.0 / 3));
}

/* The table grows to what is best for this call, and beyond that as calls pay for it. */
static Status prepare_table(Context *context, Inversion *job) {
    MertensTable *table = context_cache(context, &TABLE);
    const double n = (double)job->n, largest = (double)argument_at(job, 1);
    const double room = fmin(shared_table_bytes(context) / 2, LONGEST_TABLE);
    double end = fmax((double)table->end,
                      fmax(fmin(best_limit(n, job->takes_roots), room), 2 * sqrt(largest) + 4));
    const double seconds = inversion_seconds(n, job->takes_roots, end - 1) / (double)job->stride;
    if (end == (double)table->end && end <= largest && 2 * end <= room &&
        rent_buys(context, &table->rent, seconds + 100 * STEP_SECONDS,
                  (Price){.seconds = ENTRY_SECONDS * end, .bytes = 4 * end}))
        end *= 2;
    const double count = job->takes_roots ? n / (end * end) : n / end;
    TRY(context_afford(context,
                       (Cost){.bytes = 2 * end + 8 * count + 8 * sqrt(largest),
                              .seconds = seconds + ENTRY_SECONDS * (end - (double)table->end)}));
    if (end > (double)table->end)
        TRY(extend_table(context, table, ((uint64_t)end + 2) & ~(uint64_t)1));
    job->sums = (MertensSums){job->n, table->end - 1, table->sums, NULL};
    return STATUS_OK;
}

static Status invert(Context *context, Inversion *job) {
    TRY(prepare_table(context, job));
    MertensSums *sums = &job->sums;
    const uint64_t end = sums->limit + 1;
    job->count = job->n / (job->takes_roots ? end * end : end);
    if (job->count == 0)
        return STATUS_OK;
    const uint64_t root = word_isqrt(argument_at(job, 1));
    assert(root <= sums->limit);
    sums->large = memory_array(job->count + 1, sizeof *sums->large);
    job->signed_squarefree = memory_array(root, sizeof(double));
    for (uint64_t j = 1; j <= root; j++) {
        const int mu = sums->small[j] - sums->small[j - 1];
        job->signed_squarefree[job->squarefree_count] = mu * (double)j;
        job->squarefree_count += mu != 0;
    }
    const double seconds = inversion_seconds((double)job->n, job->takes_roots, (double)end);
    job->tasks = 1 + (size_t)fmin(seconds * 200, (double)job->count);
    Task task = invert_portably;
#ifdef HAVE_AVX2_CODE
    task = context->avx2 ? invert_with_avx2 : task;
#endif
    TRY(parallel_for_with_progress(context, "Dirichlet inversion", job->tasks, task, job));
    for (size_t i = job->count; i > 0; i--) {
        if (job->stride == 2 && i % 2 == 0)
            continue;
        for (size_t k = 3, j; (j = i * k * (job->takes_roots ? k : 1)) <= job->count; k += 2)
            sums->large[i] -= sums->large[j];
    }
    return STATUS_OK;
}

Status mertens_sums_init(Context *context, uint64_t n, MertensSums *out) {
    SCOPED(inversion_clear) Inversion job = {.n = n, .stride = 1};
    TRY(invert(context, &job));
    *out = job.sums;
    job.sums.large = NULL;
    return STATUS_OK;
}

void mertens_sums_clear(MertensSums *sums) {
    memory_free(sums->large);
}

Status mertens_sum(Context *context, uint64_t n, int64_t *sum) {
    const MertensTable *table = context_cache(context, &TABLE);
    if (n < table->end) {
        *sum = table->sums[n];
        return STATUS_OK;
    }
    SCOPED(inversion_clear) Inversion job = {.n = n, .stride = 2};
    TRY(invert(context, &job));
    NOTE_METHOD(context, "Dirichlet inversion over a sieve");
    *sum = job.count ? job.sums.large[1] : job.sums.small[n];
    return STATUS_OK;
}

double mertens_seconds(double n) {
    const double limit = fmin(best_limit(n, false), 0x1p27);
    return ENTRY_SECONDS * limit + inversion_seconds(n, false, limit);
}

/* The sum of mu(d) n/d^2. Past the table, each d counts once for each i with d^2 <= n/i. */
Status squarefree_count(Context *context, uint64_t n, int64_t *count) {
    SCOPED(inversion_clear) Inversion job = {.n = n, .takes_roots = true, .stride = 1};
    TRY(invert(context, &job));
    NOTE_METHOD(context, "inclusion and exclusion of squares, with sums of the Moebius function");
    const int16_t *small = job.sums.small;
    const uint64_t last = word_min(job.sums.limit, word_isqrt(n));
    *count = 0;
    for (uint64_t d = 1; d <= last; d++)
        *count += (small[d] - small[d - 1]) * (int64_t)(n / (d * d));
    for (size_t i = 1; i <= job.count; i++)
        *count += job.sums.large[i] - small[last];
    return STATUS_OK;
}

double squarefree_seconds(double n) {
    const double limit = best_limit(n, true);
    return 2 * ENTRY_SECONDS * limit + inversion_seconds(n, true, limit);
}

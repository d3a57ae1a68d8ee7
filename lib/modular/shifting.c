/* Let f_d(x) be the product of the d terms from first + d x. It has degree d, so its values at 0..d
 * give all others by extrapolation, and f_2d(x) = f_d(2x) f_d(2x+1) doubles d. Once d is the block
 * length, each pass of extrapolation gives 3d more blocks, and the last of those seed the next pass.
 * Only the numbers up to 4d are ever inverted, so the range may start anywhere and cross multiples
 * of the modulus's primes, and memory does not grow with the number of passes. */
#include "modular/shifting.h"

#include "base/threads.h"
#include "kernel/tuning.h"
#include "modular/range_direct.h"
#include "modular/samples.h"

#include <math.h>

enum { REACH = EXTRAPOLATION_REACH, MAX_BLOCK_LENGTH = 1 << 21, WORD_START_DEGREE = 64 };

/* Measured: all the doublings up to a degree, with its tables, cost as much as so many passes. */
static const double DOUBLING_PASSES = 3;
static const double MEMORY_WORTH_USING = 512 << 20;
static const double SECONDS_WORTH_A_THREAD = 3e-4;

/* Extrapolation works as well backwards, so two walks can set out from the middle of the range. */
typedef struct {
    Arithmetic arithmetic;
    mp_limb_t *values, *product;
    uint64_t next_block, remaining;
    int direction;
} SampleWalk;

typedef struct {
    Extrapolator extrapolator;
    SampleWalk walks[2];
    size_t walk_count;
    uint64_t *blocks;
} ShiftingJob;

uint64_t shifting_prime_bound(uint64_t block_length) {
    return REACH * block_length;
}

static double passes(uint64_t block_length, double count) {
    const double degree = (double)block_length;
    return ceil(fmax(0, count / degree - degree - 1) / ((REACH - 1) * degree));
}

Cost shifting_cost(const Context *context, const Modulus *modulus, uint64_t block_length,
                   double count) {
    Cost cost = extrapolation_cost(context, modulus, (double)block_length);
    cost.seconds =
        cost.seconds * (DOUBLING_PASSES + passes(block_length, count)) + 1000 * GMP_CALL_SECONDS;
    cost.bytes *= context->threads > 1 ? 1.5 : 1;
    return cost;
}

uint64_t shifting_block_length(const Context *context, const Modulus *modulus, double count) {
    const double most_bytes = fmin(MEMORY_WORTH_USING, context->limits.bytes / 2);
    /* The sum of the two costs is least near sqrt(count / 8), and flat around there. */
    uint64_t length = MIN_BLOCK_LENGTH;
    while (length < MAX_BLOCK_LENGTH && 16 * (double)length * (double)length < count)
        length *= 2;
    while (length > MIN_BLOCK_LENGTH &&
           shifting_cost(context, modulus, length, count).bytes > most_bytes)
        length /= 2;
    return length;
}

static void sample_directly(const Context *context, const Arithmetic *arithmetic, mp_limb_t *values,
                            mpz_srcptr first, uint64_t degree, uint64_t from, uint64_t to) {
    LOCAL_MPZ(start);
    LOCAL_MPZ(product);
    for (uint64_t x = from; x <= to; x++) {
        mpz_add_ui(start, first, degree * x);
        direct_range_product(context, arithmetic->modulus, product, start, degree);
        samples_enter(arithmetic, values + x * arithmetic->size, product);
    }
}

/* Leaves f_degree(0..degree) in the walk's values. */
static Status double_up(Context *context, Extrapolator *extrapolator, SampleWalk *walk,
                        mpz_srcptr first, uint64_t final_degree) {
    const Arithmetic *arithmetic = &walk->arithmetic;
    uint64_t degree = arithmetic->size == 1 ? WORD_START_DEGREE : MIN_BLOCK_LENGTH / 2;
    degree = degree < final_degree ? degree : final_degree;
    sample_directly(context, arithmetic, walk->values, first, degree, 0, degree);
    for (; degree < final_degree; degree *= 2) {
        extrapolator_set_degree(extrapolator, arithmetic, degree);
        extrapolate(extrapolator, arithmetic, walk->values, 3 * degree);
        sample_directly(context, arithmetic, walk->values, first, degree, 4 * degree + 1,
                        4 * degree + 1);
        samples_multiply(arithmetic, walk->values, walk->values, 2, walk->values + arithmetic->size,
                         2, 2 * degree + 1);
        if (degree * arithmetic->size >= 1 << 12)
            TRY(context_progress(context, "sample shifting", 0, 0));
    }
    return STATUS_OK;
}

static void take_blocks(const ShiftingJob *job, SampleWalk *walk, const mp_limb_t *values,
                        uint64_t count) {
    samples_fold(&walk->arithmetic, walk->product, values, count);
    for (uint64_t i = 0; job->blocks && i < count; i++) {
        job->blocks[walk->next_block] = montgomery_leave(values[i], &walk->arithmetic.word);
        walk->next_block += (uint64_t)walk->direction;
    }
    walk->remaining -= count;
}

static void advance(void *state, size_t index) {
    ShiftingJob *job = state;
    SampleWalk *walk = &job->walks[index];
    const size_t degree = job->extrapolator.degree, size = walk->arithmetic.size;
    const uint64_t most = (REACH - 1) * degree;
    const uint64_t count = walk->remaining < most ? walk->remaining : most;
    if (count == 0)
        return;
    extrapolate(&job->extrapolator, &walk->arithmetic, walk->values, count);
    take_blocks(job, walk, walk->values + (degree + 1) * size, count);
    memmove(walk->values, walk->values + count * size, (degree + 1) * size * sizeof(mp_limb_t));
}

static SampleWalk *add_walk(ShiftingJob *job, const Modulus *modulus, uint64_t degree) {
    SampleWalk *walk = &job->walks[job->walk_count++];
    const size_t size = mpz_size(modulus->m);
    *walk = (SampleWalk){.arithmetic = arithmetic_new(modulus),
                         .values = memory_array(REACH * degree + 1, size * sizeof(mp_limb_t)),
                         .product = memory_array(size, sizeof(mp_limb_t))};
    LOCAL_MPZ(one);
    mpz_set_ui(one, 1);
    samples_enter(&walk->arithmetic, walk->product, one);
    return walk;
}

static void job_clear(ShiftingJob *job) {
    extrapolator_clear(&job->extrapolator);
    for (size_t i = 0; i < job->walk_count; i++) {
        arithmetic_clear(&job->walks[i].arithmetic);
        memory_free(job->walks[i].values);
        memory_free(job->walks[i].product);
    }
}

/* Walks through the `count` blocks that come before the samples of the first walk. */
static void add_backward_walk(ShiftingJob *job, const Modulus *modulus, uint64_t degree,
                              uint64_t count) {
    SampleWalk *walk = add_walk(job, modulus, degree);
    const size_t size = walk->arithmetic.size;
    for (uint64_t x = 0; x <= degree; x++)
        memcpy(walk->values + x * size, job->walks[0].values + (degree - x) * size,
               size * sizeof(mp_limb_t));
    walk->next_block = count - 1;
    walk->remaining = count;
    walk->direction = -1;
}

Status shifting_product(Context *context, const Modulus *modulus, mpz_srcptr first,
                        uint64_t block_length, uint64_t block_count, mpz_ptr out,
                        uint64_t *blocks) {
    const uint64_t degree = block_length, pass_blocks = (REACH - 1) * degree;
    const bool shared =
        context->threads > 1 && block_count > degree &&
        extrapolation_cost(context, modulus, (double)degree).seconds > SECONDS_WORTH_A_THREAD;
    const uint64_t behind =
        shared ? (block_count - degree - 2 + pass_blocks) / pass_blocks / 2 * pass_blocks : 0;
    LOCAL_MPZ(middle);
    mpz_set_ui(middle, behind);
    mpz_mul_ui(middle, middle, degree);
    mpz_add(middle, middle, first);

    SCOPED(job_clear) ShiftingJob job = {.walk_count = 0};
    job.blocks = blocks;
    SampleWalk *forward = add_walk(&job, modulus, degree);
    extrapolator_init(context, &job.extrapolator, &forward->arithmetic, degree);
    TRY(double_up(context, &job.extrapolator, forward, middle, degree));
    forward->next_block = behind;
    forward->remaining = block_count - behind;
    forward->direction = 1;
    take_blocks(&job, forward, forward->values, block_count > degree ? degree + 1 : block_count);
    if (behind > 0)
        add_backward_walk(&job, modulus, degree, behind);
    if (forward->remaining > 0)
        extrapolator_set_degree(&job.extrapolator, &forward->arithmetic, degree);

    const double total = (double)forward->remaining;
    for (uint64_t unreported = 0; forward->remaining > 0;) {
        parallel_for(context, job.walk_count, advance, &job);
        if ((unreported += pass_blocks * forward->arithmetic.size) < 1 << 16)
            continue;
        unreported = 0;
        TRY(context_progress(context, "sample shifting", total - (double)forward->remaining,
                             total));
    }
    if (behind > 0)
        samples_fold(&forward->arithmetic, forward->product, job.walks[1].product, 1);
    samples_leave(&forward->arithmetic, out, forward->product);
    return STATUS_OK;
}

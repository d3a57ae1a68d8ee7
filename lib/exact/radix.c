/* Conversion to decimal without long division: convert short blocks, then join neighbours as
 * high * 2^bits + low in decimal arithmetic. All joins of a level share one transform of the power. */
#include "exact/radix.h"

#include "base/threads.h"
#include "exact/decimal.h"
#include "kernel/ntt_limbs.h"
#include "kernel/tuning.h"

/* 2^(64 * 63) is just below 10^(19 * 64), so every join fills a transform of a power of two. */
enum {
    BINARY_BLOCK = 63,
    DECIMAL_BLOCK = 64,
    LIMBS_PER_TASK = 1 << 13,
    SHARED_JOIN_FROM = 1 << 18
};

/* For a number up to 2^(64 * BINARY_BLOCK). Returns how many limbs it has written. */
static size_t convert_block(uint64_t *out, const uint64_t *binary, size_t count) {
    mp_limb_t rest[DECIMAL_BLOCK];
    memcpy(rest, binary, count * sizeof *rest);
    size_t written = 0;
    while ((count = natural_view((uint64_t *)rest, count).count) > 0)
        out[written++] = mpn_divrem_1(rest, 0, rest, (mp_size_t)count, DECIMAL_BASE);
    return written;
}

typedef struct {
    const Target *target;
    Natural binary;
    uint64_t *limbs; /* numbers of `width` limbs each; the last may be cut short */
    size_t count, width;
    Natural power; /* what a unit of one number is worth in the one before */
    const NttPlan *plan;
    const Spectrum *spectrum; /* of the power; NULL if it is not worth having */
} RadixConversion;

static void blocks_task(void *state, size_t index) {
    const RadixConversion *job = state;
    const size_t blocks = LIMBS_PER_TASK / DECIMAL_BLOCK;
    for (size_t i = index * blocks; i < (index + 1) * blocks && i * DECIMAL_BLOCK < job->count;
         i++) {
        const size_t left = job->binary.count - i * BINARY_BLOCK;
        uint64_t *out = job->limbs + i * DECIMAL_BLOCK;
        const size_t written = convert_block(out, job->binary.limbs + i * BINARY_BLOCK,
                                             left < BINARY_BLOCK ? left : BINARY_BLOCK);
        memset(out + written, 0, (DECIMAL_BLOCK - written) * sizeof *out);
    }
}

static void join(const RadixConversion *job, size_t start, uint64_t *product) {
    const size_t width = job->width, left = job->count - start;
    const size_t count = left < 2 * width ? left : 2 * width;
    const Natural high = natural_view(job->limbs + start + width, count - width);
    if (high.count == 0)
        return;
    const size_t length = high.count + job->power.count;
    if (job->spectrum && high.count > width / 2)
        ntt_limb_convolve(job->plan, RADIX_DECIMAL, product, length, high.limbs, high.count,
                          job->spectrum);
    else
        limbs_multiply(job->target->context, RADIX_DECIMAL, product, high.limbs, high.count,
                       job->power.limbs, job->power.count);
    memset(high.limbs, 0, high.count * sizeof *high.limbs);
    limbs_add(RADIX_DECIMAL, job->limbs + start, count, product, length);
}

static size_t task_span(const RadixConversion *job) {
    if (job->width >= SHARED_JOIN_FROM)
        return job->count;
    return 2 * job->width > LIMBS_PER_TASK ? 2 * job->width : LIMBS_PER_TASK;
}

static void joins_task(void *state, size_t index) {
    const RadixConversion *job = state;
    const size_t span = task_span(job);
    SCOPED(scoped_memory_free) uint64_t *product = memory_array(2 * job->width, sizeof *product);
    for (size_t start = index * span; start < (index + 1) * span && start + job->width < job->count;
         start += 2 * job->width)
        join(job, start, product);
}

static void join_level(RadixConversion job) {
    Context *context = job.target->context;
    const NttPlan plan = ntt_limb_plan(context, RADIX_DECIMAL, 2 * job.width, job.power.count);
    SCOPED(scoped_memory_free) Spectrum *spectrum = NULL;

    if (job.count > 7 * job.width / 2 &&
        limbs_want_transform(context, RADIX_DECIMAL, job.width, job.width)) {
        spectrum = ntt_spectrum(&plan);
        ntt_forward(&plan, spectrum, job.power.limbs, job.power.count);
    }
    job.plan = &plan;
    job.spectrum = spectrum;
    parallel_for(context, (job.count - 1) / task_span(&job) + 1, joins_task, &job);
}

static Natural first_power(void) {
    const uint64_t binary[BINARY_BLOCK + 1] = {[BINARY_BLOCK] = 1};
    uint64_t *limbs = memory_array(DECIMAL_BLOCK, sizeof *limbs);
    return (Natural){limbs, convert_block(limbs, binary, BINARY_BLOCK + 1)};
}

static Status convert(const Target *target, Natural *out, Natural binary, bool polling) {
    RadixConversion job = {.target = target, .binary = binary, .width = DECIMAL_BLOCK};
    job.count = (binary.count + BINARY_BLOCK - 1) / BINARY_BLOCK * DECIMAL_BLOCK;
    out->limbs = job.limbs = memory_array(job.count, sizeof *job.limbs);
    parallel_for(target->context, job.count / LIMBS_PER_TASK + 1, blocks_task, &job);
    LOCAL_NATURAL(power);
    for (; job.width < job.count; job.width *= 2) {
        if (polling && job.count > 4 * LIMBS_PER_TASK)
            TRY(context_progress(target->context, "writing digits",
                                 word_bit_length(job.width / DECIMAL_BLOCK),
                                 word_bit_length(job.count / DECIMAL_BLOCK) + 1));
        natural_replace(&power,
                        power.count ? natural_product(target, power, power) : first_power());
        job.power = power;
        join_level(job);
    }
    *out = natural_view(job.limbs, job.count);
    return STATUS_OK;
}

Natural natural_from_binary(const Target *target, Natural binary) {
    if (target->radix == RADIX_BINARY)
        return natural_copy(binary);
    Natural result = {0};
    convert(target, &result, binary, false);
    return result;
}

Status target_finish_mpz(const Target *target, mpz_srcptr x) {
    if (target->radix == RADIX_BINARY) {
        if (target->number != x)
            mpz_set(target->number, x);
        return STATUS_OK;
    }
    if (mpz_size(x) < crossovers(target->context)->printing_limbs) {
        const size_t start = target->text->length;
        char *digits = text_extend(target->text, mpz_sizeinbase(x, 10) + 1);
        text_truncate(target->text, start + strlen(mpz_get_str(digits, 10, x)));
        return STATUS_OK;
    }
    /* The number exists, so the limit on digits is not this function's to enforce. */
    const double limbs = (double)mpz_size(x);
    const Cost product = convolve_cost(target->context, limbs, DECIMAL_BASE);
    TRY(context_afford(target->context,
                       (Cost){.bytes = product.bytes + 24 * limbs,
                              .seconds = tree_depth(64 * limbs) * product.seconds}));
    LOCAL_NATURAL(decimal);
    TRY(convert(target, &decimal, natural_view_mpz(x), true));
    target_finish(target, decimal, mpz_sgn(x) < 0, 0);
    return STATUS_OK;
}

Status decimal_append(Context *context, Text *text, mpz_srcptr number) {
    return target_finish_mpz(TEXT_TARGET(context, text), number);
}

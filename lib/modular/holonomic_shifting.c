/* Bostan, Gaudry and Schost, as shifting.c does it for one linear factor. Let B(x) be the product of
 * the L steps from L x on. Its cells have degree at most d, so their values at 0..d give all others
 * by extrapolation, and B(2x + 1) B(2x) doubles both L and d. At the final length each pass gives 3d
 * more blocks, and the last of those seed the next. */
#include "modular/holonomic.h"

#include "base/threads.h"
#include "kernel/tuning.h"
#include "modular/samples.h"

#include <math.h>

enum { REACH = EXTRAPOLATION_REACH, LEAST_DEGREE = 32, GREATEST_BLOCK_DEGREE = 1 << 21 };
static const double MEMORY_WORTH_USING = 512 << 20;

/* The most steps whose product has at most that degree. Involutions gain one in every second step. */
static uint64_t steps_within(const Holonomic *steps, uint64_t degree) {
    const size_t cells = steps->cell_count;
    LOCAL_ARRAY(uint64_t, counts, 2 * cells); /* of coefficients */
    uint64_t *next = counts + cells, length = 1;
    for (size_t i = 0; i < cells; i++)
        counts[i] = steps->cells[i].count;
    for (; length < 4 * degree; length++) {
        memset(next, 0, cells * sizeof *next);
        for (size_t i = 0; i < steps->step_product_count; i++) {
            const CellProduct p = steps->step_products[i];
            if (counts[p.earlier] > 0)
                next[p.out] =
                    word_max(next[p.out], counts[p.earlier] + steps->cells[p.later].count - 1);
            if (next[p.out] > degree + 1)
                return length;
        }
        memcpy(counts, next, cells * sizeof *next);
    }
    return length;
}

static Cost blocks_cost(const Context *context, const Modulus *modulus, const Holonomic *steps,
                        StepBlocks plan, double count) {
    const double degree = (double)plan.degree, blocks = count / (double)plan.length;
    const double passes = ceil(fmax(0, blocks - degree - 1) / ((REACH - 1) * degree));
    const double cells = (double)steps->cell_count;
    const double first_steps = (double)plan.length / degree * pow((double)plan.first_degree, 2);
    const Cost pass = extrapolation_cost(context, modulus, degree);
    return (Cost){0, pass.bytes + zmod_bytes(modulus, cells * REACH * degree),
                  pass.seconds * (cells * (1 + passes) + 2) +
                      (blocks + 2 * degree) * (double)steps->product_count * zmod_seconds(modulus) +
                      (first_steps + 1.5 * (double)plan.length) *
                          cursor_step_seconds(modulus, steps)};
}

StepBlocks plan_step_blocks(const Context *context, const Modulus *modulus, const Holonomic *steps,
                            double count, double least_prime) {
    StepBlocks best = {.cost.seconds = INFINITY}, plan = {.degree = LEAST_DEGREE};
    while (plan.degree < 8 * steps->degree)
        plan.degree *= 2;
    if (count < 16 * (double)plan.degree || least_prime <= REACH * (double)plan.degree)
        return best;
    plan.first_degree = plan.degree;
    plan.length = steps_within(steps, plan.degree);
    for (; plan.degree <= GREATEST_BLOCK_DEGREE && REACH * (double)plan.degree < least_prime &&
           (double)plan.length * (double)(plan.degree + 1) <= count;
         plan.degree *= 2, plan.length *= 2) {
        plan.cost = blocks_cost(context, modulus, steps, plan, count);
        if (plan.cost.seconds < best.cost.seconds &&
            plan.cost.bytes < fmin(MEMORY_WORTH_USING, context->limits.bytes / 2))
            best = plan;
    }
    return best;
}

typedef struct {
    const StepCursor *cursor;
    Extrapolator extrapolator;
    mp_limb_t *values; /* a row for each cell */
    size_t row, wanted;
} BlockSamples;

static void samples_clear(BlockSamples *samples) {
    extrapolator_clear(&samples->extrapolator);
    memory_free(samples->values);
}

static mp_limb_t *sample(const BlockSamples *samples, size_t x) {
    return ZMOD_AT(samples->cursor->z, samples->values, x);
}

/* Extrapolation is linear, so the residues need not be in Montgomery form. */
static void extend_cell(void *state, size_t cell) {
    const BlockSamples *samples = state;
    const Zmod *z = samples->cursor->z;
    const size_t known = samples->extrapolator.degree + 1;
    mp_limb_t *values = sample(samples, cell * samples->row);
    if (cell == 0 && samples->cursor->steps->cells[0].count == 1) {
        for (size_t i = 0; i < samples->wanted; i++)
            zmod_copy(z, ZMOD_AT(z, values, known + i), values);
        return;
    }
    SCOPED(arithmetic_clear) Arithmetic arithmetic = arithmetic_new(z->modulus);
    extrapolate(&samples->extrapolator, &arithmetic, values, samples->wanted);
}

static void extend(BlockSamples *samples, size_t wanted) {
    const size_t cells = samples->cursor->steps->cell_count;
    samples->wanted = wanted;
    if (wanted * samples->cursor->z->width >= 1 << 12)
        parallel_for(samples->extrapolator.context, cells, extend_cell, samples);
    else
        for (size_t i = 0; i < cells; i++)
            extend_cell(samples, i);
}

static Status sample_directly(BlockSamples *samples, StepCursor *cursor, uint64_t length,
                              size_t from, size_t to) {
    const Zmod *z = cursor->z;
    LOCAL_RESIDUES(z, product, cursor->steps->cell_count);
    cursor_move(cursor, from * length);
    for (size_t x = from; x <= to; x++) {
        cells_set_identity(cursor, product);
        TRY(cursor_take(cursor, length, product));
        for (size_t i = 0; i < cursor->steps->cell_count; i++)
            zmod_copy(z, sample(samples, i * samples->row + x), ZMOD_AT(z, product, i));
    }
    return STATUS_OK;
}

static Status double_up(BlockSamples *samples, StepCursor *cursor, const Arithmetic *arithmetic,
                        StepBlocks plan) {
    const size_t row = samples->row;
    uint64_t degree = plan.first_degree, length = plan.length / (plan.degree / degree);
    TRY(sample_directly(samples, cursor, length, 0, degree));
    for (; degree < plan.degree; degree *= 2, length *= 2) {
        extrapolator_set_degree(&samples->extrapolator, arithmetic, degree);
        extend(samples, 3 * degree);
        TRY(sample_directly(samples, cursor, length, 4 * degree + 1, 4 * degree + 1));
        for (size_t x = 0; x <= 2 * degree; x++)
            cells_multiply(cursor, sample(samples, x), row, sample(samples, 2 * x + 1), row,
                           sample(samples, 2 * x), row);
        if (degree >= 1 << 12)
            TRY(context_progress(samples->extrapolator.context, "sample shifting", 0, 0));
    }
    return STATUS_OK;
}

Status shift_step_blocks(StepCursor *cursor, StepBlocks plan, uint64_t blocks, mp_limb_t *product) {
    const Zmod *z = cursor->z;
    Context *context = z->ring.context;
    const size_t cells = cursor->steps->cell_count, known = plan.degree + 1;
    const size_t row = REACH * plan.degree + 24; /* so that the rows do not share cache sets */
    SCOPED(arithmetic_clear) Arithmetic arithmetic = arithmetic_new(z->modulus);
    SCOPED(samples_clear)
    BlockSamples samples = {cursor, .values = memory_array(cells * row, z->ring.size), .row = row};
    extrapolator_init(context, &samples.extrapolator, &arithmetic, plan.degree);
    TRY(double_up(&samples, cursor, &arithmetic, plan));
    if (blocks > known)
        extrapolator_set_degree(&samples.extrapolator, &arithmetic, plan.degree);
    for (uint64_t done = 0, from = 0, count = word_min(known, blocks);; from = known) {
        for (size_t x = from; x < from + count; x++)
            cells_multiply(cursor, product, 1, sample(&samples, x), row, product, 1);
        if ((done += count) == blocks)
            return STATUS_OK;
        for (size_t i = 0; i < cells && from > 0; i++)
            memmove(sample(&samples, i * row), sample(&samples, i * row + count),
                    known * z->ring.size);
        count = word_min(blocks - done, (REACH - 1) * plan.degree);
        extend(&samples, count);
        if (count >= 1 << 12 || done >> 14 != (done + count) >> 14)
            TRY(context_progress(context, "sample shifting", (double)done, (double)blocks));
    }
}

/* Spectra: a transform for each prime of a plan, one row of cells after another. */
#include "base/threads.h"
#include "kernel/ntt_internal.h"
#include "kernel/tuning.h"

static bool primes_run_together(const NttPlan *plan) {
    const Context *context = plan->context;
    return plan->length >= SHARED_PRIMES_FROM && plan->length < SHARED_PRIMES_BELOW &&
           context->busy_threads + 1 < context->threads;
}

static void for_each_prime(const NttPlan *plan, bool together, Task task, void *state) {
    if (together) {
        parallel_for(plan->context, plan->prime_count, task, state);
        return;
    }
    for (size_t i = 0; i < plan->prime_count; i++)
        task(state, i);
}

typedef struct {
    const NttPlan *plan;
    NttWork work; /* for the first prime */
} PrimeRows;

static void transform_task(void *state, size_t index) {
    const PrimeRows *rows = state;
    const size_t offset = index * ntt_row_size(rows->plan);
    NttWork work = rows->work;
    work.cells += offset;
    if (work.stages & NTT_MULTIPLY) {
        work.a += offset;
        work.b += offset;
    }
    ntt_transform(rows->plan, ntt_prime(rows->plan, index), &work);
}

static void transform_all(const NttPlan *plan, NttWork work) {
    for_each_prime(plan, primes_run_together(plan), transform_task, &(PrimeRows){plan, work});
}

Spectrum *ntt_spectrum(const NttPlan *plan) {
    return memory_array(plan->prime_count * ntt_row_size(plan), sizeof(NttCell));
}

void ntt_forward(const NttPlan *plan, Spectrum *out, const uint64_t *a, size_t count) {
    transform_all(plan, (NttWork){NTT_FORWARD, a, count, (NttCell *)out, NULL, NULL});
}

static void multiply(const NttPlan *plan, unsigned stages, Spectrum *out, const Spectrum *a,
                     const Spectrum *b) {
    transform_all(
        plan, (NttWork){stages, NULL, 0, (NttCell *)out, (const NttCell *)a, (const NttCell *)b});
}

void ntt_multiply(const NttPlan *plan, Spectrum *out, const Spectrum *a, const Spectrum *b) {
    multiply(plan, NTT_MULTIPLY, out, a, b);
}

void ntt_multiply_add(const NttPlan *plan, Spectrum *sum, const Spectrum *a, const Spectrum *b) {
    multiply(plan, NTT_MULTIPLY | NTT_ACCUMULATE, sum, a, b);
}

void ntt_inverse(const NttPlan *plan, uint64_t *out, size_t first, size_t count,
                 Spectrum *product) {
    transform_all(plan, (NttWork){.stages = NTT_INVERSE, .cells = (NttCell *)product});
    ntt_output(plan, (NttTarget){.mod = &plan->mod}, out, (NttCell *)product, first, count);
}

enum { ALL_STAGES = NTT_FORWARD | NTT_MULTIPLY | NTT_INVERSE };

typedef struct {
    const NttPlan *plan;
    NttOperands operands;
    NttCell *product, *scratch;
    size_t scratch_step; /* 0 if the primes take turns with one row */
} NttProduct;

static void product_task(void *state, size_t index) {
    const NttProduct *job = state;
    const NttOperands *in = &job->operands;
    const NttPrime *prime = ntt_prime(job->plan, index);
    NttCell *cells = job->product + index * ntt_row_size(job->plan);
    NttCell *other = job->scratch + index * job->scratch_step;
    ntt_transform(job->plan, prime, &(NttWork){NTT_FORWARD, in->b, in->b_count, other, NULL, NULL});
    ntt_transform(job->plan, prime,
                  &(NttWork){ALL_STAGES, in->a, in->a_count, cells, cells, other});
}

void ntt_product(const NttPlan *plan, Spectrum *product, NttOperands operands) {
    NttCell *cells = (NttCell *)product;
    if (operands.known || (operands.a == operands.b && operands.a_count == operands.b_count)) {
        transform_all(plan, (NttWork){ALL_STAGES, operands.a, operands.a_count, cells, cells,
                                      operands.known ? (const NttCell *)operands.known : cells});
        return;
    }
    const bool together = primes_run_together(plan);
    const size_t row = ntt_row_size(plan);
    NttCell *scratch = memory_array(together ? plan->prime_count * row : row, sizeof *scratch);
    for_each_prime(plan, together, product_task,
                   &(NttProduct){plan, operands, cells, scratch, together ? row : 0});
    memory_free(scratch);
}

static void convolve_known(const NttPlan *plan, NttTarget target, uint64_t *out, size_t first,
                           size_t count, NttOperands operands) {
    LOCAL_SPECTRUM(product, plan);
    ntt_product(plan, product, operands);
    ntt_output(plan, target, out, (NttCell *)product, first, count);
}

void ntt_convolve(const NttPlan *plan, uint64_t *out, size_t first, size_t count, const uint64_t *a,
                  size_t a_count, const Spectrum *b) {
    convolve_known(plan, (NttTarget){.mod = &plan->mod}, out, first, count,
                   (NttOperands){.a = a, .a_count = a_count, .known = b});
}

void ntt_limb_convolve(const NttPlan *plan, Radix radix, uint64_t *out, size_t count,
                       const uint64_t *a, size_t a_count, const Spectrum *b) {
    convolve_known(plan, (NttTarget){.radix = radix}, out, 0, count,
                   (NttOperands){.a = a, .a_count = a_count, .known = b});
}

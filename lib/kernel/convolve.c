/* Picks the cheapest way to some coefficients of one product. */
#include "base/threads.h"
#include "kernel/ntt_internal.h"
#include "kernel/tuning.h"

enum { MIN_BLOCK = 256 };

/* Here a is the longer operand, and the range lies within the product. */
typedef struct {
    Context *context;
    NttTarget target;
    uint64_t *out;
    size_t first, count;
    const uint64_t *a, *b;
    size_t a_count, b_count;
} Convolution;

static void by_schoolbook(const Convolution *request) {
    const WordModulus mod = *request->target.mod;
    const uint64_t *a = request->a, *b = request->b;
    for (size_t k = request->first; k < request->first + request->count; k++) {
        const size_t end = word_min(k + 1, request->b_count);
        uint128_t sum = 0;
        uint64_t overflows = 0;
        for (size_t j = k < request->a_count ? 0 : k - request->a_count + 1; j < end; j++)
            overflows += __builtin_add_overflow(sum, (uint128_t)a[k - j] * b[j], &sum);
        if (overflows || (uint64_t)(sum >> 64) >= mod.m) {
            const uint64_t high = word_reduce((uint128_t)overflows << 64 | sum >> 64, &mod);
            sum = (uint128_t)high << 64 | (uint64_t)sum;
        }
        request->out[k - request->first] = word_reduce(sum, &mod);
    }
}

static void by_one_transform(const Convolution *request, size_t length) {
    NttPlan plan;
    ntt_plan_init(&plan, request->context, request->target, length, request->b_count);
    LOCAL_SPECTRUM(product, &plan);
    ntt_product(&plan, product,
                (NttOperands){request->a, request->b, request->a_count, request->b_count, NULL});
    ntt_output(&plan, request->target, request->out, (NttCell *)product, request->first,
               request->count);
}

/* Overlap-save: b is transformed once, and each window of a gives the coefficients that its cyclic
 * product does not wrap onto. A task does a row of blocks in one buffer. */
typedef struct {
    const Convolution *request;
    const NttPlan *plan;
    const Spectrum *b;
    size_t step, blocks, tasks;
    NttCarry *carries;
} OverlapSave;

static void blocks_task(void *state, size_t task) {
    const OverlapSave *job = state;
    const Convolution *request = job->request;
    LOCAL_SPECTRUM(product, job->plan);
    for (size_t i = job->blocks * task / job->tasks; i < job->blocks * (task + 1) / job->tasks;
         i++) {
        const size_t done = i * job->step, first = request->first + done;
        const size_t count = word_min(job->step, request->count - done);
        const size_t start = first - word_min(first, request->b_count - 1);
        const size_t end = word_min(first + count, request->a_count);
        ntt_product(
            job->plan, product,
            (NttOperands){.a = request->a + start, .a_count = end - start, .known = job->b});
        job->carries[i] = ntt_output_run(job->plan, request->target, request->out + done,
                                         (NttCell *)product, first - start, count);
        job->carries[i].position += done;
    }
}

static size_t block_count(const Convolution *request, size_t length) {
    const size_t step = length - request->b_count + 1;
    return (request->count + step - 1) / step;
}

/* A last round of blocks that leaves threads idle takes as long as a full one. */
static double block_steps(const Convolution *request, size_t length) {
    const size_t threads = request->context->busy_threads ? 1 : request->context->threads;
    size_t blocks = block_count(request, length);
    if (blocks > threads && request->count >= SHARED_BLOCKS_FROM)
        blocks = (blocks + threads - 1) / threads * threads;
    return (double)(2 * blocks + 1) * ntt_steps(length);
}

static void by_blocks(const Convolution *request, size_t length) {
    NttPlan plan;
    ntt_plan_init(&plan, request->context, request->target, length, request->b_count);
    LOCAL_SPECTRUM(b, &plan);
    ntt_forward(&plan, b, request->b, request->b_count);
    const size_t blocks = block_count(request, length);
    const size_t tasks =
        request->count < SHARED_BLOCKS_FROM ? 1 : word_min(blocks, request->context->threads);
    LOCAL_ARRAY(NttCarry, carries, blocks);
    parallel_for(
        request->context, tasks, blocks_task,
        &(OverlapSave){request, &plan, b, length - request->b_count + 1, blocks, tasks, carries});
    if (!request->target.mod)
        ntt_add_carries(request->target.radix, request->out, request->count, carries, blocks);
}

static void by_transforms(const Convolution *request) {
    const size_t full = request->a_count + request->b_count - 1;
    size_t length = ntt_length(full, NTT_MAX_SEGMENTS);
    if (request->first > 0) {
        /* What wraps round may land below `first`. */
        const size_t end = request->first + request->count, tail = full - request->first;
        const size_t cyclic = ntt_length(end > tail ? end : tail, 1);
        length = ntt_steps(cyclic) < ntt_steps(length) ? cyclic : length;
    }
    double least = 3 * ntt_steps(length);
    size_t best_block = 0;
    for (size_t block = ntt_length(request->b_count + MIN_BLOCK, 1); block < length; block *= 2) {
        const double steps = block_steps(request, block);
        if (steps < least) {
            least = steps;
            best_block = block;
        }
    }
    if (best_block)
        by_blocks(request, best_block);
    else
        by_one_transform(request, length);
}

static void put_longer_first(Convolution *request) {
    if (request->a_count >= request->b_count)
        return;
    const Convolution old = *request;
    request->a = old.b;
    request->a_count = old.b_count;
    request->b = old.a;
    request->b_count = old.a_count;
}

/* For each prime, the transforms cost some products per coefficient, and a set-up. */
static bool schoolbook_wins(const Convolution *request) {
    enum { SETUP = 250 };
    const double length = (double)(request->a_count + request->b_count);
    const double products =
        (double)word_min(request->count, request->a_count) * (double)request->b_count;
    const double per_prime = SETUP + length * (double)crossovers(request->context)->ntt_products;
    return products <= per_prime ||
           products <= per_prime * (double)ntt_likely_primes(length, request->target.mod->m);
}

void convolve_mod_range(Context *context, uint64_t *out, size_t first, size_t count,
                        const uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count,
                        const WordModulus *mod) {
    const size_t full = a_count && b_count ? a_count + b_count - 1 : 0;
    const size_t inside = first < full ? word_min(count, full - first) : 0;
    if (inside < count)
        memset(out + inside, 0, (count - inside) * sizeof *out);
    if (inside == 0)
        return;
    Convolution request = {context, {.mod = mod}, out, first, inside, a, b, 0, 0};
    request.a_count = word_min(a_count, first + inside);
    request.b_count = word_min(b_count, first + inside);
    put_longer_first(&request);
    if (first >= request.b_count) {
        /* The lowest coefficients of a do not reach the range. */
        const size_t idle = first - request.b_count + 1;
        request.a += idle;
        request.a_count -= idle;
        request.first -= idle;
        put_longer_first(&request);
    }
    if (schoolbook_wins(&request))
        by_schoolbook(&request);
    else
        by_transforms(&request);
}

void convolve_mod(Context *context, uint64_t *out, const uint64_t *a, size_t a_count,
                  const uint64_t *b, size_t b_count, const WordModulus *mod) {
    convolve_mod_range(context, out, 0, a_count + b_count - 1, a, a_count, b, b_count, mod);
}

void ntt_limb_product(Context *context, Radix radix, uint64_t *out, const uint64_t *a,
                      size_t a_count, const uint64_t *b, size_t b_count) {
    Convolution request = {context, {.radix = radix}, NULL,   0, a_count + b_count, a,
                           b,       a_count,          b_count};
    request.out = out;
    put_longer_first(&request);
    by_transforms(&request);
}

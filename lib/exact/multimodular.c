#include "exact/multimodular.h"

#include "base/sieve.h"
#include "base/threads.h"
#include "exact/divide.h"
#include "exact/multiply.h"
#include "exact/term_table.h"

#include <math.h>

/* The moduli need not be prime. In a window with no factor up to its width, a prime that divided
 * two of them would divide their difference, so the survivors of a short sieve are coprime. */
static bool sieve_moduli(uint64_t *moduli, size_t count, uint64_t width, uint64_t largest_unit) {
    const uint64_t top = (UINT64_C(1) << 62) - 1;
    LOCAL_ARRAY(bool, struck, width); /* number i stands for top - 2i */
    LOCAL_SIEVE(sieve, 3, width > largest_unit ? width : largest_unit);
    for (uint64_t p; (p = sieve_next(&sieve));) {
        const uint64_t excess = top % p;
        for (uint64_t i = (excess % 2 ? excess + p : excess) / 2; i < width; i += p)
            struck[i] = true;
    }
    size_t found = 0;
    for (uint64_t i = 0; i < width && found < count; i++)
        if (!struck[i])
            moduli[found++] = top - 2 * i;
    return found == count;
}

typedef struct {
    Context *context;
    const Multimodular *problem;
    uint64_t *moduli, *residues;
    size_t batches, batches_per_task;
    mpz_t *products; /* of the moduli under each node; node i has children 2i and 2i + 1 */
} Job;

static void run_kernel(void *state, size_t index) {
    const Job *job = state;
    const size_t first = index * job->batches_per_task, left = job->batches - first;
    job->problem->kernel(job->problem->state, job->moduli + first * MODULI_PER_BATCH,
                         job->residues + first * MODULI_PER_BATCH,
                         left < job->batches_per_task ? left : job->batches_per_task);
}

static void build_products(const Job *job, size_t node, size_t first, size_t count) {
    if (count == 1) {
        mpz_set_ui(job->products[node], job->moduli[first]);
        return;
    }
    build_products(job, 2 * node, first, count / 2);
    build_products(job, 2 * node + 1, first + count / 2, count - count / 2);
    big_mul(job->context, job->products[node], job->products[2 * node],
            job->products[2 * node + 1]);
}

/* With `others` the product of all moduli outside the node, modulo its own product P: sets `sum`
 * to a number that, times `others`, has the right residues. */
static Status combine(const Job *job, mpz_ptr sum, size_t node, size_t first, size_t count,
                      mpz_srcptr others) {
    if (count == 1) {
        const WordModulus mod = word_modulus(job->moduli[first]);
        uint64_t inverse = 0;
        word_invert(mpz_get_ui(others), mod.m, &inverse);
        mpz_set_ui(sum, word_mul(job->residues[first], inverse, &mod));
        return STATUS_OK;
    }
    if (count >= 1024)
        TRY(context_progress(job->context, "remainders", (double)first,
                             (double)(job->batches * MODULI_PER_BATCH)));
    LOCAL_MPZ(outside);
    LOCAL_MPZ(part);
    mpz_set_ui(sum, 0);
    for (size_t side = 0; side < 2; side++) {
        const size_t child = 2 * node + side;
        big_divide(job->context, NULL, part, others, job->products[child]);
        big_mul(job->context, part, part, job->products[child ^ 1]);
        big_divide(job->context, NULL, outside, part, job->products[child]);
        TRY(combine(job, part, child, first + side * (count / 2), (count + side) / 2, outside));
        big_mul(job->context, part, part, job->products[child ^ 1]);
        mpz_add(sum, sum, part);
    }
    return STATUS_OK;
}

double multimodular_seconds(const Context *context, double bits, double seconds_per_one) {
    return (bits / BITS_PER_MODULUS + MODULI_PER_BATCH) * (seconds_per_one + 1.5e-6) +
           4 * log2(bits + 2) * big_mul_cost(context, bits).seconds;
}

Status multimodular_solve(Context *context, mpz_ptr out, const Multimodular *problem) {
    const size_t batches = (size_t)((problem->bits + 8) / (BITS_PER_MODULUS * MODULI_PER_BATCH)) + 1;
    const size_t count = batches * MODULI_PER_BATCH;
    NOTE_METHOD(context, "residues modulo %zu words", count);
    LOCAL_ARRAY(uint64_t, moduli, count);
    LOCAL_ARRAY(uint64_t, residues, count);
    for (uint64_t width = 16 * count; !sieve_moduli(moduli, count, width, problem->largest_unit);)
        width *= 2;

    const size_t per_task = (size_t)(1e-3 / (MODULI_PER_BATCH * problem->seconds_per_one)) + 1;
    LOCAL_INTEGERS(products);
    integers_extend(&products, (size_t)2 << word_bit_length(count - 1));
    Job job = {context, problem, moduli, residues, batches, per_task, products.items};
    if (batches <= per_task)
        run_kernel(&job, 0);
    else
        TRY(parallel_for_with_progress(context, "residues", (batches + per_task - 1) / per_task,
                                       run_kernel, &job));
    build_products(&job, 1, 0, count);
    LOCAL_MPZ(one);
    LOCAL_MPZ(sum);
    mpz_set_ui(one, 1);
    TRY(combine(&job, sum, 1, 0, count, one));
    mpz_mod(out, sum, products.items[1]);
    return STATUS_OK;
}

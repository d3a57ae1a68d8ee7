/* The choice of method for a range product. In order: a table, milestones, a recent range that
 * overlaps, Wilson's theorem for the complement, and the cheaper of lanes and sample shifting. */
#include "modular/range.h"

#include "base/threads.h"
#include "kernel/tuning.h"
#include "modular/factorial_quotient.h"
#include "modular/milestones.h"
#include "modular/parts.h"
#include "modular/range_direct.h"
#include "modular/range_recent.h"
#include "modular/shifting.h"

#include <math.h>

/* Below this, sample shifting is not even considered, and nothing polls. */
static const double SECONDS_OF_A_SHORT_JOB = 2e-5;
static const double SECONDS_PER_CHUNK = 2e-3;

/* Here and below, a range lies within 1..m-1. */
static double term_seconds(const Context *context, const Modulus *modulus, TermRange range) {
    const size_t first_bits = mpz_sizeinbase(range.first, 2);
    const size_t count_bits = mpz_sizeinbase(range.count, 2);
    return direct_range_seconds(context, modulus,
                                (double)(first_bits > count_bits ? first_bits : count_bits));
}

static double least_seconds(const Context *context, const Modulus *modulus, double count,
                            double linear) {
    if (linear < SECONDS_OF_A_SHORT_JOB)
        return linear;
    const uint64_t block_length = shifting_block_length(context, modulus, count);
    return fmin(linear, shifting_cost(context, modulus, block_length, count).seconds);
}

double range_product_seconds(const Context *context, const Modulus *modulus, double count) {
    return 2 * GMP_CALL_SECONDS + least_seconds(context, modulus, count,
                                                count * direct_range_seconds(context, modulus, 32));
}

typedef struct {
    const Context *context;
    const Modulus *modulus;
    TermRange range;
    uint64_t chunk_length;
    pthread_mutex_t lock;
    mpz_ptr product;
} Chunks;

static void multiply_chunk(void *state, size_t index) {
    Chunks *chunks = state;
    const uint64_t offset = index * chunks->chunk_length;
    const uint64_t rest = mpz_get_ui(chunks->range.count) - offset;
    LOCAL_MPZ(first);
    LOCAL_MPZ(product);
    mpz_add_ui(first, chunks->range.first, offset);
    direct_range_product(chunks->context, chunks->modulus, product, first,
                         rest < chunks->chunk_length ? rest : chunks->chunk_length);
    pthread_mutex_lock(&chunks->lock);
    modulus_mul(chunks->modulus, chunks->product, chunks->product, product);
    pthread_mutex_unlock(&chunks->lock);
}

static Status by_terms(Context *context, Modulus *modulus, TermRange range, mpz_ptr out) {
    const double per_term = term_seconds(context, modulus, range);
    TRY(context_afford(context, (Cost){.seconds = mpz_get_d(range.count) * per_term}));
    if (mpz_sizeinbase(range.count, 2) > 62)
        return FAIL(context, STATUS_REFUSED, "combi has no method that reaches this far");
    NOTE_METHOD(context, !modulus->is_word ? "a product tree"
                         : context->avx2   ? "Montgomery lanes (AVX2)"
                                           : "Montgomery lanes");
    const double chunk_seconds = fmax(SECONDS_PER_CHUNK, 16 * modulus_mul_seconds(modulus));
    const uint64_t count = mpz_get_ui(range.count);
    const uint64_t chunk_length = 1 + (uint64_t)(chunk_seconds / per_term);
    if (count <= chunk_length) {
        direct_range_product(context, modulus, out, range.first, count);
        return STATUS_OK;
    }
    Chunks chunks = {context, modulus, range, chunk_length, PTHREAD_MUTEX_INITIALIZER, out};
    mpz_set_ui(out, 1);
    return parallel_for_with_progress(context, "range product", (count - 1) / chunk_length + 1,
                                      multiply_chunk, &chunks);
}

typedef struct {
    TermRange range;
    uint64_t block_length;
} Shifting;

static Status shift_rough_part(Context *context, Modulus *part, const void *state, mpz_ptr out) {
    const Shifting *job = state;
    TRY(context_afford(
        context, shifting_cost(context, part, job->block_length, mpz_get_d(job->range.count))));
    LOCAL_MPZ(start);
    LOCAL_MPZ(tail);
    const uint64_t tail_length = mpz_fdiv_q_ui(start, job->range.count, job->block_length);
    if (!mpz_fits_slong_p(start))
        return FAIL(context, STATUS_REFUSED, "combi has no method that reaches this far");
    NOTE_METHOD(context, "sample shifting, in blocks of %lu", job->block_length);
    TRY(shifting_product(context, part, job->range.first, job->block_length, mpz_get_ui(start), out,
                         NULL));
    mpz_mul_ui(start, start, job->block_length);
    mpz_add(start, start, job->range.first);
    direct_range_product(context, part, tail, start, tail_length);
    modulus_mul(part, out, out, tail);
    return STATUS_OK;
}

/* No prime here exceeds the bound, so a long range holds each more often than the part has bits. */
static Status shift_smooth_part(Context *context, Modulus *part, const void *state, mpz_ptr out) {
    const Shifting *job = state;
    const uint64_t bound = shifting_prime_bound(job->block_length);
    if (mpz_cmp_ui(job->range.count, bound * mpz_sizeinbase(part->m, 2)) < 0)
        return by_terms(context, part, job->range, out);
    mpz_set_ui(out, 0);
    return STATUS_OK;
}

static Status by_shifting(Context *context, Modulus *modulus, const Shifting *job, mpz_ptr out) {
    const uint64_t bound = shifting_prime_bound(job->block_length);
    if (modulus->exponent && mpz_cmp_ui(modulus->prime, bound) > 0)
        return shift_rough_part(context, modulus, job, out);
    LOCAL_MPZ(one);
    LOCAL_MPZ(small_primes);
    mpz_set_ui(one, 1);
    direct_range_product(context, modulus, small_primes, one, bound);
    return crt_apart_from(context, modulus, small_primes, shift_smooth_part, shift_rough_part, job,
                          out);
}

static Status compute(Context *context, Modulus *modulus, TermRange range, mpz_ptr out) {
    const double count = mpz_get_d(range.count);
    const double linear = count * term_seconds(context, modulus, range);
    if (least_seconds(context, modulus, count, linear) >= linear && linear < HUGE_VAL)
        return by_terms(context, modulus, range, out);
    return by_shifting(context, modulus,
                       &(Shifting){range, shifting_block_length(context, modulus, count)}, out);
}

/* Modulo a prime, the whole of 1..p-1 gives -1, so the shorter of a range and the rest will do. */
static Status compute_or_complement(Context *context, Modulus *modulus, TermRange range,
                                    mpz_ptr out) {
    LOCAL_MPZ(first);
    LOCAL_MPZ(count);
    if (modulus->exponent == 1)
        mpz_sub(count, modulus->m, range.count);
    if (modulus->exponent != 1 || mpz_cmp(count, range.count) >= 0)
        return compute(context, modulus, range, out);
    NOTE_METHOD(context, "Wilson's theorem");
    LOCAL_MPZ(part);
    mpz_set_ui(first, 1);
    mpz_sub_ui(count, range.first, 1);
    TRY(compute(context, modulus, (TermRange){first, count}, out));
    mpz_add(count, range.first, range.count);
    mpz_sub(count, modulus->m, count);
    TRY(compute(context, modulus, (TermRange){first, count}, part)); /* the top end, negated */
    if (mpz_even_p(count))
        mpz_neg(part, part);
    modulus_mul(modulus, out, out, part);
    modulus_invert(modulus, out, out);
    return STATUS_OK;
}

static Status long_product(Context *context, Modulus *modulus, TermRange range, mpz_ptr out) {
    const uint64_t count = mpz_fits_ulong_p(range.count) ? mpz_get_ui(range.count) : UINT64_MAX;
    return product_near_recent(context, modulus, PRODUCT_OF_TERMS, compute_or_complement, range,
                               count / 8, out);
}

static Status word_product(Context *context, Modulus *modulus, uint64_t first, uint64_t count,
                           uint64_t *out) {
    const WordModulus *mod = &modulus->word;
    const uint64_t last = first + count - 1;
    if (count >= RANGE_TABLE_FROM_TERMS && last < modulus->word_prime) {
        const double seconds =
            3 * GMP_CALL_SECONDS + (double)count * direct_range_seconds(context, modulus, 32);
        if (tabled_quotient(context, modulus, last, first - 1, 0, seconds, out))
            return STATUS_OK;
        if (count >= SHORT_WORD_RANGE && modulus->exponent == 1) {
            const Status status =
                milestone_product(context, modulus, first, last,
                                  range_product_seconds(context, modulus, (double)count), out);
            if (status != STATUS_UNABLE)
                return status;
        }
    }
    if (count < SHORT_WORD_RANGE) {
        *out = direct_range_product_word(context, mod, first, count);
        return STATUS_OK;
    }
    LOCAL_MPZ(product);
    TRY(long_product(context, modulus, (TermRange){WORD_AS_MPZ(first), WORD_AS_MPZ(count)},
                     product));
    *out = mpz_get_ui(product);
    return STATUS_OK;
}

Status range_product_word(Context *context, Modulus *modulus, uint64_t first, uint64_t count,
                          uint64_t *out) {
    const uint64_t m = modulus->word.m;
    first = first < m ? first : first % m;
    if (count == 0 || first == 0 || count > m - first) {
        *out = count == 0 && m > 1;
        return STATUS_OK;
    }
    /* The negatives of the terms may be smaller, and so within a table. */
    const uint64_t mirrored = m - (first + count - 1);
    TRY(word_product(context, modulus, mirrored < first ? mirrored : first, count, out));
    if (mirrored < first && count % 2)
        *out = word_neg(*out, &modulus->word);
    return STATUS_OK;
}

Status range_product(Context *context, Modulus *modulus, mpz_srcptr first, mpz_srcptr count,
                     mpz_ptr out) {
    if (modulus->is_word) {
        uint64_t product = 0;
        if (mpz_fits_ulong_p(count))
            TRY(range_product_word(context, modulus, modulus_word_residue(modulus, first),
                                   mpz_get_ui(count), &product));
        mpz_set_ui(out, product);
        return STATUS_OK;
    }
    LOCAL_MPZ(start);
    LOCAL_MPZ(mirrored);
    LOCAL_MPZ(product);
    mpz_mod(start, first, modulus->m);
    mpz_add(mirrored, start, count);
    mpz_sub(mirrored, modulus->m, mirrored);
    mpz_add_ui(mirrored, mirrored, 1);
    if (mpz_sgn(count) == 0 || mpz_sgn(start) == 0 || mpz_sgn(mirrored) <= 0) {
        mpz_set_ui(out, mpz_sgn(count) == 0);
        return STATUS_OK;
    }
    const bool mirror = mpz_cmp(mirrored, start) < 0;
    const TermRange range = {mirror ? mirrored : start, count};
    if (mpz_cmp_ui(count, SHORT_RANGE) < 0)
        direct_range_product(context, modulus, product, range.first, mpz_get_ui(count));
    else
        TRY(long_product(context, modulus, range, product));
    if (mirror && mpz_odd_p(count) && mpz_sgn(product) != 0)
        mpz_sub(product, modulus->m, product);
    mpz_swap(out, product);
    return STATUS_OK;
}

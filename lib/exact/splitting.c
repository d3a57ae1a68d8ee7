#include "exact/splitting.h"

#include "exact/multiply.h"
#include "exact/product_tree.h"
#include "kernel/tuning.h"

#include <math.h>

typedef struct {
    mpz_t p, q, t;
} Sum;

typedef struct {
    Context *context;
    SplitTerm term;
    const void *state;
    uint64_t first, end, per_piece;
    bool wants_p;
    Sum *pieces;
    size_t piece_count;
} Splitting;

static void sum_init(Sum *sum) {
    mpz_inits(sum->p, sum->q, sum->t, NULL);
}

static void sum_clear(Sum *sum) {
    mpz_clears(sum->p, sum->q, sum->t, NULL);
}

static void sum_append(Context *context, Sum *left, Sum *right, bool wants_p) {
    big_mul(context, left->t, left->t, right->q);
    big_mul(context, right->t, right->t, left->p);
    mpz_add(left->t, left->t, right->t);
    big_mul(context, left->q, left->q, right->q);
    if (wants_p)
        big_mul(context, left->p, left->p, right->p);
}

/* `spare` has one Sum for each level below, so that their limbs are reused. */
static void sum_range(const Splitting *job, Sum *out, Sum *spare, uint64_t first, uint64_t end) {
    if (end - first == 1) {
        job->term(job->state, first, out->p, out->q, out->t);
        return;
    }
    const uint64_t middle = first + (end - first) / 2;
    sum_range(job, out, spare + 1, first, middle);
    sum_range(job, spare, spare + 1, middle, end);
    sum_append(job->context, out, spare, job->wants_p || end < job->end);
}

static void build_piece(void *state, size_t index) {
    const Splitting *job = state;
    const uint64_t first = job->first + index * job->per_piece;
    const uint64_t count = job->end - first < job->per_piece ? job->end - first : job->per_piece;
    const size_t depth = word_bit_length(count);
    Sum spare[64];
    for (size_t i = 0; i < depth; i++)
        sum_init(&spare[i]);
    sum_range(job, &job->pieces[index], spare, first, first + count);
    for (size_t i = 0; i < depth; i++)
        sum_clear(&spare[i]);
}

static void merge_pieces(void *state, size_t left, size_t right) {
    const Splitting *job = state;
    const bool reaches_end = 2 * right - left >= job->piece_count;
    sum_append(job->context, &job->pieces[left], &job->pieces[right], job->wants_p || !reaches_end);
    sum_clear(&job->pieces[right]);
    sum_init(&job->pieces[right]);
}

/* By which a term lengthens the sum, judged from the middle one and the last. */
static double bits_per_term(const Splitting *job) {
    Sum sample;
    sum_init(&sample);
    double bits = 1;
    const uint64_t samples[] = {job->first + (job->end - job->first) / 2, job->end - 1};
    for (size_t i = 0; i < 2; i++) {
        job->term(job->state, samples[i], sample.p, sample.q, sample.t);
        bits = fmax(bits, fmax(big_log2(sample.p), big_log2(sample.q)));
    }
    sum_clear(&sample);
    return bits;
}

Status split_sum(Context *context, mpz_ptr p, mpz_ptr q, mpz_ptr t, SplitTerm term,
                 const void *state, uint64_t first, uint64_t end) {
    if (end <= first) {
        if (p)
            mpz_set_ui(p, 1);
        mpz_set_ui(q, 1);
        mpz_set_ui(t, 0);
        return STATUS_OK;
    }
    Splitting job = {context, term, state, first, end, .wants_p = p != NULL};
    const double term_bits = bits_per_term(&job), bits = term_bits * (double)(end - first);
    Cost cost = big_mul_cost(context, bits);
    cost.bytes += bits / 2;
    cost.seconds =
        4 * tree_depth(bits) * cost.seconds + 10 * GMP_CALL_SECONDS * (double)(end - first);
    TRY(context_afford(context, cost));
    job.per_piece = items_per_piece(end - first, term_bits / 64);
    job.piece_count = (end - first - 1) / job.per_piece + 1;
    LOCAL_ARRAY(Sum, pieces, job.piece_count);
    job.pieces = pieces;
    for (size_t i = 0; i < job.piece_count; i++)
        sum_init(&pieces[i]);
    const Status status =
        pieces_merge(context, (Pieces){build_piece, merge_pieces, &job, job.piece_count,
                                       (double)job.per_piece * term_bits / 64});
    if (p)
        mpz_swap(p, pieces->p);
    mpz_swap(q, pieces->q);
    mpz_swap(t, pieces->t);
    for (size_t i = 0; i < job.piece_count; i++)
        sum_clear(&pieces[i]);
    return status;
}

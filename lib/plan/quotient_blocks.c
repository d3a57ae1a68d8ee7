/* n // k takes about 2 sqrt(n) values, each on a block of consecutive k that ends at some n/i. So the
 * sum of f(k) g(n // k) needs g once for each, and the sums of f up to those ends. */
#include "plan/monomial_sum.h"

#include <math.h>

typedef struct {
    const IndexFactor *factor;
    uint64_t n;
    QuotientSums table; /* of a summand */
    uint64_t end;       /* of the last block, with the sum up to there if that is known */
    Value up_to_end;
    mpz_t scratch;
} Blocks;

static void blocks_clear(Blocks *blocks) {
    quotient_sums_clear(&blocks->table);
    value_release(blocks->up_to_end);
    mpz_clear(blocks->scratch);
}

static bool is_block_end(uint64_t n, uint64_t k) {
    return k == 0 || (k <= n && n / (n / k) == k);
}

static Status tabled_sum(Blocks *blocks, uint64_t low, uint64_t high, Value *out) {
    quotient_sums_between(&blocks->table, low, high, blocks->scratch);
    return index_factor_value(blocks->factor, blocks->scratch, out);
}

static Status sum_up_to(Blocks *blocks, uint64_t k, Value *out) {
    return blocks->table.ring_count && is_block_end(blocks->n, k)
               ? tabled_sum(blocks, 0, k, out)
               : index_factor_sum(blocks->factor, k, out);
}

/* Only a block at an end of the range can be cut short. */
static Status next_block_sum(Blocks *blocks, uint64_t end, bool may_be_cut, Value *out) {
    const Job *job = blocks->factor->sum->job;
    const uint64_t start = blocks->end;
    LOCAL_VALUE(before);
    before = value_take(&blocks->up_to_end);
    blocks->end = end;
    if (blocks->table.ring_count && !may_be_cut)
        return tabled_sum(blocks, start, end, out);
    if (before.tag == VALUE_NONE)
        TRY(sum_up_to(blocks, start, &before));
    TRY(sum_up_to(blocks, end, &blocks->up_to_end));
    return domain_operate(job->context, job->domain, SUBTRACT, blocks->up_to_end, before, out);
}

static Status multiply_by_quotients(const Blocks *blocks, uint64_t k, uint64_t quotient,
                                    Value *product) {
    const MonomialSum *sum = blocks->factor->sum;
    Context *context = sum->job->context;
    for (size_t i = 0; i < sum->term->atom_count; i++) {
        const TermAtom *atom = &sum->term->atoms[i];
        const unsigned power = blocks->factor->monomial->powers[i];
        if (power == 0 || atom->kind != ATOM_QUOTIENT)
            continue;
        LOCAL_VALUE(value);
        LOCAL_VALUE(number);
        number = value_word((int64_t)quotient);
        if (atom->part.node) {
            TRY(subterm_at(atom->part, atom->use, value_word((int64_t)k), &value));
            value_clear(&number);
            const Status status = number_in(context, value, sum->job->domain, &number);
            TRY(status == STATUS_UNDEFINED || status == STATUS_SYMBOLIC ? STATUS_UNABLE : status);
        }
        for (unsigned j = 0; j < power; j++)
            TRY(domain_accumulate(context, sum->job->domain, MULTIPLY, product, number));
    }
    return STATUS_OK;
}

static Status estimate(const IndexFactor *factor, uint64_t n, double *seconds) {
    const MonomialSum *sum = factor->sum;
    const uint64_t first = (uint64_t)sum->first.word, last = (uint64_t)sum->last.word;
    const uint64_t middle = word_min(word_max(word_isqrt(n), first), last);
    const uint64_t count = 2 + middle - first + n / middle - n / last;
    double each = SECONDS_PER_OPERATION;
    for (size_t i = 0; i < sum->term->atom_count; i++) {
        const TermAtom *atom = &sum->term->atoms[i];
        if (!factor->monomial->powers[i] || atom->kind != ATOM_QUOTIENT)
            continue;
        if ((uint64_t)atom->detail.word != n)
            return STATUS_UNABLE;
        each +=
            atom->part.node ? SECONDS_PER_OPERATION + atom->part.node->size * SECONDS_PER_NODE : 0;
    }
    if (factor->kind == FACTOR_POLYNOMIAL) {
        *seconds = (double)count * (each + index_factor_seconds(factor, n) / 2);
        return STATUS_OK;
    }
    *seconds = (double)count * each + quotient_sums_seconds(&factor->summand, n) +
               (is_block_end(n, first - 1) ? 0 : index_factor_seconds(factor, first)) +
               (is_block_end(n, last) ? 0 : index_factor_seconds(factor, last));
    return STATUS_OK;
}

Status sum_by_blocks(const IndexFactor *factor, uint64_t n, Value *out) {
    MonomialSum *sum = factor->sum;
    Context *context = sum->job->context;
    const uint64_t first = (uint64_t)sum->first.word, last = (uint64_t)sum->last.word;
    double seconds;
    TRY(factor->kind == FACTOR_OMEGA ? STATUS_UNABLE : estimate(factor, n, &seconds));
    sum->seconds += seconds;
    if (!sum->total)
        return STATUS_OK;
    TRY(context_afford(context, (Cost){.seconds = seconds}));
    SCOPED(blocks_clear) Blocks blocks = {.factor = factor, .n = n, .end = first - 1};
    mpz_init(blocks.scratch);
    if (factor->kind == FACTOR_SUMMAND)
        TRY(quotient_sums_init(context, &factor->summand, n, &blocks.table));
    SCOPED(total_clear) Total total;
    total_start(&total, context, sum->job->domain, TOTAL_SUM);
    for (uint64_t k = first, done = 1; k <= last; k = blocks.end + 1, done++) {
        const uint64_t quotient = n / k;
        const uint64_t end = quotient == 0   ? last
                             : quotient >= k ? k
                                             : word_min(last, n / quotient);
        LOCAL_VALUE(part);
        TRY(next_block_sum(&blocks, end, k == first || end == last, &part));
        TRY(multiply_by_quotients(&blocks, k, quotient, &part));
        if (part.tag != VALUE_WORD || !total_add_word(&total, part.word))
            TRY(total_visit(&total, part));
        if (done % 4096 == 0)
            TRY(context_progress(context, "blocks", (double)done, 2 * sqrt((double)n)));
    }
    NOTE_METHOD(context, "blocks of equal quotient");
    return total_finish(&total, out);
}

/* Forests, by which vertices of the frontier they join. The field of a slot is 1 + the least slot of
 * its component, or 0 if that is itself. */
#include "graphs/components.h"

#include "kernel/tuning.h"

#include <math.h>

static size_t leader_of(const StateCounts *counts, const uint64_t *key, size_t slot) {
    const uint64_t field = state_field(counts, key, slot);
    return field ? field - 1 : slot;
}

static void join(const StateCounts *counts, uint64_t *key, size_t slots, size_t low, size_t high) {
    state_set(counts, key, high, low + 1);
    for (size_t slot = high + 1; slot < slots; slot++)
        if (state_field(counts, key, slot) == high + 1)
            state_set(counts, key, slot, low + 1);
}

/* Frees the slot, and says whether its component has then left the frontier for good. */
static bool release(const StateCounts *counts, uint64_t *key, size_t slots, size_t leaving) {
    if (state_field(counts, key, leaving)) {
        state_set(counts, key, leaving, 0);
        return false;
    }
    uint64_t heir = 0;
    for (size_t slot = leaving + 1; slot < slots; slot++)
        if (state_field(counts, key, slot) == leaving + 1) {
            state_set(counts, key, slot, heir);
            heir = heir ? heir : slot + 1;
        }
    return heir == 0;
}

/* With no details, the forest must be one tree. */
static inline void pass_on(StateCounts *counts, uint64_t *key, const FrontierTurn *turn) {
    size_t finished = 0;
    for (int end = 0; end < 2; end++)
        finished +=
            turn->step.leaves[end] && release(counts, key, turn->slots, turn->step.slots[end]);
    const mpz_srcptr *powers = turn->details;
    if (powers || finished == turn->step.is_last)
        state_pass(counts, powers && finished ? powers[finished - 1] : NULL);
}

/* For colourings an edge is deleted or contracted, and one that has become a loop leaves none. */
static void join_or_not(StateCounts *counts, const uint64_t *key, const void *state) {
    const FrontierTurn *turn = state;
    const size_t a = leader_of(counts, key, turn->step.slots[0]);
    const size_t b = leader_of(counts, key, turn->step.slots[turn->step.is_edge]);
    if (a != b || !turn->step.is_edge || !turn->details)
        pass_on(counts, state_draft(counts), turn);
    if (a != b) {
        uint64_t *joined = state_draft(counts);
        join(counts, joined, turn->slots, word_min(a, b), word_max(a, b));
        pass_on(counts, joined, turn);
    }
}

FrontierRule deletion_contraction_rule(const mpz_srcptr *powers) {
    return (FrontierRule){join_or_not, powers, 0, true, mpz_sizeinbase(powers[1], 2) + 1, 1.8};
}

Status count_spanning_trees(const GraphQuestion *question, mpz_ptr out) {
    const double n = (double)question->graph->vertex_count;
    mpz_set_ui(out, 0);
    if (n == 0 || (double)question->graph->edge_count < n - 1)
        return STATUS_OK;
    /* A determinant takes a prime for each 25 vertices or so. */
    const double primes = question->modulus ? 1 : 1 + n / 25;
    const double seconds = n * n * (VALUE_SECONDS + WORD_PRODUCT_SECONDS * n * primes / 10);
    const bool fits = 40 * n * n < question->context->limits.bytes;
    const FrontierRule rule = {join_or_not, NULL, 0, true, 1, 1};
    return frontier_count(question, &rule, 1, fits ? seconds : INFINITY, NULL, out);
}

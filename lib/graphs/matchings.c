/* The field of a vertex says whether it is matched. */
#include "graphs/frontier.h"

#include <math.h>

static inline void pass_on(StateCounts *counts, uint64_t *key, const FrontierTurn *turn) {
    for (int end = 0; end < 2; end++)
        if (turn->step.leaves[end]) {
            const bool is_perfect = *(const bool *)turn->details;
            if (is_perfect && !state_field(counts, key, turn->step.slots[end]))
                return;
            state_set(counts, key, turn->step.slots[end], 0);
        }
    state_pass(counts, NULL);
}

static void match_or_not(StateCounts *counts, const uint64_t *key, const void *state) {
    const FrontierTurn *turn = state;
    const uint32_t *slots = turn->step.slots;
    pass_on(counts, state_draft(counts), turn);
    if (!turn->step.is_edge || state_field(counts, key, slots[0]) ||
        state_field(counts, key, slots[1]))
        return;
    uint64_t *matched = state_draft(counts);
    state_set(counts, matched, slots[0], 1);
    state_set(counts, matched, slots[1], 1);
    pass_on(counts, matched, turn);
}

static Status count(const GraphQuestion *question, bool is_perfect, mpz_ptr out) {
    const FrontierRule rule = {match_or_not, &is_perfect, 1, false, 1, 0.8};
    return frontier_count(question, &rule, 1, INFINITY, NULL, out);
}

Status count_matchings(const GraphQuestion *question, mpz_ptr out) {
    return count(question, false, out);
}

Status count_perfect_matchings(const GraphQuestion *question, mpz_ptr out) {
    mpz_set_ui(out, 0);
    return question->graph->vertex_count % 2 ? STATUS_OK : count(question, true, out);
}

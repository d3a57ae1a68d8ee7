/* The turns of a `for` over a range of words: in blocks where columns serve, else one by one. */
#include "eval/generator.h"

#include "domain/residue.h"
#include "eval/columns.h"

/* Blocks start short, since a search may end at once. */
enum { SHORTEST_BLOCK = 8, MOST_FAILURES_IN_A_ROW = 8 };

typedef struct {
    const Loop *loop;
    Value *variable;
    uint32_t slot;
    /* The clauses, or the item, from `first` up to `end` suit columns. */
    uint32_t first, end;
    unsigned failures;
} Plan;

static uint32_t end_of_columns(const Loop *loop, uint32_t clause) {
    const Node *generator = loop->generator;
    const Context *context = loop->frame->context;
    if (context->thresholds.kept_bits < 63 || context->thresholds.eager_bits < 63)
        return clause;
    for (; clause + 1 < generator->count; clause++) {
        const Node *node = generator->children[clause];
        if (node->kind != NODE_FILTER || !suits_columns(node->children[0], loop->frame))
            return clause;
    }
    return clause +
           ((loop->total || loop->take) && suits_columns(generator->children[clause], loop->frame));
}

/* Keeps the words for which the condition holds. */
static bool filter(Block *block, const Node *condition, int64_t *words) {
    int64_t passes[BLOCK_TURNS];
    if (!evaluate_column(block, condition, NULL, passes))
        return false;
    size_t kept = 0;
    for (size_t i = 0, turns = block->count; i < turns; i++) {
        words[kept] = words[i];
        kept += passes[i] != 0;
    }
    block->count = kept;
    return true;
}

static Status add_to_total(Total *total, ColumnKind kind, const int64_t *items, size_t count) {
    int128_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += items[i];
    if (total->kind == TOTAL_COUNT)
        return total_merge(total,
                           value_word(kind == COLUMN_TRUTHS ? (int64_t)sum : (int64_t)count));
    if (total->kind == TOTAL_SUM && sum == (int64_t)sum)
        return total_merge(total, value_word((int64_t)sum));
    for (size_t i = 0; i < count; i++)
        TRY(total_visit(total, value_word(items[i])));
    return STATUS_OK;
}

static Status add_residues_to_total(Total *total, const WordModulus *mod, const int64_t *items,
                                    size_t count) {
    uint64_t result = word_from_signed(items[0], mod);
    for (size_t i = 1; i < count; i++)
        result = total->kind == TOTAL_SUM ? word_add(result, word_from_signed(items[i], mod), mod)
                                          : word_mul(result, word_from_signed(items[i], mod), mod);
    return total_merge(total, residue_from_word(result));
}

/* Fails with STATUS_UNABLE, having done nothing, if the items are not all words. */
static Status emit_column(const Loop *loop, Block *block, const Node *item) {
    const Domain *domain = loop->total ? loop->domain : NULL;
    const bool is_modular =
        domain && domain_has_word_modulus(domain) && domain->key.first <= INT64_MAX;
    const WordModulus mod = word_modulus(is_modular ? domain->key.first : 1);
    int64_t items[BLOCK_TURNS];
    const ColumnKind kind = evaluate_column(block, item, is_modular ? &mod : NULL, items);
    if (!kind)
        return STATUS_UNABLE;
    if (is_modular && (block->has_reduced || loop->total->latest.tag == VALUE_RESIDUE))
        return add_residues_to_total(loop->total, &mod, items, block->count);
    if (loop->total)
        return add_to_total(loop->total, kind, items, block->count);
    for (size_t i = 0; i < block->count; i++)
        TRY(loop->take(loop, kind == COLUMN_TRUTHS ? value_truth(items[i]) : value_word(items[i])));
    return STATUS_OK;
}

/* Columns do as many clauses as they can, and the walker the rest. Not inlined, so that a recursion
 * through a plain loop does not carry a block in each frame. */
__attribute__((noinline)) static Status run_block(Plan *plan, const WordRange *range,
                                                  uint64_t first, size_t count) {
    int64_t words[BLOCK_TURNS];
    for (size_t i = 0; i < count; i++)
        words[i] = word_range_item(range, first + i);
    const Loop *loop = plan->loop;
    const uint32_t item = loop->generator->count - 1;
    Node *const *nodes = loop->generator->children;
    const LocalColumn variable = {plan->slot, COLUMN_INTEGERS, words, NULL};
    Block block = {loop->frame, count, &variable, false};
    uint32_t clause = plan->first;
    while (clause < plan->end && clause < item && block.count > 0 &&
           filter(&block, nodes[clause]->children[0], words))
        clause++;
    Status status = block.count == 0                     ? STATUS_OK
                    : clause == item && plan->end > item ? emit_column(loop, &block, nodes[item])
                                                         : STATUS_UNABLE;
    plan->failures = status == STATUS_UNABLE && clause < plan->end ? plan->failures + 1 : 0;
    if (plan->failures == MOST_FAILURES_IN_A_ROW)
        plan->end = clause;
    if (status != STATUS_UNABLE)
        return loop_locate(loop, nodes[item], status);
    for (size_t i = 0; i < block.count; i++) {
        *plan->variable = value_word(words[i]);
        TRY(machine_tick(loop->frame->machine));
        TRY(loop_from_clause(loop, clause));
    }
    return STATUS_OK;
}

static Status run_turns(const Loop *loop, uint32_t clause, const WordRange *range, uint64_t *done,
                        uint64_t end) {
    Machine *machine = loop->frame->machine;
    const uint32_t slot = loop->generator->children[clause]->children[0]->slot;
    Plan plan = {loop, &loop->frame->slots[slot], slot, clause + 1, clause + 1, 0};
    /* A total takes all its turns, so it has no reason to start slowly. */
    const uint64_t blocks_from = loop->total ? *done : *done + SHORTEST_BLOCK;
    while (*done < end) {
        TRY(machine_tick(machine));
        if (*done == blocks_from && end - *done >= SHORTEST_BLOCK)
            plan.end = end_of_columns(loop, plan.first);
        if (plan.end == plan.first) {
            *plan.variable = value_word(word_range_item(range, *done));
            TRY(loop_from_clause(loop, plan.first));
            ++*done;
            continue;
        }
        const uint64_t most = loop->total || *done > BLOCK_TURNS ? BLOCK_TURNS : *done;
        const size_t count = end - *done < most ? end - *done : most;
        TRY(run_block(&plan, range, *done, count));
        *done += count;
    }
    return STATUS_OK;
}

Status loop_over_words(const Loop *loop, uint32_t clause, const WordRange *range, uint64_t first,
                       uint64_t end) {
    Machine *machine = loop->frame->machine;
    Progress *const outer = machine->progress;
    Progress progress = {range->count < ENDLESS_TURNS ? (double)range->count : 0, first};
    if (!outer)
        machine->progress = &progress;
    const Status status = run_turns(loop, clause, range, &progress.done, end);
    machine->progress = outer;
    return status;
}

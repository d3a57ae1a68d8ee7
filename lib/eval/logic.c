/* The walkers of comparisons and conditions, which are exact in every domain. */
#include "eval/walk.h"

#include "domain/compare.h"
#include "eval/resolve.h"
#include "eval/thunk.h"

__attribute__((noinline)) static Value relate(const Node *node, const Frame *frame, Join join,
                                              Value left, Value right) {
    SPOTLIGHT(node, frame);
    int order = 0;
    bool found = false;
    const Status status =
        join == JOIN_IN ? sequence_contains(frame->context, right, left, &found)
                        : compare_values(frame->context, left, right, join <= JOIN_UNEQUAL, &order);
    if (status != STATUS_OK)
        return fail_at(node, frame, finally(status));
    return value_truth(join == JOIN_IN ? found : join_accepts(join, order));
}

Value walk_compare(const Node *node, const Frame *frame, Domain *domain) {
    (void)domain;
    Value left = evaluate_or_defer(node->children[0], frame);
    Value verdict = failed(left) ? left : value_truth(true);
    for (uint32_t i = 1; i < node->count && verdict.tag == VALUE_TRUTH && verdict.word; i++) {
        const Node *child = node->children[i];
        const Value right = child->join == JOIN_IN
                                ? evaluate_sequence(child, frame, &frame->machine->exact)
                                : evaluate_or_defer(child, frame);
        if (left.tag == VALUE_WORD && right.tag == VALUE_WORD)
            verdict.word =
                join_accepts(child->join, (left.word > right.word) - (left.word < right.word));
        else
            verdict = failed(right) ? right : relate(node, frame, child->join, left, right);
        value_replace(&left, right);
    }
    value_release(left);
    return verdict;
}

Value evaluate_condition(const Node *node, const Frame *frame) {
    const Value value = evaluate_or_defer(node, frame);
    if (value.tag == VALUE_TRUTH || failed(value))
        return value;
    bool is_true = false;
    const Status status = value_is_true(frame->context, value, &is_true);
    value_release(value);
    return status == STATUS_OK ? value_truth(is_true) : fail_at(node, frame, finally(status));
}

Value walk_connective(const Node *node, const Frame *frame, Domain *domain) {
    (void)domain;
    const bool decisive = node->kind == NODE_OR;
    for (uint32_t i = 0; i < node->count; i++) {
        const Value truth = evaluate_condition(node->children[i], frame);
        if (failed(truth) || truth.word == decisive)
            return truth;
    }
    return value_truth(!decisive);
}

Value walk_not(const Node *node, const Frame *frame, Domain *domain) {
    (void)domain;
    const Value truth = evaluate_condition(node->children[0], frame);
    return failed(truth) ? truth : value_truth(!truth.word);
}

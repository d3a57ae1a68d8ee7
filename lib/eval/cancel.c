#include "eval/cancel.h"

#include "domain/factorisation.h"

enum { DEEPEST = 8, ABOVE = 1, BELOW = 2, UNSUITABLE = 4 };

static bool is_arithmetic(const Node *node) {
    return node->kind == NODE_SUM || node->kind == NODE_PRODUCT || node->kind == NODE_NEGATE ||
           node->kind == NODE_POWER || node->kind == NODE_OPERATOR ||
           (node->count == 0 && node->kind != NODE_CALL);
}

/* The sides of the fraction bar that have a factorial or a power. The product may be evaluated three
 * times, so a call, which could recurse, makes it unsuitable. So does a huge exponent, or the
 * factorial of a huge number, which is better refused than built. */
static unsigned huge_sides(const Node *node, unsigned side, unsigned depth) {
    if (depth == DEEPEST || !is_arithmetic(node))
        return UNSUITABLE;
    const bool is_huge = node->kind == NODE_OPERATOR ||
                         (node->kind == NODE_POWER && node->constant.tag != VALUE_WORD);
    unsigned sides = is_huge ? side : 0;
    for (uint32_t i = 0; i < node->count && !(sides & UNSUITABLE); i++) {
        const Node *child = node->children[i];
        const unsigned found = huge_sides(
            child, child->join == JOIN_DIVIDE ? side ^ (ABOVE | BELOW) : side, depth + 1);
        sides |= is_huge && i + 1 == node->count && found ? UNSUITABLE : found;
    }
    return sides;
}

bool may_cancel(const Node *product) {
    return product->slot == 0 && huge_sides(product, ABOVE, 0) == (ABOVE | BELOW);
}

Value evaluate_cancelling(const Node *product, const Frame *frame) {
    const Value small = evaluate(product, frame, &frame->machine->eager);
    if (!failed(small) || !status_defers((Status)small.word))
        return small;
    Value result = {.tag = VALUE_NONE};
    if (small.word != STATUS_TOO_LARGE)
        return result;
    SPOTLIGHT(product, frame);
    Domain domain = domain_factored(frame->context);
    LOCAL_VALUE(factored);
    Status status = deliver(evaluate(product, frame, &domain), &factored);
    if (status == STATUS_OK)
        status = factored_build(frame->context, factored, &result);
    if (status == STATUS_OK)
        NOTE_METHOD(frame->context, "common factors cancelled before building");
    return status == STATUS_OK || status_gives_way(status) || status_defers(status)
               ? result
               : fail_at(product, frame, status);
}

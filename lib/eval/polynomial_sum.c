#include "eval/polynomial_sum.h"

#include "domain/rational.h"
#include "eval/clauses.h"
#include "value/bundle.h"

/* Any degree above the greatest stands for "no polynomial". MOST_NODES bounds the recursion too. */
enum { GREATEST_DEGREE = 2000, NO_DEGREE, MOST_NODES = 256, MOST_SLOTS = 64, FEWEST_TURNS = 512 };

typedef struct {
    const Scope *scope;
    const Value *slots; /* NULL inside a function that the item calls */
    unsigned *budget;
    unsigned degrees[MOST_SLOTS]; /* of the locals */
} Reading;

static unsigned degree_of(Reading *reading, const Node *node);

static unsigned capped(uint64_t degree) {
    return degree < NO_DEGREE ? (unsigned)degree : NO_DEGREE;
}

/* Of a product of `count` factors like `factor`, where the count must be at hand. */
static unsigned repeated_degree(Reading *reading, const Node *factor, const Node *count) {
    const unsigned degree = degree_of(reading, factor);
    if (degree == NO_DEGREE || degree_of(reading, count) > 0)
        return NO_DEGREE;
    Value known = count->constant;
    if (count->kind == NODE_NAME)
        known = scope_find(reading->scope, count->symbol)->variable;
    else if (count->kind == NODE_LOCAL && reading->slots)
        known = reading->slots[count->slot];
    /* Not 0, which could be left over from an inner loop, and would hide that the factor varies. */
    if (known.tag == VALUE_WORD && known.word > 0 && known.word < NO_DEGREE)
        return capped(degree * (uint64_t)known.word);
    return degree == 0 ? 0 : NO_DEGREE;
}

static unsigned product_degree(Reading *reading, const Node *node) {
    unsigned degree = degree_of(reading, node->children[0]);
    for (uint32_t i = 1; i < node->count && degree < NO_DEGREE; i++) {
        const Join join = node->children[i]->join;
        const unsigned next = degree_of(reading, node->children[i]);
        if ((join >= JOIN_DIVIDE && next > 0) || (join > JOIN_DIVIDE && degree > 0))
            return NO_DEGREE;
        degree = capped(degree + next);
    }
    return degree;
}

static unsigned greatest_degree(Reading *reading, const Node *node) {
    unsigned greatest = 0;
    for (uint32_t i = 0; i < node->count && greatest < NO_DEGREE; i++) {
        const unsigned degree = node->children[i] ? degree_of(reading, node->children[i]) : 0;
        greatest = degree > greatest ? degree : greatest;
    }
    return greatest;
}

static bool is_product_of_consecutive_terms(const Node *call) {
    const char *name = call->count == 2 && call->symbol->builtin ? call->symbol->builtin->name : "";
    return strcmp(name, "binom") == 0 || strcmp(name, "falling") == 0 ||
           strcmp(name, "rising") == 0;
}

static unsigned call_degree(Reading *reading, const Node *call) {
    const Function *function = scope_find(reading->scope, call->symbol)->function;
    if (!function && is_product_of_consecutive_terms(call))
        return repeated_degree(reading, call->children[0], call->children[1]);
    const Statement *clause = function && function->open_count == 1 && function->fixed_count == 0
                                  ? function->open[0].clause
                                  : NULL;
    if (!clause || !clause_is_general(clause) || clause->head->count != call->count ||
        clause->frame_size > MOST_SLOTS)
        return greatest_degree(reading, call) == 0 ? 0 : NO_DEGREE;
    Reading inner = {reading->scope, NULL, reading->budget, {0}};
    bool varies = false;
    for (uint32_t i = 0; i < call->count; i++) {
        inner.degrees[i] = degree_of(reading, call->children[i]);
        if (inner.degrees[i] == NO_DEGREE) /* it may be undefined in some turn, used or not */
            return NO_DEGREE;
        varies |= inner.degrees[i] > 0;
    }
    return varies ? degree_of(&inner, clause->body) : 0;
}

static unsigned degree_of(Reading *reading, const Node *node) {
    if (*reading->budget == 0)
        return NO_DEGREE;
    --*reading->budget;
    switch (node->kind) {
    case NODE_LOCAL:
        return reading->degrees[node->slot];
    case NODE_BINDING:
        return reading->degrees[node->slot] = greatest_degree(reading, node);
    case NODE_SUM:
    case NODE_NEGATE:
    case NODE_WHERE:
        return greatest_degree(reading, node);
    case NODE_PRODUCT:
        return product_degree(reading, node);
    case NODE_POWER:
        return repeated_degree(reading, node->children[0], node->children[1]);
    case NODE_CALL:
        return call_degree(reading, node);
    default:
        return greatest_degree(reading, node) == 0 ? 0 : NO_DEGREE;
    }
}

static Status list_first_items(const Loop *loop, const Range *range, Value *variable, size_t count,
                               Value items) {
    Context *context = loop->frame->context;
    const Node *node = loop->generator->children[loop->generator->count - 1];
    value_replace(variable, value_retain(range->first));
    for (size_t i = 0; i < count; i++) {
        Value item, next;
        TRY(deliver(evaluate(node, loop->frame, loop->domain), &item));
        list_push(items, item);
        if (!value_is_rational(item) && !value_is_inexact(item))
            return STATUS_UNABLE;
        TRY(rational_operate(context, ADD, *variable, range->step, &next));
        value_replace(variable, next);
    }
    return STATUS_OK;
}

/* Newton's formula: the sum of n items is that of binom(n, j + 1) times the j-th difference at the
 * first item. The items are turned into those differences. */
static Status add_by_differences(const Loop *loop, mpz_srcptr n, Value *items, size_t count) {
    Context *context = loop->frame->context;
    TRY(context_afford(context, (Cost){.bits = (double)(count * mpz_sizeinbase(n, 2))}));
    LOCAL_MPZ(binomial);
    LOCAL_MPZ(factor);
    mpz_set_ui(binomial, 1);
    for (size_t j = 0; j < count; j++) {
        TRY(machine_tick(loop->frame->machine));
        mpz_sub_ui(factor, n, j);
        mpz_mul(binomial, binomial, factor);
        mpz_divexact_ui(binomial, binomial, j + 1);
        LOCAL_VALUE(term);
        term = value_from_mpz(binomial);
        TRY(domain_accumulate(context, loop->domain, MULTIPLY, &term, items[j]));
        TRY(total_merge(loop->total, term));
        for (size_t i = count - 1; i > j; i--)
            TRY(domain_accumulate(context, loop->domain, SUBTRACT, &items[i], items[i - 1]));
    }
    return STATUS_OK;
}

Status sum_if_polynomial(const Loop *loop, uint32_t clause, const Value bounds[3]) {
    const Frame *frame = loop->frame;
    const Node *pattern = loop->generator->children[clause]->children[0];
    if (!loop->total || loop->total->kind != TOTAL_SUM || clause + 2 != loop->generator->count ||
        pattern->kind != NODE_BINDING || bounds[1].tag == VALUE_NONE ||
        frame->statement->frame_size > MOST_SLOTS)
        return STATUS_UNABLE;
    const double turns =
        (value_to_double(bounds[1]) - value_to_double(bounds[0])) / value_to_double(bounds[2]);
    if (turns < FEWEST_TURNS)
        return STATUS_UNABLE;
    Reading reading = {frame->scope, frame->slots, &(unsigned){MOST_NODES}, {0}};
    reading.degrees[pattern->slot] = 1;
    const unsigned degree = degree_of(&reading, loop->generator->children[clause + 1]);
    if (degree == NO_DEGREE)
        return STATUS_UNABLE;
    LOCAL_VALUE(held);
    LOCAL_VALUE(items);
    held = range_new(bounds[0], bounds[1], bounds[2]);
    const Range *range = value_range(held);
    if (mpz_cmp_ui(AS_MPZ(range->count), FEWEST_TURNS + degree * degree / 4) < 0)
        return STATUS_UNABLE;
    items = list_new(degree + 1);
    const Status status =
        list_first_items(loop, range, &frame->slots[pattern->slot], degree + 1, items);
    value_clear(&frame->slots[pattern->slot]);
    TRY(status);
    NOTE_METHOD(frame->context, "Newton's differences of a polynomial of degree %u", degree);
    LOCAL_ITEMS(first, items);
    return add_by_differences(loop, AS_MPZ(range->count), first, degree + 1);
}

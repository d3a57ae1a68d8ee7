/* Computes the terms of a graph. One pass from the root settles how many terms each node must give;
 * one from the leaves computes them, and frees each result after its last use. Neither recurses,
 * since a product of a million factors is a graph a million deep. */
#include "kernel/tuning.h"
#include "series/graph.h"

static bool is_ordered(const GraphOrder *order, const SeriesNode *node) {
    return node->place < order->count && order->nodes[node->place] == node;
}

/* The deeper operand goes first, so that few results are held at a time. */
static SeriesNode *next_operand(const GraphOrder *order, const SeriesNode *node) {
    const size_t count = node_operand_count(node);
    SeriesNode *left = count > 0 && !is_ordered(order, node->left) ? node->left : NULL;
    SeriesNode *right = count > 1 && !is_ordered(order, node->right) ? node->right : NULL;
    return !left || (right && right->depth > left->depth) ? right : left;
}

GraphOrder graph_order(SeriesNode *root, bool enters_polynomials) {
    GraphOrder order = {0};
    size_t capacity = 0, height = 0;
    LOCAL_ARRAY(SeriesNode *, path, (size_t)root->depth + 1);
    path[height++] = root;
    while (height > 0) {
        SeriesNode *const node = path[height - 1];
        SeriesNode *const operand =
            enters_polynomials || !node_is_polynomial(node) ? next_operand(&order, node) : NULL;
        if (operand) {
            path[height++] = operand;
            continue;
        }
        height--;
        order.nodes = memory_reserve(order.nodes, &capacity, order.count + 1, sizeof *order.nodes);
        node->place = (uint32_t)order.count;
        order.nodes[order.count++] = node;
    }
    return order;
}

void graph_order_clear(GraphOrder *order) {
    memory_free(order->nodes);
}

typedef struct ScheduledNode ScheduledNode;
struct ScheduledNode {
    Poly terms; /* from x^low on */
    size_t need;
    ScheduledNode
        *sum; /* if set, the outermost sum that alone uses this, and takes its terms directly */
    uint32_t uses;
    uint32_t links;     /* if set, this is the top of a chain of so many, taken in one go */
    bool is_subtracted; /* from that sum */
    bool is_in_chain;   /* below the top of one, whether or not that is taken in one go */
    bool feeds_newton;  /* as the argument of a function or a divisor, or as a summand of one */
};

typedef struct {
    Coefficients *numbers;
    GraphOrder order;
    ScheduledNode *steps; /* one for each node */
} Schedule;

static void schedule_clear(Schedule *schedule) {
    for (size_t i = 0; schedule->steps && i < schedule->order.count; i++)
        poly_clear(&schedule->steps[i].terms);
    memory_free(schedule->steps);
    graph_order_clear(&schedule->order);
}

static SeriesNode *operand_of(const SeriesNode *node, size_t index) {
    return index == 0 ? node->left : node->right;
}

static bool is_sum(const SeriesNode *node) {
    return node->kind == GRAPH_ADD || node->kind == GRAPH_SUBTRACT;
}

/* Its terms go straight to wherever they are wanted. */
static bool is_listed(const SeriesNode *node) {
    return node->kind == GRAPH_MONOMIAL || node->kind == GRAPH_TABLE;
}

/* Products, quotients and powers keep the number of terms; the rest keep the last power. */
static void require(Schedule *schedule, const SeriesNode *node, size_t need,
                    const SeriesNode *operand) {
    if (need > 0 && (node->kind < GRAPH_MULTIPLY || node->kind > GRAPH_POWER)) {
        const int64_t shifted = (int64_t)need + node->low - operand->low;
        need = shifted > 0 ? (size_t)shifted : 0;
    }
    if (need > node_span(operand))
        need = node_span(operand);
    if (need > schedule->steps[operand->place].need)
        schedule->steps[operand->place].need = need;
}

/* Follows the links that nothing else uses. If they are worth taking in one go, the node below them
 * gives its terms to the top, and the links themselves need none. */
static void settle_chain(Schedule *schedule, const SeriesNode *top, ScheduledNode *step) {
    const SeriesNode *rest = euler_rest(top);
    uint32_t links = 1;
    for (; euler_rest(rest) && schedule->steps[rest->place].uses == 1;
         rest = euler_rest(rest), links++)
        schedule->steps[rest->place].is_in_chain = true;
    if (!euler_pays(schedule->numbers, (EulerChain){top, links}, step->need))
        return;
    step->links = links;
    schedule->steps[rest->place].uses++;
    require(schedule, top, step->need, rest);
}

static Status settle_needs(Schedule *schedule, size_t count) {
    double work = 0;
    for (size_t i = 0; i < schedule->order.count; i++)
        for (size_t k = 0; k < node_operand_count(schedule->order.nodes[i]); k++)
            schedule->steps[operand_of(schedule->order.nodes[i], k)->place].uses++;
    schedule->steps[schedule->order.count - 1].need = count;
    for (size_t i = schedule->order.count; i--;) {
        const SeriesNode *node = schedule->order.nodes[i];
        ScheduledNode *const step = &schedule->steps[i];
        if (step->need > (size_t)1 << 40)
            return FAIL_WITH_HINT(schedule->numbers->ring.context, STATUS_REFUSED,
                                  "only a rational function of modest degree reaches so far",
                                  "this needs %.3g terms of a series", (double)step->need);
        work += is_sum(node) || is_listed(node) ? 1 : (double)step->need;
        if (!step->is_in_chain && euler_rest(node))
            settle_chain(schedule, node, step);
        for (size_t k = 0; k < node_operand_count(node) && step->links == 0; k++) {
            ScheduledNode *const operand = &schedule->steps[operand_of(node, k)->place];
            require(schedule, node, step->need, operand_of(node, k));
            operand->feeds_newton |=
                is_sum(node) ? step->feeds_newton
                             : node->kind >= GRAPH_EXP || (node->kind == GRAPH_DIVIDE && k == 1);
            if (is_sum(node) && operand->uses == 1) {
                operand->sum = step->sum ? step->sum : step;
                operand->is_subtracted =
                    step->is_subtracted != (k == 1 && node->kind == GRAPH_SUBTRACT);
            }
        }
    }
    return context_afford(
        schedule->numbers->ring.context,
        (Cost){.seconds = work * (schedule->numbers->ring.word ? 0.5 * WORD_PRODUCT_SECONDS
                                                               : 0.5 * VALUE_SECONDS)});
}

/* Adds a monomial or a table to a step's terms, from number `offset` on. */
static Status add_listed(Coefficients *numbers, const SeriesNode *node, ScheduledNode *step,
                         size_t offset, Operation operation) {
    if (node->kind == GRAPH_MONOMIAL)
        return terms_add_number(numbers, &step->terms, offset, operation, node->lead);
    for (size_t i = 0; i < node->length; i++) {
        const Monomial item = node->table->monomials.items[i];
        const size_t index = offset + (size_t)(item.power - node->low);
        if (index < step->need)
            TRY(terms_add_number(numbers, &step->terms, index, operation, item.coefficient));
    }
    return STATUS_OK;
}

/* Adds a node's terms to a sum's. */
static Status pour(Schedule *schedule, const SeriesNode *node, ScheduledNode *sum,
                   bool is_subtracted) {
    const ScheduledNode *step = &schedule->steps[node->place];
    const size_t offset = (size_t)(node->low - schedule->order.nodes[sum - schedule->steps]->low);
    const Operation operation = is_subtracted ? SUBTRACT : ADD;
    if (offset >= sum->need)
        return STATUS_OK;
    if (is_listed(node))
        return add_listed(schedule->numbers, node, sum, offset, operation);
    return terms_add(schedule->numbers, &sum->terms, offset, operation,
                     poly_slice(step->terms, 0, sum->need - offset));
}

static Status compute_sum(Schedule *schedule, const SeriesNode *node, ScheduledNode *step) {
    for (size_t k = 0; k < 2; k++)
        if (!schedule->steps[operand_of(node, k)->place].sum)
            TRY(pour(schedule, operand_of(node, k), step->sum ? step->sum : step,
                     step->is_subtracted != (k == 1 && node->kind == GRAPH_SUBTRACT)));
    return STATUS_OK;
}

static void release(ScheduledNode *step) {
    if (--step->uses == 0)
        poly_clear(&step->terms);
}

static Status compute_chain(Schedule *schedule, const SeriesNode *top, ScheduledNode *step) {
    const SeriesNode *rest = top;
    for (uint32_t i = 0; i < step->links; i++)
        rest = euler_rest(rest);
    LOCAL_TERMS(product);
    TRY(euler_product(schedule->numbers, (EulerChain){top, step->links}, step->need, &product));
    TRY(terms_mul(schedule->numbers, product, schedule->steps[rest->place].terms, step->need,
                  &step->terms));
    release(&schedule->steps[rest->place]);
    return STATUS_OK;
}

static Status apply(Coefficients *numbers, const SeriesNode *node, Poly a, size_t count,
                    Poly *out) {
    static Status (*const functions[])(Poly, Poly) = {
        [GRAPH_EXP] = poly_exp, [GRAPH_LOG] = poly_log,   [GRAPH_SIN] = poly_sin,
        [GRAPH_COS] = poly_cos, [GRAPH_ATAN] = poly_atan,
    };
    if (node->kind == GRAPH_POWER)
        return terms_power(numbers, a, node->right->lead, node->lead, count, out);
    TRY(terms_extend(numbers, out, count));
    return functions[node->kind](*out, a);
}

/* A function of a series in x^k is one too, so only every kth term is worked on. */
static Status compute_function(Coefficients *numbers, const SeriesNode *node, Poly a,
                               ScheduledNode *step) {
    const size_t offset = node->kind == GRAPH_POWER ? 0 : (size_t)node->left->low;
    LOCAL_TERMS(shifted);
    if (offset > 0 && offset < step->need)
        TRY(terms_add(numbers, &shifted, offset, ADD, poly_slice(a, 0, step->need - offset)));
    a = offset > 0 ? shifted : poly_slice(a, 0, step->need);
    const size_t stride = poly_stride(a);
    /* A root of what looks constant modulo m need not be: sqrt(1 - 4x) is not 1 modulo 4. */
    const bool is_constant = stride == 0 && !(numbers->ring.word && node->kind == GRAPH_POWER);
    if (stride <= 1)
        return apply(numbers, node, a, is_constant ? 1 : step->need, &step->terms);
    LOCAL_TERMS(argument);
    LOCAL_TERMS(result);
    TRY(terms_extend(numbers, &argument, (a.count - 1) / stride + 1));
    TRY(poly_restride(argument, 1, a, stride));
    TRY(apply(numbers, node, argument, (step->need - 1) / stride + 1, &result));
    TRY(terms_extend(numbers, &step->terms, (result.count - 1) * stride + 1));
    return poly_restride(step->terms, stride, result, 1);
}

static Status compute(Schedule *schedule, const SeriesNode *node, ScheduledNode *step) {
    Coefficients *const numbers = schedule->numbers;
    if (is_sum(node))
        return compute_sum(schedule, node, step);
    if (is_listed(node))
        return step->sum ? STATUS_OK : add_listed(numbers, node, step, 0, ADD);
    if (step->links > 0)
        return compute_chain(schedule, node, step);
    if (node->kind == GRAPH_REMOTE)
        return powers_out_of_range(numbers->ring.context);
    const Poly a = schedule->steps[node->left->place].terms;
    switch (node->kind) {
    case GRAPH_MULTIPLY:
        return terms_mul(numbers, a, schedule->steps[node->right->place].terms, step->need,
                         &step->terms);
    case GRAPH_DIVIDE:
        TRY(terms_extend(numbers, &step->terms, step->need));
        return poly_divide(step->terms, a, schedule->steps[node->right->place].terms);
    case GRAPH_TRIMMED:
        return terms_add(numbers, &step->terms, 0, ADD,
                         poly_slice(a, (size_t)(node->low - node->left->low), step->need));
    default:
        return compute_function(numbers, node, a, step);
    }
}

static Status run_step(Schedule *schedule, const SeriesNode *node, ScheduledNode *step) {
    schedule->numbers->feeds_newton = step->feeds_newton;
    if (step->need > 0)
        TRY(compute(schedule, node, step));
    if (step->need > 0 && step->sum && !is_sum(node)) {
        TRY(pour(schedule, node, step->sum, step->is_subtracted));
        poly_clear(&step->terms);
    }
    for (size_t k = 0; k < node_operand_count(node); k++)
        release(&schedule->steps[operand_of(node, k)->place]);
    return STATUS_OK;
}

Status graph_expand(Coefficients *numbers, SeriesNode *root, size_t count, Poly *out) {
    SCOPED(schedule_clear) Schedule schedule = {numbers, graph_order(root, true), NULL};
    schedule.steps = memory_zeroed(schedule.order.count, sizeof *schedule.steps);
    TRY(settle_needs(&schedule, count < node_span(root) ? count : node_span(root)));
    for (size_t i = 0; i < schedule.order.count; i++) {
        if (i % 16384 == 16383)
            TRY(context_progress(numbers->ring.context, "power series", (double)i,
                                 (double)schedule.order.count));
        TRY(run_step(&schedule, schedule.order.nodes[i], &schedule.steps[i]));
    }
    poly_replace(out, &schedule.steps[schedule.order.count - 1].terms);
    return STATUS_OK;
}

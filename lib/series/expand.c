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
    size_t capacity = 0, room = 0, height = 0;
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
        order.outer_places =
            memory_reserve(order.outer_places, &room, order.count + 1, sizeof *order.outer_places);
        order.outer_places[order.count] = node->place;
        node->place = (uint32_t)order.count;
        order.nodes[order.count++] = node;
    }
    return order;
}

void graph_order_clear(GraphOrder *order) {
    for (size_t i = 0; i < order->count; i++)
        order->nodes[i]->place = order->outer_places[i];
    memory_free(order->nodes);
    memory_free(order->outer_places);
}

typedef struct ScheduledNode ScheduledNode;
struct ScheduledNode {
    Poly terms;  /* from x^low on, by the node's step */
    size_t need; /* in powers, whatever the step */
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

/* Products, quotients and powers keep the number of terms; most others keep the last power. */
static size_t need_of_operand(const SeriesNode *node, size_t need, bool is_right,
                              const SeriesNode *operand) {
    if (need == 0)
        return 0;
    if (node->kind == GRAPH_COMPOSE) {
        const size_t order = (size_t)node->right->low;
        return is_right ? need - word_min(need, order) : (need - 1) / order + 1;
    }
    if (node->kind >= GRAPH_MULTIPLY && node->kind <= GRAPH_POWER)
        return need;
    const int64_t shifted = (int64_t)need + node->low - operand->low;
    return shifted > 0 ? (size_t)shifted : 0;
}

static void require(Schedule *schedule, const SeriesNode *operand, size_t need) {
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
    if (!euler_pays(schedule->numbers, (EulerChain){top, links}, node_steps(top, step->need)))
        return;
    step->links = links;
    schedule->steps[rest->place].uses++;
    require(schedule, rest, step->need);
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
        if (node_steps(node, step->need) > (size_t)1 << 40)
            return FAIL_WITH_HINT(schedule->numbers->ring.context, STATUS_REFUSED,
                                  "only a rational function of modest degree reaches so far",
                                  "this needs %.3g terms of a series", (double)step->need);
        work += is_sum(node) || is_listed(node) ? 1 : (double)node_steps(node, step->need);
        if (!step->is_in_chain && euler_rest(node))
            settle_chain(schedule, node, step);
        for (size_t k = 0; k < node_operand_count(node) && step->links == 0; k++) {
            ScheduledNode *const operand = &schedule->steps[operand_of(node, k)->place];
            require(schedule, operand_of(node, k),
                    need_of_operand(node, step->need, k == 1, operand_of(node, k)));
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

/* Adds a monomial or a table to the terms of `whole`. */
static Status add_listed(Coefficients *numbers, const SeriesNode *node, const SeriesNode *whole,
                         ScheduledNode *step, Operation operation) {
    const Monomial only = {node->low, node->lead};
    const Monomial *items = node->table ? node->table->monomials.items : &only;
    for (size_t i = 0; i < (node->table ? node->length : 1); i++) {
        const size_t offset = (size_t)(items[i].power - whole->low);
        if (offset < step->need)
            TRY(terms_add_number(numbers, &step->terms, node_steps(whole, offset + 1) - 1,
                                 operation, items[i].coefficient));
    }
    return STATUS_OK;
}

/* Adds a node's terms to a sum's. */
static Status pour(Schedule *schedule, const SeriesNode *node, ScheduledNode *sum,
                   bool is_subtracted) {
    const SeriesNode *whole = schedule->order.nodes[sum - schedule->steps];
    const size_t offset = (size_t)(node->low - whole->low);
    const Operation operation = is_subtracted ? SUBTRACT : ADD;
    if (offset >= sum->need)
        return STATUS_OK;
    if (is_listed(node))
        return add_listed(schedule->numbers, node, whole, sum, operation);
    return terms_add_spread(
        schedule->numbers, &sum->terms, offset / whole->step, node->step / whole->step, operation,
        poly_head(schedule->steps[node->place].terms, node_steps(node, sum->need - offset)));
}

/* The first `need` powers of an operand, by a step that divides its own, after so many zeros. They
 * are borrowed, from `room` if they had to move. */
static Status terms_by_step(Schedule *schedule, const SeriesNode *operand, size_t need,
                            uint64_t step, size_t zeros, Poly *room, Poly *out) {
    *out = poly_head(schedule->steps[operand->place].terms, node_steps(operand, need));
    if (zeros == 0 && (operand->step == step || out->count <= 1))
        return STATUS_OK;
    TRY(terms_add_spread(schedule->numbers, room, zeros, operand->step / step, ADD, *out));
    *out = *room;
    return STATUS_OK;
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
    const size_t count = node_steps(top, step->need);
    LOCAL_TERMS(product);
    LOCAL_TERMS(room);
    Poly other;
    TRY(euler_product(schedule->numbers, (EulerChain){top, step->links}, count, &product));
    TRY(terms_by_step(schedule, rest, step->need, top->step, 0, &room, &other));
    TRY(terms_mul(schedule->numbers, product, other, count, &step->terms));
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

static Status compute_function(Schedule *schedule, const SeriesNode *node, ScheduledNode *step) {
    Coefficients *const numbers = schedule->numbers;
    const size_t offset = node->kind == GRAPH_POWER ? 0 : (size_t)node->left->low;
    LOCAL_TERMS(room);
    Poly a = {0};
    if (offset < step->need)
        TRY(terms_by_step(schedule, node->left, step->need - offset, node->step,
                          offset / node->step, &room, &a));
    /* A root of what looks constant modulo m need not be: sqrt(1 - 4x) is not 1 modulo 4. */
    const bool is_constant =
        poly_next_nonzero(a, 1) == a.count && !(numbers->ring.word && node->kind == GRAPH_POWER);
    return apply(numbers, node, a, is_constant ? 1 : node_steps(node, step->need), &step->terms);
}

static Status compute_product(Schedule *schedule, const SeriesNode *node, ScheduledNode *step) {
    const size_t count = node_steps(node, step->need);
    LOCAL_TERMS(left_room);
    LOCAL_TERMS(right_room);
    Poly a, b;
    TRY(terms_by_step(schedule, node->left, step->need, node->step, 0, &left_room, &a));
    TRY(terms_by_step(schedule, node->right, step->need, node->step, 0, &right_room, &b));
    if (node->kind == GRAPH_MULTIPLY)
        return terms_mul(schedule->numbers, a, b, count, &step->terms);
    TRY(terms_extend(schedule->numbers, &step->terms, count));
    return poly_divide(step->terms, a, b);
}

static Status compute_trimmed(Schedule *schedule, const SeriesNode *node, ScheduledNode *step) {
    const size_t skipped = (size_t)(node->low - node->left->low);
    LOCAL_TERMS(room);
    Poly a;
    TRY(terms_by_step(schedule, node->left, skipped + step->need, node->step, 0, &room, &a));
    return terms_add(schedule->numbers, &step->terms, 0, ADD, poly_tail(a, skipped / node->step));
}

static Status compute_calculus(Schedule *schedule, const SeriesNode *node, ScheduledNode *step) {
    LOCAL_TERMS(left_room);
    LOCAL_TERMS(right_room);
    Poly a, b = {0};
    TRY(terms_by_step(schedule, node->left, need_of_operand(node, step->need, false, node->left), 1,
                      0, &left_room, &a));
    if (node->right)
        TRY(terms_by_step(schedule, node->right,
                          need_of_operand(node, step->need, true, node->right), node->step, 0,
                          &right_room, &b));
    return calculus_terms(schedule->numbers, node, a, b, node_steps(node, step->need),
                          &step->terms);
}

static Status compute(Schedule *schedule, const SeriesNode *node, ScheduledNode *step) {
    Coefficients *const numbers = schedule->numbers;
    if (is_sum(node))
        return compute_sum(schedule, node, step);
    if (is_listed(node))
        return step->sum ? STATUS_OK : add_listed(numbers, node, node, step, ADD);
    if (step->links > 0)
        return compute_chain(schedule, node, step);
    if (node->source)
        return node->source->expand(numbers, node, step->need, &step->terms);
    switch (node->kind) {
    case GRAPH_REMOTE:
        return powers_out_of_range(numbers->ring.context);
    case GRAPH_MULTIPLY:
    case GRAPH_DIVIDE:
        return compute_product(schedule, node, step);
    case GRAPH_TRIMMED:
        return compute_trimmed(schedule, node, step);
    case GRAPH_COMPOSE:
    case GRAPH_WEIGH:
    case GRAPH_UNWEIGH:
    case GRAPH_REVERT:
        return compute_calculus(schedule, node, step);
    default:
        return compute_function(schedule, node, step);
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

Status graph_expand_steps(Coefficients *numbers, SeriesNode *root, size_t count, Poly *out) {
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

Status graph_expand(Coefficients *numbers, SeriesNode *root, size_t count, Poly *out) {
    if (root->step <= 1)
        return graph_expand_steps(numbers, root, count, out);
    LOCAL_TERMS(steps);
    TRY(graph_expand_steps(numbers, root, count, &steps));
    return terms_add_spread(numbers, out, 0, root->step, ADD, steps);
}

#include "eval/recurrence_shape.h"

#include "domain/rational.h"
#include "value/list.h"
#include "value/order.h"

enum { MOST_DEGREE = 1000, MOST_TERMS = 1 << 20 };
/* Sums and products of two numbers below this cannot overflow. */
#define MODEST (INT64_C(1) << 31)

static bool mentions(const Node *node, uint32_t slot) {
    if (!node)
        return false;
    for (uint32_t i = 0; i < node->count; i++)
        if (mentions(node->children[i], slot))
            return true;
    return node->kind == NODE_LOCAL && node->slot == slot;
}

static bool is_slot(const Node *node, uint32_t slot) {
    return node->kind == NODE_LOCAL && node->slot == slot;
}

static bool is_own_call(const Node *node, const Statement *clause) {
    return node->kind == NODE_CALL && node->symbol == clause->symbol &&
           node->count == clause->head->count;
}

static bool find_in(const Node *node, const Statement *clause, uint32_t *position) {
    for (uint32_t i = 0; node && i < node->count; i++) {
        if (is_own_call(node, clause) && !is_slot(node->children[i], i) &&
            mentions(node->children[i], i)) {
            *position = i;
            return true;
        }
        if (find_in(node->children[i], clause, position))
            return true;
    }
    return false;
}

bool find_moving_argument(const Statement *clause, uint32_t *position) {
    return find_in(clause->body, clause, position);
}

static bool varies(const Shape *shape, const Node *node) {
    return mentions(node, shape->position);
}

static void note_special(Shape *shape, int64_t n) {
    if (n > shape->last_special)
        shape->last_special = n;
}

/* The value of a node that does not vary. */
static Status read_constant(Shape *shape, const Node *node, Domain *domain, Value *out) {
    LOCAL_VALUE(value);
    TRY(deliver(evaluate(node, shape->frame, domain), &value));
    const Value number = value_plain(value);
    if (!value_is_inexact(number) &&
        !(shape->is_reduced ? value_is_integer(number) : value_is_rational(number)))
        return STATUS_UNABLE;
    *out = value_retain(number);
    return STATUS_OK;
}

/* A failure here is left for the clause itself to meet, if it does. */
static Status read_small_constant(Shape *shape, const Node *node, Value *out) {
    const Status status = varies(shape, node)
                              ? STATUS_UNABLE
                              : read_constant(shape, node, &shape->frame->machine->eager, out);
    return status == STATUS_OK || status >= STATUS_STOPPED ? status : STATUS_UNABLE;
}

static Status read_word(Shape *shape, const Node *node, int64_t *word) {
    LOCAL_VALUE(value);
    TRY(read_small_constant(shape, node, &value));
    *word = value.word;
    return value.tag == VALUE_WORD && word_magnitude(value.word) < MODEST ? STATUS_OK
                                                                          : STATUS_UNABLE;
}

/* slope * n + offset. */
typedef struct {
    int64_t slope, offset;
} Line;

static Status join_lines(Line *line, Join join, Line other) {
    if (join == JOIN_ADD)
        *line = (Line){line->slope + other.slope, line->offset + other.offset};
    else if (join == JOIN_SUBTRACT)
        *line = (Line){line->slope - other.slope, line->offset - other.offset};
    else if (join == JOIN_MULTIPLY && (line->slope == 0 || other.slope == 0))
        *line = (Line){line->slope * other.offset + line->offset * other.slope,
                       line->offset * other.offset};
    else
        return STATUS_UNABLE;
    return word_magnitude(line->slope) < MODEST && word_magnitude(line->offset) < MODEST
               ? STATUS_OK
               : STATUS_UNABLE;
}

static Status read_line(Shape *shape, const Node *node, Line *line) {
    *line = (Line){is_slot(node, shape->position), 0};
    if (line->slope)
        return STATUS_OK;
    if (!varies(shape, node))
        return read_word(shape, node, &line->offset);
    if (node->kind != NODE_SUM && node->kind != NODE_PRODUCT && node->kind != NODE_NEGATE)
        return STATUS_UNABLE;
    TRY(read_line(shape, node->children[0], line));
    for (uint32_t i = 1; i < node->count; i++) {
        Line next;
        TRY(read_line(shape, node->children[i], &next));
        TRY(join_lines(line, node->children[i]->join, next));
    }
    return node->kind == NODE_NEGATE ? join_lines(line, JOIN_MULTIPLY, (Line){0, -1}) : STATUS_OK;
}

/* Past its zero, a line keeps its sign. */
static void note_crossing(Shape *shape, Line line) {
    if (line.slope != 0)
        note_special(shape, -line.offset / line.slope);
}

static Status read_comparison(Shape *shape, const Node *node) {
    for (uint32_t i = 1; i < node->count; i++) {
        Line left, right;
        if (node->children[i]->join == JOIN_IN)
            return STATUS_UNABLE;
        TRY(read_line(shape, node->children[i - 1], &left));
        TRY(read_line(shape, node->children[i], &right));
        note_crossing(shape, (Line){left.slope - right.slope, left.offset - right.offset});
    }
    return STATUS_OK;
}

/* Whether the condition holds, which is the same for every n past the special ones. */
static Status read_condition(Shape *shape, const Node *node, bool *holds) {
    if (node->kind == NODE_AND || node->kind == NODE_OR) {
        *holds = node->kind == NODE_AND;
        for (uint32_t i = 0; i < node->count && *holds == (node->kind == NODE_AND); i++)
            TRY(read_condition(shape, node->children[i], holds));
        return STATUS_OK;
    }
    if (node->kind == NODE_NOT) {
        TRY(read_condition(shape, node->children[0], holds));
        *holds = !*holds;
        return STATUS_OK;
    }
    if (varies(shape, node))
        TRY(node->kind == NODE_COMPARE ? read_comparison(shape, node) : STATUS_UNABLE);
    Value truth;
    TRY(deliver(evaluate_condition(node, shape->frame), &truth));
    *holds = truth.word;
    return STATUS_OK;
}

static void forcing_clear(Forcing *forcing) {
    while (forcing->count > 0)
        value_release(forcing->parts[--forcing->count].ratio);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_FORCING(name) SCOPED(forcing_clear) Forcing name = {0}

static Status admit(Forcing *forcing, Value ratio, size_t degree) {
    size_t i = 0;
    while (i < forcing->count && value_order(forcing->parts[i].ratio, ratio) != 0)
        i++;
    if (i == MOST_RATIOS || degree > MOST_DEGREE)
        return STATUS_UNABLE;
    if (i == forcing->count) {
        forcing->parts[forcing->count++].ratio = value_retain(ratio);
        forcing->parts[i].degree = 0;
    }
    if (degree > forcing->parts[i].degree)
        forcing->parts[i].degree = degree;
    return STATUS_OK;
}

static Status admit_products(Context *context, Forcing *out, const Forcing *a, const Forcing *b) {
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++) {
            LOCAL_VALUE(ratio);
            TRY(rational_operate(context, MULTIPLY, a->parts[i].ratio, b->parts[j].ratio, &ratio));
            TRY(admit(out, ratio, a->parts[i].degree + b->parts[j].degree));
        }
    return STATUS_OK;
}

static Status read_forcing(Shape *shape, const Node *node, Forcing *out);

/* The product of the first `count` children; or, for a power, of `count` copies of its base. */
static Status read_forcing_product(Shape *shape, const Node *node, size_t count, Forcing *out) {
    LOCAL_FORCING(product);
    TRY(admit(&product, value_word(1), 0));
    for (size_t i = 0; i < count; i++) {
        const Node *child = node->children[node->kind == NODE_POWER ? 0 : i];
        if (child->join > JOIN_DIVIDE ||
            (child->join == JOIN_DIVIDE && (shape->is_reduced || varies(shape, child))))
            return STATUS_UNABLE;
        LOCAL_FORCING(factor);
        LOCAL_FORCING(so_far);
        TRY(read_forcing(shape, child, &factor));
        so_far = product;
        product.count = 0;
        TRY(admit_products(shape->frame->context, &product, &so_far, &factor));
    }
    for (size_t i = 0; i < product.count; i++)
        TRY(admit(out, product.parts[i].ratio, product.parts[i].degree));
    return STATUS_OK;
}

static Status read_forcing_power(Shape *shape, const Node *node, Forcing *out) {
    Line exponent;
    TRY(read_line(shape, node->children[1], &exponent));
    if (exponent.slope == 0)
        return exponent.offset < 1 || exponent.offset > MOST_DEGREE
                   ? STATUS_UNABLE
                   : read_forcing_product(shape, node, (size_t)exponent.offset, out);
    LOCAL_VALUE(base);
    LOCAL_VALUE(ratio);
    TRY(read_small_constant(shape, node->children[0], &base));
    if (value_sign(base) == 0 || word_magnitude(exponent.slope) > MOST_DEGREE ||
        (shape->is_reduced && exponent.slope < 0))
        return STATUS_UNABLE;
    /* Only from there on is the power an integer. */
    if (shape->is_reduced && exponent.offset < 0)
        note_crossing(shape, exponent);
    TRY(rational_power(shape->frame->context, base, value_word(exponent.slope), &ratio));
    return admit(out, ratio, 0);
}

/* Only the kind of a forcing term matters: its values are in the first terms of the recurrence. */
static Status read_forcing(Shape *shape, const Node *node, Forcing *out) {
    if (!varies(shape, node)) {
        LOCAL_VALUE(constant);
        TRY(read_constant(shape, node, shape->domain, &constant));
        return admit(out, value_word(1), 0);
    }
    switch (node->kind) {
    case NODE_LOCAL:
        return admit(out, value_word(1), 1);
    case NODE_SUM:
    case NODE_NEGATE:
        for (uint32_t i = 0; i < node->count; i++)
            TRY(read_forcing(shape, node->children[i], out));
        return STATUS_OK;
    case NODE_PRODUCT:
        return read_forcing_product(shape, node, node->count, out);
    case NODE_POWER:
        return read_forcing_power(shape, node, out);
    default:
        return STATUS_UNABLE;
    }
}

/* Takes in factor * node. `is_whole` says that the node's value is the clause's own. */
static Status collect(Shape *shape, const Node *node, Value factor, bool is_whole);

static Status collect_call(Shape *shape, const Node *node, Value factor) {
    for (uint32_t i = 0; i < node->count; i++)
        if (i != shape->position && !is_slot(node->children[i], i))
            return STATUS_UNABLE;
    Line index;
    TRY(read_line(shape, node->children[shape->position], &index));
    if (index.slope != 1 || index.offset >= 0 || shape->term_count == MOST_TERMS)
        return STATUS_UNABLE;
    shape->terms = memory_reserve(shape->terms, &shape->term_capacity, shape->term_count + 1,
                                  sizeof *shape->terms);
    shape->terms[shape->term_count++] = (EarlierTerm){-index.offset, value_retain(factor)};
    return STATUS_OK;
}

static Status collect_sum(Shape *shape, const Node *node, Value factor) {
    LOCAL_VALUE(opposite);
    TRY(domain_operate(shape->frame->context, shape->domain, SUBTRACT, value_word(0), factor,
                       &opposite));
    for (uint32_t i = 0; i < node->count; i++) {
        const bool is_negated =
            node->kind == NODE_NEGATE || node->children[i]->join == JOIN_SUBTRACT;
        TRY(collect(shape, node->children[i], is_negated ? opposite : factor, false));
    }
    return STATUS_OK;
}

/* Of the first `count` children. */
static Status collect_product(Shape *shape, const Node *node, uint32_t count, Value factor) {
    const Node *varying = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const Node *child = node->children[i];
        if (child->join > JOIN_DIVIDE || (child->join == JOIN_DIVIDE && shape->is_reduced))
            return STATUS_UNABLE;
        if (!varies(shape, child))
            continue;
        if (varying || child->join == JOIN_DIVIDE)
            return read_forcing_product(shape, node, count, &shape->forcing);
        varying = child;
    }
    LOCAL_VALUE(product);
    product = value_retain(factor);
    for (uint32_t i = 0; i < count; i++) {
        const Node *child = node->children[i];
        if (child == varying)
            continue;
        LOCAL_VALUE(constant);
        TRY(read_constant(shape, child, shape->domain, &constant));
        const Status status =
            domain_accumulate(shape->frame->context, shape->domain,
                              child->join == JOIN_DIVIDE ? DIVIDE : MULTIPLY, &product, constant);
        if (status != STATUS_OK)
            return (Status)fail_at(node, shape->frame, status).word;
    }
    return varying ? collect(shape, varying, product, false) : STATUS_UNABLE;
}

/* The clauses of a generator from number `index` on. */
typedef struct {
    Shape *shape;
    const Node *generator;
    uint32_t index;
    Value factor;
} Loop;

static Status collect_loop(Loop loop);

static Status collect_turn(void *state, Value item) {
    Loop loop = *(const Loop *)state;
    const Frame *frame = loop.shape->frame;
    Value *slot = &frame->slots[loop.generator->children[loop.index++]->children[0]->slot];
    TRY(machine_tick(frame->machine));
    value_replace(slot, value_retain(item));
    const Status status = collect_loop(loop);
    value_clear(slot);
    return status;
}

static Status collect_loop(Loop loop) {
    Shape *const shape = loop.shape;
    const Node *clause = loop.generator->children[loop.index];
    if (loop.index + 1 == loop.generator->count)
        return collect(shape, clause, loop.factor, false);
    if (clause->kind == NODE_FILTER) {
        bool holds;
        TRY(read_condition(shape, clause->children[0], &holds));
        loop.index++;
        return holds ? collect_loop(loop) : STATUS_OK;
    }
    if (clause->children[0]->kind != NODE_BINDING || varies(shape, clause->children[1]))
        return STATUS_UNABLE;
    LOCAL_VALUE(sequence);
    TRY(deliver(evaluate(clause->children[1], shape->frame, &shape->frame->machine->exact),
                &sequence));
    if (!value_is_sequence(sequence) || sequence_is_endless(sequence))
        return STATUS_UNABLE;
    return sequence_walk(shape->frame->context, sequence, NULL, collect_turn, &loop);
}

static bool is_sum_of_generator(const Shape *shape, const Node *node) {
    return node->kind == NODE_CALL && node->count == 1 &&
           node->children[0]->kind == NODE_GENERATOR && strcmp(node->symbol->name, "sum") == 0 &&
           scope_builtin(shape->frame->scope, node->symbol);
}

static Status collect_where(Shape *shape, const Node *node, Value factor, bool is_whole) {
    for (uint32_t i = 0; i + 1 < node->count; i++)
        if (varies(shape, node->children[i]))
            return STATUS_UNABLE;
    Status status = bind_locals(node, shape->frame);
    if (status == STATUS_OK)
        status = collect(shape, node->children[node->count - 1], factor, is_whole);
    unbind_locals(node, shape->frame);
    return status;
}

/* `sum mod m` or `sum % m`, as the clause's whole value. */
static Status collect_reduced(Shape *shape, const Node *node) {
    LOCAL_VALUE(modulus);
    TRY(read_small_constant(shape, node->children[node->count - 1], &modulus));
    if (!value_is_integer(modulus) || value_sign(modulus) <= 0)
        return STATUS_UNABLE;
    shape->is_reduced = true;
    shape->residues = residue_domain(shape->frame->context, AS_MPZ(modulus), RESIDUES_OF_INTEGERS);
    shape->domain = &shape->residues.domain;
    const Status status = node->kind == NODE_MOD
                              ? collect(shape, node->children[0], value_word(1), false)
                              : collect_product(shape, node, node->count - 1, value_word(1));
    return status == STATUS_OK || status >= STATUS_STOPPED ? status : STATUS_UNABLE;
}

static Status collect(Shape *shape, const Node *node, Value factor, bool is_whole) {
    if (!varies(shape, node))
        return read_forcing(shape, node, &shape->forcing);
    if (is_own_call(node, shape->frame->statement))
        return collect_call(shape, node, factor);
    if (is_sum_of_generator(shape, node))
        return collect_loop((Loop){shape, node->children[0], 0, factor});
    bool holds;
    switch (node->kind) {
    case NODE_SUM:
    case NODE_NEGATE:
        return collect_sum(shape, node, factor);
    case NODE_PRODUCT:
        if (is_whole && node->children[node->count - 1]->join == JOIN_REMAINDER)
            return collect_reduced(shape, node);
        return collect_product(shape, node, node->count, factor);
    case NODE_MOD:
        return is_whole ? collect_reduced(shape, node) : STATUS_UNABLE;
    case NODE_IF:
        TRY(read_condition(shape, node->children[0], &holds));
        return collect(shape, node->children[holds ? 1 : 2], factor, is_whole);
    case NODE_WHERE:
        return collect_where(shape, node, factor, is_whole);
    default:
        return read_forcing(shape, node, &shape->forcing);
    }
}

Status shape_read(Shape *shape) {
    return collect(shape, shape->frame->statement->body, value_word(1), true);
}

void shape_clear(Shape *shape) {
    for (size_t i = 0; i < shape->term_count; i++)
        value_release(shape->terms[i].coefficient);
    memory_free(shape->terms);
    forcing_clear(&shape->forcing);
    if (shape->is_reduced)
        residue_domain_clear(&shape->residues);
}

/* Turns the right side of an equation into streams. Each operation is written as a linear part, whose
 * weights are leads, plus products of tails, which lag behind. So all that a term owes to the terms of
 * its own power is linear, and is seen to cancel where it does, as in T = x + exp(T) - 1 - T.
 *
 * Below, D is x d/dx, and a capital is a series without its first term. */
#include "series/stream.h"

#include "value/list.h"

static StreamView whole(TermStream *stream) {
    return (StreamView){stream, stream->low};
}

static StreamView from_power(TermStream *stream, int64_t power) {
    return (StreamView){stream, power > stream->low ? power : stream->low};
}

static StreamView tail(TermStream *stream) {
    return (StreamView){stream, stream->low + 1};
}

static bool is_empty(StreamView view) {
    return view.stream->kind == STREAM_OFFLINE && series_node(view.stream->node)->high < view.from;
}

static TermStream *offline(StreamPool *pool, SeriesNode *node) {
    TermStream *stream = stream_new(pool, STREAM_OFFLINE, node->low, node->lead);
    stream->node = value_retain(node_series(node));
    return stream;
}

static StreamView constant(StreamPool *pool, Value number) {
    LOCAL_VALUE(node);
    node = graph_monomial(number, 0);
    return whole(offline(pool, series_node(node)));
}

static StreamView product(StreamPool *pool, StreamView a, StreamView b) {
    if (is_empty(a) || is_empty(b))
        return tail(constant(pool, value_word(0)).stream);
    TermStream *stream = stream_new(pool, STREAM_PRODUCT, a.from + b.from, value_word(0));
    stream->operands[0] = a;
    stream->operands[1] = b;
    return whole(stream);
}

static StreamView weighed(StreamPool *pool, StreamKind kind, StreamView a) {
    TermStream *stream = stream_new(pool, kind, a.from, value_word(0));
    stream->operands[0] = a;
    return whole(stream);
}

/* The integral of (D a) b/x. */
static StreamView integral_of(StreamPool *pool, StreamView a, StreamView b) {
    return weighed(pool, STREAM_UNWEIGH, product(pool, weighed(pool, STREAM_WEIGH, a), b));
}

/* Adds a part whose weight is sign * top/bottom. */
static Status add_ratio(StreamPool *pool, TermStream *sum, StreamView view, int sign, Value top,
                        Value bottom, int64_t shift) {
    Context *context = pool->numbers.ring.context;
    LOCAL_VALUE(weight);
    TRY(domain_operate(context, pool->numbers.domain, MULTIPLY, top, value_word(sign), &weight));
    if (!number_is(bottom, 1))
        TRY(domain_accumulate(context, pool->numbers.domain, DIVIDE, &weight, bottom));
    stream_add_part(sum, view, weight, shift);
    return STATUS_OK;
}

static Status combine(StreamPool *pool, Operation operation, TermStream *a, TermStream *b,
                      TermStream **out) {
    LOCAL_VALUE(lead);
    TRY(domain_operate(pool->numbers.ring.context, pool->numbers.domain, operation, a->lead,
                       b->lead, &lead));
    const int64_t low = operation == MULTIPLY ? a->low + b->low : a->low - b->low;
    if (word_magnitude(low) > MAX_POWER)
        return powers_out_of_range(pool->numbers.ring.context);
    TermStream *result = *out = stream_new(pool, STREAM_LINEAR, low, lead);
    result->leaders[0] = a;
    result->leaders[1] = b;
    const Value one = value_word(1);
    if (operation == MULTIPLY) {
        stream_add_part(result, whole(b), a->lead, a->low);
        stream_add_part(result, tail(a), b->lead, b->low);
        stream_add_part(result, product(pool, tail(a), tail(b)), one, 0);
        return STATUS_OK;
    }
    /* q b0 = a - q0 B - Q B. */
    TRY(add_ratio(pool, result, whole(a), 1, one, b->lead, -b->low));
    TRY(add_ratio(pool, result, tail(b), -1, lead, b->lead, low - b->low));
    return add_ratio(pool, result, product(pool, tail(result), tail(b)), -1, one, b->lead, -b->low);
}

/* It divides by no index, so it suits every modulus. */
static Status integer_power(StreamPool *pool, TermStream *a, mpz_srcptr exponent,
                            TermStream **out) {
    LOCAL_MPZ(magnitude);
    mpz_abs(magnitude, exponent);
    *out = a;
    for (size_t bit = mpz_sizeinbase(magnitude, 2) - 1; bit--;) {
        TRY(combine(pool, MULTIPLY, *out, *out, out));
        if (mpz_tstbit(magnitude, bit))
            TRY(combine(pool, MULTIPLY, *out, a, out));
    }
    return mpz_sgn(exponent) > 0
               ? STATUS_OK
               : combine(pool, DIVIDE, constant(pool, value_word(1)).stream, *out, out);
}

static TermStream *function_of(StreamPool *pool, const SeriesNode *node, TermStream *a) {
    TermStream *stream = stream_new(pool, STREAM_LINEAR, node->low, node->lead);
    stream->leaders[0] = a->low <= 0 || node->kind == GRAPH_POWER ? a : NULL;
    return stream;
}

/* For u = (1 + V)^r, with V = A/a0 moved down to start at x: (1 + V) D u = r u D V. */
static Status real_power(StreamPool *pool, const SeriesNode *node, TermStream *a,
                         TermStream **out) {
    const Value one = value_word(1), r = node->right->lead;
    TermStream *v = stream_new(pool, STREAM_LINEAR, 1, value_word(0));
    TermStream *u = stream_new(pool, STREAM_LINEAR, 0, one);
    TRY(add_ratio(pool, v, tail(a), 1, one, a->lead, -a->low));
    stream_add_part(u, constant(pool, one), one, 0);
    stream_add_part(u, whole(v), r, 0);
    stream_add_part(u, integral_of(pool, whole(v), tail(u)), r, 0);
    stream_add_part(u, integral_of(pool, tail(u), whole(v)), value_word(-1), 0);
    *out = function_of(pool, node, a);
    stream_add_part(*out, whole(u), node->lead, node->low);
    return STATUS_OK;
}

/* The y with no constant term and (d0 + rest) D y = D a. */
static Status integral_of_quotient(StreamPool *pool, TermStream *y, StreamView a, Value d0,
                                   StreamView rest) {
    TRY(add_ratio(pool, y, a, 1, value_word(1), d0, 0));
    return add_ratio(pool, y, integral_of(pool, tail(y), rest), -1, value_word(1), d0, 0);
}

static Status arctangent(StreamPool *pool, const SeriesNode *node, TermStream *a,
                         TermStream **out) {
    TermStream *square;
    TRY(combine(pool, MULTIPLY, a, a, &square));
    LOCAL_VALUE(d0);
    TRY(domain_operate(pool->numbers.ring.context, pool->numbers.domain, ADD, value_word(1),
                       a->low == 0 ? square->lead : value_word(0), &d0));
    *out = function_of(pool, node, a);
    return integral_of_quotient(pool, *out, from_power(a, 1), d0, from_power(square, 1));
}

/* D exp = exp D a, D sin = cos D a, and D cos = -sin D a. */
static TermStream *exponential(StreamPool *pool, const SeriesNode *node, TermStream *a) {
    const Value one = value_word(1);
    const StreamView argument = from_power(a, 1);
    TermStream *y = function_of(pool, node, a);
    TermStream *other = node->kind == GRAPH_EXP ? y : stream_new(pool, STREAM_LINEAR, 0, one);
    TermStream *sine = node->kind == GRAPH_SIN ? y : other, *cosine = sine == y ? other : y;
    stream_add_part(cosine, constant(pool, one), one, 0);
    stream_add_part(sine, argument, one, 0);
    stream_add_part(sine, integral_of(pool, argument, tail(cosine)), one, 0);
    if (sine != cosine)
        stream_add_part(cosine, integral_of(pool, argument, tail(sine)), value_word(-1), 0);
    return y;
}

static Status termwise(StreamPool *pool, const SeriesNode *node, TermStream *a, TermStream **out) {
    const StreamKind kind = node->kind == GRAPH_COMPOSE ? STREAM_DILATE
                            : node->kind == GRAPH_WEIGH ? STREAM_WEIGH
                                                        : STREAM_UNWEIGH;
    TermStream *stream = *out = stream_new(pool, kind, node->low, node->lead);
    stream->operands[0] = whole(a);
    if (kind != STREAM_DILATE)
        return STATUS_OK;
    stream->ratio = value_retain(node->right->lead);
    return domain_power(pool->numbers.ring.context, pool->numbers.domain, stream->ratio,
                        value_word(node->low), &stream->ratio_power);
}

static Status stream_of(StreamPool *pool, const SeriesNode *node, TermStream *a, TermStream *b,
                        TermStream **out) {
    switch (node->kind) {
    case GRAPH_ADD:
    case GRAPH_SUBTRACT:
    case GRAPH_TRIMMED:
        *out = stream_new(pool, STREAM_LINEAR, node->low, node->lead);
        stream_add_part(*out, from_power(a, node->low), value_word(1), 0);
        if (b)
            stream_add_part(*out, whole(b), value_word(node->kind == GRAPH_ADD ? 1 : -1), 0);
        return STATUS_OK;
    case GRAPH_MULTIPLY:
    case GRAPH_DIVIDE:
        return combine(pool, node->kind == GRAPH_DIVIDE ? DIVIDE : MULTIPLY, a, b, out);
    case GRAPH_POWER:
        return value_is_integer(node->right->lead)
                   ? integer_power(pool, a, AS_MPZ(node->right->lead), out)
                   : real_power(pool, node, a, out);
    case GRAPH_LOG:
        *out = function_of(pool, node, a);
        return integral_of_quotient(pool, *out, tail(a), a->lead, tail(a));
    case GRAPH_ATAN:
        return arctangent(pool, node, a, out);
    case GRAPH_EXP:
    case GRAPH_SIN:
    case GRAPH_COS:
        *out = exponential(pool, node, a);
        return STATUS_OK;
    default:
        return termwise(pool, node, a, out);
    }
}

static Status stream_of_unknown(StreamPool *pool, Unknown *unknown, TermStream **out) {
    TermStream **place = &unknown->streams[pool->numbers.packs];
    if (!*place) {
        const SeriesNode *node = series_node(unknown->node);
        TermStream *stream = stream_new(pool, STREAM_LINEAR, node->low, node->lead);
        stream->unknown = unknown;
        for (size_t power = (size_t)node->low; power < unknown->proved; power++)
            TRY(terms_add_number(&pool->numbers, &stream->terms, stream->known++, ADD,
                                 list_at(value_list(unknown->head), power)));
        *place = stream;
    }
    *out = *place;
    return STATUS_OK;
}

/* Whether it can be found a term at a time. T(x^2) need not be, and T(x + x^2) cannot. */
static bool goes_online(const SeriesNode *node) {
    if (node->kind == GRAPH_COMPOSE)
        return node->right->kind == GRAPH_MONOMIAL && node->right->low == 1;
    return node->kind != GRAPH_REVERT;
}

/* `streams` has one for each node that an unknown goes into online, and for their operands. */
static Status lower_graph(StreamPool *pool, const GraphOrder *order, TermStream **streams) {
    for (size_t i = 0; i < order->count; i++) {
        SeriesNode *node = order->nodes[i], *operands[] = {node->left, node->right};
        TermStream *made[2] = {NULL, NULL};
        const size_t count = node_is_polynomial(node) ? 0 : node_operand_count(node);
        assert(count <= 2);
        bool is_tied = false;
        for (size_t k = 0; k < count; k++) {
            made[k] = streams[operands[k]->place];
            is_tied |= made[k] && made[k]->kind != STREAM_OFFLINE;
        }
        if (node->kind == GRAPH_UNKNOWN)
            TRY(stream_of_unknown(pool, node_unknown(node), &streams[i]));
        if (!is_tied || !goes_online(node))
            continue;
        for (size_t k = 0; k < count; k++)
            if (!made[k])
                made[k] = streams[operands[k]->place] = offline(pool, operands[k]);
        TRY(stream_of(pool, node, made[0], made[1], &streams[i]));
    }
    return STATUS_OK;
}

/* Whether, from the power `start` on, the part is just the sum of its own parts, and may be due at
 * once. */
static bool opens(const StreamPart *part, int64_t start) {
    const TermStream *stream = part->view.stream;
    return stream->kind == STREAM_LINEAR && !stream->unknown && part->shift <= 0 &&
           start - part->shift >= part->view.from &&
           (start - part->shift > stream->low || !stream->leaders[0]);
}

/* Adds a part of a part, to a like one if there is one. */
static Status merge_part(StreamPool *pool, TermStream *sum, int64_t start, StreamPart outer,
                         StreamPart inner) {
    Context *context = pool->numbers.ring.context;
    LOCAL_VALUE(weight);
    TRY(domain_operate(context, pool->numbers.domain, MULTIPLY, outer.weight, inner.weight,
                       &weight));
    const int64_t shift = outer.shift + inner.shift;
    const StreamView view =
        start - shift >= inner.view.from ? whole(inner.view.stream) : inner.view;
    for (size_t i = 0; i < sum->part_count; i++) {
        StreamPart *part = &sum->parts[i];
        if (part->view.stream != view.stream || part->view.from != view.from ||
            part->shift != shift)
            continue;
        TRY(domain_accumulate(context, pool->numbers.domain, ADD, &part->weight, weight));
        if (number_is(part->weight, 0))
            *part = sum->parts[--sum->part_count];
        return STATUS_OK;
    }
    stream_add_part(sum, view, weight, shift);
    return STATUS_OK;
}

/* The latest goes first, so that a stream is opened only after all that hold it. */
static Status flatten(StreamPool *pool, TermStream *sum, int64_t start) {
    for (;;) {
        StreamPart *latest = NULL;
        for (StreamPart *part = sum->parts; part < sum->parts + sum->part_count; part++)
            if (opens(part, start) &&
                (!latest || part->view.stream->number > latest->view.stream->number))
                latest = part;
        if (!latest)
            return STATUS_OK;
        const StreamPart outer = *latest;
        LOCAL_VALUE(held);
        held = outer.weight;
        *latest = sum->parts[--sum->part_count];
        for (size_t i = 0; i < outer.view.stream->part_count; i++)
            TRY(merge_part(pool, sum, start, outer, outer.view.stream->parts[i]));
        TRY(coefficients_tick(&pool->numbers, sum->part_count));
    }
}

Status online_connect(StreamPool *pool, TermStream *stream) {
    SeriesNode *root = series_node(stream->unknown->right_side);
    SCOPED(graph_order_clear) GraphOrder order = graph_order(root, false);
    LOCAL_ARRAY(TermStream *, streams, order.count);
    TRY(lower_graph(pool, &order, streams));
    TermStream *side = streams[root->place] ? streams[root->place] : offline(pool, root);
    TermStream *sum = stream_new(pool, STREAM_LINEAR, stream->low, stream->lead);
    stream_add_part(sum, whole(side), value_word(1), 0);
    TRY(flatten(pool, sum, stream->low + (int64_t)stream->known));
    for (size_t i = 0; i < sum->part_count; i++)
        if (!is_empty(sum->parts[i].view))
            stream_add_part(stream, sum->parts[i].view, sum->parts[i].weight, sum->parts[i].shift);
    stream->node = value_retain(node_series(root));
    return STATUS_OK;
}

Status online_expand(Coefficients *numbers, Unknown *unknown, size_t count, Poly *out) {
    SeriesDomain *domain = unknown->domain;
    assert(!domain->has_symbols || !numbers->packs);
    StreamPool **place = &domain->equations->pools[numbers->packs];
    if (!*place) {
        *place = memory_zeroed(1, sizeof **place);
        (*place)->domain = domain;
        (*place)->numbers = series_numbers(domain, numbers->packs);
    }
    StreamPool *pool = *place;
    TermStream *stream;
    TRY(stream_of_unknown(pool, unknown, &stream));
    const int64_t end = stream->low + (int64_t)count;
    if (end > pool->goal && !pool->current) {
        NOTE_METHOD(domain->context, "the equation of %.60s, solved a term at a time",
                    unknown->equation->name);
        TRY(poly_afford(&pool->numbers.ring, (double)count,
                        numbers->packs ? word_bit_length(count) : 1));
        pool->goal = end;
    }
    TRY(stream_reach(pool, stream, end - 1));
    assert(pool->numbers.ring.size == numbers->ring.size);
    return terms_add(numbers, out, 0, ADD, (Poly){&numbers->ring, stream->terms.terms, count});
}

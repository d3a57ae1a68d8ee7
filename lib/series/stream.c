#include "series/stream.h"

#include "base/stack.h"

/* Products of terms below these places are taken one by one, and the others in blocks. */
enum { WORD_BLOCK = 64, VALUE_BLOCK = 32 };

TermStream *stream_new(StreamPool *pool, StreamKind kind, int64_t low, Value lead) {
    TermStream *stream = memory_zeroed(1, sizeof *stream);
    *stream =
        (TermStream){.kind = kind, .number = pool->count, .low = low, .lead = value_retain(lead)};
    pool->streams =
        memory_reserve(pool->streams, &pool->capacity, pool->count + 1, sizeof *pool->streams);
    return pool->streams[pool->count++] = stream;
}

void stream_pool_free(StreamPool *pool) {
    if (!pool)
        return;
    for (size_t i = 0; i < pool->count; i++) {
        TermStream *stream = pool->streams[i];
        while (stream->part_count > 0)
            value_release(stream->parts[--stream->part_count].weight);
        value_release(stream->lead);
        value_release(stream->node);
        value_release(stream->ratio);
        value_release(stream->ratio_power);
        poly_clear(&stream->terms);
        poly_clear(&stream->ahead);
        memory_free(stream->parts);
        memory_free(stream);
    }
    memory_free(pool->streams);
    memory_free(pool);
}

void stream_add_part(TermStream *sum, StreamView view, Value weight, int64_t shift) {
    if (number_is(weight, 0))
        return;
    sum->parts =
        memory_reserve(sum->parts, &sum->part_capacity, sum->part_count + 1, sizeof *sum->parts);
    sum->parts[sum->part_count++] = (StreamPart){view, value_retain(weight), shift};
}

/* Borrowed, until the stream grows. */
static Status read_term(StreamPool *pool, StreamView view, int64_t power, Value *out) {
    *out = value_word(0);
    if (power < view.from)
        return STATUS_OK;
    TRY(stream_reach(pool, view.stream, power));
    *out = terms_item(view.stream->terms, (size_t)(power - view.stream->low));
    return STATUS_OK;
}

static Status accumulate(StreamPool *pool, Operation operation, Value *total, Value operand) {
    return domain_accumulate(pool->numbers.ring.context, pool->numbers.domain, operation, total,
                             operand);
}

static Status add_product(StreamPool *pool, Value *total, Value a, Value b) {
    if (number_is(a, 0) || number_is(b, 0))
        return STATUS_OK;
    LOCAL_VALUE(product);
    product = value_retain(a);
    if (!number_is(b, 1))
        TRY(accumulate(pool, MULTIPLY, &product, b));
    if (!number_is(*total, 0))
        return accumulate(pool, ADD, total, product);
    *total = value_take(&product);
    return STATUS_OK;
}

static Status linear_term(StreamPool *pool, const TermStream *stream, int64_t power, Value *total) {
    for (size_t i = 0; i < stream->part_count; i++) {
        const StreamPart *part = &stream->parts[i];
        Value term;
        TRY(read_term(pool, part->view, power - part->shift, &term));
        TRY(add_product(pool, total, term, part->weight));
    }
    return coefficients_tick(&pool->numbers, stream->part_count);
}

/* Adds a[i] b[n - i] for i from `first` up to `end`. */
static Status add_diagonal(StreamPool *pool, Poly a, Poly b, size_t n, size_t first, size_t end,
                           Value *total) {
    first = n < b.count ? first : word_max(first, n - b.count + 1);
    end = word_min(end, a.count);
    if (first >= end)
        return STATUS_OK;
    const WordModulus *mod = pool->numbers.ring.word;
    if (mod) {
        const uint64_t *left = a.terms, *right = b.terms;
        uint64_t sum = 0;
        for (size_t i = first; i < end; i++)
            sum = word_add(sum, word_mul(left[i], right[n - i], mod), mod);
        return accumulate(pool, ADD, total, terms_item((Poly){a.ring, &sum, 1}, 0));
    }
    for (size_t i = first; i < end; i++)
        TRY(add_product(pool, total, terms_item(a, i), terms_item(b, n - i)));
    return coefficients_tick(&pool->numbers, end - first);
}

static Status add_block(StreamPool *pool, TermStream *stream, Poly a, Poly b, unsigned copies) {
    LOCAL_TERMS(product);
    TRY(terms_mul(&pool->numbers, a, b, SIZE_MAX, &product));
    while (copies-- > 0)
        TRY(terms_add(&pool->numbers, &stream->ahead, stream->known, ADD, product));
    return STATUS_OK;
}

static Poly view_terms(StreamView view) {
    return poly_tail(view.stream->terms, (size_t)(view.from - view.stream->low));
}

/* The pairs (i, j) with s <= i < 2s and j >= s fall into squares of side s, as do their mirror images.
 * The one with j from n - s is known in full just when term n, the first that it adds to, is due. */
static Status product_term(StreamPool *pool, TermStream *stream, Value *total) {
    const StreamView left = stream->operands[0], right = stream->operands[1];
    const size_t n = stream->known;
    TRY(stream_reach(pool, left.stream, left.from + (int64_t)n));
    TRY(stream_reach(pool, right.stream, right.from + (int64_t)n));
    const Poly a = view_terms(left), b = view_terms(right);
    const bool is_square = a.terms == b.terms;
    const size_t least = pool->numbers.ring.word                      ? WORD_BLOCK
                         : pool->numbers.ring.sparse_terms < SIZE_MAX ? VALUE_BLOCK
                                                                      : n + 1;
    for (size_t s = least; 2 * s <= n && n % s == 0; s *= 2) {
        TRY(add_block(pool, stream, poly_slice(a, s, s), poly_slice(b, n - s, s),
                      is_square && n > 2 * s ? 2 : 1));
        if (!is_square && n > 2 * s)
            TRY(add_block(pool, stream, poly_slice(b, s, s), poly_slice(a, n - s, s), 1));
    }
    *total = value_retain(terms_item(stream->ahead, n));
    poly_zero(poly_slice(stream->ahead, n, 1));
    TRY(add_diagonal(pool, a, b, n, 0, word_min(least, n + 1), total));
    return n < least ? STATUS_OK
                     : add_diagonal(pool, a, b, n, word_max(least, n - least + 1), n + 1, total);
}

static Status scaled_term(StreamPool *pool, TermStream *stream, int64_t power, Value *term) {
    if (power == 0 && stream->kind != STREAM_DILATE)
        return STATUS_OK;
    Value read;
    TRY(read_term(pool, stream->operands[0], power, &read));
    *term = value_retain(read);
    if (stream->kind != STREAM_DILATE)
        return accumulate(pool, stream->kind == STREAM_WEIGH ? MULTIPLY : DIVIDE, term,
                          value_word(power));
    TRY(accumulate(pool, MULTIPLY, term, stream->ratio_power));
    return accumulate(pool, MULTIPLY, &stream->ratio_power, stream->ratio);
}

static Status expand_offline(StreamPool *pool, TermStream *stream, size_t count) {
    SeriesNode *node = series_node(stream->node);
    LOCAL_TERMS(terms);
    TRY(graph_expand(&pool->numbers, node, count, &terms));
    poly_replace(&stream->terms, &terms);
    stream->known = count >= node_span(node) ? SIZE_MAX : count;
    return STATUS_OK;
}

/* What reads an unknown only at x^2 or beyond can all but double its terms. What cannot is expanded
 * again for each term. */
static Status advance_offline(StreamPool *pool, TermStream *stream, size_t count) {
    const size_t wanted = pool->goal > stream->low ? (size_t)(pool->goal - stream->low) : 0;
    const size_t leap = word_min(wanted, 2 * count - count / 8 - 1);
    if (leap > count && count >= stream->next_leap) {
        const Status status = expand_offline(pool, stream, leap);
        if (!equations_were_ahead(pool->domain, status))
            return status;
        stream->next_leap = 2 * count;
        if (count >= 64)
            TRY(poly_afford(&pool->numbers.ring, (double)wanted, 16 * (double)wanted));
    }
    return expand_offline(pool, stream, count);
}

static Status advance(StreamPool *pool, TermStream *stream) {
    const int64_t power = stream->low + (int64_t)stream->known;
    for (size_t i = 0; i < 2 && stream->known == 0 && stream->leaders[i]; i++)
        TRY(stream_reach(pool, stream->leaders[i], stream->leaders[i]->low));
    LOCAL_VALUE(term);
    term = value_word(0);
    TRY(stream->kind == STREAM_LINEAR    ? linear_term(pool, stream, power, &term)
        : stream->kind == STREAM_PRODUCT ? product_term(pool, stream, &term)
                                         : scaled_term(pool, stream, power, &term));
    TRY(terms_add_number(&pool->numbers, &stream->terms, stream->known, ADD, term));
    stream->known++;
    return stream->unknown ? terms_watch_growth(stream->terms, (double)(pool->goal - stream->low),
                                                (double)pool->count)
                           : STATUS_OK;
}

typedef struct {
    StreamPool *pool;
    TermStream *stream;
    size_t count;
} StreamRequest;

static Status serve(void *state) {
    const StreamRequest *request = state;
    TermStream *stream = request->stream;
    if (stream->kind == STREAM_OFFLINE)
        return advance_offline(request->pool, stream, request->count);
    if (stream->unknown && stream->node.tag == VALUE_NONE)
        TRY(online_connect(request->pool, stream));
    while (stream->known < request->count)
        TRY(advance(request->pool, stream));
    return STATUS_OK;
}

Status stream_reach(StreamPool *pool, TermStream *stream, int64_t power) {
    if (power < stream->low || (size_t)(power - stream->low) < stream->known)
        return STATUS_OK;
    const Unknown *outer = pool->current;
    if (stream->is_busy) {
        const TermStream *own = outer->streams[pool->numbers.packs];
        return equation_is_ahead(outer, own->low + (int64_t)own->known);
    }
    stream->is_busy = true;
    pool->current = stream->unknown ? stream->unknown : outer;
    const Status status =
        stack_call(pool->numbers.ring.context, serve,
                   &(StreamRequest){pool, stream, (size_t)(power - stream->low) + 1});
    pool->current = outer;
    stream->is_busy = false;
    return status;
}

/* The first terms past the base cases come from the clauses themselves. The plain recursion would
 * pass through just those, so whatever they fail with is what it would have failed with. */
#include "eval/recurrence.h"

#include "eval/call.h"
#include "eval/clauses.h"
#include "eval/recurrence_shape.h"
#include "series/linear_recurrence.h"
#include "series/terms.h"
#include "value/bundle.h"
#include "value/list.h"

/* So few steps are as quick to take one by one. */
enum { NEAR = 200 };
/* The shape is read by plain recursion over the tree. */
enum { MOST_DEPTH = 200, MOST_ORDER = 1 << 22 };

static Status note_base_case(Shape *shape, Value value) {
    value = value_plain(value);
    if (value.tag == VALUE_WORD && value.word > shape->last_special)
        shape->last_special = value.word;
    return value.tag == VALUE_BIG || value.tag == VALUE_DEFERRED ? STATUS_UNABLE : STATUS_OK;
}

/* A clause that did not match can match a smaller n only at a constant, or where n is to equal
 * another argument. */
static Status note_clause(Shape *shape, const Statement *clause) {
    const size_t arity = shape->frame->statement->head->count;
    if (!clause || clause->head->count != arity)
        return STATUS_OK;
    bool repeats_name = false;
    for (size_t i = 0; i < arity; i++) {
        const Node *pattern = clause->head->children[i];
        if (pattern->kind == NODE_LIST)
            return STATUS_UNABLE;
        repeats_name |= pattern->kind == NODE_LOCAL;
        if (i == shape->position && pattern->kind == NODE_CONSTANT)
            TRY(note_base_case(shape, pattern->constant));
    }
    for (size_t i = 0; i < arity && repeats_name; i++)
        if (i != shape->position)
            TRY(note_base_case(shape, shape->frame->slots[i]));
    return STATUS_OK;
}

static Status note_clauses(Shape *shape) {
    const Frame *frame = shape->frame;
    const Function *function = scope_find(frame->scope, frame->statement->symbol)->function;
    for (size_t i = 0; i < function->fixed_capacity; i++)
        TRY(note_clause(shape, function->fixed[i].clause));
    for (size_t i = 0; i < function->open_count; i++)
        TRY(note_clause(shape, function->open[i].clause));
    return STATUS_OK;
}

/* The recursion visits first + stride * i, for i up to `steps`. Lags are counted in strides. */
typedef struct {
    int64_t first, stride;
    size_t shortest, longest;
    size_t order; /* of the recurrence with no forcing that the sequence obeys */
} Ladder;

static bool find_ladder(const Shape *shape, mpz_srcptr n, Ladder *ladder, mpz_ptr steps) {
    uint64_t stride = 0, shortest = UINT64_MAX, longest = 0;
    for (size_t i = 0; i < shape->term_count; i++) {
        const uint64_t lag = (uint64_t)shape->terms[i].lag;
        stride = word_gcd(stride, lag);
        shortest = lag < shortest ? lag : shortest;
        longest = lag > longest ? lag : longest;
    }
    if (stride == 0 || word_magnitude(shape->last_special) > UINT64_C(1) << 62)
        return false;
    mpz_sub(steps, n, AS_MPZ(value_word(shape->last_special + 1)));
    const int64_t first = shape->last_special + 1 + (int64_t)mpz_fdiv_q_ui(steps, steps, stride);
    *ladder =
        (Ladder){first, (int64_t)stride, shortest / stride, longest / stride, longest / stride};
    for (size_t i = 0; i < shape->forcing.count; i++)
        ladder->order += shape->forcing.parts[i].degree + 1;
    /* Every distance from shortest * longest on is a sum of lags (Schur), so no rung is skipped. */
    return ladder->order <= MOST_ORDER &&
           mpz_cmp_ui(steps, NEAR + ladder->order + ladder->shortest * ladder->longest) > 0;
}

static Status first_terms(const Shape *shape, const Ladder *ladder, Value list) {
    const Frame *frame = shape->frame;
    const size_t arity = frame->statement->head->count;
    LOCAL_ARRAY(Value, arguments, arity);
    memcpy(arguments, frame->slots, arity * sizeof *arguments);
    for (size_t i = 0; i < ladder->order; i++) {
        Value term;
        arguments[shape->position] = value_word(ladder->first + ladder->stride * (int64_t)i);
        TRY(call_function(frame->context, frame->scope, frame->statement->symbol, arguments, arity,
                          shape->is_reduced ? &frame->machine->exact : shape->domain, &term));
        list_push(list, term);
        if (shape->is_reduced ? !value_is_integer(term)
                              : !value_is_rational(term) && !value_is_inexact(term))
            return STATUS_UNABLE;
    }
    return STATUS_OK;
}

/* Gives c[0] + c[1] x + ..., where c[0] = -1 and term n is the sum of c[i] times term n - i. Each
 * factor 1 - ratio x lowers the degree of one part of the forcing, until none is left. */
static Status characteristic(Coefficients *ring, const Shape *shape, const Ladder *ladder,
                             Poly *out) {
    TRY(terms_add_number(ring, out, 0, SUBTRACT, value_word(1)));
    for (size_t i = 0; i < shape->term_count; i++)
        TRY(terms_add_number(ring, out, (size_t)(shape->terms[i].lag / ladder->stride), ADD,
                             shape->terms[i].coefficient));
    for (size_t i = 0; i < shape->forcing.count; i++) {
        LOCAL_VALUE(ratio);
        LOCAL_TERMS(factor);
        TRY(domain_power(ring->ring.context, ring->domain, shape->forcing.parts[i].ratio,
                         value_word(ladder->stride), &ratio));
        TRY(terms_add_number(ring, &factor, 0, ADD, value_word(1)));
        TRY(terms_add_number(ring, &factor, 1, SUBTRACT, ratio));
        for (size_t j = 0; j <= shape->forcing.parts[i].degree; j++) {
            LOCAL_TERMS(product);
            TRY(terms_mul(ring, *out, factor, ladder->order + 1, &product));
            poly_replace(out, &product);
        }
    }
    return STATUS_OK;
}

static Status far_term(const Shape *shape, const Ladder *ladder, mpz_srcptr steps, Value *out) {
    Context *const context = shape->frame->context;
    LOCAL_VALUE(given);
    LOCAL_VALUE(term);
    TRY(list_afford(context, (double)ladder->order));
    given = list_new(ladder->order);
    TRY(first_terms(shape, ladder, given));
    Coefficients ring = coefficients_plain(context, shape->domain);
    LOCAL_TERMS(rule);
    TRY(characteristic(&ring, shape, ladder, &rule));
    NOTE_METHOD(context, "%.60s is a linear recurrence of order %zu",
                shape->frame->statement->symbol->name, ladder->order);
    LOCAL_ITEMS(first, given);
    const LinearRecurrence recurrence = {(const Value *)rule.terms + 1, ladder->order, first,
                                         ladder->order};
    TRY(linear_recurrence_term(context, shape->domain, &recurrence, steps, &term));
    if (shape->is_reduced) {
        LOCAL_MPZ(residue);
        TRY(residue_to_mpz(context, shape->domain, term, residue));
        value_replace(&term, value_take_mpz(residue));
    }
    *out = value_take(&term);
    return STATUS_OK;
}

static Status attempt(const Frame *frame, Record *record, uint32_t position, Domain *domain,
                      Value *out) {
    SCOPED(shape_clear) Shape shape = {frame, position, domain, INT64_MIN, .term_count = 0};
    const Status status = shape_read(&shape);
    /* With one argument, nothing can make another call turn out differently. */
    const Value written = frame->slots[position];
    if (status == STATUS_UNABLE && record->arity == 1 && value_is_integer(written) &&
        value_compare_rationals(written, value_word(shape.last_special)) > 0)
        record->recurrence = value_word(0);
    TRY(status);
    if (shape.term_count == 0)
        return STATUS_UNABLE;
    TRY(note_clauses(&shape));
    LOCAL_VALUE(n);
    const Status built = number_in(frame->context, written, &frame->machine->exact, &n);
    if (built != STATUS_OK || !value_is_integer(n))
        return built == STATUS_TOO_LARGE || built >= STATUS_STOPPED ? built : STATUS_UNABLE;
    Ladder ladder;
    LOCAL_MPZ(steps);
    return find_ladder(&shape, AS_MPZ(n), &ladder, steps) ? far_term(&shape, &ladder, steps, out)
                                                          : STATUS_UNABLE;
}

/* A loop that climbs has left the terms before this one in the memo. */
static bool follows_known_term(const Frame *frame, Record *record, uint32_t position,
                               const Domain *domain) {
    Value *const n = &frame->slots[position];
    if (n->tag != VALUE_WORD || !record->is_recursive)
        return false;
    n->word--;
    const bool is_known = memo_find(&record->memo, domain, frame->slots, record->arity).tag;
    n->word++;
    return is_known;
}

Value recurrence_shortcut(const Frame *frame, Record *record, Domain *domain) {
    Value result = {.tag = VALUE_NONE};
    if (!clause_is_general(frame->statement))
        return result;
    if (record->recurrence.tag == VALUE_NONE) {
        uint32_t position = 0;
        const bool recurs = frame->statement->depth <= MOST_DEPTH &&
                            find_moving_argument(frame->statement, &position);
        record->recurrence = value_word(recurs ? position + 1 : 0);
    }
    if (record->recurrence.word == 0)
        return result;
    const uint32_t position = (uint32_t)record->recurrence.word - 1;
    const Value n = frame->slots[position];
    const bool is_far = value_is_integer(n) ? value_to_double(n) > NEAR : n.tag == VALUE_DEFERRED;
    if (!is_far || follows_known_term(frame, record, position, domain))
        return result;
    /* As an active call, it sends the calls within it down the plain route. */
    record->active++;
    const Status status =
        attempt(frame, record, position,
                domain->key.kind == DOMAIN_FACTORED ? &frame->machine->exact : domain, &result);
    record->active--;
    return status == STATUS_OK || status == STATUS_UNABLE ? result : failure(status);
}

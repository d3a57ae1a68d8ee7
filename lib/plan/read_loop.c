/* Loops within the term. A short one is unrolled. The sum of a polynomial between polynomial bounds is
 * another, as long as the range does not turn inside out. */
#include "plan/reader.h"

#include "value/range.h"

enum { LONGEST_UNROLLED_FIRST = 64 };

typedef struct {
    FormFrame *frame;
    const Ir *loop;
    Status (*visit)(void *state);
    void *state;
} Unrolling;

static Status bind_item(void *state, Value item) {
    const Unrolling *unrolling = state;
    FormFrame *frame = unrolling->frame;
    const uint32_t slot = unrolling->loop->children[0]->slot;
    frame->forms[slot] = NULL;
    frame->slots[slot] = form_keep(frame->reader->store, value_retain(item));
    return *frame->reader->budget > 0 ? unrolling->visit(unrolling->state) : STATUS_UNABLE;
}

Status unroll_loop(FormFrame *frame, const Ir *node, Status (*visit)(void *state), void *state) {
    Value sequence;
    if (node->children[0]->kind != IR_BIND)
        return STATUS_UNABLE;
    TRY(read_constant(frame, node->children[1], &sequence));
    if (!value_is_sequence(sequence) || sequence_is_endless(sequence) ||
        (value_range(sequence) &&
         value_to_double(value_range(sequence)->count) > (double)*frame->reader->budget))
        return STATUS_UNABLE;
    return sequence_walk(frame->reader->store.context, sequence, NULL, bind_item,
                         &(Unrolling){frame, node, visit, state});
}

typedef struct {
    FormFrame *frame;
    const Ir *body;
    FormRole role;
    FormSum sum;
    Form product;
} UnrolledTotal;

static Status add_turn(void *state) {
    UnrolledTotal *total = state;
    const FormStore store = total->frame->reader->store;
    Form part;
    TRY(read_node(total->frame, total->body, total->role, &part));
    return total->role == AS_PRODUCT ? form_multiply(store, total->product, part, &total->product)
                                     : form_append(store, &total->sum, part);
}

static Status read_unrolled(FormFrame *frame, const Ir *node, FormRole role, Form *out) {
    UnrolledTotal total = {frame,
                           node->children[2],
                           role,
                           {0},
                           form_of_term(frame->reader->store, term_unit(TERM_EXPLICIT))};
    TRY(unroll_loop(frame, node, add_turn, &total));
    *out = role == AS_PRODUCT ? total.product : form_of_sum(total.sum);
    return STATUS_OK;
}

/* Gives the ends in rising order, with the last moved onto the range, and their distance. */
static Status read_ends(FormFrame *frame, const Ir *range, InnerRange *ends, Form *span,
                        int64_t *stride) {
    FormReader *reader = frame->reader;
    Value step;
    Form first, last, excess = {0};
    if (range->kind != IR_RANGE || range->count < 3)
        return STATUS_UNABLE;
    TRY(read_form(frame, range->children[0], &first));
    TRY(read_constant(frame, range->children[1], &step));
    TRY(read_form(frame, range->children[2], &last));
    if (step.tag != VALUE_WORD || step.word == 0 || step.word == INT64_MIN)
        return STATUS_UNABLE;
    *stride = (int64_t)word_magnitude(step.word);
    TRY(form_add(reader->store, step.word > 0 ? last : first, SUBTRACT,
                 step.word > 0 ? first : last, span));
    FormSum outer = {0};
    for (size_t i = 0; i < span->count; i++) {
        const FormTerm *term = &span->terms[i];
        if (term->kind != TERM_INNER || *stride > 1 || !int_poly_is_one(term->factor.bottom))
            TRY(form_append(reader->store, &outer, (Form){term, 1, {.tag = VALUE_NONE}}));
    }
    TRY(read_remainder(reader, form_of_sum(outer), value_word(*stride), &excess));
    TRY(form_add(reader->store, *span, SUBTRACT, excess, span));
    TRY(form_add(reader->store, last, step.word > 0 ? SUBTRACT : ADD, excess, &last));
    *ends = step.word > 0 ? (InnerRange){first, last} : (InnerRange){last, first};
    /* An inner variable must be an integer. */
    for (size_t i = 0; i < first.count; i++)
        if (!int_poly_is_one(first.terms[i].factor.bottom))
            return STATUS_UNABLE;
    return STATUS_OK;
}

static Status read_summed(FormFrame *frame, const Ir *node, FormRole role, Form *out) {
    FormReader *reader = frame->reader;
    const FormStore store = reader->store;
    InnerRange ends;
    Form span, body;
    size_t degrees[2];
    int64_t stride;
    bool is_regular;
    PolyRatio length;
    TRY(read_ends(frame, node->children[1], &ends, &span, &stride));
    if (reader->inner_count == MOST_INNER_LOOPS || !form_degree(&ends.least, &degrees[0]) ||
        !form_degree(&ends.most, &degrees[1]) ||
        (!node_varies(frame, node->children[1]) && form_ratio(span, &length) &&
         mpz_cmp_ui(int_poly_lead(length.top), LONGEST_UNROLLED_FIRST) < 0))
        return STATUS_UNABLE;
    TRY(read_at_least(reader, span, -stride, &is_regular));
    *out = (Form){0};
    if (!is_regular)
        return STATUS_OK;
    FormTerm variable = term_unit(TERM_INNER);
    variable.degree = word_max(degrees[0], degrees[1]);
    variable.unknown = reader->inner_count;
    frame_vary(frame, node->children[0]->slot, form_of_term(store, variable));
    reader->inner[reader->inner_count++] = ends;
    const Status status = read_node(frame, node->children[2], role, &body);
    reader->inner_count--;
    TRY(status);
    TRY(term_blur(&variable));
    return form_multiply(store, body, form_of_term(store, variable), out);
}

Status read_loop(FormFrame *frame, const Ir *node, FormRole role, Form *out) {
    FormReader *reader = frame->reader;
    const SlotSet varying = frame->varying;
    Status status = STATUS_UNABLE;
    if (node->children[0]->kind == IR_BIND && role != AS_PRODUCT)
        status = read_summed(frame, node, role, out);
    frame->varying = varying;
    /* The range may be empty, so an error in its body says nothing. */
    const bool tries_again =
        status < STATUS_STOPPED && status != STATUS_OK && !reader->reading->period;
    return tries_again ? read_unrolled(frame, node, role, out)
           : status == STATUS_UNDEFINED || status == STATUS_USAGE ? STATUS_UNABLE
                                                                  : status;
}

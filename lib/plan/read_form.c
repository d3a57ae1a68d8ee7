#include "plan/reader.h"

#include "domain/rational.h"
#include "value/range.h"

#include <math.h>

/* The analysis recurses without watching the stack. A part that does not vary is evaluated unasked only
 * if it is this small. */
enum { MOST_DEPTH = 400, MOST_NODES = 1 << 22, SMALL_PART = 32 };

/* Where a node stands. A statement stands for the sum of what it yields. */
typedef enum { AS_PART, AS_WHOLE, AS_STATEMENT } Role;

static Status read_node(FormFrame *frame, const Ir *node, Role role, Form *out);

static FormFrame frame_new(FormReader *reader, Code *code, uint32_t size) {
    return (FormFrame){
        reader, code, size, memory_zeroed(size, sizeof(Value)), memory_zeroed(size, sizeof(Form *)),
        0,      false};
}

static void unbind(FormFrame *frame, uint32_t slot) {
    value_clear(&frame->slots[slot]);
    if (frame->forms[slot])
        form_clear(frame->forms[slot]);
    memory_free(frame->forms[slot]);
    frame->forms[slot] = NULL;
}

static void frame_clear(FormFrame *frame) {
    for (uint32_t i = 0; i < frame->size; i++)
        unbind(frame, i);
    memory_free(frame->slots);
    memory_free(frame->forms);
}

static Form *start_varying(FormFrame *frame, uint32_t slot) {
    unbind(frame, slot);
    frame->varying |= slot_bit(slot);
    return frame->forms[slot] = memory_zeroed(1, sizeof(Form));
}

static Context *context_of(const FormFrame *frame) {
    return frame->reader->job->context;
}

static bool is_reduced(const FormFrame *frame) {
    return frame->reader->reading->modulus.tag != VALUE_NONE;
}

/* On a copy of the slots that it reads, since it may move them. */
Status evaluate_fixed(FormFrame *frame, const Ir *node, Value *out) {
    const Job *job = frame->reader->job;
    LOCAL_ARRAY(Value, slots, node->end_slot);
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < node->first_slot; i++) {
        if (!(node->reads & slot_bit(i)))
            continue;
        slots[i] = value_retain(frame->slots[i]);
        if (frame->forms[i] || value_holds_inexact(slots[i]))
            status = STATUS_UNABLE;
    }
    if (status == STATUS_OK)
        status = job->evaluator->evaluate(job->context, frame->code, slots, node, out);
    for (uint32_t i = 0; i < node->end_slot; i++)
        value_release(slots[i]);
    return status;
}

static Status require_value(FormFrame *frame, const Ir *node, Form *form) {
    if (form->varies)
        return STATUS_UNABLE;
    if (form->value.tag == VALUE_NONE)
        TRY(evaluate_fixed(frame, node, &form->value));
    const Value plain = value_plain(form->value);
    form->is_line = plain.tag == VALUE_WORD;
    form->line = (IndexLine){0, plain.word};
    return STATUS_OK;
}

/* An error here is left for the first values to meet. */
static Status read_fixed(FormFrame *frame, const Ir *node, Form *out) {
    if (is_reduced(frame)) {
        TRY(require_value(frame, node, out));
        if (!value_is_integer(value_plain(out->value)))
            return STATUS_UNABLE;
    } else if (node->is_plain && node->size <= SMALL_PART) {
        const Status status = require_value(frame, node, out);
        TRY(status >= STATUS_STOPPED ? status : STATUS_OK);
    }
    return form_add_wave(out, value_word(1), 0);
}

Status read_form(FormFrame *frame, const Ir *node, Form *out) {
    return read_node(frame, node, AS_PART, out);
}

static Status bind_in(FormFrame *frame, uint32_t slot, FormFrame *source, const Ir *node) {
    LOCAL_FORM(form);
    TRY(read_form(source, node, &form));
    if (form.varies) {
        *start_varying(frame, slot) = form;
        form = (Form){0};
        return STATUS_OK;
    }
    TRY(require_value(source, node, &form));
    unbind(frame, slot);
    frame->slots[slot] = value_take(&form.value);
    return STATUS_OK;
}

Status bind_form(FormFrame *frame, uint32_t slot, const Ir *node) {
    return bind_in(frame, slot, frame, node);
}

/* Earlier terms may only be scaled by a number. */
static Status scale_terms(FormFrame *frame, const Ir *node, uint32_t side, Form *sides[2],
                          Form *out) {
    Form *other = sides[1 - side];
    if (sides[side]->term_count == 0)
        return STATUS_OK;
    TRY(require_value(frame, node->children[1 - side], other));
    const Value number = value_plain(other->value);
    if (!value_is_rational(number) && number.tag != VALUE_DEFERRED)
        return STATUS_UNABLE;
    Context *context = context_of(frame);
    const Status status = form_scale_terms(context, out, sides[side], ir_operation(node), number);
    if (status != STATUS_OK && !context->failure.span.source)
        context->failure.span = node->span;
    return status;
}

static Status read_exponential(FormFrame *frame, const Ir *node, Form *base, IndexLine exponent,
                               Form *out) {
    TRY(require_value(frame, node->children[0], base));
    const Value number = value_plain(base->value);
    if (!value_is_rational(number) || value_sign(number) == 0 ||
        value_bits(number) * fabs((double)exponent.slope) > 1 << 16)
        return STATUS_UNABLE;
    /* Only from there on is the power an integer. */
    if (is_reduced(frame) && (exponent.slope < 0 || read_sign(frame->reader, exponent) < 0))
        return STATUS_UNABLE;
    LOCAL_VALUE(ratio);
    TRY(rational_power(context_of(frame), number, value_word(exponent.slope), &ratio));
    out->varies = true;
    return form_add_wave(out, ratio, 0);
}

static Status read_operation(FormFrame *frame, const Ir *node, Form *out) {
    Context *context = context_of(frame);
    LOCAL_FORM(left);
    LOCAL_FORM(right);
    TRY(read_form(frame, node->children[0], &left));
    TRY(read_form(frame, node->children[1], &right));
    if (node->kind == IR_ADD || node->kind == IR_SUBTRACT) {
        *out = left;
        left = (Form){0};
        return form_add(context, out, ir_operation(node), &right);
    }
    if (node->kind == IR_POWER) {
        if (!right.varies)
            TRY(require_value(frame, node->children[1], &right));
        return !right.is_line          ? STATUS_UNABLE
               : right.line.slope == 0 ? form_power(context, &left, right.line.offset, out)
                                       : read_exponential(frame, node, &left, right.line, out);
    }
    if (node->kind == IR_DIVIDE && (right.varies || is_reduced(frame)))
        return STATUS_UNABLE;
    right.is_line &= node->kind == IR_MULTIPLY;
    TRY(form_multiply(context, &left, &right, out));
    TRY(scale_terms(frame, node, 0, (Form *[]){&left, &right}, out));
    return scale_terms(frame, node, 1, (Form *[]){&left, &right}, out);
}

static Status read_builtin(FormFrame *frame, const Ir *node, Form *out) {
    const Builtin *builtin = node->entry->builtin;
    if (builtin->polynomial == POLYNOMIAL_NOWHERE || node->count != 2)
        return STATUS_UNABLE;
    LOCAL_FORM(top);
    LOCAL_FORM(degree);
    TRY(read_form(frame, node->children[0], &top));
    TRY(read_form(frame, node->children[1], &degree));
    TRY(require_value(frame, node->children[1], &degree));
    if (!degree.is_line || (builtin->polynomial == POLYNOMIAL_FROM_ZERO && !top.is_line))
        return STATUS_UNABLE;
    const bool is_zero =
        builtin->polynomial == POLYNOMIAL_FROM_ZERO && read_sign(frame->reader, top.line) < 0;
    TRY(form_power(context_of(frame), &top, is_zero ? 0 : degree.line.offset, out));
    size_t unused;
    for (int64_t lower = 0; !form_degree(&top, &unused) && lower < degree.line.offset; lower++) {
        LOCAL_FORM(power);
        TRY(form_power(context_of(frame), &top, lower, &power));
        TRY(form_add(context_of(frame), out, ADD, &power));
    }
    return STATUS_OK;
}

static Status read_own_call(FormFrame *frame, const Ir *node, Form *out) {
    const uint32_t position = frame->reader->job->position;
    for (uint32_t i = 0; i < node->count; i++)
        if (i != position && (node->children[i]->kind != IR_LOCAL || node->children[i]->slot != i))
            return STATUS_UNABLE;
    LOCAL_FORM(index);
    TRY(read_form(frame, node->children[position], &index));
    if (!index.is_line || index.line.slope != 1 || index.line.offset >= 0 ||
        index.line.offset < INT32_MIN)
        return STATUS_UNABLE;
    EarlierTerm term = {-index.line.offset, value_word(1)};
    out->varies = true;
    return form_scale_terms(context_of(frame), out, &(Form){.term_count = 1, .terms = &term},
                            MULTIPLY, value_word(1));
}

static Status read_call(FormFrame *frame, const Ir *node, Form *out) {
    const Routine *routine = node->routine;
    if (frame->is_outermost && routine == frame->reader->job->routine)
        return read_own_call(frame, node, out);
    if (routine->is_recursive)
        return STATUS_UNABLE;
    SCOPED(frame_clear)
    FormFrame inner = frame_new(frame->reader, routine->code, routine->frame_size);
    for (uint32_t i = 0; i < node->count; i++)
        TRY(bind_in(&inner, i, frame, node->children[i]));
    TRY(read_form(&inner, routine->body, out));
    out->varies = true; /* so that it is never evaluated */
    return STATUS_OK;
}

typedef struct {
    FormFrame *frame;
    const Ir *loop;
    Form *sum;
} Unrolling;

static Status read_turn(void *state, Value item) {
    const Unrolling *unrolling = state;
    FormFrame *frame = unrolling->frame;
    LOCAL_FORM(part);
    value_replace(&frame->slots[unrolling->loop->children[0]->slot], value_retain(item));
    TRY(read_node(frame, unrolling->loop->children[2], AS_STATEMENT, &part));
    return form_add(context_of(frame), unrolling->sum, ADD, &part);
}

static Status read_loop(FormFrame *frame, const Ir *node, Form *out) {
    if (node->children[0]->kind != IR_BIND || node_varies(frame, node->children[1]))
        return STATUS_UNABLE;
    LOCAL_VALUE(sequence);
    TRY(evaluate_fixed(frame, node->children[1], &sequence));
    if (!value_is_sequence(sequence) || sequence_is_endless(sequence))
        return STATUS_UNABLE;
    return sequence_walk(context_of(frame), sequence, NULL, read_turn,
                         &(Unrolling){frame, node, out});
}

/* `sum mod m` or `sum % m`, as the whole value of a call. */
static Status read_reduced(FormFrame *frame, const Ir *node, Form *out) {
    LOCAL_FORM(modulus);
    TRY(read_form(frame, node->children[1], &modulus));
    TRY(require_value(frame, node->children[1], &modulus));
    const Value number = value_plain(modulus.value);
    if (!value_is_integer(number) || value_sign(number) <= 0)
        return STATUS_UNABLE;
    for (uint32_t i = 0; i < frame->size; i++) /* a form found so far may not be of integers */
        if (frame->forms[i] && !frame->forms[i]->is_line)
            return STATUS_UNABLE;
    frame->reader->reading->modulus = value_retain(number);
    return read_form(frame, node->children[0], out);
}

static Status read_varying(FormFrame *frame, const Ir *node, Role role, Form *out) {
    const Ir *chosen = NULL;
    bool holds;
    switch (node->kind) {
    case IR_LOCAL:
        return frame->forms[node->slot]
                   ? form_add(context_of(frame), out, ADD, frame->forms[node->slot])
                   : STATUS_UNABLE;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_POWER:
        return read_operation(frame, node, out);
    case IR_REMAINDER:
    case IR_MOD:
        return role == AS_WHOLE ? read_reduced(frame, node, out) : STATUS_UNABLE;
    case IR_IF:
        TRY(read_condition(frame, node->children[0], &holds));
        return read_node(frame, node->children[holds ? 1 : 2], role, out);
    case IR_SWITCH:
        TRY(read_switch(frame, node, &chosen));
        return read_node(frame, chosen, role, out);
    case IR_LET:
        TRY(bind_form(frame, node->slot, node->children[0]));
        return read_node(frame, node->children[1], role, out);
    case IR_SCOPE:
        return read_node(frame, node->children[0], role, out);
    case IR_BUILTIN:
        return read_builtin(frame, node, out);
    case IR_CALL:
        return read_call(frame, node, out);
    case IR_TOTAL:
        return node->total == TOTAL_SUM ? read_node(frame, node->children[0], AS_STATEMENT, out)
                                        : STATUS_UNABLE;
    case IR_FOR:
        return read_loop(frame, node, out);
    case IR_YIELD:
        return read_form(frame, node->children[0], out);
    default:
        return node->kind == IR_SEQUENCE && node->count == 0 ? STATUS_OK : STATUS_UNABLE;
    }
}

static Status read_node(FormFrame *frame, const Ir *node, Role role, Form *out) {
    FormReader *reader = frame->reader;
    if (reader->nodes_left == 0 || reader->depth == MOST_DEPTH)
        return STATUS_UNABLE;
    if (--reader->nodes_left % (1 << 14) == 0)
        TRY(context_progress(context_of(frame), "planning", 0, 0));
    const bool varies = node_varies(frame, node);
    if (!varies && role != AS_STATEMENT)
        return read_fixed(frame, node, out);
    if (!varies && !is_reduced(frame) && node->count > 0)
        return form_add_wave(out, value_word(1), 0);
    reader->depth++;
    const Status status = read_varying(frame, node, role, out);
    reader->depth--;
    /* A branch that does not vary is still not to be evaluated through its varying condition. */
    out->varies |= varies;
    return status;
}

static Status read_sum(FormFrame *frame, const Job *job, Form *out) {
    const Range *range = value_range(job->subject);
    Form *variable = start_varying(frame, job->loop->children[0]->slot);
    variable->varies = true;
    variable->is_line = range->first.tag == VALUE_WORD && range->step.tag == VALUE_WORD &&
                        range->count.tag == VALUE_WORD;
    variable->line = (IndexLine){range->step.word, range->first.word};
    TRY(form_add_wave(variable, value_word(1), 1));
    const double plain_nodes = value_to_double(range->count) * job->loop->size;
    frame->reader->nodes_left = (size_t)fmin(plain_nodes / 64 + job->loop->size, MOST_NODES);
    return read_node(frame, job->loop->children[2], AS_STATEMENT, out);
}

static Status read_body(FormFrame *frame, const Job *job, Form *out) {
    Form *index = start_varying(frame, job->position);
    *index = (Form){.varies = true, .is_line = true, .line = {1, 0}};
    TRY(form_add_wave(index, value_word(1), 1));
    frame->reader->at = job->subject.tag == VALUE_WORD ? job->subject.word : INT64_MAX;
    return read_node(frame, job->routine->body, AS_WHOLE, out);
}

Status read_job(const Job *job, Reading *out) {
    *out = (Reading){.after = INT64_MIN, .until = INT64_MAX};
    FormReader reader = {job, out, 0, MOST_NODES - 1, 0};
    const bool is_sum = job->kind == JOB_SUM;
    SCOPED(frame_clear)
    FormFrame frame =
        frame_new(&reader, job->code, is_sum ? job->loop->end_slot : job->routine->frame_size);
    frame.is_outermost = true;
    for (uint32_t i = 0; i < (is_sum ? job->loop->first_slot : job->routine->parameter_count); i++)
        frame.slots[i] = value_retain(job->slots[i]);
    const Status status =
        is_sum ? read_sum(&frame, job, &out->form) : read_body(&frame, job, &out->form);
    /* The plain route meets an error of a sum in its first turn, but that of a call only when it has
     * come back from as deep as it must go. */
    const bool is_error = status == STATUS_UNDEFINED || status == STATUS_USAGE;
    return status == STATUS_OK || status >= STATUS_STOPPED || (is_error && !is_sum) ? status
                                                                                    : STATUS_UNABLE;
}

void reading_clear(Reading *reading) {
    form_clear(&reading->form);
    value_clear(&reading->modulus);
}

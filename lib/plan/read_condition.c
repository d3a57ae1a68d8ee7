/* Conditions on the index. Between the places where some line crosses zero, none of them changes. */
#include "plan/reader.h"

#include "domain/compare.h"
#include "domain/container.h"
#include "domain/rational.h"
#include "kernel/word.h"

static void note_special(FormReader *reader, int128_t index) {
    Reading *reading = reader->reading;
    if (index <= reader->at && index > reading->after)
        reading->after = (int64_t)index;
    if (index >= reader->at && index < reading->until)
        reading->until = (int64_t)index;
}

int read_sign(FormReader *reader, IndexLine line) {
    if (line.slope != 0) {
        const int128_t root = -(int128_t)line.offset / line.slope; /* rounded toward zero */
        note_special(reader, root);
        if (root * line.slope + line.offset != 0)
            note_special(reader, (line.offset < 0) == (line.slope > 0) ? root + 1 : root - 1);
    }
    const int128_t value = (int128_t)line.slope * reader->at + line.offset;
    return (value > 0) - (value < 0);
}

static Status order_of_lines(FormReader *reader, IndexLine left, IndexLine right, int *order) {
    IndexLine difference;
    if (!word_operate(SUBTRACT, left.slope, right.slope, &difference.slope) ||
        !word_operate(SUBTRACT, left.offset, right.offset, &difference.offset))
        return STATUS_UNABLE;
    *order = read_sign(reader, difference);
    return STATUS_OK;
}

static bool is_no_integer(Value value) {
    value = value_plain(value);
    return value.tag != VALUE_NONE && value.tag != VALUE_DEFERRED && !value_is_integer(value);
}

static Status read_comparison(FormFrame *frame, const Ir *node, bool *holds) {
    LOCAL_FORM(left);
    LOCAL_FORM(right);
    int order = 1;
    TRY(read_form(frame, node->children[0], &left));
    TRY(read_form(frame, node->children[1], &right));
    if (left.is_line && right.is_line)
        TRY(order_of_lines(frame->reader, left.line, right.line, &order));
    else if (!orders_ask_equality(node->orders) || !(left.is_line || right.is_line) ||
             !(is_no_integer(left.value) || is_no_integer(right.value)))
        return STATUS_UNABLE;
    *holds = orders_accept(node->orders, order);
    return STATUS_OK;
}

/* The node must be a line. */
static Status order_against(FormFrame *frame, const Ir *node, Value word, int *order) {
    LOCAL_FORM(form);
    TRY(read_form(frame, node, &form));
    return form.is_line && word.tag == VALUE_WORD
               ? order_of_lines(frame->reader, form.line, (IndexLine){0, word.word}, order)
               : STATUS_UNABLE;
}

static Status read_fixed_condition(FormFrame *frame, const Ir *node, bool *holds) {
    LOCAL_VALUE(value);
    TRY(evaluate_fixed(frame, node, &value));
    return value_is_true(frame->reader->job->context, value, holds);
}

static Status read_varying_condition(FormFrame *frame, const Ir *node, bool *holds) {
    int order = 0;
    switch (node->kind) {
    case IR_AND:
    case IR_OR:
        TRY(read_condition(frame, node->children[0], holds));
        return *holds == (node->kind == IR_OR) ? STATUS_OK
                                               : read_condition(frame, node->children[1], holds);
    case IR_NOT:
        TRY(read_condition(frame, node->children[0], holds));
        *holds = !*holds;
        return STATUS_OK;
    case IR_LET:
        TRY(bind_form(frame, node->slot, node->children[0]));
        return read_condition(frame, node->children[1], holds);
    case IR_MATCH:
        *holds = true;
        return node->children[0]->kind == IR_BIND
                   ? bind_form(frame, node->children[0]->slot, node->children[1])
                   : STATUS_UNABLE;
    case IR_IS_FUNCTION:
        *holds = false;
        return frame->forms[node->children[0]->slot] ? STATUS_OK : STATUS_UNABLE;
    case IR_COMPARE:
        return read_comparison(frame, node, holds);
    case IR_FITS:
        if (node->children[1]->constant.tag != VALUE_WORD || node->children[1]->constant.word != 1)
            return STATUS_UNABLE;
        TRY(order_against(frame, node->children[0], node->children[2]->constant, &order));
        *holds = order >= 0;
        return STATUS_OK;
    default:
        TRY(order_against(frame, node, value_word(0), &order));
        *holds = order != 0;
        return STATUS_OK;
    }
}

Status read_condition(FormFrame *frame, const Ir *node, bool *holds) {
    if (!node_varies(frame, node))
        return read_fixed_condition(frame, node, holds);
    return node->walker == IR_TALL ? STATUS_UNABLE : read_varying_condition(frame, node, holds);
}

/* Only the default is read: at a base case there is no form. */
Status read_switch(FormFrame *frame, const Ir *node, const Ir **chosen) {
    const Ir *key = node->children[0];
    uint32_t place = 0;
    while (key->kind == IR_LIST && place + 1 < key->count &&
           !node_varies(frame, key->children[place]))
        place++;
    LOCAL_FORM(form);
    TRY(read_form(frame, key->kind == IR_LIST ? key->children[place] : key, &form));
    if (!form.is_line)
        return STATUS_UNABLE;
    const List *cases = value_list(table_keys(node->children[1]->constant));
    bool is_special = false;
    for (size_t i = 0; i < cases->count; i++) {
        const Value whole = list_at(cases, i);
        const Value constant =
            value_plain(key->kind == IR_LIST ? list_at(value_list(whole), place) : whole);
        int order = 1;
        if (!is_no_integer(constant))
            TRY(constant.tag == VALUE_WORD ? order_of_lines(frame->reader, form.line,
                                                            (IndexLine){0, constant.word}, &order)
                                           : STATUS_UNABLE);
        is_special |= order == 0;
    }
    *chosen = ir_last(node);
    return is_special ? STATUS_UNABLE : STATUS_OK;
}

/* Conditions on the index. Each is the sign of a polynomial, which changes at few places. */
#include "plan/reader.h"

#include "domain/compare.h"
#include "domain/container.h"

void reading_narrow(FormReader *reader, mpz_srcptr last) {
    if (reader->reading->last && mpz_cmp(reader->reading->last, last) <= 0)
        return;
    mpz_ptr kept = pool_integers(reader->store.pool, 1);
    mpz_set(kept, last);
    reader->reading->last = kept;
}

static bool read_sign(FormReader *reader, PolyRatio ratio, unsigned orders) {
    LOCAL_POOL(pool);
    const IntPoly a =
        ratio.bottom.count > 1 ? int_poly_mul(pool, ratio.top, ratio.bottom) : ratio.top;
    const bool holds = orders_accept(orders, mpz_sgn(int_poly_coefficient(a, 0)));
    const SignChanges changes = int_poly_sign_changes(pool, a);
    for (size_t i = 0; i < changes.count; i++) {
        if (orders_accept(orders, int_poly_sign(a, changes.at + i)) == holds)
            continue;
        mpz_ptr last = pool_integers(pool, 1);
        mpz_sub_ui(last, changes.at + i, 1);
        reading_narrow(reader, last);
        break;
    }
    return holds;
}

/* What is linear in the variables of inner loops is least, or greatest, at an end of each. */
static Status extreme(FormReader *reader, Form form, int direction, PolyRatio *out) {
    const FormStore store = reader->store;
    for (size_t loop = reader->inner_count; loop-- > 0;) {
        FormSum sum = {0};
        for (size_t i = 0; i < form.count; i++) {
            const FormTerm *term = &form.terms[i];
            Form part = {term, 1, {.tag = VALUE_NONE}};
            if (term->kind == TERM_INNER && term->unknown == loop)
                TRY(form_multiply(store, form_of_ratio(store, term->factor),
                                  mpz_sgn(term->factor.top.at) == direction
                                      ? reader->inner[loop].most
                                      : reader->inner[loop].least,
                                  &part));
            TRY(form_append(store, &sum, part));
        }
        form = form_of_sum(sum);
    }
    return form_ratio(form, out) ? STATUS_OK : STATUS_UNABLE;
}

Status read_order(FormReader *reader, Form left, unsigned orders, Form right, bool *holds) {
    Form difference;
    PolyRatio least, most;
    TRY(form_add(reader->store, left, SUBTRACT, right, &difference));
    if (form_ratio(difference, &least)) {
        *holds = read_sign(reader, least, orders);
        return STATUS_OK;
    }
    TRY(extreme(reader, difference, -1, &least));
    TRY(extreme(reader, difference, 1, &most));
    if (!orders_ask_equality(orders)) {
        *holds = read_sign(reader, least, orders);
        return *holds == read_sign(reader, most, orders) ? STATUS_OK : STATUS_UNABLE;
    }
    *holds = orders != ORDER_EQUAL;
    return read_sign(reader, least, ORDER_GREATER) || read_sign(reader, most, ORDER_LESS)
               ? STATUS_OK
               : STATUS_UNABLE;
}

Status read_at_least(FormReader *reader, Form form, int64_t least, bool *holds) {
    return read_order(reader, form, ORDER_EQUAL | ORDER_GREATER,
                      least ? form_of_value(reader->store, value_word(least)) : (Form){0}, holds);
}

static bool is_no_number(Value value) {
    value = value_plain(value);
    return value.tag != VALUE_NONE && value.tag != VALUE_DEFERRED && !value_is_rational(value);
}

static Status read_comparison(FormFrame *frame, const Ir *node, bool *holds) {
    FormReader *reader = frame->reader;
    Form left, right;
    Value values[2], truth;
    PolyRatio unused;
    const bool divides = reader->reading->divides;
    TRY(read_form(frame, node->children[0], &left));
    TRY(read_form(frame, node->children[1], &right));
    reader->reading->divides = divides;
    if (form_constant(reader->store, left, &values[0]) &&
        form_constant(reader->store, right, &values[1])) {
        TRY(evaluate_on(frame, node, values, &truth));
        *holds = truth.word;
        return STATUS_OK;
    }
    if (!orders_ask_equality(node->orders) ||
        !(is_no_number(left.value) ? form_ratio(right, &unused)
                                   : is_no_number(right.value) && form_ratio(left, &unused)))
        return read_order(reader, left, node->orders, right, holds);
    *holds = node->orders != ORDER_EQUAL;
    return STATUS_OK;
}

static Status read_fit(FormFrame *frame, const Ir *node, bool *holds) {
    FormReader *reader = frame->reader;
    Form form;
    TRY(read_form(frame, node->children[0], &form));
    TRY(form_add(reader->store, form, SUBTRACT,
                 form_of_value(reader->store, node->children[2]->constant), &form));
    TRY(read_at_least(reader, form, 0, holds));
    if (!*holds || value_sign(node->children[1]->constant) <= 0)
        return value_sign(node->children[1]->constant) > 0 ? STATUS_OK : STATUS_UNABLE;
    TRY(read_remainder(reader, form, node->children[1]->constant, &form));
    return read_order(reader, form, ORDER_EQUAL, (Form){0}, holds);
}

static Status read_varying_condition(FormFrame *frame, const Ir *node, bool *holds) {
    Form form;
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
        TRY(bind_form(frame, node->slot, frame, node->children[0]));
        return read_condition(frame, node->children[1], holds);
    case IR_MATCH:
        *holds = true;
        return node->children[0]->kind == IR_BIND
                   ? bind_form(frame, node->children[0]->slot, frame, node->children[1])
                   : STATUS_UNABLE;
    case IR_IS_FUNCTION:
        *holds = false;
        TRY(read_form(frame, node->children[0], &form));
        return form_is_explicit(form) ? STATUS_OK : STATUS_UNABLE;
    case IR_COMPARE:
        return read_comparison(frame, node, holds);
    case IR_FITS:
        return read_fit(frame, node, holds);
    default:
        TRY(read_form(frame, node, &form));
        return read_order(frame->reader, form, ORDER_LESS | ORDER_GREATER, (Form){0}, holds);
    }
}

Status read_condition(FormFrame *frame, const Ir *node, bool *holds) {
    if (node_varies(frame, node))
        return node->walker == IR_TALL ? STATUS_UNABLE : read_varying_condition(frame, node, holds);
    Value value;
    *frame->reader->budget -= *frame->reader->budget > 0;
    TRY(read_constant(frame, node, &value));
    return value_is_true(frame->reader->store.context, value, holds);
}

static Status fits_case(FormReader *reader, const Form *keys, const Ir *key, Value whole,
                        bool *fits) {
    *fits = true;
    for (uint32_t i = 0; *fits && i < (key->kind == IR_LIST ? key->count : 1); i++) {
        const Value constant = key->kind == IR_LIST ? list_at(value_list(whole), i) : whole;
        if (is_no_number(constant) && form_is_explicit(keys[i]))
            *fits = false;
        else
            TRY(read_order(reader, keys[i], ORDER_EQUAL, form_of_value(reader->store, constant),
                           fits));
    }
    return STATUS_OK;
}

Status read_switch(FormFrame *frame, const Ir *node, const Ir **chosen) {
    FormReader *reader = frame->reader;
    const Ir *key = node->children[0];
    const uint32_t count = key->kind == IR_LIST ? key->count : 1;
    Form *keys = POOL_ARRAY(reader->store.pool, Form, count);
    for (uint32_t i = 0; i < count; i++)
        TRY(read_form(frame, key->kind == IR_LIST ? key->children[i] : key, &keys[i]));
    const Value map = node->children[1]->constant;
    const List *cases = value_list(table_keys(map));
    if (*reader->budget < cases->count / 8)
        return STATUS_UNABLE;
    *reader->budget -= cases->count / 8;
    *chosen = ir_last(node);
    for (size_t i = 0; i < cases->count; i++) {
        bool fits;
        LOCAL_POOL(scratch);
        FormReader brief = *reader;
        Reading narrowed = *reader->reading;
        brief.store.pool = scratch;
        brief.reading = &narrowed;
        TRY(fits_case(&brief, keys, key, list_at(cases, i), &fits));
        if (narrowed.last)
            reading_narrow(reader, narrowed.last);
        if (fits)
            *chosen = node->children[2 + map_find(map, list_at(cases, i)).word];
    }
    return STATUS_OK;
}

/* Sums and the other totals, with their latest part in a register. */
#include "native/translate.h"

void reset_part(const Translator *t) {
    emit_move(t->out, t->total->part.tag, literal(t, VALUE_WORD));
    emit_move(t->out, t->total->part.word, literal(t, gathering_start(t->total->kind)));
}

void start_accumulator(Translator *t, Accumulator *total, const Ir *node, TotalKind kind,
                       Regime regime) {
    CodeListing *out = t->out;
    *total = (Accumulator){kind, emit_room(out, sizeof(Gathering)), 0, emit_variables(out)};
    STORE(t, total->gathering, Gathering, node, address_of(t, node));
    STORE(t, total->gathering, Gathering, outer, t->at->frame);
    STORE(t, total->gathering, Gathering, domain, regime.domain);
    t->total = total;
    reset_part(t);
    if (kind == TOTAL_MEX)
        total->marks = emit_with(out, OP_ADD, EMIT_CALL(out, gathering_open, total->gathering).tag,
                                 offsetof(Total, is_marked));
}

static void join_tag(const Translator *t, Regime regime, Tagged item) {
    if (regime.is_modular)
        emit_move(t->out, t->total->part.tag, emit(t->out, OP_OR, t->total->part.tag, item.tag));
}

/* A last product, and the sum itself, have 128 bits. */
static void add_item(Translator *t, const Ir *source, Regime regime, CodeLabel fail) {
    CodeListing *out = t->out;
    const Accumulator *total = t->total;
    Congruence room;
    const Congruence *congruence = congruence_of(t, regime, &room);
    const CodeLabel full = emit_label(out), done = emit_label(out);
    const bool is_product = source->kind == IR_MULTIPLY && !t->given[0].tag;
    Tagged item = peek_number(t, is_product ? source->children[0] : source, congruence, fail);
    if (is_product) {
        const Tagged left = item, right = peek_number(t, source->children[1], congruence, fail);
        const CodeLabel wide = emit_label(out), narrow = emit_label(out);
        item.tag = emit(out, OP_OR, left.tag, right.tag);
        join_tag(t, regime, item);
        item.word = emit_checked(out, OP_MULTIPLY_OR_JUMP, left.word, right.word, wide);
        emit_jump(out, narrow);
        emit_place(out, wide);
        emit_guard(out,
                   EMIT_CALL(out, gathering_carry, total->gathering, left.word, right.word).tag,
                   fail);
        emit_jump(out, done);
        emit_place(out, narrow);
    } else {
        join_tag(t, regime, item);
    }
    emit_move(out, total->part.word,
              emit_checked(out, OP_ADD_OR_JUMP, total->part.word, item.word, full));
    emit_jump(out, done);
    emit_place(out, full);
    EMIT_CALL(out, gathering_carry, total->gathering, total->part.word, literal(t, 1));
    emit_move(out, total->part.word, item.word);
    emit_place(out, done);
}

static void multiply_by_item(Translator *t, const Ir *source, Regime regime, CodeLabel fail) {
    Congruence room;
    const Congruence *congruence = congruence_of(t, regime, &room);
    const Tagged part = t->total->part, item = peek_number(t, source, congruence, fail);
    Tagged product = operate_on_words(t, MULTIPLY, part, item, congruence, fail);
    product = congruence ? settle(t, product, congruence, false) : product;
    emit_move(t->out, part.tag, product.tag);
    emit_move(t->out, part.word, product.word);
}

Tagged quick_yield(Translator *t, const Ir *node, Regime regime, CodeLabel fail) {
    CodeListing *out = t->out;
    const Ir *source = node->children[0];
    const TotalKind kind = t->total->kind;
    const Operand part = t->total->part.word;
    if (total_is_arithmetic(kind)) {
        (kind == TOTAL_SUM ? add_item : multiply_by_item)(t, source, regime, fail);
    } else if (kind == TOTAL_MIN || kind == TOTAL_MAX) {
        const Operand item = peek_word(t, source, fail);
        emit_guard(out, emit_with(out, OP_UNEQUAL, item, gathering_start(kind)), fail);
        emit_move(out, part, better_word(t, kind, part, item));
    } else if (kind == TOTAL_MEX) {
        const Operand item = peek_word(t, source, fail);
        emit_guard(out, emit_with(out, OP_BELOW, item, MEX_MARKS), fail);
        emit_store(out, REGION_BYTE, emit(out, OP_ADD, t->total->marks, item), 0, literal(t, 1));
    } else if (kind == TOTAL_FIRST) {
        emit_jump(out, fail);
    } else {
        const Tagged item = peek(t, source, NULL, fail);
        emit_guard(out, has_tag_up_to(t, item, VALUE_TRUTH), fail);
        const CodeLabel done = emit_label(out);
        if (kind == TOTAL_COUNT) { /* every number counts, 0 too */
            const Operand counts = emit(out, OP_OR, has_tag(t, item, VALUE_WORD), item.word);
            emit_move(out, part, emit(out, OP_ADD, part, emit_with(out, OP_AND, counts, 1)));
        } else {
            emit_jump_if(
                out, emit_with(out, kind == TOTAL_ANY ? OP_EQUAL : OP_UNEQUAL, item.word, 0), done);
            emit_move(out, part, literal(t, 1));
            fail_with(t, STATUS_DONE);
        }
        emit_place(out, done);
    }
    return nothing(t);
}

/* The value of a total that has needed nothing but its register. */
static Tagged value_of_part(Translator *t, const Accumulator *total, Regime regime,
                            CodeLabel fail) {
    CodeListing *out = t->out;
    const Operand part = total->part.word;
    Congruence room;
    emit_guard(out, LOAD(t, total->gathering, Gathering, domain), fail);
    if (total->kind == TOTAL_ANY || total->kind == TOTAL_ALL)
        return tagged(t, VALUE_TRUTH, emit_with(out, OP_XOR, part, total->kind == TOTAL_ALL));
    if (total->kind > TOTAL_COUNT)
        emit_guard(out, emit_with(out, OP_UNEQUAL, part, gathering_start(total->kind)), fail);
    return regime.is_modular ? settle(t, total->part, congruence_of(t, regime, &room), false)
                             : tagged(t, VALUE_WORD, part);
}

Tagged translate_total(Translator *t, const Ir *node, Regime regime) {
    CodeListing *out = t->out;
    const TotalKind kind = node->total;
    const Regime own = total_is_arithmetic(kind) || kind == TOTAL_FIRST ? regime : eager(t);
    const CodeLabel ended = emit_label(out), slow = emit_label(out), done = emit_label(out);
    const Tagged result = emit_variables(out);
    Accumulator total, *outer = t->total;
    start_accumulator(t, &total, node, kind, own);
    const Protection protection = protect(t);
    translate(t, node->children[0], own);
    emit_move(out, t->status, literal(t, STATUS_OK));
    emit_jump(out, ended);
    on_failure(t, protection);
    t->total = outer;
    emit_guard(out, emit_with(out, OP_EQUAL, t->status, kind >= TOTAL_ANY ? STATUS_DONE : -1),
               slow);
    emit_place(out, ended);
    emit_deliver(out, value_of_part(t, &total, own, slow), result, done);
    emit_place(out, slow);
    emit_deliver(out,
                 checked(t, EMIT_CALL(out, gathering_close, total.gathering, total.part.tag,
                                      total.part.word, regime.domain, t->status)),
                 result, done);
    emit_place(out, done);
    return result;
}

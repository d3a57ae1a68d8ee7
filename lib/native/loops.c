/* `for` and `while`. */
#include "native/translate.h"

#include "builtin/registry.h"
#include "eval/loop.h"

/* A longer loop goes to its walker, which may refuse it; or if it feeds a total, plan it or share it
 * among threads. The walker comes back to machine code for its turns. */
static const int64_t MOST_TURNS_OF_TOTAL = 1 << 15, MOST_TURNS_OF_SINK = (int64_t)1 << 40;

static void go_on_after_continue(Translator *t, Protection protection) {
    on_failure(t, protection);
    emit_jump_if(t->out, emit_with(t->out, OP_EQUAL, t->status, JUMP_CONTINUE), protection.done);
    end_protection(t, protection);
}

static void take_turn(Translator *t, const Ir *node, Tagged item, Regime regime) {
    const Ir *pattern = node->children[0], *body = node->children[2];
    const Protection turn = protect(t);
    if (pattern->kind == IR_BIND) {
        const bool is_borrowed = !(body->writes & slot_bit(pattern->slot));
        if (!is_borrowed)
            retain(t, item);
        release(t, translate_with_slot(t, pattern->slot, item, is_borrowed, body, regime));
    } else {
        const Protection bound = protect(t);
        checked(t, EMIT_CALL(t->out, runtime_unpack, address_of(t, pattern), t->at->frame, item.tag,
                             item.word));
        release(t, translate(t, body, regime));
        const Tagged result = catch_failure(t, bound, nothing(t));
        clear_slots(t, pattern->first_slot, pattern->end_slot);
        checked(t, result);
    }
    go_on_after_continue(t, turn);
}

/* As run_for ends. `done` counts the turns that were begun. */
static void end_loop(Translator *t, const Ir *node, Protection protection, Operand done) {
    CodeListing *out = t->out;
    on_failure(t, protection);
    if (node->catches_break)
        emit_jump_if(out, emit_with(out, OP_EQUAL, t->status, JUMP_BREAK), protection.done);
    const CodeLabel other = emit_label(out);
    if (t->total && total_is_arithmetic(t->total->kind)) {
        const Accumulator *total = t->total;
        emit_jump_if(out, emit_with(out, OP_UNEQUAL, t->status, JUMP_WAITING), other);
        emit_move(out, t->status,
                  EMIT_CALL(out, gathering_defer, total->gathering, total->part.tag,
                            total->part.word, address_of(t, node), done)
                      .word);
        reset_part(t);
    }
    emit_place(out, other);
    emit_jump_if(out, emit(out, OP_AT_MOST, literal(t, STATUS_DONE), t->status), t->failure);
    EMIT_CALL(out, fail_at, address_of(t, node->children[1]), t->at->frame, t->status);
    end_protection(t, protection);
}

/* As evaluate_range_bounds, which takes `sqrt(n)` for its floor. */
static bool ends_at_root(const Ir *range) {
    const Ir *end = range->children[2], *step = range->children[1];
    return end->kind == IR_BUILTIN && end->entry->builtin == &builtin_sqrt &&
           is_simple(end->children[0]) && step->constant.tag == VALUE_WORD &&
           step->constant.word > 0;
}

static bool may_be_endless(const Translator *t) {
    return t->total ? !total_needs_end(t->total->kind) : t->at->sink == 0;
}

static bool is_simple_range(const Translator *t, const Ir *range) {
    const Value step = range->children[1]->constant;
    if (!is_simple(range->children[0]) || !is_simple(range->children[1]))
        return false;
    if (range->count < 3)
        return may_be_endless(t) && step.tag == VALUE_WORD && step.word >= 1 && step.word <= 4;
    return is_simple(range->children[2]) || ends_at_root(range);
}

static Operand last_of_range(Translator *t, const Ir *range, Operand first, CodeLabel fail) {
    CodeListing *out = t->out;
    if (range->count < 3) { /* then it has ENDLESS_TURNS */
        emit_guard(out, emit_with(out, OP_LESS, first, (int64_t)1 << 61), fail);
        return literal(t, INT64_MAX);
    }
    if (!ends_at_root(range))
        return peek_word(t, range->children[2], fail);
    const Operand radicand = peek_word(t, range->children[2]->children[0], fail);
    emit_guard(out, emit(out, OP_AT_MOST, literal(t, 0), radicand), fail);
    return EMIT_CALL(out, word_isqrt, radicand).tag;
}

static void loop_over_range(Translator *t, const Ir *node, Regime regime) {
    CodeListing *out = t->out;
    const Ir *range = node->children[1];
    const CodeLabel slow = emit_label(out), top = emit_label(out), done = emit_label(out);
    const Operand first = peek_word(t, range->children[0], slow);
    const Operand step = peek_word(t, range->children[1], slow);
    emit_guard(out, step, slow);
    const Operand last = last_of_range(t, range, first, slow);
    /* Complementing both ends turns a falling range into a rising one. */
    const Operand sign = emit_with(out, OP_SHIFT_RIGHT, step, 63);
    const Operand low = emit(out, OP_XOR, first, sign), high = emit(out, OP_XOR, last, sign);
    emit_jump_if(out, emit(out, OP_LESS, high, low), done);
    const Operand stride = emit(out, OP_SUBTRACT, emit(out, OP_XOR, step, sign), sign);
    const Operand steps = emit(out, OP_QUOTIENT, emit(out, OP_SUBTRACT, high, low), stride);
    if (!may_be_endless(t))
        emit_guard(
            out,
            emit_with(out, OP_BELOW, steps, t->total ? MOST_TURNS_OF_TOTAL : MOST_TURNS_OF_SINK),
            slow);
    const Operand stop = emit(out, OP_ADD, first, emit(out, OP_MULTIPLY, steps, step));
    const Operand item = emit_copy(out, emit(out, OP_SUBTRACT, first, step));
    const Operand begun = emit_variable(out);
    const Protection whole = protect(t), counted = protect(t);
    const bool ticks_at_once = t->total && total_needs_end(t->total->kind); /* it is short */
    if (ticks_at_once)
        tick(t, emit_with(out, OP_ADD, steps, 1));
    emit_place(out, top);
    emit_move(out, item, emit(out, OP_ADD, item, step));
    if (!ticks_at_once)
        tick(t, literal(t, 1));
    take_turn(t, node, tagged(t, VALUE_WORD, item), regime);
    emit_jump_if(out, emit(out, OP_UNEQUAL, item, stop), top);
    on_failure(t, counted);
    const Operand gone = emit(out, OP_SUBTRACT, emit(out, OP_XOR, item, sign), low);
    emit_move(out, begun, emit_with(out, OP_ADD, emit(out, OP_QUOTIENT, gone, stride), 1));
    end_protection(t, counted);
    end_loop(t, node, whole, begun);
    emit_jump(out, done);
    emit_place(out, slow);
    walk(t, node, regime);
    emit_place(out, done);
}

/* Over `count` words at an address, or if that is 0, over the items of a list. */
static void loop_over_items(Translator *t, const Ir *node, Regime regime, Operand list,
                            Operand words, Operand count) {
    CodeListing *out = t->out;
    const CodeLabel top = emit_label(out);
    const Operand index = emit_copy(out, literal(t, 0));
    const Protection whole = protect(t);
    if (words)
        tick(t, count);
    emit_place(out, top);
    emit_jump_if(out, emit(out, OP_EQUAL, index, count), whole.done);
    const Tagged item =
        words ? tagged(t, VALUE_WORD,
                       emit_load(out, REGION_ITEM,
                                 emit(out, OP_ADD, words, emit_with(out, OP_SHIFT_LEFT, index, 3)),
                                 0))
              : list_item(t, list, index);
    emit_move(out, index, emit_with(out, OP_ADD, index, 1));
    if (!words)
        tick(t, literal(t, 1));
    take_turn(t, node, item, regime);
    emit_jump(out, top);
    end_loop(t, node, whole, index);
}

static bool lists_words(const Ir *source) {
    bool does = source->kind == IR_BUILTIN && source->entry->builtin->list_on_words;
    for (uint32_t i = 0; does && i < source->count; i++)
        does = is_simple(source->children[i]);
    return does;
}

static void loop_over_listed_words(Translator *t, const Ir *node, Regime regime) {
    CodeListing *out = t->out;
    const Ir *source = node->children[1];
    const CodeLabel slow = emit_label(out), done = emit_label(out);
    const Operand room = emit_room(out, MOST_LISTED_WORDS * sizeof(int64_t));
    const Operand count =
        EMIT_CALL(out, source->entry->builtin->list_on_words, peek_arguments(t, source, slow),
                  literal(t, source->count), room)
            .tag;
    emit_guard(out, count, slow);
    const Operand end = emit_with(out, OP_ADD, room, MOST_LISTED_WORDS * sizeof(int64_t));
    loop_over_items(t, node, regime, 0,
                    emit(out, OP_SUBTRACT, end, emit_with(out, OP_SHIFT_LEFT, count, 3)), count);
    emit_jump(out, done);
    emit_place(out, slow);
    walk(t, node, regime);
    emit_place(out, done);
}

/* A list that the body cannot change is only borrowed. */
static void loop_over_container(Translator *t, const Ir *node, Regime regime) {
    CodeListing *out = t->out;
    const Ir *source = node->children[1];
    const bool borrows = is_simple(source) && !(node->writes & source->reads);
    const CodeLabel slow = emit_label(out), is_list = emit_label(out), done = emit_label(out);
    const Tagged sequence =
        borrows ? peek(t, source, NULL, slow) : translate_held(t, source, regime);
    const Operand list = emit_copy(out, sequence.word);
    emit_jump_if(out, has_tag(t, sequence, VALUE_LIST), is_list);
    const Tagged keys = EMIT_CALL(out, runtime_keys, sequence.tag, sequence.word);
    emit_guard(out, keys.tag, slow);
    emit_move(out, list, keys.word);
    emit_place(out, is_list);
    const Protection held = protect(t);
    loop_over_items(t, node, regime, list, 0, LOAD(t, list, List, count));
    const Tagged result = catch_failure(t, held, nothing(t));
    if (!borrows)
        EMIT_CALL(out, runtime_release, sequence.word);
    checked(t, result);
    emit_jump(out, done);
    emit_place(out, slow);
    if (borrows) {
        walk(t, node, regime);
    } else if (t->total) {
        const Tagged rest =
            EMIT_CALL(out, gathering_loop, t->total->gathering, t->total->part.tag,
                      t->total->part.word, address_of(t, node), sequence.tag, sequence.word);
        reset_part(t);
        checked(t, rest);
    } else {
        checked(t, EMIT_CALL(out, loop_over_value, address_of(t, node), t->at->frame, regime.domain,
                             sequence.tag, sequence.word));
    }
    emit_place(out, done);
}

static void cover(Translator *t, const Ir *node, Regime regime, unsigned turns) {
    t->has_loops = true;
    const unsigned sink = t->total ? t->total->kind : t->at->sink;
    t->findings->covers(t->findings->state, node,
                        sink | turns | (regime.is_modular ? SETTING_MODULAR : 0));
}

Tagged translate_for(Translator *t, const Ir *node, Regime regime) {
    const Ir *source = node->children[1];
    if (source->kind == IR_GENERATOR || node->was_planned ||
        (source->kind == IR_RANGE && !is_simple_range(t, source)))
        return walk(t, node, regime);
    cover(t, node, regime, SETTING_TURNS);
    if (source->kind == IR_RANGE) {
        loop_over_range(t, node, regime);
    } else {
        if (lists_words(source) || is_simple(source))
            cover(t, node->children[2], regime, 0);
        (lists_words(source) ? loop_over_listed_words : loop_over_container)(t, node, regime);
    }
    return nothing(t);
}

Tagged translate_while(Translator *t, const Ir *node, Regime regime, Operand turns) {
    CodeListing *out = t->out;
    const CodeLabel top = emit_label(out);
    const Operand done = turns ? emit_copy(out, LOAD(t, turns, WordTurns, progress.done)) : 0;
    if (!turns)
        cover(t, node, regime, SETTING_TURNS);
    const Protection whole = protect(t);
    emit_place(out, top);
    tick(t, literal(t, 1));
    emit_jump_if(out, emit_with(out, OP_EQUAL, translate_condition(t, node->children[0]), 0),
                 whole.done);
    const Protection turn = protect(t);
    release(t, translate(t, node->children[1], regime));
    go_on_after_continue(t, turn);
    if (turns) {
        emit_move(out, done, emit_with(out, OP_ADD, done, 1));
        STORE(t, turns, WordTurns, progress.done, done);
    }
    emit_jump(out, top);
    on_failure(t, whole);
    emit_jump_if(out, emit_with(out, OP_EQUAL, t->status, JUMP_BREAK), whole.done);
    end_protection(t, whole);
    return nothing(t);
}

/* The walker has made sure of a first turn. The turns are counted and ticked by the stretch, which is
 * one turn if that may be long. */
Tagged translate_turns(Translator *t, const Ir *node, Regime regime, Operand turns) {
    CodeListing *out = t->out;
    const CodeLabel stretch = emit_label(out), top = emit_label(out);
    const Value known = node->children[1]->children[1]->constant;
    const Operand step =
        known.tag == VALUE_WORD ? literal(t, known.word) : LOAD(t, turns, WordTurns, step);
    const Operand item = emit_variable(out), left = emit_variable(out);
    emit_place(out, stretch);
    const Operand done = LOAD(t, turns, WordTurns, progress.done);
    const Operand rest = emit(out, OP_SUBTRACT, LOAD(t, turns, WordTurns, end), done);
    const Operand most = literal(t, node->children[2]->is_plain ? TURNS_PER_TICK : 1);
    emit_move(out, left, most);
    const CodeLabel is_full = emit_label(out);
    emit_jump_if(out, emit(out, OP_BELOW, most, rest), is_full);
    emit_move(out, left, rest);
    emit_place(out, is_full);
    emit_move(
        out, item,
        emit(out, OP_ADD, LOAD(t, turns, WordTurns, first), emit(out, OP_MULTIPLY, done, step)));
    tick(t, left);
    STORE(t, turns, WordTurns, progress.done, emit(out, OP_ADD, done, left));
    const Protection protection = protect(t);
    emit_place(out, top);
    emit_move(out, left, emit_with(out, OP_SUBTRACT, left, 1));
    take_turn(t, node, tagged(t, VALUE_WORD, item), regime);
    emit_move(out, item, emit(out, OP_ADD, item, step));
    emit_jump_if(out, left, top);
    emit_jump_if(out,
                 emit(out, OP_UNEQUAL, LOAD(t, turns, WordTurns, progress.done),
                      LOAD(t, turns, WordTurns, end)),
                 stretch);
    on_failure(t, protection);
    STORE(t, turns, WordTurns, progress.done,
          emit(out, OP_SUBTRACT, LOAD(t, turns, WordTurns, progress.done), left));
    end_protection(t, protection);
    return nothing(t);
}

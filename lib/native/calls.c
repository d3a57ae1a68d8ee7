/* Calls of routines and of function values. A routine that is not recursive runs in line. One that is
 * goes through finish_call, which keeps the memo and the depth, unless a dense cell has its value. */
#include "native/translate.h"

#include "eval/call.h"
#include "eval/function.h"

enum { MOST_PARAMETERS = 16 };

const Callable *likely_callable(const Translator *t, const Ir *node) {
    if (node->kind == IR_FUNCTION)
        return node->callable;
    if (node->kind == IR_LOCAL)
        return node->slot < TRACKED_SLOTS ? t->at->likely[node->slot] : NULL;
    const FunctionValue *function = value_function(node->constant);
    return function ? function->callable : NULL;
}

typedef struct {
    const Ir *node;
    const Routine *routine;
    bool is_tail;
    Tagged arguments[MOST_PARAMETERS]; /* owned */
    const Callable *likely[MOST_PARAMETERS];
} NativeCall;

/* Those from `index` on. */
static void evaluate_arguments(Translator *t, NativeCall *call, Regime regime, uint32_t index) {
    const bool is_applied = call->node->kind == IR_APPLY;
    if (is_applied + index == call->node->count)
        return;
    const Ir *source = call->node->children[is_applied + index];
    call->likely[index] = likely_callable(t, source);
    call->arguments[index] =
        is_applied ? translate(t, source, eager(t)) : translate_held(t, source, regime);
    const Protection protection = protect(t);
    evaluate_arguments(t, call, regime, index + 1);
    on_failure(t, protection);
    release(t, call->arguments[index]);
    end_protection(t, protection);
}

static Operand fill_slots(const Translator *t, const NativeCall *call) {
    const Routine *routine = call->routine;
    const Operand slots = emit_room(t->out, routine->frame_size * sizeof(Value));
    for (uint32_t i = 0; i < routine->frame_size; i++)
        store_value(t, slots, i, i < routine->parameter_count ? call->arguments[i] : nothing(t));
    return slots;
}

/* Where an error with no place is shown. A tail call has gone by then. */
static Operand place_of(const Translator *t, const NativeCall *call) {
    return address_of(t, call->is_tail ? NULL : call->node);
}

/* Past a few routines, it is looked up for each call. */
static Operand record_of(Translator *t, const Routine *routine) {
    size_t i = 0;
    while (i < MOST_RECORDS && t->recorded[i] && t->recorded[i] != routine)
        i++;
    if (i == MOST_RECORDS)
        return EMIT_CALL(t->out, runtime_record, t->machine, address_of(t, routine)).tag;
    t->recorded[i] = routine;
    const Label unknown = emit_label(t->out), done = emit_label(t->out);
    emit_guard(t->out, t->records[i], unknown);
    emit_jump(t->out, done);
    emit_place(t->out, unknown);
    emit_move(t->out, t->records[i], LOAD(t, t->machine, Machine, latest_record));
    emit_jump_if(
        t->out,
        emit(t->out, OP_EQUAL, LOAD(t, t->records[i], Record, subject), address_of(t, routine)),
        done);
    emit_move(t->out, t->records[i],
              EMIT_CALL(t->out, runtime_record, t->machine, address_of(t, routine)).tag);
    emit_place(t->out, done);
    return t->records[i];
}

/* As memo_cell. Goes to `hit` with the cell, or else goes on. */
static void look_in_table(const Translator *t, const NativeCall *call, Operand table, Operand cell,
                          Label hit) {
    Listing *out = t->out;
    const Label miss = emit_label(out);
    Operand row = emit_with(out, OP_ADD, table, offsetof(MemoTable, dense));
    for (uint32_t i = 0; i < call->routine->parameter_count; i++) {
        const Operand index = call->arguments[i].word;
        const bool is_last = i + 1 == call->routine->parameter_count;
        emit_jump_if(
            out,
            emit_with(out, OP_EQUAL, emit(out, OP_BELOW, index, LOAD(t, row, DenseRow, count)), 0),
            miss);
        row =
            emit(out, OP_ADD, LOAD(t, row, DenseRow, cells),
                 emit_with(out, OP_MULTIPLY, index, is_last ? sizeof(int64_t) : sizeof(DenseRow)));
    }
    emit_move(out, cell, emit_load(out, REGION_ITEM, row, 0));
    emit_jump_if(out, cell, hit);
    emit_place(out, miss);
}

static void look_in_memo(Translator *t, const NativeCall *call, Regime regime, Tagged result,
                         Label done) {
    Listing *out = t->out;
    const uint32_t count = call->routine->parameter_count;
    if (count == 0 || count > MOST_DENSE_ARGUMENTS)
        return;
    const Operand record = record_of(t, call->routine);
    const Label hit = emit_label(out), exact = emit_label(out), miss = emit_label(out);
    const Operand cell = emit_variable(out);
    for (uint32_t i = 0; i < count; i++)
        emit_guard(out, has_tag(t, call->arguments[i], VALUE_WORD), miss);
    if (regime.is_modular) {
        const Operand table = LOAD(t, record, Record, memo.others);
        emit_jump_if(out, emit_with(out, OP_EQUAL, table, 0), exact);
        const Operand kind = emit_load(out, REGION_BYTE, table, offsetof(MemoTable, key.kind));
        emit_guard(out, emit_with(out, OP_EQUAL, kind, DOMAIN_RESIDUE), exact);
        emit_guard(out,
                   emit(out, OP_EQUAL, LOAD(t, table, MemoTable, key.first),
                        LOAD(t, regime.domain, Domain, key.first)),
                   exact);
        emit_guard(out,
                   emit(out, OP_EQUAL, LOAD(t, table, MemoTable, key.second),
                        LOAD(t, regime.domain, Domain, key.second)),
                   exact);
        look_in_table(t, call, table, cell, hit);
    }
    emit_place(out, exact);
    const Operand table = LOAD(t, record, Record, memo.exact);
    emit_guard(out, table, miss);
    look_in_table(t, call, table, cell, hit);
    emit_jump(out, miss);
    emit_place(out, hit);
    emit_store(out, REGION_BYTE, t->machine, offsetof(Machine, memos.was_used), literal(t, true));
    emit_deliver(out,
                 (Tagged){emit_with(out, OP_AND, cell, (1 << CELL_TAG_BITS) - 1),
                          emit_with(out, OP_SHIFT_RIGHT, cell, CELL_TAG_BITS)},
                 result, done);
    emit_place(out, miss);
}

static Tagged call_in_line(Translator *t, const NativeCall *call, Regime regime) {
    Listing *out = t->out;
    const Routine *routine = call->routine;
    Activation *caller = t->at, callee = {.slots = fill_slots(t, call)};
    Accumulator *total = t->total;
    callee.frame = new_frame(t, callee.slots, address_of(t, routine->code));
    callee.takes_tail = call->is_tail && caller->takes_tail;
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        callee.likely[i] = call->likely[i];
        if (!(routine->moved & slot_bit(i)))
            callee.known[i] = call->arguments[i];
    }
    t->at = &callee;
    t->total = NULL;
    t->findings->covers(t->findings->state, routine->body, regime.is_modular ? SETTING_MODULAR : 0);
    const Protection protection = protect(t);
    const Tagged result = emit_variables(out), value = translate(t, routine->body, regime);
    clear_slots(t, 0, routine->frame_size);
    emit_deliver(out, value, result, protection.done);
    on_failure(t, protection);
    EMIT_CALL(out, runtime_clear_slots, callee.slots, literal(t, routine->frame_size));
    if (!callee.takes_tail)
        emit_deliver(out,
                     checked(t, EMIT_CALL(out, runtime_leave_call, place_of(t, call), caller->frame,
                                          regime.domain, t->status)),
                     result, protection.done);
    end_protection(t, protection);
    t->at = caller;
    t->total = total;
    return result;
}

static bool is_changed_by_loop(const Routine *routine, uint32_t parameter) {
    return !(routine->invariants & ~routine->moved & slot_bit(parameter));
}

/* Only scalars go round: the walker's loop watches over the rest. */
static void go_round_again(const Translator *t, const NativeCall *call) {
    const Label leave = emit_label(t->out);
    emit_guard(t->out, t->tail.may_loop, leave);
    for (uint32_t i = 0; i < call->routine->parameter_count; i++)
        if (is_changed_by_loop(call->routine, i))
            emit_guard(t->out, has_tag_up_to(t, call->arguments[i], VALUE_RESIDUE), leave);
    for (uint32_t i = 0; i < call->routine->parameter_count; i++) {
        if (!is_changed_by_loop(call->routine, i))
            release(t, call->arguments[i]);
        emit_move(t->out, t->tail.next[i].tag, call->arguments[i].tag);
        emit_move(t->out, t->tail.next[i].word, call->arguments[i].word);
    }
    fail_with(t, JUMP_AGAIN);
    emit_place(t->out, leave);
}

static Tagged make_call(Translator *t, const NativeCall *call, Regime regime) {
    Listing *out = t->out;
    const Routine *routine = call->routine;
    if (!routine->is_recursive && routine->body->size < t->nodes_left)
        return call_in_line(t, call, regime);
    t->findings->calls(t->findings->state, routine, regime.is_modular ? SETTING_MODULAR : 0);
    const Label done = emit_label(out);
    const Tagged result = emit_variables(out);
    const bool leaves = call->is_tail && t->at->takes_tail && call->node->kind == IR_CALL;
    if (routine->is_recursive && !(leaves && routine->only_loops))
        look_in_memo(t, call, regime, result, done);
    if (leaves && routine == t->tail.routine)
        go_round_again(t, call);
    const Operand slots = fill_slots(t, call);
    const Tagged value =
        leaves ? EMIT_CALL(out, runtime_tail_call, t->machine, address_of(t, routine), slots)
               : EMIT_CALL(out, finish_call, place_of(t, call), t->at->frame, regime.domain,
                           address_of(t, routine), slots);
    emit_deliver(out, checked(t, value), result, done);
    emit_place(out, done);
    return result;
}

static bool is_small(const Routine *routine) {
    return routine->parameter_count <= MOST_PARAMETERS && routine->frame_size <= TRACKED_SLOTS;
}

Tagged translate_call(Translator *t, const Ir *node, Regime regime) {
    if (!is_small(node->routine))
        return walk(t, node, regime);
    NativeCall call = {.node = node, .routine = node->routine, .is_tail = node->is_tail};
    evaluate_arguments(t, &call, regime, 0);
    return make_call(t, &call, regime);
}

/* The function that was seen there is called directly, for as long as it stays the same. */
Tagged translate_apply(Translator *t, const Ir *node, Regime regime) {
    Listing *out = t->out;
    const Ir *source = node->children[0];
    const Callable *callable = source->kind <= IR_LOCAL ? likely_callable(t, source) : NULL;
    NativeCall call = {.node = node};
    for (uint32_t i = 0; callable && i < callable->count; i++)
        if (callable->routines[i]->arity == node->count - 1)
            call.routine = callable->routines[i];
    if (!call.routine || !is_small(call.routine) || node->writes & source->reads ||
        (node->is_tail && !call.routine->is_recursive && call.routine->body->size >= t->nodes_left))
        return walk(t, node, regime);
    call.is_tail = node->is_tail && !call.routine->is_recursive;
    const Label other = emit_label(out), done = emit_label(out);
    const Tagged result = emit_variables(out), function = peek(t, source, NULL, other);
    emit_guard(out, has_tag(t, function, VALUE_OBJECT), other);
    emit_guard(out,
               emit(out, OP_EQUAL, LOAD(t, function.word, Object, type),
                    address_of(t, &function_value_type)),
               other);
    emit_guard(out,
               emit(out, OP_EQUAL, LOAD(t, function.word, FunctionValue, callable),
                    address_of(t, callable)),
               other);
    evaluate_arguments(t, &call, regime, 0);
    const Operand captures =
        emit_with(out, OP_ADD, function.word, offsetof(FunctionValue, captures));
    for (uint32_t i = call.routine->arity; i < call.routine->parameter_count; i++)
        retain(t, call.arguments[i] = load_value(t, captures, i - call.routine->arity));
    emit_deliver(out, make_call(t, &call, regime), result, done);
    emit_place(out, other);
    emit_deliver(out, walk(t, node, regime), result, done);
    emit_place(out, done);
    return result;
}

/* NULL unless the node has such a call. */
static const Routine *looping_routine(const Ir *body, const Ir *node, int64_t *nodes_left) {
    if (node->kind == IR_CALL && node->is_tail && node->routine->body == body)
        return node->routine;
    const Routine *routine = NULL;
    for (uint32_t i = 0; !routine && !node->is_plain && i < node->count && --*nodes_left > 0; i++)
        routine = looping_routine(body, node->children[i], nodes_left);
    return routine;
}

/* Brent's way to find a circle: each turn is compared with the latest whose number is a power of 2.
 * The walkers then find it again, and say so. */
static void watch_for_circle(const Translator *t, const Operand *marks, Operand turns) {
    Listing *out = t->out;
    const Routine *routine = t->tail.routine;
    const Label same = emit_label(out), fresh = emit_label(out), mark = emit_label(out),
                done = emit_label(out);
    Operand difference = literal(t, 0);
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        if (is_changed_by_loop(routine, i))
            difference =
                emit(out, OP_OR, difference, emit(out, OP_XOR, t->tail.next[i].word, marks[i]));
    emit_guard(out, difference, same);
    emit_jump(out, fresh);
    emit_place(out, same);
    emit_store(out, REGION_BYTE, t->machine, offsetof(Machine, avoids_tier), literal(t, true));
    emit_move(out, t->tail.may_loop, literal(t, false));
    emit_place(out, fresh);
    const Operand before = emit_copy(out, turns);
    emit_move(out, turns, emit_with(out, OP_ADD, turns, 1));
    emit_guard(out, emit(out, OP_AND, turns, before), mark);
    emit_jump(out, done);
    emit_place(out, mark);
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        emit_move(out, marks[i], t->tail.next[i].word);
    emit_place(out, done);
}

/* The caller keeps the arguments as the key of its memo, so they are put back at the end. */
Tagged translate_entry(Translator *t, const Ir *node, Regime regime) {
    Listing *out = t->out;
    const Routine *routine = looping_routine(node, node, &(int64_t){t->nodes_left});
    if (!routine || routine->parameter_count > MOST_GIVEN)
        return translate(t, node, regime);
    const Label top = emit_label(out), leave = emit_label(out);
    const Operand turns = emit_copy(out, literal(t, 0));
    Operand marks[MOST_GIVEN] = {0};
    t->tail.routine = routine;
    t->tail.may_loop = emit_copy(out, literal(t, true));
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        t->tail.first[i] = load_slot(t, i);
        t->tail.next[i] = emit_variables(out);
        marks[i] = emit_copy(out, t->tail.first[i].word);
        if (is_changed_by_loop(routine, i))
            emit_move(out, t->tail.may_loop,
                      emit(out, OP_AND, t->tail.may_loop,
                           has_tag_up_to(t, t->tail.first[i], VALUE_RESIDUE)));
    }
    const Protection whole = protect(t), turn = protect(t);
    emit_place(out, top);
    const Tagged value = translate(t, node, regime);
    on_failure(t, turn);
    emit_guard(out, emit_with(out, OP_EQUAL, t->status, JUMP_AGAIN), t->failure);
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        if (is_changed_by_loop(routine, i))
            store_value(t, t->at->slots, i, t->tail.next[i]);
    watch_for_circle(t, marks, turns);
    tick(t);
    emit_jump(out, top);
    end_protection(t, turn);
    const Tagged result = catch_failure(t, whole, value);
    emit_jump_if(out, emit_with(out, OP_EQUAL, turns, 0), leave);
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        if (is_changed_by_loop(routine, i))
            store_value(t, t->at->slots, i, t->tail.first[i]);
    emit_place(out, leave);
    return result;
}

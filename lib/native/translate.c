/* Choosing the way for each node, and the nodes that only steer. */
#include "native/translate.h"

#include "eval/call.h"

/* The time to compile grows with this. */
enum { MOST_NODES = 600 };

static bool reaches_yield(const Ir *node) {
    while (node->kind == IR_FOR || node->kind == IR_LET || node->kind == IR_SCOPE ||
           node->kind == IR_IF)
        node = node->kind == IR_IF ? node->children[1] : ir_last(node);
    return node->kind == IR_YIELD ||
           (node->kind == IR_SEQUENCE && node->count > 0 && reaches_yield(ir_last(node)));
}

static bool has_no_value(const Ir *node) {
    if (node->kind == IR_IF)
        return has_no_value(node->children[1]) && has_no_value(node->children[2]);
    if (node->kind == IR_SEQUENCE || node->kind == IR_LET || node->kind == IR_SCOPE)
        return node->count == 0 || has_no_value(ir_last(node));
    return node->kind >= IR_FOR && !(node->kind == IR_UPDATE && node->change == CHANGE_POP);
}

/* `given` is an address, or 0. */
static Tagged hand_over(Translator *t, const Ir *node, Regime regime, Operand given) {
    const Accumulator *total = t->total;
    if (!total || !reaches_yield(node))
        return checked(t, EMIT_CALL(t->out, runtime_walk, address_of(t, node), t->at->frame,
                                    regime.domain, given));
    const Tagged result = EMIT_CALL(t->out, gathering_walk, total->gathering, total->part.tag,
                                    total->part.word, address_of(t, node), regime.domain, given);
    reset_part(t);
    return checked(t, result);
}

Tagged walk(Translator *t, const Ir *node, Regime regime) {
    return hand_over(t, node, regime, literal(t, 0));
}

/* As the node's walker would evaluate it. */
static Tagged translate_child(Translator *t, const Ir *node, uint32_t index, Regime regime) {
    const Ir *child = node->children[index];
    switch (node->kind) {
    case IR_YIELD:
        return (t->total ? total_is_arithmetic(t->total->kind) : regime.is_modular)
                   ? translate(t, child, regime)
                   : translate_held(t, child, regime);
    case IR_UPDATE:
        return index + 1 < node->count ? translate(t, child, eager(t))
                                       : translate_held(t, child, regime);
    case IR_STORE:
    case IR_BUILTIN:
        return translate_held(t, child, regime);
    case IR_FLOOR_DIVIDE:
        return translate(t, child, regime.is_modular ? eager(t) : regime);
    default:
        return translate(t, child,
                         node->kind <= IR_DIVIDE || node->kind == IR_POWER ? regime : eager(t));
    }
}

/* The walkers of `//` and of an index look at one child before they evaluate the other. */
static void check_first(Translator *t, const Ir *node, CodeLabel fail) {
    if (node->kind == IR_FLOOR_DIVIDE)
        peek_word(t, node->children[1], fail);
    else if (node->kind == IR_INDEX)
        emit_guard(t->out, has_tag(t, peek(t, node->children[0], NULL, fail), VALUE_LIST), fail);
}

Tagged translate_operation(Translator *t, const Ir *node, Regime regime, QuickWay quick) {
    CodeListing *out = t->out;
    const CodeLabel slow = emit_label(out), done = emit_label(out);
    const Tagged result = emit_variables(out);
    const uint32_t first = node->kind == IR_INDEX;
    uint32_t end = node->count;
    while (end > 0 && is_simple(node->children[end - 1]))
        end--;
    Tagged kept[MOST_GIVEN], given[MOST_GIVEN] = {{0}};
    for (uint32_t i = first; i < end; i++)
        kept[i] = (Tagged){emit_copy(out, literal(t, VALUE_NONE)), emit_copy(out, literal(t, 0))};
    if (end > 0)
        check_first(t, node, slow);
    for (uint32_t i = first; i < end; i++) {
        given[i] = translate_child(t, node, i, regime);
        emit_move(out, kept[i].tag, given[i].tag);
        emit_move(out, kept[i].word, given[i].word);
        emit_guard(out, has_tag_up_to(t, given[i], VALUE_RESIDUE), slow);
    }
    t->parent = node;
    t->given = given;
    emit_deliver(out, quick(t, node, regime, slow), result, done);
    t->parent = NULL;
    emit_place(out, slow);
    const Operand values = end > 0 ? emit_room(out, node->count * sizeof(Value)) : literal(t, 0);
    for (uint32_t i = 0; end > 0 && i < node->count; i++)
        store_value(t, values, i, i >= first && i < end ? kept[i] : nothing(t));
    emit_deliver(out, hand_over(t, node, regime, values), result, done);
    emit_place(out, done);
    return result;
}

Tagged translate_held(Translator *t, const Ir *node, Regime regime) {
    CodeListing *out = t->out;
    if (!regime.is_modular || node->hold == HOLD_EXACT)
        return translate(t, node, node->hold == HOLD_BUILT ? regime : eager(t));
    const CodeLabel slow = emit_label(out), done = emit_label(out);
    const Tagged result = emit_variables(out);
    if (is_simple(node)) {
        emit_deliver(out, scalar_held(t, node, regime, slow), result, done);
    } else if (node->hold != HOLD_INFECTED) {
        const Protection protection = protect(t);
        emit_deliver(out, translate(t, node, regime), result, done);
        on_failure(t, protection);
        emit_deliver(out, checked(t, EMIT_CALL(out, failure_for_holding, t->context, t->status)),
                     result, done);
    }
    emit_place(out, slow);
    emit_deliver(out,
                 checked(t, EMIT_CALL(out, runtime_walk_held, address_of(t, node), t->at->frame,
                                      regime.domain)),
                 result, done);
    emit_place(out, done);
    return result;
}

Operand translate_condition(Translator *t, const Ir *node) {
    CodeListing *out = t->out;
    const CodeLabel slow = emit_label(out), other = emit_label(out), done = emit_label(out);
    const Operand truth = emit_variable(out);
    const bool is_quick = is_simple(node) && t->nodes_left > 0;
    Tagged value = is_quick ? peek(t, node, NULL, slow) : translate(t, node, eager(t));
    emit_guard(out, has_tag_up_to(t, value, VALUE_TRUTH), is_quick ? slow : other);
    emit_move(out, truth, value.word);
    emit_jump(out, done);
    emit_place(out, is_quick ? slow : other);
    value = is_quick ? walk(t, node, eager(t)) : value;
    emit_move(out, truth,
              checked(t, EMIT_CALL(out, truth_of, address_of(t, node), t->at->frame, value.tag,
                                   value.word))
                  .word);
    emit_place(out, done);
    return truth;
}

static Tagged translate_connective(Translator *t, const Ir *node) {
    CodeListing *out = t->out;
    const CodeLabel done = emit_label(out);
    const Operand first = translate_condition(t, node->children[0]);
    if (node->kind == IR_NOT)
        return tagged(t, VALUE_TRUTH, emit_with(out, OP_EQUAL, first, 0));
    const Operand truth = emit_copy(out, literal(t, node->kind == IR_OR));
    emit_jump_if(out, emit_with(out, node->kind == IR_OR ? OP_UNEQUAL : OP_EQUAL, first, 0), done);
    emit_move(out, truth, emit_with(out, OP_UNEQUAL, translate_condition(t, node->children[1]), 0));
    emit_place(out, done);
    return tagged(t, VALUE_TRUTH, truth);
}

static Tagged translate_if(Translator *t, const Ir *node, Regime regime) {
    CodeListing *out = t->out;
    const CodeLabel otherwise = emit_label(out), done = emit_label(out);
    const Tagged result = emit_variables(out);
    emit_jump_if(out, emit_with(out, OP_EQUAL, translate_condition(t, node->children[0]), 0),
                 otherwise);
    emit_deliver(out, translate(t, node->children[1], regime), result, done);
    emit_place(out, otherwise);
    emit_deliver(out, translate(t, node->children[2], regime), result, done);
    emit_place(out, done);
    return result;
}

/* The base cases are left to the walker. */
static Tagged translate_switch(Translator *t, const Ir *node, Regime regime) {
    CodeListing *out = t->out;
    const CodeLabel base_case = emit_label(out), done = emit_label(out);
    const Tagged result = emit_variables(out), cases = peek(t, node->children[1], NULL, base_case);
    const Operand key = peek_word(t, node->children[0], base_case);
    const Tagged found = EMIT_CALL(out, runtime_contains, cases.tag, cases.word, key);
    emit_jump_if(out, found.word, base_case);
    emit_deliver(out, translate(t, ir_last(node), regime), result, done);
    emit_place(out, base_case);
    emit_deliver(out, walk(t, node, regime), result, done);
    emit_place(out, done);
    return result;
}

static void unbind(const Translator *t, uint32_t slot, Tagged value, bool is_borrowed) {
    int64_t tag;
    if (!is_borrowed)
        clear_slots(t, slot, slot + 1);
    else if (!operand_is_constant(t->out, value.tag, &tag))
        store_value(t, t->at->slots, slot, nothing(t));
}

Tagged translate_with_slot(Translator *t, uint32_t slot, Tagged value, bool is_borrowed,
                           const Ir *body, Regime regime) {
    store_value(t, t->at->slots, slot, value);
    if (slot < TRACKED_SLOTS && !(body->writes & slot_bit(slot)))
        t->at->known[slot] = value;
    const Protection protection = protect(t);
    const Tagged result = translate(t, body, regime);
    unbind(t, slot, value, is_borrowed);
    on_failure(t, protection);
    unbind(t, slot, value, is_borrowed);
    end_protection(t, protection);
    if (slot < TRACKED_SLOTS)
        t->at->known[slot] = (Tagged){0};
    return result;
}

static void note_function(const Translator *t, const Ir *node) {
    const Callable *callable = likely_callable(t, node->children[0]);
    if (callable && node->slot < TRACKED_SLOTS)
        t->at->likely[node->slot] = callable;
}

/* The slot of an IR_ONCE must be left empty. */
static Tagged translate_scope(Translator *t, const Ir *node, Regime regime) {
    const Protection protection = protect(t);
    const Tagged result = catch_failure(t, protection, translate(t, node->children[0], regime));
    EMIT_CALL(t->out, runtime_clear_slots,
              emit_with(t->out, OP_ADD, t->at->slots, (int64_t)(node->first_slot * sizeof(Value))),
              literal(t, node->end_slot - node->first_slot));
    return checked(t, result);
}

static Tagged translate_block(Translator *t, const Ir *node, Regime regime) {
    Activation *at = t->at;
    const Operand frame = at->frame, place = address_of(t, node);
    const unsigned sink = at->sink;
    Accumulator *total = t->total;
    const Operand patience = EMIT_CALL(t->out, block_enter, place, frame, regime.domain).tag;
    at->frame = sink ? new_frame(t, at->slots, LOAD(t, frame, Frame, code)) : frame;
    at->sink = 0;
    t->total = NULL;
    const Protection protection = protect(t);
    const Tagged result = catch_failure(t, protection, translate(t, node->children[0], regime));
    at->frame = frame;
    at->sink = sink;
    t->total = total;
    return checked(t, EMIT_CALL(t->out, block_leave, place, frame, regime.domain, patience,
                                result.tag, result.word));
}

static Tagged translate_sequence(Translator *t, const Ir *node, Regime regime) {
    Tagged result = nothing(t);
    for (uint32_t i = 0; i < node->count; i++) {
        release(t, result);
        result = translate(t, node->children[i], regime);
    }
    return result;
}

static Tagged translate_jump(Translator *t, const Ir *node, Regime regime) {
    if (node->kind == IR_RETURN) {
        const Tagged value = translate(t, node->children[0], regime);
        STORE(t, t->machine, Machine, returned.tag, value.tag);
        STORE(t, t->machine, Machine, returned.word, value.word);
    }
    fail_with(t, node->kind == IR_RETURN  ? JUMP_RETURN
                 : node->kind == IR_BREAK ? JUMP_BREAK
                                          : JUMP_CONTINUE);
    return nothing(t);
}

/* As residue_domain_of_word. */
static Regime open_residues(const Translator *t, Operand modulus, unsigned flags) {
    const Operand domain = emit_room(t->out, sizeof(ResidueDomain)), zero = literal(t, 0);
    _Static_assert(offsetof(DomainKey, first) == sizeof(int64_t), "the kind has a word to itself");
    STORE(t, domain, Domain, type, address_of(t, &residue_domain_type));
    STORE(t, domain, Domain, key.kind, literal(t, DOMAIN_RESIDUE));
    STORE(t, domain, Domain, key.first, modulus);
    STORE(t, domain, Domain, key.second, literal(t, flags));
    STORE(t, domain, Domain, kept_bits, LOAD(t, t->context, Context, thresholds.kept_bits));
    STORE(t, domain, ResidueDomain, word.m, zero);
    STORE(t, domain, ResidueDomain, barrett, zero);
    STORE(t, domain, ResidueDomain, modulus, zero);
    STORE(t, domain, ResidueDomain, shared_factor.tag, zero);
    return (Regime){domain, true};
}

/* The dividend runs in residues of its own. */
static Tagged translate_reduction(Translator *t, const Ir *node, Regime regime) {
    CodeListing *out = t->out;
    const CodeLabel slow = emit_label(out), done = emit_label(out);
    const Tagged result = emit_variables(out);
    const Operand modulus = peek_word(t, node->children[1], slow), place = address_of(t, node);
    emit_guard(out, emit(out, OP_LESS, literal(t, 1), modulus), slow);
    const Regime residues =
        open_residues(t, modulus, node->kind == IR_REMAINDER ? RESIDUES_OF_INTEGERS : 0);
    const Protection protection = protect(t);
    const Tagged dividend = catch_failure(t, protection, translate(t, node->children[0], residues));
    const CodeLabel unusual = emit_label(out);
    emit_guard(
        out,
        emit_with(out, OP_EQUAL, emit_with(out, OP_OR, dividend.tag, VALUE_TRUTH), VALUE_RESIDUE),
        unusual);
    emit_guard(out,
               emit_with(out, OP_EQUAL,
                         emit(out, OP_OR, LOAD(t, residues.domain, ResidueDomain, modulus),
                              LOAD(t, residues.domain, ResidueDomain, shared_factor.tag)),
                         0),
               unusual);
    emit_deliver(out, tagged(t, VALUE_WORD, divide_words(t, OP_REMAINDER, dividend.word, modulus)),
                 result, done);
    emit_place(out, unusual);
    emit_deliver(out,
                 checked(t, EMIT_CALL(out, runtime_close_residues, place, t->at->frame,
                                      regime.domain, residues.domain, dividend.tag, dividend.word)),
                 result, done);
    emit_place(out, slow);
    emit_deliver(out, walk(t, node, regime), result, done);
    emit_place(out, done);
    return result;
}

static bool gives_number(const Ir *node) {
    return (node->kind >= IR_ADD && node->kind <= IR_MULTIPLY) ||
           (node->kind == IR_TOTAL && total_is_arithmetic(node->total));
}

/* Whether the walker can go on from the values of some children. */
static bool can_resume(const Ir *node) {
    if (!is_simple_operation(node) || own_walker(node) == IR_QUOTIENT)
        return false;
    switch (node->kind) {
    case IR_POWER:
        return node->children[1]->constant.tag == VALUE_WORD &&
               node->children[1]->constant.word >= 0;
    case IR_FLOOR_DIVIDE:
        return is_simple(node->children[1]);
    case IR_INDEX:
        return is_simple(node->children[0]) && !node->writes && node->children[1]->kind != IR_RANGE;
    case IR_IN:
        return is_simple(node->children[1]);
    case IR_BUILTIN:
        for (uint32_t i = 0; i < node->count; i++)
            if (node->children[i]->kind == IR_GENERATOR)
                return false;
        return true;
    default:
        return node->kind >= IR_ADD && node->kind <= IR_COMPARE;
    }
}

static Tagged translate_by_kind(Translator *t, const Ir *node, Regime regime) {
    switch (node->kind) {
    case IR_REMAINDER:
    case IR_MOD:
        return is_simple(node->children[1]) &&
                       (node->kind == IR_REMAINDER || gives_number(node->children[0]))
                   ? translate_reduction(t, node, regime)
                   : walk(t, node, regime);
    case IR_AND:
    case IR_OR:
    case IR_NOT:
        return translate_connective(t, node);
    case IR_IF:
        return translate_if(t, node, regime);
    case IR_SWITCH:
        return is_simple(node->children[0]) ? translate_switch(t, node, regime)
                                            : walk(t, node, regime);
    case IR_LET:
        note_function(t, node);
        return translate_with_slot(t, node->slot, translate_held(t, node->children[0], regime),
                                   false, node->children[1], regime);
    case IR_ONCE:
        return translate(t, node->children[0], regime);
    case IR_SCOPE:
        return translate_scope(t, node, regime);
    case IR_CALL:
        return translate_call(t, node, regime);
    case IR_APPLY:
        return translate_apply(t, node, regime);
    case IR_TOTAL:
        return translate_total(t, node, regime);
    case IR_BLOCK:
        return translate_block(t, node, regime);
    case IR_SEQUENCE:
        return translate_sequence(t, node, regime);
    case IR_FOR:
        return translate_for(t, node, regime);
    case IR_WHILE:
        return translate_while(t, node, regime, 0);
    case IR_YIELD:
        return t->total || t->at->sink == SINK_LIST
                   ? translate_operation(t, node, regime, t->total ? quick_yield : quick_collect)
                   : walk(t, node, regime);
    case IR_STORE:
        note_function(t, node);
        return translate_operation(t, node, regime, quick_store);
    case IR_UPDATE:
        return node->change <= CHANGE_PUSH && node->count <= MOST_GIVEN
                   ? translate_operation(t, node, regime, quick_update)
                   : walk(t, node, regime);
    case IR_BREAK:
    case IR_CONTINUE:
    case IR_RETURN:
        return translate_jump(t, node, regime);
    default:
        return can_resume(node) ? translate_operation(t, node, regime, scalar)
                                : walk(t, node, regime);
    }
}

Tagged translate(Translator *t, const Ir *node, Regime regime) {
    if (--t->nodes_left < 0 || own_walker(node) == IR_ESTIMATED)
        return walk(t, node, regime);
    const Tagged result = is_made_of_simple(node) ? translate_operation(t, node, regime, scalar)
                                                  : translate_by_kind(t, node, regime);
    if (own_walker(node) == IR_LAST_LOOK)
        EMIT_CALL(t->out, let_containers_go, address_of(t, node), t->at->frame);
    return node->size < MOST_NODES && has_no_value(node) ? nothing(t) : result;
}

static Tagged translate_whole(Translator *t, HotNode target, Regime regime, Operand turns) {
    if (!(target.setting & SETTING_TURNS))
        return translate_entry(t, target.node, regime);
    return target.node->kind == IR_WHILE ? translate_while(t, target.node, regime, turns)
                                         : translate_turns(t, target.node, regime, turns);
}

/* The slots that statements change; or all, if the node is too long to look through. */
static SlotSet stored_slots(const Ir *node, int64_t *nodes_left) {
    SlotSet slots = node->kind == IR_STORE || node->kind == IR_UPDATE ? slot_bit(node->slot) : 0;
    for (uint32_t i = 0; node->writes && i < node->count; i++)
        slots |= --*nodes_left < 0 ? UINT64_MAX : stored_slots(node->children[i], nodes_left);
    return slots;
}

/* Words that the node only reads are checked once. A word that is moved stays in its slot. */
static void assume_words(Translator *t, HotNode target, CodeLabel other) {
    CodeListing *out = t->out;
    const SlotSet fixed = target.node->reads & ~stored_slots(target.node, &(int64_t){MOST_NODES});
    for (SlotSet left = target.words & fixed; left; left &= left - 1) {
        const uint32_t slot = (uint32_t)__builtin_ctzll(left);
        const Tagged value = load_slot(t, slot);
        emit_guard(out, has_tag(t, value, VALUE_WORD), other);
        t->at->known[slot] = tagged(t, VALUE_WORD, value.word);
    }
}

static void enter(Translator *t, HotNode target, Regime regime, Operand record) {
    CodeListing *out = t->out;
    const CodeLabel unusual = emit_label(out), declines = emit_label(out), done = emit_label(out);
    const Routine *routine =
        target.setting & SETTING_TURNS ? NULL : routine_calling_itself(t, target.node, false);
    assume_words(t, target, unusual);
    if (routine) {
        t->own = (OwnCall){.routine = routine, .is_modular = regime.is_modular, .record = record};
        t->recorded[0] = routine;
        emit_move(out, t->records[0], record);
        begin_own_call(t, &t->own, regime, unusual);
    }
    emit_jump(out, done);
    emit_place(out, unusual);
    if (routine) {
        emit_guard(out, record, declines);
        emit_return(out, EMIT_CALL(out, finish_call, literal(t, 0), t->at->frame, regime.domain,
                                   address_of(t, routine), t->at->slots));
    }
    emit_place(out, declines);
    emit_return(out, tagged(t, VALUE_FAILURE, literal(t, CODE_DECLINES)));
    emit_place(out, done);
}

bool translate_target(CodeListing *out, HotNode target, const Findings *findings) {
    Operand parameters[3];
    emit_function(out, parameters);
    Activation at = {
        .frame = parameters[0], .sink = target.setting & SETTING_SINK, .takes_tail = true};
    Translator translator = {.out = out, .findings = findings, .at = &at, .nodes_left = MOST_NODES};
    Translator *t = &translator;
    if (target.likely)
        memcpy(at.likely, target.likely, sizeof at.likely);
    at.slots = LOAD(t, at.frame, Frame, slots);
    t->machine = LOAD(t, at.frame, Frame, machine);
    t->context = LOAD(t, at.frame, Frame, context);
    t->eager = emit_with(out, OP_ADD, t->machine, offsetof(Machine, eager));
    t->turns_left = emit_copy(out, literal(t, TURNS_PER_TICK));
    t->status = emit_variable(out);
    for (size_t i = 0; i < MOST_RECORDS; i++)
        t->records[i] = emit_copy(out, literal(t, 0));

    const Regime regime = {parameters[1], target.setting & SETTING_MODULAR};
    enter(t, target, regime, parameters[2]);
    Accumulator total;
    if (at.sink > 0 && at.sink < SINK_LIST)
        start_accumulator(t, &total, NULL, at.sink, regime);
    const Protection protection = protect(t);
    Tagged result = translate_whole(t, target, regime, parameters[2]);
    result = catch_failure(t, protection, t->total ? nothing(t) : result);
    if (t->total)
        result = EMIT_CALL(out, gathering_close, total.gathering, total.part.tag, total.part.word,
                           regime.domain, result.word);
    const Operand used = emit(out, OP_SUBTRACT, literal(t, TURNS_PER_TICK), t->turns_left);
    STORE(t, t->machine, Machine, fuel,
          emit(out, OP_SUBTRACT, LOAD(t, t->machine, Machine, fuel), used));
    if (t->own.routine)
        end_own_call(t, &t->own, regime, result);
    emit_return(out, result);
    return t->has_loops;
}

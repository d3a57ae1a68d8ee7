#include "native/runtime.h"

#include "domain/container.h"
#include "domain/rational.h"
#include "eval/call.h"

#include <assert.h>

static APART Value walk_with_given(const Ir *node, const Frame *frame, Domain *domain,
                                   const Value *given) {
    assert(node->count <= MOST_GIVEN);
    Ir *copy = __builtin_alloca(sizeof *node + MOST_GIVEN * sizeof(Ir *));
    Ir *leaves = __builtin_alloca(MOST_GIVEN * sizeof *node);
    *copy = *node;
    for (uint32_t i = 0; i < node->count; i++) {
        Ir *child = copy->children[i] = node->children[i];
        if (given[i].tag == VALUE_NONE)
            continue;
        leaves[i] = (Ir){.kind = IR_CONSTANT,
                         .walker = IR_GIVEN,
                         .hold = child->hold,
                         .constant = given[i],
                         .span = child->span};
        copy->children[i] = &leaves[i];
    }
    const Value result = walkers[node->kind](copy, frame, domain);
    for (uint32_t i = 0; i < node->count; i++)
        if (given[i].tag != VALUE_NONE)
            value_release(leaves[i].constant);
    return result;
}

/* A node that needs its walker may be slow, so it counts as a tick. */
Value runtime_walk(const Ir *node, const Frame *frame, Domain *domain, const Value *given) {
    const Value result = given ? walk_with_given(node, frame, domain, given)
                               : walkers[own_walker(node)](node, frame, domain);
    const Status status = failed(result) ? STATUS_OK : machine_tick(frame->machine);
    if (status == STATUS_OK)
        return result;
    value_release(result);
    return failure(status);
}

Value runtime_walk_held(const Ir *node, const Frame *frame, Domain *domain) {
    const Status status = machine_tick(frame->machine);
    return status == STATUS_OK ? evaluate_held(node, frame, domain) : failure(status);
}

int64_t runtime_tick(Machine *machine, int64_t turns_left) {
    machine->fuel -= TURNS_PER_TICK - turns_left;
    return machine_tick(machine);
}

void runtime_retain(Object *object) {
    value_retain(value_object(VALUE_OBJECT, object));
}

void runtime_release(Object *object) {
    value_release(value_object(VALUE_OBJECT, object));
}

void runtime_clear_slot(Value *slot) {
    value_clear(slot);
}

void runtime_clear_slots(Value *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        value_clear(&slots[i]);
}

Value runtime_unpack(const Ir *pattern, const Frame *frame, Value item) {
    const Status status = bind_pattern(pattern, frame, item);
    return status == STATUS_OK ? no_value() : failure(status);
}

static int128_t operate_wide(int64_t operation, int128_t left, int64_t right) {
    return operation == ADD ? left + right : operation == SUBTRACT ? left - right : left * right;
}

int64_t runtime_congruent(int64_t operation, int64_t left, int64_t right, int64_t modulus) {
    return (int64_t)(operate_wide(operation, left, right) % modulus);
}

int64_t runtime_congruent_in(int64_t operation, int64_t left, int64_t right, Domain *domain) {
    const WordModulus *mod = domain_word_modulus(domain);
    const uint64_t a = word_from_signed(left, mod), b = word_from_signed(right, mod);
    return (int64_t)(operation == MULTIPLY ? word_mul(a, b, mod)
                     : operation == ADD    ? word_add(a, b, mod)
                                           : word_sub(a, b, mod));
}

int64_t runtime_reduce(int64_t word, Domain *domain) {
    ResidueDomain *residues = (ResidueDomain *)domain;
    if (residues->barrett == 0)
        residues->barrett = UINT64_MAX / domain->key.first;
    return word_remainder(word, (int64_t)domain->key.first);
}

Value runtime_power(int64_t base, int64_t exponent, int64_t modulus) {
    int64_t word;
    if (word_power(base, exponent, &word))
        return value_word(word);
    if (exponent < 0 || modulus == 0)
        return no_value();
    const WordModulus mod = word_modulus((uint64_t)modulus);
    return residue_from_word(word_pow(word_from_signed(base, &mod), (uint64_t)exponent, &mod));
}

Value runtime_item(Value container, int64_t key) {
    if (container.tag != VALUE_LIST)
        return value_is_map(container) ? map_find(container, value_word(key)) : no_value();
    const List *list = value_list(container);
    const size_t index = (size_t)key + list->count;
    return key < 0 && index < list->count ? list_at(list, index) : no_value();
}

Value runtime_contains(Value container, int64_t item) {
    if (value_is_table(container))
        return value_truth(set_has(container, value_word(item)));
    if (container.tag != VALUE_LIST || !list_is_words(value_list(container)))
        return no_value();
    const List *list = value_list(container);
    size_t i = 0;
    while (i < list->count && list->words[i] != item)
        i++;
    return value_truth(i < list->count);
}

Value runtime_length(Value container) {
    return value_is_container(container) ? value_word((int64_t)container_count(container))
                                         : no_value();
}

Value runtime_get(Value map, int64_t key, Value fallback) {
    if (!value_is_map(map))
        return no_value();
    const Value item = map_find(map, value_word(key));
    return item.tag == VALUE_NONE ? fallback : item;
}

Value runtime_keys(Value table) {
    return value_is_table(table) ? table_keys(table) : no_value();
}

/* VALUE_NONE unless both are scalars, and so is the result. */
static Value operate_on_scalars(Operation operation, Value left, Value right, Domain *domain) {
    int64_t word;
    if (left.tag == VALUE_WORD && right.tag == VALUE_WORD &&
        word_operate(operation, left.word, right.word, &word))
        return value_word(word);
    const bool are_numbers = (left.tag == VALUE_WORD || left.tag == VALUE_RESIDUE) &&
                             (right.tag == VALUE_WORD || right.tag == VALUE_RESIDUE);
    return are_numbers && operation != DIVIDE && domain->key.kind == DOMAIN_RESIDUE
               ? residue_from_word(
                     (uint64_t)runtime_congruent_in(operation, left.word, right.word, domain))
               : no_value();
}

/* What fails here has changed nothing, and fails again in the walker. */
Value runtime_change_table(const Ir *node, const Frame *frame, Domain *domain, int64_t key,
                           Value operand) {
    const Value table = frame->slots[node->slot];
    const bool is_push = node->change == CHANGE_PUSH;
    if (!(is_push ? value_is_set(table) && operand.tag == VALUE_WORD : value_is_map(table)) ||
        !value_is_unshared(table))
        return no_value();
    if (node->change == CHANGE_OPERATE) {
        const Value old = map_find(table, value_word(key));
        operand = operate_on_scalars(
            (Operation)node->operation,
            old.tag == VALUE_NONE && node->operation <= SUBTRACT ? value_word(0) : old, operand,
            domain);
        if (operand.tag == VALUE_NONE)
            return operand;
    }
    const Status status = is_push ? table_put(frame->context, table, operand, no_value())
                                  : table_put(frame->context, table, value_word(key), operand);
    return status == STATUS_OK ? value_word(1) : no_value();
}

/* Where residues do not serve, `mod` has further routes, and its walker finds the next. */
Value runtime_close_residues(const Ir *node, const Frame *frame, Domain *domain,
                             ResidueDomain *residues, Value dividend) {
    const int64_t modulus = (int64_t)residues->domain.key.first;
    const bool is_scalar = dividend.tag == VALUE_WORD || dividend.tag == VALUE_RESIDUE;
    if (!is_scalar && node->kind == IR_REMAINDER)
        return finish_remainder(node, frame, domain, residues, dividend, value_word(modulus));
    residue_domain_clear(residues);
    if (is_scalar)
        return value_word(word_remainder(dividend.word, modulus));
    if (failed(dividend) && (dividend.word == STATUS_STOPPED || dividend.word >= STATUS_POSTPONED))
        return fail_at(node, frame, (Status)dividend.word);
    value_release(dividend);
    frame->context->failure.span = (Span){0};
    return walk_mod(node, frame, domain);
}

Value runtime_tail_call(Machine *machine, const Routine *routine, Value *slots) {
    return start_tail_call(machine, routine, slots, no_value());
}

Record *runtime_record(Machine *machine, const Routine *routine) {
    return machine_record(machine, routine, routine->code);
}

Value runtime_leave_call(const Ir *place, const Frame *frame, Domain *domain, int64_t status) {
    const Value result =
        status == JUMP_TAIL_CALL ? finish_tail_calls(frame->machine, domain) : failure(status);
    return failed(result) && place ? fail_at(place, frame, (Status)result.word) : result;
}

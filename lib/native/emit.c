#include "native/emit.h"

#include "base/memory.h"

#include <assert.h>

typedef struct ListedName {
    bool is_constant, is_jumped_to;
    int64_t value;
} ListedName;

void listing_clear(CodeListing *out) {
    memory_free(out->instructions);
    memory_free(out->names);
    *out = (CodeListing){0};
}

static uint32_t new_name(CodeListing *out) {
    out->names =
        memory_reserve(out->names, &out->name_capacity, out->name_count + 2, sizeof *out->names);
    out->names[++out->name_count] = (ListedName){0};
    return (uint32_t)out->name_count;
}

static void append(CodeListing *out, Instruction instruction) {
    if (!out->is_reachable && instruction.opcode != OP_CONSTANT)
        return;
    out->instructions =
        memory_reserve(out->instructions, &out->capacity, out->count + 1, sizeof instruction);
    out->instructions[out->count++] = instruction;
}

static void append_jump(CodeListing *out, Instruction instruction) {
    if (!out->is_reachable)
        return;
    assert(instruction.label != 0);
    out->names[instruction.label].is_jumped_to = true;
    append(out, instruction);
}

void emit_function(CodeListing *out, Operand parameters[3]) {
    assert(!out->is_reachable);
    for (size_t i = 0; i < 3; i++)
        parameters[i] = new_name(out);
    out->is_reachable = true;
    append(out, (Instruction){OP_FUNCTION, parameters[0], parameters[1], parameters[2], 0});
}

void emit_return(CodeListing *out, Tagged result) {
    append(out, (Instruction){OP_RETURN, 0, result.tag, result.word, 0});
    out->is_reachable = false;
}

/* Most constants are tags, which were named a moment ago. */
Operand emit_constant(CodeListing *out, int64_t value) {
    for (size_t i = out->name_count; i > 0 && i + 256 > out->name_count; i--)
        if (out->names[i].is_constant && out->names[i].value == value)
            return (Operand)i;
    const Operand name = new_name(out);
    out->names[name] = (ListedName){.is_constant = true, .value = value};
    append(out,
           (Instruction){OP_CONSTANT, name, (uint32_t)value, (uint32_t)((uint64_t)value >> 32), 0});
    return name;
}

bool operand_is_constant(const CodeListing *out, Operand operand, int64_t *value) {
    *value = out->names[operand].value;
    return out->names[operand].is_constant;
}

Operand emit_variable(CodeListing *out) {
    return new_name(out);
}

void emit_move(CodeListing *out, Operand variable, Operand value) {
    append(out, (Instruction){OP_MOVE, variable, value, 0, 0});
}

Operand emit_copy(CodeListing *out, Operand value) {
    const Operand variable = new_name(out);
    emit_move(out, variable, value);
    return variable;
}

Operand emit_room(CodeListing *out, size_t bytes) {
    const Operand address = new_name(out);
    append(out, (Instruction){OP_ROOM, address, (uint32_t)bytes, 0, 0});
    return address;
}

/* Only what tests of tags and of divisors need: the compiler does the rest. */
static bool fold(Opcode opcode, int64_t a, int64_t b, int64_t *result) {
    *result = opcode == OP_OR         ? a | b
              : opcode == OP_SUBTRACT ? (int64_t)((uint64_t)a - (uint64_t)b)
              : opcode == OP_EQUAL    ? a == b
              : opcode == OP_UNEQUAL  ? a != b
              : opcode == OP_LESS     ? a < b
              : opcode == OP_AT_MOST  ? a <= b
                                      : (uint64_t)a < (uint64_t)b;
    return opcode == OP_OR || opcode == OP_SUBTRACT || opcode >= OP_EQUAL;
}

Operand emit(CodeListing *out, Opcode opcode, Operand a, Operand b) {
    assert(opcode >= OP_ADD && opcode <= OP_BELOW);
    int64_t left, right, folded;
    if (operand_is_constant(out, a, &left) && operand_is_constant(out, b, &right) &&
        fold(opcode, left, right, &folded))
        return emit_constant(out, folded);
    const Operand result = new_name(out);
    append(out, (Instruction){opcode, result, a, b, 0});
    return result;
}

Operand emit_checked(CodeListing *out, Opcode opcode, Operand a, Operand b, CodeLabel overflow) {
    const Operand result = new_name(out);
    append_jump(out, (Instruction){opcode, result, a, b, overflow});
    return result;
}

Operand emit_load(CodeListing *out, Region region, Operand address, size_t offset) {
    const Operand result = new_name(out);
    append(out, (Instruction){OP_LOAD, result, address, (uint32_t)offset, region});
    return result;
}

void emit_store(CodeListing *out, Region region, Operand address, size_t offset, Operand value) {
    append(out, (Instruction){OP_STORE, value, address, (uint32_t)offset, region});
}

CodeLabel emit_label(CodeListing *out) {
    return new_name(out);
}

/* A jump backward goes only to the top of a loop, which was reached if the jump is. */
void emit_place(CodeListing *out, CodeLabel label) {
    out->is_reachable |= out->names[label].is_jumped_to;
    append(out, (Instruction){OP_LABEL, 0, 0, 0, label});
}

void emit_jump(CodeListing *out, CodeLabel label) {
    append_jump(out, (Instruction){OP_JUMP, 0, 0, 0, label});
    out->is_reachable = false;
}

static void branch(CodeListing *out, Opcode opcode, Operand condition, CodeLabel label) {
    int64_t known;
    if (!operand_is_constant(out, condition, &known))
        append_jump(out, (Instruction){opcode, 0, condition, 0, label});
    else if ((known != 0) == (opcode == OP_JUMP_IF))
        emit_jump(out, label);
}

void emit_jump_if(CodeListing *out, Operand condition, CodeLabel label) {
    branch(out, OP_JUMP_IF, condition, label);
}

void emit_guard(CodeListing *out, Operand condition, CodeLabel otherwise) {
    branch(out, OP_JUMP_UNLESS, condition, otherwise);
}

Tagged emit_call(CodeListing *out, uintptr_t function, const Operand *arguments, size_t count) {
    assert(count <= MOST_CALL_ARGUMENTS);
    const Operand address = function ? emit_constant(out, (int64_t)function) : 0;
    const Tagged result = emit_variables(out);
    for (size_t i = 0; i < count; i++)
        append(out, (Instruction){OP_ARGUMENT, 0, arguments[i], 0, 0});
    append(out, (Instruction){OP_CALL, result.tag, address, result.word, 0});
    return result;
}

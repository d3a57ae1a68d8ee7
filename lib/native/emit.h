/* Writing a listing. What cannot be reached is left out, and a test of constants is decided here. */
#ifndef COMBI_NATIVE_EMIT_H
#define COMBI_NATIVE_EMIT_H

#include "modules/listing.h"

#include <stdbool.h>
#include <stddef.h>

typedef uint32_t Operand; /* 0 for none */
typedef uint32_t CodeLabel;

/* A Value, or any two words that a function returns. */
typedef struct {
    Operand tag, word;
} Tagged;

/* Starts as zeros. */
typedef struct {
    Instruction *instructions;
    size_t count, capacity;
    struct ListedName *names;
    size_t name_count, name_capacity;
    bool is_reachable;
} CodeListing;

void listing_clear(CodeListing *out);

void emit_function(CodeListing *out, Operand parameters[3]);
void emit_return(CodeListing *out, Tagged result);

Operand emit_constant(CodeListing *out, int64_t value);
bool operand_is_constant(const CodeListing *out, Operand operand, int64_t *value);
Operand emit_variable(CodeListing *out);
void emit_move(CodeListing *out, Operand variable, Operand value);
/* A new variable. */
Operand emit_copy(CodeListing *out, Operand value);
Operand emit_room(CodeListing *out, size_t bytes);
Operand emit(CodeListing *out, Opcode opcode, Operand a, Operand b);
/* For OP_ADD_OR_JUMP and its like. */
Operand emit_checked(CodeListing *out, Opcode opcode, Operand a, Operand b, CodeLabel overflow);

Operand emit_load(CodeListing *out, Region region, Operand address, size_t offset);
void emit_store(CodeListing *out, Region region, Operand address, size_t offset, Operand value);

CodeLabel emit_label(CodeListing *out);
void emit_place(CodeListing *out, CodeLabel label);
void emit_jump(CodeListing *out, CodeLabel label);
void emit_jump_if(CodeListing *out, Operand condition, CodeLabel label);
/* Goes on if the condition holds, as it is expected to. */
void emit_guard(CodeListing *out, Operand condition, CodeLabel otherwise);

/* 0 stands for the function that is being written. Any takes words, and returns nothing, a whole word (as `tag`), or two. */
Tagged emit_call(CodeListing *out, uintptr_t function, const Operand *arguments, size_t count);
#define EMIT_CALL(out, function, ...)                                                              \
    emit_call(out, (uintptr_t)(function), (const Operand[]){__VA_ARGS__},                          \
              sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))

static inline Operand emit_address(CodeListing *out, const void *address) {
    return emit_constant(out, (intptr_t)address);
}

/* With a constant on the right. */
static inline Operand emit_with(CodeListing *out, Opcode opcode, Operand a, int64_t b) {
    return emit(out, opcode, a, emit_constant(out, b));
}

static inline Tagged emit_variables(CodeListing *out) {
    return (Tagged){emit_variable(out), emit_variable(out)};
}

/* Hands the value to the place where several ways meet. */
static inline void emit_deliver(CodeListing *out, Tagged value, Tagged variables,
                                CodeLabel meeting) {
    emit_move(out, variables.tag, value.tag);
    emit_move(out, variables.word, value.word);
    emit_jump(out, meeting);
}

#endif

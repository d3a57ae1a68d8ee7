/* Writing a listing. What cannot be reached is left out, and a test of constants is decided here. */
#ifndef COMBI_NATIVE_EMIT_H
#define COMBI_NATIVE_EMIT_H

#include "modules/listing.h"

#include <stdbool.h>
#include <stddef.h>

typedef uint32_t Operand; /* 0 for none */
typedef uint32_t Label;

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
} Listing;

void listing_clear(Listing *out);

void emit_function(Listing *out, Operand parameters[3]);
void emit_return(Listing *out, Tagged result);

Operand emit_constant(Listing *out, int64_t value);
bool operand_is_constant(const Listing *out, Operand operand, int64_t *value);
Operand emit_variable(Listing *out);
void emit_move(Listing *out, Operand variable, Operand value);
/* A new variable. */
Operand emit_copy(Listing *out, Operand value);
Operand emit_room(Listing *out, size_t bytes);
Operand emit(Listing *out, Opcode opcode, Operand a, Operand b);
/* For OP_ADD_OR_JUMP and its like. */
Operand emit_checked(Listing *out, Opcode opcode, Operand a, Operand b, Label overflow);

Operand emit_load(Listing *out, Region region, Operand address, size_t offset);
void emit_store(Listing *out, Region region, Operand address, size_t offset, Operand value);

Label emit_label(Listing *out);
void emit_place(Listing *out, Label label);
void emit_jump(Listing *out, Label label);
void emit_jump_if(Listing *out, Operand condition, Label label);
/* Goes on if the condition holds, as it is expected to. */
void emit_guard(Listing *out, Operand condition, Label otherwise);

/* 0 stands for the function that is being written. Any takes words, and returns nothing, a whole word (as `tag`), or two. */
Tagged emit_call(Listing *out, uintptr_t function, const Operand *arguments, size_t count);
#define EMIT_CALL(out, function, ...)                                                              \
    emit_call(out, (uintptr_t)(function), (const Operand[]){__VA_ARGS__},                          \
              sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))

static inline Operand emit_address(Listing *out, const void *address) {
    return emit_constant(out, (intptr_t)address);
}

/* With a constant on the right. */
static inline Operand emit_with(Listing *out, Opcode opcode, Operand a, int64_t b) {
    return emit(out, opcode, a, emit_constant(out, b));
}

static inline Tagged emit_variables(Listing *out) {
    return (Tagged){emit_variable(out), emit_variable(out)};
}

/* Hands the value to the place where several ways meet. */
static inline void emit_deliver(Listing *out, Tagged value, Tagged variables, Label meeting) {
    emit_move(out, variables.tag, value.tag);
    emit_move(out, variables.word, value.word);
    emit_jump(out, meeting);
}

#endif

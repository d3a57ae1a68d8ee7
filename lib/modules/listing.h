/* What the compiler takes: functions on 64-bit words, as a list of instructions. It holds numbers
 * alone, so nothing of the user's text can reach the compiler. */
#ifndef COMBI_MODULES_LISTING_H
#define COMBI_MODULES_LISTING_H

#include <stdint.h>

/* Operands and labels are numbered together, from 1. An operand is a variable of its function,
 * unless OP_CONSTANT or OP_ROOM has defined it. */
typedef enum {
    /* Starts the next function, f0, f1, ... Its parameters are `to`, a and b. */
    OP_FUNCTION,
    OP_CONSTANT, /* to is a + b * 2^32 */
    OP_ROOM,     /* to is the address of a bytes on the stack, aligned to 16 */
    OP_MOVE,     /* to = a */

    /* to = a op b. These wrap around. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT, /* keeps the sign */
    OP_QUOTIENT,    /* unsigned, as are the next two */
    OP_REMAINDER,
    OP_HIGH_PRODUCT,
    /* These give 0 or 1. */
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_BELOW, /* unsigned */
    /* These go to the label instead if the signed result does not fit. */
    OP_ADD_OR_JUMP,
    OP_SUBTRACT_OR_JUMP,
    OP_MULTIPLY_OR_JUMP,

    /* The address is a plus the number b. The number `label` is the Region. */
    OP_LOAD,  /* into `to` */
    OP_STORE, /* from `to` */

    OP_LABEL,
    OP_JUMP,
    OP_JUMP_IF,     /* a is not 0 */
    OP_JUMP_UNLESS, /* the same, but expected not to jump */
    OP_ARGUMENT,    /* a, for the next call */
    OP_CALL, /* of the address a, or if that is 0 of this function. `to` and b get the two words that it returns */
    OP_RETURN, /* a and b */
} Opcode;

/* Within one function a word is reached through one region only, so the compiler may keep it in a
 * register while others are written. */
typedef enum { REGION_BYTE, REGION_SLOT, REGION_ITEM, REGION_FIELD, REGIONS } Region;

enum { MOST_CALL_ARGUMENTS = 6 };

typedef struct {
    uint32_t opcode, to, a, b, label;
} Instruction;

/* The compiler is a program. It reads this from its standard input, a socket, and then the
 * instructions. It answers there with a CompilerReply, and removes the library when the socket closes. */
typedef struct {
    uint32_t instructions, names;
} ListingHeader;

typedef struct {
    char problem[120]; /* empty on success */
    char library[904];
} CompilerReply;

#endif

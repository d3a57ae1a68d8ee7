/* The tree of a random program, between its generator and its interpreter. */
#ifndef COMBI_TESTS_PROGRAM_TREE_H
#define COMBI_TESTS_PROGRAM_TREE_H

#include "unit/programs.h"

/* programs.c has the text of each. */
/* clang-format off */
typedef enum {
    OP_LITERAL, OP_VARIABLE, OP_SAME, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE,
    OP_DIVIDE_SAFELY, OP_QUOTIENT, OP_REMAINDER, OP_FLOOR_REMAINDER, OP_XOR, OP_AND_BITS, OP_MAX,
    OP_ABS, OP_CHOOSE, OP_LESS, OP_EQUAL, OP_AND, OP_OR, OP_NOT, OP_MEMBER, OP_HAS_KEY, OP_LENGTH,
    OP_ITEM, OP_BARE_ITEM, OP_CELL, OP_GET, OP_SUM, OP_DIGEST, OP_MAP_DIGEST,
    OP_TOTAL, OP_GREATEST, OP_FOLD, OP_SPIN, OP_CALL, OP_BLOCK, OP_LIST, OP_FILLED, OP_COLLECT, OP_REVERSE,
    OP_BUMP, OP_TAIL,
    OP_SEQUENCE, OP_STORE, OP_INCREASE, OP_SCALE, OP_SWAP, OP_SWAP_ITEMS, OP_PUT, OP_ADD_TO_ITEM,
    OP_PUT_CELL, OP_ADD_TO_CELL, OP_PUSH, OP_PUSH_TO_ROW, OP_POP, OP_MAP_PUT, OP_MAP_ADD,
    OP_REMOVE, OP_SET_PUSH, OP_HEAP_PUSH, OP_POP_LEAST, OP_BRANCH, OP_FOR_RANGE,
    OP_FOR_ITEMS, OP_FOR_ENTRIES, OP_WHILE, OP_BUMP_ROW, OP_PUT_BACK, OP_DROP_FIRST,
    OP_BREAK, OP_CONTINUE, OP_RETURN,
} Op;
/* clang-format on */

enum { MOST_PARTS = 12 };

typedef struct ProgramNode ProgramNode;
struct ProgramNode {
    Op op;
    uint64_t number;  /* a literal, or the one letter of a variable */
    const char *form; /* of anything else */
    size_t count;
    ProgramNode *parts[MOST_PARTS];
};

/* Gives a Status: STATUS_REFUSED if the program runs too long or its values grow too large.
 * `function` is the body of g(i, x, A). */
int interpret_program(const ProgramNode *function, const ProgramNode *block, mpq_ptr out);

#endif

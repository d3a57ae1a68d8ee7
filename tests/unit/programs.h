/* Random programs with blocks, loops and containers, and a naive interpreter of them that shares no
 * code with the evaluator: it keeps every number as a fraction, and copies on every change. */
#ifndef COMBI_TESTS_PROGRAMS_H
#define COMBI_TESTS_PROGRAMS_H

#include "unit/support.h"

/* What a program may use, beyond integers, lists, loops and calls. */
typedef enum {
    PROGRAM_FRACTIONS = 1 << 0,
    PROGRAM_TABLES = 1 << 1,  /* sets, maps and heaps */
    PROGRAM_LAMBDAS = 1 << 2, /* and the built-ins that make or walk lists */
    PROGRAM_LEAKS = 1 << 3,   /* its large numbers reach conditions, indices and keys */
    PROGRAM_FAULTS = 1 << 4,  /* an index may be out of range, or a divisor zero */
    PROGRAM_ANYTHING = (1 << 5) - 1,
} ProgramFeature;

typedef struct {
    Text definitions; /* statements that print nothing */
    Text expression;  /* a block */
    int status;       /* STATUS_OK, or STATUS_UNDEFINED */
    mpq_t value;
} RandomBlock;

/* `features` is a set of ProgramFeature. The main loop takes `turns` turns, and should take no more
 * than some hundreds. Numbers grow past a word, and stay below a few thousand bits. */
RandomBlock random_block(uint64_t *seed, unsigned features, unsigned turns);
void random_block_free(RandomBlock *program);

#endif

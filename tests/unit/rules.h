/* Comparing a shortcut with the plain route, on random programs of its kind. */
#ifndef COMBI_TESTS_RULES_H
#define COMBI_TESTS_RULES_H

#include "unit/expressions.h"

/* A grammar is a list of rows that ends with NULL. The row "T: k | @T + @T" gives the choices for @T.
 * The first is taken once a program has grown deep, so it must lead to an end. This appends what the
 * letter stands for, which is nothing if it has no row. */
void random_program(uint64_t *seed, const char *const *grammar, char letter, Text *text);

typedef enum { IN_EXACT = 1, IN_MOD = 2, IN_APPROX = 4, IN_ALL = 7 } BackEnds;

typedef struct {
    Shortcut shortcut;
    /* @D is the definitions, and @E an expression. @M is the modulus, if the usual ones will not do. */
    const char *const *grammar;
    size_t rounds;    /* before COMBI_TEST_SCALE */
    BackEnds runs_in; /* where the shortcut must be taken, for at least a tenth of the programs */
    unsigned spared;  /* the shortcuts without which the plain route would take too long */
} RuleTest;

/* Asks for each expression exactly, under `mod` and under `approx`, with all shortcuts on and with all
 * off. The status and the output must be the same, and so must the message of an error. */
void compare_with_plain_route(RuleTest test);
/* The same, with rules that run however short the job is. */
void compare_when_forced(RuleTest test, unsigned forced);

#endif

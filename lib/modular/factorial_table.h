/* Tables of factorials and their inverses, which grow on demand and live with their modulus. */
#ifndef COMBI_MODULAR_FACTORIAL_TABLE_H
#define COMBI_MODULAR_FACTORIAL_TABLE_H

#include "base/rent.h"
#include "modular/modulus.h"

/* factorials[i] is i!, and inverses[i] is 1/i!, for i below `size`. The arrays move when the table
 * grows, so read them through the table. */
typedef struct {
    size_t size;
    uint64_t *factorials, *inverses;
    /* The rest is private. */
    size_t capacity;
    Rent rent;
} FactorialTable;

/* A table that reaches n. Fails with STATUS_UNABLE unless the modulus is a word above 1 and all its
 * prime factors exceed n. */
Status factorial_table(Context *context, Modulus *modulus, uint64_t n,
                       const FactorialTable **table);

/* For a prime power p^e that is a word, the table goes on past p, leaving out the multiples of p.
 * This gives one that reaches n, which must be below p^e, or NULL while that does not pay: the
 * caller says what doing without will cost, and the table grows once such costs add up to its own. */
const FactorialTable *factorial_table_if_worthwhile(Context *context, Modulus *power, uint64_t n,
                                                    double seconds_without);

#endif

/* The product of the integers above `low` and up to `high`, as a power of p times a unit. Here
 * 0 <= low <= high, the modulus is p^e, and results must not be arguments too. */
#ifndef COMBI_MODULAR_PADIC_RANGE_H
#define COMBI_MODULAR_PADIC_RANGE_H

#include "modular/factorial_table.h"

void range_valuation(const Modulus *power, mpz_srcptr low, mpz_srcptr high, mpz_ptr valuation);
Status range_unit(Context *context, Modulus *power, mpz_srcptr low, mpz_srcptr high, mpz_ptr out);
/* first (first - step) (first - 2 step)..., with `count` factors, where p divides the step but not
 * the first. */
Status progression_unit(Context *context, Modulus *power, mpz_srcptr first, mpz_srcptr step,
                        mpz_srcptr count, mpz_ptr unit);

/* For a modulus that is a word: the table that serves n!, or NULL while one does not pay. */
const FactorialTable *unit_table(Context *context, Modulus *power, uint64_t n);
/* The unit of n! from such a table's factorials, or its inverse from the inverses. */
uint64_t table_unit(const Modulus *power, const uint64_t *entries, uint64_t n);

#endif

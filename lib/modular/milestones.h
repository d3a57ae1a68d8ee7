/* Factorials modulo a prime word at every so many steps, for when a table of all would be too long.
 * One run of sample shifting finds them, and any range is then a short walk from two of them. */
#ifndef COMBI_MODULAR_MILESTONES_H
#define COMBI_MODULAR_MILESTONES_H

#include "modular/modulus.h"

/* The product of first..last, which lie in 1..p-1. Fails with STATUS_UNABLE while milestones do
 * not pay: they are laid once the costs of doing without add up to their own. */
Status milestone_product(Context *context, Modulus *prime, uint64_t first, uint64_t last,
                         double seconds_without, uint64_t *out);

#endif

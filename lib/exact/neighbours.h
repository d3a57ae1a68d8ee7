/* Factorials and binomials in a loop. Each is a quotient of factorials, so it follows from a recent
 * one nearby by a few small factors. */
#ifndef COMBI_EXACT_NEIGHBOURS_H
#define COMBI_EXACT_NEIGHBOURS_H

#include "base/context.h"

/* top! / (first! second!), where `second` is 0 or top - first. */
typedef struct {
    uint64_t top, first, second;
} Quotient;

enum { KEPT_QUOTIENTS = 4 };

/* Which quotients a cache holds. It starts as zeros. */
typedef struct {
    Quotient kept[KEPT_QUOTIENTS];
    size_t count, oldest;
} Neighbours;

/* Gives the place for the wanted quotient, which is then recorded there. If `*is_near`, that place
 * held a neighbour, whose value times `up` over `down` is the one wanted. */
size_t neighbours_visit(Neighbours *neighbours, Quotient wanted, bool *is_near, mpz_ptr up,
                        mpz_ptr down);

/* Not for use in a task. */
Status shared_quotient(Context *context, mpz_ptr out, Quotient quotient);

#endif

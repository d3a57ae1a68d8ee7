/* The primes of a plain rational, or of a number of the factored domain, other than 0. */
#ifndef COMBI_DOMAIN_FACTORISATION_H
#define COMBI_DOMAIN_FACTORISATION_H

#include "domain/factored.h"

/* The primes of the factorials are not stored: each walk sieves for them. Start from {0}. */
typedef struct {
    Powers primes, factorials;
} Factorisation;

void factorisation_clear(Factorisation *factorisation);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_FACTORISATION(name) SCOPED(factorisation_clear) Factorisation name = {0}

/* Of the magnitude. */
Status factorisation_of(Context *context, Value number, Factorisation *out);
/* How far a walk has to sieve. */
double factorisation_reach(const Factorisation *factorisation);
/* Estimates log2 of the number. */
double factorisation_bits(const Factorisation *factorisation);

/* Both are borrowed. The exponent is not 0. */
typedef Status (*PowerVisitor)(void *state, Value prime, Value exponent);

/* In rising order. A walk that is too long is refused only after its first few thousand primes, so
 * a visitor may still settle its question and return STATUS_DONE. */
Status factorisation_walk(Context *context, const Factorisation *factorisation, PowerVisitor visit,
                          void *state);

/* These need no factoring of large integers, and the last two take 0 as well. */
double factored_size(Value number); /* in bits, from above */
Status factored_build(Context *context, Value number, Value *out);
Status factored_is_square(Context *context, Value number, bool *is_square);

#endif

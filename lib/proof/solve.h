/* From a mix to a closed form, and from either to text. */
#ifndef COMBI_PROOF_SOLVE_H
#define COMBI_PROOF_SOLVE_H

#include "proof/reader.h"

typedef enum {
    CLOSED_FOUND,
    CLOSED_NONE,    /* it is proved to be no sum of hypergeometric terms */
    CLOSED_UNKNOWN, /* it is none of those that are looked for */
} ClosedVerdict;

/* hypergeometric_solutions.c: replaces the opaque sequences by gammas, powers, harmonic numbers and
 * impulses, if it can. */
ClosedVerdict mix_solve(Prover *p, Mix *mix);
bool atom_is_opaque(const Atom *atom);

/* write.c: the text is an expression in `n`, which is what the index stands for. It holds once the
 * setting has been raised. NULL if it needs roots that cannot be written. */
const char *write_closed_form(Prover *p, Mix closed, Value n);

/* write_term.c */
/* Its sequences are Fibonacci or harmonic numbers. `extra` is one more factor, or NULL. */
const char *write_term(Prover *p, MixTerm term, Value n, const char *extra);
const char *write_line(Prover *p, Value linear, Value n);

#endif

/* The step of the Chinese remainder theorem: from x modulo m and y modulo n, to x + m t modulo their
 * least common multiple, where m t = y - x modulo n. The moduli need not be coprime. */
#ifndef COMBI_ALGEBRA_CRT_H
#define COMBI_ALGEBRA_CRT_H

#include "base/scoped.h"

#include <stdbool.h>
#include <stdint.h>

/* What is the same for all residues under one pair of moduli. */
typedef struct {
    mpz_srcptr m;        /* borrowed */
    mpz_t shared, added; /* the gcd, and n over that */
    mpz_t inverse;       /* of m / shared, modulo `added` */
    mpz_t t;
} CrtStep;

void crt_step_init(CrtStep *step, mpz_srcptr m, mpz_srcptr n);
void crt_step_clear(CrtStep *step);
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define LOCAL_CRT_STEP(name, m, n)                                                                 \
    SCOPED(crt_step_clear) CrtStep name;                                                           \
    crt_step_init(&name, m, n)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For 0 <= x < m and any y. False, with x as it was, if the two contradict each other. */
bool crt_lift(CrtStep *step, mpz_ptr x, mpz_srcptr y);
/* A whole step for one residue, which also brings m up to date. */
bool crt_join(mpz_ptr x, mpz_ptr m, mpz_srcptr y, mpz_srcptr n);
/* The same for coprime moduli whose product fits a word. */
void crt_join_words(uint64_t *x, uint64_t *m, uint32_t y, uint32_t n);

#endif

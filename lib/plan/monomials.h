/* The term of an arithmetic sum, multiplied out: a sum of rationals times powers of the index k and of
 * some atoms. An atom is a part of the term whose kind is known, and whose values come from evaluating
 * it. Everything here fails with STATUS_UNABLE for what has no such form, or too large a one. */
#ifndef COMBI_PLAN_MONOMIALS_H
#define COMBI_PLAN_MONOMIALS_H

#include "plan/plan.h"
#include "summatory/summatory.h"

enum { MOST_ATOMS = 24, MOST_MONOMIALS = 64, GREATEST_ATOM_POWER = 200 };

/* What is made of a value: a condition gives 1 if it holds, and a counted item unless it is false. */
typedef enum { USED_AS_NUMBER, USED_AS_CONDITION, USED_IN_COUNT } TermUse;

typedef struct {
    struct TermScope *scope;
    const Ir *node;
} Subterm;

typedef enum {
    ATOM_MULTIPLICATIVE, /* the subterm over its value at 1 */
    ATOM_PRIME,          /* whether k is one */
    ATOM_OMEGA,
    ATOM_PERIODIC,
    ATOM_QUOTIENT, /* any function of n // k */
    ATOM_FLOOR,    /* (slope k + offset) // divisor */
} MonomialAtomKind;

typedef struct {
    int low, high;
} DegreeRange;

typedef struct {
    MonomialAtomKind kind;
    Subterm part; /* of a quotient, empty for n // k itself */
    TermUse use;
    bool may_fail; /* so it is evaluated even if it cancels */
    /* Of a periodic one, a list of rationals for each residue; of a floor, its three integers; of a
     * quotient, n; of a multiplicative one, the value at 1. */
    Value detail;
    /* At p^1 to p^known, a multiplicative one is a sum of these powers of p, for each p from `from` on
     * in one class modulo the period. */
    uint64_t from, period;
    unsigned known;
    DegreeRange degrees[MOST_KNOWN_POWERS];
} TermAtom;

typedef struct {
    Value coefficient;
    int degree; /* of k; may be negative */
    uint8_t powers[MOST_ATOMS];
} TermMonomial;

/* Start from {0}, which is zero. */
typedef struct {
    size_t count, capacity;
    TermMonomial *items;
} Expanded;

void expanded_clear(Expanded *sum);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_EXPANDED(name) SCOPED(expanded_clear) Expanded name = {0}

typedef struct {
    const Job *job;
    uint64_t from; /* if not 0, the form holds only for the k from here on */
    size_t atom_count;
    TermAtom atoms[MOST_ATOMS];
    Expanded monomials;
    /* The rest is private. */
    struct TermScope *scopes;
    size_t nodes_left;
    unsigned depth;
} ArithmeticTerm;

/* read_monomials.c: what the job's loop adds to a sum or a count in one turn, by reading at most so many
 * nodes. Start from {0}. */
Status read_arithmetic_term(const Job *job, size_t nodes, ArithmeticTerm *term);
void arithmetic_term_clear(ArithmeticTerm *term);
/* Where the index is k, which may be VALUE_NONE if it does not vary. The value is exact or deferred. An
 * error is STATUS_UNABLE, and left for the plain route to meet. */
Status subterm_at(Subterm part, TermUse use, Value k, Value *out);
/* The same, but unable unless the value is a plain rational. */
Status subterm_rational(Subterm part, TermUse use, Value k, Value *out);

/* monomials.c. The term says which atoms may fail. */

/* Adds coefficient * k^degree, times the atom of this index unless that is MOST_ATOMS. */
Status expanded_add_one(const ArithmeticTerm *term, Expanded *sum, Value coefficient, int degree,
                        size_t atom);
Status expanded_add(const ArithmeticTerm *term, Expanded *sum, Value factor, const Expanded *part);
Status expanded_add_product(const ArithmeticTerm *term, Expanded *sum, const Expanded *left,
                            const Expanded *right);
/* These two fill one that is zero. The quotient must be exact, and it is so for each k from `from` on. */
Status expanded_power(const ArithmeticTerm *term, Expanded *out, const Expanded *base,
                      int64_t exponent);
Status expanded_divide(const ArithmeticTerm *term, Expanded *out, const Expanded *top,
                       const Expanded *bottom, uint64_t *from);

bool monomial_has_atoms(const TermMonomial *monomial);
/* Whether it has no atom, no negative power of k and none above the degree. */
bool expanded_are_polynomial(const Expanded *sum, int degree);
bool expanded_are_integral(const Expanded *sum);
/* Borrowed: that of this power of k alone. */
Value expanded_coefficient(const Expanded *sum, int degree);
/* Of k. It is {0, 0} for zero. */
DegreeRange expanded_degrees(const Expanded *sum);

#endif

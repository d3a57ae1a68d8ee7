/* Rational combinations of square roots, known exactly.
 *
 * Such a number waits like any irrational one. When an exact value is asked of it, it is evaluated once
 * in a domain of surds, and if the roots have cancelled it becomes the rational. */
#ifndef COMBI_DOMAIN_SURD_H
#define COMBI_DOMAIN_SURD_H

#include "domain/deferred.h"
#include "domain/rounding.h"

enum { MOST_ROOTS = 32 };

/* The sum of coefficients[i] sqrt(radicands[i]). The radicands are squarefree and distinct, and no
 * coefficient is an exact zero. Starts as {0}, which is zero. */
typedef struct {
    size_t count;
    uint64_t radicands[MOST_ROOTS];
    Value coefficients[MOST_ROOTS];
} RootSum;

/* root_sum.c. Coefficients are numbers of `domain`. A result starts as zero, and is the caller's to
 * clear even after a failure. With too many roots or too large a one, these give STATUS_IRRATIONAL. */
void root_sum_clear(RootSum *a);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_ROOT_SUM(name) SCOPED(root_sum_clear) RootSum name = {.count = 0}
/* Adds or subtracts one term. */
Status root_sum_add(Context *context, Domain *domain, RootSum *sum, Operation operation,
                    Value coefficient, uint64_t radicand);
Status root_sum_operate(Context *context, Domain *domain, Operation operation, const RootSum *a,
                        const RootSum *b, RootSum *out);
Status root_sum_power(Context *context, Domain *domain, const RootSum *a, mpz_srcptr exponent,
                      RootSum *out);
/* Of a rational >= 0. */
Status root_sum_sqrt(Context *context, Value rational, RootSum *out);
/* Borrowed. */
Value root_sum_coefficient(const RootSum *a, uint64_t radicand);
Status not_known_exactly(Context *context);

/* surd.c */

/* A number of the domain: a sum of roots times a power of one unit. The unit is pi if it is the word
 * 0, and else the logarithm of a rational above 1 that is no power of another. */
typedef struct {
    Object object;
    RootSum roots;
    Value unit;
    int64_t power;
} Surd;

/* Of a plain rational or a number of the domain. It borrows from it, and must not be cleared. */
const Surd *surd_view(Value number, Surd *room);
/* Empties the roots. Gives a plain rational if it is one. */
Value surd_finish(RootSum *roots, Value unit, int64_t power);

typedef enum { SURDS_UNTRIED, SURDS_BRIEFLY, SURDS_FULLY } SurdEffort;

/* Evaluates any value in the domain. STATUS_IRRATIONAL says that it is no surd, or too large a one. */
Status surd_evaluate(Context *context, Value value, SurdEffort effort, Value *out);
/* The sign of left - right, if that is a rational. Else STATUS_UNABLE. */
Status surds_compare(Context *context, Value left, Value right, int *order);

/* surd_far.c: for a value with powers too high to build. Each gives a deferred value that can be had
 * modulo anything in logarithmic time, or STATUS_UNABLE. */

/* The value, if it is plainly its own conjugate. */
Status surd_far_rational(Context *context, Value value, Value *out);
/* It needs the other conjugates to add up to something that can be built. */
Status surd_far_round(Context *context, Value value, Rounding rounding, Value *out);

#endif

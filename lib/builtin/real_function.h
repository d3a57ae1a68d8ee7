/* What the real functions share: an exact result where there is one, and otherwise an enclosure. */
#ifndef COMBI_BUILTIN_REAL_FUNCTION_H
#define COMBI_BUILTIN_REAL_FUNCTION_H

#include "builtin/builtin.h"
#include "domain/interval_domain.h"

typedef struct {
    bool needs_positive;
    /* May be NULL. Fails if a rational or an enclosure is seen to be out of range. */
    Status (*check)(const Call *call, Value x);
    /* It is rational only at the integers from the first point to the last, with this value. */
    int64_t first_point, last_point, value;
    /* Or else this gives it, in call->domain, or passes with STATUS_UNABLE. */
    Status (*rational)(const Call *call, Value x, Value *out);
    /* One of these two. The second gets a rational or a number of the domain. */
    void (*elementary)(Interval *out, const Interval *x);
    Status (*special)(Context *context, Interval *out, Value x);
    /* An error in x moves the result in proportion to it, so that x needs its units too. */
    bool needs_units;
} RealFunction;

/* The `any` hook of a function whose first argument is an X. */
Status apply_real(const Call *call, const RealFunction *function, Value *out);

/* Fails with STATUS_IRRATIONAL. */
Status irrational_result(const Call *call);
/* Fails with STATUS_UNDEFINED if a rational or an enclosure is seen not to be positive. */
Status require_positive(const Call *call, Value number, const char *what);
/* Refuses an elementary function at a precision at which it would take too long. */
Status afford_elementary(Context *context, const Interval *out);
/* An enclosure of a rational or a number of the domain, with enough bits for `out` after the point.
 * The caller has initialised it. */
void enclose_to_units(Interval *enclosure, Value number, const Interval *out);

#endif

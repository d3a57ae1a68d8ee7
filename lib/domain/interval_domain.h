/* The domain whose numbers are intervals. Evaluate in it only inside an MpfrScope. */
#ifndef COMBI_DOMAIN_INTERVAL_DOMAIN_H
#define COMBI_DOMAIN_INTERVAL_DOMAIN_H

#include "domain/enclosure.h"

typedef struct {
    Domain domain;
    mpfr_prec_t precision;
    double shortfall; /* bits that some step was seen to lack */
} IntervalDomain;

IntervalDomain interval_domain(const Context *context, mpfr_prec_t precision);
/* Its numbers are balls where those have the range, and else intervals of a few more bits. */
IntervalDomain hardware_domain(const Context *context);
mpfr_prec_t interval_domain_precision(const Domain *domain);
/* Says that a step needs about this many more bits, which the next attempt will then have. */
void interval_domain_ask(Domain *domain, double bits);
/* Asks for the bits that a rational or a number of this domain has before its point. */
void interval_domain_ask_units(Domain *domain, Value number);

/* A fresh VALUE_INEXACT at the domain's precision, for the caller to fill. */
Value interval_value_new(Domain *domain);
/* Moves a filled value to `out`, or fails with STATUS_IMPRECISE if it is unknown. */
Status interval_value_finish(Context *context, Value *filled, Value *out);

/* From a plain rational or a number of this domain, as an `x` argument is. */
void interval_set_value(Interval *out, Value number);
/* From any number, deferred or not, evaluated once at the precision of `out`. The enclosure may be
 * wide; STATUS_IMPRECISE says that there is none. A hook passes either on, and is called again with
 * more precision. */
Status enclose_value(Context *context, Value value, Interval *out);
/* Likewise from any value, and outside an MpfrScope too. It is unknown for all but a number. */
Ball value_ball(Context *context, Value value);

#endif

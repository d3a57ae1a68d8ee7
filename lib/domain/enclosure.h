/* The numbers of the interval domains. Each is made as an MPFR interval or as a ball, and is converted
 * to the other when that is asked for. */
#ifndef COMBI_DOMAIN_ENCLOSURE_H
#define COMBI_DOMAIN_ENCLOSURE_H

#include "approx/ball.h"
#include "approx/interval.h"
#include "domain/domain.h"

static inline bool domain_is_hardware(const Domain *domain) {
    return domain->key.kind == DOMAIN_INTERVAL && domain->key.second;
}

/* Its interval is unknown, for the caller to fill. */
Value value_of_precision(mpfr_prec_t precision);
/* Only inside an MpfrScope. */
Interval *value_interval(Value value);

/* Of a plain rational or a number of an interval domain; for anything else it is unknown. */
Ball number_ball(Value number);
/* Gives a word or an enclosure. False if the ball is unknown, or so small that MPFR does better. */
bool keep_ball(Ball ball, Value *out);
/* For an enclosure. False, with nothing changed, unless it is an unshared ball and stays one. */
bool add_ball_in_place(Value total, Ball term);

#endif

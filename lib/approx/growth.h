/* Bounds that hold for a sequence at every j >= 0, and arithmetic on them. There are two at once: the
 * term lies in start + slope j, and in limit + size rate^j. Each name stands for some number in its
 * interval, which may differ from one j to the next. Either bound may be unknown, and an end infinite.
 * They live in a pool, and need an MpfrScope. */
#ifndef COMBI_APPROX_GROWTH_H
#define COMBI_APPROX_GROWTH_H

#include "approx/interval.h"
#include "exact/pool.h"

enum { GROWTH_BITS = 128 };

typedef struct {
    Interval start, slope;
    Interval limit, size, rate; /* the rate is not negative */
} Growth;

const Growth *growth_line(Pool *pool, const Interval *start, const Interval *slope);
const Growth *growth_constant(Pool *pool, const Interval *value);
const Growth *growth_between(Pool *pool, long low, long high);

const Growth *growth_add(Pool *pool, const Growth *a, const Growth *b);
const Growth *growth_negate(Pool *pool, const Growth *a);
const Growth *growth_mul(Pool *pool, const Growth *a, const Growth *b);
/* One or the other, at each j. */
const Growth *growth_either(Pool *pool, const Growth *a, const Growth *b);
/* These are unknown unless every term is sure to have a value. */
const Growth *growth_power(Pool *pool, const Growth *a, const Interval *exponent);
const Growth *growth_exp(Pool *pool, const Growth *a);
const Growth *growth_log(Pool *pool, const Growth *a);
const Growth *growth_factorial(Pool *pool, const Growth *a);
/* Of an odd function that is at most 2, and at most |x|. */
const Growth *growth_sine(Pool *pool, const Growth *a);

/* All the terms. */
void growth_range(Interval *out, const Growth *a);
bool growth_is_known(const Growth *a);
/* Of the distances from the limit, from above. False unless it is finite. */
bool growth_sum(Interval *out, const Growth *a);
/* Whether the terms keep some distance from 0. */
bool growth_avoids_zero(Pool *pool, const Growth *a);

#endif

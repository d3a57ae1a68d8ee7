/* Intervals in hardware doubles: a centre, and a radius within which the true value is sure to lie.
 * They rely on +, -, *, / and sqrt being rounded to nearest, and on nothing else in libm. A fused
 * multiply-add only makes an error smaller.
 *
 * A radius of 0 says that the value is exactly the centre, and an integer. After an overflow, or where
 * an operand may be outside a function's domain, the ball is unknown, and so is all that is computed
 * from it. So a ball that is known also proves that its value is defined. */
#ifndef COMBI_APPROX_BALL_H
#define COMBI_APPROX_BALL_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Ball {
    double centre, radius;
} Ball;

/* Twice the relative error of one rounding. */
#define BALL_EPSILON 0x1p-52
/* Every radius but 0 is at least this, which covers any underflow and keeps clear of subnormals. */
#define BALL_TINY 0x1p-900
/* Makes up for the roundings in the computation of a radius. */
#define BALL_SLACK (1 + 0x1p-44)

static inline Ball ball_unknown(void) {
    return (Ball){NAN, NAN};
}

static inline bool ball_is_known(Ball x) {
    return fabs(x.centre) + x.radius < INFINITY;
}

static inline bool ball_is_exact(Ball x) {
    return x.radius == 0;
}

/* For a centre that was rounded once, and was within `error` of the value before that. */
static inline Ball ball_rounded(double centre, double error) {
    return (Ball){centre, (error + fabs(centre) * BALL_EPSILON) * BALL_SLACK + BALL_TINY};
}

static inline Ball ball_of_word(int64_t word) {
    const double centre = (double)word;
    return fabs(centre) < 0x1p53 ? (Ball){centre, 0} : ball_rounded(centre, 0);
}

/* 1 or -1 if all of the ball has that sign; else 0. */
static inline int ball_sign(Ball x) {
    return ball_is_known(x) ? (x.centre > x.radius) - (-x.centre > x.radius) : 0;
}

static inline Ball ball_neg(Ball x) {
    return (Ball){-x.centre, x.radius};
}

static inline Ball ball_add(Ball x, Ball y) {
    const double sum = x.centre + y.centre, error = x.radius + y.radius;
    return error == 0 && fabs(sum) < 0x1p53 ? (Ball){sum, 0} : ball_rounded(sum, error);
}

static inline Ball ball_sub(Ball x, Ball y) {
    return ball_add(x, ball_neg(y));
}

static inline Ball ball_mul(Ball x, Ball y) {
    const double product = x.centre * y.centre;
    if (x.radius + y.radius == 0 && fabs(product) < 0x1p53)
        return (Ball){product, 0};
    return ball_rounded(product,
                        fabs(x.centre) * y.radius + x.radius * (fabs(y.centre) + y.radius));
}

/* (a + s)/(b + t) - a/b = (s - t a/b)/(b + t). The quotient and its product may have underflowed. */
static inline Ball ball_div(Ball x, Ball y) {
    const double least = fabs(y.centre) - y.radius, quotient = x.centre / y.centre;
    if (!(least > 0))
        return ball_unknown();
    return ball_rounded(quotient,
                        (x.radius + (fabs(quotient) + BALL_TINY) * y.radius + BALL_TINY) / least);
}

/* A base that is not positive needs an exact exponent. */
Ball ball_pow(Ball base, Ball exponent);

Ball ball_abs(Ball x);
/* These are exact or unknown. */
Ball ball_floor(Ball x);
Ball ball_ceil(Ball x);
Ball ball_round(Ball x);

Ball ball_frac(Ball x);
Ball ball_sqrt(Ball x);
Ball ball_exp(Ball x);
Ball ball_log(Ball x);
Ball ball_log2(Ball x);
Ball ball_log10(Ball x);
Ball ball_sin(Ball x);
Ball ball_cos(Ball x);
Ball ball_tan(Ball x);
Ball ball_atan(Ball x);

#endif

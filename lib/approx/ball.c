/* In the error bounds, u is 2^-53, which is half of BALL_EPSILON. Horner's rule gives term i of a
 * polynomial a relative error of at most (2i + 2)u, with that of its coefficient, or (3i + 2)u if the
 * variable is a rounded square. Each series is cut where the rest is below u/16 of its first term. */
#include "approx/ball.h"

#include <stddef.h>
#include <string.h>

enum { MOST_SQUARINGS = 16 };

static inline double polynomial(const double *coefficients, size_t count, double x) {
    double sum = coefficients[count - 1];
    _Pragma("GCC unroll 16") for (size_t i = count - 1; i-- > 0;) sum = sum * x + coefficients[i];
    return sum;
}

#define POLYNOMIAL(coefficients, x)                                                                \
    polynomial(coefficients, sizeof(coefficients) / sizeof *(coefficients), x)

/* An integer within about 1/2, for |x| < 2^52. */
static int64_t nearby_integer(double x) {
    return (int64_t)(x + copysign(0.5, x));
}

Ball ball_abs(Ball x) {
    return (Ball){fabs(x.centre), x.radius};
}

/* Rounding keeps the order, so a rounded difference is above the radius only if the true one is. */
Ball ball_floor(Ball x) {
    if (ball_is_exact(x))
        return x;
    if (!(fabs(x.centre) < 0x1p52))
        return ball_unknown();
    const int64_t truncated = (int64_t)x.centre;
    const double whole = (double)(truncated - ((double)truncated > x.centre));
    return x.centre - whole > x.radius && whole + 1 - x.centre > x.radius ? (Ball){whole, 0}
                                                                          : ball_unknown();
}

Ball ball_ceil(Ball x) {
    return ball_neg(ball_floor(ball_neg(x)));
}

/* A tie is never decided. */
Ball ball_round(Ball x) {
    return ball_is_exact(x) ? x : ball_floor(ball_rounded(x.centre + 0.5, x.radius));
}

Ball ball_frac(Ball x) {
    return ball_sub(x, ball_floor(x));
}

/* |sqrt(x) - sqrt(c)| = |x - c|/(sqrt(x) + sqrt(c)) */
Ball ball_sqrt(Ball x) {
    if (!(x.centre >= x.radius))
        return ball_unknown();
    const double root = sqrt(x.centre);
    if (ball_is_exact(x) && (int64_t)root * (int64_t)root == (int64_t)x.centre)
        return (Ball){root, 0};
    return ball_rounded(root, x.radius / root);
}

/* e^x = 2^k e^t with |t| < 0.35. The polynomial is off by at most (2 + 2|t|)e^|t| u < 3.9u, which is
 * under 6u of e^t. An error of d <= 1 in t changes e^t by less than d + d^2 of itself. */
Ball ball_exp(Ball x) {
    static const double coefficients[] = {1,
                                          1,
                                          1. / 2,
                                          1. / 6,
                                          1. / 24,
                                          1. / 120,
                                          1. / 720,
                                          1. / 5040,
                                          1. / 40320,
                                          1. / 362880,
                                          1. / 3628800,
                                          1. / 39916800,
                                          1. / 479001600,
                                          1. / 6227020800};
    if (ball_is_known(x) && x.centre + x.radius < -600)
        return (Ball){0, 0x1p-860};
    if (!(fabs(x.centre) < 700 && x.radius < 0.5))
        return ball_unknown();
    const int64_t k = nearby_integer(x.centre * M_LOG2E);
    const double multiple = (double)k * M_LN2, t = x.centre - multiple;
    const double d = x.radius + BALL_EPSILON * (fabs(multiple) + fabs(t));
    const uint64_t bits = (uint64_t)(k + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    const double power = POLYNOMIAL(coefficients, t) * scale;
    return ball_rounded(power, power * (3 * BALL_EPSILON + d + d * d));
}

/* The sum of y^i/(2i + 1), for a rounded square or its negative with |y| < 0.04, to within 2.3u. */
static double odd_series(double y) {
    static const double coefficients[] = {1,       1. / 3,  1. / 5,  1. / 7,  1. / 9,  1. / 11,
                                          1. / 13, 1. / 15, 1. / 17, 1. / 19, 1. / 21, 1. / 23};
    return POLYNOMIAL(coefficients, y);
}

/* x = 2^k f with f within a factor of sqrt(2) of 1, and log(f) = 2 atanh(s) for s = (f - 1)/(f + 1).
 * s is off by 2u of itself, so log(f) is by less than 6u, and k log(2) by 2u. */
Ball ball_log(Ball x) {
    if (ball_sign(x) <= 0)
        return ball_unknown();
    uint64_t bits;
    memcpy(&bits, &x.centre, sizeof bits);
    const uint64_t root_half = 0x3fe6a09e667f3bcd;
    const int64_t k = (int64_t)(bits - root_half) >> 52;
    bits -= (uint64_t)k << 52;
    double f;
    memcpy(&f, &bits, sizeof f);
    const double s = (f - 1) / (f + 1);
    const double whole = (double)k * M_LN2, part = 2 * s * odd_series(s * s);
    return ball_rounded(whole + part, BALL_EPSILON * (fabs(whole) + 3 * fabs(part)) +
                                          x.radius / (x.centre - x.radius));
}

Ball ball_log2(Ball x) {
    return ball_mul(ball_log(x), ball_rounded(M_LOG2E, 0));
}

Ball ball_log10(Ball x) {
    return ball_mul(ball_log(x), ball_rounded(M_LOG10E, 0));
}

Ball ball_pow(Ball base, Ball exponent) {
    if (ball_is_exact(base) && fabs(base.centre) == 1 && ball_is_exact(exponent))
        return (int64_t)exponent.centre % 2 ? base : ball_of_word(1);
    if (!ball_is_exact(exponent) || fabs(exponent.centre) >= 1 << MOST_SQUARINGS)
        return ball_exp(ball_mul(exponent, ball_log(base)));
    if (exponent.centre == 0)
        return ball_is_known(base) ? ball_of_word(1) : base;
    const unsigned n = (unsigned)fabs(exponent.centre);
    Ball power = base;
    for (int bit = 30 - __builtin_clz(n); bit >= 0; bit--) {
        power = ball_mul(power, power);
        if (n >> bit & 1)
            power = ball_mul(power, base);
    }
    return exponent.centre < 0 ? ball_div(ball_of_word(1), power) : power;
}

/* sin(x + quarters pi/2), from x = k pi/2 + t with |t| < 0.8. The first part of pi/2 has 25 bits, so
 * its multiple is exact while |x| < 2^27. The polynomial of the cosine is off by less than 4.1u, and
 * that of the sine by 2.7u. Neither function magnifies an error in t. */
static Ball shifted_sine(Ball x, int64_t quarters) {
    static const double sine[] = {1,
                                  -1. / 6,
                                  1. / 120,
                                  -1. / 5040,
                                  1. / 362880,
                                  -1. / 39916800,
                                  1. / 6227020800,
                                  -1. / 1307674368000,
                                  1. / 355687428096000};
    static const double cosine[] = {1,
                                    -1. / 2,
                                    1. / 24,
                                    -1. / 720,
                                    1. / 40320,
                                    -1. / 3628800,
                                    1. / 479001600,
                                    -1. / 87178291200,
                                    1. / 20922789888000};
    if (!(fabs(x.centre) < 0x1p44))
        return ball_unknown();
    const int64_t k = nearby_integer(x.centre * M_2_PI);
    const double rough = x.centre - (double)k * 0x1.921fb5p0;
    const double rest = (double)k * 0x1.110b4611a6263p-26, t = rough - rest;
    const double error = x.radius + BALL_EPSILON * (fabs(rough) + fabs(rest) + fabs(t) +
                                                    (fabs(x.centre) < 0x1p27 ? 0 : fabs(x.centre)));
    const uint64_t quadrant = (uint64_t)(k + quarters);
    const Ball value =
        quadrant & 1
            ? ball_rounded(POLYNOMIAL(cosine, t * t), error + 3 * BALL_EPSILON)
            : ball_rounded(t * POLYNOMIAL(sine, t * t), error + 2 * BALL_EPSILON * fabs(t));
    return quadrant & 2 ? ball_neg(value) : value;
}

Ball ball_sin(Ball x) {
    return shifted_sine(x, 0);
}

Ball ball_cos(Ball x) {
    return shifted_sine(x, 1);
}

Ball ball_tan(Ball x) {
    return ball_div(ball_sin(x), ball_cos(x));
}

/* Three halvings of the angle leave a tangent below tan(pi/16) < 0.2. */
Ball ball_atan(Ball x) {
    const Ball one = ball_of_word(1);
    for (int i = 0; i < 3; i++)
        x = ball_div(x, ball_add(one, ball_sqrt(ball_add(one, ball_mul(x, x)))));
    const double t = x.centre;
    if (!(fabs(t) < 0.2))
        return ball_unknown();
    return ball_rounded(8 * t * odd_series(-t * t), 8 * (x.radius + 2 * BALL_EPSILON * fabs(t)));
}

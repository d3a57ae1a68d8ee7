/* Floating-point numbers with an exponent of any size: the ends of an interval. Every operation
 * rounds in the direction given, MPFR_RNDD or MPFR_RNDU, to the precision of `out`, which may be
 * one of the operands. */
#ifndef COMBI_APPROX_SCALED_H
#define COMBI_APPROX_SCALED_H

#include "approx/mpfr_scope.h"

enum {
    /* Up to this exponent a number is a plain mpfr_t, and a product of two fits MPFR's default range. */
    PLAIN_EXPONENT = 1 << 28,
    /* An exponent with more bits overflows or underflows, in the direction of rounding. */
    MAX_SCALE_BITS = 1 << 22,
};

/* mantissa * 2^scale. Either the scale is 0, or it is past PLAIN_EXPONENT and the magnitude of the
 * mantissa is in [1/2, 1). */
typedef struct {
    mpfr_t mantissa;
    mpz_t scale;
} Scaled;

void scaled_init(Scaled *x, mpfr_prec_t precision);
void scaled_clear(Scaled *x);
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define LOCAL_SCALED(name, precision)                                                              \
    SCOPED(scoped_scaled_clear) Scaled name[1];                                                    \
    scaled_init(name, precision)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void scoped_scaled_clear(Scaled (*x)[1]) {
    scaled_clear(*x);
}

static inline bool scaled_is_plain(const Scaled *x) {
    return mpz_sgn(x->scale) == 0;
}

static inline int scaled_sign(const Scaled *x) {
    return mpfr_sgn(x->mantissa);
}

static inline mpfr_prec_t scaled_precision(const Scaled *x) {
    return mpfr_get_prec(x->mantissa);
}

static inline mpfr_rnd_t opposite_rounding(mpfr_rnd_t rounding) {
    return rounding == MPFR_RNDD ? MPFR_RNDU : MPFR_RNDD;
}

/* Restores the form above after the mantissa or the scale was written directly. */
void scaled_normalise(Scaled *x, mpfr_rnd_t rounding);
/* The same, after writing the whole value to the mantissa. */
void scaled_adopt_mantissa(Scaled *x, mpfr_rnd_t rounding);

void scaled_swap(Scaled *x, Scaled *y);
void scaled_set(Scaled *out, const Scaled *x, mpfr_rnd_t rounding);
void scaled_set_z(Scaled *out, mpz_srcptr x, mpfr_rnd_t rounding);
void scaled_set_q(Scaled *out, mpq_srcptr x, mpfr_rnd_t rounding);
/* Overflows or underflows past PLAIN_EXPONENT. */
void scaled_get_mpfr(mpfr_ptr out, const Scaled *x, mpfr_rnd_t rounding);
/* For a finite number that is small enough to build. This one takes MPFR_RNDNA too. */
void scaled_get_z(mpz_ptr out, const Scaled *x, mpfr_rnd_t rounding);
/* log2 |x|, for estimates. It may be infinite. */
double scaled_log2_estimate(const Scaled *x);
/* The length in bits of the exponent; 0 for zero and infinity. */
mpfr_prec_t scaled_exponent_bits(const Scaled *x);
int scaled_compare(const Scaled *x, const Scaled *y);
int scaled_compare_si(const Scaled *x, long y);

void scaled_neg(Scaled *out, const Scaled *x, mpfr_rnd_t rounding);
void scaled_add(Scaled *out, const Scaled *x, const Scaled *y, mpfr_rnd_t rounding);
void scaled_sub(Scaled *out, const Scaled *x, const Scaled *y, mpfr_rnd_t rounding);
/* An infinite end stands for some finite number, so 0 times infinity is 0. */
void scaled_mul(Scaled *out, const Scaled *x, const Scaled *y, mpfr_rnd_t rounding);
void scaled_div(Scaled *out, const Scaled *x, const Scaled *y, mpfr_rnd_t rounding);

#endif

/* Numbers rounded to decimal digits, to nearest with ties away from zero, and how they are written. */
#ifndef COMBI_APPROX_SIGNIFICAND_H
#define COMBI_APPROX_SIGNIFICAND_H

#include "approx/interval.h"

/* digits * 10^exponent */
typedef struct {
    mpz_t digits, exponent;
} Significand;

void significand_clear(Significand *number);
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define LOCAL_SIGNIFICAND(name)                                                                    \
    SCOPED(significand_clear) Significand name;                                                    \
    mpz_inits(name.digits, name.exponent, NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Where to round: after so many significant digits, or so many places past the point. */
typedef struct {
    size_t count;
    bool is_fixed;
} Format;

/* The integer nearest to numerator/denominator, for a positive denominator. */
void nearest_integer(mpz_ptr out, mpz_srcptr numerator, mpz_srcptr denominator);
/* x / 10^exponent. */
void interval_div_decimal(Interval *out, const Interval *x, mpz_srcptr exponent);

void significand_of_q(Significand *out, mpq_srcptr x, Format format);
/* False unless all of x rounds alike. */
bool significand_of_interval(Significand *out, const Interval *x, Format format);

/* Positional from 0.00001 for as long as every digit shown is significant, else like 9.3326e157. */
void significand_append(Text *text, const Significand *number, Format format);
/* For messages: "between 1.4999e7 and 1.5001e7", rounded outward. */
void interval_describe(Text *text, const Interval *x, size_t digits);

/* Whether the ends, of one sign, are close enough for a digit to be worth looking for. */
bool interval_is_narrow(const Interval *x);

#endif

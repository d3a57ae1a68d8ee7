/* What the tests of intervals share. */
#ifndef COMBI_TESTS_INTERVALS_H
#define COMBI_TESTS_INTERVALS_H

#include "approx/significand.h"
#include "unit/support.h"

/* A signed fraction whose numerator and denominator have up to that many bits, at most 62. */
static inline void random_fraction(mpq_ptr out, uint64_t *seed, unsigned numerator_bits,
                                   unsigned denominator_bits) {
    const uint64_t top = UINT64_C(1) << random_below(seed, numerator_bits + 1);
    const uint64_t bottom = UINT64_C(1) << random_below(seed, denominator_bits + 1);
    mpq_set_si(out, (long)random_below(seed, 2 * top + 1) - (long)top,
               1 + random_below(seed, bottom));
    mpq_canonicalize(out);
}

static inline void expect_narrow(const Interval *x, mpfr_prec_t bits, const char *what) {
    LOCAL_INTERVAL(width, 16);
    interval_sub(width, x, x);
    if (!interval_is_zero(width))
        interval_div(width, width, x);
    cr_assert(interval_log2_estimate(width) < -(double)bits, "%s: only %g of %ld bits", what,
              -interval_log2_estimate(width), bits);
}

/* The truth is to be far more precise than x. */
static inline void expect_encloses(const Interval *x, mpfr_srcptr truth, const char *what) {
    LOCAL_INTERVAL(point, mpfr_get_prec(truth));
    mpfr_set(point->low.mantissa, truth, MPFR_RNDD);
    scaled_adopt_mantissa(&point->low, MPFR_RNDD);
    scaled_set(&point->high, &point->low, MPFR_RNDU);
    cr_assert(interval_is_finite(x), "%s: not finite", what);
    cr_assert(!interval_is_below(x, point) && !interval_is_below(point, x), "%s: misses %g", what,
              mpfr_get_d(truth, MPFR_RNDN));
}

static inline void expect_digits(const Interval *x, size_t digits, const char *expected) {
    LOCAL_SIGNIFICAND(rounded);
    LOCAL_TEXT(text);
    const Format format = {.count = digits};
    cr_assert(significand_of_interval(&rounded, x, format), "undecided, for %s", expected);
    significand_append(&text, &rounded, format);
    cr_assert_str_eq(text_string(&text), expected);
}

#endif

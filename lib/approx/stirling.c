/* The tails are the sums over k >= 1 of B(2k) / (2k (2k-1) x^(2k-1)) and of B(2k) / (2k x^(2k)).
 *
 * The error. By Binet's second formula each tail is an integral, against a positive weight, of
 * atan(t/x) or of t/(t^2 + x^2). The Taylor remainders of those lie between 0 and their first
 * omitted term for every real t, so for x > 0 the same holds of the tails. The last term taken is
 * therefore replaced by an interval from 0 to it, and the sum is a true enclosure however many terms
 * there are. The estimates below only choose that number. */
#include "approx/stirling.h"

#include "approx/bernoulli_walk.h"
#include "kernel/tuning.h"

#include <math.h>

enum { TAPER_BITS = 2048 }; /* above this, a term is computed only to the bits that it adds */

/* The series reaches 2^-bits from x = 0.11 bits on; a larger x needs far fewer terms. */
long stirling_threshold(mpfr_prec_t bits) {
    return bits / (bits < TAPER_BITS ? 4 : 2) + 8;
}

static double term_log2(double k, double log2_x) {
    return bernoulli_log2(k) - (2 * k - 1) * log2_x;
}

/* Past the threshold the terms fall until k = bits/2 at least, so bisection finds the place. */
static unsigned long terms_needed(double log2_x, mpfr_prec_t bits) {
    unsigned long low = 1, high = (unsigned long)bits / 2 + 1;
    while (low < high) {
        const unsigned long middle = (low + high) / 2;
        if (term_log2((double)middle, log2_x) < -(double)bits)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static double horner_seconds(unsigned long count, mpfr_prec_t bits) {
    return (double)count * (25 * MPFR_CALL_SECONDS + multiplication_seconds((double)bits));
}

double stirling_seconds(double log2_x, mpfr_prec_t bits) {
    const unsigned long count = terms_needed(log2_x, bits);
    return bernoulli_descend_seconds((double)count) + horner_seconds(count, bits) / 8;
}

typedef struct {
    Interval *sum, *term;
    const Interval *step; /* x^2 if it is short, to divide by; else 1/x^2 */
    bool divides, for_digamma;
    unsigned long count;
    mpfr_prec_t bits;
    double log2_x;
} Horner;

static void add_term(void *state, unsigned long k, mpq_srcptr bernoulli) {
    const Horner *horner = state;
    if (horner->bits > TAPER_BITS) {
        const double needed = (double)horner->bits + term_log2((double)k, horner->log2_x);
        const mpfr_prec_t precision = guard_bits(needed, horner->bits) + 64;
        interval_set_precision(horner->sum, precision);
        interval_set_precision(horner->term, precision);
    }
    LOCAL_MPZ(divisor);
    mpz_mul_ui(divisor, mpq_denref(bernoulli), horner->for_digamma ? 2 * k : 2 * k * (2 * k - 1));
    if (horner->divides) {
        interval_div(horner->sum, horner->sum, horner->step);
    } else {
        interval_set(horner->term, horner->step);
        interval_mul(horner->sum, horner->sum, horner->term);
    }
    interval_set_z(horner->term, mpq_numref(bernoulli));
    interval_div_z(horner->term, horner->term, divisor);
    (k == horner->count ? interval_hull : interval_add)(horner->sum, horner->sum, horner->term);
}

static Status sum_tail(Context *context, Interval *out, const Interval *x, mpfr_prec_t bits,
                       bool for_digamma) {
    const double log2_x = scaled_log2_estimate(&x->low);
    const mpfr_prec_t length = mpfr_min_prec(x->low.mantissa);
    const bool is_short = interval_is_point(x) && length < bits / 16;
    const unsigned long count = terms_needed(log2_x, bits);
    TRY(context_afford(context, (Cost){.seconds = is_short ? 0 : horner_seconds(count, bits)}));

    LOCAL_INTERVAL(sum, bits + 8);
    LOCAL_INTERVAL(term, bits + 8);
    LOCAL_INTERVAL(step, is_short ? 2 * length : bits + 8);
    interval_mul(step, x, x);
    interval_set_si(term, 1);
    if (!is_short)
        interval_div(step, term, step);
    interval_set_si(sum, 0);
    Horner horner = {sum, term, step, is_short, for_digamma, count, bits, log2_x};
    TRY(bernoulli_descend(context, count, add_term, &horner));
    interval_div(out, sum, x);
    if (for_digamma)
        interval_div(out, out, x);
    return STATUS_OK;
}

Status lngamma_tail(Context *context, Interval *out, const Interval *x, mpfr_prec_t bits) {
    return sum_tail(context, out, x, bits, false);
}

Status digamma_tail(Context *context, Interval *out, const Interval *x, mpfr_prec_t bits) {
    return sum_tail(context, out, x, bits, true);
}

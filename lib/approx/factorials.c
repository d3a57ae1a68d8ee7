/* Factorials and their kin from exact arguments: signs and zeros are settled exactly, and a plain
 * product or a convergent series is taken where it is cheaper than Stirling's. */
#include "approx/factorials.h"

#include "approx/prime_factorial.h"
#include "approx/splitting.h"
#include "approx/stirling.h"
#include "kernel/tuning.h"

#include <math.h>

enum { GUARD_BITS = 32, EXACT_FACTORIAL_BITS = 1 << 18 };

static double size_of(mpq_srcptr x) {
    return fmax(integer_bits(mpq_numref(x)) - integer_bits(mpq_denref(x)), 0);
}

static void add_integer(mpq_ptr out, mpq_srcptr x, mpz_srcptr integer) {
    mpq_set(out, x);
    mpz_addmul(mpq_numref(out), mpq_denref(out), integer);
}

static bool is_integer(mpq_srcptr x) {
    return mpz_cmp_ui(mpq_denref(x), 1) == 0;
}

/* At which an argument is read, when the logarithm of the result is near 2^size. */
static mpfr_prec_t argument_precision(const Interval *out, double size) {
    return interval_precision(out) + GUARD_BITS +
           (size > MAX_SCALE_BITS ? 0 : guard_bits(size, MAX_SCALE_BITS));
}

/* Of one gamma function at an argument near 2^size. */
static double asymptotic_seconds(double size, mpfr_prec_t precision) {
    const double threshold = (double)stirling_threshold(precision);
    const double shift = fmax(threshold - exp2(fmin(size, 64)), 0);
    return 500 * MPFR_CALL_SECONDS + (200 + 2 * shift) * multiplication_seconds((double)precision) +
           stirling_seconds(fmax(size, log2(threshold)), precision);
}

static void factor_step(const void *state, uint64_t index, StepMatrix *out) {
    mpq_srcptr x = state;
    mpz_set(out->entry[0][0], mpq_numref(x));
    mpz_addmul_ui(out->entry[0][0], mpq_denref(x), index);
    mpz_set(out->denominator, mpq_denref(x));
}

static Steps rising_steps(mpq_srcptr x, mpz_srcptr k) {
    return (Steps){.order = 1,
                   .count = mpz_fits_ulong_p(k) ? mpz_get_ui(k) : UINT64_MAX,
                   .step_bits = fmax(integer_bits(mpq_numref(x)),
                                     integer_bits(mpq_denref(x)) + integer_bits(k)),
                   .step = factor_step,
                   .state = x,
                   .task = "product"};
}

/* out *= the product. */
static Status multiply_by_steps(Context *context, Interval *out, const Steps *steps) {
    LOCAL_INTERVAL(product, interval_precision(out) + GUARD_BITS);
    interval_set(product, out);
    TRY(steps_apply(context, steps, (Interval *[]){product}));
    interval_set(out, product);
    return STATUS_OK;
}

Status interval_factorial_z(Context *context, Interval *out, mpz_srcptr n) {
    const mpfr_prec_t precision = interval_precision(out);
    if (integer_bits(n) < 64 &&
        mpz_get_d(n) * integer_bits(n) < fmin(64 * (double)precision, EXACT_FACTORIAL_BITS)) {
        LOCAL_MPZ(exact);
        mpz_fac_ui(exact, mpz_get_ui(n));
        interval_set_z(out, exact);
        return STATUS_OK;
    }
    if (integer_bits(n) < 64 && factorial_by_primes_seconds(mpz_get_d(n), precision) <
                                    asymptotic_seconds(integer_bits(n), precision))
        return factorial_by_primes(context, out, mpz_get_ui(n));
    LOCAL_INTERVAL(argument, argument_precision(out, integer_bits(n)));
    interval_set_z(argument, n);
    interval_add_si(argument, argument, 1);
    return interval_gamma(context, out, argument);
}

typedef struct {
    mpq_srcptr a;
    unsigned long cut;
} GammaSeries;

/* (term, sum) becomes (term * cut / (a + index + 1), sum + term). */
static void gamma_step(const void *state, uint64_t index, StepMatrix *out) {
    const GammaSeries *series = state;
    mpz_set(out->denominator, mpq_numref(series->a));
    mpz_addmul_ui(out->denominator, mpq_denref(series->a), index + 1);
    mpz_mul_ui(out->entry[0][0], mpq_denref(series->a), series->cut);
    mpz_set(out->entry[1][0], out->denominator);
    mpz_set(out->entry[1][1], out->denominator);
}

static Steps gamma_steps(const GammaSeries *series) {
    return (Steps){.order = 2,
                   .count = (uint64_t)(M_E * (double)series->cut) + 1,
                   .step_bits = integer_bits(mpq_denref(series->a)) + log2(3 * (double)series->cut),
                   .step = gamma_step,
                   .state = series,
                   .task = "gamma"};
}

/* For 0 < a < 1, Euler's integral is cut at N. Up to there it is N^a e^-N times the sum over k >= 0
 * of N^k / (a (a+1) ... (a+k)). Past k = 2N each term is under half the last, so the rest of the sum
 * is under twice its first term. Beyond N the integrand is under e^-t, which adds under e^-N. */
static Status gamma_of_fraction(Context *context, Interval *out, const GammaSeries *series) {
    NOTE_METHOD(context, "the incomplete gamma series, by binary splitting");
    const mpfr_prec_t precision = interval_precision(out) + 2 * GUARD_BITS;
    const Steps steps = gamma_steps(series);
    LOCAL_INTERVAL(term, precision);
    LOCAL_INTERVAL(sum, precision);
    LOCAL_INTERVAL(a, precision);
    interval_set_q(a, series->a);
    interval_set_si(term, 1);
    interval_div(term, term, a);
    interval_set_si(sum, 0);
    TRY(steps_apply(context, &steps, (Interval *[]){term, sum}));
    interval_shift(term, term, 1);
    interval_add_error(sum, term);

    interval_set_ui(term, series->cut);
    interval_pow(a, term, a);
    interval_mul(sum, sum, a);
    interval_neg(term, term);
    interval_exp(term, term);
    interval_mul(out, sum, term);
    interval_add_error(out, term);
    return STATUS_OK;
}

static Status gamma_of_positive_q(Context *context, Interval *out, mpq_srcptr x) {
    const mpfr_prec_t precision = interval_precision(out);
    LOCAL_MPZ(whole);
    LOCAL_MPQ(fraction);
    mpq_set(fraction, x);
    mpz_fdiv_qr(whole, mpq_numref(fraction), mpq_numref(x), mpq_denref(x));
    const GammaSeries series = {fraction, (unsigned long)(M_LN2 * (double)precision) + GUARD_BITS};
    const Steps series_steps = gamma_steps(&series), shift_steps = rising_steps(fraction, whole);
    const bool is_half = mpz_cmp_ui(mpq_denref(x), 2) == 0;
    if (steps_seconds(&shift_steps, precision) +
            (is_half ? 0 : steps_seconds(&series_steps, precision)) >
        asymptotic_seconds(size_of(x), precision)) {
        LOCAL_INTERVAL(argument, argument_precision(out, size_of(x)));
        interval_set_q(argument, x);
        return interval_gamma(context, out, argument);
    }
    if (is_half) {
        interval_pi(out);
        interval_sqrt(out, out);
    } else {
        TRY(gamma_of_fraction(context, out, &series));
    }
    return multiply_by_steps(context, out, &shift_steps);
}

/* How many of x, x + 1, x + 2, ... are negative, and the first that is not. */
static void pass_negatives(mpz_ptr count, mpq_ptr first, mpq_srcptr x) {
    mpz_fdiv_q(count, mpq_numref(x), mpq_denref(x));
    mpz_neg(count, count);
    add_integer(first, x, count);
}

Status interval_gamma_q(Context *context, Interval *out, mpq_srcptr x) {
    LOCAL_MPZ(count);
    if (is_integer(x)) {
        mpz_sub_ui(count, mpq_numref(x), 1);
        if (mpz_sgn(count) >= 0)
            return interval_factorial_z(context, out, count);
        interval_set_unknown(out);
        return STATUS_OK;
    }
    if (mpq_sgn(x) > 0)
        return gamma_of_positive_q(context, out, x);
    LOCAL_MPQ(positive);
    LOCAL_INTERVAL(divisor, interval_precision(out));
    pass_negatives(count, positive, x);
    TRY(interval_rising_q(context, divisor, x, count));
    TRY(gamma_of_positive_q(context, out, positive));
    interval_div(out, out, divisor);
    return STATUS_OK;
}

Status interval_lngamma_q(Context *context, Interval *out, mpq_srcptr x) {
    if (size_of(x) > 32) {
        interval_set_q(out, x);
        return interval_lngamma(context, out, out);
    }
    TRY(interval_gamma_q(context, out, x));
    interval_log(out, out);
    return STATUS_OK;
}

static Status rising_of_positive_q(Context *context, Interval *out, mpq_srcptr x, mpz_srcptr k) {
    const mpfr_prec_t precision = interval_precision(out);
    const Steps steps = rising_steps(x, k);
    const double size = fmax(size_of(x), integer_bits(k));
    if (steps_seconds(&steps, precision) < 2 * asymptotic_seconds(size, precision)) {
        NOTE_METHOD(context, "a rounded product");
        interval_set_si(out, 1);
        return multiply_by_steps(context, out, &steps);
    }
    LOCAL_INTERVAL(first, argument_precision(out, integer_bits(k)));
    if (size_of(x) > integer_bits(k)) {
        LOCAL_INTERVAL(count, interval_precision(first));
        interval_set_q(first, x);
        interval_set_z(count, k);
        return interval_rising(context, out, first, count);
    }
    LOCAL_MPQ(end);
    add_integer(end, x, k);
    interval_set_precision(first, precision);
    TRY(interval_gamma_q(context, first, x));
    TRY(interval_gamma_q(context, out, end));
    interval_div(out, out, first);
    return STATUS_OK;
}

/* The same factors as those of falling(x, k), from the other end. */
static void last_falling_factor(mpq_ptr out, mpq_srcptr x, mpz_srcptr k) {
    LOCAL_MPZ(offset);
    mpz_ui_sub(offset, 1, k);
    add_integer(out, x, offset);
}

Status interval_rising_q(Context *context, Interval *out, mpq_srcptr x, mpz_srcptr k) {
    if (mpz_sgn(k) == 0) {
        interval_set_si(out, 1);
        return STATUS_OK;
    }
    if (mpq_sgn(x) > 0)
        return rising_of_positive_q(context, out, x, k);
    LOCAL_MPZ(negatives);
    LOCAL_MPZ(others);
    LOCAL_MPQ(first);
    LOCAL_INTERVAL(rest, interval_precision(out));
    pass_negatives(negatives, first, x);
    mpz_sub(others, k, negatives);
    if (mpz_sgn(others) <= 0) {
        mpz_set(negatives, k);
        interval_set_si(rest, 1);
    } else if (is_integer(x)) {
        interval_set_si(out, 0);
        return STATUS_OK;
    } else {
        TRY(rising_of_positive_q(context, rest, first, others));
    }
    mpq_neg(first, x);
    last_falling_factor(first, first, negatives);
    TRY(rising_of_positive_q(context, out, first, negatives));
    interval_mul(out, out, rest);
    if (mpz_odd_p(negatives))
        interval_neg(out, out);
    return STATUS_OK;
}

Status interval_falling_q(Context *context, Interval *out, mpq_srcptr x, mpz_srcptr k) {
    LOCAL_MPQ(last);
    last_falling_factor(last, x, k);
    return interval_rising_q(context, out, last, k);
}

Status interval_binomial_q(Context *context, Interval *out, mpq_srcptr x, mpz_srcptr k) {
    LOCAL_MPZ(count);
    mpz_set(count, k);
    if (is_integer(x) && mpq_sgn(x) >= 0) {
        mpz_sub(count, mpq_numref(x), k);
        if (mpz_cmp(k, count) < 0)
            mpz_set(count, k);
    }
    if (mpz_sgn(count) < 0) {
        interval_set_si(out, 0);
        return STATUS_OK;
    }
    LOCAL_INTERVAL(divisor, interval_precision(out));
    TRY(interval_factorial_z(context, divisor, count));
    TRY(interval_falling_q(context, out, x, count));
    interval_div(out, out, divisor);
    return STATUS_OK;
}

static Status lone_quotient(Context *context, Interval *out, Quotient quotient) {
    LOCAL_MPQ(top);
    LOCAL_MPZ(count);
    mpq_set_ui(top, quotient.top, 1);
    mpz_set_ui(count, quotient.top - quotient.first);
    if (quotient.first == 0 && quotient.second == 0)
        return interval_factorial_z(context, out, count);
    return (quotient.second ? interval_binomial_q : interval_falling_q)(context, out, top, count);
}

typedef struct {
    Neighbours neighbours;
    size_t count; /* of those that have been initialised */
    Interval enclosures[KEPT_QUOTIENTS];
} KeptEnclosures;

static void clear_enclosures(void *cache) {
    KeptEnclosures *kept = cache;
    for (size_t i = 0; i < kept->count; i++)
        interval_clear(&kept->enclosures[i]);
}

/* Each step rounds twice, so it takes billions of them to use up the guard bits. */
Status interval_shared_quotient(Context *context, Interval *out, Quotient quotient) {
    static const CacheType type = {sizeof(KeptEnclosures), clear_enclosures};
    KeptEnclosures *kept = context_cache(context, &type);
    for (; kept->count < KEPT_QUOTIENTS; kept->count++)
        interval_init(&kept->enclosures[kept->count], GUARD_BITS);
    LOCAL_MPZ(up);
    LOCAL_MPZ(down);
    bool is_near;
    Interval *enclosure =
        &kept->enclosures[neighbours_visit(&kept->neighbours, quotient, &is_near, up, down)];
    const mpfr_prec_t precision = interval_precision(out) + GUARD_BITS;
    if (is_near && interval_precision(enclosure) == precision && interval_is_finite(enclosure)) {
        NOTE_METHOD(context, "a step from a recent value");
        interval_mul_z(enclosure, enclosure, up);
        interval_div_z(enclosure, enclosure, down);
    } else {
        LOCAL_INTERVAL(fresh, precision);
        interval_set_unknown(enclosure);
        TRY(lone_quotient(context, fresh, quotient));
        interval_swap(enclosure, fresh);
    }
    interval_set(out, enclosure);
    return STATUS_OK;
}

#include "approx/zeta.h"

#include "approx/bernoulli_walk.h"
#include "approx/factorials.h"
#include "approx/splitting.h"

#include <math.h>

enum { GUARD_BITS = 48, SPLITTING_BITS = 512, MAX_SPLITTING_S = 64, TERMS_PER_REPORT = 64 };

typedef struct {
    unsigned long n, s;
} Alternating;

/* (u, v, sum) becomes (r u, r (v + (-1)^i u / (i+1)^s), sum + v), where the ratio r of two weights
 * is 2 (n+i) (n-i) / ((2i+1) (i+1)). So v is the weight times a partial sum of the series. */
static void alternating_step(const void *state, uint64_t i, StepMatrix *out) {
    const Alternating *series = state;
    mpz_set_ui(out->entry[1][0], 2 * (series->n + i));
    mpz_mul_ui(out->entry[1][0], out->entry[1][0], series->n - i);
    mpz_ui_pow_ui(out->denominator, i + 1, series->s);
    mpz_mul(out->entry[0][0], out->entry[1][0], out->denominator);
    mpz_set(out->entry[1][1], out->entry[0][0]);
    if (i % 2)
        mpz_neg(out->entry[1][0], out->entry[1][0]);
    mpz_mul_ui(out->denominator, out->denominator, 2 * i + 1);
    mpz_mul_ui(out->denominator, out->denominator, i + 1);
    mpz_set(out->entry[2][1], out->denominator);
    mpz_set(out->entry[2][2], out->denominator);
}

/* Borwein's method. eta(s) = (1 - 2^(1-s)) zeta(s) is the integral of 1/(1+t) against a positive
 * measure on [0, 1]. Averaging the partial sums of its series, with the coefficients of the Chebyshev
 * polynomial T(n, 1 + 2t) as weights, leaves the integral of T(n, 1 - 2t)/(1+t) over their total
 * d = T(n, 3). That is at most eta(s)/d < 1/d, and d is within 1 of (3 + sqrt(8))^n / 2. */
static Status zeta_of_integer(Context *context, Interval *out, unsigned long s) {
    NOTE_METHOD(context, "Borwein's alternating series, by binary splitting");
    const mpfr_prec_t precision = interval_precision(out) + GUARD_BITS;
    const Alternating series = {(unsigned long)((double)precision / 2.54), s};
    const Steps steps = {.order = 3,
                         .count = series.n + 1,
                         .step_bits = (double)(s + 2) * log2((double)series.n),
                         .step = alternating_step,
                         .state = &series,
                         .task = "zeta"};
    LOCAL_INTERVAL(weight, precision);
    LOCAL_INTERVAL(part, precision);
    LOCAL_INTERVAL(sum, precision);
    interval_set_si(weight, 1);
    interval_set_si(part, 0);
    interval_set_si(sum, 0);
    TRY(steps_apply(context, &steps, (Interval *[]){weight, part, sum}));

    interval_set_si(weight, 8);
    interval_sqrt(weight, weight);
    interval_add_si(weight, weight, 3);
    interval_pow_ui(weight, weight, series.n);
    interval_shift(weight, weight, -1);
    interval_set_si(part, 1);
    interval_add_error(weight, part);
    interval_add_error(sum, part);
    interval_div(sum, sum, weight);
    interval_shift(weight, part, 1 - (long)s);
    interval_sub(part, part, weight);
    interval_div(out, sum, part);
    return STATUS_OK;
}

/* The sum of k^-s for k < n. Only a prime needs a power; the table holds the k below n/2, which
 * are all that can be factors. */
typedef struct {
    unsigned long count;
    Interval *powers;
} PowerTable;

static void power_table_clear(PowerTable *table) {
    for (unsigned long k = 0; k < table->count; k++)
        interval_clear(&table->powers[k]);
    memory_free(table->powers);
}

static unsigned long least_factor(unsigned long k) {
    for (unsigned long factor = 2; factor * factor <= k; factor++)
        if (k % factor == 0)
            return factor;
    return k;
}

static void inverse_power(Interval *out, unsigned long base, const Interval *s) {
    LOCAL_MPZ(whole);
    interval_set_ui(out, base);
    if (interval_is_point(s) && interval_get_unique_z(whole, s)) {
        mpz_neg(whole, whole);
        interval_pow_z(out, out, whole);
        return;
    }
    interval_log(out, out);
    interval_mul(out, out, s);
    interval_neg(out, out);
    interval_exp(out, out);
}

static Status sum_powers(Context *context, Interval *sum, const Interval *s, unsigned long n) {
    const double bits = (double)interval_precision(sum), count = (double)n;
    TRY(context_afford(
        context, (Cost){.bytes = count * (bits / 8 + 128),
                        .seconds = count * multiplication_seconds(bits) * (2 + 300 / log(count))}));
    SCOPED(power_table_clear)
    PowerTable table = {n / 2 + 1, memory_array(n / 2 + 1, sizeof(Interval))};
    for (unsigned long k = 0; k < table.count; k++)
        interval_init(&table.powers[k], interval_precision(sum));
    LOCAL_INTERVAL(spare, interval_precision(sum));
    interval_set_si(sum, 1);
    for (unsigned long k = 2; k < n; k++) {
        if (k % TERMS_PER_REPORT == 0)
            TRY(context_progress(context, "zeta", (double)k, count));
        Interval *power = k < table.count ? &table.powers[k] : spare;
        const unsigned long factor = least_factor(k);
        if (factor == k)
            inverse_power(power, k, s);
        else
            interval_mul(power, &table.powers[factor], &table.powers[k / factor]);
        interval_add(sum, sum, power);
    }
    return STATUS_OK;
}

typedef struct {
    Interval *sum, *term;
    const Interval *s;
    unsigned long n, count;
} Correction;

/* Horner's rule for the sum over k of B(2k)/(2k)! s (s+1) ... (s+2k-2) / n^(2k-1). */
static void add_correction(void *state, unsigned long k, mpq_srcptr bernoulli) {
    const Correction *correction = state;
    Interval *sum = correction->sum, *term = correction->term;
    const long twice = 2 * (long)k, n = (long)correction->n;
    interval_set_q(term, bernoulli);
    (k == correction->count ? interval_hull : interval_add)(sum, sum, term);
    for (long offset = twice - 2; offset >= 0 && offset >= twice - 3; offset--) {
        interval_add_si(term, correction->s, offset);
        interval_mul(sum, sum, term);
        interval_div_si(sum, sum, n);
    }
    interval_div_si(sum, sum, twice * (twice - 1));
}

/* The first k at which the correction is under 2^-bits, or at which it stops falling. */
static unsigned long corrections_needed(double s, double n, double bits) {
    double size = log2(fabs(s) + 1) - (s + 1) * log2(n);
    unsigned long k = 1;
    for (; size > -bits && s + 2 * (double)k < 2 * M_PI * n; k++)
        size += 2 * log2((s + 2 * (double)k) / (2 * M_PI * n));
    return k + 1;
}

/* A lower bound on s, for estimates. */
static double rough_exponent(const Interval *s) {
    return scaled_is_plain(&s->low) ? mpfr_get_d(s->low.mantissa, MPFR_RNDD) : 0;
}

/* By Euler and Maclaurin it is n^-s times n/(s-1) + 1/2 + the corrections. From the second on, the
 * even derivatives of t^-s all have one sign, so the remainder lies between 0 and the first
 * correction left out. */
Status interval_zeta_tail(Context *context, Interval *out, const Interval *s, unsigned long n) {
    const mpfr_prec_t precision = interval_precision(out);
    LOCAL_INTERVAL(term, precision);
    Correction correction = {out, term, s, n,
                             corrections_needed(rough_exponent(s), (double)n, (double)precision)};
    interval_set_si(out, 0);
    TRY(bernoulli_descend(context, correction.count, add_correction, &correction));

    /* n/(s-1) + 1/2 = (2n/(s-1) + 1)/2 */
    LOCAL_INTERVAL(pole, precision);
    interval_add_si(pole, s, -1);
    interval_set_ui(term, 2 * n);
    interval_div(pole, term, pole);
    interval_add_si(pole, pole, 1);
    interval_shift(pole, pole, -1);
    interval_add(out, out, pole);
    inverse_power(term, n, s);
    interval_mul(out, out, term);
    return STATUS_OK;
}

/* For s > -1. */
static Status zeta_by_summation(Context *context, Interval *out, const Interval *s) {
    NOTE_METHOD(context, "Euler-Maclaurin summation");
    const mpfr_prec_t precision = interval_precision(out) + GUARD_BITS;
    const double bits = (double)precision;
    const unsigned long n =
        (unsigned long)ceil(fmin(bits / 6, exp2(bits / fmax(rough_exponent(s), 1)))) + 2;
    LOCAL_INTERVAL(head, precision);
    LOCAL_INTERVAL(tail, precision);
    TRY(sum_powers(context, head, s, n));
    TRY(interval_zeta_tail(context, tail, s, n));
    interval_add(out, head, tail);
    return STATUS_OK;
}

static Status zeta_right_of_minus_one(Context *context, Interval *out, const Interval *s) {
    const mpfr_prec_t precision = interval_precision(out);
    if (scaled_compare_si(&s->low, precision + 2) > 0) {
        /* For s >= 3, the terms after 1 sum to under 2^-s (1 + 2/(s-1)) <= 2^(1-s). */
        interval_set_si(out, 1);
        mpfr_nextabove(out->high.mantissa);
        return STATUS_OK;
    }
    LOCAL_MPZ(whole);
    if (precision > SPLITTING_BITS && interval_is_point(s) && interval_get_unique_z(whole, s) &&
        mpz_cmp_ui(whole, 2) >= 0 && mpz_cmp_ui(whole, MAX_SPLITTING_S) <= 0)
        return zeta_of_integer(context, out, mpz_get_ui(whole));
    return zeta_by_summation(context, out, s);
}

Status interval_zeta(Context *context, Interval *out, const Interval *s) {
    if (!interval_is_unknown(s) && scaled_compare_si(&s->low, -1) > 0)
        return zeta_right_of_minus_one(context, out, s);
    if (!interval_is_negative(s)) {
        interval_set_unknown(out);
        return STATUS_OK;
    }
    /* zeta(s) = (2 pi)^s sin(pi s/2) gamma(1 - s) zeta(1 - s) / pi */
    const mpfr_prec_t precision = interval_precision(out) + GUARD_BITS +
                                  guard_bits(interval_log2_estimate(s), interval_precision(s));
    LOCAL_INTERVAL(pi, precision);
    LOCAL_INTERVAL(factor, precision);
    LOCAL_INTERVAL(part, precision);
    interval_pi(pi);
    interval_shift(part, pi, 1);
    interval_pow(factor, part, s);
    interval_mul(part, pi, s);
    interval_shift(part, part, -1);
    interval_sin(part, part);
    interval_mul(factor, factor, part);
    interval_div(factor, factor, pi);
    interval_neg(part, s);
    interval_add_si(part, part, 1);
    TRY(interval_gamma(context, out, part));
    interval_mul(factor, factor, out);
    TRY(zeta_right_of_minus_one(context, out, part));
    interval_mul(out, out, factor);
    return STATUS_OK;
}

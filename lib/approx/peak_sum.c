/* Let f be log-concave on the reals and analytic around the window [a, b], with
 *
 *     |f(x + iy)| <= f(x) exp(c y^2 / 2).
 *
 * By residues on the rectangle of height Y over the window, h times the sum of f at the midpoints
 * of steps h differs from its integral by at most
 *
 *     G (2 I / (e^(2 pi Y / h) - 1) + 2 Y (f(a) + f(b))),  where G = exp(c Y^2 / 2),
 *
 * and I is that integral. This holds for h = 1 as for a large odd h, so the sum over every h-th
 * integer gives the sum over all. Outside the window the terms fall at least geometrically.
 *
 * A factor 1 / Gamma(u + iy) adds 1 / (u - 1) to c, and Gamma(u + iy) nothing. */
#include "approx/peak_sum.h"

#include "approx/factorials.h"
#include "approx/stirling.h"
#include "kernel/tuning.h"
#include "kernel/word.h"

#include <math.h>

typedef struct Peak Peak;
struct Peak {
    Status (*term)(Context *context, const Peak *peak, Interval *out, uint64_t j);
    /* The second derivative of -log f, roughly; and a bound on c from `low` to `high`. */
    double (*sharpness)(const Peak *peak, double x);
    double (*growth)(const Peak *peak, double low, double high);
    uint64_t centre, last;
    const void *state;
};

/* The sample points are first, first + step, ...; the window reaches half a step beyond them. */
typedef struct {
    uint64_t first, step, count;
    double height;
    double log2_growth, log2_aliasing; /* of G, and of G / (e^(2 pi Y / h) - 1) */
} Grid;

/* `accuracy` is in nats. The edges must lie 2 accuracy below the peak, to make up for G. */
static bool plan_grid(const Peak *peak, double accuracy, Grid *grid) {
    const double centre = (double)peak->centre;
    double reach = 0;
    for (int round = 0; round < 3; round++) {
        if (!(reach < centre / 2 && reach < (double)(peak->last - peak->centre) / 2))
            return false;
        reach = 2.1 * sqrt(accuracy / fmin(peak->sharpness(peak, centre - reach / 2),
                                           peak->sharpness(peak, centre + reach / 2)));
    }
    if (!(1.5 * reach + 4 < centre && 1.5 * reach + 4 < (double)(peak->last - peak->centre)))
        return false;
    const double c = peak->growth(peak, centre - 1.4 * reach - 2, centre + 1.4 * reach + 2);
    grid->height = sqrt(2 * accuracy / c);
    const double step = fmin(M_PI * grid->height / accuracy, reach / 8);
    grid->step = step < 3 ? 1 : ((uint64_t)step - 1) | 1;
    const uint64_t side = (uint64_t)(reach / (double)grid->step) + 1;
    grid->first = peak->centre - side * grid->step;
    grid->count = 2 * side + 1;
    grid->log2_growth = accuracy / M_LN2 + 1;
    grid->log2_aliasing = -accuracy / M_LN2 + 2;
    return true;
}

/* `edges` is the sum of the two outer samples, which bounds f beyond them if it is under a third of
 * the middle one. A tail is then below 1 + the half width times its edge, by log-concavity. */
static void add_errors(Interval *sum, Interval *edges, const Grid *grid) {
    const double width = (double)grid->count * (double)grid->step + 1;
    interval_shift(edges, edges, (long)log2(2 * width) + 2);
    if (grid->step > 1) {
        interval_shift(edges, edges,
                       (long)(grid->log2_growth + log2(2 + grid->height / width)) + 2);
        LOCAL_INTERVAL(aliasing, 64);
        interval_add(aliasing, sum, edges); /* I is less than twice this */
        interval_shift(aliasing, aliasing, (long)grid->log2_aliasing + 4);
        interval_add(edges, edges, aliasing);
    }
    interval_add_error(sum, edges);
}

static Status sum_peak(Context *context, Interval *out, const Peak *peak, double seconds) {
    const mpfr_prec_t precision = interval_precision(out) + 32;
    Grid grid;
    if (!plan_grid(peak, (double)precision * M_LN2, &grid))
        return STATUS_UNABLE;
    const double cost = (double)grid.count *
                        (2000 * MPFR_CALL_SECONDS +
                         (2000 + (double)precision) * multiplication_seconds((double)precision));
    if (cost > seconds)
        return STATUS_UNABLE;
    TRY(context_afford(context, (Cost){.seconds = cost}));
    LOCAL_INTERVAL(sum, precision);
    LOCAL_INTERVAL(term, precision);
    LOCAL_INTERVAL(edges, 64);
    LOCAL_INTERVAL(middle, 64);
    interval_set_si(sum, 0);
    interval_set_si(edges, 0);
    for (uint64_t i = 0; i < grid.count; i++) {
        TRY(peak->term(context, peak, term, grid.first + i * grid.step));
        interval_add(sum, sum, term);
        if (i == 0 || i == grid.count - 1)
            interval_add(edges, edges, term);
        if (i == grid.count / 2)
            interval_div_si(middle, term, 3);
        if (precision > 1000 || i % 32 == 31)
            TRY(context_progress(context, "terms", (double)i, (double)grid.count));
    }
    if (!interval_is_below(edges, middle))
        return STATUS_UNABLE;
    NOTE_METHOD(context, "%zu terms around the peak of a sum", (size_t)grid.count);
    interval_mul_si(sum, sum, (long)grid.step);
    add_errors(sum, edges, &grid);
    interval_set(out, sum);
    return STATUS_OK;
}

/* The product of the factor's values at 0, ..., j - 1. */
static Status direct_range_product(Context *context, Interval *out, Linear factor, uint64_t j) {
    LOCAL_MPZ(count);
    LOCAL_MPQ(first);
    LOCAL_INTERVAL(scale, interval_precision(out) + 64);
    mpz_set_ui(count, j);
    interval_set_si(scale, factor.step ? (long)word_magnitude(factor.step) : factor.start);
    interval_pow_ui(scale, scale, j);
    interval_set_si(out, 1);
    if (factor.step) {
        mpq_set_si(first, factor.start, word_magnitude(factor.step));
        mpq_canonicalize(first);
        TRY((factor.step > 0 ? interval_rising_q : interval_falling_q)(context, out, first, count));
    }
    interval_mul(out, out, scale);
    return STATUS_OK;
}

static Status ratio_term(Context *context, const Peak *peak, Interval *out, uint64_t j) {
    const TermSum *sum = peak->state;
    LOCAL_INTERVAL(factor, interval_precision(out));
    interval_set_si(out, 1);
    for (size_t i = 0; i < 2; i++) {
        TRY(direct_range_product(context, factor, sum->up[i], j));
        interval_mul(out, out, factor);
        TRY(direct_range_product(context, factor, sum->down[i], j));
        interval_div(out, out, factor);
    }
    return STATUS_OK;
}

static double linear_value(Linear factor, double x) {
    return (double)factor.start + (double)factor.step * x;
}

static double log_slope(Linear factor, double x) {
    return (double)factor.step / linear_value(factor, x);
}

static double ratio_sharpness(const Peak *peak, double x) {
    const TermSum *sum = peak->state;
    return log_slope(sum->down[0], x) + log_slope(sum->down[1], x) - log_slope(sum->up[0], x) -
           log_slope(sum->up[1], x);
}

/* Falling factors above and rising ones below are gamma functions in the denominator. */
static double ratio_growth(const Peak *peak, double low, double high) {
    const TermSum *sum = peak->state;
    double c = 0;
    for (size_t i = 0; i < 2; i++)
        c += log_slope(sum->down[i], low - 1) - fmin(log_slope(sum->up[i], high), 0);
    return 1.001 * c;
}

/* Adds the terms on one side of the centre, relative to it, each from its neighbour. Once they have
 * fallen far enough, the rest are no larger than the last one taken. */
static Status add_side(Context *context, const TermSum *sum, Interval *total, uint64_t j,
                       bool rises) {
    const double negligible = -(double)interval_precision(total) - 8;
    LOCAL_INTERVAL(term, interval_precision(total));
    interval_set_si(term, 1);
    for (uint64_t left = rises ? sum->last - j : j; left > 0; left--) {
        const uint64_t step = rises ? j++ : --j;
        for (size_t i = 0; i < 2; i++) {
            interval_mul_si(term, term, (long)linear_at((rises ? sum->up : sum->down)[i], step));
            interval_div_si(term, term, (long)linear_at((rises ? sum->down : sum->up)[i], step));
        }
        interval_add(total, total, term);
        if (left % 16 == 0 && interval_log2_estimate(term) + word_bit_length(left) < negligible) {
            interval_mul_si(term, term, (long)left);
            interval_add_error(total, term);
            break;
        }
        if (left % 1024 == 0)
            TRY(context_progress(context, "terms", 0, 0));
    }
    return STATUS_OK;
}

static Status sum_from_centre(Context *context, Interval *out, const Peak *peak, double seconds) {
    TRY(context_afford(context, (Cost){.seconds = seconds}));
    LOCAL_INTERVAL(total, interval_precision(out) + 48);
    LOCAL_INTERVAL(centre, interval_precision(out) + 16);
    TRY(ratio_term(context, peak, centre, peak->centre));
    interval_set_si(total, 1);
    TRY(add_side(context, peak->state, total, peak->centre, false));
    TRY(add_side(context, peak->state, total, peak->centre, true));
    NOTE_METHOD(context, "the terms around the peak of a sum, one by one");
    interval_mul(out, total, centre);
    return STATUS_OK;
}

Status interval_term_sum(Context *context, Interval *out, const TermSum *sum, double seconds) {
    uint64_t low = 0;
    for (uint64_t high = sum->last; low < high;) {
        const uint64_t j = low + (high - low) / 2;
        if ((double)linear_at(sum->up[0], j) * (double)linear_at(sum->up[1], j) >
            (double)linear_at(sum->down[0], j) * (double)linear_at(sum->down[1], j))
            low = j + 1;
        else
            high = j;
    }
    const Peak peak = {ratio_term, ratio_sharpness, ratio_growth, low, sum->last, sum};
    const double bits = (double)interval_precision(out) + 96;
    const double sharpness = low < sum->last ? ratio_sharpness(&peak, (double)low) : 1;
    const double terms = fmin((double)sum->last, bits + 3 * sqrt(bits / fmax(sharpness, 1e-30)));
    const double one_by_one = terms * (25 * MPFR_CALL_SECONDS + 0.8 * LIMB_PRODUCT_SECONDS * bits);
    /* The grid is planned in doubles, which must resolve the distance to the last term. */
    const Status status = sum->last - low > sum->last >> 40
                              ? sum_peak(context, out, &peak, fmin(seconds, one_by_one))
                              : STATUS_UNABLE;
    return status == STATUS_UNABLE && one_by_one < seconds
               ? sum_from_centre(context, out, &peak, one_by_one)
               : status;
}

/* Dobinski: e B(n) is the sum of j^n / j!. */
static Status dobinski_term(Context *context, const Peak *peak, Interval *out, uint64_t j) {
    LOCAL_MPZ(index);
    LOCAL_INTERVAL(power, interval_precision(out) + 64);
    mpz_set_ui(index, j);
    interval_set_ui(power, j);
    interval_pow_ui(power, power, *(const uint64_t *)peak->state);
    TRY(interval_factorial_z(context, out, index));
    interval_div(out, power, out);
    return STATUS_OK;
}

static double dobinski_sharpness(const Peak *peak, double x) {
    return ((double)*(const uint64_t *)peak->state / x + 1) / x;
}

static double dobinski_growth(const Peak *peak, double low, double high) {
    (void)high;
    return 1.001 * dobinski_sharpness(peak, low);
}

Status interval_bell(Context *context, Interval *out, uint64_t n, double seconds) {
    double centre = (double)n + 2; /* Newton's method on x log x = n */
    for (int round = 0; round < 12; round++)
        centre = (centre + (double)n) / (1 + log(centre));
    TRY(sum_peak(context, out,
                 &(Peak){dobinski_term, dobinski_sharpness, dobinski_growth, (uint64_t)centre,
                         UINT64_MAX, &n},
                 seconds));
    LOCAL_INTERVAL(factor, interval_precision(out) + 16);
    interval_set_si(factor, -1);
    interval_exp(factor, factor);
    interval_mul(out, out, factor);
    return STATUS_OK;
}

/* Kummer's transformation, again and again. Let t(j + 1) / t(j) = p(j) / q(j), and (j)_i the rising
 * factorial. Then G(j) = t(j) q(j - 1) / (j)_i has
 *
 *     G(j) - G(j + 1) = t(j) B(j) / (j)_(i+1),   where B(j) = q(j - 1) (j + i) - p(j) j.
 *
 * What is left of the terms is t(j) N(j) / (j)_i, with N of a lower degree e than B. Each round takes
 * away the multiple of that difference which keeps it so, and i grows by one. For j >= J >= e and
 * i >= e + 2, the sum of |N(j)| / (j)_i is at most 2^e (J + i) |N|(J) / (J)_i, where |N| has the
 * magnitudes of the coefficients. */
#include "approx/long_sums.h"

#include "exact/multiply.h"

#include <math.h>

static double root_bits(IntPoly a) {
    double bits = 0;
    for (size_t i = 0; i + 1 < a.count; i++)
        bits = fmax(bits,
                    (big_log2(a.at + i) - big_log2(int_poly_lead(a))) / (double)(a.count - 1 - i));
    return bits;
}

/* Past every root of p, q and p^2 - q^2, so that |t| is monotone. */
void slow_tail_start(mpz_ptr from, PolyRatio ratio, mpfr_prec_t precision) {
    LOCAL_POOL(pool);
    const double bits = fmax(fmax(root_bits(ratio.top), root_bits(ratio.bottom)),
                             fmax(root_bits(int_poly_add(pool, ratio.top, ratio.bottom)),
                                  root_bits(int_poly_sub(pool, ratio.top, ratio.bottom))));
    mpz_ui_pow_ui(from, 2, (unsigned long)bits + 3);
    mpz_add_ui(from, from, 2 * (unsigned long)precision + ratio.top.count);
}

typedef struct {
    mpz_srcptr j;
    Interval *sum;
    Interval weight; /* 1 / (j)_i */
} TailEnd;

static void end_clear(TailEnd *end) {
    interval_clear(&end->weight);
}

static void end_start(TailEnd *end, mpz_srcptr j, Interval *sum, mpfr_prec_t precision) {
    *end = (TailEnd){.j = j, .sum = sum};
    interval_init(&end->weight, precision);
    interval_set_si(&end->weight, 1);
    if (j)
        interval_set_si(sum, 0);
}

static void end_advance(TailEnd *end, const Interval *multiple, uint64_t i) {
    if (!end->j)
        return;
    LOCAL_INTERVAL(term, interval_precision(multiple));
    LOCAL_MPZ(factor);
    interval_mul(term, multiple, &end->weight);
    interval_add(end->sum, end->sum, term);
    mpz_add_ui(factor, end->j, i);
    interval_div_z(&end->weight, &end->weight, factor);
}

static void end_finish(TailEnd *end, IntPoly before) {
    LOCAL_MPZ(value);
    if (!end->j)
        return;
    int_poly_value(value, before, end->j);
    interval_mul_z(end->sum, end->sum, value);
}

static void bound_rest(Interval *error, mpz_srcptr rest, size_t count, mpz_srcptr denominator,
                       const TailEnd *head, uint64_t i) {
    LOCAL_MPZ(value);
    for (size_t k = count; k-- > 0;) {
        mpz_mul(value, value, head->j);
        (mpz_sgn(rest + k) < 0 ? mpz_sub : mpz_add)(value, value, rest + k);
    }
    interval_mul_z(error, &head->weight, value);
    interval_div_z(error, error, denominator);
    mpz_add_ui(value, head->j, i);
    interval_mul_z(error, error, value);
    interval_shift(error, error, (long)count);
}

Status slow_tail(Context *context, SlowTail out, PolyRatio ratio, mpz_srcptr from, mpz_srcptr to) {
    const mpfr_prec_t precision = interval_precision(out.head);
    const bool alternates = mpz_sgn(int_poly_lead(ratio.top)) < 0;
    const size_t degree = int_poly_degree(ratio.bottom) + alternates; /* of B */
    TRY(context_afford(context, (Cost){.seconds = (double)precision * (double)(degree + 8) *
                                                  multiplication_seconds((double)precision)}));
    LOCAL_POOL(pool);
    const IntPoly before = int_poly_shift(pool, ratio.bottom, -1);
    const IntPoly first =
        int_poly_mul(pool, int_poly_sub(pool, before, ratio.top), int_poly_line(pool, 1, 0));
    mpz_ptr rest = pool_integers(pool, degree + 1), b = pool_integers(pool, degree + 1);
    LOCAL_MPZ(denominator);
    LOCAL_INTERVAL(multiple, precision);
    SCOPED(end_clear) TailEnd head;
    SCOPED(end_clear) TailEnd foot;
    end_start(&head, from, out.head, precision);
    end_start(&foot, to, out.foot, precision);
    mpz_set_ui(rest, 1);
    mpz_set_ui(denominator, 1);
    for (uint64_t i = 0; degree > 0 && i < 2 * (uint64_t)precision + 2 * degree;) {
        for (size_t k = degree + 1; k-- > 0;) {
            mpz_mul_ui(rest + k, rest + k, i);
            mpz_add(rest + k, rest + k,
                    k ? rest + k - 1 : int_poly_coefficient(first, first.count));
            mpz_set(b + k, int_poly_coefficient(first, k));
            mpz_addmul_ui(b + k, int_poly_coefficient(before, k), i);
        }
        interval_set_z(multiple, rest + degree);
        if (mpz_sgn(rest + degree) != 0) {
            if (mpz_sgn(b + degree) == 0)
                return STATUS_UNABLE;
            mpz_mul(denominator, denominator, b + degree);
            interval_div_z(multiple, multiple, denominator);
            for (size_t k = 0; k < degree; k++) {
                mpz_mul(rest + k, rest + k, b + degree);
                mpz_submul(rest + k, rest + degree, b + k);
            }
            mpz_set_ui(rest + degree, 0);
        }
        end_advance(&head, multiple, i);
        end_advance(&foot, multiple, i++);
        if (i % 16 != 0 || i < degree + 2)
            continue;
        TRY(context_progress(context, "a slow tail", 0, 0));
        bound_rest(out.error, rest, degree, denominator, &head, i);
        if (interval_log2_estimate(out.error) < -(double)precision) {
            end_finish(&head, before);
            end_finish(&foot, before);
            return STATUS_OK;
        }
    }
    return STATUS_UNABLE;
}

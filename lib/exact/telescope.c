#include "exact/telescope.h"

#include "kernel/word.h"

enum { FARTHEST_SHIFT = 100, GREATEST_UNKNOWN_DEGREE = 300 };

bool int_poly_has_root(IntPoly a, mpz_srcptr last) {
    LOCAL_POOL(pool);
    const SignChanges changes = int_poly_sign_changes(pool, a);
    bool has = mpz_sgn(int_poly_coefficient(a, 0)) == 0;
    for (size_t i = 0; i < changes.count && (!last || mpz_cmp(changes.at + i, last) <= 0); i++)
        has |= int_poly_sign(a, changes.at + i) == 0;
    return has;
}

/* A common factor of a(j) and b(j + h) gives their values far out a common factor of some length. */
static bool may_share(IntPoly a, IntPoly b, int64_t h) {
    LOCAL_MPZ(far);
    LOCAL_MPZ(x);
    LOCAL_MPZ(y);
    const size_t bits = (size_t)(int_poly_bits(a, 0) + 40);
    mpz_setbit(far, bits);
    int_poly_value(x, a, far);
    (h < 0 ? mpz_sub_ui : mpz_add_ui)(far, far, word_magnitude(h));
    int_poly_value(y, b, far);
    mpz_gcd(x, x, y);
    return mpz_sizeinbase(x, 2) >= bits - 1;
}

TelescopedRatio telescope_product(Pool *pool, PolyRatio ratio, bool both_ways) {
    IntPoly a = ratio.top, b = ratio.bottom, sides[2] = {int_poly_one(), int_poly_one()};
    for (int64_t i = 2; i <= 2 * FARTHEST_SHIFT + 1 && a.count > 1 && b.count > 1;
         i += 2 - both_ways) {
        const int64_t h = i % 2 ? -(i / 2) : i / 2;
        if (!may_share(a, b, h))
            continue;
        const IntPoly g = int_poly_gcd(pool, a, int_poly_shift(pool, b, h));
        if (g.count == 1 ||
            sides[h < 0].count + int_poly_degree(g) * word_magnitude(h) > GREATEST_UNKNOWN_DEGREE)
            continue;
        a = int_poly_divide(pool, a, g);
        b = int_poly_divide(pool, b, int_poly_shift(pool, g, -h));
        for (int64_t k = h < 0 ? 0 : -h; k < (h < 0 ? -h : 0); k++)
            sides[h < 0] = int_poly_mul(pool, sides[h < 0], int_poly_shift(pool, g, k));
    }
    return (TelescopedRatio){{a, b}, poly_ratio(pool, sides[0], sides[1])};
}

static PolyRatio constant_quotient(Pool *pool, mpz_srcptr top, mpz_srcptr bottom) {
    return poly_ratio(pool, int_poly_of(top, 1), int_poly_of(bottom, 1));
}

/* Solves a(j) x(j + 1) - b(j) x(j) = c(j) from the top down. The image of j^i has the degree i + gain,
 * but for at most one i, `free`. */
typedef struct {
    IntPoly a, b;
    int64_t gain, free;
} GosperEquation;

static PolyRatio image_of_power(Pool *pool, GosperEquation equation, int64_t i, IntPoly *power) {
    *power = int_poly_power(pool, int_poly_line(pool, 1, 0), (uint64_t)i);
    return poly_ratio_whole(
        int_poly_sub(pool, int_poly_mul(pool, equation.a, int_poly_shift(pool, *power, 1)),
                     int_poly_mul(pool, equation.b, *power)));
}

/* Takes images from `rest` until only what none reaches is left, and adds their sources to x. */
static void reduce(Pool *pool, GosperEquation equation, PolyRatio *rest, PolyRatio *x) {
    for (int64_t i = (int64_t)rest->top.count - 1 - equation.gain; i >= 0; i--) {
        if (i == equation.free)
            continue;
        IntPoly power;
        const PolyRatio image = image_of_power(pool, equation, i, &power);
        const size_t place = (size_t)(i + equation.gain);
        const PolyRatio times = poly_ratio_div(
            pool, constant_quotient(pool, int_poly_coefficient(rest->top, place), rest->bottom.at),
            poly_ratio_whole(int_poly_of(image.top.at + place, 1)));
        *rest = poly_ratio_sub(pool, *rest, poly_ratio_mul(pool, times, image));
        *x = poly_ratio_add(pool, *x, poly_ratio_mul(pool, times, poly_ratio_whole(power)));
    }
}

static GosperEquation equation_of(IntPoly a, IntPoly b) {
    const size_t degree = int_poly_degree(a.count > b.count ? a : b);
    if (a.count != b.count || mpz_cmp(int_poly_lead(a), int_poly_lead(b)) != 0)
        return (GosperEquation){a, b, (int64_t)degree, -1};
    LOCAL_MPZ(free);
    if (degree > 0)
        mpz_sub(free, b.at + degree - 1, a.at + degree - 1);
    const bool has_free = mpz_divisible_p(free, a.at + degree);
    mpz_tdiv_q(free, free, a.at + degree);
    return (GosperEquation){a, b, (int64_t)degree - 1,
                            has_free && mpz_fits_sint_p(free) ? mpz_get_si(free) : -1};
}

bool telescope_sum(Pool *pool, PolyRatio ratio, PolyRatio factor, PolyRatio *z) {
    const IntPoly below = factor.bottom;
    const TelescopedRatio form = telescope_product(
        pool, poly_ratio_mul(pool, ratio, (PolyRatio){below, int_poly_shift(pool, below, 1)}),
        false);
    const IntPoly c = int_poly_mul(pool, form.shifted.top, factor.top);
    const GosperEquation equation =
        equation_of(form.rest.top, int_poly_shift(pool, form.rest.bottom, -1));
    PolyRatio rest = poly_ratio_whole(c), x = poly_ratio_whole((IntPoly){0});
    if (c.count > GREATEST_UNKNOWN_DEGREE || ratio.top.count == 0)
        return false;
    reduce(pool, equation, &rest, &x);
    if (rest.top.count > 0 && equation.free >= 0 && equation.free <= GREATEST_UNKNOWN_DEGREE / 3) {
        IntPoly power;
        PolyRatio spare = image_of_power(pool, equation, equation.free, &power);
        PolyRatio source = poly_ratio_whole((IntPoly){0});
        reduce(pool, equation, &spare, &source);
        if (spare.top.count == 0)
            return false;
        const PolyRatio times = poly_ratio_div(pool, rest, spare);
        if (poly_ratio_degree(times) > 0)
            return false;
        x = poly_ratio_add(
            pool, x,
            poly_ratio_mul(pool, times, poly_ratio_sub(pool, poly_ratio_whole(power), source)));
    } else if (rest.top.count > 0) {
        return false;
    }
    *z = poly_ratio_mul(pool, x,
                        (PolyRatio){equation.b, int_poly_mul(pool, form.shifted.top, below)});
    return true;
}

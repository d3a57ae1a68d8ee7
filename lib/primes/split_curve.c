/* Lenstra's method on Montgomery curves B y^2 = x^3 + A x^2 + x, with points as (x : z). */
#include "kernel/wide_montgomery.h"
#include "primes/sieve.h"
#include "primes/split.h"

enum {
    SECOND_STAGE = 50, /* its bound, as a multiple of the first */
    STRIDE = 210,
    BABY_STEPS = STRIDE / 4 + 1, /* the odd multiples up to STRIDE / 2 */
    RESIDUES = 2 * BABY_STEPS + 24,
};

typedef struct {
    mp_limb_t *x, *z;
} Point;

typedef struct {
    const Context *context;
    const WideMontgomery *form;
    size_t used;
    mp_limb_t *constant; /* (A + 2) / 4 */
    mp_limb_t *s, *t, *u;
    Point low, high; /* the ends of the ladder */
} Curve;

static mp_limb_t *new_residue(Curve *curve) {
    return wide_residue(curve->form, curve->used++);
}

static Point new_point(Curve *curve) {
    mp_limb_t *x = new_residue(curve);
    return (Point){x, new_residue(curve)};
}

static void copy_point(const Curve *curve, Point out, Point p) {
    wide_copy(curve->form, out.x, p.x);
    wide_copy(curve->form, out.z, p.z);
}

static void double_point(const Curve *curve, Point out, Point p) {
    const WideMontgomery *form = curve->form;
    mp_limb_t *s = curve->s, *t = curve->t, *u = curve->u;
    wide_add(form, s, p.x, p.z);
    wide_sub(form, t, p.x, p.z);
    wide_mul(form, s, s, s);
    wide_mul(form, t, t, t);
    wide_mul(form, out.x, s, t);
    wide_sub(form, s, s, t);
    wide_mul(form, u, s, curve->constant);
    wide_add(form, u, u, t);
    wide_mul(form, out.z, s, u);
}

/* p + q, given p - q. */
static void add_points(const Curve *curve, Point out, Point p, Point q, Point difference) {
    const WideMontgomery *form = curve->form;
    mp_limb_t *s = curve->s, *t = curve->t, *u = curve->u;
    wide_sub(form, s, p.x, p.z);
    wide_add(form, u, q.x, q.z);
    wide_mul(form, s, s, u);
    wide_add(form, t, p.x, p.z);
    wide_sub(form, u, q.x, q.z);
    wide_mul(form, t, t, u);
    wide_add(form, u, s, t);
    wide_sub(form, t, s, t);
    wide_mul(form, u, u, u);
    wide_mul(form, t, t, t);
    wide_mul(form, u, u, difference.z);
    wide_mul(form, out.z, t, difference.x);
    wide_copy(form, out.x, u);
}

/* Leaves k p in curve->low and (k + 1) p in curve->high, for k >= 1. */
static void climb_ladder(const Curve *curve, Point p, uint64_t k) {
    copy_point(curve, curve->low, p);
    double_point(curve, curve->high, p);
    for (unsigned bit = word_bit_length(k) - 1; bit-- > 0;) {
        const bool is_set = k >> bit & 1;
        const Point doubled = is_set ? curve->high : curve->low;
        add_points(curve, is_set ? curve->low : curve->high, curve->low, curve->high, p);
        double_point(curve, doubled, doubled);
    }
}

/* With u = sigma^2 - 5 and v = 4 sigma, the point is (u^3 : v^3), (A + 2) / 4 is
 * (v - u)^3 (3u + v) / (16 u^3 v), and 12 divides the order of the group. False if the division
 * fails, which gives a divisor too. */
static bool choose_curve(const Curve *curve, Point start, uint64_t sigma, mpz_ptr divisor) {
    LOCAL_MPZ(u);
    LOCAL_MPZ(top);
    LOCAL_MPZ(bottom);
    const uint64_t v = 4 * sigma;
    mpz_ui_pow_ui(u, sigma, 2);
    mpz_sub_ui(u, u, 5);
    mpz_ui_pow_ui(top, v, 3);
    wide_enter(curve->form, start.z, top);
    mpz_pow_ui(bottom, u, 3);
    wide_enter(curve->form, start.x, bottom);
    mpz_mul_ui(bottom, bottom, 16 * v);
    mpz_gcdext(divisor, bottom, NULL, bottom, curve->form->modulus);
    mpz_ui_sub(top, v, u);
    mpz_pow_ui(top, top, 3);
    mpz_mul_ui(u, u, 3);
    mpz_add_ui(u, u, v);
    mpz_mul(top, top, u);
    mpz_mul(top, top, bottom);
    wide_enter(curve->form, curve->constant, top);
    return mpz_cmp_ui(divisor, 1) == 0;
}

/* Multiplies the point by every prime power up to the bound. Says whether there is more to try. */
static bool first_stage(const Curve *curve, Point p, uint64_t bound, mpz_ptr divisor) {
    LOCAL_SIEVE(primes, 2, bound);
    for (uint64_t prime = sieve_next(&primes); prime;) {
        uint64_t multiplier = 1;
        for (; prime && multiplier <= UINT64_MAX / bound; prime = sieve_next(&primes)) {
            for (uint64_t power = prime; power <= bound; power *= prime)
                multiplier *= prime;
        }
        climb_ladder(curve, p, multiplier);
        copy_point(curve, p, curve->low);
        /* Looking this often tells apart primes that would otherwise turn up together. */
        if (wide_shares_factor(curve->form, p.z, divisor) || context_stopping(curve->context))
            return false;
    }
    return true;
}

/* A prime g STRIDE +- b kills p just when the giant step g and the baby step b have the same x. */
static void second_stage(Curve *curve, Point p, uint64_t bound, mpz_ptr divisor) {
    const WideMontgomery *form = curve->form;
    Point babies[BABY_STEPS] = {p};
    const Point stride = new_point(curve);
    double_point(curve, stride, p);
    for (size_t i = 1; i < BABY_STEPS; i++) {
        babies[i] = new_point(curve);
        add_points(curve, babies[i], babies[i - 1], stride, babies[i < 2 ? 0 : i - 2]);
    }
    double_point(curve, stride, babies[BABY_STEPS - 1]);
    uint64_t giant = (bound + STRIDE / 2) / STRIDE, babies_met = 0;
    climb_ladder(curve, stride, giant);
    Point current = curve->low, next = curve->high;
    mp_limb_t *product = new_residue(curve);
    product[0] = 1;
    LOCAL_SIEVE(primes, bound + 1, SECOND_STAGE * bound);
    for (uint64_t prime; (prime = sieve_next(&primes));) {
        for (; prime > giant * STRIDE + STRIDE / 2; giant++, babies_met = 0) {
            if (giant % 16 == 0 &&
                (wide_shares_factor(form, product, divisor) || context_stopping(curve->context)))
                return;
            const Point previous = current;
            add_points(curve, previous, next, stride, previous);
            current = next;
            next = previous;
        }
        const uint64_t baby = word_magnitude((int64_t)(prime - giant * STRIDE)) / 2;
        if (babies_met >> baby & 1)
            continue;
        babies_met |= (uint64_t)1 << baby;
        wide_mul(form, curve->s, current.x, babies[baby].z);
        wide_mul(form, curve->t, current.z, babies[baby].x);
        wide_sub(form, curve->s, curve->s, curve->t);
        wide_mul(form, product, product, curve->s);
    }
    wide_shares_factor(form, product, divisor);
}

void split_by_curve(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t sigma,
                    uint64_t bound) {
    LOCAL_WIDE_MONTGOMERY(form, n, RESIDUES);
    Curve curve = {.context = context, .form = &form};
    curve.constant = new_residue(&curve);
    curve.s = new_residue(&curve);
    curve.t = new_residue(&curve);
    curve.u = new_residue(&curve);
    curve.low = new_point(&curve);
    curve.high = new_point(&curve);
    const Point point = new_point(&curve);
    if (choose_curve(&curve, point, sigma, divisor) && first_stage(&curve, point, bound, divisor))
        second_stage(&curve, point, bound, divisor);
}

#include "modular/rising.h"

#include "kernel/tuning.h"

#include <math.h>

enum { ONE_BY_ONE_UP_TO = 32, POLL_FROM = 1 << 13 };

static Status multiply_in_turn(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                               uint64_t first, uint64_t end, bool reversed) {
    LOCAL_RESIDUES(z, lower, 1);
    memset(out, 0, count * z->width * sizeof *out);
    out[0] = 1;
    for (uint64_t i = first; i < end; i++) {
        for (size_t j = word_min(count, i - first + 2) - 1; j > 0; j--) {
            mp_limb_t *term = ZMOD_AT(z, out, j);
            zmod_scale(z, reversed ? lower : term, reversed ? term - z->width : term, i);
            zmod_add(z, term, term, reversed ? lower : term - z->width);
        }
        if (!reversed)
            zmod_scale(z, out, out, i);
        TRY(zmod_poll(context, z, i, 0));
    }
    return STATUS_OK;
}

Status zmod_rising_product(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                           uint64_t first, uint64_t end, bool reversed) {
    if (count <= RISING_PLAIN_TERMS || end - first <= 2 * RISING_PLAIN_TERMS)
        return multiply_in_turn(context, z, out, count, first, end, reversed);
    const uint64_t middle = first + (end - first) / 2;
    const size_t half = word_min(count, end - middle + 1);
    LOCAL_RESIDUES(z, left, half);
    LOCAL_RESIDUES(z, right, half);
    TRY(zmod_rising_product(context, z, left, half, first, middle, reversed));
    TRY(zmod_rising_product(context, z, right, half, middle, end, reversed));
    TRY(poly_mul(zmod_poly(z, out, count), zmod_poly(z, left, half), zmod_poly(z, right, half)));
    return end - first < 8192 ? STATUS_OK : context_progress(context, "products", 0, 0);
}

Cost zmod_rising_cost(const Context *context, const Modulus *modulus, double count,
                      double factors) {
    const double plain = factors * fmin(count, RISING_PLAIN_TERMS) * zmod_seconds(modulus);
    if (count <= RISING_PLAIN_TERMS)
        return (Cost){.seconds = plain};
    Cost cost = zmod_poly_cost(context, modulus, count, factors / count * log2(count) / 2);
    cost.seconds += plain;
    return cost;
}

/* Multiplies a monic polynomial by x + c, in place. */
static void append_factor(uint64_t *a, size_t degree, uint64_t c, const WordModulus *mod) {
    a[degree + 1] = 1;
    for (size_t i = degree; i > 0; i--)
        a[i] = word_add(a[i - 1], word_mul(a[i], c, mod), mod);
    a[0] = word_mul(a[0], c, mod);
}

static Status one_by_one(uint64_t *out, size_t n, const WordModulus *mod) {
    out[0] = 1;
    for (size_t i = 0; i < n; i++)
        append_factor(out, i, word_reduce(i, mod), mod);
    return STATUS_OK;
}

/* The modulus is odd here. Both tables are in Montgomery form, so that a Montgomery product of an
 * entry and a plain residue is plain. */
typedef struct {
    Context *context;
    const WordModulus *mod;
    Montgomery form;
    uint64_t *factorials, *inverses;
} Doubling;

static void fill_factorials(const Doubling *doubling, size_t last) {
    const Montgomery form = doubling->form;
    uint64_t index = 0, product = doubling->factorials[0] = form.one;
    for (size_t i = 1; i <= last; i++) {
        index = word_add(index, form.one, doubling->mod);
        doubling->factorials[i] = product = montgomery_mul(product, index, &form);
    }
    __attribute__((unused)) const bool is_unit =
        word_invert(montgomery_leave(product, &form), form.m, &product);
    assert(is_unit);
    doubling->inverses[last] = product = montgomery_enter(product, &form);
    for (size_t i = last; i--;) {
        doubling->inverses[i] = product = montgomery_mul(product, index, &form);
        index = word_sub(index, form.one, doubling->mod);
    }
}

/* a(x + c) by Taylor's theorem: k! out[k] is the sum over i of i! a[i] c^(i-k)/(i-k)!. With a[0] = 0
 * it needs 2 degree + 1 words of scratch. */
static void shift_argument(const Doubling *doubling, uint64_t *out, const uint64_t *a,
                           size_t degree, uint64_t c, uint64_t *scratch) {
    const Montgomery form = doubling->form;
    uint64_t *const weighted = scratch, *const powers = scratch + degree;
    const uint64_t step = montgomery_enter(c, &form);
    uint64_t power = 1;
    for (size_t i = 0; i <= degree; i++) {
        if (i > 0)
            weighted[i - 1] = montgomery_mul(a[i], doubling->factorials[i], &form);
        powers[degree - i] = montgomery_mul(power, doubling->inverses[i], &form);
        power = montgomery_mul(power, step, &form);
    }
    convolve_mod_range(doubling->context, out, degree - 1, degree + 1, weighted, degree, powers,
                       degree + 1, doubling->mod);
    for (size_t i = 0; i <= degree; i++)
        out[i] = montgomery_mul(out[i], doubling->inverses[i], &form);
}

/* The product of 2h factors is that of h factors times itself at x + h. */
static Status double_up(const Doubling *doubling, uint64_t *out, size_t n, uint64_t *scratch) {
    if (n <= ONE_BY_ONE_UP_TO)
        return one_by_one(out, n, doubling->mod);
    const size_t half = n / 2;
    uint64_t *const lower = scratch, *const upper = scratch + half + 1;
    TRY(double_up(doubling, out, half, scratch));
    if (n >= POLL_FROM)
        TRY(context_progress(doubling->context, "product of linear factors", 0, 0));
    memcpy(lower, out, (half + 1) * sizeof *out);
    shift_argument(doubling, upper, lower, half, half, out);
    if (n % 2)
        append_factor(upper, half, (n - 1) % doubling->mod->m, doubling->mod);
    convolve_mod(doubling->context, out, lower, half + 1, upper, n - half + 1, doubling->mod);
    return STATUS_OK;
}

Status rising_by_doubling(Context *context, uint64_t *out, size_t n, const WordModulus *mod) {
    if (n <= ONE_BY_ONE_UP_TO)
        return one_by_one(out, n, mod);
    assert(mod->m % 2 == 1);
    LOCAL_ARRAY(uint64_t, tables, 2 * (n / 2 + 1));
    const Doubling doubling = {context, mod, montgomery(mod->m), tables, tables + n / 2 + 1};
    fill_factorials(&doubling, n / 2);
    LOCAL_ARRAY(uint64_t, scratch, n + 2);
    return double_up(&doubling, out, n, scratch);
}

/* Products of many linear factors. */
#include "kernel/ntt.h"
#include "modular/poly.h"

#include <math.h>

enum { ONE_BY_ONE_UP_TO = 24, POLL_FROM = 1 << 13 };

/* Multiplies a monic polynomial by x + c, in place. */
static void append_factor(uint64_t *a, size_t degree, uint64_t c, const WordModulus *mod) {
    a[degree + 1] = 1;
    for (size_t i = degree; i > 0; i--)
        a[i] = word_add(a[i - 1], word_mul(a[i], c, mod), mod);
    a[0] = word_mul(a[0], c, mod);
}

/* `scratch` has room for the two halves at every level of the tree. */
static Status product_tree(Context *context, uint64_t *out, const uint64_t *c, size_t count,
                           uint64_t *scratch, const WordModulus *mod) {
    if (count <= ONE_BY_ONE_UP_TO) {
        out[0] = 1;
        for (size_t i = 0; i < count; i++)
            append_factor(out, i, c[i], mod);
        return STATUS_OK;
    }
    const size_t half = count / 2, rest = count - half;
    uint64_t *const left = scratch, *const right = left + half + 1;
    TRY(product_tree(context, left, c, half, right + rest + 1, mod));
    TRY(product_tree(context, right, c + half, rest, right + rest + 1, mod));
    if (count >= POLL_FROM)
        TRY(context_progress(context, "product of linear factors", 0, 0));
    convolve_mod(context, out, left, half + 1, right, rest + 1, mod);
    return STATUS_OK;
}

Status poly_linear_product(Context *context, uint64_t *out, const uint64_t *c, size_t count,
                           const WordModulus *mod) {
    TRY(poly_afford(context, (double)count / 2, log2((double)count + 1) / 2, mod));
    LOCAL_ARRAY(uint64_t, scratch, 2 * count + 4 * word_bit_length(count));
    return product_tree(context, out, c, count, scratch, mod);
}

static Status rising_by_tree(Context *context, uint64_t *out, size_t n, const WordModulus *mod) {
    LOCAL_ARRAY(uint64_t, c, n);
    for (size_t i = 1; i < n; i++)
        c[i] = word_add(c[i - 1], 1, mod);
    return poly_linear_product(context, out, c, n, mod);
}

/* The modulus is odd here. Both tables are in Montgomery form, so that a Montgomery product of an
 * entry and a plain residue is plain. */
typedef struct {
    Context *context;
    const WordModulus *mod;
    Montgomery form;
    uint64_t *factorials, *inverses;
} Doubling;

static bool fill_factorials(const Doubling *doubling, size_t last) {
    const Montgomery form = doubling->form;
    uint64_t index = 0, product = doubling->factorials[0] = form.one;
    for (size_t i = 1; i <= last; i++) {
        index = word_add(index, form.one, doubling->mod);
        doubling->factorials[i] = product = montgomery_mul(product, index, &form);
    }
    if (!word_invert(montgomery_leave(product, &form), form.m, &product))
        return false;
    doubling->inverses[last] = product = montgomery_enter(product, &form);
    for (size_t i = last; i--;) {
        doubling->inverses[i] = product = montgomery_mul(product, index, &form);
        index = word_sub(index, form.one, doubling->mod);
    }
    return true;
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
static Status rising_by_doubling(const Doubling *doubling, uint64_t *out, size_t n,
                                 uint64_t *scratch) {
    if (n <= 4 * ONE_BY_ONE_UP_TO)
        return rising_by_tree(doubling->context, out, n, doubling->mod);
    const size_t half = n / 2;
    uint64_t *const lower = scratch, *const upper = scratch + half + 1;
    TRY(rising_by_doubling(doubling, out, half, scratch));
    if (n >= POLL_FROM)
        TRY(context_progress(doubling->context, "product of linear factors", 0, 0));
    memcpy(lower, out, (half + 1) * sizeof *out);
    shift_argument(doubling, upper, lower, half, half, out);
    if (n % 2)
        append_factor(upper, half, (n - 1) % doubling->mod->m, doubling->mod);
    convolve_mod(doubling->context, out, lower, half + 1, upper, n - half + 1, doubling->mod);
    return STATUS_OK;
}

Status poly_rising(Context *context, uint64_t *out, size_t n, const WordModulus *mod) {
    TRY(poly_afford(context, (double)n / 2, 4, mod));
    if (n <= 4 * ONE_BY_ONE_UP_TO || mod->m % 2 == 0)
        return rising_by_tree(context, out, n, mod);
    LOCAL_ARRAY(uint64_t, tables, 2 * (n / 2 + 1));
    const Doubling doubling = {context, mod, montgomery(mod->m), tables, tables + n / 2 + 1};
    if (!fill_factorials(&doubling, n / 2))
        return rising_by_tree(context, out, n, mod);
    LOCAL_ARRAY(uint64_t, scratch, n + 2);
    return rising_by_doubling(&doubling, out, n, scratch);
}

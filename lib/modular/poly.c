/* Products, quotients and functions of series, by Newton's iteration. */
#include "modular/poly.h"

#include "kernel/ntt.h"
#include "modular/poly_sparse.h"

/* A product with so few terms on one side takes that many passes rather than a transform. */
enum { SPARSE_FACTOR_TERMS = 6 };
/* Newton's iteration starts from this many terms, which a recurrence gives. */
enum { NEWTON_START = SPARSE_MAX_TERMS };
/* Shorter steps than this are not worth a look at the clock. */
enum { POLL_FROM = 1 << 14 };

#define LOCAL_WORDS(name, count)                                                                   \
    SCOPED(scoped_memory_free) uint64_t *name = memory_array(count, sizeof(uint64_t)) /* NOLINT */

static void copy_padded(uint64_t *out, size_t count, const uint64_t *a, size_t a_count) {
    const size_t copied = word_min(count, a_count);
    if (copied)
        memcpy(out, a, copied * sizeof *out);
    memset(out + copied, 0, (count - copied) * sizeof *out);
}

static void scale(uint64_t *a, size_t count, uint64_t factor, const WordModulus *mod) {
    if (factor != 1)
        for (size_t i = 0; i < count; i++)
            a[i] = word_mul(a[i], factor, mod);
}

static Status poll_step(Context *context, size_t done, size_t count) {
    return done < POLL_FROM
               ? STATUS_OK
               : context_progress(context, "power series", (double)done, (double)count);
}

Status poly_afford(Context *context, double count, double products, const WordModulus *mod) {
    const Cost one = convolve_cost(context, 2 * count + 1, mod->m);
    return context_afford(
        context, (Cost){.bytes = 2 * one.bytes + 48 * count, .seconds = products * one.seconds});
}

static Status afford_recurrence(Context *context, size_t count, const SparsePoly *tail) {
    return context_afford(context,
                          (Cost){.seconds = 2e-9 * (double)count * (double)(tail->count + 1)});
}

bool poly_reciprocals(uint64_t *out, size_t count, const WordModulus *mod) {
    if (count > mod->m)
        return false;
    if (count > 0)
        out[0] = 0;
    if (count > 1)
        out[1] = 1;
    /* m = q i + r gives 1/i = -q/r. The least prime factor of m is the first i with r = 0. */
    for (size_t i = 2; i < count; i++) {
        const uint64_t quotient = mod->m / i, remainder = mod->m % i;
        if (remainder == 0)
            return false;
        out[i] = word_mul(mod->m - quotient, out[remainder], mod);
    }
    return true;
}

void poly_mul(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
              const uint64_t *b, size_t b_count, const WordModulus *mod) {
    a_count = word_min(a_count, count);
    b_count = word_min(b_count, count);
    SparsePoly sparse;
    if (a_count == 0 || b_count == 0)
        copy_padded(out, count, NULL, 0);
    else if (sparse_gather(&sparse, b, 0, b_count, SPARSE_FACTOR_TERMS))
        sparse_mul(out, count, a, a_count, &sparse, mod);
    else if (sparse_gather(&sparse, a, 0, a_count, SPARSE_FACTOR_TERMS))
        sparse_mul(out, count, b, b_count, &sparse, mod);
    else
        convolve_mod_range(context, out, 0, count, a, a_count, b, b_count, mod);
}

/* Turns the terms of b q from x^known on into those of a - b q. */
static void subtract_from(uint64_t *product, size_t count, const uint64_t *a, size_t a_count,
                          size_t known, const WordModulus *mod) {
    for (size_t i = 0; i < count; i++)
        product[i] = word_sub(known + i < a_count ? a[known + i] : 0, product[i], mod);
}

/* Takes q = a/b from `known` terms to `count`, at most twice as many, by adding g (a - b q), where g
 * is 1/b to `known` terms. For a = 1, g is q and one transform serves both. */
static void extend_quotient(Context *context, uint64_t *q, size_t known, size_t count,
                            const uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count,
                            const uint64_t *g, const WordModulus *mod) {
    const size_t added = count - known;
    uint64_t *const fresh = q + known;
    b_count = word_min(b_count, count);
    const NttPlan plan = ntt_plan_cyclic(context, count, known, mod);
    if (plan.length > count + count / 2) {
        LOCAL_WORDS(error, added);
        convolve_mod_range(context, error, known, added, b, b_count, q, known, mod);
        subtract_from(error, added, a, a_count, known, mod);
        poly_mul(context, fresh, added, error, added, g, known, mod);
        return;
    }
    /* What wraps round lands below x^known, where nothing is read. */
    LOCAL_SPECTRUM(factor, &plan);
    ntt_forward(&plan, factor, q, known);
    ntt_convolve(&plan, fresh, known, added, b, b_count, factor);
    subtract_from(fresh, added, a, a_count, known, mod);
    if (g != q)
        ntt_forward(&plan, factor, g, known);
    ntt_convolve(&plan, fresh, 0, added, fresh, added, factor);
}

static void extend_inverse(Context *context, uint64_t *g, size_t known, size_t count,
                           const uint64_t *a, size_t a_count, const WordModulus *mod) {
    extend_quotient(context, g, known, count, NULL, 0, a, a_count, g, mod);
}

/* a/b, where b is b[0] + tail and `unit` is 1/b[0]. */
static void divide_by_recurrence(uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                                 SparsePoly *tail, uint64_t unit, const WordModulus *mod) {
    for (size_t j = 0; j < tail->count; j++)
        tail->terms[j].coefficient = word_mul(tail->terms[j].coefficient, unit, mod);
    copy_padded(out, count, a, a_count);
    scale(out, word_min(count, a_count), unit, mod);
    sparse_divide(out, count, tail, mod);
}

/* The first NEWTON_START terms of 1/a, where `unit` is 1/a[0]. */
static void start_inverse(uint64_t *out, const uint64_t *a, size_t a_count, uint64_t unit,
                          const WordModulus *mod) {
    SparsePoly tail;
    sparse_gather(&tail, a, 1, word_min(a_count, NEWTON_START), SPARSE_MAX_TERMS);
    divide_by_recurrence(out, NEWTON_START, &(uint64_t){1}, 1, &tail, unit, mod);
}

Status poly_extend_inverse(Context *context, uint64_t *out, size_t known, size_t count,
                           const uint64_t *a, size_t a_count, const WordModulus *mod) {
    for (; known < count; known *= 2) {
        TRY(poll_step(context, known, count));
        extend_inverse(context, out, known, word_min(2 * known, count), a, a_count, mod);
    }
    return STATUS_OK;
}

static Status invert_by_newton(Context *context, uint64_t *out, size_t count, const uint64_t *a,
                               size_t a_count, uint64_t unit, const WordModulus *mod) {
    start_inverse(out, a, a_count, unit, mod);
    return poly_extend_inverse(context, out, NEWTON_START, count, a, a_count, mod);
}

Status poly_divide(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                   const uint64_t *b, size_t b_count, const WordModulus *mod) {
    uint64_t unit = 1;
    if (b_count == 0 || (b[0] != 1 && !word_invert(b[0], mod->m, &unit)))
        return STATUS_UNABLE;
    SparsePoly tail;
    if (sparse_gather(&tail, b, 1, word_min(b_count, count), SPARSE_MAX_TERMS)) {
        TRY(afford_recurrence(context, count, &tail));
        divide_by_recurrence(out, count, a, a_count, &tail, unit, mod);
        return STATUS_OK;
    }
    TRY(poly_afford(context, (double)count, 2.5, mod));
    if (a_count == 1) {
        TRY(invert_by_newton(context, out, count, b, b_count, unit, mod));
        scale(out, count, a[0], mod);
        return STATUS_OK;
    }
    /* Karp and Markstein: half of the inverse is enough. */
    const size_t half = count < 2 * NEWTON_START ? NEWTON_START : (count + 1) / 2;
    LOCAL_WORDS(inverse, half);
    TRY(invert_by_newton(context, inverse, half, b, b_count, unit, mod));
    poly_mul(context, out, half, a, a_count, inverse, half, mod);
    extend_quotient(context, out, half, count, a, a_count, b, b_count, inverse, mod);
    return STATUS_OK;
}

Status poly_inverse(Context *context, uint64_t *out, size_t count, const uint64_t *a,
                    size_t a_count, const WordModulus *mod) {
    return poly_divide(context, out, count, &(uint64_t){1}, 1, a, a_count, mod);
}

/* x a', which keeps each term in its place. */
static void weigh(uint64_t *out, const uint64_t *a, size_t count, const WordModulus *mod) {
    for (size_t i = 0; i < count; i++)
        out[i] = word_mul(i, a[i], mod);
}

static void multiply_termwise(uint64_t *a, const uint64_t *b, size_t count,
                              const WordModulus *mod) {
    for (size_t i = 0; i < count; i++)
        a[i] = word_mul(a[i], b[i], mod);
}

Status poly_log(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                const WordModulus *mod) {
    if (count == 0)
        return STATUS_OK;
    a_count = word_min(a_count, count);
    LOCAL_WORDS(reciprocals, count);
    if (!poly_reciprocals(reciprocals, count, mod))
        return STATUS_UNABLE;
    LOCAL_WORDS(slope, a_count);
    weigh(slope, a, a_count, mod);
    TRY(poly_divide(context, out, count, slope, a_count, a, a_count, mod));
    multiply_termwise(out, reciprocals, count, mod);
    return STATUS_OK;
}

/* Takes f = exp a from `known` terms, a power of two, to `count`, given g = 1/f to `known` terms and
 * slope = x a'. Since f slope - x f' starts at x^known, x (a - log f)' is g times that much of
 * f slope; and f (a - log f) is the correction. The new places of f come in holding 1/i. */
static void extend_exp(Context *context, uint64_t *f, size_t known, size_t count,
                       const uint64_t *slope, size_t slope_count, const uint64_t *g,
                       const WordModulus *mod) {
    const size_t added = count - known;
    const NttPlan plan = ntt_plan_cyclic(context, count, known, mod);
    LOCAL_WORDS(error, added);
    LOCAL_SPECTRUM(series, &plan);
    ntt_forward(&plan, series, f, known);
    ntt_convolve(&plan, error, known, added, slope, word_min(slope_count, count), series);
    LOCAL_WORDS(excess, added);
    poly_mul(context, excess, added, error, added, g, known, mod);
    multiply_termwise(excess, f + known, added, mod);
    ntt_convolve(&plan, f + known, 0, added, excess, added, series);
}

Status poly_exp(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                const WordModulus *mod) {
    if (count == 0)
        return STATUS_OK;
    if (!poly_reciprocals(out, count, mod))
        return STATUS_UNABLE;
    a_count = word_min(a_count, count);
    SparsePoly tail;
    if (sparse_gather(&tail, a, 1, a_count, SPARSE_MAX_TERMS)) {
        TRY(afford_recurrence(context, count, &tail));
        sparse_exp(out, count, &tail, mod);
        return STATUS_OK;
    }
    TRY(poly_afford(context, (double)count, 4, mod));
    LOCAL_WORDS(slope, a_count);
    LOCAL_WORDS(inverse, count);
    weigh(slope, a, a_count, mod);
    sparse_gather(&tail, a, 1, NEWTON_START, SPARSE_MAX_TERMS);
    sparse_exp(out, NEWTON_START, &tail, mod);
    start_inverse(inverse, out, NEWTON_START, 1, mod);
    for (size_t known = NEWTON_START; known < count; known *= 2) {
        TRY(poll_step(context, known, count));
        if (known > NEWTON_START)
            extend_inverse(context, inverse, known / 2, known, out, known, mod);
        extend_exp(context, out, known, word_min(2 * known, count), slope, a_count, inverse, mod);
    }
    return STATUS_OK;
}

Status poly_sqrt(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                 const WordModulus *mod) {
    if (count <= 1) {
        copy_padded(out, count, a, a_count);
        return STATUS_OK;
    }
    if (mod->m % 2 == 0)
        return STATUS_UNABLE;
    const uint64_t half = mod->m / 2 + 1;
    SparsePoly tail;
    if (sparse_gather(&tail, a, 1, word_min(a_count, count), SPARSE_MAX_TERMS / 2) &&
        poly_reciprocals(out, count, mod)) {
        TRY(afford_recurrence(context, count, &tail));
        sparse_power(out, count, &tail, half, mod);
        return STATUS_OK;
    }
    TRY(poly_afford(context, (double)count, 2.5, mod));
    LOCAL_WORDS(inverse, count);
    LOCAL_WORDS(error, count / 2);
    out[0] = inverse[0] = 1;
    /* The correction to a root f is (a - f^2)/(2f). */
    for (size_t known = 1; known < count; known *= 2) {
        TRY(poll_step(context, known, count));
        const size_t added = word_min(known, count - known);
        if (added > known / 2 && known > 1)
            extend_inverse(context, inverse, known / 2, known, out, known, mod);
        convolve_mod_range(context, error, known, added, out, known, out, known, mod);
        subtract_from(error, added, a, a_count, known, mod);
        poly_mul(context, out + known, added, error, added, inverse, added, mod);
        scale(out + known, added, half, mod);
    }
    return STATUS_OK;
}

Status poly_power_by_residue(Context *context, uint64_t *out, size_t count, const uint64_t *a,
                             size_t a_count, uint64_t exponent, const WordModulus *mod) {
    if (count == 0)
        return STATUS_OK;
    SparsePoly tail;
    if (sparse_gather(&tail, a, 1, word_min(a_count, count), SPARSE_MAX_TERMS)) {
        TRY(afford_recurrence(context, count, &tail));
        if (!poly_reciprocals(out, count, mod))
            return STATUS_UNABLE;
        sparse_power(out, count, &tail, exponent, mod);
        return STATUS_OK;
    }
    LOCAL_WORDS(logarithm, count);
    TRY(poly_log(context, logarithm, count, a, a_count, mod));
    scale(logarithm, count, exponent, mod);
    return poly_exp(context, out, count, logarithm, count, mod);
}

/* For an exponent >= 1 and a_count from 1 to count. */
static Status power_by_squaring(Context *context, uint64_t *out, size_t count, const uint64_t *a,
                                size_t a_count, mpz_srcptr exponent, const WordModulus *mod) {
    const size_t bits = mpz_sizeinbase(exponent, 2);
    TRY(poly_afford(context, (double)count, 1.5 * (double)bits, mod));
    LOCAL_WORDS(square, count);
    size_t length = a_count;
    copy_padded(out, count, a, a_count);
    for (size_t bit = bits - 1; bit--;) {
        if (length >= POLL_FROM || bit % 256 == 255)
            TRY(context_progress(context, "power series", (double)(bits - bit), (double)bits));
        const size_t squared = word_min(2 * length - 1, count);
        poly_mul(context, square, squared, out, length, out, length, mod);
        if (mpz_tstbit(exponent, bit)) {
            length = word_min(squared + a_count - 1, count);
            poly_mul(context, out, length, square, squared, a, a_count, mod);
        } else {
            length = squared;
            copy_padded(out, length, square, squared);
        }
    }
    return STATUS_OK;
}

/* a^e = a[0]^e (a/a[0])^e, where the second factor depends only on e mod m. */
static Status power_by_logarithm(Context *context, uint64_t *out, size_t count, const uint64_t *a,
                                 size_t a_count, mpz_srcptr exponent, const WordModulus *mod) {
    uint64_t unit;
    if (!word_invert(a[0], mod->m, &unit))
        return STATUS_UNABLE;
    LOCAL_WORDS(normal, a_count);
    copy_padded(normal, a_count, a, a_count);
    scale(normal, a_count, unit, mod);
    TRY(poly_power_by_residue(context, out, count, normal, a_count, mpz_fdiv_ui(exponent, mod->m),
                              mod));
    uint64_t leading;
    TRY(power_by_squaring(context, &leading, 1, a, 1, exponent, mod));
    scale(out, count, leading, mod);
    return STATUS_OK;
}

Status poly_power(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                  mpz_srcptr exponent, const WordModulus *mod) {
    const bool is_one = mpz_sgn(exponent) == 0;
    copy_padded(out, count, &(uint64_t){1}, is_one);
    a_count = word_min(a_count, count);
    while (a_count > 0 && a[a_count - 1] == 0)
        a_count--;
    if (is_one || a_count == 0)
        return STATUS_OK;
    size_t zeros = 0;
    while (a[zeros] == 0)
        zeros++;
    if (zeros > 0) {
        if (mpz_cmp_ui(exponent, (count - 1) / zeros) > 0)
            return STATUS_OK;
        const size_t shift = zeros * mpz_get_ui(exponent);
        return poly_power(context, out + shift, count - shift, a + zeros, a_count - zeros, exponent,
                          mod);
    }
    /* Squarings below the full length cost little. A logarithm and an exponential cost about as
     * much as six at the full length, and a sparse recurrence less than one. */
    const double degree =
        (double)(a_count - 1) * (mpz_size(exponent) > 1 ? 0x1p64 : mpz_get_d(exponent));
    if (degree + 1 < (double)count)
        count = (size_t)degree + 1;
    SparsePoly tail;
    if (degree > 64 * (double)count || sparse_gather(&tail, a, 1, a_count, SPARSE_FACTOR_TERMS)) {
        const Status status = power_by_logarithm(context, out, count, a, a_count, exponent, mod);
        if (status != STATUS_UNABLE)
            return status;
    }
    return power_by_squaring(context, out, count, a, a_count, exponent, mod);
}

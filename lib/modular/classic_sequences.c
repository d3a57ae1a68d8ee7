#include "modular/classic_sequences.h"

#include "exact/count_sizes.h"
#include "kernel/tuning.h"
#include "modular/term_sums.h"
#include "modular/zmod.h"

#include <math.h>

static Status afford_steps(Context *context, const Modulus *modulus, double steps) {
    return context_afford(
        context, (Cost){.seconds = steps < 0x1p60 ? 2 * steps * zmod_seconds(modulus) : INFINITY});
}

/* f(i) = (-1)^i D(i) obeys f(i) = 1 - i f(i - 1). Once the product of the last few i is 0, it does
 * not matter where that starts. */
static Status derangement_part(Context *context, Modulus *part, const void *state,
                               mpz_ptr residue) {
    mpz_srcptr n = state;
    double needed = rough_value(n);
    const uint64_t p = small_prime(part, needed);
    if (p)
        needed =
            fmin(needed, (double)mpz_fdiv_ui(n, p) + (double)p * (double)(part->exponent - 1) + 1);
    TRY(afford_steps(context, part, needed));
    NOTE_METHOD(context, "%.0f steps of a recurrence", needed);
    const uint64_t steps = (uint64_t)needed;
    LOCAL_ZMOD(z, context, part);
    LOCAL_RESIDUES(z, f, 3);
    mp_limb_t *i = ZMOD_AT(z, f, 1), *one = ZMOD_AT(z, f, 2);
    f[0] = one[0] = 1;
    mpz_sub_ui(residue, n, steps);
    zmod_set(z, i, residue);
    for (uint64_t step = 0; step < steps; step++) {
        zmod_add(z, i, i, one);
        zmod_mul(z, f, f, i);
        zmod_sub(z, f, one, f);
        TRY(zmod_poll(context, z, step, steps));
    }
    if (mpz_odd_p(n))
        zmod_negate(z, f);
    zmod_get(z, residue, f);
    return STATUS_OK;
}

/* Runs a kernel that gains from each prime of the modulus up to n, but is right without. */
static Status by_primes_if_long(Context *context, Modulus *modulus, PartKernel kernel, mpz_srcptr n,
                                mpz_ptr residue) {
    if (mpz_cmp_ui(n, PARTING_FROM_STEPS) < 0)
        return kernel(context, modulus, n, residue);
    return crt_over_small_primes(context, modulus, rough_value(n), kernel, n, residue);
}

static Status lone_derangements(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    return by_primes_if_long(context, modulus, derangement_part, n, residue);
}

/* Both sequences obey a(i) = c a(i - 1) + (i - 1) a(i - 2). Term i goes to terms[i & mask]. */
static Status run_recurrence(Context *context, const Zmod *z, ClassicSequence sequence,
                             mp_limb_t *terms, uint64_t last, uint64_t mask) {
    terms[0] = 1;
    *ZMOD_AT(z, terms, 1) = sequence == INVOLUTIONS;
    for (uint64_t i = 2; i <= last; i++) {
        mp_limb_t *term = ZMOD_AT(z, terms, i & mask);
        const mp_limb_t *old = ZMOD_AT(z, terms, (i - 1) & mask);
        const mp_limb_t *older = ZMOD_AT(z, terms, (i - 2) & mask);
        if (sequence == INVOLUTIONS) {
            zmod_scale(z, term, older, i - 1);
            zmod_add(z, term, term, old);
        } else {
            zmod_add(z, term, older, old);
            zmod_scale(z, term, term, i - 1);
        }
        TRY(zmod_poll(context, z, i, last));
    }
    return STATUS_OK;
}

static Status fill_derangements(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    return run_recurrence(context, z, DERANGEMENTS, terms, count - 1, UINT64_MAX);
}

static Status fill_involutions(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    return run_recurrence(context, z, INVOLUTIONS, terms, count - 1, UINT64_MAX);
}

/* 2^(n/4) divides I(n). Modulo an odd p^e the period is p^e, and the terms binom(n, 2j) (2j - 1)!!
 * vanish from j = p e on. */
static Status involution_part(Context *context, Modulus *part, const void *state, mpz_ptr residue) {
    LOCAL_MPZ(n);
    mpz_set(n, state);
    const uint64_t p = small_prime(part, rough_value(n));
    if (p == 2 && mpz_cmp_ui(n, 4 * part->exponent) >= 0) {
        mpz_set_ui(residue, 0);
        return STATUS_OK;
    }
    if (p > 2)
        mpz_mod(n, n, part->m);
    const double vanishing = (double)p * (double)part->exponent;
    if (p > 2 && mpz_cmp_d(n, 8 * vanishing) > 0 && mpz_cmp_si(n, CLASSIC_LIMIT) < 0) {
        TermSum sum = classic_sum(INVOLUTIONS, mpz_get_si(n));
        sum.last = p * part->exponent;
        return term_sum_mod(context, part, &sum, residue);
    }
    TRY(afford_steps(context, part, rough_value(n)));
    NOTE_METHOD(context, "%.0f steps of a recurrence", mpz_get_d(n));
    LOCAL_ZMOD(z, context, part);
    LOCAL_RESIDUES(z, pair, 2);
    TRY(run_recurrence(context, z, INVOLUTIONS, pair, mpz_get_ui(n), 1));
    zmod_get(z, residue, ZMOD_AT(z, pair, mpz_odd_p(n)));
    return STATUS_OK;
}

static Status lone_involutions(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    return by_primes_if_long(context, modulus, involution_part, n, residue);
}

static Status lone_paths(Context *context, Modulus *modulus, ClassicSequence sequence, mpz_srcptr n,
                         mpz_ptr residue) {
    TRY(afford_steps(context, modulus, rough_value(n)));
    const TermSum sum = classic_sum(sequence, mpz_get_si(n));
    return term_sum_mod(context, modulus, &sum, residue);
}

static Status lone_motzkin(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    return lone_paths(context, modulus, MOTZKIN, n, residue);
}

static Status lone_schroeder(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    return lone_paths(context, modulus, SCHROEDER, n, residue);
}

static Status lone_delannoy(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    return lone_paths(context, modulus, CENTRAL_DELANNOY, n, residue);
}

/* 1 - x - 2 x^shift f. */
static void path_derivative(const Zmod *z, mp_limb_t *out, const mp_limb_t *f, size_t count,
                            size_t shift) {
    out[0] = *ZMOD_AT(z, out, 1) = 1;
    for (size_t i = 1; i < count; i++) {
        for (int twice = 0; twice < 2 && i >= shift; twice++)
            zmod_add(z, ZMOD_AT(z, out, i), ZMOD_AT(z, out, i), ZMOD_AT(z, f, i - shift));
        zmod_negate(z, ZMOD_AT(z, out, i));
    }
}

/* Solves f = 1 + x f + x^shift f^2 by Newton's method. Unlike the recurrences it never divides by
 * an integer, so it suits every modulus. */
static Status solve_paths(Context *context, const Zmod *z, mp_limb_t *f, size_t count,
                          size_t shift) {
    if (count <= 2) {
        f[0] = 1;
        zmod_set_word(z, ZMOD_AT(z, f, 1), 3 - shift);
        return STATUS_OK;
    }
    const size_t known = (count + 1) / 2;
    TRY(solve_paths(context, z, f, known, shift));
    LOCAL_RESIDUES(z, square, count);
    LOCAL_RESIDUES(z, derivative, known);
    TRY(poly_mul(zmod_poly(z, square, count), zmod_poly(z, f, known), zmod_poly(z, f, known)));
    mp_limb_t *excess = ZMOD_AT(z, square, known - shift);
    zmod_add(z, excess, excess, ZMOD_AT(z, f, known - 1));
    path_derivative(z, derivative, f, known, shift);
    return poly_divide(zmod_poly(z, ZMOD_AT(z, f, known), count - known),
                       zmod_poly(z, excess, count - known), zmod_poly(z, derivative, known));
}

static Status fill_motzkin(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    return solve_paths(context, z, terms, count, 2);
}

static Status fill_schroeder(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    return solve_paths(context, z, terms, count, 1);
}

/* The derivative in Schroeder's equation is sqrt(1 - 6x + x^2). */
static Status fill_delannoy(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    TRY(solve_paths(context, z, terms, count, 1));
    LOCAL_RESIDUES(z, root, count);
    path_derivative(z, root, terms, count, 1);
    return poly_inverse(zmod_poly(z, terms, count), zmod_poly(z, root, count));
}

static Cost newton_cost(Context *context, Modulus *modulus, double count) {
    return zmod_poly_cost(context, modulus, count, 4);
}

const ResidueSequence classic_residues[CLASSIC_COUNT] = {
    [DERANGEMENTS] = {RESIDUE_TABLE_CACHE, lone_derangements, linear_term_seconds,
                      fill_derangements, linear_table_cost, NULL},
    [INVOLUTIONS] = {RESIDUE_TABLE_CACHE, lone_involutions, linear_term_seconds, fill_involutions,
                     linear_table_cost, NULL},
    [MOTZKIN] = {RESIDUE_TABLE_CACHE, lone_motzkin, linear_term_seconds, fill_motzkin, newton_cost,
                 NULL},
    [SCHROEDER] = {RESIDUE_TABLE_CACHE, lone_schroeder, linear_term_seconds, fill_schroeder,
                   newton_cost, NULL},
    [CENTRAL_DELANNOY] = {RESIDUE_TABLE_CACHE, lone_delannoy, linear_term_seconds, fill_delannoy,
                          newton_cost, NULL},
};

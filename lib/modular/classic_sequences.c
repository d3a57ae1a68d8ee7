#include "modular/classic_sequences.h"

#include "exact/count_sizes.h"
#include "kernel/tuning.h"
#include "modular/holonomic.h"
#include "modular/term_sums.h"
#include "modular/zmod.h"

#include <math.h>

/* The terms of the sum vanish once they have enough multiples of a small prime. */
static Status derangement_part(Context *context, Modulus *part, const void *state,
                               mpz_ptr residue) {
    mpz_srcptr n = state;
    LOCAL_POOL(pool);
    LOCAL_MPZ(count);
    const uint64_t p = small_prime(part, rough_value(n));
    mpz_set_ui(count, p);
    mpz_mul_ui(count, count, part->exponent - 1);
    mpz_add_ui(count, count, p ? mpz_fdiv_ui(n, p) : 0);
    mpz_add_ui(count, p && mpz_cmp(count, n) < 0 ? count : n, 1);
    mpz_mod(residue, n, part->m);
    const Holonomic steps = derangement_steps(pool, residue);
    TRY(holonomic_sum_mod(context, part, &steps, count, residue));
    if (mpz_odd_p(n) && mpz_sgn(residue) != 0)
        mpz_sub(residue, part->m, residue);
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

/* Both sequences obey a(i) = c a(i - 1) + (i - 1) a(i - 2). */
static Status run_recurrence(Context *context, const Zmod *z, ClassicSequence sequence,
                             mp_limb_t *terms, uint64_t last) {
    terms[0] = 1;
    *ZMOD_AT(z, terms, 1) = sequence == INVOLUTIONS;
    for (uint64_t i = 2; i <= last; i++) {
        mp_limb_t *term = ZMOD_AT(z, terms, i);
        const mp_limb_t *old = ZMOD_AT(z, terms, i - 1);
        const mp_limb_t *older = ZMOD_AT(z, terms, i - 2);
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
    return run_recurrence(context, z, DERANGEMENTS, terms, count - 1);
}

static Status fill_involutions(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    return run_recurrence(context, z, INVOLUTIONS, terms, count - 1);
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
    LOCAL_POOL(pool);
    const PolyRatio rule[] = {poly_ratio_whole(int_poly_one()),
                              poly_ratio_whole(int_poly_line(pool, 1, 0))};
    const Holonomic steps = holonomic_of_recurrence(pool, 2, rule);
    mpz_ptr pair = pool_integers(pool, 2);
    mpz_set_ui(pair, 1);
    TRY(holonomic_advance_mod(context, part, &steps, n, pair));
    mpz_swap(residue, pair);
    return STATUS_OK;
}

static Status lone_involutions(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    return by_primes_if_long(context, modulus, involution_part, n, residue);
}

static Status lone_paths(Context *context, Modulus *modulus, ClassicSequence sequence, mpz_srcptr n,
                         mpz_ptr residue) {
    if (mpz_cmp_si(n, CLASSIC_LIMIT) >= 0)
        return context_afford(context, (Cost){.seconds = INFINITY});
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

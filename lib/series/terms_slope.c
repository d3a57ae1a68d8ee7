/* A series y from its slope x y'/y. Term i comes of a division by i, which may be no unit modulo m.
 *
 * Let L be the part of lcm(1, ..., count - 1) that is made of the primes of m. If z has integer terms
 * and the slope of y modulo mL, then y/z is the exponential of a multiple of m, and so is 1 modulo m.
 * Newton's iteration looks for such a z, taking any quotient that fits where there are several. There
 * is always one if y has integer terms, so the divisions also settle whether it has. */
#include "domain/padic_domain.h"
#include "domain/residue.h"
#include "series/terms_internal.h"

static mpz_srcptr modulus_of(const Coefficients *ring) {
    return ring->domain->key.kind == DOMAIN_PADIC ? ((const PadicDomain *)ring->domain)->power->m
                                                  : domain_modulus(ring->context, ring->domain)->m;
}

/* Gives L. */
static void shared_with_indices(mpz_ptr shared, mpz_srcptr m, size_t count) {
    LOCAL_MPZ(rest);
    mpz_set(rest, m);
    mpz_set_ui(shared, 1);
    for (size_t p = 2; p < count && mpz_cmp_ui(rest, p) >= 0; p++) {
        if (!mpz_divisible_ui_p(rest, p))
            continue;
        mpz_remove(rest, rest, AS_MPZ(value_word((int64_t)p)));
        for (size_t quotient = count - 1; quotient >= p; quotient /= p)
            mpz_mul_ui(shared, shared, p);
    }
}

bool terms_divide_by_indices(const Coefficients *ring, size_t count) {
    if (domain_is_exact(ring->domain))
        return true;
    LOCAL_MPZ(shared);
    shared_with_indices(shared, modulus_of(ring), count);
    return mpz_cmp_ui(shared, 1) == 0;
}

/* Term j of `a` over first + j. */
static Status divide_where_possible(Coefficients *ring, mpz_srcptr shared, Terms a, size_t first,
                                    Terms *out) {
    LOCAL_MPZ(residue);
    for (size_t j = 0; j < a.count; j++) {
        const size_t index = first + j, part = mpz_gcd_ui(NULL, shared, index);
        TRY(coefficients_tick(ring, 8));
        TRY(residue_to_mpz(ring->context, ring->domain, terms_item(a, j), residue));
        if (mpz_fdiv_q_ui(residue, residue, part) != 0)
            return STATUS_UNABLE;
        LOCAL_VALUE(term);
        term = residue_take_mpz(ring->domain, residue);
        TRY(domain_accumulate(ring->context, ring->domain, DIVIDE, &term,
                              value_word((int64_t)(index / part))));
        TRY(terms_add_number(ring, out, j, ADD, term));
    }
    return STATUS_OK;
}

/* The slope of y falls short by (slope y - x y')/y, and y times the integral of that corrects it. */
static Status solve(Coefficients *ring, mpz_srcptr shared, Terms slope, size_t count, Terms *out) {
    if (count == 1)
        return terms_add_number(ring, out, 0, ADD, value_word(1));
    const size_t known = (count + 1) / 2, added = count - known;
    LOCAL_TERMS(product);
    LOCAL_TERMS(shortfall);
    LOCAL_TERMS(integral);
    TRY(solve(ring, shared, slope, known, out));
    TRY(terms_mul(ring, slope, *out, count, &product));
    TRY(terms_divide(ring, terms_slice(product, known, added), *out, added, &shortfall));
    TRY(divide_where_possible(ring, shared, shortfall, known, &integral));
    return terms_correct(ring, out, known, count, *out, integral);
}

static Status lower(Coefficients *ring, Domain *lifted, Terms a, Terms *out) {
    LOCAL_MPZ(residue);
    for (size_t i = 0; i < a.count; i++) {
        LOCAL_VALUE(term);
        TRY(residue_to_mpz(ring->context, lifted, terms_item(a, i), residue));
        mpz_mod(residue, residue, modulus_of(ring));
        if (ring->domain->key.kind == DOMAIN_PADIC) {
            term = padic_value_new();
            padic_from_residue(((const PadicDomain *)ring->domain)->power, value_padic(term),
                               residue);
        } else {
            term = residue_take_mpz(ring->domain, residue);
        }
        TRY(terms_add_number(ring, out, i, ADD, term));
    }
    return STATUS_OK;
}

Status terms_from_slope(Coefficients *ring, Slope find_slope, const void *state, size_t count,
                        Terms *out) {
    LOCAL_TERMS(slope);
    if (ring->packs && terms_divide_by_indices(ring, count)) {
        TRY(find_slope(ring, state, count, &slope));
        TRY(terms_apply_powers(ring, &slope, DIVIDE));
        return terms_exp(ring, slope, count, out);
    }
    LOCAL_MPZ(shared);
    LOCAL_MPZ(wider);
    shared_with_indices(shared, modulus_of(ring), count);
    mpz_mul(wider, modulus_of(ring), shared);
    SCOPED(residue_domain_clear) ResidueDomain residues = residue_domain(ring->context, wider, 0);
    Coefficients lifted = coefficients_fast(ring->context, &residues.domain);
    LOCAL_TERMS(solution);
    Status status = find_slope(&lifted, state, count, &slope);
    if (status == STATUS_OK)
        status = solve(&lifted, shared, slope, count, &solution);
    if (status == STATUS_OK)
        status = lower(ring, &residues.domain, solution, out);
    return status == STATUS_NOT_UNIT ? STATUS_UNABLE : status;
}

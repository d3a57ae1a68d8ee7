/* A series y from its slope x y'/y. Term i comes of a division by i, which may be no unit modulo m.
 *
 * Let L be the part of lcm(1, ..., count - 1) that is made of the primes of m. If z has integer terms
 * and the slope of y modulo mL, then y/z is the exponential of a multiple of m, and so is 1 modulo m.
 * Newton's iteration looks for such a z, taking any quotient that fits where there are several. There
 * is always one if y has integer terms, so the divisions also settle whether it has. */
#include "domain/residue.h"
#include "series/terms.h"

static mpz_srcptr modulus_of(const Coefficients *numbers) {
    return numbers->kind->modulus(numbers->ring.context, numbers->domain);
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

bool terms_divide_by_indices(const Coefficients *numbers, size_t count) {
    assert(numbers->packs || numbers->lifts);
    if (!numbers->kind->modulus)
        return true;
    if (numbers->ring.word)
        return is_rough_word(numbers->ring.context, numbers->residues.modulus, (double)count - 1);
    LOCAL_MPZ(shared);
    shared_with_indices(shared, modulus_of(numbers), count);
    return mpz_cmp_ui(shared, 1) == 0;
}

/* Term j of `a` over first + j. */
static Status divide_where_possible(Coefficients *numbers, mpz_srcptr shared, Poly a, size_t first,
                                    Poly *out) {
    LOCAL_MPZ(residue);
    for (size_t j = 0; j < a.count; j++) {
        const size_t index = first + j, part = mpz_gcd_ui(NULL, shared, index);
        TRY(coefficients_tick(numbers, 8));
        TRY(residue_to_mpz(numbers->ring.context, numbers->domain, terms_item(a, j), residue));
        if (mpz_fdiv_q_ui(residue, residue, part) != 0)
            return STATUS_UNABLE;
        LOCAL_VALUE(term);
        term = residue_take_mpz(numbers->domain, residue);
        TRY(domain_accumulate(numbers->ring.context, numbers->domain, DIVIDE, &term,
                              value_word((int64_t)(index / part))));
        TRY(terms_add_number(numbers, out, j, ADD, term));
    }
    return STATUS_OK;
}

/* The slope of y falls short by (slope y - x y')/y, and y times the integral of that corrects it. */
static Status solve(Coefficients *numbers, mpz_srcptr shared, Poly slope, Poly out) {
    if (out.count == 1) {
        poly_set_word(out, 1);
        return STATUS_OK;
    }
    const Poly y = poly_head(out, (out.count + 1) / 2), fresh = poly_tail(out, y.count);
    TRY(solve(numbers, shared, slope, y));
    LOCAL_POLY(product, out.ring, fresh.count);
    LOCAL_TERMS(integral);
    TRY(poly_mul_from(product, y.count, slope, y));
    TRY(poly_divide(fresh, product, y));
    TRY(divide_where_possible(numbers, shared, fresh, y.count, &integral));
    return poly_mul(fresh, y, integral);
}

static Status lower(Coefficients *numbers, Domain *lifted, Poly a, Poly out) {
    LOCAL_MPZ(residue);
    LOCAL_TERMS(terms);
    for (size_t i = 0; i < a.count; i++) {
        LOCAL_VALUE(term);
        TRY(residue_to_mpz(numbers->ring.context, lifted, terms_item(a, i), residue));
        mpz_mod(residue, residue, modulus_of(numbers));
        term = numbers->kind->take_residue(numbers->domain, residue);
        TRY(terms_add_number(numbers, &terms, i, ADD, term));
    }
    return poly_copy(out, terms);
}

Status terms_from_slope(Coefficients *numbers, Slope find_slope, const void *state, Poly out) {
    Context *context = numbers->ring.context;
    if (numbers->packs && terms_divide_by_indices(numbers, out.count)) {
        LOCAL_TERMS(logarithm);
        TRY(find_slope(numbers, state, out.count, &logarithm));
        TRY(poly_weigh(logarithm, true));
        return poly_exp(out, logarithm);
    }
    LOCAL_MPZ(shared);
    LOCAL_MPZ(wider);
    shared_with_indices(shared, modulus_of(numbers), out.count);
    mpz_mul(wider, modulus_of(numbers), shared);
    SCOPED(residue_domain_clear) ResidueDomain residues = residue_domain(context, wider, 0);
    Coefficients lifted = coefficients_fast(context, &residues.domain);
    LOCAL_TERMS(slope);
    LOCAL_TERMS(solution);
    Status status = find_slope(&lifted, state, out.count, &slope);
    if (status == STATUS_OK)
        status = terms_extend(&lifted, &solution, out.count);
    if (status == STATUS_OK)
        status = solve(&lifted, shared, slope, solution);
    if (status == STATUS_OK)
        status = lower(numbers, &residues.domain, solution, out);
    return status == STATUS_NOT_UNIT ? STATUS_UNABLE : status;
}

/* Pohlig and Hellman's reduction to subgroups of prime order, and within those Pollard's rho or index
 * calculus. */
#include "modular/units.h"

#include "algebra/crt.h"
#include "kernel/wide_montgomery.h"
#include "modular/index_calculus.h"
#include "primes/primality.h"

#include <math.h>

enum { SEARCH_LIMIT = 2000, JUMP_BITS = 5, JUMPS = 1 << JUMP_BITS };
enum { HARE = JUMPS, TORTOISE, RESIDUES };

static void solve_by_search(mpz_ptr x, const LogarithmProblem *problem) {
    LOCAL_WIDE_MONTGOMERY(form, problem->p, 3);
    mp_limb_t *h = wide_residue(&form, 0), *g = wide_residue(&form, 1);
    mp_limb_t *power = wide_residue(&form, 2);
    wide_enter(&form, h, problem->h);
    wide_enter(&form, g, problem->g);
    wide_copy(&form, power, g);
    uint64_t exponent = 1;
    for (; mpn_cmp(power, h, (mp_size_t)form.size) != 0; exponent++)
        wide_mul(&form, power, power, g);
    mpz_set_ui(x, exponent);
}

/* Walks until it closes a cycle, and counts the jumps of each kind in that cycle. */
static Status find_cycle(Context *context, const WideMontgomery *form, double expected,
                         uint64_t *taken) {
    mp_limb_t *hare = wide_residue(form, HARE), *tortoise = wide_residue(form, TORTOISE);
    wide_copy(form, hare, wide_residue(form, 0));
    for (uint64_t steps = 0;; steps++) {
        if ((steps & (steps - 1)) == 0) {
            wide_copy(form, tortoise, hare);
            memset(taken, 0, JUMPS * sizeof *taken);
        }
        const size_t jump = hare[0] * 0x9e3779b97f4a7c15 >> (64 - JUMP_BITS);
        wide_mul(form, hare, hare, wide_residue(form, jump));
        taken[jump]++;
        if (hare[0] == tortoise[0] && mpn_cmp(hare, tortoise, (mp_size_t)form->size) == 0)
            return STATUS_OK;
        if (steps % (1 << 17) == (1 << 17) - 1)
            TRY(context_progress(context, "discrete logarithm", (double)steps,
                                 (double)steps < expected ? expected : 0));
    }
}

/* In rho the jumps multiply by g^r h^s. Round a cycle they come to 1, so sum r + x sum s = 0 modulo q. */
static Status solve_large_order(Context *context, mpz_ptr x, const LogarithmProblem *problem) {
    const double steps =
        mpz_sizeinbase(problem->q, 2) < 1000 ? 2 * sqrt(mpz_get_d(problem->q)) : INFINITY;
    const double seconds = steps * wide_seconds(mpz_size(problem->p));
    const Status status = solve_by_index_calculus(context, x, problem, seconds);
    if (status != STATUS_UNABLE)
        return status;
    TRY(context_afford(context, (Cost){.seconds = seconds}));
    NOTE_METHOD(context, "Pollard's rho in a subgroup of prime order");
    LOCAL_WIDE_MONTGOMERY(form, problem->p, RESIDUES);
    LOCAL_MPZ(first);
    LOCAL_MPZ(second);
    for (uint64_t seed = 0;; seed += 2 * JUMPS) {
        for (size_t i = 0; i < JUMPS; i++) {
            mpz_powm_ui(first, problem->g, word_scramble(seed + 2 * i), problem->p);
            mpz_powm_ui(second, problem->h, word_scramble(seed + 2 * i + 1), problem->p);
            mpz_mul(first, first, second);
            wide_enter(&form, wide_residue(&form, i), first);
        }
        uint64_t taken[JUMPS];
        TRY(find_cycle(context, &form, steps, taken));
        mpz_set_ui(first, 0);
        mpz_set_ui(second, 0);
        for (size_t i = 0; i < JUMPS; i++) {
            mpz_set_ui(x, taken[i]);
            mpz_submul_ui(first, x, word_scramble(seed + 2 * i));
            mpz_addmul_ui(second, x, word_scramble(seed + 2 * i + 1));
        }
        if (mpz_invert(second, second, problem->q)) {
            mpz_mul(x, first, second);
            return STATUS_OK;
        }
    }
}

/* Modulo p^e the elements of order p are 1 + k p^(e-1), and their k add up. */
static Status solve_in_kernel(mpz_ptr x, const LogarithmProblem *problem, uint64_t e) {
    LOCAL_MPZ(step);
    LOCAL_MPZ(of_g);
    mpz_pow_ui(step, problem->p, e - 1);
    mpz_fdiv_q(of_g, problem->g, step);
    mpz_fdiv_q(x, problem->h, step);
    if (!mpz_invert(of_g, of_g, problem->p))
        return STATUS_UNDEFINED;
    mpz_mul(x, x, of_g);
    return STATUS_OK;
}

/* For g of prime order q modulo m. One prime power of m, at which g is not 1, settles x if there is
 * any; if there is none, the result may be anything. */
static Status solve_prime_order(Context *context, mpz_ptr x, mpz_srcptr h, mpz_srcptr g,
                                mpz_srcptr q, mpz_srcptr m) {
    mpz_set_ui(x, mpz_cmp_ui(h, 1) != 0);
    if (mpz_sgn(x) == 0 || mpz_cmp_ui(q, 2) == 0)
        return STATUS_OK;
    const Factors *factors;
    TRY(units_modulus_factors(context, m, &factors));
    LOCAL_MPZ(power);
    const PrimePower *part = factors->items;
    for (;; part++) {
        mpz_pow_ui(power, part->prime, part->exponent);
        mpz_mod(power, g, power);
        if (mpz_cmp_ui(power, 1) != 0)
            break;
    }
    const LogarithmProblem problem = {h, g, q, part->prime};
    if (mpz_cmp(q, part->prime) == 0)
        return solve_in_kernel(x, &problem, part->exponent);
    TRY(units_power(context, power, h, q, part->prime));
    if (mpz_cmp_ui(power, 1) != 0)
        return STATUS_UNDEFINED;
    if (mpz_cmp_ui(q, SEARCH_LIMIT) > 0)
        return solve_large_order(context, x, &problem);
    solve_by_search(x, &problem);
    return STATUS_OK;
}

/* The low half of the digits of x, then the high half. */
Status units_subgroup_logarithm(Context *context, mpz_ptr x, mpz_srcptr h, mpz_srcptr g,
                                mpz_srcptr q, uint64_t e, mpz_srcptr m) {
    if (e == 1) {
        TRY(solve_prime_order(context, x, h, g, q, m));
        mpz_mod(x, x, q);
        return STATUS_OK;
    }
    LOCAL_MPZ(scale);
    LOCAL_MPZ(target);
    LOCAL_MPZ(base);
    LOCAL_MPZ(high);
    mpz_pow_ui(scale, q, e - e / 2);
    TRY(units_power(context, target, h, scale, m));
    TRY(units_power(context, base, g, scale, m));
    TRY(units_subgroup_logarithm(context, x, target, base, q, e / 2, m));
    mpz_invert(base, g, m);
    TRY(units_power(context, target, base, x, m));
    mpz_mul(target, target, h);
    mpz_mod(target, target, m);
    mpz_pow_ui(scale, q, e / 2);
    TRY(units_power(context, base, g, scale, m));
    TRY(units_subgroup_logarithm(context, high, target, base, q, e - e / 2, m));
    mpz_addmul(x, high, scale);
    return STATUS_OK;
}

/* For a unit g: gives its order, and the only x below that which can be the answer. */
static Status solve_for_unit(Context *context, mpz_ptr x, mpz_ptr order, mpz_srcptr a, mpz_srcptr g,
                             mpz_srcptr m) {
    LOCAL_FACTORS(factors);
    LOCAL_MPZ(known);
    LOCAL_MPZ(power);
    LOCAL_MPZ(target);
    LOCAL_MPZ(base);
    LOCAL_MPZ(residue);
    TRY(units_factored_order(context, order, &factors, g, m));
    TRY(units_power(context, target, a, order, m));
    if (mpz_cmp_ui(target, 1) != 0 && mpz_cmp_ui(m, 1) != 0)
        return STATUS_UNDEFINED;
    mpz_set_ui(x, 0);
    mpz_set_ui(known, 1);
    for (size_t i = 0; i < factors.count; i++) {
        const PrimePower *part = &factors.items[i];
        mpz_pow_ui(power, part->prime, part->exponent);
        mpz_divexact(base, order, power);
        TRY(units_power(context, target, a, base, m));
        TRY(units_power(context, base, g, base, m));
        TRY(units_subgroup_logarithm(context, residue, target, base, part->prime, part->exponent,
                                     m));
        crt_join(x, known, residue, power);
    }
    return STATUS_OK;
}

/* The first powers of g are tried one by one, until they vanish modulo the part of m that shares
 * primes with g. From there on they repeat as they do modulo the rest. */
Status units_lone_logarithm(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr g,
                            mpz_srcptr m) {
    LOCAL_MPZ(rest);
    LOCAL_MPZ(power);
    LOCAL_MPZ(shared);
    LOCAL_MPZ(order);
    uint64_t start = 0;
    mpz_set(rest, m);
    for (mpz_set_ui(power, 1);; start++) {
        if (mpz_congruent_p(power, a, m)) {
            mpz_set_ui(out, start);
            return STATUS_OK;
        }
        mpz_gcd(shared, g, rest);
        if (mpz_cmp_ui(shared, 1) == 0)
            break;
        mpz_divexact(rest, rest, shared);
        mpz_mul(power, power, g);
        mpz_mod(power, power, m);
        if (start % 256 == 255)
            TRY(context_progress(context, "discrete logarithm", 0, 0));
    }
    TRY(solve_for_unit(context, out, order, a, g, rest));
    mpz_sub_ui(out, out, start);
    mpz_mod(out, out, order);
    mpz_add_ui(out, out, start);
    TRY(units_power(context, power, g, out, m));
    return mpz_congruent_p(power, a, m) ? STATUS_OK : STATUS_UNDEFINED;
}

Status units_logarithm(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr g, mpz_srcptr m) {
    const uint64_t word = mpz_get_ui(m);
    uint64_t x;
    const Status status =
        mpz_size(m) == 1
            ? units_tabled_logarithm(context, &x, mpz_fdiv_ui(a, word), mpz_fdiv_ui(g, word), word)
            : STATUS_UNABLE;
    if (status == STATUS_OK)
        mpz_set_ui(out, x);
    return status == STATUS_UNABLE ? units_lone_logarithm(context, out, a, g, m) : status;
}

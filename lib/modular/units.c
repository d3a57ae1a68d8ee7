#include "modular/units.h"

#include "base/primality.h"

typedef struct {
    bool has_factors, has_exponent;
    mpz_t m, exponent; /* Carmichael's function: the least power that sends all units to 1 */
    Factors factors, exponent_factors;
} Group;

static void clear_group(void *cache) {
    Group *group = cache;
    if (group->has_factors)
        mpz_clear(group->m);
    if (group->has_exponent)
        mpz_clear(group->exponent);
    factors_clear(&group->factors);
    factors_clear(&group->exponent_factors);
    group->has_factors = group->has_exponent = false;
}

static const CacheType GROUP = {sizeof(Group), clear_group};

Status units_modulus_factors(Context *context, mpz_srcptr m, const Factors **factors) {
    Group *group = context_cache(context, &GROUP);
    if (!group->has_factors || mpz_cmp(group->m, m) != 0) {
        clear_group(group);
        TRY(big_factor(context, m, FACTOR_FULLY, &group->factors));
        mpz_init_set(group->m, m);
        group->has_factors = true;
    }
    *factors = &group->factors;
    return STATUS_OK;
}

/* Takes the least common multiple with prime^exponent. */
static void raise_to(Factors *factors, mpz_srcptr prime, uint64_t exponent) {
    for (size_t i = 0; i < factors->count; i++) {
        if (mpz_cmp(factors->items[i].prime, prime) == 0)
            exponent -=
                exponent < factors->items[i].exponent ? exponent : factors->items[i].exponent;
    }
    if (exponent)
        factors_include(factors, prime, exponent);
}

static Status group_of(Context *context, mpz_srcptr m, const Group **out) {
    const Factors *factors;
    TRY(units_modulus_factors(context, m, &factors));
    Group *group = context_cache(context, &GROUP);
    *out = group;
    if (group->has_exponent)
        return STATUS_OK;
    TRY(context_afford(context,
                       (Cost){.seconds = big_power_seconds((double)mpz_sizeinbase(m, 2))}));
    LOCAL_MPZ(scratch);
    for (size_t i = 0; i < factors->count; i++) {
        const PrimePower *part = &factors->items[i];
        const bool has_two_cycles = mpz_cmp_ui(part->prime, 2) == 0 && part->exponent > 2;
        raise_to(&group->exponent_factors, part->prime, part->exponent - 1 - has_two_cycles);
        LOCAL_FACTORS(below);
        mpz_sub_ui(scratch, part->prime, 1);
        TRY(big_factor(context, scratch, FACTOR_FULLY, &below));
        for (size_t j = 0; j < below.count; j++)
            raise_to(&group->exponent_factors, below.items[j].prime, below.items[j].exponent);
    }
    mpz_init_set_ui(group->exponent, 1);
    group->has_exponent = true;
    for (size_t i = 0; i < group->exponent_factors.count; i++) {
        const PrimePower *part = &group->exponent_factors.items[i];
        mpz_pow_ui(scratch, part->prime, part->exponent);
        mpz_mul(group->exponent, group->exponent, scratch);
    }
    return STATUS_OK;
}

Status units_power(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr exponent, mpz_srcptr m) {
    if (mpz_size(m) > 8) {
        const double bits = (double)mpz_sizeinbase(m, 2);
        const double share = (double)mpz_sizeinbase(exponent, 2) / bits;
        TRY(context_afford(context, (Cost){.seconds = share * big_power_seconds(bits)}));
        TRY(context_progress(context, "modular powers", 0, 0));
    }
    mpz_powm(out, a, exponent, m);
    return STATUS_OK;
}

void units_join(mpz_ptr x, mpz_ptr m, mpz_srcptr y, mpz_srcptr n) {
    LOCAL_MPZ(inverse);
    LOCAL_MPZ(steps);
    mpz_invert(inverse, m, n);
    mpz_sub(steps, y, x);
    mpz_mul(steps, steps, inverse);
    mpz_mod(steps, steps, n);
    mpz_addmul(x, steps, m);
    mpz_mul(m, m, n);
}

static bool is_unit(mpz_srcptr a, mpz_srcptr m) {
    LOCAL_MPZ(divisor);
    mpz_gcd(divisor, a, m);
    return mpz_cmp_ui(divisor, 1) == 0;
}

/* For each prime q of the exponent, sends a into the subgroup of q-power order and counts there. */
Status units_factored_order(Context *context, mpz_ptr order, Factors *factors, mpz_srcptr a,
                            mpz_srcptr m) {
    const Group *group;
    TRY(group_of(context, m, &group));
    LOCAL_MPZ(power);
    mpz_set(order, group->exponent);
    for (size_t i = 0; i < group->exponent_factors.count; i++) {
        mpz_srcptr q = group->exponent_factors.items[i].prime;
        uint64_t count = 0;
        mpz_remove(order, order, q);
        TRY(units_power(context, power, a, order, m));
        for (; mpz_cmp_ui(power, 1) != 0; count++) {
            TRY(units_power(context, power, power, q, m));
            mpz_mul(order, order, q);
        }
        if (count && factors)
            factors_include(factors, q, count);
    }
    return STATUS_OK;
}

Status units_order(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr m) {
    if (!is_unit(a, m))
        return STATUS_UNDEFINED;
    return units_factored_order(context, out, NULL, a, m);
}

/* Only 1, 2, 4, the powers of odd primes and their doubles have a generator. */
static bool is_cyclic(mpz_srcptr m, const Factors *factors) {
    const mp_bitcnt_t twos = mpz_scan1(m, 0);
    return mpz_cmp_ui(m, 4) <= 0 || (twos < 2 && factors->count == 1 + twos);
}

Status units_generator(Context *context, mpz_ptr out, mpz_srcptr m) {
    const Factors *factors;
    const Group *group;
    TRY(units_modulus_factors(context, m, &factors));
    if (!is_cyclic(m, factors))
        return STATUS_UNDEFINED;
    TRY(group_of(context, m, &group));
    LOCAL_MPZ(power);
    for (mpz_set_ui(out, 0);; mpz_add_ui(out, out, 1)) {
        bool generates = is_unit(out, m);
        for (size_t i = 0; generates && i < group->exponent_factors.count; i++) {
            mpz_divexact(power, group->exponent, group->exponent_factors.items[i].prime);
            TRY(units_power(context, power, out, power, m));
            generates = mpz_cmp_ui(power, 1) != 0;
        }
        if (generates)
            return STATUS_OK;
    }
}

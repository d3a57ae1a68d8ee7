#include "modular/units.h"

#include "primes/primality.h"

typedef struct {
    bool is_set;
    mpz_t m;
    Factors factors;
    Factors *below; /* of p - 1 for each prime p of m, of which `below_count` are known */
    size_t below_count;
} UnitGroup;

static void clear_group(void *cache) {
    UnitGroup *group = cache;
    if (group->is_set)
        mpz_clear(group->m);
    for (size_t i = 0; i < group->below_count; i++)
        factors_clear(&group->below[i]);
    memory_free(group->below);
    factors_clear(&group->factors);
    *group = (UnitGroup){0};
}

static const CacheType GROUP = {sizeof(UnitGroup), clear_group};

Status units_modulus_factors(Context *context, mpz_srcptr m, const Factors **factors) {
    UnitGroup *group = context_cache(context, &GROUP);
    if (!group->is_set || mpz_cmp(group->m, m) != 0) {
        clear_group(group);
        TRY(big_factor(context, m, FACTOR_FULLY, &group->factors));
        mpz_init_set(group->m, m);
        group->is_set = true;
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

static Status group_of(Context *context, mpz_srcptr m, const UnitGroup **out) {
    const Factors *factors;
    TRY(units_modulus_factors(context, m, &factors));
    UnitGroup *group = context_cache(context, &GROUP);
    if (!group->below)
        group->below = memory_array(factors->count + 1, sizeof(Factors));
    LOCAL_MPZ(order);
    while (group->below_count < factors->count) {
        LOCAL_FACTORS(below);
        mpz_sub_ui(order, factors->items[group->below_count].prime, 1);
        TRY(big_factor(context, order, FACTOR_FULLY, &below));
        group->below[group->below_count++] = below;
        below = (Factors){0};
    }
    *out = group;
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

static bool is_unit(mpz_srcptr a, mpz_srcptr m) {
    LOCAL_MPZ(divisor);
    mpz_gcd(divisor, a, m);
    return mpz_cmp_ui(divisor, 1) == 0;
}

/* For each prime q of p - 1, sends a into the subgroup of q-power order and counts there. */
static Status order_mod_prime(Context *context, mpz_ptr order, Factors *multiple, mpz_srcptr a,
                              mpz_srcptr p, const Factors *below) {
    LOCAL_MPZ(power);
    mpz_sub_ui(order, p, 1);
    for (size_t i = 0; i < below->count; i++) {
        mpz_srcptr q = below->items[i].prime;
        uint64_t count = 0;
        mpz_remove(order, order, q);
        TRY(units_power(context, power, a, order, p));
        for (; mpz_cmp_ui(power, 1) != 0; count++) {
            TRY(units_power(context, power, power, q, p));
            mpz_mul(order, order, q);
        }
        raise_to(multiple, q, count);
    }
    return STATUS_OK;
}

/* Given the order modulo p, says which further power of p it takes modulo p^e. Each p-th power
 * puts one more p into x - 1, once that is divisible by p, or by 4 if p is 2. */
static Status lifted_exponent(Context *context, mpz_srcptr a, mpz_srcptr order,
                              const PrimePower *part, uint64_t *exponent) {
    const bool squares = mpz_cmp_ui(part->prime, 2) == 0 && mpz_tstbit(a, 1);
    LOCAL_MPZ(modulus);
    LOCAL_MPZ(x);
    mpz_pow_ui(modulus, part->prime, part->exponent);
    TRY(units_power(context, x, a, order, modulus));
    if (squares)
        mpz_powm_ui(x, x, 2, modulus);
    mpz_sub_ui(x, x, 1);
    *exponent = squares + (mpz_sgn(x) ? part->exponent - mpz_remove(x, x, part->prime) : 0);
    return STATUS_OK;
}

Status units_factored_order(Context *context, mpz_ptr order, Factors *factors, mpz_srcptr a,
                            mpz_srcptr m) {
    const UnitGroup *group;
    TRY(group_of(context, m, &group));
    for (size_t i = 0; i < group->factors.count; i++) {
        const PrimePower *part = &group->factors.items[i];
        uint64_t exponent = 0;
        TRY(order_mod_prime(context, order, factors, a, part->prime, &group->below[i]));
        if (part->exponent > 1)
            TRY(lifted_exponent(context, a, order, part, &exponent));
        raise_to(factors, part->prime, exponent);
    }
    LOCAL_MPZ(power);
    mpz_set_ui(order, 1);
    for (size_t i = 0; i < factors->count; i++) {
        mpz_pow_ui(power, factors->items[i].prime, factors->items[i].exponent);
        mpz_mul(order, order, power);
    }
    return STATUS_OK;
}

Status units_order(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr m) {
    LOCAL_FACTORS(factors);
    return is_unit(a, m) ? units_factored_order(context, out, &factors, a, m) : STATUS_UNDEFINED;
}

/* A unit generates modulo every power of an odd prime p if it does so modulo p^2. */
static Status generates(Context *context, mpz_srcptr g, const PrimePower *part,
                        const Factors *below, bool *answer) {
    LOCAL_MPZ(order);
    LOCAL_MPZ(power);
    mpz_sub_ui(order, part->prime, 1);
    *answer = true;
    for (size_t i = 0; *answer && i < below->count; i++) {
        mpz_divexact(power, order, below->items[i].prime);
        TRY(units_power(context, power, g, power, part->prime));
        *answer = mpz_cmp_ui(power, 1) != 0;
    }
    if (*answer && part->exponent > 1) {
        LOCAL_MPZ(square);
        mpz_mul(square, part->prime, part->prime);
        TRY(units_power(context, power, g, order, square));
        *answer = mpz_cmp_ui(power, 1) != 0;
    }
    return STATUS_OK;
}

/* Beyond 4, only the powers of odd primes and their doubles have a generator. */
Status units_generator(Context *context, mpz_ptr out, mpz_srcptr m) {
    if (mpz_cmp_ui(m, 4) <= 0) {
        mpz_sub_ui(out, m, 1);
        return STATUS_OK;
    }
    const mp_bitcnt_t twos = mpz_scan1(m, 0);
    if (twos > 1)
        return STATUS_UNDEFINED;
    const Factors *factors;
    const UnitGroup *group;
    TRY(units_modulus_factors(context, m, &factors));
    if (factors->count != 1 + twos)
        return STATUS_UNDEFINED;
    TRY(group_of(context, m, &group));
    mpz_set_ui(out, 1);
    for (bool found = false; !found;) {
        mpz_add_ui(out, out, 1);
        if (is_unit(out, m))
            TRY(generates(context, out, &factors->items[twos], &group->below[twos], &found));
    }
    return STATUS_OK;
}

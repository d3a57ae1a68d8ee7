#include "modular/power.h"

#include "kernel/tuning.h"

#include <math.h>

/* A squaring with its reduction for each bit. */
double modulus_power_seconds(const Modulus *modulus, double exponent_bits) {
    return 6 * LIMB_PRODUCT_SECONDS * pow((double)mpz_size(modulus->m), 1.6) * exponent_bits;
}

Status modulus_power(Context *context, const Modulus *modulus, mpz_ptr out, mpz_srcptr base,
                     mpz_srcptr exponent) {
    const double bits = (double)mpz_sizeinbase(exponent, 2);
    TRY(context_afford(context, (Cost){.seconds = modulus_power_seconds(modulus, bits)}));
    mpz_powm(out, base, exponent, modulus->m);
    return STATUS_OK;
}

void modulus_totient(const Modulus *modulus, mpz_ptr totient) {
    LOCAL_MPZ(multiples);
    mpz_set(totient, modulus->m);
    for (size_t i = 0; i < modulus->part_count; i++) {
        mpz_divexact(multiples, totient, modulus->parts[i]->prime);
        mpz_sub(totient, totient, multiples);
    }
}

void lift_exponent(mpz_ptr exponent, mpz_srcptr m, mpz_srcptr totient) {
    const size_t start = mpz_sizeinbase(m, 2);
    mpz_sub_ui(exponent, exponent, start);
    mpz_mod(exponent, exponent, totient);
    mpz_add_ui(exponent, exponent, start);
}

/* False if it has too many bits to be an exponent. If so, it is past the bit length of any modulus. */
static bool build_low_tower(mpz_ptr tower, mpz_srcptr base, uint64_t height) {
    mpz_set_ui(tower, 1);
    for (uint64_t level = 0; level < height; level++) {
        if (level > 0 && mpz_cmp_ui(tower, 64) > 0)
            return false;
        mpz_pow_ui(tower, base, mpz_get_ui(tower));
    }
    return true;
}

typedef struct {
    Modulus **moduli;
    size_t count, capacity;
} Chain;

static void chain_clear(Chain *chain) {
    while (chain->count > 0)
        modulus_release(chain->moduli[--chain->count]);
    memory_free(chain->moduli);
}

static void chain_push(Chain *chain, Modulus *modulus) {
    chain->moduli =
        memory_reserve(chain->moduli, &chain->capacity, chain->count + 1, sizeof modulus);
    chain->moduli[chain->count++] = modulus;
}

Status modulus_tower(Context *context, Modulus *modulus, mpz_ptr out, mpz_srcptr base,
                     uint64_t height) {
    if (height == 0) {
        mpz_set_ui(out, 1);
        return STATUS_OK;
    }
    /* Level i of the tower is wanted modulo the i-th totient, until its exponent can be built. */
    SCOPED(chain_clear) Chain chain = {0};
    LOCAL_MPZ(totient);
    chain_push(&chain, modulus_retain(modulus));
    while (!build_low_tower(out, base, height - chain.count) && mpz_cmp_ui(modulus->m, 1) > 0) {
        TRY(context_progress(context, "totients", 0, 0));
        TRY(modulus_factor(context, modulus));
        modulus_totient(modulus, totient);
        chain_push(&chain, modulus = modulus_acquire(context, totient));
    }
    NOTE_METHOD(context, "Euler's theorem, down a chain of %zu totients", chain.count - 1);
    for (size_t i = chain.count; i-- > 0;) {
        if (i + 1 < chain.count)
            lift_exponent(out, chain.moduli[i]->m, chain.moduli[i + 1]->m);
        TRY(modulus_power(context, chain.moduli[i], out, base, out));
    }
    return STATUS_OK;
}

#include "modular/fibonacci.h"

#include "modular/zmod.h"

/* From (a, b) = (F(i), F(i + 1)): F(2i) = a (2b - a) and F(2i + 1) = a^2 + b^2. */
Status fibonacci_mod(Context *context, Modulus *modulus, mpz_srcptr n, bool lucas,
                     mpz_ptr residue) {
    const size_t bits = mpz_sizeinbase(n, 2);
    if (bits > 64 || !modulus->is_word)
        TRY(context_afford(context, (Cost){.seconds = 4 * (double)bits * zmod_seconds(modulus)}));
    LOCAL_ZMOD(z, context, modulus);
    LOCAL_RESIDUES(z, room, 3);
    mp_limb_t *a = room, *b = ZMOD_AT(z, room, 1), *even = ZMOD_AT(z, room, 2);
    b[0] = 1;
    for (size_t bit = bits; bit-- > 0;) {
        zmod_add(z, even, b, b);
        zmod_sub(z, even, even, a);
        zmod_mul(z, even, even, a);
        zmod_mul(z, a, a, a);
        zmod_mul(z, b, b, b);
        if (mpz_getlimbn(n, (mp_size_t)(bit / 64)) >> bit % 64 & 1) {
            zmod_add(z, a, a, b);
            zmod_add(z, b, a, even);
        } else {
            zmod_add(z, b, a, b);
            zmod_copy(z, a, even);
        }
        TRY(zmod_poll(context, z, bits - bit, bits));
    }
    if (lucas) {
        zmod_add(z, b, b, b);
        zmod_sub(z, a, b, a);
    }
    if (mpz_sgn(n) < 0 && (mpz_odd_p(n) != 0) == lucas)
        zmod_negate(z, a);
    zmod_get(z, residue, a);
    return STATUS_OK;
}

/* Modulo p the period divides p^2 - 1, or 20 for p = 5, and it gains at most a factor of p with each
 * further power. */
Status fibonacci_period(Context *context, Modulus *modulus, mpz_ptr period) {
    TRY(modulus_factor(context, modulus));
    LOCAL_MPZ(factor);
    mpz_set_ui(period, 1);
    for (size_t i = 0; i < modulus->part_count; i++) {
        mpz_mul(factor, modulus->parts[i]->prime, modulus->parts[i]->prime);
        mpz_sub_ui(factor, factor, 1);
        mpz_lcm(period, period, factor);
    }
    mpz_mul(period, period, modulus->m);
    return STATUS_OK;
}

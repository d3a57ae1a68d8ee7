#include "modular/zmod.h"

#include "exact/wide_poly.h"
#include "kernel/tuning.h"
#include "primes/sieve.h"

#include <math.h>

void zmod_clear(Zmod *z) {
    memory_free(z->scratch);
}

void zmod_add_wide(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
    const mp_limb_t *m = mpz_limbs_read(z->modulus->m);
    if (mpn_add_n(out, a, b, z->width) || mpn_cmp(out, m, z->width) >= 0)
        mpn_sub_n(out, out, m, z->width);
}

void zmod_sub_wide(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
    if (mpn_sub_n(out, a, b, z->width))
        mpn_add_n(out, out, mpz_limbs_read(z->modulus->m), z->width);
}

void zmod_mul_wide(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b,
                   size_t b_width) {
    mpn_mul(z->scratch, a, z->width, b, (mp_size_t)b_width);
    mpn_tdiv_qr(z->scratch + 2 * z->width, out, 0, z->scratch, (mp_size_t)(z->width + b_width),
                mpz_limbs_read(z->modulus->m), z->width);
}

void zmod_set_word(const Zmod *z, mp_limb_t *out, uint64_t x) {
    memset(out, 0, z->width * sizeof *out);
    out[0] = z->width == 1 ? word_reduce(x, &z->word) : x;
}

void zmod_set(const Zmod *z, mp_limb_t *out, mpz_srcptr x) {
    if (z->width == 1) {
        *out = modulus_word_residue(z->modulus, x);
        return;
    }
    LOCAL_MPZ(residue);
    mpz_mod(residue, x, z->modulus->m);
    limbs_from_mpz(out, z->width, residue);
}

void zmod_negate(const Zmod *z, mp_limb_t *x) {
    if (!mpn_zero_p(x, z->width))
        mpn_sub_n(x, mpz_limbs_read(z->modulus->m), x, z->width);
}

void zmod_power(const Zmod *z, mp_limb_t *out, const mp_limb_t *base, mpz_srcptr exponent) {
    if (z->width == 1 && mpz_fits_ulong_p(exponent)) {
        *out = word_pow(*base, mpz_get_ui(exponent), &z->word);
        return;
    }
    LOCAL_MPZ(power);
    zmod_get(z, power, base);
    mpz_powm(power, power, exponent, z->modulus->m);
    limbs_from_mpz(out, z->width, power);
}

Status zmod_quotient(const Zmod *z, mpz_ptr out, const mp_limb_t *a, const mp_limb_t *b) {
    mpz_t view;
    if (!modulus_invert(z->modulus, out, mpz_roinit_n(view, b, z->width)))
        return STATUS_UNABLE;
    modulus_mul(z->modulus, out, out, mpz_roinit_n(view, a, z->width));
    return STATUS_OK;
}

Status zmod_quotient_term(mpz_ptr out, mpz_srcptr n, Poly a, Poly b) {
    LOCAL_POLY(term, b.ring, 1);
    TRY(poly_quotient_term(term, n, a, b));
    zmod_get((const Zmod *)b.ring, out, term.terms);
    return STATUS_OK;
}

double zmod_seconds(const Modulus *modulus) {
    return modulus->is_word ? WORD_PRODUCT_SECONDS
                            : 3 * GMP_CALL_SECONDS +
                                  6 * LIMB_PRODUCT_SECONDS * pow((double)mpz_size(modulus->m), 1.6);
}

bool is_rough_word(Context *context, Modulus *modulus, double bound) {
    return modulus->is_word && modulus_split(context, modulus) == STATUS_OK &&
           (double)modulus->parts[0]->word_prime > bound;
}

typedef struct {
    PartKernel kernel;
    const void *state;
} PartTask;

static Status run_whole(Context *context, Modulus *part, const void *state, mpz_ptr residue) {
    const PartTask *task = state;
    return task->kernel(context, part, task->state, residue);
}

static Status run_by_primes(Context *context, Modulus *part, const void *state, mpz_ptr residue) {
    return crt_over_prime_powers(context, part, run_whole, state, residue);
}

static double trial_seconds(const Modulus *modulus, double bound) {
    if (!(bound < 0x1p40))
        return INFINITY;
    return sieve_seconds(0, bound) +
           sieve_count_bound(bound) *
               (GMP_CALL_SECONDS + 2 * LIMB_PRODUCT_SECONDS * (double)mpz_size(modulus->m));
}

/* Up to 10^7 it is quick in any case, and unlike factoring it misses nothing. */
static bool takes_trial_division(const Modulus *modulus, double bound) {
    return !modulus->is_word && !modulus->exponent &&
           (bound <= 1e7 || trial_seconds(modulus, bound) < modulus_split_seconds(modulus));
}

double small_primes_seconds(const Modulus *modulus, double bound) {
    return takes_trial_division(modulus, bound) ? trial_seconds(modulus, bound)
                                                : modulus_split_seconds(modulus);
}

Status crt_over_small_primes(Context *context, Modulus *modulus, double bound, PartKernel kernel,
                             const void *state, mpz_ptr residue) {
    if (modulus->is_word && is_rough_word(context, modulus, bound))
        return kernel(context, modulus, state, residue);
    if (!takes_trial_division(modulus, bound))
        return crt_over_parts(context, modulus, kernel, state, residue);
    LOCAL_MPZ(small);
    mpz_set_ui(small, 1);
    LOCAL_SIEVE(sieve, 2, (uint64_t)bound);
    for (uint64_t p; (p = sieve_next(&sieve));)
        if (mpz_divisible_ui_p(modulus->m, p))
            mpz_mul_ui(small, small, p);
    return crt_apart_from(context, modulus, small, run_by_primes, run_whole,
                          &(PartTask){kernel, state}, residue);
}

#include "modular/parts.h"

#include "algebra/crt.h"

/* For a modulus that is a word: the residue that is 1 modulo one part and 0 modulo the others. */
typedef struct {
    bool ready;
    uint64_t units[16];
} Basis;

static const CacheType BASIS = {sizeof(Basis), NULL};

static const uint64_t *word_basis(Modulus *modulus) {
    Basis *basis = modulus_attachment(modulus, &BASIS);
    for (size_t i = 0; !basis->ready && i < modulus->part_count; i++) {
        const uint64_t part = modulus->parts[i]->word.m, others = modulus->word.m / part;
        word_invert(others, part, &basis->units[i]);
        basis->units[i] *= others;
    }
    basis->ready = true;
    return basis->units;
}

static Status over_word_parts(Context *context, Modulus *modulus, PartKernel kernel,
                              const void *state, mpz_ptr residue) {
    const uint64_t *basis = word_basis(modulus);
    uint64_t sum = 0;
    for (size_t i = 0; i < modulus->part_count; i++) {
        TRY(kernel(context, modulus->parts[i], state, residue));
        sum =
            word_add(sum, word_mul(mpz_get_ui(residue), basis[i], &modulus->word), &modulus->word);
    }
    mpz_set_ui(residue, sum);
    return STATUS_OK;
}

static Status over_parts(Context *context, Modulus *const *parts, size_t count,
                         const PartKernel kernels[2], const void *state, mpz_ptr residue) {
    TRY(kernels[0](context, parts[0], state, residue));
    LOCAL_MPZ(known);
    LOCAL_MPZ(next);
    mpz_set(known, parts[0]->m);
    for (size_t i = 1; i < count; i++) {
        TRY(kernels[1](context, parts[i], state, next));
        crt_join(residue, known, next, parts[i]->m);
    }
    return STATUS_OK;
}

Status crt_over_parts(Context *context, Modulus *modulus, PartKernel kernel, const void *state,
                      mpz_ptr residue) {
    TRY(modulus_split(context, modulus));
    if (modulus->part_count == 1)
        return kernel(context, modulus, state, residue);
    if (modulus->is_word)
        return over_word_parts(context, modulus, kernel, state, residue);
    return over_parts(context, modulus->parts, modulus->part_count, (PartKernel[]){kernel, kernel},
                      state, residue);
}

Status crt_over_prime_powers(Context *context, Modulus *modulus, PartKernel kernel,
                             const void *state, mpz_ptr residue) {
    TRY(modulus_factor(context, modulus));
    return crt_over_parts(context, modulus, kernel, state, residue);
}

Status crt_apart_from(Context *context, Modulus *modulus, mpz_srcptr divisor, PartKernel shared,
                      PartKernel coprime, const void *state, mpz_ptr residue) {
    LOCAL_MPZ(common);
    mpz_gcd(common, divisor, modulus->m);
    if (mpz_cmp_ui(common, 1) == 0)
        return coprime(context, modulus, state, residue);
    LOCAL_MPZ(rest);
    mpz_set(rest, modulus->m);
    do { /* squaring takes out a high power in few steps */
        mpz_divexact(rest, rest, common);
        mpz_mul(common, common, common);
        mpz_gcd(common, common, rest);
    } while (mpz_cmp_ui(common, 1) != 0);
    if (mpz_cmp_ui(rest, 1) == 0)
        return shared(context, modulus, state, residue);
    mpz_divexact(common, modulus->m, rest);
    LOCAL_MODULUS(first, modulus_acquire(context, common));
    LOCAL_MODULUS(second, modulus_acquire(context, rest));
    return over_parts(context, (Modulus *[]){first, second}, 2, (PartKernel[]){shared, coprime},
                      state, residue);
}

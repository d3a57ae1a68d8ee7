#include "kernel/wide_montgomery.h"

#include "kernel/tuning.h"

WideMontgomery wide_new(mpz_srcptr odd_modulus, size_t residues) {
    const size_t size = mpz_size(odd_modulus);
    const mp_limb_t *limbs = mpz_limbs_read(odd_modulus);
    mp_limb_t *memory = memory_zeroed((residues + 2) * size, sizeof *memory);
    return (WideMontgomery){
        odd_modulus, limbs, size, -montgomery(limbs[0]).inverse, memory, memory + residues * size};
}

void wide_clear(WideMontgomery *form) {
    memory_free(form->memory);
}

void wide_enter(const WideMontgomery *form, mp_limb_t *out, mpz_srcptr number) {
    LOCAL_MPZ(shifted);
    mpz_mul_2exp(shifted, number, 64 * form->size);
    mpz_mod(shifted, shifted, form->modulus);
    for (size_t i = 0; i < form->size; i++)
        out[i] = mpz_getlimbn(shifted, (mp_size_t)i);
}

/* Two limbs are by far the commonest size, and there GMP's calls cost more than the arithmetic. */
static inline uint128_t load_pair(const mp_limb_t *a) {
    return (uint128_t)a[1] << 64 | a[0];
}

/* Stores a - b modulo m, given that it lies in -m..m-1. */
static inline void store_difference(mp_limb_t *out, uint128_t a, uint128_t b, const mp_limb_t *m) {
    const uint64_t borrow = -(uint64_t)(a < b);
    const uint128_t difference = a - b + ((uint128_t)(m[1] & borrow) << 64 | (m[0] & borrow));
    out[0] = (uint64_t)difference;
    out[1] = (uint64_t)(difference >> 64);
}

static inline uint128_t high_product(uint128_t a, const mp_limb_t *b, uint128_t *low) {
    const uint64_t a0 = (uint64_t)a, a1 = (uint64_t)(a >> 64);
    const uint128_t bottom = (uint128_t)a0 * b[0];
    const uint128_t first = (uint128_t)a1 * b[0] + (uint64_t)(bottom >> 64);
    const uint128_t second = (uint128_t)a0 * b[1] + (uint64_t)first;
    *low = second << 64 | (uint64_t)bottom;
    return (uint128_t)a1 * b[1] + (uint64_t)(first >> 64) + (uint64_t)(second >> 64);
}

void wide_add(const WideMontgomery *form, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
    const mp_size_t size = (mp_size_t)form->size;
    if (size == 2)
        store_difference(out, load_pair(a), load_pair(form->limbs) - load_pair(b), form->limbs);
    else if (mpn_add_n(out, a, b, size) || mpn_cmp(out, form->limbs, size) >= 0)
        mpn_sub_n(out, out, form->limbs, size);
}

void wide_sub(const WideMontgomery *form, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
    const mp_size_t size = (mp_size_t)form->size;
    if (size == 2)
        store_difference(out, load_pair(a), load_pair(b), form->limbs);
    else if (mpn_sub_n(out, a, b, size))
        mpn_add_n(out, out, form->limbs, size);
}

void wide_mul(const WideMontgomery *form, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
    const mp_size_t size = (mp_size_t)form->size;
    if (size == 1) {
        const Montgomery word = {.m = form->limbs[0], .inverse = -form->minus_inverse};
        out[0] = montgomery_mul(a[0], b[0], &word);
        return;
    }
    if (size == 2) {
        /* One step of Newton's iteration extends the inverse to 128 bits. */
        const uint128_t rough = (uint64_t)(0 - form->minus_inverse);
        const uint128_t inverse = rough * (2 - load_pair(form->limbs) * rough);
        uint128_t low;
        const uint128_t high = high_product(load_pair(a), b, &low);
        store_difference(out, high, high_product(low * inverse, form->limbs, &low), form->limbs);
        return;
    }
    mp_limb_t *product = form->product;
    if (a == b)
        mpn_sqr(product, a, size);
    else
        mpn_mul_n(product, a, b, size);
    /* Each row clears a low limb, whose place then keeps that row's carry. */
    for (mp_size_t i = 0; i < size; i++)
        product[i] = mpn_addmul_1(product + i, form->limbs, size, product[i] * form->minus_inverse);
    wide_add(form, out, product + size, product);
}

bool wide_shares_factor(const WideMontgomery *form, const mp_limb_t *a, mpz_ptr divisor) {
    mpz_t view;
    mpz_gcd(divisor, mpz_roinit_n(view, a, (mp_size_t)form->size), form->modulus);
    return mpz_cmp_ui(divisor, 1) > 0;
}

double wide_seconds(size_t size) {
    return 2 * LIMB_PRODUCT_SECONDS * (double)(size * (size + 6));
}

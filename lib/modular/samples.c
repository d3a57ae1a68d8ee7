/* Lagrange's formula at consecutive points is a convolution with the reciprocals:
 *
 *     f(x) = x! / (x-d-1)!  *  the sum over i of  f(i) (-1)^(d-i) / (i! (d-i)!)  *  1 / (x-i).
 *
 * A word modulus takes it as a cyclic middle product; a longer one by Kronecker substitution. */
#include "modular/samples.h"

#include "exact/multiply.h"
#include "kernel/tuning.h"
#include "modular/range_direct.h"

Arithmetic arithmetic_new(const Modulus *odd_modulus) {
    Arithmetic arithmetic = {.modulus = odd_modulus, .size = mpz_size(odd_modulus->m)};
    if (odd_modulus->is_word)
        arithmetic.word = montgomery(odd_modulus->word.m);
    else
        arithmetic.ring = wide_new(odd_modulus->m, 0);
    return arithmetic;
}

void arithmetic_clear(Arithmetic *arithmetic) {
    wide_clear(&arithmetic->ring);
}

static inline void multiply(const Arithmetic *arithmetic, mp_limb_t *out, const mp_limb_t *a,
                            const mp_limb_t *b) {
    if (arithmetic->size == 1)
        *out = montgomery_mul(*a, *b, &arithmetic->word);
    else
        wide_mul(&arithmetic->ring, out, a, b);
}

static inline void subtract(const Arithmetic *arithmetic, mp_limb_t *out, const mp_limb_t *a,
                            const mp_limb_t *b) {
    if (arithmetic->size == 1)
        *out = word_sub(*a, *b, &arithmetic->modulus->word);
    else
        wide_sub(&arithmetic->ring, out, a, b);
}

void samples_enter(const Arithmetic *arithmetic, mp_limb_t *out, mpz_srcptr x) {
    if (arithmetic->size == 1)
        *out = montgomery_enter(modulus_word_residue(arithmetic->modulus, x), &arithmetic->word);
    else
        wide_enter(&arithmetic->ring, out, x);
}

static void enter_small(const Arithmetic *arithmetic, mp_limb_t *out, long x) {
    LOCAL_MPZ(number);
    mpz_set_si(number, x);
    samples_enter(arithmetic, out, number);
}

void samples_leave(const Arithmetic *arithmetic, mpz_ptr out, const mp_limb_t *x) {
    mp_limb_t *limbs = mpz_limbs_write(out, (mp_size_t)arithmetic->size);
    mpn_zero(limbs, (mp_size_t)arithmetic->size);
    limbs[0] = 1;
    multiply(arithmetic, limbs, limbs, x);
    mpz_limbs_finish(out, (mp_size_t)arithmetic->size);
}

void samples_multiply(const Arithmetic *arithmetic, mp_limb_t *out, const mp_limb_t *a,
                      ptrdiff_t a_step, const mp_limb_t *b, ptrdiff_t b_step, size_t count) {
    const ptrdiff_t size = (ptrdiff_t)arithmetic->size, end = (ptrdiff_t)count;
    if (size == 1) {
        const Montgomery form = arithmetic->word;
        for (ptrdiff_t i = 0; i < end; i++)
            out[i] = montgomery_mul(a[i * a_step], b[i * b_step], &form);
        return;
    }
    for (ptrdiff_t i = 0; i < end; i++)
        wide_mul(&arithmetic->ring, out + i * size, a + i * a_step * size, b + i * b_step * size);
}

void samples_fold(const Arithmetic *arithmetic, mp_limb_t *product, const mp_limb_t *a,
                  size_t count) {
    size_t i = 0;
    if (arithmetic->size == 1) {
        const Montgomery form = arithmetic->word;
        uint64_t running = *product;
        for (; i + 4 <= count; i += 4) { /* one product in four waits for the last */
            const uint64_t left = montgomery_mul(a[i], a[i + 1], &form);
            const uint64_t right = montgomery_mul(a[i + 2], a[i + 3], &form);
            running = montgomery_mul(montgomery_mul(left, right, &form), running, &form);
        }
        *product = running;
    }
    for (; i < count; i++)
        multiply(arithmetic, product, product, a + i * arithmetic->size);
}

/* Both chains of products run in one loop, where each fills the other's waiting time. */
static void fill_tables(Extrapolator *extrapolator, const Arithmetic *arithmetic, size_t last) {
    const size_t size = arithmetic->size;
    LOCAL_ARRAY(mp_limb_t, numbers, 4 * size);
    mp_limb_t *one = numbers, *minus_one = one + size, *up = one + 2 * size, *down = one + 3 * size;
    mp_limb_t *factorials = extrapolator->factorials, *inverses = extrapolator->inverse_factorials;
    enter_small(arithmetic, one, 1);
    enter_small(arithmetic, minus_one, -1);
    enter_small(arithmetic, down, (long)last);
    enter_small(arithmetic, factorials, 1);
    LOCAL_MPZ(first);
    LOCAL_MPZ(inverse);
    mpz_set_ui(first, 1);
    direct_range_product(extrapolator->context, arithmetic->modulus, inverse, first, last);
    modulus_invert(arithmetic->modulus, inverse, inverse);
    samples_enter(arithmetic, inverses + last * size, inverse);
    for (size_t i = 0, j = last; i < last; i++, j--) {
        subtract(arithmetic, up, up, minus_one);
        multiply(arithmetic, factorials + (i + 1) * size, factorials + i * size, up);
        multiply(arithmetic, inverses + (j - 1) * size, inverses + j * size, down);
        subtract(arithmetic, down, down, one);
    }
    samples_multiply(arithmetic, extrapolator->reciprocals, factorials, 1, inverses + size, 1,
                     last);
}

static mp_limb_t *new_residues(const Arithmetic *arithmetic, size_t count) {
    return memory_array(count, arithmetic->size * sizeof(mp_limb_t));
}

void extrapolator_init(Context *context, Extrapolator *extrapolator, const Arithmetic *arithmetic,
                       size_t max_degree) {
    const size_t last = EXTRAPOLATION_REACH * max_degree;
    *extrapolator = (Extrapolator){.context = context,
                                   .factorials = new_residues(arithmetic, last + 1),
                                   .inverse_factorials = new_residues(arithmetic, last + 1),
                                   .reciprocals = new_residues(arithmetic, last),
                                   .weights = new_residues(arithmetic, max_degree + 1),
                                   .scales = new_residues(arithmetic, last - max_degree)};
    mpz_init(extrapolator->packed);
    fill_tables(extrapolator, arithmetic, last);
}

void extrapolator_clear(Extrapolator *extrapolator) {
    memory_free(extrapolator->factorials);
    memory_free(extrapolator->inverse_factorials);
    memory_free(extrapolator->reciprocals);
    memory_free(extrapolator->weights);
    memory_free(extrapolator->scales);
    memory_free(extrapolator->spectrum);
    mpz_clear(extrapolator->packed);
}

/* Limbs that hold a sum of degree + 1 products of residues. */
static size_t slot_size(const Modulus *modulus, size_t degree) {
    return (2 * mpz_sizeinbase(modulus->m, 2) + word_bit_length(degree) + 63) / 64;
}

static void pack(mpz_ptr out, const mp_limb_t *residues, size_t count, size_t size, size_t slot) {
    mp_limb_t *limbs = mpz_limbs_write(out, (mp_size_t)(count * slot));
    memset(limbs, 0, count * slot * sizeof *limbs);
    for (size_t i = 0; i < count; i++)
        memcpy(limbs + i * slot, residues + i * size, size * sizeof *limbs);
    mpz_limbs_finish(out, (mp_size_t)(count * slot));
}

static void unpack(const Modulus *modulus, mp_limb_t *out, mpz_ptr packed, size_t first,
                   size_t count, size_t slot) {
    const size_t size = mpz_size(modulus->m), used = mpz_size(packed);
    const size_t end = (first + count) * slot;
    mp_limb_t *limbs = mpz_limbs_modify(packed, (mp_size_t)(end > used ? end : used));
    if (end > used)
        memset(limbs + used, 0, (end - used) * sizeof *limbs);
    LOCAL_ARRAY(mp_limb_t, quotient, slot);
    for (size_t i = 0; i < count; i++)
        mpn_tdiv_qr(quotient, out + i * size, 0, limbs + (first + i) * slot, (mp_size_t)slot,
                    mpz_limbs_read(modulus->m), (mp_size_t)size);
}

void extrapolator_set_degree(Extrapolator *extrapolator, const Arithmetic *arithmetic,
                             size_t degree) {
    const size_t size = arithmetic->size, length = EXTRAPOLATION_REACH * degree;
    const mp_limb_t *inverses = extrapolator->inverse_factorials;
    mp_limb_t *weights = extrapolator->weights;
    extrapolator->degree = degree;
    /* The convolution does not divide by the radix as a Montgomery product would, so the weights
     * are taken out of Montgomery form: multiplying by a plain 1 or -1 does that. */
    LOCAL_ARRAY(mp_limb_t, signs, 2 * size);
    signs[0] = 1;
    subtract(arithmetic, signs + size, signs + size, signs);
    samples_multiply(arithmetic, weights, inverses, 1, inverses + degree * size, -1,
                     degree / 2 + 1);
    for (size_t i = 0; i <= degree / 2; i++) {
        multiply(arithmetic, weights + i * size, weights + i * size, signs + i % 2 * size);
        for (size_t limb = 0; limb < size; limb++)
            weights[(degree - i) * size + limb] = weights[i * size + limb];
    }
    samples_multiply(arithmetic, extrapolator->scales,
                     extrapolator->factorials + (degree + 1) * size, 1, inverses, 1,
                     length - degree);
    if (size > 1) {
        pack(extrapolator->packed, extrapolator->reciprocals, length, size,
             slot_size(arithmetic->modulus, degree));
        return;
    }
    extrapolator->plan =
        ntt_plan_cyclic(extrapolator->context, length, degree + 1, &arithmetic->modulus->word);
    memory_free(extrapolator->spectrum);
    extrapolator->spectrum = ntt_spectrum(&extrapolator->plan);
    ntt_forward(&extrapolator->plan, extrapolator->spectrum, extrapolator->reciprocals, length);
}

void extrapolate(const Extrapolator *extrapolator, const Arithmetic *arithmetic, mp_limb_t *values,
                 size_t count) {
    const size_t size = arithmetic->size, degree = extrapolator->degree;
    mp_limb_t *out = values + (degree + 1) * size;
    samples_multiply(arithmetic, out, values, 1, extrapolator->weights, 1, degree + 1);
    if (size == 1) {
        ntt_convolve(&extrapolator->plan, out, degree, count, out, degree + 1,
                     extrapolator->spectrum);
    } else {
        const size_t slot = slot_size(arithmetic->modulus, degree);
        const size_t needed = (degree + count) * slot, held = mpz_size(extrapolator->packed);
        mpz_t view;
        LOCAL_MPZ(inputs);
        LOCAL_MPZ(product);
        pack(inputs, out, degree + 1, size, slot);
        big_mul(extrapolator->context, product, inputs,
                mpz_roinit_n(view, mpz_limbs_read(extrapolator->packed),
                             (mp_size_t)(needed < held ? needed : held)));
        unpack(arithmetic->modulus, out, product, degree, count, slot);
    }
    samples_multiply(arithmetic, out, out, 1, extrapolator->scales, 1, count);
}

Cost extrapolation_cost(const Context *context, const Modulus *modulus, double degree) {
    const double length = EXTRAPOLATION_REACH * degree;
    const double table_bytes = 5 * length * (double)(mpz_size(modulus->m) * sizeof(mp_limb_t));
    if (modulus->is_word) {
        const Cost product = convolve_cost(context, length, modulus->word.m);
        return (Cost){.bytes = table_bytes + product.bytes,
                      .seconds = product.seconds * 2 / 3 + WORD_PRODUCT_SECONDS * length};
    }
    const double bits = 64 * (double)slot_size(modulus, (size_t)degree) * (length + degree);
    const Cost product = big_mul_cost(context, bits);
    return (Cost){.bytes = table_bytes + bits / 4 + product.bytes,
                  .seconds = product.seconds + 2 * length * modulus_mul_seconds(modulus)};
}

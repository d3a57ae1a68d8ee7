/* The NTT's kernels on four doubles at a time. A cell is a double that holds an integer.
 *
 * Sizes below are in units of the prime p < 2^49. For |a| <= A and |w| <= W with A W < 4, the
 * quotient in `times` is below 2^51, as its rounding needs, and carries two relative errors of
 * 2^-53. So the result is exact and at most 1/2 + A W / 8. Roots have W <= 0.54, which makes that
 * t(A) = 0.5 + 0.068 A, for A < 7.4.
 *
 * Forward, two levels take A to A + t(A) + t(A + t(A)), where the first A becomes 0.5 if the first
 * row is reduced. That is done at least every other time, and last: 2.1 -> 3.5 -> 2.1.
 * Inverse, two levels take A to at most the larger of t(4A) and 2 t(2A), so A <= 1.8 stays so. */
#include "base/context.h"
#include "kernel/ntt_kernels.h"

#ifdef HAVE_AVX2_CODE

#include <immintrin.h>

#ifdef __FAST_MATH__
#error "the NTT needs IEEE arithmetic: do not build with -ffast-math"
#endif

#define INLINE static inline __attribute__((always_inline)) TARGET_AVX2

typedef __m256d Lanes;

typedef struct {
    Lanes p, reciprocal;
} VectorField;

/* Adding this leaves no bits for the fraction of a number below 2^51. */
static const double ROUNDER = 0x1.8p52;

INLINE Lanes all(double x) {
    return _mm256_set1_pd(x);
}

INLINE Lanes get(const NttCell *cells) {
    return _mm256_loadu_pd((const double *)cells);
}

INLINE void put(NttCell *cells, Lanes x) {
    _mm256_storeu_pd((double *)cells, x);
}

INLINE Lanes spread(const NttCell *cell) {
    double x;
    memcpy(&x, cell, sizeof x);
    return all(x);
}

INLINE VectorField field_of(const NttPrime *prime) {
    return (VectorField){all((double)(int64_t)prime->mod.m), all(prime->reciprocal)};
}

INLINE Lanes centred(uint64_t residue, const WordModulus *mod) {
    return all((double)(int64_t)(residue > mod->m / 2 ? residue - mod->m : residue));
}

INLINE Lanes reduce(Lanes x, VectorField field) {
    const Lanes quotient = _mm256_fmadd_pd(x, field.reciprocal, all(ROUNDER)) - all(ROUNDER);
    return _mm256_fnmadd_pd(quotient, field.p, x);
}

INLINE Lanes times(Lanes a, Lanes w, VectorField field) {
    const Lanes high = a * w;
    return reduce(high, field) + _mm256_fmsub_pd(a, w, high);
}

/* A factor that is used often keeps its quotient by p, which takes a step off the longest chain. */
typedef struct {
    Lanes value, over_p;
} VectorFactor;

INLINE VectorFactor factor_of(Lanes w, VectorField field) {
    return (VectorFactor){w, w * field.reciprocal};
}

INLINE Lanes times_factor(Lanes a, VectorFactor w, VectorField field) {
    const Lanes high = a * w.value;
    const Lanes quotient = _mm256_fmadd_pd(a, w.over_p, all(ROUNDER)) - all(ROUNDER);
    return _mm256_fnmadd_pd(quotient, field.p, high) + _mm256_fmsub_pd(a, w.value, high);
}

static NttCell first_root(const NttPrime *prime) {
    (void)prime;
    NttCell cell;
    memcpy(&cell, &(double){1}, sizeof cell);
    return cell;
}

/* Each half of a word is planted in the mantissa of a power of two. */
INLINE Lanes from_words(const uint64_t *words, VectorField field) {
    const __m256i x = _mm256_loadu_si256((const __m256i *)words);
    const Lanes low = (Lanes)_mm256_blend_epi32(x, (__m256i)all(0x1p52), 0xaa) - all(0x1p52);
    const Lanes high = _mm256_or_pd((Lanes)_mm256_srli_epi64(x, 32), all(0x1p84)) - all(0x1p84);
    return reduce(high, field) + low;
}

/* A prime below 2^32 only ever meets words below itself, so the result is at most 1.5. */
static TARGET_AVX2 void load(const NttPrime *prime, NttCell *out, const uint64_t *words,
                             size_t count) {
    const VectorField field = field_of(prime);
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        put(out + i, from_words(words + i, field));
    if (i < count) {
        const uint64_t last[4] = {words[i], i + 1 < count ? words[i + 1] : 0,
                                  i + 2 < count ? words[i + 2] : 0, 0};
        put(out + i, from_words(last, field));
    }
}

static TARGET_AVX2 void scale(const NttPrime *prime, NttCell *out, const NttCell *in,
                              uint64_t factor, size_t count) {
    const VectorField field = field_of(prime);
    const Lanes w = centred(factor, &prime->mod);
    for (size_t i = 0; i < count; i += 4)
        put(out + i, times(get(in + i), w, field));
}

static TARGET_AVX2 void add_scaled(const NttPrime *prime, NttCell *sum, const NttCell *in,
                                   uint64_t factor, size_t count) {
    const VectorField field = field_of(prime);
    const Lanes w = centred(factor, &prime->mod);
    for (size_t i = 0; i < count; i += 4)
        put(sum + i, reduce(get(sum + i), field) + times(get(in + i), w, field));
}

typedef struct {
    VectorFactor node, left, right;
} VectorRoots;

INLINE VectorRoots roots_of(Lanes node, Lanes left, Lanes right, VectorField field) {
    return (VectorRoots){factor_of(node, field), factor_of(left, field), factor_of(right, field)};
}

INLINE VectorRoots centred_roots(const uint64_t w[3], const WordModulus *mod, VectorField field) {
    return roots_of(centred(w[0], mod), centred(w[1], mod), centred(w[2], mod), field);
}

INLINE void forward_butterfly(NttCell *x, size_t stride, VectorRoots w, VectorField field,
                              bool reducing) {
    const Lanes x3 = times_factor(get(x + 3 * stride), w.node, field);
    const Lanes x2 = times_factor(get(x + 2 * stride), w.node, field);
    const Lanes x1 = get(x + stride);
    const Lanes x0 = reducing ? reduce(get(x), field) : get(x);
    const Lanes y1 = times_factor(x1 + x3, w.left, field),
                y3 = times_factor(x1 - x3, w.right, field);
    const Lanes y0 = x0 + x2, y2 = x0 - x2;
    put(x, y0 + y1);
    put(x + stride, y0 - y1);
    put(x + 2 * stride, y2 + y3);
    put(x + 3 * stride, y2 - y3);
}

INLINE void inverse_butterfly(NttCell *x, size_t stride, VectorRoots w, VectorField field) {
    const Lanes x0 = get(x), x1 = get(x + stride);
    const Lanes x2 = get(x + 2 * stride), x3 = get(x + 3 * stride);
    const Lanes y1 = times_factor(x0 - x1, w.left, field),
                y3 = times_factor(x2 - x3, w.right, field);
    const Lanes y0 = x0 + x1, y2 = x2 + x3;
    put(x, reduce(y0 + y2, field));
    put(x + 2 * stride, times_factor(y0 - y2, w.node, field));
    put(x + stride, y1 + y3);
    put(x + 3 * stride, times_factor(y1 - y3, w.node, field));
}

static TARGET_AVX2 void forward_pass(const NttPrime *prime, NttCell *cells, size_t stride,
                                     size_t count, const uint64_t w[3]) {
    const VectorField field = field_of(prime);
    const VectorRoots roots = centred_roots(w, &prime->mod, field);
    for (size_t i = 0; i < count; i += 4)
        forward_butterfly(cells + i, stride, roots, field, true);
}

static TARGET_AVX2 void inverse_pass(const NttPrime *prime, NttCell *cells, size_t stride,
                                     size_t count, const uint64_t w[3]) {
    const VectorField field = field_of(prime);
    const VectorRoots roots = centred_roots(w, &prime->mod, field);
    for (size_t i = 0; i < count; i += 4)
        inverse_butterfly(cells + i, stride, roots, field);
}

/* Two levels on every node of `span` cells, if the leaf has such nodes. */
INLINE void leaf_pass(NttCell *cells, size_t size, size_t span, NttLevels level, VectorField field,
                      bool forward, bool reducing) {
    if (span > size)
        return;
    const size_t count = size / span;
    const NttCell *nodes = level[__builtin_ctzl(count)];
    const NttCell *children = level[__builtin_ctzl(count) + 1];
    for (size_t node = 0; node < count; node++, cells += span) {
        const VectorRoots roots = roots_of(spread(nodes + node), spread(children + 2 * node),
                                           spread(children + 2 * node + 1), field);
#pragma GCC unroll 4
        for (size_t i = 0; i < span / 4; i += 4) {
            if (forward)
                forward_butterfly(cells + i, span / 4, roots, field, reducing);
            else
                inverse_butterfly(cells + i, span / 4, roots, field);
        }
    }
}

_Static_assert(NTT_LEAF == 4096, "the leaves name each pass");

static TARGET_AVX2 void forward_leaf(const NttPrime *prime, NttCell *cells, size_t size,
                                     NttLevels level) {
    const VectorField field = field_of(prime);
    if (__builtin_ctzl(size) % 2) {
        const Lanes w = spread(level[0]);
        for (NttCell *x = cells, *y = cells + size / 2; y < cells + size; x += 4, y += 4) {
            const Lanes low = reduce(get(x), field), high = times(get(y), w, field);
            put(x, low + high);
            put(y, low - high);
        }
    }
    leaf_pass(cells, size, 4096, level, field, true, true);
    leaf_pass(cells, size, 1024, level, field, true, false);
    leaf_pass(cells, size, 256, level, field, true, true);
    leaf_pass(cells, size, 64, level, field, true, false);
    leaf_pass(cells, size, 16, level, field, true, true);
}

static TARGET_AVX2 void inverse_leaf(const NttPrime *prime, NttCell *cells, size_t size,
                                     NttLevels level) {
    const VectorField field = field_of(prime);
    leaf_pass(cells, size, 16, level, field, false, true);
    leaf_pass(cells, size, 64, level, field, false, true);
    leaf_pass(cells, size, 256, level, field, false, true);
    leaf_pass(cells, size, 1024, level, field, false, true);
    leaf_pass(cells, size, 4096, level, field, false, true);
    if (__builtin_ctzl(size) % 2) {
        const Lanes w = spread(level[0]);
        for (NttCell *x = cells, *y = cells + size / 2; y < cells + size; x += 4, y += 4) {
            const Lanes left = get(x), right = get(y);
            put(x, reduce(left + right, field));
            put(y, times(left - right, w, field));
        }
    }
}

/* Four cubics, one in each lane. */
typedef struct {
    Lanes c0, c1, c2, c3;
} Cubics;

INLINE Lanes get_halves(const NttCell *low, const NttCell *high) {
    return _mm256_loadu2_m128d((const double *)high, (const double *)low);
}

INLINE Cubics get_cubics(const NttCell *x) {
    const Lanes even_low = get_halves(x, x + 8), odd_low = get_halves(x + 4, x + 12);
    const Lanes even_high = get_halves(x + 2, x + 10), odd_high = get_halves(x + 6, x + 14);
    return (Cubics){_mm256_unpacklo_pd(even_low, odd_low), _mm256_unpackhi_pd(even_low, odd_low),
                    _mm256_unpacklo_pd(even_high, odd_high),
                    _mm256_unpackhi_pd(even_high, odd_high)};
}

INLINE void put_cubics(NttCell *x, Cubics c) {
    const Lanes even_low = _mm256_unpacklo_pd(c.c0, c.c1), odd_low = _mm256_unpackhi_pd(c.c0, c.c1);
    const Lanes even_high = _mm256_unpacklo_pd(c.c2, c.c3);
    const Lanes odd_high = _mm256_unpackhi_pd(c.c2, c.c3);
    put(x, _mm256_permute2f128_pd(even_low, even_high, 0x20));
    put(x + 4, _mm256_permute2f128_pd(odd_low, odd_high, 0x20));
    put(x + 8, _mm256_permute2f128_pd(even_low, even_high, 0x31));
    put(x + 12, _mm256_permute2f128_pd(odd_low, odd_high, 0x31));
}

/* The sum of four products, with one reduction. With |a| <= 2.1, one |b| <= 0.51 and the others at
 * most t(2.1), it is below 5.2 p^2 < 2^101. So `high` stays in the binade of its bias, and each step
 * drops an integer of at most 2^49, which goes to `low`. The quotient has three relative errors of
 * 2^-53, so the result is at most 0.5 + 3 * 5.2 / 16 < 1.5. */
INLINE Lanes dot(Cubics a, Lanes b0, Lanes b1, Lanes b2, Lanes b3, VectorField field) {
    const Lanes bias = all(0x1.8p102);
    const Lanes high0 = _mm256_fmadd_pd(a.c0, b0, bias), high1 = _mm256_fmadd_pd(a.c1, b1, high0);
    const Lanes high2 = _mm256_fmadd_pd(a.c2, b2, high1), high3 = _mm256_fmadd_pd(a.c3, b3, high2);
    const Lanes low =
        (_mm256_fmadd_pd(a.c0, b0, bias - high0) + _mm256_fmadd_pd(a.c1, b1, high0 - high1)) +
        (_mm256_fmadd_pd(a.c2, b2, high1 - high2) + _mm256_fmadd_pd(a.c3, b3, high2 - high3));
    const Lanes high = high3 - bias;
    const Lanes quotient = _mm256_round_pd((high + low) * field.reciprocal,
                                           _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    return _mm256_fnmadd_pd(quotient, field.p, high) + low;
}

static TARGET_AVX2 void multiply(const NttPrime *prime, NttCell *out, const NttCell *a,
                                 const NttCell *b, const NttCell *w, size_t count,
                                 bool accumulate) {
    const VectorField field = field_of(prime);
    for (size_t i = 0; i < count; i += 16, w += 2) {
        const Lanes pair = _mm256_castpd128_pd256(_mm_loadu_pd((const double *)w));
        const Lanes root =
            _mm256_xor_pd(_mm256_permute4x64_pd(pair, 0x50), _mm256_setr_pd(0.0, -0.0, 0.0, -0.0));
        const Cubics y = get_cubics(b + i);
        const Lanes y0 = reduce(y.c0, field), y1 = reduce(y.c1, field);
        const Lanes y2 = reduce(y.c2, field), y3 = reduce(y.c3, field);
        const Lanes z1 = times(y.c1, root, field), z2 = times(y.c2, root, field);
        const Lanes z3 = times(y.c3, root, field);
        const Cubics x = get_cubics(a + i);
        Cubics result = {dot(x, y0, z3, z2, z1, field), dot(x, y1, y0, z3, z2, field),
                         dot(x, y2, y1, y0, z3, field), dot(x, y3, y2, y1, y0, field)};
        if (accumulate) {
            const Cubics sum = get_cubics(out + i);
            result = (Cubics){reduce(sum.c0 + result.c0, field), reduce(sum.c1 + result.c1, field),
                              reduce(sum.c2 + result.c2, field), reduce(sum.c3 + result.c3, field)};
        }
        put_cubics(out + i, result);
    }
}

INLINE void mix_rows(const WordModulus *mod, uint64_t *out, const NttCell *product,
                     uint64_t (*digits)[NTT_STRIP], size_t rows, const uint64_t *factors,
                     size_t count) {
    const double m = (double)(int64_t)mod->m;
    const VectorField field = {all(m), all(1 / m)};
    const Lanes integer = all(0x1p52); /* its mantissa holds a word */
    Lanes w[5];
    for (size_t row = 0; row < rows + (product != NULL); row++)
        w[row] = centred(factors[row], mod);
    for (size_t i = 0; i < count; i += 4) {
        Lanes sum = product ? times(get(product + i), w[rows], field) : all(0);
#pragma GCC unroll 4
        for (size_t row = 0; row < rows; row++)
            sum += times(_mm256_or_pd(get(digits[row] + i), integer) - integer, w[row], field);
        if (rows > 0)
            sum = reduce(sum, field);
        const Lanes lift = _mm256_and_pd(_mm256_cmp_pd(sum, all(0), _CMP_LT_OQ), field.p);
        put(out + i, _mm256_xor_pd(sum + lift + integer, integer));
    }
}

static TARGET_AVX2 void mix(const WordModulus *mod, uint64_t *out, const NttCell *product,
                            uint64_t (*digits)[NTT_STRIP], size_t rows, const uint64_t *factors,
                            size_t count) {
    if (product && rows == 0)
        mix_rows(mod, out, product, digits, 0, factors, count);
    else if (product && rows == 1)
        mix_rows(mod, out, product, digits, 1, factors, count);
    else if (product && rows == 2)
        mix_rows(mod, out, product, digits, 2, factors, count);
    else if (!product && rows == 2)
        mix_rows(mod, out, NULL, digits, 2, factors, count);
    else
        mix_rows(mod, out, product, digits, rows, factors, count);
}

const NttKernels ntt_avx2_kernels = {
    .first_root = first_root,
    .load = load,
    .scale = scale,
    .add_scaled = add_scaled,
    .forward_pass = forward_pass,
    .inverse_pass = inverse_pass,
    .forward_leaf = forward_leaf,
    .inverse_leaf = inverse_leaf,
    .multiply = multiply,
    .mix = mix,
};

#endif

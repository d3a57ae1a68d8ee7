#include "modular/word_matrix.h"

#ifdef HAVE_AVX2_CODE

#include <immintrin.h>

/* With r = 2^32 mod m: h 2^32 + l becomes h r + l, which is below 2^31 m/2 + 2^32 in size. */
TARGET_AVX2 static inline __m256i fold(__m256i x, __m256i r) {
    return _mm256_add_epi64(_mm256_mul_epi32(_mm256_srli_epi64(x, 32), r),
                            _mm256_blend_epi32(x, _mm256_setzero_si256(), 0xaa));
}

/* For lanes from 0 to 2^52. */
TARGET_AVX2 static inline __m256d to_doubles(__m256i x) {
    const __m256d shift = _mm256_set1_pd(0x1p52);
    return _mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(x), shift), shift);
}

typedef struct {
    __m256d m, inverse, r;
} LaneModulus;

/* x less a multiple of m near it. The result is a small integer, so the fused operation is exact. */
TARGET_AVX2 static inline __m256d nearest_residue(__m256d x, const LaneModulus *mod) {
    const __m256d quotient = _mm256_round_pd(_mm256_mul_pd(x, mod->inverse),
                                             _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    return _mm256_fnmadd_pd(quotient, mod->m, x);
}

/* h r is the double nearest to it plus an error, which the fused operation gives exactly. */
TARGET_AVX2 static inline void add_reduced(uint64_t *sum, __m256i x, const LaneModulus *mod) {
    const __m256i biased = _mm256_xor_si256(_mm256_srli_epi64(x, 32), _mm256_set1_epi64x(1L << 31));
    const __m256d high = _mm256_sub_pd(to_doubles(biased), _mm256_set1_pd(0x1p31));
    const __m256d low =
        to_doubles(_mm256_add_epi64(_mm256_blend_epi32(x, _mm256_setzero_si256(), 0xaa),
                                    _mm256_loadu_si256((const __m256i *)sum)));
    const __m256d product = _mm256_mul_pd(high, mod->r);
    const __m256d error = _mm256_fmsub_pd(high, mod->r, product);
    __m256d total = nearest_residue(
        _mm256_add_pd(nearest_residue(product, mod), _mm256_add_pd(low, error)), mod);
    total = _mm256_add_pd(
        total, _mm256_and_pd(_mm256_cmp_pd(total, _mm256_setzero_pd(), _CMP_LT_OQ), mod->m));
    const __m256d shift = _mm256_set1_pd(0x1p52);
    _mm256_storeu_si256((__m256i *)sum,
                        _mm256_castpd_si256(_mm256_xor_pd(_mm256_add_pd(total, shift), shift)));
}

#define EACH_ROW(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5)

TARGET_AVX2 void word_matrix_tile_avx2(uint64_t *sum, size_t stride, const int32_t *a,
                                       const int32_t *b, size_t steps, uint32_t m) {
    const int64_t half = m / 2, residue = (INT64_C(1) << 32) % m;
    const int64_t r = residue > half ? residue - m : residue;
    const size_t run = (size_t)((INT64_MAX - (half << 31) - (INT64_C(1) << 32)) / (half * half));
#define START(i) __m256i left##i = _mm256_setzero_si256(), right##i = left##i;
    EACH_ROW(START)
    for (;;) {
        const size_t count = word_min(steps, run);
        for (const int32_t *end = b + count * TILE_COLUMNS; b < end;
             a += TILE_ROWS, b += TILE_COLUMNS) {
            const __m256i even = _mm256_loadu_si256((const __m256i *)b);
            const __m256i odd = _mm256_loadu_si256((const __m256i *)(b + 1));
            /* The empty assembly keeps a compiler from running ahead, and out of registers. */
#define STEP(i)                                                                                    \
    {                                                                                              \
        const __m256i factor = _mm256_set1_epi32(a[i]);                                            \
        left##i = _mm256_add_epi64(left##i, _mm256_mul_epi32(factor, even));                       \
        right##i = _mm256_add_epi64(right##i, _mm256_mul_epi32(factor, odd));                      \
        __asm__("" : "+x"(left##i), "+x"(right##i));                                               \
    }
            EACH_ROW(STEP)
        }
        if ((steps -= count) == 0)
            break;
        const __m256i lanes = _mm256_set1_epi64x(r);
#define FOLD(i) left##i = fold(left##i, lanes), right##i = fold(right##i, lanes);
        EACH_ROW(FOLD)
    }
    const LaneModulus mod = {_mm256_set1_pd(m), _mm256_set1_pd(1.0 / m), _mm256_set1_pd((double)r)};
#define FINISH(i)                                                                                  \
    add_reduced(sum + (i)*stride, left##i, &mod), add_reduced(sum + (i)*stride + 4, right##i, &mod);
    EACH_ROW(FINISH)
}

#endif

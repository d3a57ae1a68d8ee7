/* The product of DEGREE consecutive terms is a polynomial in the first of them. Stepping it by
 * finite differences costs DEGREE additions, so one multiplication serves DEGREE terms. Each lane
 * steps through its own share of such blocks, which keeps the lanes independent. */
#include "modular/range_direct.h"

#ifdef HAVE_AVX2_CODE
#include <immintrin.h>
#endif

enum { DEGREE = 8, MAX_LANES = 8, MIN_TERMS_PER_LANE = 200 };

typedef struct {
    uint64_t of_order[DEGREE + 1][MAX_LANES];
} Differences;

/* Multiplies `steps` blocks of each lane together. The modulus is odd. */
typedef uint64_t (*Kernel)(const Differences *start, uint64_t steps, const WordModulus *mod);

static uint64_t short_product(const WordModulus *mod, uint64_t first, uint64_t count) {
    uint64_t left = mod->m > 1, right = left;
    for (; count >= 4 && first + count <= UINT32_MAX && first <= UINT32_MAX;
         first += 4, count -= 4) {
        left = word_mul(first * (first + 1), left, mod);
        right = word_mul((first + 2) * (first + 3), right, mod);
    }
    for (; count >= 2; first += 2, count -= 2) {
        left = word_mul(first, left, mod);
        right = word_mul(first + 1, right, mod);
    }
    return word_mul(count ? word_mul(first, left, mod) : left, right, mod);
}

static void start_lanes(Differences *differences, const WordModulus *mod, uint64_t first,
                        size_t lanes) {
    uint64_t(*rows)[MAX_LANES] = differences->of_order;
    for (size_t block = 0; block < (DEGREE + 1) * lanes; block++)
        rows[block / lanes][block % lanes] = short_product(mod, first + block * DEGREE, DEGREE);
    for (size_t order = 1; order <= DEGREE; order++) {
        for (size_t row = DEGREE; row >= order; row--) {
            for (size_t lane = 0; lane < lanes; lane++)
                rows[row][lane] = word_sub(rows[row][lane], rows[row - 1][lane], mod);
        }
    }
}

/* Each Montgomery product has divided by the radix, which this makes good. */
static uint64_t join_lanes(const uint64_t *products, size_t lanes, uint64_t steps, uint64_t radix,
                           const WordModulus *mod) {
    uint64_t product = word_pow(radix, steps * lanes, mod);
    for (size_t lane = 0; lane < lanes; lane++)
        product = word_mul(products[lane], product, mod);
    return product;
}

static uint64_t portable_kernel(const Differences *start, uint64_t steps, const WordModulus *mod) {
    const Montgomery form = montgomery(mod->m);
    uint64_t rows[DEGREE + 1], product = 1;
    for (size_t order = 0; order <= DEGREE; order++)
        rows[order] = start->of_order[order][0];
    /* With every other row negated, each step is a subtraction, which cannot overflow. */
    for (size_t order = 1; order <= DEGREE; order += 2)
        rows[order] = word_neg(rows[order], mod);
    for (uint64_t step = 0; step < steps; step++) {
        product = montgomery_mul(product, rows[0], &form);
#pragma GCC unroll 8
        for (size_t order = 0; order < DEGREE; order++)
            rows[order] = word_sub(rows[order], rows[order + 1], mod);
    }
    return join_lanes(&product, 1, steps, form.one, mod);
}

#ifdef HAVE_AVX2_CODE
/* Four products, by the low halves of `factors`. With m < 2^31 the results stay below 2m. */
TARGET_AVX2 static inline __m256i multiply_narrow(__m256i products, __m256i factors, __m256i m,
                                                  __m256i minus_inverse) {
    const __m256i full = _mm256_mul_epu32(products, factors);
    const __m256i excess = _mm256_mul_epu32(_mm256_mul_epu32(full, minus_inverse), m);
    return _mm256_srli_epi64(_mm256_add_epi64(full, excess), 32);
}

/* Eight lanes, for m < 2^31. */
TARGET_AVX2 static uint64_t narrow_kernel(const Differences *start, uint64_t steps,
                                          const WordModulus *mod) {
    const __m256i m = _mm256_set1_epi32((int)mod->m);
    const __m256i minus_inverse = _mm256_set1_epi64x((long long)-montgomery(mod->m).inverse);
    __m256i rows[DEGREE + 1], even = _mm256_set1_epi64x(1), odd = even;
    for (size_t order = 0; order <= DEGREE; order++) {
        const __m256i *halves = (const __m256i *)start->of_order[order];
        rows[order] = _mm256_or_si256(_mm256_loadu_si256(halves),
                                      _mm256_slli_epi64(_mm256_loadu_si256(halves + 1), 32));
    }
    for (uint64_t step = 0; step < steps; step++) {
        even = multiply_narrow(even, rows[0], m, minus_inverse);
        odd = multiply_narrow(odd, _mm256_srli_epi64(rows[0], 32), m, minus_inverse);
#pragma GCC unroll 8
        for (size_t order = 0; order < DEGREE; order++) {
            const __m256i sum = _mm256_add_epi32(rows[order], rows[order + 1]);
            rows[order] = _mm256_min_epu32(sum, _mm256_sub_epi32(sum, m));
        }
    }
    uint64_t products[8];
    _mm256_storeu_si256((__m256i *)products, even);
    _mm256_storeu_si256((__m256i *)products + 1, odd);
    return join_lanes(products, 8, steps, word_reduce(1ULL << 32, mod), mod);
}

/* Four lanes, for m < 2^63. AVX2 has no wide multiplication, so only the additions use it. */
TARGET_AVX2 static uint64_t wide_kernel(const Differences *start, uint64_t steps,
                                        const WordModulus *mod) {
    const Montgomery form = montgomery(mod->m);
    const __m256i m = _mm256_set1_epi64x((long long)mod->m);
    __m256i rows[DEGREE + 1];
    uint64_t products[4] = {1, 1, 1, 1};
    for (size_t order = 0; order <= DEGREE; order++)
        rows[order] = _mm256_loadu_si256((const __m256i *)start->of_order[order]);
    for (uint64_t step = 0; step < steps; step++) {
        uint64_t blocks[4];
        _mm256_storeu_si256((__m256i *)blocks, rows[0]);
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++)
            products[lane] = montgomery_mul(products[lane], blocks[lane], &form);
#pragma GCC unroll 8
        for (size_t order = 0; order < DEGREE; order++) {
            const __m256i sum = _mm256_add_epi64(rows[order], rows[order + 1]);
            const __m256d lowered = _mm256_castsi256_pd(_mm256_sub_epi64(sum, m));
            rows[order] =
                _mm256_castpd_si256(_mm256_blendv_pd(lowered, _mm256_castsi256_pd(sum), lowered));
        }
    }
    return join_lanes(products, 4, steps, form.one, mod);
}
#endif

static uint64_t odd_product(const Context *context, const WordModulus *mod, uint64_t first,
                            uint64_t count) {
    Kernel kernel = portable_kernel;
    size_t lanes = 1;
#ifdef HAVE_AVX2_CODE
    if (context->avx2 && mod->m >> 31 == 0 && count >= 8 * MIN_TERMS_PER_LANE) {
        kernel = narrow_kernel;
        lanes = 8;
    } else if (context->avx2 && mod->m >> 63 == 0 && count >= 4 * MIN_TERMS_PER_LANE) {
        kernel = wide_kernel;
        lanes = 4;
    }
#else
    (void)context;
#endif
    Differences differences;
    start_lanes(&differences, mod, first, lanes);
    const uint64_t steps = count / (DEGREE * lanes), done = steps * DEGREE * lanes;
    return word_mul(kernel(&differences, steps, mod),
                    short_product(mod, first + done, count - done), mod);
}

uint64_t direct_range_product_word(const Context *context, const WordModulus *mod, uint64_t first,
                                   uint64_t count) {
    if (count > 0 && (first == 0 || count > mod->m - first))
        return 0;
    if (count < MIN_TERMS_PER_LANE * (mod->m >> 32 ? 1 : 3))
        return short_product(mod, first, count);
    if (mod->m & 1)
        return odd_product(context, mod, first, count);
    /* So long a product is a multiple of 2^64: find the multiple of m's power of two that fits. */
    const int twos = __builtin_ctzll(mod->m);
    const WordModulus odd = word_modulus(mod->m >> twos);
    const uint64_t half = odd.m / 2 + (odd.m > 1);
    const uint64_t residue = direct_range_product_word(context, &odd, first % odd.m, count);
    return word_mul(residue, word_pow(half, (uint64_t)twos, &odd), &odd) << twos;
}

#include "games/split_scan.h"

#include "base/context.h"

#ifdef HAVE_AVX2_CODE
#include <immintrin.h>
#endif

static size_t find_one_by_one(const uint16_t *values, size_t total, size_t a, size_t end,
                              uint16_t wanted) {
    while (a < end && (values[a] ^ values[total - a]) != wanted)
        a++;
    return a;
}

/* Four splits to a word. (x - ONES) & ~x has a top bit set in some lane only if a lane of x is 0. */
static size_t find_portable(const uint16_t *values, size_t total, size_t a, size_t end,
                            uint16_t wanted) {
    const uint64_t ones = 0x0001000100010001, even_lanes = 0x0000ffff0000ffff;
    for (; a + 4 <= end; a += 4) {
        uint64_t low, high;
        memcpy(&low, values + a, sizeof low);
        memcpy(&high, values + total - a - 3, sizeof high);
        high = high << 32 | high >> 32;
        high = (high & even_lanes) << 16 | (high >> 16 & even_lanes);
        const uint64_t x = low ^ high ^ wanted * ones;
        if ((x - ones) & ~x & ones << 15)
            break;
    }
    return find_one_by_one(values, total, a, end, wanted);
}

static void collect_portable(uint8_t *marks, size_t count, uint64_t *bits) {
    for (size_t word = 0; word < count / 64; word++) {
        uint64_t packed = 0;
        for (size_t byte = 0; byte < 8; byte++) {
            static const uint8_t weights[8] = {1, 2, 4, 8, 16, 32, 64, 128};
            uint64_t eight, mask;
            memcpy(&eight, marks + 64 * word + 8 * byte, sizeof eight);
            memcpy(&mask, weights, sizeof mask);
            /* The product adds up the bytes in its top one. */
            packed |= ((eight & mask) * 0x0101010101010101 >> 56) << 8 * byte;
        }
        bits[word] = packed;
    }
    memset(marks, 0, count);
}

#ifdef HAVE_AVX2_CODE
/* Compares the sixteen splits from a on. */
TARGET_AVX2 static inline __m256i match_avx2(const uint16_t *values, size_t total, size_t a,
                                             __m256i wanted) {
    const __m256i reverse = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1));
    const __m256i low = _mm256_loadu_si256((const __m256i *)(values + a));
    const __m256i high = _mm256_loadu_si256((const __m256i *)(values + total - a - 15));
    const __m256i reversed = _mm256_shuffle_epi8(_mm256_permute4x64_epi64(high, 0x4e), reverse);
    return _mm256_cmpeq_epi16(_mm256_xor_si256(low, wanted), reversed);
}

TARGET_AVX2 static size_t find_avx2(const uint16_t *values, size_t total, size_t a, size_t end,
                                    uint16_t wanted) {
    const __m256i target = _mm256_set1_epi16((short)wanted);
    for (; a + 32 <= end; a += 32) {
        const __m256i first = match_avx2(values, total, a, target);
        const __m256i second = match_avx2(values, total, a + 16, target);
        if (_mm256_movemask_epi8(_mm256_or_si256(first, second))) {
            const uint64_t hits = (uint32_t)_mm256_movemask_epi8(first) |
                                  (uint64_t)(uint32_t)_mm256_movemask_epi8(second) << 32;
            return a + (size_t)__builtin_ctzll(hits) / 2;
        }
    }
    return find_one_by_one(values, total, a, end, wanted);
}

TARGET_AVX2 static void collect_avx2(uint8_t *marks, size_t count, uint64_t *bits) {
    for (size_t word = 0; word < count / 64; word++) {
        __m256i *halves = (__m256i *)(marks + 64 * word);
        bits[word] = (uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256(halves)) |
                     (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256(halves + 1)) << 32;
        _mm256_storeu_si256(halves, _mm256_setzero_si256());
        _mm256_storeu_si256(halves + 1, _mm256_setzero_si256());
    }
}
#else
#define find_avx2 find_portable
#define collect_avx2 collect_portable
#endif

size_t split_find(bool avx2, const uint16_t *values, size_t total, size_t start, size_t end,
                  uint16_t wanted) {
    static size_t (*const versions[])(const uint16_t *, size_t, size_t, size_t,
                                      uint16_t) = {find_portable, find_avx2};
    return versions[avx2](values, total, start, end, wanted);
}

void split_collect_marks(bool avx2, uint8_t *marks, size_t count, uint64_t *bits) {
    static void (*const versions[])(uint8_t *, size_t, uint64_t *) = {collect_portable,
                                                                      collect_avx2};
    versions[avx2](marks, count, bits);
}

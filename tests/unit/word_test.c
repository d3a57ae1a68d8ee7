#include "kernel/word.h"
#include "unit/support.h"

static uint64_t random_modulus(uint64_t *seed) {
    const unsigned bits = 1 + (unsigned)random_below(seed, 64);
    const uint64_t top = UINT64_MAX >> (64 - bits);
    const uint64_t near_power = top - random_below(seed, 3) + random_below(seed, 3);
    const uint64_t m = random_below(seed, 2) ? near_power : random_word(seed) & top;
    return m ? m : 1;
}

Test(word, agrees_with_wide_division) {
    uint64_t seed = 1;
    size_t wrong = 0;
    for (size_t round = 0; round < test_rounds(200000); round++) {
        const uint64_t m = random_modulus(&seed), any = random_word(&seed);
        const uint64_t a = any % m, b = round % 4 ? random_below(&seed, m) : m - 1;
        const WordModulus mod = word_modulus(m);
        wrong += word_mul(any, b, &mod) != (uint128_t)any * b % m;
        wrong += word_add(a, b, &mod) != ((uint128_t)a + b) % m;
        wrong += word_sub(a, b, &mod) != ((uint128_t)a + m - b) % m;
        wrong += word_from_signed((int64_t)any, &mod) != ((int128_t)(int64_t)any % m + m) % m;
        uint64_t inverse;
        const bool unit = word_invert(a, m, &inverse);
        wrong += unit != (word_gcd(a, m) == 1);
        wrong += unit && (inverse >= m || (uint128_t)a * inverse % m != 1 % m);
        if (m % 2) {
            const Montgomery form = montgomery(m);
            wrong += montgomery_mul(any, montgomery_enter(b, &form), &form) != word_mul(a, b, &mod);
        }
    }
    cr_assert_eq(wrong, 0);
}

Test(word, square_roots_at_the_edges) {
    cr_assert_eq(word_isqrt(UINT64_MAX), UINT32_MAX);
    cr_assert_eq(word_isqrt(1000000000000000000 - 1), 999999999);
    cr_assert_eq(word_isqrt(0), 0);
}

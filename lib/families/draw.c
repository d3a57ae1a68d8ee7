#include "families/draw.h"

#include <stdint.h>

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static uint64_t next_word(uint64_t *state) {
    uint64_t word = *state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

void draw_below(mpz_ptr draw, mpz_srcptr bound, mpz_srcptr seed) {
    uint64_t state = mpz_sgn(seed) < 0;
    for (size_t i = 0; i < mpz_size(seed); i++) {
        state = next_word(&state) ^ mpz_getlimbn(seed, (mp_size_t)i);
        state = next_word(&state);
    }
    const size_t bits = mpz_sizeinbase(bound, 2), words = mpz_size(bound);
    do {
        mp_limb_t *limbs = mpz_limbs_write(draw, (mp_size_t)words);
        for (size_t i = 0; i < words; i++)
            limbs[i] = next_word(&state);
        limbs[words - 1] >>= 64 * words - bits;
        mpz_limbs_finish(draw, (mp_size_t)words);
    } while (mpz_cmp(draw, bound) >= 0);
}

#include "algebra/crt.h"

#include "kernel/word.h"

#include <assert.h>

void crt_step_init(CrtStep *step, mpz_srcptr m, mpz_srcptr n) {
    assert(mpz_sgn(m) > 0 && mpz_sgn(n) > 0);
    step->m = m;
    mpz_inits(step->shared, step->added, step->inverse, step->t, NULL);
    mpz_gcdext(step->shared, step->inverse, NULL, m, n);
    mpz_divexact(step->added, n, step->shared);
}

void crt_step_clear(CrtStep *step) {
    mpz_clears(step->shared, step->added, step->inverse, step->t, NULL);
}

bool crt_lift(CrtStep *step, mpz_ptr x, mpz_srcptr y) {
    mpz_sub(step->t, y, x);
    if (mpz_cmp_ui(step->shared, 1) != 0) {
        if (!mpz_divisible_p(step->t, step->shared))
            return false;
        mpz_divexact(step->t, step->t, step->shared);
    }
    mpz_mod(step->t, step->t, step->added);
    mpz_mul(step->t, step->t, step->inverse);
    mpz_mod(step->t, step->t, step->added);
    mpz_addmul(x, step->m, step->t);
    return true;
}

bool crt_join(mpz_ptr x, mpz_ptr m, mpz_srcptr y, mpz_srcptr n) {
    LOCAL_CRT_STEP(step, m, n);
    if (!crt_lift(&step, x, y))
        return false;
    mpz_mul(m, m, step.added);
    return true;
}

void crt_join_words(uint64_t *x, uint64_t *m, uint32_t y, uint32_t n) {
    assert(*x < *m && y < n && *m <= UINT64_MAX / n);
    uint64_t inverse = 0;
    word_invert(*m % n, n, &inverse);
    *x += (y + (n - *x % n)) % n * inverse % n * *m;
    *m *= n;
}

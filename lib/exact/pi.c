/* The Chudnovskys' series, whose terms alternate and shrink by more than 47 bits each:
 * 426880 sqrt(10005) / pi = the sum of (-1)^k (6k)! (A + Bk) / ((3k)! k!^3 640320^3k). */
#include "exact/pi.h"

#include "exact/divide.h"
#include "exact/multiply.h"
#include "exact/splitting.h"

enum { A = 13591409, B = 545140134, GUARD_BITS = 32, MOST_KEPT_BITS = 1 << 26 };

typedef struct {
    mpz_t value;
    uint64_t bits; /* 0 while there is no value */
} KeptPi;

static void clear_kept(void *cache) {
    KeptPi *kept = cache;
    if (kept->bits)
        mpz_clear(kept->value);
}

static void chudnovsky_term(const void *state, uint64_t k, mpz_ptr p, mpz_ptr q, mpz_ptr t) {
    (void)state;
    mpz_set_si(p, 5 - 6 * (int64_t)k);
    mpz_mul_ui(p, p, 2 * k - 1);
    mpz_mul_ui(p, p, 6 * k - 1);
    mpz_set_ui(q, UINT64_C(640320) * 640320 * 640320 / 24);
    mpz_mul_ui(q, q, k * k);
    mpz_mul_ui(q, q, k);
    mpz_mul_ui(t, p, A + B * k);
}

static Status sum_series(Context *context, mpz_ptr out, uint64_t bits) {
    LOCAL_MPZ(q);
    LOCAL_MPZ(t);
    TRY(split_sum(context, NULL, q, t, chudnovsky_term, NULL, 1, bits / 47 + 4));
    mpz_addmul_ui(t, q, A);
    const size_t size = mpz_sizeinbase(q, 2), needed = bits + GUARD_BITS;
    mpz_tdiv_q_2exp(q, q, size > needed ? size - needed : 0);
    mpz_tdiv_q_2exp(t, t, size > needed ? size - needed : 0);
    mpz_set_ui(out, UINT64_C(426880) * 426880 * 10005);
    mpz_mul_2exp(out, out, 2 * bits);
    big_sqrt(context, out, out);
    big_mul(context, out, out, q);
    big_divide(context, out, NULL, out, t);
    return STATUS_OK;
}

Status big_pi(Context *context, mpz_ptr out, uint64_t bits) {
    static const CacheType type = {sizeof(KeptPi), clear_kept};
    if (bits > MOST_KEPT_BITS)
        return sum_series(context, out, bits);
    KeptPi *kept = context_cache(context, &type);
    if (kept->bits <= bits) {
        /* Growing by half makes a rising series of requests cost little more than its last. */
        const uint64_t more = kept->bits + kept->bits / 2, wanted = bits < more ? more : bits + 1;
        TRY(sum_series(context, out, wanted));
        clear_kept(kept);
        mpz_init_set(kept->value, out);
        kept->bits = wanted;
    }
    mpz_tdiv_q_2exp(out, kept->value, kept->bits - bits);
    return STATUS_OK;
}

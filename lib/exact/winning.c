#include "exact/winning.h"

#include "exact/factorial.h"
#include "exact/multiply.h"
#include "kernel/word.h"

/* With N = 2^n and h = floor(k/2), N W is (N-1) (falling(N-1, k) -+ k!/h! falling(N/2-1, h)). */
Status big_winning(Context *context, mpz_ptr out, uint64_t n, uint64_t k) {
    if (k == 0 || word_bit_length(k) > n) {
        mpz_set_ui(out, 0);
        return STATUS_OK;
    }
    TRY(context_afford(context, (Cost){.bits = (double)n}));
    const uint64_t h = k / 2;
    LOCAL_MPZ(top);
    LOCAL_MPZ(balance);
    LOCAL_MPZ(arrangements);
    mpz_setbit(top, n);
    mpz_sub_ui(top, top, 1);
    TRY(big_falling(context, out, top, k));
    mpz_tdiv_q_2exp(top, top, 1);
    TRY(big_falling(context, balance, top, h));
    mpz_set_ui(top, k);
    TRY(big_falling(context, arrangements, top, k - h));
    big_mul(context, balance, balance, arrangements);
    ((k - h) % 2 ? mpz_add : mpz_sub)(out, out, balance);
    mpz_tdiv_q_2exp(balance, out, n);
    mpz_sub(out, out, balance);
    return STATUS_OK;
}

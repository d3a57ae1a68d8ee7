#include "exact/factorial.h"

#include "exact/legendre.h"
#include "exact/radix.h"
#include "kernel/tuning.h"

static Status factorial(const Target *target, uint64_t n, unsigned step) {
    const bool binary = target->radix == RADIX_BINARY;
    const double bits = n > 300 ? log2_factorial((double)n) / step : 0;
    if (target_prefers_gmp(target, bits, crossovers(target->context)->factorial_bits)) {
        if (bits > 0)
            TRY(target_afford(target, bits, 3));
        LOCAL_MPZ(small);
        mpz_ptr result = binary ? target->number : small;
        (step == 1 ? mpz_fac_ui : mpz_2fac_ui)(result, n);
        return target_finish_mpz(target, result);
    }
    NOTE_METHOD(target->context, "product of prime powers%s", binary ? "" : ", built in decimal");
    if (step == 1)
        return factorial_ratio(target, &(FactorialPower){n, 1}, 1, false);
    /* (2m)!! = 2^m m!, and (2m + 1)!! is (2m + 1)! over that. */
    const int64_t sign = n % 2 ? -1 : 1;
    const FactorialPower terms[] = {{2, sign * (int64_t)(n / 2)}, {n / 2, sign}, {n, n % 2 != 0}};
    return factorial_ratio(target, terms, 3, false);
}

Status big_factorial(Context *context, mpz_ptr out, uint64_t n) {
    return factorial(NUMBER_TARGET(context, out), n, 1);
}

Status factorial_decimal(Context *context, Text *text, uint64_t n) {
    return factorial(TEXT_TARGET(context, text), n, 1);
}

Status big_double_factorial(Context *context, mpz_ptr out, uint64_t n) {
    return factorial(NUMBER_TARGET(context, out), n, 2);
}

Status double_factorial_decimal(Context *context, Text *text, uint64_t n) {
    return factorial(TEXT_TARGET(context, text), n, 2);
}

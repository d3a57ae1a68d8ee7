#include "exact/digits.h"

#include "unit/support.h"

typedef struct {
    mpz_srcptr base;
    mpz_ptr value;
    uint64_t count;
} Reader;

static Status read_digit(void *state, mpz_srcptr digit) {
    Reader *reader = state;
    mpz_mul(reader->value, reader->value, reader->base);
    mpz_add(reader->value, reader->value, digit);
    reader->count++;
    return mpz_cmp(digit, reader->base) < 0 && mpz_sgn(reader->value) > 0 ? STATUS_OK
                                                                          : STATUS_CHECK_FAILED;
}

Test(digits, read_back_and_match_the_logarithm) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(base);
    LOCAL_MPZ(n);
    LOCAL_MPZ(value);
    uint64_t seed = 1, logarithm;
    for (size_t round = 0; round < test_rounds(3000); round++) {
        mpz_ui_pow_ui(base, 2 + random_below(&seed, 50),
                      round % 2 ? 1 : 1 + random_below(&seed, 30));
        mpz_pow_ui(n, base, 1 + random_below(&seed, 70));
        mpz_mul_ui(n, n, round % 3 ? 1 : random_word(&seed) | 1);
        mpz_sub_ui(n, n, random_below(&seed, 2));
        mpz_set_ui(value, 0);
        Reader reader = {base, value, 0};
        cr_assert(digits_walk(context, n, base, read_digit, &reader) == STATUS_OK &&
                  mpz_cmp(value, n) == 0 &&
                  integer_logarithm(context, n, base, &logarithm) == STATUS_OK &&
                  logarithm + 1 == reader.count);
    }
}

#include "games/nimber.h"
#include "unit/support.h"

static void random_nimber(mpz_ptr number, uint64_t *seed, size_t most_bits) {
    mpz_set_ui(number, 1);
    for (size_t bits = random_below(seed, most_bits); bits-- > 0;) {
        mpz_mul_2exp(number, number, 1);
        mpz_add_ui(number, number, random_below(seed, 2));
    }
}

static void multiply(Context *context, mpz_ptr product, mpz_srcptr a, mpz_srcptr b) {
    cr_assert_eq(nimber_multiply(context, product, a, b), STATUS_OK);
}

/* a b is the mex of a' b + a b' + a' b' over all smaller a' and b'. */
Test(nimber, products_match_the_definition) {
    enum { SIZE = 40 };
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(left);
    LOCAL_MPZ(right);
    unsigned products[SIZE][SIZE] = {{0}};
    for (unsigned a = 0; a < SIZE; a++)
        for (unsigned b = 0; b < SIZE; b++) {
            bool seen[257] = {false};
            for (unsigned i = 0; i < a * b; i++)
                seen[products[i / b][b] ^ products[a][i % b] ^ products[i / b][i % b]] = true;
            while (seen[products[a][b]])
                products[a][b]++;
            mpz_set_ui(left, a);
            mpz_set_ui(right, b);
            multiply(context, left, left, right);
            cr_assert_eq(mpz_cmp_ui(left, products[a][b]), 0);
        }
}

/* With the field laws, these fix every product. */
Test(nimber, fermat_powers) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(power);
    LOCAL_MPZ(smaller);
    LOCAL_MPZ(product);
    uint64_t seed = 1;
    for (size_t bits = 1; bits <= 1 << 15; bits *= 2) {
        mpz_ui_pow_ui(power, 2, bits);
        multiply(context, product, power, power);
        cr_assert(mpz_popcount(product) == 2 && mpz_tstbit(product, bits) &&
                  mpz_tstbit(product, bits - 1));
        random_nimber(smaller, &seed, bits);
        multiply(context, product, power, smaller);
        mpz_mul(smaller, smaller, power);
        cr_assert_eq(mpz_cmp(product, smaller), 0);
    }
}

Test(nimber, field_laws) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(a);
    LOCAL_MPZ(b);
    LOCAL_MPZ(c);
    LOCAL_MPZ(left);
    LOCAL_MPZ(right);
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(600); round++) {
        const size_t bits = (size_t)4 << round % 10;
        random_nimber(a, &seed, bits);
        random_nimber(b, &seed, bits);
        random_nimber(c, &seed, bits);
        multiply(context, left, a, b);
        multiply(context, left, left, c);
        multiply(context, right, c, b);
        multiply(context, right, right, a);
        cr_assert_eq(mpz_cmp(left, right), 0);

        multiply(context, left, a, b);
        multiply(context, right, a, c);
        mpz_xor(left, left, right);
        mpz_xor(right, b, c);
        multiply(context, right, a, right);
        cr_assert_eq(mpz_cmp(left, right), 0);

        cr_assert_eq(nimber_invert(context, left, a), STATUS_OK);
        multiply(context, left, left, a);
        cr_assert_eq(mpz_cmp_ui(left, 1), 0);
    }
}

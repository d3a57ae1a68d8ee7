#include "exact/fraction_falling.h"

#include "exact/divide.h"
#include "exact/factorial.h"
#include "exact/multiply.h"
#include "exact/product.h"

/* For x = a/b, each factor a - i b is prime to b, so nothing cancels. */
Status fraction_falling(Context *context, mpq_ptr out, mpq_srcptr x, uint64_t k) {
    LOCAL_MPZ(step);
    mpz_neg(step, mpq_denref(x));
    TRY(product_of_progression(context, mpq_numref(out), mpq_numref(x), step, k));
    return big_pow(context, mpq_denref(out), mpq_denref(x), k);
}

/* The part of k! that is prime to b divides the numerator, and the rest joins the denominator. So
 * no gcd of two huge numbers is needed. */
Status fraction_binomial(Context *context, mpq_ptr out, mpq_srcptr x, uint64_t k) {
    LOCAL_MPZ(factorial);
    LOCAL_MPZ(shared);
    TRY(fraction_falling(context, out, x, k));
    TRY(big_factorial(context, factorial, k));
    mpz_set(shared, mpq_denref(x));
    for (mpz_gcd(shared, shared, factorial); mpz_cmp_ui(shared, 1) != 0;
         mpz_gcd(shared, shared, factorial)) {
        LOCAL_MPZ(power);
        TRY(big_pow(context, power, shared, mpz_remove(factorial, factorial, shared)));
        big_mul(context, mpq_denref(out), mpq_denref(out), power);
    }
    big_divide(context, mpq_numref(out), NULL, mpq_numref(out), factorial);
    return STATUS_OK;
}

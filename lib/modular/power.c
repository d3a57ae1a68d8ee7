#include "modular/power.h"

#include <math.h>

Status modulus_power(Context *context, const Modulus *modulus, mpz_ptr out, mpz_srcptr base, mpz_srcptr exponent) {
    /* A squaring of n limbs with its reduction takes some 3 n^1.6 nanoseconds. */
    const double step = 3e-9 * pow((double)mpz_size(modulus->m), 1.6);
    TRY(context_afford(context, (Cost){.seconds = step * (double)mpz_sizeinbase(exponent, 2)}));
    mpz_powm(out, base, exponent, modulus->m);
    return STATUS_OK;
}

void modulus_totient(const Modulus *modulus, mpz_ptr totient) {
    LOCAL_MPZ(multiples);
    mpz_set(totient, modulus->m);
    for (size_t i = 0; i < modulus->part_count; i++) {
        mpz_divexact(multiples, totient, modulus->parts[i]->prime);
        mpz_sub(totient, totient, multiples);
    }
}

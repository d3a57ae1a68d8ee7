/* usage: gmp FUNCTION N [K]. Prints what GMP's own function for the job gives. */
#include <stdio.h>

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    if (count < 3)
        return 2;
    const char *function = arguments[1];
    const unsigned long n = strtoul(arguments[2], NULL, 10);
    const unsigned long k = count > 3 ? strtoul(arguments[3], NULL, 10) : 0;
    mpz_t result;
    mpz_init(result);
    if (strcmp(function, "factorial") == 0) {
        mpz_fac_ui(result, n);
    } else if (strcmp(function, "binomial") == 0) {
        mpz_bin_uiui(result, n, k);
    } else if (strcmp(function, "fibonacci") == 0) {
        mpz_fib_ui(result, n);
    } else if (strcmp(function, "mersenne-binomial") == 0) {
        mpz_setbit(result, n);
        mpz_sub_ui(result, result, 1);
        mpz_bin_ui(result, result, k);
    } else {
        return 2;
    }
    mpz_out_str(stdout, 10, result);
    putchar('\n');
    return 0;
}

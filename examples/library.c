/* Using libcombi from C. The command that builds this, and what it then prints:
 *
 *     cc library.c $(pkg-config --cflags --libs combi)
 *     W(100, 100) mod 1000000007 = 384777056
 *     100! is about 9.33262e157
 *     a full house has probability 6/4165
 *     [1, 1, 2, 5, 14, 42]
 *     status 3 at 1:1: division by zero
 *     primes up to 10^12: 37607912018
 *     primes up to 10^13: 346065536839
 */
#include <stdio.h>

#include <combi.h>

int main(void) {
    combi_context *combi = combi_new();
    mpz_t n, modulus, residue;
    mpq_t odds;
    const char *text;
    mpz_init_set_ui(n, 100);
    mpz_init_set_ui(modulus, 1000000007);
    mpz_init(residue);
    mpq_init(odds);

    if (combi_w_mod(combi, residue, n, n, modulus) == COMBI_OK)
        gmp_printf("W(%Zd, %Zd) mod %Zd = %Zd\n", n, n, modulus, residue);
    if (combi_factorial_approx(combi, &text, n, 6) == COMBI_OK)
        gmp_printf("%Zd! is about %s\n", n, text);
    if (combi_eval_q(combi, odds, "13 * C(4,3) * 12 * C(4,2) / C(52,5)") == COMBI_OK)
        gmp_printf("a full house has probability %Qd\n", odds);

    /* Definitions last as long as the context. */
    combi_eval(combi, NULL, "trees(n) = binom(2n, n)/(n + 1)");
    if (combi_eval(combi, &text, "[trees(n) for n in 0..5]") == COMBI_OK)
        puts(text);
    const combi_status status = combi_eval(combi, &text, "trees(-1)");
    printf("status %d at %zu:%zu: %s\n", (int)status, combi_error_line(combi),
           combi_error_column(combi), combi_error(combi));

    /* Parse once, and run for each n. */
    combi_program *primes = NULL;
    combi_parse(combi, &primes, "primepi(10^n)");
    for (unsigned long exponent = 12; exponent <= 13; exponent++) {
        mpz_set_ui(n, exponent);
        combi_define_z(combi, "n", n);
        if (combi_run(combi, &text, primes) == COMBI_OK)
            printf("primes up to 10^%lu: %s\n", exponent, text);
    }
    combi_program_free(primes);

    mpq_clear(odds);
    mpz_clears(n, modulus, residue, NULL);
    combi_free(combi);
    return 0;
}

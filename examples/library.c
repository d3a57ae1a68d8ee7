/* Using libcombi from C. The command that builds this, and what it then prints:
 *
 *     cc library.c $(pkg-config --cflags --libs combi)
 *     W(100, 100) mod 1000000007 = 384777056
 *     100! is about 9.33262e157
 *     a full house has probability 6/4165
 *     [1, 1, 2, 5, 14, 42]
 *     status 3: division by zero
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
    printf("status %d: %s\n", (int)status, combi_error(combi));

    mpq_clear(odds);
    mpz_clears(n, modulus, residue, NULL);
    combi_free(combi);
    return 0;
}

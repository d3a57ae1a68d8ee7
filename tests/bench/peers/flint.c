/* usage: flint FUNCTION N [K [MODULUS]]. Prints what FLINT's own function for the job gives. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <flint/arith.h>
#include <flint/fmpq.h>
#include <flint/fmpz.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_vec.h>
#include <flint/ulong_extras.h>

/* Inverts Euler's pentagonal series. */
static void print_partitions(slong n, ulong modulus) {
    nmod_poly_t euler, inverse;
    nmod_poly_init(euler, modulus);
    nmod_poly_init(inverse, modulus);
    for (slong k = 0; k * (3 * k - 1) / 2 <= n; k++) {
        nmod_poly_set_coeff_ui(euler, k * (3 * k - 1) / 2, k % 2 ? modulus - 1 : 1);
        nmod_poly_set_coeff_ui(euler, k * (3 * k + 1) / 2, k % 2 ? modulus - 1 : 1);
    }
    nmod_poly_inv_series(inverse, euler, n + 1);
    for (slong i = 0; i <= n; i++)
        printf(i ? ", %lu" : "[%lu", nmod_poly_get_coeff_ui(inverse, i));
    putchar(']');
}

/* A coefficient of x (x + 1) ... (x + n - 1). */
static void print_stirling1(slong n, slong k, ulong modulus) {
    ulong *roots = _nmod_vec_init(n);
    for (slong i = 0; i < n; i++)
        roots[i] = (modulus - (ulong)i) % modulus;
    nmod_poly_t product;
    nmod_poly_init(product, modulus);
    nmod_poly_product_roots_nmod_vec(product, roots, n);
    printf("%lu", nmod_poly_get_coeff_ui(product, k));
}

/* The trace of the eighth power, or the determinant. */
static void print_of_matrix(int is_trace, ulong n, ulong modulus) {
    nmod_mat_t a, power;
    nmod_mat_init(a, (slong)n, (slong)n, modulus);
    for (ulong i = 1; i <= n; i++)
        for (ulong j = 1; j <= n; j++)
            nmod_mat_entry(a, i - 1, j - 1) =
                (i * j + 7919 * j + i) * (i * i + 104729 * j) % 1000003 % modulus;
    if (!is_trace) {
        printf("%lu", nmod_mat_det(a));
        return;
    }
    nmod_mat_init(power, (slong)n, (slong)n, modulus);
    nmod_mat_pow(power, a, 8);
    printf("%lu", nmod_mat_trace(power));
}

/* The last of n terms of the inverse function of a dense series. */
static void print_reverted(slong n, ulong modulus) {
    nmod_poly_t series, inverse;
    nmod_poly_init(series, modulus);
    nmod_poly_init(inverse, modulus);
    for (slong k = 1; k < n; k++)
        nmod_poly_set_coeff_ui(series, k, (ulong)(k * k * k % 1000003));
    nmod_poly_revert_series(inverse, series, n);
    printf("%lu", nmod_poly_get_coeff_ui(inverse, n - 1));
}

static int print_integer(const char *function, ulong n, ulong k) {
    fmpz_t result;
    fmpz_init(result);
    if (strcmp(function, "bell") == 0)
        arith_bell_number(result, n);
    else if (strcmp(function, "stirling1") == 0)
        arith_stirling_number_1u(result, n, k);
    else if (strcmp(function, "stirling2") == 0)
        arith_stirling_number_2(result, n, k);
    else if (strcmp(function, "partitions") == 0)
        arith_number_of_partitions(result, n);
    else
        return 2;
    fmpz_print(result);
    return 0;
}

int main(int count, char **arguments) {
    if (count < 3)
        return 2;
    const char *function = arguments[1];
    const ulong n = strtoul(arguments[2], NULL, 10);
    const ulong k = count > 3 ? strtoul(arguments[3], NULL, 10) : 0;
    const ulong modulus = strtoul(arguments[count - 1], NULL, 10);
    if (strcmp(function, "factorial-mod") == 0) {
        printf("%lu", n_factorial_fast_mod2_preinv(n, modulus, n_preinvert_limb(modulus)));
    } else if (strcmp(function, "partitions-mod") == 0) {
        print_partitions((slong)n, modulus);
    } else if (strcmp(function, "stirling1-mod") == 0) {
        print_stirling1((slong)n, (slong)k, modulus);
    } else if (strcmp(function, "trace-mod") == 0 || strcmp(function, "det-mod") == 0) {
        print_of_matrix(function[0] == 't', n, modulus);
    } else if (strcmp(function, "revert-mod") == 0) {
        print_reverted((slong)n, modulus);
    } else if (strcmp(function, "bernoulli") == 0) {
        fmpq_t result;
        fmpq_init(result);
        arith_bernoulli_number(result, n);
        fmpq_print(result);
    } else if (print_integer(function, n, k) != 0) {
        return 2;
    }
    putchar('\n');
    return 0;
}

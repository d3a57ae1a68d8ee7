#include "kernel/ntt_internal.h"
#include "unit/paths.h"

#include <math.h>

/* Tiny, even and composite ones; primes with many and with few roots of unity; composites that look
 * like those; and both sides of each change in the number of primes or the way of reducing. */
static const uint64_t moduli[] = {1,
                                  2,
                                  5,
                                  17,
                                  257,
                                  65537,
                                  720720,
                                  1048577,
                                  998244353,
                                  1000000007,
                                  2147483647,
                                  3221225473,
                                  4294967296,
                                  4294967297,
                                  2748779069441,
                                  562932773552129,
                                  562949953421311,
                                  562949953421312,
                                  1125899437080577,
                                  2305843009213693951,
                                  9223372036854775808u,
                                  18446744069414584321u,
                                  UINT64_MAX};

/* Random, or the largest residue, or the largest in size when centred. */
static uint64_t *new_residues(uint64_t *seed, size_t count, uint64_t m) {
    uint64_t *words = memory_array(count, sizeof *words);
    const uint64_t kind = random_below(seed, 4);
    for (size_t i = 0; i < count; i++)
        words[i] = kind == 0 ? m - 1 : kind == 1 ? m / 2 : random_below(seed, m);
    return words;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define RESIDUES(name, seed, count, m)                                                             \
    SCOPED(scoped_memory_free) uint64_t *name = new_residues(seed, count, m)
/* NOLINTEND(bugprone-macro-parentheses) */

static uint64_t naive_coefficient(const uint64_t *a, size_t a_count, const uint64_t *b,
                                  size_t b_count, size_t k, const WordModulus *mod) {
    uint64_t sum = 0;
    for (size_t i = k < b_count ? 0 : k - b_count + 1; i <= k && i < a_count; i++)
        sum = word_add(sum, word_mul(a[i], b[k - i], mod), mod);
    return sum;
}

static uint64_t evaluate(const uint64_t *a, size_t count, uint64_t x, const WordModulus *mod) {
    uint64_t sum = 0;
    while (count-- > 0)
        sum = word_add(word_mul(sum, x, mod), a[count], mod);
    return sum;
}

/* A wrong coefficient changes the value at any unit. */
static void check_product(Context *context, uint64_t *seed, size_t a_count, size_t b_count,
                          uint64_t m) {
    const WordModulus mod = word_modulus(m);
    RESIDUES(a, seed, a_count, m);
    RESIDUES(other, seed, b_count, m);
    const uint64_t *b = a_count == b_count && random_below(seed, 2) ? a : other;
    const size_t count = a_count + b_count - 1;
    LOCAL_ARRAY(uint64_t, out, count);
    convolve_mod(context, out, a, a_count, b, b_count, &mod);
    uint64_t x, largest = 0;
    do
        x = random_below(seed, m);
    while (word_gcd(x, m) != 1);
    for (size_t i = 0; i < count; i++)
        largest = out[i] > largest ? out[i] : largest;
    cr_assert_lt(largest, m);
    cr_assert_eq(evaluate(out, count, x, &mod),
                 word_mul(evaluate(a, a_count, x, &mod), evaluate(b, b_count, x, &mod), &mod),
                 "%zu by %zu modulo %lu, avx2 %d", a_count, b_count, m, context->avx2);
}

Test(ntt, ranges_match_the_naive_product) {
    uint64_t seed = 1;
    for (int vector = 0; vector < 2; vector++) {
        PATH_CONTEXT(context, vector);
        for (size_t round = 0; round < test_rounds(700); round++) {
            const WordModulus mod = word_modulus(moduli[round % COUNT(moduli)]);
            const size_t a_count = 1 + random_below(&seed, 2u << random_below(&seed, 11));
            const size_t b_count = 1 + random_below(&seed, 32u << random_below(&seed, 5));
            const size_t first = round % 3 ? random_below(&seed, a_count + b_count + 2) : 0;
            const size_t count = random_below(&seed, a_count + b_count + 2);
            RESIDUES(a, &seed, a_count, mod.m);
            RESIDUES(b, &seed, b_count, mod.m);
            RESIDUES(out, &seed, count, UINT64_MAX);
            convolve_mod_range(context, out, first, count, a, a_count, b, b_count, &mod);
            size_t wrong = 0;
            for (size_t i = 0; i < count; i++)
                wrong += out[i] != naive_coefficient(a, a_count, b, b_count, first + i, &mod);
            cr_assert_eq(wrong, 0, "%zu by %zu from %zu for %zu modulo %lu, avx2 %d", a_count,
                         b_count, first, count, mod.m, vector);
        }
    }
}

Test(ntt, every_shape_of_length) {
    uint64_t seed = 2;
    for (int vector = 0; vector < 2; vector++) {
        PATH_CONTEXT(context, vector);
        for (size_t unit = 4; unit <= 1024; unit *= 2) {
            for (size_t rows = 17; rows <= 32; rows++) {
                const size_t length = rows * unit + random_below(&seed, 2);
                const size_t a_count = rows % 3 ? (length + 1) / 2 : length * 4 / 5;
                check_product(context, &seed, a_count, length + 1 - a_count,
                              moduli[random_below(&seed, COUNT(moduli))]);
            }
        }
    }
}

Test(ntt, long_products_on_several_threads) {
    uint64_t seed = 3;
    for (int vector = 0; vector < 2; vector++) {
        PATH_CONTEXT(context, vector);
        check_product(context, &seed, 1 << 17, 1 << 17, 1000000007);
        check_product(context, &seed, 350000, 320000, 998244353);
        check_product(context, &seed, 400000, 3000, 2305843009213693951);
        check_product(context, &seed, 131072, 131073, 65537); /* its last length as its own prime */
        check_product(context, &seed, 131073, 131073, 65537);
    }
}

/* With every coefficient at m - 1, the middle one of the product is terms * (m - 1)^2. */
static void check_largest_coefficient(Context *context, size_t terms, uint64_t m, size_t primes) {
    const WordModulus mod = word_modulus(m);
    const NttPlan plan = ntt_plan_cyclic(context, terms, terms, &mod);
    cr_assert_eq(plan.prime_count, primes, "%zu terms modulo %lu", terms, m);
    LOCAL_ARRAY(uint64_t, a, terms);
    for (size_t i = 0; i < terms; i++)
        a[i] = m - 1;
    LOCAL_SPECTRUM(spectrum, &plan);
    ntt_forward(&plan, spectrum, a, terms);
    ntt_convolve(&plan, a, terms - 1, 1, a, terms, spectrum);
    cr_assert_eq(a[0], terms % m);
}

Test(ntt, coefficients_at_the_limit_of_the_primes) {
    for (int vector = 0; vector < 2; vector++) {
        PATH_CONTEXT(context, vector);
        LOCAL_MPZ(product);
        mpz_set_ui(product, 1);
        for (size_t primes = 1; primes <= 3; primes++) {
            const unsigned bits = (unsigned[]){20, 44, 64}[primes - 1];
            const uint64_t m = UINT64_MAX >> (64 - bits);
            LOCAL_MPZ(limit);
            mpz_mul_ui(product, product, ntt_fixed_primes[primes - 1]);
            mpz_fdiv_q_ui(limit, product, m - 1);
            mpz_fdiv_q_ui(limit, limit, m - 1);
            check_largest_coefficient(context, mpz_get_ui(limit), m, primes);
            check_largest_coefficient(context, mpz_get_ui(limit) + 1, m, primes + 1);
        }
    }
}

Test(ntt, spectra_are_reused_and_added) {
    uint64_t seed = 4;
    for (size_t round = 0; round < test_rounds(4 * COUNT(moduli)); round++) {
        PATH_CONTEXT(context, round % 2);
        const bool cyclic = round % 4 < 2;
        const WordModulus mod = word_modulus(moduli[round / 4 % COUNT(moduli)]);
        const size_t wanted = 1 + random_below(&seed, 700);
        const NttPlan plan = (cyclic ? ntt_plan_cyclic : ntt_plan)(context, wanted, 4096, &mod);
        const size_t length = plan.length;
        cr_assert_geq(length, wanted);
        const size_t a_count = random_below(&seed, length + 1);
        const size_t b_count = cyclic || a_count == 0 ? length : length + 1 - a_count;
        RESIDUES(a, &seed, a_count, mod.m);
        RESIDUES(b, &seed, b_count, mod.m);
        LOCAL_SPECTRUM(x, &plan);
        LOCAL_SPECTRUM(y, &plan);
        LOCAL_SPECTRUM(sum, &plan);
        ntt_forward(&plan, x, a, a_count);
        ntt_forward(&plan, y, b, b_count);
        ntt_multiply(&plan, sum, x, y);
        ntt_multiply_add(&plan, sum, y, x);
        ntt_multiply_add(&plan, sum, x, y);
        const size_t first = random_below(&seed, length), count = length - first;
        LOCAL_ARRAY(uint64_t, thrice, count);
        LOCAL_ARRAY(uint64_t, once, count);
        ntt_inverse(&plan, thrice, first, count, sum);
        ntt_convolve(&plan, once, first, count, a, a_count, y);
        size_t wrong = 0;
        for (size_t i = 0; i < count; i++) {
            const uint64_t expected =
                word_add(naive_coefficient(a, a_count, b, b_count, first + i, &mod),
                         naive_coefficient(a, a_count, b, b_count, first + i + length, &mod), &mod);
            wrong += once[i] != expected || thrice[i] != word_mul(3, expected, &mod);
        }
        cr_assert_eq(wrong, 0, "length %zu modulo %lu, round %zu", length, mod.m, round);
    }
}

Test(ntt, a_modulus_with_roots_of_unity_is_its_own_prime) {
    LOCAL_CONTEXT(context);
    const uint64_t friendly[] = {998244353, 1004535809, 469762049, 167772161, 7340033, 998244353};
    for (size_t i = 0; i < COUNT(friendly); i++) {
        const WordModulus mod = word_modulus(friendly[i]);
        cr_assert_eq(ntt_plan(context, 3000000, 1500000, &mod).prime_count, 1);
    }
}

/* No test can hold 2^36 cells, but such a transform differs only in the roots that it uses. */
Test(ntt, roots_reach_the_longest_transform) {
    LOCAL_CONTEXT(context);
    const NttPlan plan = ntt_limb_plan(context, RADIX_BINARY, (size_t)1 << 36, (size_t)1 << 35);
    cr_assert_eq(plan.prime_count, NTT_MAX_PRIMES);
    for (size_t i = 0; i < NTT_MAX_PRIMES; i++) {
        const NttPrime *prime = ntt_prime(&plan, i);
        const WordModulus *mod = &prime->mod;
        for (size_t node = plan.length / 8 - 1; node > 0; node /= 2) {
            const uint64_t root = ntt_root(prime, &prime->forward, node);
            cr_assert_eq(word_mul(root, root, mod),
                         word_neg(ntt_root(prime, &prime->forward, node / 2), mod));
            cr_assert_eq(word_mul(root, ntt_root(prime, &prime->inverse, node), mod), 1);
        }
    }
}

/* Fills a leaf with doubles of either sign that are nearly `size` times the prime. */
static void fill_extreme_cells(NttCell *cells, uint64_t *seed, double size, uint64_t p) {
    for (size_t i = 0; i < NTT_LEAF; i++) {
        const double magnitude = floor(size * (double)p) - (double)random_below(seed, p >> 10);
        memcpy(&cells[i], &(double){random_below(seed, 2) ? magnitude : -magnitude}, sizeof *cells);
    }
}

static double cell_value(NttCell cell) {
    double value;
    memcpy(&value, &cell, sizeof value);
    return value;
}

static double largest_cell(const NttCell *cells, uint64_t p) {
    double largest = 0;
    for (size_t i = 0; i < NTT_LEAF; i++)
        largest = fmax(largest, fabs(cell_value(cells[i])));
    return largest / (double)p;
}

/* Real operands stay far from the bounds that the vector kernels are proved for, so start at them.
 * Reducing the operands first must then give the same residues. */
Test(ntt, vector_kernels_are_exact_at_their_bounds) {
    uint64_t seed = 5;
    LOCAL_CONTEXT(context);
    if (!context->avx2)
        cr_skip_test("this CPU has only the portable kernels");
    const NttPlan plan = ntt_limb_plan(context, RADIX_BINARY, NTT_LEAF, 1 << 30);
    const NttKernels *kernels = plan.kernels;
    LOCAL_ARRAY(NttCell, extreme, NTT_LEAF);
    LOCAL_ARRAY(NttCell, reduced, NTT_LEAF);
    for (size_t round = 0; round < test_rounds(240); round++) {
        const NttPrime *prime = ntt_prime(&plan, round % NTT_MAX_PRIMES);
        const uint64_t p = prime->mod.m;
        const size_t stage = round % 3;
        const NttCell *level[NTT_LEAF_LEVELS];
        for (size_t depth = 0; depth < NTT_LEAF_LEVELS; depth++)
            level[depth] = prime->forward.table + random_below(&seed, 513 - (1u << depth));
        fill_extreme_cells(extreme, &seed, stage == 2 ? 1.8 : 2.1, p);
        kernels->scale(prime, reduced, extreme, 1, NTT_LEAF);
        for (int which = 0; which < 2; which++) {
            NttCell *cells = which ? extreme : reduced;
            if (stage == 1)
                kernels->multiply(prime, cells, cells, cells, prime->forward.table, NTT_LEAF,
                                  false);
            else
                (stage ? kernels->inverse_leaf : kernels->forward_leaf)(prime, cells, NTT_LEAF,
                                                                        level);
        }
        cr_assert_leq(largest_cell(extreme, p), stage == 0 ? 2.1 : 1.8);
        size_t wrong = 0;
        for (size_t i = 0; i < NTT_LEAF; i++)
            wrong += fmod(cell_value(extreme[i]) - cell_value(reduced[i]), (double)p) != 0;
        cr_assert_eq(wrong, 0, "round %zu", round);
    }
}

Test(ntt, lengths_have_no_cliffs) {
    for (size_t wanted = 2000; wanted < (size_t)1 << 36; wanted += wanted / 50) {
        const size_t length = ntt_length(wanted, NTT_MAX_SEGMENTS);
        cr_assert(length >= wanted && length < wanted + wanted / 4, "%zu for %zu", length, wanted);
    }
}

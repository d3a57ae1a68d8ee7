/* The kernels for matrices of words, against plain loops and exact integers. */
#include "unit/support.h"

#include "base/scoped.h"
#include "exact/permanent.h"
#include "modular/word_matrix.h"

static const uint64_t moduli[] = {2,         3,          12,           65536,
                                  720720,    998244353,  1000000007,   INT32_MAX,
                                  1UL << 31, 1UL << 32,  2147483659,   1000000000000000000,
                                  1UL << 63, UINT64_MAX, -UINT64_C(59)};
enum { MODULUS_COUNT = sizeof moduli / sizeof *moduli };

/* Kind 0 is uniform, 1 and 2 give the largest products of either sign, and 3 has few units. */
static void fill(WordMatrix a, const WordModulus *mod, unsigned kind, uint64_t *seed) {
    for (size_t i = 0; i < a.rows * a.columns; i++) {
        const uint64_t word = random_below(seed, mod->m);
        a.entries[i] = kind == 0   ? word
                       : kind == 1 ? mod->m / 2
                       : kind == 2 ? (mod->m > 1UL << 31 ? mod->m - 1 : (mod->m / 2 + 1) % mod->m)
                                   : word_mul(word, random_below(seed, 3) * 30 % mod->m, mod);
    }
}

static void check_product(Context *context, const WordModulus *mod, const size_t size[3],
                          uint64_t *seed) {
    LOCAL_WORD_MATRIX(a, size[0], size[1]);
    LOCAL_WORD_MATRIX(b, size[1], size[2]);
    LOCAL_WORD_MATRIX(sum, size[0], size[2]);
    LOCAL_WORD_MATRIX(wanted, size[0], size[2]);
    fill(a, mod, (unsigned)random_below(seed, 3), seed);
    fill(b, mod, (unsigned)random_below(seed, 3), seed);
    fill(sum, mod, 0, seed);
    const bool subtracts = random_below(seed, 2);
    for (size_t i = 0; i < a.rows; i++) {
        for (size_t j = 0; j < b.columns; j++) {
            uint64_t entry = word_row(sum, i)[j];
            for (size_t k = 0; k < a.columns; k++)
                entry = (subtracts ? word_sub : word_add)(
                    entry, word_mul(word_row(a, i)[k], word_row(b, k)[j], mod), mod);
            word_row(wanted, i)[j] = entry;
        }
    }
    cr_assert_eq(word_matrix_add_product(context, mod, sum, a, b, subtracts), STATUS_OK);
    cr_assert(memcmp(sum.entries, wanted.entries, 8 * size[0] * size[2]) == 0,
              "%zu x %zu x %zu modulo %lu", size[0], size[1], size[2], mod->m);
}

Test(word_matrix, products_match_plain_loops) {
    LOCAL_CONTEXT(context);
    const bool has_avx2 = context->avx2;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(600); round++) {
        const WordModulus mod = word_modulus(moduli[round % MODULUS_COUNT]);
        const size_t size[] = {1 + random_below(&seed, round % 7 ? 14 : 200),
                               1 + random_below(&seed, round % 4 ? 70 : 1100),
                               1 + random_below(&seed, 18)};
        context->avx2 = has_avx2 && round % 11 != 0;
        check_product(context, &mod, size, &seed);
    }
    const WordModulus on_threads = word_modulus(998244353);
    context->avx2 = has_avx2;
    context->threads = 2;
    check_product(context, &on_threads, (size_t[]){200, 520, 130}, &seed);
}

/* By Euclid's algorithm on rows. Spoils a. */
static uint64_t plain_determinant(WordMatrix a, const WordModulus *mod) {
    uint64_t product = 1;
    for (size_t k = 0; k < a.rows; k++) {
        uint64_t *top = word_row(a, k);
        for (size_t i = k + 1; i < a.rows; i++) {
            for (uint64_t *row = word_row(a, i); row[k] != 0; product = word_neg(product, mod)) {
                const uint64_t quotient = top[k] / row[k];
                for (size_t j = k; j < a.rows; j++) {
                    const uint64_t rest = word_sub(top[j], word_mul(quotient, row[j], mod), mod);
                    top[j] = row[j];
                    row[j] = rest;
                }
            }
        }
        product = word_mul(product, top[k], mod);
    }
    return product;
}

Test(word_matrix, determinants_need_no_prime) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 2;
    size_t nonzero = 0;
    for (size_t round = 0; round < test_rounds(300); round++) {
        const WordModulus mod = word_modulus(moduli[round % MODULUS_COUNT]);
        const size_t n = 1 + random_below(&seed, round % 4 ? 12 : 45);
        const uint64_t x = round % 2 ? 0 : random_below(&seed, mod.m);
        LOCAL_WORD_MATRIX(a, n, n);
        LOCAL_WORD_MATRIX(shifted, n, n);
        LOCAL_WORD_MATRIX(copy, n, n);
        LOCAL_ARRAY(uint64_t, terms, n + 1);
        fill(a, &mod, 3 * (unsigned)random_below(&seed, 2), &seed);
        for (size_t i = 0; i < n * n; i++)
            copy.entries[i] = shifted.entries[i] =
                word_sub(i % (n + 1) == 0 ? x : 0, a.entries[i], &mod);
        const uint64_t wanted = plain_determinant(copy, &mod);
        uint64_t found, value = 0;
        cr_assert_eq(word_matrix_determinant(context, &mod, shifted, &found), STATUS_OK);
        cr_assert_eq(word_matrix_characteristic(context, &mod, a, terms), STATUS_OK);
        for (size_t i = n + 1; i-- > 0;)
            value = word_add(word_mul(value, x, &mod), terms[i], &mod);
        cr_assert(found == wanted && value == wanted, "%zu rows modulo %lu", n, mod.m);
        nonzero += wanted != 0;
    }
    cr_assert_gt(nonzero, test_rounds(300) / 3);
}

/* By the ways to match each set of columns with as many first rows. */
static void plain_permanent(mpz_ptr out, mpz_t *entries, size_t n) {
    const size_t sets = (size_t)1 << n;
    LOCAL_ARRAY(mpz_t, ways, sets);
    mpz_init_set_ui(ways[0], 1);
    for (size_t set = 1; set < sets; set++) {
        mpz_init(ways[set]);
        for (size_t j = 0; j < n; j++)
            if (set >> j & 1)
                mpz_addmul(ways[set], ways[set ^ (size_t)1 << j],
                           entries[((size_t)__builtin_popcountll(set) - 1) * n + j]);
    }
    mpz_set(out, ways[sets - 1]);
    for (size_t set = 0; set < sets; set++)
        mpz_clear(ways[set]);
}

Test(word_matrix, permanents_match_a_table_of_matchings) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(75); round++) {
        const size_t n = 1 + round % 15;
        const unsigned bits = (unsigned[]){1, 2, 3, 30, 63}[round / 15 % 5];
        mpz_t entries[15 * 15];
        for (size_t i = 0; i < n * n; i++)
            mpz_init_set_si(entries[i], (long)random_below(&seed, 1UL << bits) -
                                            (bits > 1 ? 1L << (bits - 1) : 0));
        LOCAL_MPZ(found);
        LOCAL_MPZ(wanted);
        plain_permanent(wanted, entries, n);
        cr_assert_eq(integer_permanent(context, found, entries, n), STATUS_OK);
        cr_assert(mpz_cmp(found, wanted) == 0, "%zu rows of %u bits", n, bits);
        for (size_t i = 0; i < n * n; i++)
            mpz_clear(entries[i]);
    }
}

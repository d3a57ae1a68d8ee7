/* Counts that come down to binomial coefficients and powers. */
#include "approx/interval.h"
#include "builtin/counting.h"
#include "builtin/symbolic_call.h"
#include "domain/total.h"
#include "exact/count_sizes.h"
#include "exact/factorial.h"
#include "exact/neighbours.h"
#include "exact/shapes.h"
#include "modular/shapes.h"

#include <math.h>

/* Below this, one binomial is quicker than a sieve. */
enum { SIEVED_FROM = 10000 };

static double multinomial_bits(const Call *call) {
    double total = 0, bits = 0;
    for (size_t i = 0; i < call->count; i++) {
        const double part = call_double(call, i);
        if (isinf(part + total) && fmin(part, total) > 0)
            bits += fmin(part, total) * fmax(value_bits(call->arguments[i]), 1024);
        else
            bits += selection_bits(total, part);
        total += part;
    }
    return bits;
}

static double argument_total(const Call *call, double *largest) {
    double total = *largest = 0;
    for (size_t i = 0; i < call->count; i++) {
        total += call_double(call, i);
        *largest = fmax(*largest, call_double(call, i));
    }
    return total;
}

static bool multinomial_is_sieved(const Call *call) {
    double largest;
    const double total = argument_total(call, &largest);
    return total >= SIEVED_FROM && total < 0x1p53 && largest < 0.9 * total;
}

static Status multinomial_exact(const Call *call, Value *out) {
    if (!multinomial_is_sieved(call))
        return STATUS_UNABLE;
    LOCAL_ARRAY(FactorialPower, terms, call->count + 1);
    terms[0].exponent = 1;
    for (size_t i = 0; i < call->count; i++) {
        terms[i + 1] = (FactorialPower){(uint64_t)call->arguments[i].word, -1};
        terms[0].n += terms[i + 1].n;
    }
    LOCAL_MPZ(count);
    TRY(big_factorial_ratio(call->context, count, terms, call->count + 1));
    *out = value_take_mpz(count);
    return STATUS_OK;
}

static Status multinomial_any(const Call *call, Value *out) {
    if (call->domain->key.kind == DOMAIN_EXACT && multinomial_is_sieved(call))
        return STATUS_UNABLE;
    SCOPED(total_clear) Total product;
    total_start(&product, call->context, call->domain, TOTAL_PRODUCT);
    LOCAL_MPZ(total);
    for (size_t i = 0; i < call->count; i++) {
        mpz_add(total, total, ARGUMENT_MPZ(call, i));
        LOCAL_VALUE(top);
        LOCAL_VALUE(binomial);
        top = value_from_mpz(total);
        TRY(builtin_call(call->context, call->domain, "binom", (Value[]){top, call->arguments[i]},
                         2, &binomial));
        TRY(total_visit(&product, binomial));
    }
    return total_finish(&product, out);
}

/** multinomial(k...)
 * keywords: anagrams, MISSISSIPPI, rearrangements of a word
 * topic: counting
 * summary: the number of distinct orders of a multiset
 * see: binom multichoose permutations
 *
 * (k1 + k2 + ...)!/(k1! k2! ...): the words with k1 copies of one letter, k2 of another, and so on.
 * Give the counts as arguments or as one list, and do not give their total. None may be negative.
 * OEIS A036038.
 *
 * A large exact value is built from its prime factors. Under `mod` and `approx` it is a product of
 * binomials, and reaches as far as `binom` does.
 *
 * > multinomial(1, 4, 4, 2)
 * 34650
 * > multinomial([1e6, 1e6, 1e6]) mod 1e9+7
 * 140335347
 */
const Builtin builtin_multinomial = {.signature = "n*",
                                     .bits = multinomial_bits,
                                     .exact = multinomial_exact,
                                     .any = multinomial_any};

/** multichoose(n, k)
 * keywords: stars and bars, balls in boxes, combinations with repetition
 * topic: counting
 * summary: the number of ways to choose k of n things with repetition
 * see: choose multisets multinomial
 *
 * binom(n + k - 1, k), the "stars and bars" count: multisets of size k from n kinds, or solutions of
 * x1 + ... + xn = k in integers >= 0. It is 0 for k < 0, and `multichoose(0, 0)` is 1. OEIS A059481.
 *
 * It costs what `binom` does.
 *
 * > multichoose(5, 100)
 * 4598126
 */
const Builtin builtin_multichoose = {.signature = "nz",
                                     .symbolic = symbolic_by_formula,
                                     .formula = "multichoose(n, k) = binom(n + k - 1, k)"};

/* Of the whole row. */
static double pascal_bits(const Call *call) {
    return pow(call_double(call, 0), 2) / (2 * M_LN2);
}

static Status pascal_exact(const Call *call, Value *out) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    TRY(list_afford(call->context, (double)n + 1));
    LOCAL_VALUE(row);
    row = list_new((size_t)n + 1);
    LOCAL_MPZ(entry);
    mpz_set_ui(entry, 1);
    for (uint64_t k = 0; 2 * k <= (uint64_t)n; k++) {
        list_push(row, value_from_mpz(entry));
        mpz_mul_ui(entry, entry, (uint64_t)n - k);
        mpz_divexact_ui(entry, entry, k + 1);
        if (k % 1024 == 1023)
            TRY(context_progress(call->context, "row", 2 * (double)k, (double)n));
    }
    for (size_t k = ((size_t)n + 1) / 2; k-- > 0;)
        list_push(row, value_retain(list_at(value_list(row), k)));
    *out = value_take(&row);
    return STATUS_OK;
}

/** pascal(n)
 * topic: counting
 * summary: row n of Pascal's triangle
 * see: binom
 *
 * The list of binom(n, k) for k from 0 to n. The top row is number 0. OEIS A007318.
 *
 * Each entry comes from the one before, in time linear in its length. Under `mod` no entry is built,
 * and rows of a million are quick.
 *
 * > pascal(4)
 * [1, 4, 6, 4, 1]
 * > pascal(9) mod 3
 * [1, 0, 0, 0, 0, 0, 0, 0, 0, 1]
 */
const Builtin builtin_pascal = {.signature = "n",
                                .bits = pascal_bits,
                                .exact = pascal_exact,
                                .formula = "pascal(n) = [binom(n, k) for k in 0..n]"};

static double catalan_bits(const Call *call) {
    const double n = call_double(call, 0);
    return n < 2 || isinf(n) ? n : 2 * n - 1.5 * log2(n);
}

static Status big_catalan(Context *context, mpz_ptr out, uint64_t n) {
    TRY(shared_quotient(context, out, (Quotient){2 * n, n, n}));
    mpz_divexact_ui(out, out, n + 1);
    return STATUS_OK;
}

static Status catalan_exact(const Call *call, Value *out) {
    return count_exactly(call, big_catalan, out);
}

static Status catalan_decimal(const Call *call, Text *text) {
    int64_t word;
    TRY(call_word(call, 0, &word));
    const uint64_t n = (uint64_t)word;
    return factorial_ratio_decimal(call->context, text,
                                   (FactorialPower[]){{2 * n, 1}, {n, -1}, {n + 1, -1}}, 3);
}

/** catalan(n)
 * elsewhere: CatalanNumber
 * keywords: binary trees, triangulations, parentheses, Dyck paths
 * topic: counting
 * summary: the number of ways to match n pairs of brackets
 * see: narayana ballot motzkin schroeder dyckwords
 *
 * binom(2n, n)/(n + 1), for n >= 0. It also counts the binary trees with n nodes and the
 * triangulations of a polygon with n + 2 sides. OEIS A000108.
 *
 * It costs what `binom` does, exactly, under `mod` for any modulus, and under `approx`.
 *
 * > [catalan(n) for n in 0..7]
 * [1, 1, 2, 5, 14, 42, 132, 429]
 * > catalan(1e7) mod 1e9+7
 * 39443745
 * > catalan(-1)
 * ! 3 negative
 */
const Builtin builtin_catalan = {.signature = "N",
                                 .bits = catalan_bits,
                                 .exact = catalan_exact,
                                 .formula = "catalan(n) = binom(2n, n)/(n + 1)",
                                 .decimal = catalan_decimal};

/** narayana(n, k)
 * topic: counting
 * summary: the number of Dyck paths with n pairs and k peaks
 * see: catalan dyckwords
 *
 * binom(n, k) binom(n, k - 1)/n. Over k = 1..n they add up to `catalan(n)`. It is 0 for any other k,
 * but `narayana(0, 0)` is 1, for the empty path. OEIS A001263.
 *
 * It costs two binomials.
 *
 * > [narayana(5, k) for k in 1..5]
 * [1, 10, 20, 10, 1]
 */
const Builtin builtin_narayana = {
    .signature = "nz",
    .formula = "narayana(n, k) = if n == k then 1 else if k < 1 or k > n then 0 "
               "else binom(n, k)*binom(n, k - 1)/n"};

/** ballot(a, b)
 * keywords: Bertrand
 * topic: counting
 * summary: the orders of a and b votes in which the first side never trails
 * see: catalan binom
 *
 * binom(a + b, b) (a + 1 - b)/(a + 1), and 0 if b > a. Ties along the way are allowed, so
 * `ballot(n, n)` is `catalan(n)`. For Bertrand's problem, where the first side must always be
 * strictly ahead, use `ballot(a - 1, b)`. OEIS A009766.
 *
 * It costs what `binom` does.
 *
 * > ballot(5, 3)
 * 28
 */
const Builtin builtin_ballot = {
    .signature = "nn",
    .formula = "ballot(a, b) = if b > a then 0 else binom(a + b, b)*(a + 1 - b)/(a + 1)"};

/** lah(n, k)
 * topic: counting
 * summary: the number of ways to split n things into k ordered lists
 * see: stirling1 stirling2
 *
 * The unsigned Lah number binom(n - 1, k - 1) n!/k!. The lists are not empty, and their own order does
 * not count. It is 0 unless 1 <= k <= n, but `lah(0, 0)` is 1. OEIS A105278; the signed numbers,
 * A008297, are (-1)^n times these.
 *
 * It costs a binomial and a falling factorial.
 *
 * > [lah(5, k) for k in 1..5]
 * [120, 240, 120, 20, 1]
 */
const Builtin builtin_lah = {.signature = "nz",
                             .formula =
                                 "lah(n, k) = if n == k then 1 else if k < 1 or k > n then 0 "
                                 "else binom(n - 1, k - 1)*falling(n, n - k)"};

/** necklaces(n, k)
 * keywords: Polya, Burnside, cyclic, colourings, colorings
 * topic: counting
 * summary: the number of rings of n beads in k colours, up to rotation
 * see: bracelets lyndon phi
 *
 * By Burnside's lemma, the sum of phi(d) k^(n/d) over the divisors d of n, divided by n. Not every
 * colour need appear. `necklaces(0, k)` is 1. OEIS A075195, and A000031 for two colours.
 *
 * It factors n and takes a power for each divisor, so under `mod` and `approx` n may pass 10^18.
 *
 * > necklaces(6, 2)
 * 14
 * > necklaces(1e6, 1e6) mod 1e9+7
 * 905621449
 */
const Builtin builtin_necklaces = {
    .signature = "nN",
    .symbolic = symbolic_by_formula,
    .formula =
        "necklaces(n, k) = if n == 0 then 1 else sum(phi(d)*k^(n/d) for d in divisors(n))/n"};

/** bracelets(n, k)
 * keywords: Polya, Burnside, dihedral
 * topic: counting
 * summary: the number of rings of n beads in k colours, up to rotation and reflection
 * see: necklaces lyndon
 *
 * Like `necklaces`, but a ring that is turned over stays the same. `bracelets(0, k)` is 1.
 * OEIS A081720, and A000029 for two colours.
 *
 * It costs what `necklaces` does.
 *
 * > bracelets(6, 2)
 * 13
 */
const Builtin builtin_bracelets = {
    .signature = "nN",
    .symbolic = symbolic_by_formula,
    .formula = "bracelets(n, k) = if n == 0 then 1 "
               "else (2*necklaces(n, k) + k^((n + 1)//2) + k^(n//2 + 1))/4"};

/** lyndon(n, k)
 * keywords: irreducible polynomials, aperiodic necklaces
 * topic: counting
 * summary: the number of Lyndon words of length n on k letters
 * see: necklaces mu
 *
 * The necklaces with no rotational symmetry: the sum of mu(d) k^(n/d) over the divisors d of n,
 * divided by n. For a prime power k it is also the number of monic irreducible polynomials of degree
 * n over GF(k). `lyndon(0, k)` is 1, as in the OEIS: A074650, and A001037 for two letters.
 *
 * It costs what `necklaces` does.
 *
 * > [lyndon(n, 2) for n in 1..8]
 * [2, 1, 2, 3, 6, 9, 18, 30]
 */
const Builtin builtin_lyndon = {
    .signature = "nN",
    .symbolic = symbolic_by_formula,
    .formula = "lyndon(n, k) = if n == 0 then 1 "
               "else sum(mu(d)*k^(n/d) for d in divisors(n) if issquarefree(d))/n"};

static Status tableaux_check(const Call *call) {
    for (size_t i = 1; i < call->count; i++)
        if (value_compare_rationals(call->arguments[i - 1], call->arguments[i]) < 0)
            return CALL_FAIL(call, STATUS_UNDEFINED,
                             "no row may be longer than the one before, but %s follows %s",
                             BRIEF(call->arguments[i]), BRIEF(call->arguments[i - 1]));
    return STATUS_OK;
}

/* The squares of all such counts add up to n!. */
static double tableaux_bits(const Call *call) {
    double largest;
    return fmin(multinomial_bits(call), arrangement_bits(0, argument_total(call, &largest)) / 2);
}

/* Unable for a few long rows, which suit the formula. */
static Status tableaux_powers(const Call *call, WordPower **powers, size_t *count) {
    double largest;
    if (argument_total(call, &largest) > fmin(200 * pow((double)call->count, 2), 0x1p53))
        return STATUS_UNABLE;
    LOCAL_ARRAY(uint64_t, rows, call->count + 1);
    size_t height = 0;
    for (; height < call->count && call->arguments[height].word > 0; height++)
        rows[height] = (uint64_t)call->arguments[height].word;
    return tableaux_factors(call->context, rows, height, powers, count);
}

static Status tableaux_exact(const Call *call, Value *out) {
    SCOPED(scoped_memory_free) WordPower *powers = NULL;
    size_t count;
    TRY(tableaux_powers(call, &powers, &count));
    LOCAL_MPZ(product);
    TRY(product_of_powers(call->context, product, powers, count));
    *out = value_take_mpz(product);
    return STATUS_OK;
}

static Status tableaux_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    SCOPED(scoped_memory_free) WordPower *powers = NULL;
    size_t count;
    TRY(tableaux_powers(call, &powers, &count));
    return powers_mod(call->context, modulus, powers, count, residue);
}

static Status tableaux_approx(const Call *call, Interval *out) {
    SCOPED(scoped_memory_free) WordPower *powers = NULL;
    size_t count;
    TRY(tableaux_powers(call, &powers, &count));
    LOCAL_INTERVAL(power, interval_precision(out) + 64);
    LOCAL_INTERVAL(product, interval_precision(out) + 64);
    interval_set_si(product, 1);
    for (size_t i = 0; i < count; i++) {
        interval_set_ui(power, powers[i].base);
        interval_pow_ui(power, power, powers[i].exponent);
        interval_mul(product, product, power);
        if (i % 1024 == 1023)
            TRY(context_progress(call->context, "primes", (double)i, (double)count));
    }
    interval_set(out, product);
    return STATUS_OK;
}

/** tableaux(shape)
 * keywords: hook length formula
 * topic: counting
 * summary: the number of standard Young tableaux of a shape
 * see: intpartitions involutions catalan
 *
 * The ways to fill rows of the given lengths with 1..n so that every row and every column rises. It
 * is also the dimension of the matching irreducible representation of the symmetric group. Give the
 * lengths, longest first, as one list or as arguments. The empty shape has one. OEIS A117506.
 *
 * The hook length formula is taken prime by prime, in time linear in n. A shape of a few long rows
 * uses Frobenius's formula instead, and reaches as far as `multinomial` does.
 *
 * > tableaux([4, 2, 1])
 * 35
 * > tableaux([1, 2])
 * ! 3 longer
 */
const Builtin builtin_tableaux = {
    .signature = "n*",
    .check = tableaux_check,
    .bits = tableaux_bits,
    .exact = tableaux_exact,
    .mod = tableaux_mod,
    .approx = tableaux_approx,
    .formula = "tableaux(L) = multinomial(L)*"
               "prod(L[i] - L[j] + j - i for j in 0..len(L) - 1 for i in 0..j - 1)/"
               "prod(L[i] + j - i for j in 0..len(L) - 1 for i in 0..j - 1)"};

/* The numbers of alternating permutations, whose exponential generating function is sec x + tan x. */
#include "approx/factorials.h"
#include "builtin/counting.h"
#include "modular/factorial_table.h"
#include "modular/residue_table.h"
#include "primes/sieve.h"

#include <math.h>

enum { LAST_WORD_ZIGZAG = 23 };

static double zigzag_bits(const Call *call) {
    const double n = call_double(call, 0);
    return n < 1e300 ? 2 + (n + 1) * log2(2 / M_PI * (n + 1) / M_E) : n;
}

/* Seidel's triangle: each row is the partial sums of the last, taken backwards. */
static int64_t small_zigzag(size_t n) {
    int64_t rows[2][LAST_WORD_ZIGZAG + 1] = {{1}};
    for (size_t i = 1; i <= n; i++) {
        rows[i % 2][0] = 0;
        for (size_t k = 1; k <= i; k++)
            rows[i % 2][k] = rows[i % 2][k - 1] + rows[1 - i % 2][i - k];
    }
    return rows[n % 2][n];
}

/* With s = n + 1 it is 2 n! (2/pi)^s times the sum of (-1)^(js) / (2j + 1)^s, which is a product over
 * the odd primes. Those past `last` change it by less than the sum of k^-s from there on, which is
 * below last^-n. */
static Status zigzag_approx(const Call *call, Interval *out) {
    mpz_srcptr n = ARGUMENT_MPZ(call, 0);
    const double size = call_double(call, 0);
    const mpfr_prec_t precision = interval_precision(out) + (mpfr_prec_t)integer_bits(n) + 24;
    const double last = ceil(exp2((double)precision / size)) + 1;
    if (size <= LAST_WORD_ZIGZAG || last > size + 1000)
        return STATUS_UNABLE;
    const double products = 40 + 4 * sieve_count_bound(last) + 2 * integer_bits(n);
    TRY(context_afford(call->context,
                       (Cost){.seconds = products * multiplication_seconds((double)precision)}));
    LOCAL_MPZ(s);
    LOCAL_INTERVAL(divisor, precision);
    LOCAL_INTERVAL(part, precision);
    mpz_add_ui(s, n, 1);
    interval_pi(divisor);
    interval_shift(divisor, divisor, -1);
    interval_pow_z(divisor, divisor, s);
    LOCAL_SIEVE(sieve, 3, (uint64_t)last);
    for (uint64_t p; (p = sieve_next(&sieve));) {
        LOCAL_INTERVAL(power,
                       (mpfr_prec_t)fmax((double)precision - size * log2((double)p), 0) + 64);
        LOCAL_INTERVAL(share, interval_precision(power));
        interval_set_ui(power, p);
        interval_pow_z(power, power, s);
        interval_set(share, divisor);
        interval_div(share, share, power);
        (p % 4 == 3 && mpz_odd_p(s) ? interval_add : interval_sub)(divisor, divisor, share);
        TRY(context_progress(call->context, "Euler's product", (double)p, last));
    }
    interval_shift(part, divisor, 2 - precision);
    interval_add_error(divisor, part);
    TRY(interval_factorial_z(call->context, part, n));
    interval_shift(part, part, 1);
    interval_div(out, part, divisor);
    return STATUS_OK;
}

static Status zigzag_exact(const Call *call, Value *out) {
    if (call_double(call, 0) <= LAST_WORD_ZIGZAG)
        return give_word(out, small_zigzag((size_t)call->arguments[0].word));
    MPFR_SCOPE(call->context);
    LOCAL_INTERVAL(enclosure, (mpfr_prec_t)zigzag_bits(call) + 16);
    LOCAL_MPZ(count);
    TRY(zigzag_approx(call, enclosure));
    if (!interval_get_unique_z(count, enclosure))
        return STATUS_UNABLE;
    *out = value_take_mpz(count);
    return STATUS_OK;
}

/* (1 + sin x) / cos x */
static Status fill_residues(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    const FactorialTable *table;
    TRY(factorial_table(context, z->modulus, count - 1, &table));
    LOCAL_RESIDUES(z, sine, count);
    LOCAL_RESIDUES(z, cosine, count);
    for (size_t i = 0; i < count; i++)
        (i % 2 ? sine : cosine)[i] =
            i % 4 < 2 ? table->inverses[i] : word_neg(table->inverses[i], &z->word);
    sine[0] = 1;
    TRY(poly_divide(zmod_poly(z, terms, count), zmod_poly(z, sine, count),
                    zmod_poly(z, cosine, count)));
    for (size_t i = 0; i < count; i++)
        terms[i] = word_mul(terms[i], table->factorials[i], &z->word);
    return STATUS_OK;
}

static Cost residues_cost(Context *context, Modulus *modulus, double count) {
    return zmod_poly_cost(context, modulus, count, 3);
}

static double lone_seconds(Context *context, Modulus *modulus, double n) {
    return residues_cost(context, modulus, n + 1).seconds;
}

static Status lone_residue(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    if (!mpz_fits_slong_p(n) || !is_rough_word(context, modulus, mpz_get_d(n)))
        return STATUS_UNABLE;
    const size_t count = mpz_get_ui(n) + 1;
    TRY(context_afford(context, residues_cost(context, modulus, (double)count)));
    LOCAL_ZMOD(z, context, modulus);
    LOCAL_RESIDUES(z, terms, count);
    TRY(fill_residues(context, z, terms, count));
    mpz_set_ui(residue, terms[count - 1]);
    return STATUS_OK;
}

static Status zigzag_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    static const ResidueSequence residues = {RESIDUE_TABLE_CACHE, lone_residue,  lone_seconds,
                                             fill_residues,       residues_cost, NULL};
    return tabled_residue(call->context, &residues, modulus, ARGUMENT_MPZ(call, 0), residue);
}

/** zigzag(n)
 * keywords: alternating permutations, Euler numbers
 * topic: counting
 * summary: the number of permutations of n things that go up, down, up, down, ...
 * see: eulerian bernoulli
 *
 * The coefficient of x^n/n! in sec x + tan x. For even n these are the Euler numbers without their
 * signs, and for odd n the tangent numbers. OEIS A000111.
 *
 * The exact value comes from a product over the primes, and n = 10^4 takes a fraction of a second.
 * Modulo a word with no prime up to n it is a quotient of series, which calls share, and 10^6 is as
 * quick; any other modulus takes the exact value. `approx` takes any n.
 *
 * > [zigzag(n) for n in 0..10]
 * [1, 1, 1, 2, 5, 16, 61, 272, 1385, 7936, 50521]
 */
const Builtin builtin_zigzag = {.signature = "n",
                                .bits = zigzag_bits,
                                .exact = zigzag_exact,
                                .mod = zigzag_mod,
                                .approx = zigzag_approx};

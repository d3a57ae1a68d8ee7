#include "exact/partitions.h"

#include "exact/count_sizes.h"
#include "exact/rademacher.h"
#include "exact/term_table.h"
#include "kernel/tuning.h"
#include "kernel/word.h"
#include "modular/partitions.h"

#include <math.h>

static void append_partitions(TermTable *table, size_t n) {
    mpz_t *terms = table->terms.items;
    mpz_set_ui(terms[n], n == 0);
    for (uint64_t i = 1; pentagonal(i) <= n; i++)
        (pentagonal_sign(i) < 0 ? mpz_add : mpz_sub)(terms[n], terms[n], terms[n - pentagonal(i)]);
}

static double pentagonal_count(double n) {
    return 1.7 * sqrt(n);
}

Status big_partitions(Context *context, mpz_ptr out, uint64_t n) {
    static const TabledSequence partitions = {TERM_TABLE_CACHE,      partition_bits,
                                              rademacher_partitions, rademacher_seconds,
                                              append_partitions,     pentagonal_count};
    return tabled_term(context, &partitions, out, n);
}

/* The count is its own residue modulo a number that is sure to be larger. */
Status big_bounded_partitions(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k) {
    if (mpz_cmp_ui(n, k) <= 0)
        return big_partitions(context, out, mpz_get_ui(n));
    const double bits = isinf(rough_value(n)) ? (double)k * (double)mpz_sizeinbase(n, 2)
                                              : bounded_partition_bits(mpz_get_d(n), (double)k);
    TRY(context_afford(context, (Cost){.bits = bits}));
    LOCAL_MPZ(bound);
    /* Few different moduli, so that a loop finds its table again. */
    const uint64_t limbs = (uint64_t)(bits + 2) / 64 + 1;
    mpz_setbit(bound, 64 * (limbs <= 16 ? UINT64_C(1) << word_bit_length(limbs - 1) : limbs));
    mpz_sub_ui(bound, bound, 1);
    LOCAL_MODULUS(modulus, modulus_acquire(context, bound));
    return bounded_partitions_mod(context, modulus, n, k, out);
}

double distinct_partition_bits(double n) {
    return partition_bits(n / 2);
}

double distinct_partition_seconds(const Context *context, double n) {
    return 0.9 * sqrt(n) * rademacher_seconds(context, n);
}

/* The generating function is that of all partitions times Euler's product at x^2. */
Status lone_distinct_partitions(Context *context, mpz_ptr out, uint64_t n) {
    const double x = (double)n;
    TRY(context_afford(context, (Cost){.bits = distinct_partition_bits(x),
                                       .seconds = distinct_partition_seconds(context, x)}));
    LOCAL_MPZ(term);
    mpz_set_ui(out, 0);
    for (uint64_t i = 0; 2 * pentagonal(i) <= n; i++) {
        /* They are too far apart for a table of all partition numbers to pay. */
        const uint64_t rest = n - 2 * pentagonal(i);
        TRY((rest < RADEMACHER_FROM ? big_partitions : rademacher_partitions)(context, term, rest));
        (pentagonal_sign(i) > 0 ? mpz_add : mpz_sub)(out, out, term);
        if (n > 10000)
            TRY(context_progress(context, "partitions", (double)i, 1.16 * sqrt(x)));
    }
    NOTE_METHOD(context, "a pentagonal sum of partition numbers");
    return STATUS_OK;
}

/* Times 1 - 2x + 2x^4 - 2x^9 + ..., the generating function is Euler's product (Gauss). */
static void append_distinct(TermTable *table, size_t n) {
    mpz_t *terms = table->terms.items;
    for (uint64_t j = 1; j * j <= n; j++)
        (j % 2 ? mpz_add : mpz_sub)(terms[n], terms[n], terms[n - j * j]);
    mpz_mul_2exp(terms[n], terms[n], 1);
    const uint64_t root = word_isqrt(24 * n + 1);
    if (root * root == 24 * n + 1)
        ((root + 1) / 6 % 2 ? mpz_sub_ui : mpz_add_ui)(terms[n], terms[n], 1);
}

Status big_distinct_partitions(Context *context, mpz_ptr out, uint64_t n) {
    static const TabledSequence distinct = {TERM_TABLE_CACHE,         distinct_partition_bits,
                                            lone_distinct_partitions, distinct_partition_seconds,
                                            append_distinct,          sqrt};
    return tabled_term(context, &distinct, out, n);
}

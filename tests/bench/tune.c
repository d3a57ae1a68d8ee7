/* Measures the figures of kernel/tuning.h on this machine, and prints them beside the present ones.
 * A crossover is found by timing a job at rising sizes with the method forced off and forced on. */
#define TUNABLE
#include "kernel/tuning.c" /* NOLINT(bugprone-suspicious-include): it replaces the library's. */

#include "exact/decimal.h"
#include "exact/factorial.h"
#include "exact/fibonacci.h"
#include "exact/multiply.h"
#include "exact/natural.h"
#include "modular/range_direct.h"
#include "primes/sieve.h"
#include "series/terms.h"

#include <math.h>
#include <mpfr.h>
#include <stdio.h>

enum { ROOM = 1 << 20, SERIES_TERMS = 1 << 14, LONG_LIMBS = 4000, ROUND = 1000 };
static const uint64_t PRIME = 998244353, WIDE_PRIME = (UINT64_C(1) << 61) - 1;

typedef struct {
    Context *context;
    const Zmod *z;     /* modulo PRIME */
    uint64_t *words;   /* ROOM of them, none zero and all below PRIME */
    uint64_t *results; /* as many */
    mpz_ptr number;
    Text *text;
} Workbench;

typedef void (*Workload)(const Workbench *bench, size_t size);

/* The best of several runs, each long enough for the clock. */
static double seconds_for(const Workbench *bench, Workload work, size_t size) {
    double best = INFINITY;
    for (size_t run = 0, repeats = 1; run < 5;) {
        const double start = context_clock();
        for (size_t i = 0; i < repeats; i++)
            work(bench, size);
        const double seconds = context_clock() - start;
        if (seconds < 3e-4) {
            repeats *= 2;
        } else {
            best = fmin(best, seconds / (double)repeats);
            run++;
        }
    }
    return best;
}

static void word_products(const Workbench *bench, size_t size) {
    const WordModulus mod = bench->z->word;
    for (size_t i = 0; i < size; i++)
        bench->results[i] = word_mul(bench->words[i], bench->words[i + 1], &mod);
}

static void limb_sums(const Workbench *bench, size_t size) {
    mpn_add_n(bench->results, bench->words, bench->words + size, (mp_size_t)size);
}

static void limb_products(const Workbench *bench, size_t size) {
    mpn_addmul_1(bench->results, bench->words, (mp_size_t)size, WIDE_PRIME);
}

static void gmp_calls(const Workbench *bench, size_t size) {
    mpz_t a;
    for (size_t i = 0; i < size; i++)
        mpz_mul(bench->number, mpz_roinit_n(a, bench->words + i, 2), WORD_AS_MPZ(WIDE_PRIME));
}

static void mpfr_calls(const Workbench *bench, size_t size) {
    MPFR_DECL_INIT(x, 200);
    mpfr_set_ui(x, bench->words[0], MPFR_RNDN);
    mpfr_sqrt(x, x, MPFR_RNDN);
    MPFR_DECL_INIT(y, 200);
    for (size_t i = 0; i < size; i++)
        mpfr_mul(y, x, x, MPFR_RNDU);
}

static void value_operations(const Workbench *bench, size_t size) {
    Domain exact = domain_exact();
    for (size_t i = 0; i < size; i++) {
        LOCAL_VALUE(product);
        domain_operate(bench->context, &exact, MULTIPLY, value_word(INT64_MAX), value_word(3),
                       &product);
    }
}

static void sieving(const Workbench *bench, size_t size) {
    const uint64_t start = 10000000000000;
    LOCAL_SIEVE(sieve, start, start + size);
    while (sieve_next(&sieve))
        bench->results[0]++;
}

static void transforms(const Workbench *bench, size_t size) {
    convolve_mod(bench->context, bench->results, bench->words, size / 2, bench->words + 1, size / 2,
                 &bench->z->word);
}

static void narrow_range(const Workbench *bench, size_t size) {
    bench->results[0] = direct_range_product_word(bench->context, &bench->z->word, 1, size);
}

static void wide_range(const Workbench *bench, size_t size) {
    const WordModulus mod = word_modulus(WIDE_PRIME);
    bench->results[0] = direct_range_product_word(bench->context, &mod, 1, size);
}

static void multiply(const Workbench *bench, Radix radix, size_t longer, size_t shorter) {
    limbs_multiply(bench->context, radix, bench->results, bench->words, longer, bench->words + 1,
                   shorter);
}

static void binary_lopsided(const Workbench *bench, size_t size) {
    multiply(bench, RADIX_BINARY, LONG_LIMBS, size);
}

static void binary_balanced(const Workbench *bench, size_t size) {
    multiply(bench, RADIX_BINARY, size - size / 2, size / 2);
}

static void decimal_lopsided(const Workbench *bench, size_t size) {
    multiply(bench, RADIX_DECIMAL, LONG_LIMBS, size);
}

static void decimal_balanced(const Workbench *bench, size_t size) {
    multiply(bench, RADIX_DECIMAL, size - size / 2, size / 2);
}

static Poly words_of(const Workbench *bench, size_t count) {
    return zmod_poly(bench->z, bench->words, count);
}

static Poly long_result(const Workbench *bench) {
    return zmod_poly(bench->z, bench->results, SERIES_TERMS);
}

static void short_factor(const Workbench *bench, size_t size) {
    poly_mul(long_result(bench), words_of(bench, SERIES_TERMS), words_of(bench, size));
}

static void short_divisor(const Workbench *bench, size_t size) {
    LOCAL_ZMOD(z, bench->context, bench->z->modulus); /* it reads the crossover when it is made */
    poly_inverse(zmod_poly(z, bench->results, SERIES_TERMS), zmod_poly(z, bench->words, size + 1));
}

static void halving(const Workbench *bench, size_t size) {
    zmod_quotient_term(bench->number, WORD_AS_MPZ(WIDE_PRIME), words_of(bench, size - 1),
                       words_of(bench, size));
}

static uint64_t factorial_with_bits(size_t bits) {
    double n = (double)bits;
    for (int i = 0; i < 8; i++)
        n = (double)bits / log2(n / M_E);
    return (uint64_t)n;
}

static Text *fresh_text(const Workbench *bench) {
    bench->text->length = 0;
    return bench->text;
}

static void factorial_in_binary(const Workbench *bench, size_t bits) {
    big_factorial(bench->context, bench->number, factorial_with_bits(bits));
}

static void factorial_in_decimal(const Workbench *bench, size_t bits) {
    factorial_decimal(bench->context, fresh_text(bench), factorial_with_bits(bits));
}

static void fibonacci_in_binary(const Workbench *bench, size_t bits) {
    big_fibonacci(bench->context, bench->number, (int64_t)(1.44 * (double)bits));
}

static void fibonacci_in_decimal(const Workbench *bench, size_t bits) {
    fibonacci_decimal(bench->context, fresh_text(bench), (int64_t)(1.44 * (double)bits));
}

static void power_in_binary(const Workbench *bench, size_t bits) {
    big_pow(bench->context, bench->number, WORD_AS_MPZ(255), bits / 8);
}

static void power_in_decimal(const Workbench *bench, size_t bits) {
    power_decimal(bench->context, fresh_text(bench), WORD_AS_MPZ(255), bits / 8);
}

static void printing(const Workbench *bench, size_t limbs) {
    mpz_t a;
    decimal_append(bench->context, fresh_text(bench),
                   mpz_roinit_n(a, bench->words, (mp_size_t)limbs));
}

/* The least size from which the method wins three times running; 0 if there is none up to `most`. */
static size_t find_crossover(const Workbench *bench, size_t *entry, Workload work, size_t least,
                             size_t most) {
    const size_t present = *entry;
    size_t first = 0, wins = 0;
    for (size_t size = least; size <= most && wins < 3; size += size / 8 + 1) {
        *entry = NEVER;
        const double without = seconds_for(bench, work, size);
        *entry = size - size / 8; /* so that smaller steps within the job do without */
        wins = seconds_for(bench, work, size) < without ? wins + 1 : 0;
        first = wins == 1 ? size : first;
    }
    *entry = present;
    return wins == 3 ? first : 0;
}

static void show_cost(const char *name, double present, double measured) {
    printf("%-28s %10.2g %10.2g\n", name, present, measured);
}

static void show_crossover(const char *name, size_t present, size_t measured, size_t most) {
    printf("%-28s ", name);
    if (present == NEVER)
        printf("%10s ", "never");
    else
        printf("%10zu ", present);
    if (measured)
        printf("%10zu\n", measured);
    else
        printf("  above %zu\n", most);
}

static void show_costs(const Workbench *bench) {
#define UNIT(name, work, size) show_cost(#name, name, seconds_for(bench, work, size) / (size))
    UNIT(WORD_PRODUCT_SECONDS, word_products, ROUND);
    UNIT(LIMB_SUM_SECONDS, limb_sums, ROUND);
    UNIT(LIMB_PRODUCT_SECONDS, limb_products, ROUND);
    UNIT(GMP_CALL_SECONDS, gmp_calls, ROUND);
    UNIT(MPFR_CALL_SECONDS, mpfr_calls, ROUND);
    UNIT(VALUE_SECONDS, value_operations, ROUND);
    UNIT(SIEVE_SECONDS, sieving, 30000000);
    const Crossovers *cpu = crossovers(bench->context);
    const double estimate = convolve_cost(bench->context, ROOM / 4.0, PRIME).seconds;
    show_cost("ntt_step_seconds", cpu->ntt_step_seconds,
              cpu->ntt_step_seconds * seconds_for(bench, transforms, ROOM / 4) / estimate);
    show_cost("narrow_range_seconds", cpu->narrow_range_seconds,
              seconds_for(bench, narrow_range, ROOM) / ROOM);
    show_cost("range_seconds", cpu->range_seconds, seconds_for(bench, wide_range, ROOM) / ROOM);
}

static void show_crossovers(const Workbench *bench) {
    Crossovers *cpu = &crossover_tables[bench->context->avx2];
#define CROSSOVER(name, work, least, most)                                                         \
    show_crossover(#name, cpu->name, find_crossover(bench, &cpu->name, work, least, most), most)
    /* Each of a pair is measured with the other out of the way. */
    const Crossovers present = *cpu;
    cpu->binary_ntt_total = cpu->decimal_ntt_total = 1;
    CROSSOVER(binary_ntt_shorter, binary_lopsided, 8, LONG_LIMBS);
    CROSSOVER(decimal_ntt_shorter, decimal_lopsided, 8, LONG_LIMBS);
    *cpu = present;
    cpu->binary_ntt_shorter = cpu->decimal_ntt_shorter = 1;
    CROSSOVER(binary_ntt_total, binary_balanced, 32, 20000);
    CROSSOVER(decimal_ntt_total, decimal_balanced, 32, 20000);
    *cpu = present;
    CROSSOVER(dense_factor_terms, short_factor, 2, 100);
    CROSSOVER(newton_terms, short_divisor, 2, 500);
    CROSSOVER(halving_transforms, halving, 4, 500);
    CROSSOVER(factorial_bits[RADIX_BINARY], factorial_in_binary, 4000, 1000000);
    CROSSOVER(factorial_bits[RADIX_DECIMAL], factorial_in_decimal, 500, 1000000);
    CROSSOVER(fibonacci_bits[RADIX_BINARY], fibonacci_in_binary, 4000, 1000000);
    CROSSOVER(fibonacci_bits[RADIX_DECIMAL], fibonacci_in_decimal, 500, 1000000);
    CROSSOVER(power_bits[RADIX_BINARY], power_in_binary, 5000, 1000000);
    CROSSOVER(power_bits[RADIX_DECIMAL], power_in_decimal, 1000, 1000000);
    CROSSOVER(printing_limbs, printing, 100, 20000);
}

int main(void) {
    Context *context = context_new();
    context->threads = 1;
    LOCAL_MODULUS(modulus, modulus_acquire_word(context, PRIME));
    LOCAL_ZMOD(z, context, modulus);
    LOCAL_ARRAY(uint64_t, words, ROOM);
    LOCAL_ARRAY(uint64_t, results, ROOM);
    LOCAL_MPZ(number);
    LOCAL_TEXT(text);
    for (size_t i = 0; i < ROOM; i++)
        words[i] = word_mul(i ? words[i - 1] : 1, 123456789, &z->word);
    const Workbench bench = {context, z, words, results, number, &text};
    printf("%-28s %10s %10s\n", context->avx2 ? "AVX2" : "portable code", "present", "measured");
    show_costs(&bench);
    show_crossovers(&bench);
    context_free(context);
    return 0;
}

/* The figures that depend on the machine. `make tune` measures the unit costs and the table for
 * this CPU, and prints them beside these values. A wrong figure costs time, never an answer. */
#ifndef COMBI_KERNEL_TUNING_H
#define COMBI_KERNEL_TUNING_H

#include "base/context.h"

/* Unit costs. The back ends estimate time in multiples of these, or of the table's.
 * The multiples are counts of operations, or were fitted by hand. */
#define WORD_PRODUCT_SECONDS 2e-9  /* word_mul, in a loop over arrays */
#define LIMB_SUM_SECONDS 4e-10     /* one limb of a long sum */
#define LIMB_PRODUCT_SECONDS 5e-10 /* one pair of limbs of a schoolbook product */
#define GMP_CALL_SECONDS 1e-8      /* a product of short integers */
#define MPFR_CALL_SECONDS 2e-8     /* a product of short reals */
#define VALUE_SECONDS 4e-8         /* an operation on values that allocates its result */
#define SIEVE_SECONDS 1e-9         /* for each number, in listing primes near 10^13 */

/* Crossovers that were set by hand for all CPUs, and that `make tune` does not measure. */
enum {
    PACKING_FROM_PRODUCTS = 12, /* for each term of a product of values */
    SPARSE_VALUE_TERMS = 48,    /* up to which a recurrence on values beats Newton's iteration */
    PADIC_LIFTING_FROM_TERMS = 200, /* before a p-adic recurrence loses too many digits */
    HALVING_FROM_TERMS = 64,        /* for one coefficient, rather than expanding */
    CLOSED_FORMS_FROM_TERMS = 1000, /* likewise */
    HALVING_FROM_DEGREES = 32,      /* the power wanted, over the degree */
    PASSES_PER_EXPONENTIAL = 200,   /* over a series, that cost as much as its exponential */
    PASSES_PER_WIDENING = 4000,     /* over words, for one that needs a wider modulus */
    RANGE_TABLE_FROM_TERMS = 8,     /* for a range product from factorials */
    SHORT_WORD_RANGE = 400,         /* below which a range product weighs no other method */
    SHORT_RANGE = 16,               /* the same for any modulus */
    PARTING_FROM_STEPS = 4096,      /* of a recurrence, to look for small primes in its modulus */
    RISING_PLAIN_TERMS = 12,        /* up to which linear factors are multiplied in turn */
    BINOMIAL_QUADRATIC_BELOW = 500, /* k, for a word n */
    BINOMIAL_SIEVE_RATIO = 24,      /* n / k, up to which the primes to n are sieved */
    FALLING_SIEVE_RATIO = 40,       /* the same for a falling factorial */
    BERNOULLI_RESIDUES_FROM = 4000, /* index */
    RADEMACHER_FROM = 2000,         /* index */
    SPLIT_EXP_FROM_BITS = 20000,    /* for our exponential rather than MPFR's */
    NEWTON_DIVISION_FROM_BITS = 1 << 16, /* with AVX2; else GMP divides */
    ECM_LIBRARY_FROM = 5000,             /* the first bound, on three limbs or more */
    SHARED_PRIMES_FROM = 1 << 14,        /* cells, for a thread to each prime of a transform */
    SHARED_PRIMES_BELOW = 1 << 19,       /* likewise */
    SHARED_CHILDREN_FROM = 1 << 17,      /* cells, for a thread to each part of a transform */
    SHARED_COLUMNS_FROM = 1 << 18,       /* likewise */
    SHARED_OUTPUT_FROM = 1 << 16,        /* likewise */
    SHARED_BLOCKS_FROM = 1 << 14,        /* likewise */
};

/* What differs between kinds of CPU. Each size is the least at which the method named takes over. */
typedef struct {
    double ntt_step_seconds;     /* for one cell to pass one level */
    double narrow_range_seconds; /* for a term of a range product, modulo less than 2^31 */
    double range_seconds;        /* the same, modulo less than 2^63 */
    size_t binary_ntt_shorter, binary_ntt_total;   /* limbs; both must be reached */
    size_t decimal_ntt_shorter, decimal_ntt_total; /* the same in base 10^19 */
    size_t dense_factor_terms; /* non-zero ones, for a convolution of words rather than passes */
    size_t newton_terms;       /* non-zero ones, for Newton's iteration on words */
    size_t halving_transforms; /* terms of the denominator, in Bostan and Mori's method */
    /* Of a result, by its Radix, for our method rather than GMP's. */
    size_t factorial_bits[2], fibonacci_bits[2], power_bits[2];
    size_t printing_limbs; /* likewise */
    /* `make tune` does not measure the rest. */
    size_t binomial_bits[2], window_bits[2]; /* the same for a binomial's 4k, or its numerator */
    size_t ntt_products; /* a transform costs so many schoolbook products for each term */
} Crossovers;

/* The tuning program compiles a copy that it can change. */
#ifndef TUNABLE
#define TUNABLE const
#endif
extern TUNABLE Crossovers crossover_tables[2];

static inline const Crossovers *crossovers(const Context *context) {
    return &crossover_tables[context->avx2];
}

#endif

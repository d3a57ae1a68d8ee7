/* Gaussian elimination on the parities of the exponents: a row for each prime, and a bit of it for each
 * product. The large primes go first, since their rows are sparse and so touch few others. */
#include "primes/quadratic_sieve.h"

#include "base/scoped.h"
#include "primes/primality.h"

enum { NO_PIVOT = -1 };

typedef struct {
    uint64_t *bits;
    size_t rows, width; /* in words */
    int64_t *pivots;    /* the column of each row */
} ParityMatrix;

static int64_t last_bit(const uint64_t *row, size_t width) {
    while (width > 0 && row[width - 1] == 0)
        width--;
    return width ? (int64_t)(64 * (width - 1) + word_bit_length(row[width - 1])) - 1 : NO_PIVOT;
}

static Status eliminate(Context *context, const ParityMatrix *matrix) {
    typedef uint64_t Lanes __attribute__((vector_size(32), aligned(8), may_alias));
    for (size_t i = matrix->rows; i-- > 0;) {
        const uint64_t *row = matrix->bits + i * matrix->width;
        const int64_t pivot = matrix->pivots[i] = last_bit(row, matrix->width);
        if (pivot == NO_PIVOT)
            continue;
        const size_t word = (size_t)pivot / 64;
        for (uint64_t *other = matrix->bits; other < row; other += matrix->width)
            for (size_t j = 0, end = other[word] >> pivot % 64 & 1 ? word + 1 : 0; j < end; j += 4)
                *(Lanes *)(other + j) ^= *(const Lanes *)(row + j);
        if (i % 64 == 0)
            TRY(context_progress(context, "linear algebra", (double)(matrix->rows - i),
                                 (double)matrix->rows));
    }
    return STATUS_OK;
}

/* 64 solutions at once, one in each bit. The free columns are arbitrary. */
static void substitute_back(const ParityMatrix *matrix, uint64_t *solutions, size_t count) {
    for (size_t j = 0; j < count; j++)
        solutions[j] = word_scramble(j + count * count);
    for (size_t i = 0; i < matrix->rows; i++) {
        uint64_t sum = 0;
        for (size_t j = 0; j < matrix->width; j++)
            for (uint64_t bits = matrix->bits[i * matrix->width + j]; bits; bits &= bits - 1)
                sum ^= solutions[64 * j + (size_t)__builtin_ctzll(bits)];
        if (matrix->pivots[i] != NO_PIVOT)
            solutions[matrix->pivots[i]] ^= sum;
    }
}

/* x is the product of the u, and y the root of that of the u^2 - kn. */
static void compare_roots(mpz_ptr divisor, mpz_srcptr n, const FactorBase *base,
                          const SmoothProduct *products, size_t count, const uint64_t *solutions,
                          unsigned bit) {
    LOCAL_ARRAY(uint32_t, exponents, base->count);
    LOCAL_MPZ(x);
    LOCAL_MPZ(y);
    mpz_set_ui(x, 1);
    mpz_set_ui(y, 1);
    for (size_t i = 0; i < count; i++) {
        if (!(solutions[i] >> bit & 1))
            continue;
        for (size_t part = 0; part < (products[i].parts[1] ? 2 : 1); part++) {
            const Smooth *smooth = products[i].parts[part];
            mpz_mul(x, x, smooth->u);
            for (size_t j = 0; j < smooth->count; j++)
                if (++exponents[smooth->places[j]] % 2 == 0)
                    mpz_mul_ui(y, y, base->primes[smooth->places[j]]);
        }
        mpz_mul_ui(y, y, products[i].parts[0]->large);
        mpz_mod(x, x, n);
        mpz_mod(y, y, n);
    }
    mpz_sub(x, x, y);
    mpz_gcd(divisor, x, n);
}

Status split_by_squares(Context *context, mpz_ptr divisor, mpz_srcptr n, const FactorBase *base,
                        const SmoothProduct *products, size_t count) {
    const size_t width = (count + 255) / 256 * 4;
    LOCAL_ARRAY(uint64_t, bits, base->count * width);
    LOCAL_ARRAY(int64_t, pivots, base->count);
    LOCAL_ARRAY(uint64_t, solutions, count);
    const ParityMatrix matrix = {bits, base->count, width, pivots};
    for (size_t i = 0; i < count; i++)
        for (size_t part = 0; part < 2 && products[i].parts[part]; part++)
            for (size_t j = 0; j < products[i].parts[part]->count; j++)
                bits[products[i].parts[part]->places[j] * width + i / 64] ^= (uint64_t)1 << i % 64;
    TRY(eliminate(context, &matrix));
    substitute_back(&matrix, solutions, count);
    for (unsigned bit = 0; bit < 64; bit++) {
        compare_roots(divisor, n, base, products, count, solutions, bit);
        if (mpz_cmp_ui(divisor, 1) > 0 && mpz_cmp(divisor, n) < 0)
            return STATUS_OK;
    }
    mpz_set_ui(divisor, 1);
    return STATUS_OK;
}

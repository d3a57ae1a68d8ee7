#include "modular/set_partitions.h"

#include "exact/count_sizes.h"
#include "kernel/tuning.h"
#include "modular/factorial_table.h"
#include "modular/term_sums.h"
#include "modular/zmod.h"

#include <math.h>

/* The ordinary generating function of either sequence is the sum over k of the product over j <= k
 * of c x / (1 - j x), where c is 1 for Bell's and j for Fubini's. A range of j gives the fraction
 * top / bottom, each with one term more than the range has, and the product `weight` of its c. */
typedef struct {
    mp_limb_t *top, *bottom, *weight;
} RangeSum;

static RangeSum range_new(const Zmod *z, size_t length) {
    mp_limb_t *memory = memory_zeroed((2 * length + 3) * z->width, sizeof *memory);
    return (RangeSum){memory, ZMOD_AT(z, memory, length + 1), ZMOD_AT(z, memory, 2 * length + 2)};
}

static void range_clear(RangeSum *range) {
    memory_free(range->top);
}

static void sum_short_range(const Zmod *z, const RangeSum *range, uint64_t first, size_t length,
                            bool ordered) {
    LOCAL_RESIDUES(z, lower, 1);
    range->bottom[0] = range->weight[0] = 1;
    for (size_t done = 0; done < length; done++) {
        for (size_t side = 0; side < 2; side++) {
            mp_limb_t *terms = side ? range->top : range->bottom;
            for (size_t i = done + 1; i > 0; i--) {
                zmod_scale(z, lower, ZMOD_AT(z, terms, i - 1), first + done);
                zmod_sub(z, ZMOD_AT(z, terms, i), ZMOD_AT(z, terms, i), lower);
            }
        }
        if (ordered)
            zmod_scale(z, range->weight, range->weight, first + done);
        mp_limb_t *highest = ZMOD_AT(z, range->top, done + 1);
        zmod_add(z, highest, highest, range->weight);
    }
}

static Status sum_range(Context *context, const Zmod *z, const RangeSum *range, uint64_t first,
                        size_t length, bool ordered) {
    if (length <= 16) {
        sum_short_range(z, range, first, length, ordered);
        return STATUS_OK;
    }
    const size_t half = length / 2, rest = length - half;
    SCOPED(range_clear) RangeSum left = range_new(z, half), right = range_new(z, rest);
    TRY(sum_range(context, z, &left, first, half, ordered));
    TRY(sum_range(context, z, &right, first + half, rest, ordered));
    TRY(poly_mul(zmod_poly(z, range->top, length + 1), zmod_poly(z, left.top, half + 1),
                 zmod_poly(z, right.bottom, rest + 1)));
    TRY(poly_mul(zmod_poly(z, range->bottom, length + 1), zmod_poly(z, left.bottom, half + 1),
                 zmod_poly(z, right.bottom, rest + 1)));
    for (size_t i = 1; i <= rest; i++) {
        mp_limb_t *term = ZMOD_AT(z, right.top, i), *target = ZMOD_AT(z, range->top, half + i);
        if (ordered)
            zmod_mul(z, term, term, left.weight);
        zmod_add(z, target, target, term);
    }
    zmod_mul(z, range->weight, left.weight, right.weight);
    return length < 4096 ? STATUS_OK : context_progress(context, "products", 0, 0);
}

/* The exponential generating functions are exp(e^x - 1) and 1 / (2 - e^x). */
static Status fill_by_exponential(Context *context, const Zmod *z, mp_limb_t *terms, size_t count,
                                  bool ordered) {
    const FactorialTable *table;
    TRY(factorial_table(context, z->modulus, count - 1, &table));
    LOCAL_RESIDUES(z, inner, count);
    inner[0] = ordered;
    for (size_t i = 1; i < count; i++)
        inner[i] = ordered ? word_neg(table->inverses[i], &z->word) : table->inverses[i];
    TRY((ordered ? poly_inverse : poly_exp)(zmod_poly(z, terms, count),
                                            zmod_poly(z, inner, count)));
    for (size_t i = 0; i < count; i++)
        terms[i] = word_mul(terms[i], table->factorials[i], &z->word);
    return STATUS_OK;
}

static Status fill(Context *context, const Zmod *z, mp_limb_t *terms, size_t count, bool ordered) {
    if (is_rough_word(context, z->modulus, (double)count - 1))
        return fill_by_exponential(context, z, terms, count, ordered);
    SCOPED(range_clear) RangeSum all = range_new(z, count - 1);
    TRY(sum_range(context, z, &all, 1, count - 1, ordered));
    TRY(poly_divide(zmod_poly(z, terms, count), zmod_poly(z, all.top, count),
                    zmod_poly(z, all.bottom, count)));
    terms[0] = 1;
    return STATUS_OK;
}

static Status fill_bell(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    return fill(context, z, terms, count, false);
}

static Status fill_fubini(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    return fill(context, z, terms, count, true);
}

static Cost fill_cost(Context *context, Modulus *modulus, double count) {
    const bool is_rough = is_rough_word(context, modulus, count - 1);
    return zmod_poly_cost(context, modulus, count, is_rough ? 4 : 4 + 1.5 * log2(count));
}

/* Touchard's congruence is B(n + p) = B(n + 1) + B(n) modulo p. Modulo p^e its characteristic
 * polynomial needs the power 2e - 1: the map x^n -> B(n) takes ((x)_p - 1) f(x) to the image of
 * f(x + p) - f(x), so each two factors from the ideal (p, x^p - x - 1) give a factor of p. */
static Status bell_by_touchard(Context *context, const Zmod *z, mpz_srcptr n,
                               const mp_limb_t *first, size_t order, mpz_ptr residue) {
    NOTE_METHOD(context, "Touchard's congruence");
    const size_t p = z->modulus->word_prime;
    LOCAL_RESIDUES(z, bottom, order + 1);
    bottom[0] = 1;
    for (size_t degree = p; degree <= order; degree += p) {
        for (size_t i = degree; i >= p - 1; i--) {
            mp_limb_t *term = ZMOD_AT(z, bottom, i);
            zmod_sub(z, term, term, ZMOD_AT(z, bottom, i - (p - 1)));
            if (i >= p)
                zmod_sub(z, term, term, ZMOD_AT(z, bottom, i - p));
        }
    }
    LOCAL_RESIDUES(z, top, order);
    TRY(poly_mul(zmod_poly(z, top, order), zmod_poly(z, first, order),
                 zmod_poly(z, bottom, order + 1)));
    return zmod_quotient_term(residue, n, zmod_poly(z, top, order),
                              zmod_poly(z, bottom, order + 1));
}

static Status afford_powers(Context *context, const Modulus *part, mpz_srcptr n, double count) {
    return context_afford(context, power_stream_cost(part, n, count, 4));
}

static Status bell_part(Context *context, Modulus *part, const void *state, mpz_ptr residue) {
    mpz_srcptr n = state;
    const double size = rough_value(n), p = (double)small_prime(part, size);
    if (p == 0) {
        TRY(afford_powers(context, part, n, size));
        const PowerDifference sum = bell_difference(n);
        return power_difference_mod(context, part, &sum, residue);
    }
    const double order = p * (2 * (double)part->exponent - 1), count = fmin(order, size + 1);
    TRY(context_afford(context, fill_cost(context, part, count)));
    if (order <= size)
        TRY(context_afford(context,
                           zmod_poly_cost(context, part, order, 2 * (double)mpz_sizeinbase(n, 2))));
    LOCAL_ZMOD(z, context, part);
    LOCAL_RESIDUES(z, first, count);
    TRY(fill_bell(context, z, first, (size_t)count));
    if (order <= size)
        return bell_by_touchard(context, z, n, first, (size_t)order, residue);
    NOTE_METHOD(context, "binary splitting of the generating function");
    zmod_get(z, residue, ZMOD_AT(z, first, mpz_get_ui(n)));
    return STATUS_OK;
}

static Status lone_bell(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    mpz_set_ui(residue, 1);
    return mpz_sgn(n)
               ? crt_over_small_primes(context, modulus, rough_value(n), bell_part, n, residue)
               : STATUS_OK;
}

static double lone_bell_seconds(Context *context, Modulus *modulus, double n) {
    const double linear = 3 * linear_term_seconds(context, modulus, n);
    return is_rough_word(context, modulus, n) ? linear
                                              : linear + 50000 * WORD_PRODUCT_SECONDS * log2(n + 2);
}

/* k! divides the number of surjections onto k points, and p^e divides (p e)!. */
static double first_vanishing(const Modulus *part, double bound) {
    const uint64_t p = small_prime(part, bound);
    return p ? (double)p * (double)part->exponent : INFINITY;
}

static Status fubini_part(Context *context, Modulus *part, const void *state, mpz_ptr residue) {
    mpz_srcptr n = state;
    const double blocks = fmin(rough_value(n), first_vanishing(part, rough_value(n)));
    TRY(afford_powers(context, part, n, blocks));
    PowerDifference sum = fubini_difference(n);
    sum.last = (uint64_t)blocks;
    sum.top = sum.last + 1;
    return power_difference_mod(context, part, &sum, residue);
}

static Status lone_fubini(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    mpz_set_ui(residue, 1);
    return mpz_sgn(n)
               ? crt_over_small_primes(context, modulus, rough_value(n), fubini_part, n, residue)
               : STATUS_OK;
}

const ResidueSequence bell_residues = {RESIDUE_TABLE_CACHE, lone_bell, lone_bell_seconds,
                                       fill_bell,           fill_cost, NULL};
const ResidueSequence fubini_residues = {RESIDUE_TABLE_CACHE, lone_fubini, linear_term_seconds,
                                         fill_fubini,         fill_cost,   NULL};

static Status surjection_part(Context *context, Modulus *part, const void *state, mpz_ptr residue) {
    const mpz_srcptr *arguments = state;
    const double k = rough_value(arguments[1]);
    mpz_set_ui(residue, 0);
    if (small_prime(part, k) && k >= first_vanishing(part, k))
        return STATUS_OK;
    TRY(afford_powers(context, part, arguments[0], k));
    const PowerDifference sum = surjection_difference(arguments[0], mpz_get_ui(arguments[1]));
    return power_difference_mod(context, part, &sum, residue);
}

Status surjections_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k,
                       mpz_ptr residue) {
    return crt_over_small_primes(context, modulus, rough_value(k), surjection_part,
                                 (mpz_srcptr[]){n, k}, residue);
}

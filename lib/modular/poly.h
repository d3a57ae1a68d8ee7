/* Polynomials and truncated power series modulo any word m > 1.
 *
 * Each is an array of residues, lowest power first. An input of `a_count` terms is zero beyond them.
 * A result is exactly `count` terms, cut or padded with zeros, and must not overlap an input.
 * A function that has to divide gives STATUS_UNABLE, with no message, if the divisor is no unit. */
#ifndef COMBI_MODULAR_POLY_H
#define COMBI_MODULAR_POLY_H

#include "base/context.h"
#include "kernel/word.h"

/* Asks for the time and memory of so many products of two series of `count` terms. The functions
 * that return a Status ask for themselves, but their caller must ask before it allocates. */
Status poly_afford(Context *context, double count, double products, const WordModulus *mod);

/* a * b. Takes linear time if one of them has few non-zero terms. */
void poly_mul(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
              const uint64_t *b, size_t b_count, const WordModulus *mod);

/* 1/a and a/b, which divide by the constant term only. Linear time for a sparse divisor. */
Status poly_inverse(Context *context, uint64_t *out, size_t count, const uint64_t *a,
                    size_t a_count, const WordModulus *mod);
Status poly_divide(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                   const uint64_t *b, size_t b_count, const WordModulus *mod);

/* Takes 1/a on from the `known` terms, at least one, that `out` starts with. */
Status poly_extend_inverse(Context *context, uint64_t *out, size_t known, size_t count,
                           const uint64_t *a, size_t a_count, const WordModulus *mod);

/* log a, for a[0] = 1, and exp(a - a[0]). Both divide by 1, 2, ..., count - 1. */
Status poly_log(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                const WordModulus *mod);
Status poly_exp(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                const WordModulus *mod);

/* The square root that starts with 1, for a[0] = 1. Divides by 2. */
Status poly_sqrt(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                 const WordModulus *mod);

/* a^exponent for an exponent >= 0, whatever a and m are. */
Status poly_power(Context *context, uint64_t *out, size_t count, const uint64_t *a, size_t a_count,
                  mpz_srcptr exponent, const WordModulus *mod);

/* a^r, for a[0] = 1 and any rational r, given as its residue. Divides by 1, 2, ..., count - 1. */
Status poly_power_by_residue(Context *context, uint64_t *out, size_t count, const uint64_t *a,
                             size_t a_count, uint64_t exponent, const WordModulus *mod);

/* The count + 1 terms of (x + c[0])(x + c[1])...(x + c[count - 1]). */
Status poly_linear_product(Context *context, uint64_t *out, const uint64_t *c, size_t count,
                           const WordModulus *mod);

/* The n + 1 terms of x(x + 1)...(x + n - 1), for any m. Much faster than the above when m has no
 * prime factor up to n/2. */
Status poly_rising(Context *context, uint64_t *out, size_t n, const WordModulus *mod);

/* The coefficient of x^n in a/b, in time logarithmic in n. Divides by b[0] only. */
Status poly_quotient_term(Context *context, uint64_t *term, mpz_srcptr n, const uint64_t *a,
                          size_t a_count, const uint64_t *b, size_t b_count,
                          const WordModulus *mod);

/* out[i] = 1/i for 0 < i < count, and out[0] = 0. False if one of them is no unit. */
bool poly_reciprocals(uint64_t *out, size_t count, const WordModulus *mod);

#endif

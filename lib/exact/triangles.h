/* Exact Stirling and Eulerian numbers, and the sums of their rows. Calls in a loop share work. */
#ifndef COMBI_EXACT_TRIANGLES_H
#define COMBI_EXACT_TRIANGLES_H

#include "base/context.h"

typedef enum { STIRLING1, STIRLING2, EULERIAN, TRIANGLE_COUNT } Triangle;

/* T(0, 0) = 1, and T(n, k) = same T(n - 1, k) + previous T(n - 1, k - 1). */
typedef struct {
    uint64_t same, previous;
} TriangleRule;

static inline TriangleRule triangle_rule(Triangle triangle, uint64_t n, uint64_t k) {
    if (triangle == EULERIAN)
        return (TriangleRule){k + 1, n - k};
    return (TriangleRule){triangle == STIRLING1 ? n - 1 : k, 1};
}

/* These take an entry inside the triangle, where it is not plainly 0 or 1: 0 < k < n, with k > 1
 * for STIRLING2, and 2k < n for EULERIAN, whose other half is a mirror image. */
double triangle_bits(Triangle triangle, mpz_srcptr n, mpz_srcptr k);
Status triangle_entry(Context *context, mpz_ptr out, Triangle triangle, mpz_srcptr n, mpz_srcptr k);
/* The same with no table, and its time. */
Status triangle_lone_entry(Context *context, mpz_ptr out, Triangle triangle, mpz_srcptr n,
                           mpz_srcptr k);
/* For stirling_near_diagonal; infinite where that does not apply. */
double triangle_diagonal_seconds(const Context *context, Triangle triangle, mpz_srcptr n,
                                 mpz_srcptr k);
double triangle_lone_seconds(const Context *context, Triangle triangle, mpz_srcptr n, mpz_srcptr k);

Status big_bell(Context *context, mpz_ptr out, uint64_t n);
Status big_fubini(Context *context, mpz_ptr out, uint64_t n);
double bell_seconds(const Context *context, double n);

#endif

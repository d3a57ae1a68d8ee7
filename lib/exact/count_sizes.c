/* Most bounds come from a generating function with no negative coefficient: the coefficient of x^n
 * is at most F(r) / r^n for any r > 0, and r is put near the saddle point. */
#include "exact/count_sizes.h"

#include "base/scoped.h"

#include <math.h>

double rough_value(mpz_srcptr n) {
    return mpz_size(n) > 15 ? INFINITY : mpz_get_d(n);
}

double rough_difference(mpz_srcptr n, mpz_srcptr k) {
    if (mpz_fits_ulong_p(n))
        return (double)(mpz_get_ui(n) - mpz_get_ui(k));
    LOCAL_MPZ(rest);
    mpz_sub(rest, n, k);
    return rough_value(rest);
}

static double log_factorial(double n) {
    int sign;
    if (n >= 100 && n < 1e300) /* Stirling's series, within 3e-9, in a third of the time */
        return (n + 0.5) * log(n) - n + 0.5 * log(2 * M_PI) + 1 / (12 * n);
    return lgamma_r(n + 1, &sign);
}

double arrangement_bits(double k, double rest) {
    if (isinf(k) || isinf(rest))
        return rest > 0 ? INFINITY : 0;
    if (rest < 1e-4 * k) /* the difference would cancel */
        return rest * log2(k + (rest + 1) / 2);
    return (log_factorial(k + rest) - log_factorial(k)) / M_LN2;
}

double selection_bits(double k, double rest) {
    const double less = fmin(k, rest);
    return isinf(less) ? less : arrangement_bits(fmax(k, rest), less) - arrangement_bits(0, less);
}

double stirling1_bits(double k, double rest) {
    const double n = k + rest;
    if (rest == 0 || isinf(n))
        return rest > 0 ? INFINITY : 0;
    if (rest < n / 64) /* an elementary symmetric function of 1, ..., n - 1 */
        return rest * (2 * log2(n) - 1) - arrangement_bits(0, rest);
    const double spread = log(n / k);
    const double r = n / expm1(spread + log1p(spread));
    return arrangement_bits(r, n - 1) - (k - 1) * log2(r);
}

double stirling2_bits(double k, double rest) {
    if (rest == 0 || k == 1)
        return 0;
    if (isinf(k) || isinf(rest))
        return INFINITY;
    const double excess = rest / k;
    if (excess > 16)
        return (k + rest) * log2(k) - arrangement_bits(0, k);
    const double r = excess * (2 + excess) / (1 + excess);
    const double log_quotient = r < 1e-4 ? r / 2 + r * r / 24 : log(expm1(r) / r);
    return arrangement_bits(k, rest) + k * log_quotient / M_LN2 - rest * log2(r);
}

double eulerian_bits(double k, double rest) {
    const double runs = fmin(k + 1, rest);
    return runs <= 1 ? 0 : fmin(arrangement_bits(0, k + rest), (k + rest) * log2(runs));
}

double bell_bits(double n) {
    if (n < 2 || isinf(n))
        return n < 2 ? 0 : n;
    const double log_n = log1p(n);
    const double r = log_n * (1 - log1p(log_n) / (2 + log_n)); /* near Lambert's W(n) */
    return (log_factorial(n) + expm1(r) - n * log(r)) / M_LN2;
}

double fubini_bits(double n) {
    return arrangement_bits(0, n) - n * log2(M_LN2);
}

double partition_bits(double n) {
    if (n < 2 || isinf(n))
        return n < 2 ? 0 : n;
    return M_PI / M_LN2 * sqrt(2.0 / 3 * n) - 0.75 * ilogb(n);
}

double bounded_partition_bits(double n, double k) {
    if (k <= 1)
        return 0;
    /* Adding k, ..., 1 to the parts makes them distinct, and each order of those a composition. */
    const double by_compositions = selection_bits(k - 1, n + k * (k - 1) / 2);
    return fmin(partition_bits(n), by_compositions - arrangement_bits(0, k));
}

double bernoulli_magnitude_bits(double n) {
    return isinf(n) ? n : arrangement_bits(0, n) - n * log2(2 * M_PI) + 2;
}

/* Long products and sums whose terms have small rational ratios, by binary splitting. */
#ifndef COMBI_APPROX_SPLITTING_H
#define COMBI_APPROX_SPLITTING_H

#include "approx/interval.h"

enum { MAX_STEP_ORDER = 3 };

/* A lower triangular matrix over one denominator. */
typedef struct {
    mpz_t entry[MAX_STEP_ORDER][MAX_STEP_ORDER];
    mpz_t denominator;
} StepMatrix;

typedef struct {
    size_t order;
    uint64_t count;
    double step_bits; /* about the length of an entry */
    /* Fills in a matrix of zeros. */
    void (*step)(const void *state, uint64_t index, StepMatrix *out);
    const void *state;
    const char *task;
} Steps;

double steps_seconds(const Steps *steps, mpfr_prec_t precision);
/* Multiplies the vector by each step's matrix in turn. Runs of steps are multiplied out exactly
 * until their entries are as long as the precision, so memory does not grow with their number. */
Status steps_apply(Context *context, const Steps *steps, Interval *const *vector);

#endif

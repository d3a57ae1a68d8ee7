/* What the files behind series/terms.h share. */
#ifndef COMBI_SERIES_TERMS_INTERNAL_H
#define COMBI_SERIES_TERMS_INTERNAL_H

#include "kernel/word.h"
#include "series/terms.h"

/* Asks for so many operations on numbers that are held as values. */
Status coefficients_afford(Coefficients *ring, double operations);
/* Asks for room for `count` exact numbers of this size. Other domains have no need to. */
Status coefficients_afford_size(Coefficients *ring, double count, double bits);
/* Counts work, and reports progress now and then. */
Status coefficients_tick(Coefficients *ring, size_t operations);
/* *total += a * b, or -=. */
Status coefficients_add_product(Coefficients *ring, Value *total, Operation operation, Value a,
                                Value b);

/* Room for a kernel of modular/poly.h to write to. */
Status terms_reserve_words(Coefficients *ring, size_t count, Terms *out);
/* These turn a kernel's STATUS_UNABLE into the domain's report of a divisor that is no unit: this
 * one, or one of the numbers below `count`. */
Status blame_divisor(Coefficients *ring, Status status, uint64_t divisor);
Status blame_indices(Coefficients *ring, Status status, size_t count);

/* Corrects an estimate that is right below x^known by x^known * factor * error. */
Status terms_correct(Coefficients *ring, Terms *estimate, size_t known, size_t count, Terms factor,
                     Terms error);

/* Whether a recurrence over the non-zero terms of `a` beats Newton's iteration. */
bool terms_suit_recurrence(const Coefficients *ring, Terms a, size_t count);

/* The recurrences, for terms that are held as values. */
Status recurrence_divide(Coefficients *ring, Terms a, Terms b, size_t count, Terms *out);
Status recurrence_exp(Coefficients *ring, Terms a, size_t count, Terms *out);
Status recurrence_power(Coefficients *ring, Terms a, Value exponent, Value leading, size_t count,
                        Terms *out);

#endif

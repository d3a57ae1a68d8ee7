/* Exact arithmetic on plain rationals, within the context's limits. */
#ifndef COMBI_DOMAIN_RATIONAL_H
#define COMBI_DOMAIN_RATIONAL_H

#include "domain/domain.h"

/* Each is false if the result is not a word, or not defined. */
static inline bool word_operate(Operation operation, int64_t left, int64_t right, int64_t *result) {
    if (operation == ADD)
        return !__builtin_add_overflow(left, right, result);
    if (operation == SUBTRACT)
        return !__builtin_sub_overflow(left, right, result);
    if (operation == MULTIPLY)
        return !__builtin_mul_overflow(left, right, result);
    if (right <= 0 || left % right != 0)
        return false;
    *result = left / right;
    return true;
}

static inline bool word_power(int64_t base, int64_t exponent, int64_t *result) {
    if (exponent == 2)
        return !__builtin_mul_overflow(base, base, result);
    if (exponent < 0)
        return false;
    if (base == -1)
        exponent &= 1;
    for (*result = 1;; exponent >>= 1) {
        if (exponent & 1 && __builtin_mul_overflow(*result, base, result))
            return false;
        if (exponent <= 1)
            return true;
        if (__builtin_mul_overflow(base, base, &base))
            return false;
    }
}

/* These two are for a positive divisor. */
static inline int64_t word_floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static inline int64_t word_remainder(int64_t value, int64_t divisor) {
    if (value >= 0)
        return (int64_t)((uint64_t)value % (uint64_t)divisor);
    const int64_t remainder = value % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}

/* The bit length of the longer of the numerator and the denominator. */
double rational_size(Value rational);
/* The same for a result, from above. */
double rational_result_size(Operation operation, Value left, Value right);
double rational_power_size(Value base, Value exponent);

Status division_by_zero(Context *context);
Status rational_operate(Context *context, Operation operation, Value left, Value right, Value *out);
/* Fails with STATUS_IRRATIONAL for a root that is not rational. */
Status rational_power(Context *context, Value base, Value exponent, Value *out);
Status rational_floor_divide(Context *context, Value left, Value right, Value *out);
Status rational_remainder(Context *context, Value left, Value right, Value *out);

#endif

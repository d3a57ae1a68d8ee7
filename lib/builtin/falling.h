/* The hooks of the functions that are falling(x, k), or that over k!, under some convention. */
#ifndef COMBI_BUILTIN_FALLING_H
#define COMBI_BUILTIN_FALLING_H

#include "builtin/builtin.h"

typedef enum {
    SHAPE_FALLING = 0,
    SHAPE_DIVIDED = 1, /* by k! */
    SHAPE_COUNTS = 2,  /* 0 unless 0 <= k <= x */
    SHAPE_RISING = 4,  /* x is the least factor, not the greatest */
} FallingShape;

/* The arguments are x and k. `shape` is a set of the flags above. */
double shaped_bits(const Call *call, unsigned shape);
Status shaped_any(const Call *call, unsigned shape, Value *out);
Status shaped_exact(const Call *call, unsigned shape, Value *out);
Status shaped_decimal(const Call *call, unsigned shape, Text *text);
Status shaped_mod(const Call *call, unsigned shape, Modulus *modulus, mpz_ptr residue);
Status shaped_padic(const Call *call, unsigned shape, Modulus *power, Padic *out);
Status shaped_approx(const Call *call, unsigned shape, Interval *out);
Status shaped_factored(const Call *call, unsigned shape, Value *out);

/* Defines the hooks of one such function, and then names them in its Builtin. */
#define DEFINE_SHAPED_HOOKS(name, shape)                                                           \
    static double name##_bits_hook(const Call *call) {                                             \
        return shaped_bits(call, shape);                                                           \
    }                                                                                              \
    static Status name##_any_hook(const Call *call, Value *out) {                                  \
        return shaped_any(call, shape, out);                                                       \
    }                                                                                              \
    static Status name##_exact_hook(const Call *call, Value *out) {                                \
        return shaped_exact(call, shape, out);                                                     \
    }                                                                                              \
    static Status name##_decimal_hook(const Call *call, Text *text) {                              \
        return shaped_decimal(call, shape, text);                                                  \
    }                                                                                              \
    static Status name##_mod_hook(const Call *call, Modulus *modulus, mpz_ptr residue) {           \
        return shaped_mod(call, shape, modulus, residue);                                          \
    }                                                                                              \
    static Status name##_padic_hook(const Call *call, Modulus *power, Padic *out) {                \
        return shaped_padic(call, shape, power, out);                                              \
    }                                                                                              \
    static Status name##_approx_hook(const Call *call, Interval *out) {                            \
        return shaped_approx(call, shape, out);                                                    \
    }                                                                                              \
    static Status name##_factored_hook(const Call *call, Value *out) {                             \
        return shaped_factored(call, shape, out);                                                  \
    }
#define SHAPED_HOOKS(name)                                                                         \
    .bits = name##_bits_hook, .exact = name##_exact_hook, .decimal = name##_decimal_hook,          \
    .mod = name##_mod_hook, .padic = name##_padic_hook, .approx = name##_approx_hook,              \
    .factored = name##_factored_hook, .any = name##_any_hook

/* Builds an integer that may be deferred, unless it is at least `cap`: that is then the result. */
Status build_capped(Context *context, Value integer, mpz_srcptr cap, mpz_ptr out);

#endif

/* What the counting functions share. */
#ifndef COMBI_BUILTIN_COUNTING_H
#define COMBI_BUILTIN_COUNTING_H

#include "builtin/builtin.h"

/* The exact value, from a kernel that takes the first argument, n >= 0, as a word. */
static inline Status count_exactly(const Call *call,
                                   Status (*kernel)(Context *context, mpz_ptr out, uint64_t n),
                                   Value *out) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    LOCAL_MPZ(count);
    TRY(kernel(call->context, count, (uint64_t)n));
    *out = value_take_mpz(count);
    return STATUS_OK;
}

/* For a mod hook whose value is plainly 0 or 1. */
static inline Status give_residue(mpz_ptr residue, unsigned value) {
    mpz_set_ui(residue, value);
    return STATUS_OK;
}

static inline Status give_word(Value *out, int64_t value) {
    *out = value_word(value);
    return STATUS_OK;
}

#endif

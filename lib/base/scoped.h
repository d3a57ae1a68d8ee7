/* Locals that are freed when their block ends, so that TRY can return from anywhere. */
#ifndef COMBI_BASE_SCOPED_H
#define COMBI_BASE_SCOPED_H

#include "base/memory.h"

#include <gmp.h>
#include <string.h>

#define SCOPED(cleaner) __attribute__((cleanup(cleaner), unused))

static inline void scoped_mpz_clear(mpz_t *number) {
    mpz_clear(*number);
}

static inline void scoped_mpq_clear(mpq_t *number) {
    mpq_clear(*number);
}

static inline void scoped_memory_free(const void *variable) {
    void *block;
    memcpy(&block, variable, sizeof block);
    memory_free(block);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types. */
#define LOCAL_MPZ(name)                                                                            \
    SCOPED(scoped_mpz_clear) mpz_t name;                                                           \
    mpz_init(name)
#define LOCAL_MPQ(name)                                                                            \
    SCOPED(scoped_mpq_clear) mpq_t name;                                                           \
    mpq_init(name)
/* The items start as zero. */
#define LOCAL_ARRAY(Type, name, count)                                                             \
    SCOPED(scoped_memory_free) Type *name = memory_zeroed(count, sizeof(Type))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

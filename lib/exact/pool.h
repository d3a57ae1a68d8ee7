/* Memory that is freed all at once, for an analysis that makes many small values and shares them. */
#ifndef COMBI_EXACT_POOL_H
#define COMBI_EXACT_POOL_H

#include "base/scoped.h"

/* Starts as {0}. */
typedef struct {
    struct PoolBlock *blocks;
    size_t bytes; /* without the limbs of its integers */
} Pool;

/* Zeroed. `clear` may be NULL; else it is called on each item when the pool is. */
void *pool_array(Pool *pool, size_t count, size_t item_size, void (*clear)(void *item))
    __attribute__((returns_nonnull));
/* They start as 0. */
mpz_ptr pool_integers(Pool *pool, size_t count) __attribute__((returns_nonnull));
void pool_clear(Pool *pool);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types. */
#define LOCAL_POOL(name)                                                                           \
    SCOPED(pool_clear) Pool name##_itself = {0};                                                   \
    Pool *const name = &name##_itself
#define POOL_ARRAY(pool, Type, count) ((Type *)pool_array(pool, count, sizeof(Type), NULL))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

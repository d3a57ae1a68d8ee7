#include "exact/pool.h"

#include <stdalign.h>

typedef struct PoolBlock {
    struct PoolBlock *next;
    size_t count, item_size;
    void (*clear)(void *item);
    alignas(16) char items[];
} PoolBlock;

void *pool_array(Pool *pool, size_t count, size_t item_size, void (*clear)(void *item)) {
    const size_t bytes = sizeof(PoolBlock) + count * item_size;
    PoolBlock *block = memory_zeroed(1, bytes);
    *block = (PoolBlock){pool->blocks, count, item_size, clear};
    pool->blocks = block;
    pool->bytes += bytes;
    return block->items;
}

static void clear_integer(void *integer) {
    mpz_clear(integer);
}

mpz_ptr pool_integers(Pool *pool, size_t count) {
    mpz_ptr integers = pool_array(pool, count, sizeof *integers, clear_integer);
    for (size_t i = 0; i < count; i++)
        mpz_init(integers + i);
    return integers;
}

void pool_clear(Pool *pool) {
    while (pool->blocks) {
        PoolBlock *block = pool->blocks;
        pool->blocks = block->next;
        for (size_t i = 0; block->clear && i < block->count; i++)
            block->clear(block->items + i * block->item_size);
        memory_free(block);
    }
    pool->bytes = 0;
}

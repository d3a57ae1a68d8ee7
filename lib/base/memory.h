/* All memory comes from GMP's allocator, so whoever owns that sees and limits all of it. These
 * never return NULL: ask context_afford before a large request. */
#ifndef COMBI_BASE_MEMORY_H
#define COMBI_BASE_MEMORY_H

#include <stddef.h>

/* Blocks of 1 KiB or more are aligned to a cache line, smaller ones to 16 bytes. */
void *memory_array(size_t count, size_t item_size) __attribute__((returns_nonnull, malloc));
void *memory_zeroed(size_t count, size_t item_size) __attribute__((returns_nonnull, malloc));
void *memory_resize(void *block, size_t count, size_t item_size) __attribute__((returns_nonnull));
void memory_free(void *block);

/* Grows a block geometrically until it holds `needed` items, and updates `capacity`. */
void *memory_reserve(void *block, size_t *capacity, size_t needed, size_t item_size)
    __attribute__((returns_nonnull));

#endif

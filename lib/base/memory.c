#include "base/memory.h"

#include <gmp.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

/* GMP's functions want the size back, so it is kept just before the block. */
typedef struct {
    size_t size;
    size_t offset; /* from the start of what GMP gave */
} Header;

enum { CACHE_LINE = 64, ALIGNED_FROM = 1024, PAGE = 4096, HUGE_PAGES_FROM = 4 << 20 };

static Header *header_of(void *block) {
    return (Header *)block - 1;
}

/* An overflow becomes a size that no allocator can grant. */
static size_t checked_size(size_t count, size_t item_size) {
    size_t size;
    return __builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 4 ? SIZE_MAX / 4
                                                                                  : size;
}

/* An empty block gets a byte, or a leak checker would not see what points to it. */
static size_t padded_size(size_t size) {
    return size + sizeof(Header) + (size >= ALIGNED_FROM ? CACHE_LINE : size == 0);
}

static size_t block_offset(const char *start, size_t size) {
    const size_t padding = -((uintptr_t)start + sizeof(Header)) % CACHE_LINE;
    return sizeof(Header) + (size >= ALIGNED_FROM ? padding : 0);
}

static void *place_block(char *start, size_t size) {
    const size_t offset = block_offset(start, size);
    *header_of(start + offset) = (Header){size, offset};
#ifdef MADV_HUGEPAGE
    /* Page faults would otherwise cost as much as a pass of the NTT. */
    if (size >= HUGE_PAGES_FROM)
        madvise(start - (uintptr_t)start % PAGE, padded_size(size) + (uintptr_t)start % PAGE,
                MADV_HUGEPAGE);
#endif
    return start + offset;
}

void *memory_array(size_t count, size_t item_size) {
    void *(*allocate)(size_t);
    mp_get_memory_functions(&allocate, NULL, NULL);
    const size_t size = checked_size(count, item_size);
    return place_block(allocate(padded_size(size)), size);
}

void *memory_zeroed(size_t count, size_t item_size) {
    return memset(memory_array(count, item_size), 0, checked_size(count, item_size));
}

void *memory_resize(void *block, size_t count, size_t item_size) {
    if (!block)
        return memory_array(count, item_size);
    const Header old = *header_of(block);
    const size_t size = checked_size(count, item_size);
    if (size < old.size) {
        void *smaller = memcpy(memory_array(count, item_size), block, size);
        memory_free(block);
        return smaller;
    }
    void *(*reallocate)(void *, size_t, size_t);
    mp_get_memory_functions(NULL, &reallocate, NULL);
    char *start = reallocate((char *)block - old.offset, padded_size(old.size), padded_size(size));
    const size_t offset = block_offset(start, size);
    if (offset != old.offset)
        memmove(start + offset, start + old.offset, old.size);
    return place_block(start, size);
}

void memory_free(void *block) {
    if (!block)
        return;
    void (*release)(void *, size_t);
    mp_get_memory_functions(NULL, NULL, &release);
    const Header header = *header_of(block);
    release((char *)block - header.offset, padded_size(header.size));
}

void *memory_reserve(void *block, size_t *capacity, size_t needed, size_t item_size) {
    if (block && needed <= *capacity)
        return block;
    const size_t grown = *capacity + *capacity / 2 + 4;
    *capacity = needed > grown ? needed : grown;
    return memory_resize(block, *capacity, item_size);
}

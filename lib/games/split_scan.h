/* The inner loops over the splits of a heap, portable and with AVX2. */
#ifndef COMBI_GAMES_SPLIT_SCAN_H
#define COMBI_GAMES_SPLIT_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The least a from `start` to below `end` with values[a] ^ values[total - a] == wanted, else `end`. */
size_t split_find(bool avx2, const uint16_t *values, size_t total, size_t start, size_t end,
                  uint16_t wanted);

/* Packs bytes that are 0 or 0xff into bits, and zeroes them. `count` is a multiple of 64. */
void split_collect_marks(bool avx2, uint8_t *marks, size_t count, uint64_t *bits);

#endif

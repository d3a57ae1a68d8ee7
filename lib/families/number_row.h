/* A row of integers that is freed when its block ends. */
#ifndef COMBI_FAMILIES_NUMBER_ROW_H
#define COMBI_FAMILIES_NUMBER_ROW_H

#include "base/scoped.h"

typedef struct {
    mpz_t *at;
    size_t count;
} NumberRow;

/* Of zeros. */
static inline NumberRow number_row(size_t count) {
    const NumberRow row = {memory_array(count, sizeof(mpz_t)), count};
    for (size_t i = 0; i < count; i++)
        mpz_init(row.at[i]);
    return row;
}

static inline void number_row_free(NumberRow *row) {
    while (row->count)
        mpz_clear(row->at[--row->count]);
    memory_free(row->at);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_NUMBER_ROW(name, count) SCOPED(number_row_free) NumberRow name = number_row(count)

#endif

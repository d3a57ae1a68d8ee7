/* What the unit tests share. */
#ifndef COMBI_TESTS_SUPPORT_H
#define COMBI_TESTS_SUPPORT_H

#include "base/context.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* SplitMix64. Seed it with a constant. */
static inline uint64_t random_word(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline uint64_t random_below(uint64_t *state, uint64_t bound) {
    return random_word(state) % bound;
}

/* How many random cases to try: COMBI_TEST_SCALE multiplies every count. */
static inline size_t test_rounds(size_t usual) {
    const char *scale = getenv("COMBI_TEST_SCALE");
    return scale ? 1 + (size_t)(strtod(scale, NULL) * (double)usual) : usual;
}

static inline void scoped_context_free(Context **context) {
    context_free(*context);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_CONTEXT(name) SCOPED(scoped_context_free) Context *name = context_new()

#endif

/* primecount, 7 or 8. */
#ifndef COMBI_MODULES_PRIMECOUNT_H
#define COMBI_MODULES_PRIMECOUNT_H

#include "base/module.h"

typedef struct {
    /* Of the primes up to x >= 2. It cannot be stopped. False if the library fails. */
    bool (*count)(uint64_t x, unsigned threads, uint64_t *count);
} PrimecountModule;

static inline const PrimecountModule *primecount_module(void) {
    return module_find("primecount", sizeof(PrimecountModule));
}

#endif

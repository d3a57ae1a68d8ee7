/* GMP-ECM. */
#ifndef COMBI_MODULES_ECM_H
#define COMBI_MODULES_ECM_H

#include "base/module.h"

typedef struct {
    /* Tries one curve, and sets `divisor`, perhaps to 1 or n. False if the library fails. */
    bool (*try_curve)(mpz_ptr divisor, mpz_srcptr n, uint64_t sigma, uint64_t bound, double bytes);
} EcmModule;

static inline const EcmModule *ecm_module(void) {
    return module_find("ecm", sizeof(EcmModule));
}

#endif

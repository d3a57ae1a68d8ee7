#include "modules/ecm.h"

#include <ecm.h>
#include <string.h>

/* GMP-ECM 7.0.5 loses a few residues on each curve, which no caller can free. LeakSanitizer, where
 * it is linked, is told to look away for that one call. */
#ifdef __ELF__
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __lsan_disable(void) __attribute__((weak));
void __lsan_enable(void) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */
#define CALL_IF_LINKED(function) ((function) ? (function)() : (void)0)
#else
#define CALL_IF_LINKED(function) ((void)0)
#endif

static bool try_curve(mpz_ptr divisor, mpz_srcptr n, uint64_t sigma, uint64_t bound, double bytes) {
    mpz_t copy;
    mpz_init_set(copy, n);
    ecm_params parameters;
    ecm_init(parameters);
    parameters->param = ECM_PARAM_BATCH_SQUARE;
    parameters->maxmem = bytes;
    mpz_set_ui(parameters->sigma, sigma);
    CALL_IF_LINKED(__lsan_disable);
    const int outcome = ecm_factor(divisor, copy, (double)bound, parameters);
    CALL_IF_LINKED(__lsan_enable);
    ecm_clear(parameters);
    mpz_clear(copy);
    if (!ECM_FACTOR_FOUND_P(outcome))
        mpz_set_ui(divisor, 1);
    return !ECM_ERROR_P(outcome);
}

/* The layout of the parameters has changed between versions with the same soname. */
static const char *version(void) {
    return strcmp(ecm_version(), ECM_VERSION) == 0 ? ECM_VERSION : NULL;
}

static const EcmModule functions = {try_curve};
DEFINE_MODULE(ecm, functions, version);

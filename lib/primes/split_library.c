#include "config.h"

#include "base/optional.h"
#include "primes/split.h"

#ifdef HAVE_ECM
#include <ecm.h>

/* GMP-ECM 7.0.5 loses a few residues on each curve, which no caller can free. LeakSanitizer, where
 * it is linked, is told to look away for that one call. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __lsan_disable(void) __attribute__((weak));
void __lsan_enable(void) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

bool split_by_library_curve(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t sigma,
                            uint64_t bound) {
    static const char library[] = "libecm.so.1";
    __typeof__(ecm_version) *version;
    __typeof__(ecm_init) *init;
    __typeof__(ecm_factor) *factor;
    __typeof__(ecm_clear) *clear;
    /* The layout of the parameters has changed between versions with the same file name. */
    if (!optional_function(library, "ecm_version", &version) ||
        strcmp(version(), ECM_VERSION) != 0 || !optional_function(library, "ecm_init", &init) ||
        !optional_function(library, "ecm_factor", &factor) ||
        !optional_function(library, "ecm_clear", &clear))
        return false;
    LOCAL_MPZ(copy);
    mpz_set(copy, n);
    ecm_params parameters;
    init(parameters);
    parameters->param = ECM_PARAM_BATCH_SQUARE;
    parameters->maxmem = context->limits.bytes / (2 * context->threads);
    mpz_set_ui(parameters->sigma, sigma);
    if (__lsan_disable)
        __lsan_disable();
    const int outcome = factor(divisor, copy, (double)bound, parameters);
    if (__lsan_enable)
        __lsan_enable();
    clear(parameters);
    if (!ECM_FACTOR_FOUND_P(outcome))
        mpz_set_ui(divisor, 1);
    return !ECM_ERROR_P(outcome);
}
#else
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */
bool split_by_library_curve(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t sigma,
                            uint64_t bound) {
    (void)context, (void)divisor, (void)n, (void)sigma, (void)bound;
    return false;
}
/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
#endif

#include "modules/ecm.h"
#include "primes/split.h"

bool split_by_library_curve(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t sigma,
                            uint64_t bound) {
    const EcmModule *library = ecm_module();
    return library && library->try_curve(divisor, n, sigma, bound,
                                         context->limits.bytes / (2 * context->threads));
}

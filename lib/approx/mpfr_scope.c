#include "approx/mpfr_scope.h"

static void free_mpfr_caches(void *cache) {
    (void)cache;
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

/* It holds nothing: it is there to be cleared with the context. */
static const CacheType mpfr_caches = {.size = 1, .clear = free_mpfr_caches};

MpfrScope mpfr_scope_enter(Context *context) {
    const MpfrScope scope = {.least = mpfr_get_emin(),
                             .greatest = mpfr_get_emax(),
                             .flags = mpfr_flags_save(),
                             .frees_caches = !context || context->parent};
    if (!scope.frees_caches)
        context_cache(context, &mpfr_caches);
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    return scope;
}

void mpfr_scope_leave(const MpfrScope *scope) {
    if (scope->frees_caches)
        free_mpfr_caches(NULL);
    mpfr_set_emin(scope->least);
    mpfr_set_emax(scope->greatest);
    mpfr_flags_restore(scope->flags, MPFR_FLAGS_ALL);
}

#include "base/environment.h"

Environment environment_get(void) {
    Environment environment = {.locale = uselocale((locale_t)0),
                               .least = mpfr_get_emin(),
                               .greatest = mpfr_get_emax(),
                               .flags = mpfr_flags_save()};
    fegetenv(&environment.floats);
    return environment;
}

void environment_set(const Environment *environment) {
    uselocale(environment->locale);
    mpfr_set_emin(environment->least);
    mpfr_set_emax(environment->greatest);
    mpfr_flags_restore(environment->flags, MPFR_FLAGS_ALL);
    fesetenv(&environment->floats);
}

void environment_run(Environment *outer, void (*work)(void *state), void *state) {
    *outer = environment_get();
    fesetenv(FE_DFL_ENV);
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    uselocale(plain);
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    /* Through a pointer that no optimiser can follow, so that the work stays between the two. */
    void (*volatile const opaque)(void *) = work;
    opaque(state);
    /* MPFR's caches belong to this thread, which may never come back. */
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    environment_set(outer);
    if (plain)
        freelocale(plain);
}

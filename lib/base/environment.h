/* What a thread carries that changes how C computes and prints. The NTT and the error bounds need
 * rounding to nearest, subnormal numbers and no traps, and the language needs the C locale; a
 * program that embeds the library may have chosen otherwise. */
#ifndef COMBI_BASE_ENVIRONMENT_H
#define COMBI_BASE_ENVIRONMENT_H

#include <fenv.h>
#include <locale.h>
#include <mpfr.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

typedef struct {
    fenv_t floats;
    locale_t locale;
    mpfr_exp_t least, greatest;
    mpfr_flags_t flags;
} Environment;

Environment environment_get(void);
void environment_set(const Environment *environment);

/* Runs work(state) in combi's own environment, and then puts back *outer, which holds the thread's
 * meanwhile. Arithmetic belongs in `work`: a compiler may move it across any other call. */
void environment_run(Environment *outer, void (*work)(void *state), void *state);

#endif

/* MPFR keeps an exponent range, flags and caches for each thread, which a program that embeds the
 * library may be using too. Enter MPFR only inside a scope: it widens the range, and at the end of
 * the block puts range and flags back. The interval domain's drivers open one for every hook. */
#ifndef COMBI_APPROX_MPFR_SCOPE_H
#define COMBI_APPROX_MPFR_SCOPE_H

#include "base/context.h"

#include <mpfr.h>

typedef struct {
    mpfr_exp_t least, greatest;
    mpfr_flags_t flags;
    bool frees_caches;
} MpfrScope;

/* MPFR's caches are freed with the context. Pass NULL in a task of parallel_for, whose thread ends
 * sooner: they are then freed with the scope, as they are for a forked context. */
MpfrScope mpfr_scope_enter(Context *context);
void mpfr_scope_leave(const MpfrScope *scope);
#define MPFR_SCOPE(context)                                                                        \
    SCOPED(mpfr_scope_leave) const MpfrScope scope = mpfr_scope_enter(context)

static inline void scoped_mpfr_clear(mpfr_t *number) {
    mpfr_clear(*number);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define LOCAL_MPFR(name, precision)                                                                \
    SCOPED(scoped_mpfr_clear) mpfr_t name;                                                         \
    mpfr_init2(name, precision)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

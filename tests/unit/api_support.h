#ifndef COMBI_TESTS_API_SUPPORT_H
#define COMBI_TESTS_API_SUPPORT_H

#include "combi.h"
#include "unit/support.h"

static inline void scoped_combi_free(combi_context **context) {
    combi_free(*context);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_COMBI(name) SCOPED(scoped_combi_free) combi_context *name = combi_new()

#define ENDLESS "first(k for k in 1.. if gcd(k, k*k + 6) > 6)"

/* The program's results, or else why it failed. */
static inline const char *results_of(combi_context *combi, const char *program) {
    const char *text = NULL;
    return combi_eval(combi, &text, program) == COMBI_OK ? text : combi_error(combi);
}

#endif

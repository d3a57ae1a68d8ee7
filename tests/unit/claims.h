/* Claims in combi's own language. Under `mod` and `approx`, nothing is kept exact for being small. */
#ifndef COMBI_TESTS_CLAIMS_H
#define COMBI_TESTS_CLAIMS_H

#include "unit/expressions.h"

/* `claim` is what follows `check`. It may use `rounds`, which grows with COMBI_TEST_SCALE. */
static inline void expect_claim(const char *definitions, const char *claim) {
    LOCAL_SESSION(session);
    LOCAL_TEXT(program);
    LOCAL_TEXT(printed);
    session->context->thresholds.kept_bits = 0;
    text_printf(&program, "rounds = %zu\n%s\ncheck %s", test_rounds(10), definitions, claim);
    cr_expect_eq(run_program(session, text_string(&program), &printed), 0, "%s: %s %s", claim,
                 text_string(&printed), session->context->failure.message);
}

#endif

/* Contexts for testing both CPU paths, with threads to spare on any machine. */
#ifndef COMBI_TESTS_PATHS_H
#define COMBI_TESTS_PATHS_H

#include "unit/support.h"

static inline Context *context_on_path(bool vector) {
    Context *context = context_new();
    context->avx2 &= vector;
    context->threads = 3;
    return context;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PATH_CONTEXT(name, vector)                                                                 \
    SCOPED(scoped_context_free) Context *name = context_on_path(vector)
/* NOLINTEND(bugprone-macro-parentheses) */

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Whether the text is a marker byte followed by GMP's digits. Leaves only the marker. */
static inline bool take_digits(Text *text, mpz_srcptr expected) {
    LOCAL_ARRAY(char, digits, mpz_sizeinbase(expected, 10) + 2);
    mpz_get_str(digits, 10, expected);
    const bool same = text->length == strlen(digits) + 1 && strcmp(text->bytes + 1, digits) == 0;
    text_truncate(text, 1);
    return same;
}

#endif

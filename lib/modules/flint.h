/* FLINT: polynomials and matrices with integer entries. A function that returns false was given up by
 * the library, and has left its results spoilt. None can be interrupted, so estimate first. */
#ifndef COMBI_MODULES_FLINT_H
#define COMBI_MODULES_FLINT_H

#include "base/module.h"

/* Terms in falling dictionary order of their powers, of which each has `width`. None is zero. */
typedef struct {
    size_t count, width;
    const uint64_t *powers;
    mpz_t *coefficients;
} IntegerTerms;

/* Takes polynomials one after another: for each a call of `start`, and then its terms in that order. */
typedef struct {
    void *state;
    void (*start)(void *state, size_t count, uint64_t multiplicity);
    void (*term)(void *state, const uint64_t *powers, mpz_ptr coefficient); /* which it may empty */
} TermSink;

/* What each gives. No operand is zero. */
typedef enum {
    PAIR_PRODUCT,  /* a b */
    PAIR_GCD,      /* g with a positive leading term, a/g, b/g */
    PAIR_DIVISION, /* a constant s, and q and r with s a = q b + r */
    PAIR_QUOTIENT, /* a/b, where b is known to divide a over the integers */
} PairJob;

typedef struct {
    size_t rows, columns;
    mpz_t *entries; /* row by row */
} IntegerMatrix;

typedef struct {
    /* Makes the library take its memory from GMP's allocator, from its first use on. */
    void (*share_allocator)(void);
    /* Of this thread, as happens by itself when a thread ends. */
    void (*drop_caches)(void);

    bool (*pair)(PairJob job, const IntegerTerms *a, const IntegerTerms *b, const TermSink *sink);
    /* A constant, then the irreducible factors. They are primitive, with a positive leading term, or
     * modulo a prime, which may be NULL, monic. */
    bool (*factor)(const IntegerTerms *a, mpz_srcptr prime, const TermSink *sink);
    /* For one symbol: the monic linear factors modulo a prime that does not divide all of a. */
    bool (*linear_factors)(const IntegerTerms *a, mpz_srcptr prime, const TermSink *sink);
    /* For one symbol: a(x + shift). */
    bool (*shift)(const IntegerTerms *a, mpz_srcptr shift, const TermSink *sink);
    /* For one symbol, and a with no repeated or rational root. Reports each positive root, in rising
     * order, as the only one between c 2^scale and (c + 1) 2^scale. */
    bool (*isolate)(const IntegerTerms *a, void *state, bool (*goes_on)(void *state),
                    void (*found)(void *state, mpz_srcptr c, int64_t scale));

    /* The caller makes the results, in their right shapes. No matrix is empty. */
    bool (*multiply)(const IntegerMatrix *out, const IntegerMatrix *a, const IntegerMatrix *b);
    bool (*determinant)(mpz_ptr out, const IntegerMatrix *a);
    /* det(x - a), as one row from the constant term up. */
    bool (*characteristic)(const IntegerMatrix *out, const IntegerMatrix *a);
    /* Replaces b by d x, where a x = b and a is square. If a is singular, d is 0. */
    bool (*solve)(const IntegerMatrix *a, const IntegerMatrix *b, mpz_ptr d);
    /* Replaces a by d times its reduced echelon form. */
    bool (*echelon)(const IntegerMatrix *a, mpz_ptr d);
} FlintModule;

/* A host of the library may use FLINT itself, so only the program, which counts memory, has its
 * allocator changed. */
static inline const FlintModule *flint_module(const Context *context) {
    const FlintModule *module = module_find("flint", sizeof(FlintModule));
    if (module && context->memory_in_use)
        module->share_allocator();
    return module;
}

/* For what one of its functions returned. */
static inline Status flint_outcome(Context *context, bool succeeded) {
    if (!succeeded)
        return FAIL(context, STATUS_REFUSED, "FLINT could not do this");
    return context_stopping(context) ? context_progress(context, "algebra", 0, 0) : STATUS_OK;
}

#endif

/* The first terms of a power series whose coefficients are numbers of a domain, lowest power first.
 *
 * An input is zero beyond its terms, and so is a result, which may have fewer than the `count` that
 * was asked for. `out` must come in empty, and is the caller's to clear even after a failure. */
#ifndef COMBI_SERIES_TERMS_H
#define COMBI_SERIES_TERMS_H

#include "domain/domain.h"
#include "kernel/word.h"

/* How coefficients are held and multiplied. */
typedef struct {
    Context *context;
    Domain *domain;
    const WordModulus *word; /* if set, terms are bare residues and modular/poly.h does the work */
    bool packs;              /* long products go by Kronecker's substitution */
    bool lifts;              /* p-adic terms may be found as residues, which are never exact */
    bool feeds_newton;       /* the terms in hand will go into Newton's iteration */
    size_t operations;       /* since the last report of progress */
} Coefficients;

/* Every step goes through domain_operate, so that whatever is small stays exact. */
Coefficients coefficients_plain(Context *context, Domain *domain);
/* The fastest way. Bare residues divide without telling a domain that admits only integers. */
Coefficients coefficients_fast(Context *context, Domain *domain);

/* One of the two arrays is used. Starts as {0}. */
typedef struct {
    size_t count;
    uint64_t *words;
    Value *values;
} Terms;

void terms_clear(Terms *terms);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_TERMS(name) SCOPED(terms_clear) Terms name = {0}

/* Clears `terms`, and moves `source` into it. */
void terms_replace(Terms *terms, Terms *source);
/* Borrowed: up to `count` terms from number `first` on. */
Terms terms_slice(Terms terms, size_t first, size_t count);
/* Adds zeros until there are at least `count` terms. */
Status terms_extend(Coefficients *ring, Terms *terms, size_t count);
Status terms_copy(Coefficients *ring, Terms a, Terms *out);
/* Borrowed; zero past the end. */
Value terms_item(Terms terms, size_t index);
size_t terms_nonzero_count(Terms terms);
/* The size in bits of the longest exact term. */
double terms_longest(Terms terms);

/* In place, for ADD or SUBTRACT. Both extend the total as needed. */
Status terms_add_number(Coefficients *ring, Terms *total, size_t index, Operation operation,
                        Value number);
Status terms_add(Coefficients *ring, Terms *total, size_t offset, Operation operation, Terms a);
Status terms_scale(Coefficients *ring, Terms *terms, Value factor);
/* Multiplies or divides each term but the first by its power of x. */
Status terms_apply_powers(Coefficients *ring, Terms *terms, Operation operation);

/* The greatest k such that `a` is a series in x^k; 0 for a constant. */
size_t terms_stride(Terms a);
/* Copies every `from`th term to every `to`th place. */
Status terms_restride(Coefficients *ring, Terms a, size_t from, size_t to, Terms *out);

Status terms_mul(Coefficients *ring, Terms a, Terms b, size_t count, Terms *out);
/* The constant term of b must be known not to be zero. */
Status terms_divide(Coefficients *ring, Terms a, Terms b, size_t count, Terms *out);
/* `leading` is the result's constant term. Unless the exponent is an exact integer >= 0, the constant
 * term of a must be known not to be zero. */
Status terms_power(Coefficients *ring, Terms a, Value exponent, Value leading, size_t count,
                   Terms *out);

/* With c the constant term of a: exp(a - c), log(a/c), sin(a - c), cos(a - c), atan a - atan c. */
Status terms_exp(Coefficients *ring, Terms a, size_t count, Terms *out);
Status terms_log(Coefficients *ring, Terms a, size_t count, Terms *out);
Status terms_sin(Coefficients *ring, Terms a, size_t count, Terms *out);
Status terms_cos(Coefficients *ring, Terms a, size_t count, Terms *out);
Status terms_atan(Coefficients *ring, Terms a, size_t count, Terms *out);

/* Gives x y'/y for some series y, in the ring that it is handed. */
typedef Status (*Slope)(Coefficients *ring, const void *state, size_t count, Terms *out);
/* For a ring that packs or lifts: whether it can divide by every number below `count`. */
bool terms_divide_by_indices(const Coefficients *ring, size_t count);
/* For such a ring: y, if it starts with 1. Unless the ring packs and can divide so, the slope is asked
 * for with another modulus, and STATUS_UNABLE says that some term has no residue. */
Status terms_from_slope(Coefficients *ring, Slope find_slope, const void *state, size_t count,
                        Terms *out);

/* The coefficient of x^n in a/b, in a number of steps that is logarithmic in n. */
Status terms_quotient_term(Coefficients *ring, Terms a, Terms b, mpz_srcptr n, Value *out);

static inline bool number_is(Value number, int64_t word) {
    return number.tag == VALUE_WORD && number.word == word;
}

#endif

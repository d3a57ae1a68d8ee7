/* Sequences that are made from one with a simple rule. The transforms are recipes in combi's language. */
#include "builtin/guessing.h"

#include "series/terms.h"

enum { MOST_TERMS = 150, MOST_BITS = 100000, LATEST_OFFSET = 20, LEAST_SPARE = 3 };

/* With t(0) = 1, except for the first and the ratios. In the texts, @ stands for the name of t. */
typedef struct {
    const char *kind;
    int64_t first;        /* the index of the first b */
    const char *clause;   /* t from b */
    const char *function; /* the series of t, or NULL */
} TransformRow;

static const TransformRow rows[] = {
    {"an exponential generating function", 0, "@(n) = n!*b(n)", NULL},
    {"the reciprocal of an exponential generating function", 1,
     "@(0) = 1\n@(n) = sum(binom(n, k)*b(k)*@(n-k) for k in 1..n)", NULL},
    {"the reciprocal of an exponential generating function", 1,
     "@(0) = 1\n@(n) = sum(falling(n, k)*b(k)*@(n-k) for k in 1..n)", NULL},
    {"the logarithm of an exponential generating function", 1,
     "@(0) = 1\n@(n) = sum(binom(n-1, k-1)*b(k)*@(n-k) for k in 1..n)", NULL},
    {"the logarithm of an exponential generating function", 1,
     "@(0) = 1\n@(n) = sum(falling(n-1, k-1)*b(k)*@(n-k) for k in 1..n)", NULL},
    {"an Euler product", 1,
     "s(n) = sum(d*b(d) for d in divisors(n))\n@(0) = 1\n@(n) = sum(s(k)*@(n-k) for k in 1..n)/n",
     "prod((1 - x^k)^(-b(k)) for k in 1..)"},
    {"the reciprocal of a generating function", 1,
     "@(0) = 1\n@(n) = sum(b(k)*@(n-k) for k in 1..n)", "1/(1 - sum(b(k)*x^k for k in 1..))"},
    {"the logarithm of a generating function", 1,
     "@(0) = 1\n@(n) = sum(b(k)*@(n-k) for k in 1..n)/n", "exp(sum(b(k)*x^k/k for k in 1..))"},
    {"the ratios of the terms", 1, "@(0) = 1\n@(n) = b(n)*@(n-1)", NULL},
    {"the ratios of the ratios", 1, "r(0) = 1\nr(n) = b(n)*r(n-1)\n@(0) = 1\n@(n) = r(n)*@(n-1)",
     NULL},
};

/* The b for the row with this number, or [] if there are none. */
static const Builtin inverse_transforms = {
    .signature = "ll",
    .recipe = "weight(row, n, k) = if row <= 2 then binom(n, k) else if row <= 4 then binom(n - 1, "
              "k - 1) "
              "else if row == 6 then 1 else 1/n\n"
              "unfold(t, row) = {\n"
              "  b = [0]\n"
              "  for n in 1..len(t) - 1 {\n"
              "    push(b, (t[n] - sum(weight(row, n, k)*b[k]*t[n - k] for k in 1..n - "
              "1))/weight(row, n, n))\n"
              "  }\n"
              "  b\n"
              "}\n"
              "ratios(t) = [1] + [t[n]/t[n - 1] for n in 1..len(t) - 1]\n"
              "finish(b, row) = [if row == 2 then b[n]/n! else if row == 4 then b[n]/(n - 1)! "
              "else if row == 5 then sum(mu(n/d)*b[d] for d in divisors(n))/n else b[n] for n in "
              "1..len(b) - 1]\n"
              "transform(t, row) = if row == 0 then [t[n]/n! for n in 0..len(t) - 1] "
              "else if t[0] != 1 or (row >= 8 and 0 in t) then [] "
              "else finish(if row == 8 then ratios(t) else if row == 9 then ratios(ratios(t)) else "
              "unfold(t, row), row)"};

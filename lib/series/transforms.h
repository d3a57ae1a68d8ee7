/* Convolutions and transforms of sequences, over the numbers of any domain. */
#ifndef COMBI_SERIES_TRANSFORMS_H
#define COMBI_SERIES_TRANSFORMS_H

#include "series/terms.h"

/* The ring that suits the items of these lists, which have been evaluated in the domain. The second
 * may be VALUE_NONE. */
Coefficients coefficients_for_lists(Context *context, Domain *domain, Value first, Value second);
Status terms_from_list(Coefficients *numbers, Value list, Poly *out);
/* Pads with zeros. */
Value terms_to_list(Poly terms, size_t count);

/* How the indices of two terms make that of their product. */
typedef enum {
    /* From 0, for a length that is a power of two. */
    CONVOLVE_XOR,
    CONVOLVE_AND,
    CONVOLVE_OR,
    CONVOLVE_SUBSET,
    /* From 1. */
    CONVOLVE_GCD,
    CONVOLVE_LCM,
    CONVOLVE_DIRICHLET,
} IndexJoin;

/* For equal lengths. The result replaces a, and b is spoilt. */
Status terms_convolve(Coefficients *numbers, IndexJoin kind, Poly *a, Poly b);
/* The same for the quotient of Dirichlet series, but b is kept. */
Status terms_dirichlet_divide(Coefficients *numbers, Poly a, Poly b);

/* In place, on terms that are not empty. The binomial transform counts from 0, the others from 1. */
Status terms_mobius(Coefficients *numbers, Poly a, bool is_inverse);
Status terms_euler(Coefficients *numbers, Poly a, bool is_inverse);
Status terms_binomial(Coefficients *numbers, Poly a, bool is_inverse);

#endif

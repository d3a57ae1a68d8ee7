/* Equations such as T = 1 + x T^3, solved as iteration from 0 would.
 *
 * equation.c does iterate, on the first few terms, since a graph cannot be built without the leads of
 * its parts. Once those have settled, the graphs of the right sides are kept, and online.c finds each
 * later term from earlier ones. That no term ever needs itself is the proof that it stops changing. */
#ifndef COMBI_SERIES_EQUATION_H
#define COMBI_SERIES_EQUATION_H

#include "series/graph.h"

typedef struct TermStream TermStream;
typedef struct StreamPool StreamPool;

/* The source of a GRAPH_UNKNOWN. */
typedef struct {
    SeriesSource source;
    SeriesDomain *domain;
    SeriesEquation *equation;
    Value node;       /* itself, as a series */
    Value right_side; /* a series, in which it and other unknowns may occur */
    Value head;       /* a list of its first terms, from x^0 on */
    size_t proved;    /* how many of those are known to be final */
    bool is_settled;
    TermStream *streams[2]; /* in each of the pools */
} Unknown;

typedef struct SeriesSystem {
    Unknown **unknowns; /* those that are settled come first */
    size_t count, capacity, settled;
    StreamPool *pools[2]; /* for numbers that pack, and for the others */
    bool is_ahead;        /* the last failure came of asking for a term that is not yet known */
} SeriesSystem;

static inline Unknown *node_unknown(const SeriesNode *node) {
    return node->kind == GRAPH_UNKNOWN ? (Unknown *)node->source : NULL;
}

void equations_free(SeriesSystem *equations);
/* Fails with STATUS_STOPPED, which no handler between here and the solver takes up. */
Status equation_is_ahead(const Unknown *unknown, int64_t power);
/* Whether that is what the status means. It says so only once. */
bool equations_were_ahead(SeriesDomain *domain, Status status);

/* online.c: the terms of a settled unknown, from x^low on. */
Status online_expand(Coefficients *numbers, Unknown *unknown, size_t count, Poly *out);

#endif

/* Series whose terms are found one at a time, on demand, so that they may feed back into themselves.
 * A product is relaxed: its term n needs only the terms up to n, yet n terms take time n log^2 n. */
#ifndef COMBI_SERIES_STREAM_H
#define COMBI_SERIES_STREAM_H

#include "series/equation.h"

typedef enum {
    STREAM_OFFLINE, /* `node`, expanded as a whole, each time as far as it can be */
    STREAM_LINEAR,  /* the sum of its parts */
    STREAM_PRODUCT, /* of its two operands */
    /* Term n of the first operand, times n, over n, or times ratio^n. */
    STREAM_WEIGH,
    STREAM_UNWEIGH,
    STREAM_DILATE,
} StreamKind;

/* The terms from the power `from` on, which is no less than its low. */
typedef struct {
    TermStream *stream;
    int64_t from;
} StreamView;

/* weight x^shift view. */
typedef struct {
    StreamView view;
    Value weight;
    int64_t shift;
} StreamPart;

struct TermStream {
    StreamKind kind;
    size_t number; /* a part has a lower one, unless this is an unknown's */
    int64_t low;
    Value lead;   /* the term of x^low, where a product needs it as a weight */
    Poly terms;   /* from x^low on; those past its end are zero */
    size_t known; /* how many */
    bool is_busy;
    /* Its weights were made from the first terms of these, which it so depends on. */
    TermStream *leaders[2];
    StreamView operands[2];
    StreamPart *parts;
    size_t part_count, part_capacity;
    Poly ahead;       /* of a product: what whole blocks have added to later terms */
    Value node;       /* of an offline one */
    size_t next_leap; /* of an offline one: below this it goes a term at a time */
    Value ratio, ratio_power;
    Unknown *unknown; /* if it is one */
};

struct StreamPool {
    Coefficients numbers;
    SeriesDomain *domain;
    TermStream **streams;
    size_t count, capacity;
    int64_t goal;           /* the power past the last that is wanted */
    const Unknown *current; /* whose term is being found */
};

/* The lead is borrowed. */
TermStream *stream_new(StreamPool *pool, StreamKind kind, int64_t low, Value lead);
void stream_pool_free(StreamPool *pool);
/* Leaves out a part whose weight is an exact zero. */
void stream_add_part(TermStream *sum, StreamView view, Value weight, int64_t shift);
/* Finds its terms up to this power. */
Status stream_reach(StreamPool *pool, TermStream *stream, int64_t power);

/* online.c: gives an unknown's stream its parts. */
Status online_connect(StreamPool *pool, TermStream *stream);

#endif

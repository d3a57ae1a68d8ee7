/* The Grundy values of one rule set: a table that is kept and extended until it proves a period. */
#ifndef COMBI_GAMES_HEAP_TABLE_H
#define COMBI_GAMES_HEAP_TABLE_H

#include "games/heap_rules.h"

/* The search for a period ends at either of these. */
#define PERIOD_MOST_STEPS UINT64_C(5000000000)
#define PERIOD_MOST_HEAPS UINT64_C(100000000)

typedef struct HeapTable HeapTable;

typedef struct {
    uint64_t start;  /* the least e with g(n + length) = g(n) for all n >= e */
    uint64_t length; /* the least; 0 if no period is proved */
} Period;

/* The context's table for the rules. It lasts until the next call. */
HeapTable *heap_table(Context *context, Value rules);

/* Makes the values known of all heaps up to this one, an integer >= 0. */
Status heap_table_reach(Context *context, HeapTable *table, Value heap);
/* For a heap that has been reached. */
uint64_t heap_table_value(const HeapTable *table, Value heap);

/* Fails with STATUS_REFUSED if the search ends without a proof. */
Status heap_table_prove_period(Context *context, HeapTable *table);
Period heap_table_period(const HeapTable *table);

#endif

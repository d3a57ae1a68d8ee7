/* A shortcut for loops over words. Each node is visited once for a whole block of turns, and gives a
 * column of words. It has no errors of its own: at anything but plain arithmetic on words it gives
 * up, and the walker takes those turns. */
#ifndef COMBI_EVAL_COLUMNS_H
#define COMBI_EVAL_COLUMNS_H

#include "eval/walk.h"
#include "kernel/word.h"

enum { BLOCK_TURNS = 128 };

typedef enum { COLUMN_FAILED, COLUMN_INTEGERS, COLUMN_TRUTHS } ColumnKind;

/* The values of a local in each turn. */
typedef struct LocalColumn {
    uint32_t slot;
    ColumnKind kind;
    const int64_t *words;
    const struct LocalColumn *outer;
} LocalColumn;

typedef struct {
    const Frame *frame;
    size_t count; /* of turns, from 1 to BLOCK_TURNS */
    const LocalColumn *locals;
    bool has_reduced; /* set once a word has been replaced by its residue */
} Block;

/* Whether the node is small, and made only of what columns can do. */
bool suits_columns(const Node *node, const Frame *frame);

/* For a node that suits. With a modulus, which must be below 2^63, a result that would overflow is
 * replaced by its residue. */
ColumnKind evaluate_column(Block *block, const Node *node, const WordModulus *mod, int64_t *out);

#endif

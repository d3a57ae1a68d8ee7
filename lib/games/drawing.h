/* Piles drawn as tokens, for `explain` and `play`. Colour is used only if the host has it. */
#ifndef COMBI_GAMES_DRAWING_H
#define COMBI_GAMES_DRAWING_H

#include "games/game.h"

typedef struct {
    Text label;
    Value size; /* of the pile, or of the Nim pile that stands for it */
} DrawnRow;

/* Start from {0}. */
typedef struct {
    DrawnRow *items;
    size_t count, capacity;
} DrawnRows;

void rows_free(DrawnRows *rows);
#define LOCAL_ROWS(name)                                                                           \
    SCOPED(rows_free) DrawnRows name = {0} /* NOLINT(bugprone-macro-parentheses) */

/* A row for each pile, but none for a state of the user's own game. */
Status rows_of_piles(Context *context, const Game *game, DrawnRows *rows);
/* A row with the Grundy value of each independent pile, and of each other part. */
Status rows_of_values(Context *context, const Game *game, DrawnRows *rows);

/* Each row as a line of tokens, if it is short enough. */
Status draw_piles(Context *context, const DrawnRows *rows, Text *text);
/* Whether draw_powers has room for tokens, or must use binary digits. */
bool rows_are_small(const DrawnRows *rows);
/* The rows split into powers of two, a column for each, with those marked that have no partner. */
Status draw_powers(Context *context, const DrawnRows *rows, Value nim_sum, Text *text);

#endif

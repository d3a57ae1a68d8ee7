/* A position in an impartial game, as a value: a sum of parts, under normal or misere play. */
#ifndef COMBI_GAMES_GAME_H
#define COMBI_GAMES_GAME_H

#include "games/kind.h"

/* The piles follow the parts in the same block, so that a position costs one allocation. */
typedef struct {
    Object object;
    bool misere;
    size_t count; /* at least 1 */
    Part parts[];
} Game;

/* Copies the parts. Neighbours with independent piles under the same rules become one. */
Value game_new(const Part *parts, size_t count, bool misere);
/* NULL if it is no game. */
const Game *value_game(Value value);
/* The position that a move in one of its parts leaves. */
Value game_after(const Game *game, size_t part, const Move *move);

bool parts_share_rules(const Part *left, const Part *right);

static inline bool game_is_nim(const Game *game) {
    return game->count == 1 && game->parts[0].kind == &nim_kind;
}

#endif

/* Who wins a position, and how. */
#ifndef COMBI_GAMES_ANALYSIS_H
#define COMBI_GAMES_ANALYSIS_H

#include "games/game.h"

/* A move that is kept. */
typedef struct {
    size_t part;
    Move move;
    Value piles; /* the bundle that move.piles points into */
} KeptMove;

/* Start from {0}. */
typedef struct {
    KeptMove *items;
    size_t count, capacity;
} MoveList;

void move_list_free(MoveList *moves);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_MOVES(name) SCOPED(move_list_free) MoveList name = {0}

/* Adds a copy of a move in this part. */
void move_list_add(MoveList *moves, size_t part, const Move *move);

/* These two go by normal play. */
Status part_grundy(Context *context, const Part *part, Value *out);
Status game_grundy(Context *context, const Game *game, Value *out);

/* Whether the verdict comes from a Grundy value, and not from a rule of the game's own or a search. */
bool game_goes_by_value(const Game *game);
/* Whether the player to move wins. */
Status game_wins(Context *context, const Game *game, bool *wins);
/* Lists up to `most` winning moves, by part and by pile. */
Status game_winning_moves(Context *context, const Game *game, size_t most, MoveList *moves);
/* How many that would give. */
Status game_count_winning_moves(Context *context, const Game *game, size_t most, size_t *count);
/* Lists up to `most` legal moves in a part whose piles are independent, or in the user's own game. */
Status part_moves(Context *context, const Part *part, size_t most, MoveList *moves);
/* Lists a winning move, or else some legal one, or none if the game is over. */
Status game_best_move(Context *context, const Game *game, MoveList *moves);

/* The piles that the move leaves, as a list; the bare state of the user's own game; or, for several
 * parts, a list of those. */
Value game_piles_after(const Game *game, const KeptMove *kept);
/* The same for one part. The move may be all zeros, for none. */
Value part_piles_after(const Part *part, const Move *move);

#endif

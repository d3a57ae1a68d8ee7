/* Positions for which no rule is known are searched. What is found is kept for the next question. */
#ifndef COMBI_GAMES_SEARCH_H
#define COMBI_GAMES_SEARCH_H

#include "games/game.h"

Status search_grundy(Context *context, const Part *part, Value *out);
/* The moves that xor the Grundy value with `change`. */
Status search_changing_moves(Context *context, const Part *part, Value change, MoveSink sink);

Status search_misere_wins(Context *context, const Game *game, bool *wins);
/* The winning moves in one part of a misere game. */
Status search_misere_moves(Context *context, const Game *game, size_t part, MoveSink sink);

#endif

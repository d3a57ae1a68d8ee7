#ifndef COMBI_GAMES_EXPLAIN_H
#define COMBI_GAMES_EXPLAIN_H

#include "games/game.h"

/* Shows how to find the verdict and a winning move by hand. There is no newline at the end. */
Status game_explain(Context *context, const Game *game, Text *text);

#endif

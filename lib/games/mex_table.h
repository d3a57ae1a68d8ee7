#ifndef COMBI_GAMES_MEX_TABLE_H
#define COMBI_GAMES_MEX_TABLE_H

#include "games/game.h"

/* For each heap game in a sum, and each of the user's own: a table that works out its Grundy values, and
 * a blank line. The value of the game must be within reach. */
Status append_mex_tables(Context *context, const Game *game, Text *text);

#endif

#ifndef COMBI_GAMES_PLAY_H
#define COMBI_GAMES_PLAY_H

#include "games/game.h"

/* Plays against the user through the host, until someone wins, they quit or the input ends. The
 * last line, which says which, goes to `ending`. */
Status game_play(Context *context, Value game, Text *ending);

#endif

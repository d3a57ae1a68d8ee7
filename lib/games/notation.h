/* Verdicts and moves in words. Piles are numbered from 1, straight through the parts of a sum. */
#ifndef COMBI_GAMES_NOTATION_H
#define COMBI_GAMES_NOTATION_H

#include "games/analysis.h"

/* first player wins (nim-sum 3): pile 2: 2 -> 1 */
Status game_append_verdict(Context *context, const Game *game, Text *text);
/* pile 1: 9 -> 3+5 */
Status game_append_move(Context *context, const Game *game, const KeptMove *kept, Text *text);

/* "pile 3", or "piles 3-4". */
void append_pile_numbers(Text *text, size_t first, size_t count);

#endif

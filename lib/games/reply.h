/* What a player types. */
#ifndef COMBI_GAMES_REPLY_H
#define COMBI_GAMES_REPLY_H

#include "games/analysis.h"

/* Start from {0}. */
typedef struct {
    Text line;  /* its words, numbers and signs, with one blank after each */
    Text shape; /* in lower case, with # for each number, and without blanks and most punctuation */
    Value *numbers;
    size_t count, capacity;
} Reply;

void reply_parse(const char *line, Reply *reply);
void reply_clear(Reply *reply);
/* `shapes` are separated by blanks. */
bool reply_is(const Reply *reply, const char *shapes);

/* Lists the move that the reply names. If there is none, `objection` says why it is not legal, or is NULL
 * if the reply does not look like a move. */
Status reply_move(Context *context, const Game *game, const Reply *reply, MoveList *moves,
                  const char **objection);

#endif

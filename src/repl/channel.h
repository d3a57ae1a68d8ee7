/* Messages between the REPL and its worker. */
#ifndef COMBI_REPL_CHANNEL_H
#define COMBI_REPL_CHANNEL_H

#include "base/context.h"

typedef enum {
    /* To the worker. The comment on each gives its payload. */
    MESSAGE_SOURCE,   /* a name, a NUL and the text that later offsets refer to */
    MESSAGE_MODULUS,  /* decimal digits, or nothing */
    MESSAGE_FORGET,   /* a name, or nothing for all */
    MESSAGE_RUN,      /* nothing: run the statement at `offset` */
    MESSAGE_EVALUATE, /* nothing: send back its exact value */
    MESSAGE_ANSWER,   /* the user's line, unless `status` is a failure */
    /* From the worker. */
    MESSAGE_QUESTION, /* a prompt */
    MESSAGE_DONE,     /* a value as text that reads back as that value, or nothing */
} MessageKind;

typedef struct {
    bool bare;  /* print as `combi -e` would */
    bool whole; /* shorten nothing */
    bool typed; /* at the prompt, where an unbound n gives a table */
    bool timed, explained;
} Manner;

typedef struct {
    MessageKind kind;
    Status status;
    Manner manner;
    bool took_effect;                /* in MESSAGE_DONE: the statement made its bindings */
    bool made_table, table_has_zero; /* there too: `ans` is now the list of its terms */
    size_t offset, digits;
    size_t length; /* of the payload */
} Message;

/* Each is false if the other end has gone. */
bool channel_send(int channel, const Message *message, const char *payload);
bool channel_receive(int channel, Message *message, Text *payload);

#endif

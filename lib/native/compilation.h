/* One run of the compiler, which is a program of its own: see modules/compiler.c. */
#ifndef COMBI_NATIVE_COMPILATION_H
#define COMBI_NATIVE_COMPILATION_H

#include "native/emit.h"

#include <sys/types.h>

typedef struct {
    CodeListing listing;
    pid_t compiler; /* 0 if none is running */
    pid_t owner;    /* a fork of that process leaves the compiler alone */
    int socket;
    size_t sent, received; /* bytes */
    CompilerReply reply;
} Compilation;

/* For a listing that is complete. If it cannot start, the next step says why. */
void compilation_start(Compilation *self);
/* Gives true once it has ended: with a library that is loaded, or with NULL and `reply.problem`. That
 * is empty in a fork. It blocks only if it `waits`. */
bool compilation_step(Compilation *self, bool waits, void **library);
/* Stops it if it is running. Nothing is left on disk. */
void compilation_clear(Compilation *self);

#endif

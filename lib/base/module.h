/* Heavy libraries, each behind a module that is loaded on first use and then stays.
 *
 * A program that runs from the build tree takes its modules from there, and any other from where
 * they are installed. COMBI_LIBRARIES names another directory, or is `none`. A library that cannot
 * go into a shared object is linked straight into the program instead, as all are under
 * --enable-all-static. A fully static program loads nothing. A library that may end its process is
 * behind a module that is a program, which is found in the same way. */
#ifndef COMBI_BASE_MODULE_H
#define COMBI_BASE_MODULE_H

#include "base/context.h"

#include <sys/types.h>

typedef struct {
    const void *functions;
    size_t size;                  /* of that struct, to tell a module of another build */
    const char *(*version)(void); /* of the library; NULL if it is one that cannot be used */
} Module;

/* Ends a module's source. `name` is as in configure.ac. */
#define DEFINE_MODULE(name, functions, version)                                                    \
    __attribute__((visibility("default")))                                                         \
    const Module combi_module_##name = {&(functions), sizeof(functions), version}

/* The module's struct of functions, which has this size, or NULL. Safe on any thread. */
const void *module_find(const char *name, size_t size);
/* For a module that is a program. Starts it in a process group of its own, with the other end of the
 * socket as its standard input and no output. Gives NULL, or why it could not. */
const char *module_start(const char *name, const char *argument, pid_t *child, int *socket);
/* Fails with STATUS_REFUSED: `job`, such as "factoring polynomials", needs the package. */
Status module_refuse(Context *context, const char *name, const char *job);
/* Loads them all, and appends a line on each: its library's version, or why it is missing. */
void module_describe_all(Text *text);

/* Written by make. */
extern const char module_build_tree[], module_directory[];

#endif

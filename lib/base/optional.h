/* Libraries that are loaded on first use, so that they cost nothing at start-up. */
#ifndef COMBI_BASE_OPTIONAL_H
#define COMBI_BASE_OPTIONAL_H

#include <stdbool.h>
#include <stddef.h>

/* Writes the function's address to *function_pointer. False if the library or the function is
 * missing, or if COMBI_LIBRARIES=none. The library stays loaded. */
bool optional_function(const char *library, const char *name, void *function_pointer);

#endif

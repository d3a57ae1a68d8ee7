/* What other systems call the things that combi has. */
#ifndef COMBI_BUILTIN_FOREIGN_H
#define COMBI_BUILTIN_FOREIGN_H

#include "builtin/registry.h"

/* The function that lists this name under `elsewhere:`, or else has it itself; or NULL. Letter case
 * and underscores do not count. */
const Entry *foreign_function(const char *name, size_t length);
/* Sets the hint to what is written here for that name. False if it is not known. */
bool foreign_advise(Context *context, const char *name, size_t length);

#endif

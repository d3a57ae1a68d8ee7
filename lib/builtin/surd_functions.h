#ifndef COMBI_BUILTIN_SURD_FUNCTIONS_H
#define COMBI_BUILTIN_SURD_FUNCTIONS_H

#include "builtin/builtin.h"

/* For a call in the domain of surds, by the built-in's own name. It may pass with STATUS_UNABLE. */
Status surd_function(const Call *call, const char *name, Value *out);

#endif

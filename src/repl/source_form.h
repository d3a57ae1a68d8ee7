/* Values as source text, for :save. */
#ifndef COMBI_REPL_SOURCE_FORM_H
#define COMBI_REPL_SOURCE_FORM_H

#include "value/value.h"

/* Appends an expression with this exact value, or gives STATUS_UNABLE. A number loses its form. */
Status value_write_source(Context *context, Value value, Text *text);

#endif

/* Help on functions, from their definitions, and on the language. */
#ifndef COMBI_HELP_H
#define COMBI_HELP_H

#include "base/context.h"

typedef struct {
    Text *text;
    unsigned columns; /* 0 for the usual */
    bool colour;
    bool at_prompt; /* which decides how further help is asked for */
} Page;

void help_usage(const Page *page);
void help_list(const Page *page);
/* On a function, a topic, or a word or sign of the language. */
Status help_on(Context *context, const Page *page, const char *name);
/* Lists what mentions the word. */
Status help_search(Context *context, const Page *page, const char *words);
/* The names that help_on takes besides those of functions, and then NULL. */
const char *help_subject(size_t index);

#endif

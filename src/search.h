/* Ranks the entries of the help against a few words. */
#ifndef COMBI_SEARCH_H
#define COMBI_SEARCH_H

#include "builtin/registry.h"

/* From this score on, an entry is about the query, and does not just mention it. */
enum { SCORE_OF_SUBJECT = 10 };

/* 0 unless the entry has every word, but for such as "of" and "the". */
unsigned search_score(const Entry *entry, const char *query);

#endif

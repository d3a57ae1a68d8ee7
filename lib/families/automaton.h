/* Reads words, and stops at the first forbidden run of letters. A state is the longest end of the word
 * so far that starts a forbidden one (Aho and Corasick, 1975). */
#ifndef COMBI_FAMILIES_AUTOMATON_H
#define COMBI_FAMILIES_AUTOMATON_H

#include "families/kind.h"
#include "value/list.h"

#define AUTOMATON_STOP UINT32_MAX

/* One block. The start is state 0, unless the empty word is forbidden and there are no states. */
typedef struct {
    size_t states, letters;
    uint32_t *after;  /* at state * letters + letter */
    size_t longest[]; /* the most letters that can follow in each state, or SIZE_MAX */
} Automaton;

/* The details are an Automaton for n letters, and a member has k of them. */
extern const FamilyKind words_kind;

/* Each forbidden word is a list of the numbers of its letters. */
Status automaton_new(Context *context, size_t letters, Value forbidden, Automaton **out);

/* The numbers of words of each length below `count`, as a list. */
Status automaton_counts(Context *context, const Automaton *automaton, size_t count, Value *out);
/* From the first 2 states + 1 of those: the coefficients of a linear recurrence that they all obey. */
Status automaton_recurrence(Context *context, Value counts, Value *out);

#endif

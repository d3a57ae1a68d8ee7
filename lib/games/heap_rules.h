/* The rules of a game in which a move takes tokens from one heap, and may split what is left. */
#ifndef COMBI_GAMES_HEAP_RULES_H
#define COMBI_GAMES_HEAP_RULES_H

#include "value/value.h"

/* The bits of an octal digit: how many heaps the move may leave in place of one. */
enum { LEAVE_NONE = 1, LEAVE_ONE = 2, LEAVE_TWO = 4 };

typedef struct {
    uint64_t amount; /* below 2^63 */
    uint64_t digit;  /* never 0 */
} Take;

typedef struct {
    Object object;
    bool unequal; /* the halves of a split must differ */
    size_t count;
    Take takes[]; /* by rising amount */
} HeapRules;

/* From a code such as "0.77", ".77" or "4.07". */
Status heap_rules_octal(Context *context, const char *code, Value *out);
/* From a list of positive integers in any order. */
Status heap_rules_subtraction(Context *context, Value amounts, Value *out);
Value heap_rules_grundy(void);

static inline const HeapRules *heap_rules(Value rules) {
    return (const HeapRules *)rules.object;
}

bool heap_rules_equal(const HeapRules *left, const HeapRules *right);
/* 0 if no move takes this amount. */
unsigned heap_rules_digit(const HeapRules *rules, uint64_t amount);

/* The move that splits a heap and takes the least, or NULL. */
static inline const Take *heap_rules_split(const HeapRules *rules) {
    for (const Take *take = rules->takes; take < rules->takes + rules->count; take++)
        if (take->digit & LEAVE_TWO)
            return take;
    return NULL;
}

/* The most that one move takes. */
static inline uint64_t heap_rules_reach(const HeapRules *rules) {
    return rules->count ? rules->takes[rules->count - 1].amount : 0;
}

#endif

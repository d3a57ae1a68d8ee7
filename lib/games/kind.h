/* What a kind of game must provide. Verdicts, sums, misere play and printing are built on this. */
#ifndef COMBI_GAMES_KIND_H
#define COMBI_GAMES_KIND_H

#include "value/list.h"

typedef struct GameKind GameKind;

/* A position under one set of rules. It borrows what it points to. */
typedef struct {
    const GameKind *kind;
    const char *name; /* of the function that made it; static */
    Value rules;      /* whatever the kind needs */
    const Value *piles;
    size_t count;
} Part;

/* Puts `count` piles in place of the `replaced` ones from `first` on. */
typedef struct {
    size_t first, replaced;
    const Value *piles;
    size_t count;
} Move;

/* The move is borrowed. Any status but STATUS_OK ends the listing, and is what that returns. */
typedef struct {
    Status (*visit)(void *state, const Move *move);
    void *state;
} MoveSink;

struct GameKind {
    /* Every legal move. Unless the piles are `independent`, they are small enough to search. */
    Status (*moves)(Context *context, const Part *part, MoveSink sink);
    /* The Grundy value, and the moves that xor it with `change`, which is not 0. Without these two
     * the position is searched. */
    Status (*grundy)(Context *context, const Part *part, Value *out);
    Status (*changing_moves)(Context *context, const Part *part, Value change, MoveSink sink);
    /* For a game that is won by a rule of its own, and so is printed without a value. */
    Status (*winning_moves)(Context *context, const Part *part, MoveSink sink);
    const char *principle; /* that rule, in lines for `explain` */
    /* Appends a line that applies the rule to the piles, which are few and small. */
    void (*apply_principle)(const Part *part, Text *text);
    /* If there is an estimate: how many moves a search would look at. */
    double (*search_steps)(const Part *part);
    /* NULL compares the rules as values. */
    bool (*same_rules)(Value left, Value right);
    /* For `independent` piles: NULL if the move is legal, else why not. It leaves no empty pile but
     * a lone one, and no more than there was. */
    const char *(*objection)(const Part *part, const Move *move);
    /* The same for other piles, of any size. `after` has the piles that a player asks to leave, which
     * differ from those now. What follows from them, such as the memory, is filled in. */
    const char *(*judge)(const Part *part, Value *after);
    const char *how_to_move; /* for those, a line for `play` */

    bool independent; /* each pile is a game of its own, and an empty one is none */
    bool symmetric;   /* the order of the piles does not matter */
    bool unordered;  /* `winning_moves` replaces all the piles, and lists them in no useful order */
    bool has_memory; /* the last pile is not shown: it records what earlier moves allow */
    bool is_custom;  /* the one pile is any state that the user chose */
};

extern const GameKind nim_kind;
extern const GameKind heap_kind; /* the rules are HeapRules */
extern const GameKind wythoff_kind;
extern const GameKind moore_kind; /* the rules are the most piles in one move, a word */
extern const GameKind staircase_kind;
extern const GameKind fibnim_kind; /* the pile, then the most that may be taken from it */
extern const GameKind custom_kind; /* the rules are a function, or come from custom_edges */

Status nim_misere_winning_moves(const Part *part, MoveSink sink);
/* Checks a list of [from, to] pairs, and gives the rules for them. */
Status custom_edges(Context *context, Value edges, Value *out);
Status custom_check_state(Context *context, Value state);

static inline Status offer_move(MoveSink sink, size_t first, size_t replaced, const Value *piles,
                                size_t count) {
    return sink.visit(sink.state, &(Move){first, replaced, piles, count});
}

/* The usual move: one pile gets a new size. */
static inline Status offer_pile(MoveSink sink, size_t index, Value size) {
    return offer_move(sink, index, 1, &size, 1);
}

static inline size_t part_shown_piles(const Part *part) {
    return part->count - part->kind->has_memory;
}

#define NO_PILE_GROWS "that would leave more tokens than the pile has"

/* For `judge`: how many piles change, or SIZE_MAX if one grows. */
size_t part_piles_lowered(const Part *part, const Value *after);

static inline size_t part_count_after(const Part *part, const Move *move) {
    return part->count - move->replaced + move->count;
}

/* Borrowed. */
static inline Value part_pile_after(const Part *part, const Move *move, size_t index) {
    if (index < move->first)
        return part->piles[index];
    return index - move->first < move->count ? move->piles[index - move->first]
                                             : part->piles[index - move->count + move->replaced];
}

#endif

/* Loops: the `for` and `if` clauses of a generator. */
#ifndef COMBI_EVAL_GENERATOR_H
#define COMBI_EVAL_GENERATOR_H

#include "domain/total.h"
#include "eval/walk.h"
#include "value/range.h"

/* The node under any `where`s. */
static inline const Node *without_locals(const Node *node) {
    while (node->kind == NODE_WHERE)
        node = node->children[node->count - 1];
    return node;
}

/* A bare one, which is walked and not stored. It may be under a `where`. */
static inline bool is_generator(const Node *node) {
    node = without_locals(node);
    return node->kind == NODE_GENERATOR && !node->bracketed;
}

/* Decades of turns, at any speed. */
#define ENDLESS_TURNS (UINT64_C(1) << 60)

typedef struct Loop Loop;
struct Loop {
    const Frame *frame;
    /* Called for each turn, with the variables in the frame. */
    Status (*emit)(const Loop *loop, const Node *item);
    /* Optional: does the same for an item that is already known to be this word or truth value. */
    Status (*take)(const Loop *loop, Value item);
    void *state;
    Domain *domain;
    /* If it is set, the items go there instead, and the loop may be split over threads. */
    Total *total;
    bool needs_end; /* an endless range is refused */
    bool stores;    /* the items go to the list at `state` */
    const Node *generator;
};

/* For a NODE_GENERATOR, which may be under a `where`. */
Status loop_run(Loop *loop, const Node *node);
/* One turn, from this clause on. */
Status loop_from_clause(const Loop *loop, uint32_t clause);
/* Gives a failure the item's place. */
Status loop_locate(const Loop *loop, const Node *item, Status status);
/* The turns of a `for` clause for some items of a range. */
Status loop_over_words(const Loop *loop, uint32_t clause, const WordRange *range, uint64_t first,
                       uint64_t end);
/* A loop whose items go to the total. */
Loop loop_into_total(const Frame *frame, Total *total);

/* A sequence that lasts only as long as its room and its frame. */
typedef struct {
    Object object;
    const Node *node;
    const Frame *frame;
    bool needs_end;
} Generator;

Value generator_on_stack(Generator *room, const Node *node, const Frame *frame);

#endif

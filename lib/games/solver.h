/* Values of the states of a game graph, by a depth-first search on a stack of its own. */
#ifndef COMBI_GAMES_SOLVER_H
#define COMBI_GAMES_SOLVER_H

#include "value/list.h"
#include "value/value_set.h"

typedef struct {
    void *state;
    /* Gives each state that one move leads to. States are told apart by value_order. It also
     * calls context_progress. */
    Status (*options)(void *state, Value from, Visitor visit, void *visit_state);
    /* The value is then 1 if the player to move wins, else 0, in place of the Grundy value. */
    bool misere;
    size_t most_states; /* that one search may add */
} Graph;

/* Remembers the states of one graph. Start from {0}. */
typedef struct {
    ValueSet states;
    uint32_t *values; /* of each state */
    size_t capacity;
    double bytes; /* roughly, of all this */
} Solver;

/* A cycle is STATUS_UNDEFINED. What was learnt before a failure is kept. */
Status solver_value(Context *context, Solver *solver, const Graph *graph, Value state,
                    uint32_t *value);
void solver_clear(Solver *solver);

#endif

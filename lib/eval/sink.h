/* Where the items of a generator go. */
#ifndef COMBI_EVAL_SINK_H
#define COMBI_EVAL_SINK_H

#include "eval/walk.h"

struct Sink {
    /* If it is set, it evaluates each yield in its own way, and the next three are not used. */
    Status (*emit)(Sink *self, const Ir *yield, const Frame *frame);
    /* Otherwise the items go to the first of these that is set. */
    Total *total;
    Value *collection;
    Visitor visit;
    void *state;
    bool takes_numbers;  /* items are evaluated in the domain, and not held */
    bool needs_end;      /* an endless range is refused */
    const Ir *outermost; /* the first IR_FOR that ran */
    /* Items that came after the total began to wait. Past a few, each loop waits with its other turns. */
    unsigned late_items;
};

enum { MOST_LATE_ITEMS = 16 };

static inline Frame frame_with_sink(const Frame *frame, Sink *sink) {
    return (Frame){frame->slots, frame->code, frame->machine, frame->context, sink};
}

/* Runs a statement that yields. A sink that has seen enough gives STATUS_DONE. */
Status run_into(Sink *sink, const Ir *statement, const Frame *frame, Domain *domain);
/* Starts the total, and gives a sink for it. */
Sink sink_of_total(Total *total, const Frame *frame, Domain *domain, TotalKind kind);
/* Takes over the item. Gives what a statement does. */
Value sink_take(const Ir *yield, const Frame *frame, Value item);

Value walk_yield(const Ir *node, const Frame *frame, Domain *domain);
Value walk_total(const Ir *node, const Frame *frame, Domain *domain);
Value walk_collect(const Ir *node, const Frame *frame, Domain *domain);
/* Gives a generator that may be kept. */
Value walk_generator(const Ir *node, const Frame *frame, Domain *domain);

typedef struct {
    Object object;
    const Ir *node;
    const Frame *frame; /* NULL if it has captured its slots instead */
    Value *captured;
    size_t captured_count;
    Domain *home; /* of the numbers that its slots may hold; NULL if they hold none */
    bool needs_end;
} Generator;

/* A sequence that lasts only as long as its room and its frame. */
Value generator_on_stack(Generator *room, const Ir *node, const Frame *frame, Domain *domain);
/* If the value is such a one, replaces it with one that may be kept. */
void generator_keep(Value *value);

#endif

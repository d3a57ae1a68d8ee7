/* Where the evaluator meets machine code, which lib/native makes for the nodes that are hot. */
#ifndef COMBI_EVAL_TIER_H
#define COMBI_EVAL_TIER_H

#include "eval/sink.h"

/* The turns of an IR_FOR over words, from `progress.done` up to `end`; or those of an IR_WHILE. */
typedef struct {
    Progress progress;
    int64_t first, step;
    uint64_t end;
} WordTurns;

/* What code is made for, besides its node. */
typedef enum {
    SETTING_SINK = 15, /* 0 for none, a TotalKind, or one of the next two */
    SINK_LIST = 14,
    SINK_OTHER = 15,
    SETTING_MODULAR = 16, /* residues modulo a signed word; else an exact domain */
    SETTING_TURNS = 32,   /* it runs WordTurns of its node; else the node itself */
    SETTING_UNFIT = 64,   /* there is never code for this */
} CodeSetting;

/* Code that was made for other kinds of value fails with this, before it has done anything. */
enum { CODE_DECLINES = -1 };

static inline bool has_declined(Value result) {
    return failed(result) && result.word == CODE_DECLINES;
}

typedef Value (*MachineCode)(const Frame *frame, Domain *domain, WordTurns *turns);

typedef struct Compiled {
    const struct Compiled *next; /* for the same node */
    unsigned setting;
    uint8_t walker; /* the node's, before that became IR_COMPILED */
    bool has_loops;
    MachineCode run;
} Compiled;

typedef struct Tier {
    /* The clock has struck at a turn or a call that runs this node, after so many turns of
     * its loop. Safe on any thread. */
    void (*sample)(struct Tier *self, const Ir *node, const Frame *frame, unsigned setting,
                   uint64_t turns);
    /* Starts a compilation, or takes in its code. Only while no other thread runs the IR. */
    void (*attend)(struct Tier *self);
    /* Drops all code, none of which may be running; and then with `is_last`, itself. */
    void (*forget)(struct Tier *self, bool is_last);
    bool is_crowded; /* it should forget before the next statement */
    bool is_forced;  /* for tests: every node is compiled when it is first run */
} Tier;

static inline unsigned setting_of(const Frame *frame, const Domain *domain) {
    const Sink *sink = frame->sink;
    const bool is_modular = domain->key.kind == DOMAIN_RESIDUE;
    if (!frame->machine->tier || frame->machine->avoids_tier || frame->machine->equations ||
        frame->context->on_trial || (sink && sink->late_items) ||
        !(is_modular ? domain_has_signed_modulus(domain) : domain_is_exact(domain)))
        return SETTING_UNFIT;
    const unsigned kind = !sink         ? 0
                          : sink->total ? sink->total->kind
                          : sink->collection && sink->collection->tag == VALUE_LIST ? SINK_LIST
                                                                                    : SINK_OTHER;
    return kind | (is_modular ? SETTING_MODULAR : 0);
}

/* NULL if there is none. */
static inline const Compiled *compiled_for(const Ir *node, unsigned setting) {
    const Compiled *compiled = node->compiled;
    while (compiled && compiled->setting != setting)
        compiled = compiled->next;
    return compiled;
}

/* How the node is run without its machine code. */
static inline IrKind own_walker(const Ir *node) {
    return node->compiled ? node->compiled->walker : node->walker;
}

/* The outermost loop reports its progress from its walker, unless it is deep in a recursion. */
__attribute__((always_inline)) static inline Value run_compiled(const Ir *node, const Frame *frame,
                                                                Domain *domain) {
    const Compiled *compiled = compiled_for(node, setting_of(frame, domain));
    if (compiled &&
        (!compiled->has_loops || frame->machine->progress || frame->machine->depth >= 2)) {
        const Value result = compiled->run(frame, domain, NULL);
        if (!has_declined(result))
            return result;
    }
    return walkers[own_walker(node)](node, frame, domain);
}

Value walk_compiled(const Ir *node, const Frame *frame, Domain *domain);

Status poll_at(const Ir *node, const Frame *frame, const Domain *domain, unsigned kind,
               uint64_t turns);

/* The tick before a turn or a call that runs the node: `kind` is SETTING_TURNS or 0. */
static inline Status tick_at(const Ir *node, const Frame *frame, const Domain *domain,
                             unsigned kind, uint64_t turns) {
    return --frame->machine->fuel > 0 ? STATUS_OK : poll_at(node, frame, domain, kind, turns);
}

#endif

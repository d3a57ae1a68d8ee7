/* `for` and `while`, in generators and in blocks alike. */
#ifndef COMBI_EVAL_LOOP_H
#define COMBI_EVAL_LOOP_H

#include "eval/sink.h"
#include "value/range.h"

/* Decades of turns, at any speed. */
#define ENDLESS_TURNS (UINT64_C(1) << 60)

Value walk_for(const Ir *node, const Frame *frame, Domain *domain);
Value walk_while(const Ir *node, const Frame *frame, Domain *domain);

/* The turns of an IR_FOR from `*done` up to `end`, or until its sink begins to wait. Moves `*done` on. */
Value loop_over_words(const Ir *node, const Frame *frame, Domain *domain, const WordRange *range,
                      uint64_t *done, uint64_t end);
/* Its turns over a range, but the first `done`, without asking the planner. */
Value loop_plainly(const Ir *node, const Frame *frame, Domain *domain, const Value bounds[3],
                   uint64_t done);

/* Its turns over the value of its source, which is taken over. */
Value loop_over_value(const Ir *node, const Frame *frame, Domain *domain, Value source);
/* Its turns but the first `done` become one more item of the total, which has begun to wait. */
Value defer_turns(const Ir *node, const Frame *frame, uint64_t done);

static inline bool sink_is_waiting(const Sink *sink) {
    return sink && sink->late_items > MOST_LATE_ITEMS;
}

#endif

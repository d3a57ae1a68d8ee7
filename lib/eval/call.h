/* Calls of routines. */
#ifndef COMBI_EVAL_CALL_H
#define COMBI_EVAL_CALL_H

#include "eval/walk.h"

/* Calls are compared with an earlier one, to find a circle, this often. */
enum { CALLS_PER_CHECK = 64 };

Value walk_call(const Ir *node, const Frame *frame, Domain *domain);
Value walk_no_match(const Ir *node, const Frame *frame, Domain *domain);

/* The slots are a whole frame, with the arguments first. They stay the caller's, but may be moved. */
Value run_routine(Machine *machine, const Routine *routine, Value *slots, Domain *domain);
/* The same, for borrowed arguments. */
Value call_routine(Machine *machine, const Routine *routine, const Value *arguments,
                   Domain *domain);

/* For machine code, which has found no cell of the memo for the call. It takes over the slots. `place`
 * may be NULL. */
Value finish_call(const Ir *place, const Frame *caller, Domain *domain, const Routine *routine,
                  Value *slots);

/* The same from the end of the body, for a call that machine code has counted and run. `work` is
 * machine_work before that. */
Value finish_own_call(const Frame *frame, Domain *domain, Record *record, int64_t work,
                      Value result);

/* The call as a value that waits. */
Value deferred_call(const Routine *routine, const Value *arguments, Status reason);

/* Takes over an argument for each parameter, and the holder. Gives the jump. */
Value start_tail_call(Machine *machine, const Routine *routine, Value *arguments, Value holder);
/* Makes the call that is on its way, and each that follows from it. */
Value finish_tail_calls(Machine *machine, Domain *domain);

static inline bool is_tail_call(Value value) {
    return failed(value) && value.word == JUMP_TAIL_CALL;
}

/* For a node that may be in tail position, from outside its routine. */
static inline Value evaluate_whole(const Ir *node, const Frame *frame, Domain *domain) {
    const Value result = evaluate_root(node, frame, domain);
    return is_tail_call(result) ? finish_tail_calls(frame->machine, domain) : result;
}

#endif

/* What machine code calls. Each takes and gives whole words, or a Value as two. Most hand a node back
 * to its walker, so that the evaluator alone says what the language means. */
#ifndef COMBI_NATIVE_RUNTIME_H
#define COMBI_NATIVE_RUNTIME_H

#include "eval/tier.h"

/* Further jumps, which stay within one piece of machine code. */
enum {
    JUMP_AGAIN = JUMP_TAIL_CALL + 1, /* the routine calls itself in tail position */
    JUMP_WAITING,                    /* the total has begun to wait, and so will the other turns */
};

enum { TURNS_PER_TICK = 1024, MOST_GIVEN = MOST_WORD_ARGUMENTS };

/* Runs the node's walker. If `given` is not NULL it has a value for each child, which is taken over in
 * place of evaluating that child unless it is VALUE_NONE. The walker then sees a copy of the node, so
 * it must be one that evaluates each child once and keeps no pointer to its node. */
Value runtime_walk(const Ir *node, const Frame *frame, Domain *domain, const Value *given);
Value runtime_walk_held(const Ir *node, const Frame *frame, Domain *domain);
/* Gives a Status. */
int64_t runtime_tick(Machine *machine, int64_t turns_left);
void runtime_retain(Object *object);
void runtime_release(Object *object);
void runtime_clear_slot(Value *slot);
void runtime_clear_slots(Value *slots, size_t count);
Value runtime_unpack(const Ir *pattern, const Frame *frame, Value item);

/* A word that is congruent to the result. */
int64_t runtime_congruent(int64_t operation, int64_t left, int64_t right, int64_t modulus);
int64_t runtime_congruent_in(int64_t operation, int64_t left, int64_t right, Domain *domain);
/* The residue. From then on the domain has its `barrett`. */
int64_t runtime_reduce(int64_t word, Domain *domain);

/* These give VALUE_NONE where the walker is needed. Containers and their items are borrowed. */
/* A word; or past that, with a modulus above 0, a residue. */
Value runtime_power(int64_t base, int64_t exponent, int64_t modulus);
Value runtime_item(Value container, int64_t key);
Value runtime_contains(Value container, int64_t item);
Value runtime_length(Value container);
Value runtime_get(Value map, int64_t key, Value fallback);
Value runtime_keys(Value table);
/* For an IR_UPDATE of a set or a map in a variable. Gives a word if it has made the change. */
Value runtime_change_table(const Ir *node, const Frame *frame, Domain *domain, int64_t key,
                           Value operand);

/* For an IR_REMAINDER or IR_MOD by a word above 1, whose dividend was evaluated in the residues. */
Value runtime_close_residues(const Ir *node, const Frame *frame, Domain *domain,
                             ResidueDomain *residues, Value dividend);

/* Takes over the arguments. */
Value runtime_tail_call(Machine *machine, const Routine *routine, Value *slots);
Record *runtime_record(Machine *machine, const Routine *routine);
/* For a call whose body was run in line, in `frame`, and gave this failure or jump. */
Value runtime_leave_call(const Ir *place, const Frame *frame, Domain *domain, int64_t status);

/* A total, of which machine code keeps the latest part in a register. Most never need more, so only
 * the first three fields are set until it is opened. */
typedef struct {
    const Ir *node; /* an IR_TOTAL; NULL if the total is that of the frame's sink */
    const Frame *outer;
    Domain *domain; /* NULL once it is open */
    Frame frame;
    int128_t wide; /* what a sum has carried out of the register */
    Sink sink;
    Total total;
} Gathering;

/* What the register holds before any item. */
int64_t gathering_start(TotalKind kind);
/* Gives the total. */
Total *gathering_open(Gathering *self);
/* Adds a product to a sum, and gives 1; or 0 if there is no room. A word times 1 always has room. */
int64_t gathering_carry(Gathering *self, int64_t left, int64_t right);
/* Each of the rest first takes in the register. */
Value gathering_walk(Gathering *self, Value part, const Ir *node, Domain *domain,
                     const Value *given);
/* For an IR_FOR over a sequence, which it takes over. */
Value gathering_loop(Gathering *self, Value part, const Ir *node, Value sequence);
/* The turns of an IR_FOR after the first `done` wait. Gives a failure or JUMP_WAITING. */
Value gathering_defer(Gathering *self, Value part, const Ir *node, uint64_t done);
/* `status` is what ended the loops, or STATUS_OK. Gives the value of the node, if there is one. */
Value gathering_close(Gathering *self, Value part, Domain *domain, int64_t status);

#endif

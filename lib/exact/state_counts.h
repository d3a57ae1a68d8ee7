/* Dynamic programming in layers: a table of states, each with the number of ways to reach it. A step
 * hands every state to a transition, which passes its count on to the states of the next layer. A state
 * is a string of small fields, packed into words. */
#ifndef COMBI_EXACT_STATE_COUNTS_H
#define COMBI_EXACT_STATE_COUNTS_H

#include "base/scoped.h"
#include "modular/modulus.h"

/* Each entry is a key and then a count: a residue, or an integer in two's complement. */
typedef struct {
    uint64_t *entries;
    size_t count, capacity; /* in entries, and in words */
} StateLayer;

/* A count on its way to the next layer. These wait in a batch while their memory is fetched. */
typedef struct {
    uint64_t hash;
    const uint64_t *ways;
    mpz_srcptr factor;
} StatePass;

enum { STATE_BATCH = 64 };

typedef struct {
    Context *context;
    Modulus *modulus; /* a word, or NULL for exact counts */
    size_t key_words, limbs;
    unsigned field_shift; /* a field has 2^field_shift bits */
    uint64_t field_mask;
    StateLayer now, next;
    double work; /* the words passed on so far, with some more for each state */
    /* The rest is private. */
    uint32_t *index; /* 1 + the number of an entry of `next`, or 0 */
    unsigned index_bits;
    const uint64_t *key; /* of the state in hand */
    StatePass batch[STATE_BATCH];
    uint64_t *batch_keys;
    size_t waiting;
    Status status;
} StateCounts;

/* The time of a unit of `work`, and the units for a state beside its words. */
#define STATE_WORK_SECONDS 1e-9
enum { STATE_WORK = 20 };

/* Starts with one way to the state whose fields are all 0. */
void state_counts_init(StateCounts *counts, Context *context, Modulus *modulus, size_t fields,
                       uint64_t largest_field);
void state_counts_clear(StateCounts *counts);
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define LOCAL_STATE_COUNTS(name, context, modulus, fields, largest_field)                          \
    SCOPED(state_counts_clear) StateCounts name;                                                   \
    state_counts_init(&name, context, modulus, fields, largest_field)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef void (*StateTransition)(StateCounts *counts, const uint64_t *key, const void *step);

/* The factors by which one state leads to another add up to at most 2^factor_bits. Fails with
 * STATUS_REFUSED at the memory limit. */
Status state_counts_step(StateCounts *counts, StateTransition transition, const void *step,
                         size_t factor_bits);

/* For a transition: a copy of the key in hand, to change, and then to pass or to forget. */
static inline uint64_t *state_draft(const StateCounts *counts) {
    uint64_t *draft = counts->batch_keys + counts->waiting * counts->key_words;
    draft[0] = counts->key[0];
    for (size_t i = 1; i < counts->key_words; i++)
        draft[i] = counts->key[i];
    return draft;
}

/* Only its high bits are well mixed. */
static inline uint64_t state_hash(const uint64_t *key, size_t words) {
    uint64_t hash = key[0];
    for (size_t i = 1; i < words; i++)
        hash = (hash ^ hash >> 29) * 0xd6e8feb86659fd93 + key[i];
    return (hash ^ hash >> 29) * 0x9e3779b97f4a7c15;
}

/* Delivers the batch. False if the step has failed. */
bool state_counts_flush(StateCounts *counts);

/* Passes the count on to the draft, times a factor that outlasts the step, or NULL for 1. It is soon
 * false once the step has failed, so that a long transition can give up. */
static inline bool state_pass(StateCounts *counts, mpz_srcptr factor) {
    const size_t words = counts->key_words, waiting = counts->waiting++;
    const uint64_t hash = state_hash(counts->batch_keys + waiting * words, words);
    __builtin_prefetch(&counts->index[hash >> (64 - counts->index_bits)]);
    counts->batch[waiting] = (StatePass){hash, counts->key + words, factor};
    return waiting + 1 < STATE_BATCH || state_counts_flush(counts);
}

static inline uint64_t state_field(const StateCounts *counts, const uint64_t *key, size_t field) {
    const size_t bit = field << counts->field_shift;
    return key[bit / 64] >> bit % 64 & counts->field_mask;
}

static inline void state_set(const StateCounts *counts, uint64_t *key, size_t field,
                             uint64_t value) {
    const size_t bit = field << counts->field_shift;
    key[bit / 64] = (key[bit / 64] & ~(counts->field_mask << bit % 64)) | value << bit % 64;
}

/* Of state i of the current layer. */
static inline uint64_t *state_key(const StateCounts *counts, size_t i) {
    return counts->now.entries + i * (counts->key_words + counts->limbs);
}

void state_ways(const StateCounts *counts, size_t i, mpz_ptr ways);
/* Over the current layer. */
void state_counts_total(const StateCounts *counts, mpz_ptr total);
/* The memory that a step takes for each state. */
double state_counts_bytes(const StateCounts *counts);

#endif

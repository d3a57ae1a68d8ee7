/* A domain is a kind of number: exact, residue, p-adic, interval, series... The tree walker does all
 * its arithmetic through one, and so serves them all. In every domain a small result stays exact;
 * the domain's own numbers take over where the exact one would be too large. */
#ifndef COMBI_DOMAIN_DOMAIN_H
#define COMBI_DOMAIN_DOMAIN_H

#include "value/number.h"

typedef enum {
    DOMAIN_EXACT,
    DOMAIN_EAGER, /* exact, but gives up with STATUS_TOO_LARGE past thresholds.eager_bits */
    DOMAIN_RESIDUE,
    DOMAIN_PADIC,
    DOMAIN_BOUNDS,
    DOMAIN_INTERVAL,
    DOMAIN_SERIES,
    DOMAIN_FACTORED,
    DOMAIN_SURD,
} DomainKind;

/* Domains with equal keys can use each other's numbers. Memo tables and caches go by this. */
typedef struct {
    DomainKind kind;
    uint64_t first, second; /* a modulus, a precision, a context_serial... */
} DomainKey;

/* Each operand is a plain rational or a number of this domain. The result may be either, too. */
typedef struct {
    /* The divisor is never an exact zero. */
    Status (*operate)(Context *context, Domain *self, Operation operation, Value left, Value right,
                      Value *out);
    /* The exponent is a plain rational or deferred, never a number of the domain: the domain asks
     * for it as it sees fit. On STATUS_UNABLE the power is computed exactly. */
    Status (*power)(Context *context, Domain *self, Value base, Value exponent, Value *out);
} DomainType;

/* The first member of each kind's own struct. */
struct Domain {
    const DomainType *type;
    DomainKey key;
    double kept_bits; /* results up to this size are computed exactly */
};

static inline Domain domain_exact(void) {
    return (Domain){NULL, {DOMAIN_EXACT, 0, 0}, __builtin_inf()};
}

static inline Domain domain_eager(const Context *context) {
    return (Domain){NULL, {DOMAIN_EAGER, 0, 0}, context->thresholds.eager_bits};
}

static inline bool domain_keys_equal(const DomainKey *a, const DomainKey *b) {
    return a->kind == b->kind && a->first == b->first && a->second == b->second;
}

/* Tests turn this off, to send small values down the routes that are meant for huge ones. */
static inline bool domain_keeps_words(const Domain *domain) {
    return domain->kept_bits >= 63;
}

static inline bool domain_is_exact(const Domain *domain) {
    return domain->key.kind <= DOMAIN_EAGER;
}

static inline bool domain_is_modular(const Domain *domain) {
    return domain->key.kind == DOMAIN_RESIDUE || domain->key.kind == DOMAIN_PADIC;
}

static inline bool value_is_inexact(Value value) {
    return value.tag == VALUE_RESIDUE || value.tag == VALUE_INEXACT;
}

/* Whether it is an object that is added or multiplied in a way of its own. */
static inline bool value_has_arithmetic(Value value) {
    return value.tag == VALUE_OBJECT && value.object->type->operate;
}

/* These take any values, deferred ones too, and complain of those that have no arithmetic. */
Status domain_operate(Context *context, Domain *domain, Operation operation, Value left,
                      Value right, Value *out);
Status domain_power(Context *context, Domain *domain, Value base, Value exponent, Value *out);
/* *total = *total op operand, in place where it can be. */
Status domain_accumulate(Context *context, Domain *domain, Operation operation, Value *total,
                         Value operand);

/* Evaluates a deferred value in the domain, and retains any other. The items of a list that comes
 * back may themselves be deferred, or be numbers of the domain. */
Status value_in(Context *context, Value value, Domain *domain, Value *out);
/* The same for a value that must be a number: gives a plain rational or a number of the domain. */
Status number_in(Context *context, Value value, Domain *domain, Value *out);
/* The exact value, with nothing deferred at any depth. */
Status value_exact(Context *context, Value value, Value *out);

/* Evaluates a number, or the numbers within a value at any depth, in the domain, and makes each into
 * something else. `number` is a plain rational or a number of the domain. */
typedef Status (*NumberMap)(Context *context, void *state, Value number, Value *out);
Status map_numbers(Context *context, Value value, Domain *domain, NumberMap map, void *state,
                   Value *out);

/* context_afford, for a job on a polynomial or a matrix. The eager domain gives up on a long one, since
 * its result may be wanted only modulo something. */
Status domain_afford(Context *context, const Domain *domain, Cost cost);

/* Fails with STATUS_UNDEFINED. */
Status not_a_number(Context *context, Value value);
/* Fails with STATUS_TOO_LARGE, as the eager domain does. */
Status too_large_for_now(Context *context);

/* Whether a status says only that this route failed, so that the exact value is worth a try. */
static inline bool status_gives_way(Status status) {
    return status == STATUS_REFUSED || status == STATUS_TOO_LARGE || status == STATUS_IMPRECISE ||
           status == STATUS_UNABLE;
}

/* Whether a status from an exact evaluation means that the value is there, but should wait. */
static inline bool status_defers(Status status) {
    return status == STATUS_TOO_LARGE || status == STATUS_IRRATIONAL || status == STATUS_SYMBOLIC;
}

#endif

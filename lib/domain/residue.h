/* The integers modulo m, as a domain. It needs no factoring, and gives up with STATUS_NOT_UNIT on a
 * division by something that shares a factor with m. domain/reduce.h drives it. */
#ifndef COMBI_DOMAIN_RESIDUE_H
#define COMBI_DOMAIN_RESIDUE_H

#include "domain/domain.h"
#include "modular/modulus.h"

/* Most uses meet only small values, so whatever takes time to set up waits until it is needed. */
typedef struct {
    Domain domain;
    WordModulus word; /* m is 0 until it is set up */
    uint64_t barrett; /* floor((2^64 - 1) / m) for machine code, or 0 */
    Modulus *modulus;
    Value shared_factor; /* of m and a divisor, after STATUS_NOT_UNIT; may be VALUE_NONE */
} ResidueDomain;

/* In key.second. key.first is the modulus if it is a word, and else a serial. */
enum {
    RESIDUES_MULTIWORD = 1,
    /* Gives up on any fraction, so that a residue proves that the value is an integer. */
    RESIDUES_OF_INTEGERS = 2,
};

extern const DomainType residue_domain_type;

/* For m >= 1. `flags` is 0 or RESIDUES_OF_INTEGERS. */
static inline ResidueDomain residue_domain_of_word(const Context *context, uint64_t m,
                                                   unsigned flags) {
    return (ResidueDomain){.domain = {&residue_domain_type,
                                      {DOMAIN_RESIDUE, m, flags},
                                      context->thresholds.kept_bits}};
}

ResidueDomain residue_domain(Context *context, mpz_srcptr m, unsigned flags);
/* For the same modulus. The context may be another thread's. */
ResidueDomain residue_domain_copy(Context *context, const Domain *domain, unsigned flags);

static inline void residue_domain_clear(ResidueDomain *domain) {
    if (domain->modulus)
        modulus_release(domain->modulus);
    value_release(domain->shared_factor);
}

static inline bool domain_admits_only_integers(const Domain *domain) {
    return domain->key.kind == DOMAIN_RESIDUE && domain->key.second & RESIDUES_OF_INTEGERS;
}

static inline bool domain_has_word_modulus(const Domain *domain) {
    return domain->key.kind == DOMAIN_RESIDUE && !(domain->key.second & RESIDUES_MULTIWORD);
}

/* For one of kind DOMAIN_RESIDUE: whether each residue fits int64_t. */
static inline bool domain_has_signed_modulus(const Domain *domain) {
    return !(domain->key.second & RESIDUES_MULTIWORD) && domain->key.first <= INT64_MAX;
}

/* The rest are for a domain of kind DOMAIN_RESIDUE. A number is a plain rational or a residue. */

static inline const WordModulus *domain_word_modulus(Domain *domain) {
    ResidueDomain *self = (ResidueDomain *)domain;
    if (self->word.m == 0)
        self->word = word_modulus(domain->key.first);
    return &self->word;
}

/* Borrowed. */
Modulus *domain_modulus(Context *context, Domain *domain);
/* Records what `divisor` shares with m, and returns STATUS_NOT_UNIT. NULL stands for all of m. */
Status residue_not_unit(Context *context, Domain *domain, mpz_srcptr divisor);

/* These two only if the modulus is a word. */
Status residue_to_word(Context *context, Domain *domain, Value number, uint64_t *residue);
static inline Value residue_from_word(uint64_t residue) {
    return (Value){.tag = VALUE_RESIDUE, .residue = residue};
}

Status residue_to_mpz(Context *context, Domain *domain, Value number, mpz_ptr residue);
/* For a residue from 0 to m-1, which may be emptied. */
Value residue_take_mpz(const Domain *domain, mpz_ptr residue);

/* An identity for the modulus, for use in a DomainKey. */
uint64_t modulus_serial(Context *context, Modulus *modulus);

#endif

/* The p-adic numbers as a domain: where `mod` goes to divide by a prime of its modulus. */
#ifndef COMBI_DOMAIN_PADIC_DOMAIN_H
#define COMBI_DOMAIN_PADIC_DOMAIN_H

#include "domain/domain.h"
#include "modular/padic.h"

typedef struct {
    Domain domain;
    Modulus *power;       /* p^precision */
    bool valuations_only; /* units mean nothing, so terms of equal valuation cannot be added */
    bool is_retry;        /* it is worth building a huge exponent */
} PadicDomain;

/* A fresh VALUE_INEXACT for the caller to fill. */
Value padic_value_new(void);
Padic *value_padic(Value value);

/* `value mod prime^exponent`, mapped over lists. With exponent 0 it only shows that there is a
 * value. Fails with STATUS_NOT_UNIT if the prime divides the denominator, and with
 * STATUS_IMPRECISE if no affordable precision is enough. */
Status padic_reduce(Context *context, Value value, mpz_srcptr prime, uint64_t exponent, Value *out);
/* The exponent of the prime in a value that is not zero. May fail with STATUS_IMPRECISE too. */
Status padic_valuation(Context *context, Value value, mpz_srcptr prime, mpz_ptr valuation);

#endif

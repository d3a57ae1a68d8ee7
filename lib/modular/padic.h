/* p-adic numbers with tracked precision: p^valuation times a unit of which some digits are known.
 * Every function takes the modulus p^e, whose exponent is the working precision. An output may be
 * one of the operands. */
#ifndef COMBI_MODULAR_PADIC_H
#define COMBI_MODULAR_PADIC_H

#include "modular/modulus.h"

typedef struct Padic Padic;
struct Padic {
    bool is_zero; /* exactly; the other fields then mean nothing */
    mpz_t valuation;
    mpz_t unit; /* from 0 to p^e - 1; only the lowest `precision` digits mean anything */
    /* At most e. With none, the number is "zero so far": the valuation is only a lower bound. */
    uint64_t precision;
};

/* Starts as zero so far, with valuation 0. */
void padic_init(Padic *x);
void padic_clear(Padic *x);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LOCAL_PADIC(name)                                                                          \
    SCOPED(padic_clear) Padic name;                                                                \
    padic_init(&name)
/* NOLINTEND(bugprone-macro-parentheses) */

void padic_set(Padic *out, const Padic *x);
void padic_set_zero(Padic *out);
void padic_set_one(const Modulus *power, Padic *out);
void padic_from_integer(const Modulus *power, Padic *out, mpz_srcptr x);
void padic_from_rational(const Modulus *power, Padic *out, mpq_srcptr x);
/* For a p-adic integer of which only the residue mod p^e is known. */
void padic_from_residue(const Modulus *power, Padic *out, mpz_srcptr residue);

void padic_neg(const Modulus *power, Padic *out, const Padic *x);
void padic_add(const Modulus *power, Padic *out, const Padic *x, const Padic *y);
void padic_sub(const Modulus *power, Padic *out, const Padic *x, const Padic *y);
void padic_mul(const Modulus *power, Padic *out, const Padic *x, const Padic *y);
/* Dividing by exactly zero fails with STATUS_UNDEFINED, and by zero so far with STATUS_IMPRECISE. */
Status padic_div(Context *context, const Modulus *power, Padic *out, const Padic *x,
                 const Padic *y);
/* A negative exponent divides. */
Status padic_pow(Context *context, const Modulus *power, Padic *out, const Padic *x,
                 mpz_srcptr exponent);

/* x modulo `target`, any power of the same prime. Fails with STATUS_NOT_UNIT if the valuation is
 * negative, and with STATUS_IMPRECISE if too few digits are known to tell. */
Status padic_to_residue(Context *context, const Modulus *target, mpz_ptr residue, const Padic *x);

#endif

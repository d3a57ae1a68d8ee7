#include "domain/residue.h"

#include "domain/deferred.h"
#include "domain/integers.h"
#include "modular/power.h"
#include "value/print.h"

static void clear_residue(Object *self, Reaper *reaper) {
    (void)reaper;
    mpz_clear(((Big *)self)->number);
}

static const ObjectType multiword_type = {.noun = "a number", .clear = clear_residue};

uint64_t modulus_serial(Context *context, Modulus *modulus) {
    static const CacheType serial_type = {.size = sizeof(uint64_t)};
    uint64_t *serial = modulus_attachment(modulus, &serial_type);
    if (*serial == 0)
        *serial = context_serial(context);
    return *serial;
}

static bool is_multiword(const Domain *domain) {
    return domain->key.second & RESIDUES_MULTIWORD;
}

ResidueDomain residue_domain(Context *context, mpz_srcptr m, unsigned flags) {
    if (mpz_fits_ulong_p(m))
        return residue_domain_of_word(context, mpz_get_ui(m), flags);
    Modulus *modulus = modulus_acquire(context, m);
    ResidueDomain domain = residue_domain_of_word(context, modulus_serial(context, modulus),
                                                  flags | RESIDUES_MULTIWORD);
    domain.modulus = modulus;
    return domain;
}

ResidueDomain residue_domain_copy(Context *context, const Domain *domain, unsigned flags) {
    if (is_multiword(domain))
        return residue_domain(context, ((const ResidueDomain *)domain)->modulus->m, flags);
    return residue_domain_of_word(context, domain->key.first, flags);
}

Modulus *domain_modulus(Context *context, Domain *domain) {
    ResidueDomain *self = (ResidueDomain *)domain;
    if (!self->modulus)
        self->modulus = modulus_acquire_word(context, domain->key.first);
    return self->modulus;
}

Status residue_not_unit(Context *context, Domain *domain, mpz_srcptr divisor) {
    mpz_srcptr m = domain_modulus(context, domain)->m;
    LOCAL_MPZ(shared);
    mpz_gcd(shared, m, divisor ? divisor : m);
    value_replace(&((ResidueDomain *)domain)->shared_factor, value_take_mpz(shared));
    return FAIL(context, STATUS_NOT_UNIT, "a divisor has no inverse modulo %s", BRIEF_MPZ(m));
}

static Status invert_word(Context *context, Domain *domain, uint64_t residue, uint64_t *inverse) {
    if (!domain_admits_only_integers(domain) && word_invert(residue, domain->key.first, inverse))
        return STATUS_OK;
    LOCAL_MPZ(divisor);
    mpz_set_ui(divisor, residue);
    return residue_not_unit(context, domain, divisor);
}

static Status invert(Context *context, Domain *domain, mpz_ptr inverse, mpz_srcptr divisor) {
    if (!domain_admits_only_integers(domain) &&
        modulus_invert(domain_modulus(context, domain), inverse, divisor))
        return STATUS_OK;
    return residue_not_unit(context, domain, divisor);
}

static Status rational_to_word(Context *context, Domain *domain, Value rational,
                               uint64_t *residue) {
    const WordModulus *mod = domain_word_modulus(domain);
    mpq_srcptr number = AS_MPQ(rational);
    uint64_t inverse = 0;
    *residue = mpz_fdiv_ui(mpq_numref(number), mod->m);
    if (rational.tag != VALUE_FRACTION)
        return STATUS_OK;
    TRY(invert_word(context, domain, mpz_fdiv_ui(mpq_denref(number), mod->m), &inverse));
    *residue = word_mul(*residue, inverse, mod);
    return STATUS_OK;
}

inline Status residue_to_word(Context *context, Domain *domain, Value number, uint64_t *residue) {
    if (number.tag == VALUE_RESIDUE)
        *residue = number.residue;
    else if (number.tag == VALUE_WORD)
        *residue = word_from_signed(number.word, domain_word_modulus(domain));
    else
        return rational_to_word(context, domain, number, residue);
    return STATUS_OK;
}

Status residue_to_mpz(Context *context, Domain *domain, Value number, mpz_ptr residue) {
    if (!is_multiword(domain)) {
        uint64_t word;
        TRY(residue_to_word(context, domain, number, &word));
        mpz_set_ui(residue, word);
        return STATUS_OK;
    }
    if (number.tag == VALUE_INEXACT) {
        mpz_set(residue, ((const Big *)number.object)->number);
        return STATUS_OK;
    }
    const Modulus *modulus = domain_modulus(context, domain);
    mpq_srcptr rational = AS_MPQ(number);
    mpz_mod(residue, mpq_numref(rational), modulus->m);
    if (number.tag != VALUE_FRACTION)
        return STATUS_OK;
    LOCAL_MPZ(inverse);
    TRY(invert(context, domain, inverse, mpq_denref(rational)));
    modulus_mul(modulus, residue, residue, inverse);
    return STATUS_OK;
}

Value residue_take_mpz(const Domain *domain, mpz_ptr residue) {
    if (!is_multiword(domain))
        return residue_from_word(mpz_get_ui(residue));
    Big *big = object_new(&multiword_type, sizeof *big);
    mpz_init(big->number);
    mpz_swap(big->number, residue);
    return value_object(VALUE_INEXACT, big);
}

static Status operate_multiword(Context *context, Domain *self, Operation operation, Value left,
                                Value right, Value *out) {
    const Modulus *modulus = domain_modulus(context, self);
    LOCAL_MPZ(a);
    LOCAL_MPZ(b);
    TRY(residue_to_mpz(context, self, left, a));
    TRY(residue_to_mpz(context, self, right, b));
    if (operation == DIVIDE) {
        LOCAL_MPZ(inverse);
        TRY(invert(context, self, inverse, b));
        mpz_swap(b, inverse);
    }
    if (operation >= MULTIPLY) {
        modulus_mul(modulus, a, a, b);
    } else {
        (operation == ADD ? mpz_add : mpz_sub)(a, a, b);
        mpz_mod(a, a, modulus->m);
    }
    *out = residue_take_mpz(self, a);
    return STATUS_OK;
}

static Status operate(Context *context, Domain *self, Operation operation, Value left, Value right,
                      Value *out) {
    if (is_multiword(self))
        return operate_multiword(context, self, operation, left, right, out);
    const WordModulus *mod = domain_word_modulus(self);
    uint64_t a, b;
    TRY(residue_to_word(context, self, left, &a));
    TRY(residue_to_word(context, self, right, &b));
    if (operation == DIVIDE)
        TRY(invert_word(context, self, b, &b));
    *out = residue_from_word(operation == ADD        ? word_add(a, b, mod)
                             : operation == SUBTRACT ? word_sub(a, b, mod)
                                                     : word_mul(a, b, mod));
    return STATUS_OK;
}

/* Factoring gets as long as the power would take with the exponent built. A word is always quick. */
static Status factor_if_cheaper(Context *context, Modulus *modulus, Value exponent) {
    LOCAL_VALUE(built);
    const Status status = mpz_size(modulus->m) > 1
                              ? deferred_build_within(context, exponent, MOMENT_SECONDS, &built)
                              : STATUS_UNABLE;
    if (status != STATUS_OK)
        return status == STATUS_UNABLE ? modulus_factor(context, modulus) : status;
    const Trial trial = trial_start(context, modulus_power_seconds(modulus, value_bits(built)));
    return trial_end(context, trial, modulus_factor(context, modulus));
}

/* A small exponent that gives the same power as a deferred one. The powers of a unit are periodic
 * for all exponents, and those of anything else only for large ones. */
static Status shrink_exponent(Context *context, Domain *self, mpz_srcptr base, Value exponent,
                              mpz_ptr small) {
    Bounds bounds;
    bool is_integer, is_large = true, is_natural = true;
    TRY(decide_integer(context, exponent, &bounds, &is_integer));
    if (!is_integer)
        return STATUS_UNABLE;
    Modulus *modulus = domain_modulus(context, self);
    const Status status = factor_if_cheaper(context, modulus, exponent);
    if (status == STATUS_REFUSED || status == STATUS_UNABLE)
        return build_integer(context, exponent, small);
    TRY(status);

    LOCAL_MPZ(period);
    mpz_gcd(period, base, modulus->m);
    const int64_t start = (int64_t)mpz_sizeinbase(modulus->m, 2);
    if (mpz_cmp_ui(period, 1) != 0 || domain_admits_only_integers(self))
        TRY(integer_at_least(context, exponent, &bounds, start, &is_large));
    if (!is_large)
        TRY(integer_at_least(context, exponent, &bounds, 0, &is_natural));
    if (!is_natural)
        return residue_not_unit(context, self, base);
    if (!is_large) {
        mpz_set_si(period, start);
        return integer_residue(context, exponent, period, small);
    }
    NOTE_METHOD(context, "exponent reduced by Euler's theorem, modulo phi(%s)",
                BRIEF_MPZ(modulus->m));
    modulus_totient(modulus, period);
    TRY(integer_residue(context, exponent, period, small));
    lift_exponent(small, modulus->m, period);
    return STATUS_OK;
}

static Status power(Context *context, Domain *self, Value base, Value exponent, Value *out) {
    if (exponent.tag == VALUE_FRACTION)
        return STATUS_UNABLE;
    if (exponent.tag == VALUE_WORD && !is_multiword(self)) {
        uint64_t residue;
        TRY(residue_to_word(context, self, base, &residue));
        if (exponent.word < 0)
            TRY(invert_word(context, self, residue, &residue));
        *out = residue_from_word(
            word_pow(residue, word_magnitude(exponent.word), domain_word_modulus(self)));
        return STATUS_OK;
    }
    LOCAL_MPZ(residue);
    LOCAL_MPZ(small);
    TRY(residue_to_mpz(context, self, base, residue));
    if (exponent.tag == VALUE_DEFERRED)
        TRY(shrink_exponent(context, self, residue, exponent, small));
    else
        mpz_set(small, AS_MPZ(exponent));
    if (mpz_sgn(small) < 0) {
        LOCAL_MPZ(inverse);
        TRY(invert(context, self, inverse, residue));
        mpz_swap(residue, inverse);
        mpz_neg(small, small);
    }
    TRY(modulus_power(context, domain_modulus(context, self), residue, residue, small));
    *out = residue_take_mpz(self, residue);
    return STATUS_OK;
}

const DomainType residue_domain_type = {operate, power};

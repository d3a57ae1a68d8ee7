/* The tight remainder of a value that may be too large to build. */
#include "domain/reduce.h"

#include "domain/deferred.h"
#include "domain/rational.h"
#include "domain/residue.h"

/* One pass, for a value that is made from integers without dividing. */
static Status remainder_of_integer(Context *context, Value value, Value divisor, Value *out) {
    LOCAL_MPZ(residue);
    mpz_abs(residue, AS_MPZ(divisor));
    if (mpz_cmp_ui(residue, 1) == 0)
        return STATUS_NOT_UNIT;
    SCOPED(residue_domain_clear)
    ResidueDomain domain = residue_domain(context, residue, RESIDUES_OF_INTEGERS);
    LOCAL_VALUE(number);
    TRY(number_in(context, value, &domain.domain, &number));
    if (value_is_inexact(number)) {
        TRY(residue_to_mpz(context, &domain.domain, number, residue));
        value_replace(&number, value_take_mpz(residue));
    }
    return rational_remainder(context, number, divisor, out);
}

/* With a scale s that makes integers of both, x % d is (s x % s d) / s. */
static Status remainder_by_scaling(Context *context, Value value, Value divisor, Value *out) {
    Bounds bounds;
    TRY(bounds_of(context, value, &bounds));
    if (bounds.denominator == 0)
        return STATUS_UNABLE;
    mpq_srcptr fraction = AS_MPQ(divisor);
    LOCAL_MPZ(number);
    LOCAL_VALUE(scale);
    LOCAL_VALUE(modulus);
    LOCAL_VALUE(scaled);
    LOCAL_VALUE(residue);
    mpz_mul_ui(number, mpq_denref(fraction), bounds.denominator);
    scale = value_take_mpz(number);
    mpz_mul_ui(number, mpq_numref(fraction), bounds.denominator);
    mpz_abs(number, number);
    modulus = value_take_mpz(number);
    scaled = deferred_operation(MULTIPLY, value, scale);
    TRY(reduce_value(context, scaled, modulus, &residue));
    LOCAL_VALUE(congruent);
    TRY(rational_operate(context, DIVIDE, residue, scale, &congruent));
    return rational_remainder(context, congruent, divisor, out);
}

static Status remainder_of_deferred(Context *context, Value value, Value divisor, Value *out) {
    Status status = value_is_integer(divisor) ? remainder_of_integer(context, value, divisor, out)
                                              : STATUS_NOT_UNIT;
    if (status != STATUS_NOT_UNIT)
        return status;
    /* Fractions are best built, while they are small. */
    Domain eager = domain_eager(context), exact = domain_exact();
    LOCAL_VALUE(built);
    LOCAL_VALUE(number);
    status = value_in(context, value_plain(value), &eager, &built);
    if (status == STATUS_TOO_LARGE &&
        (status = deferred_build_if_due(context, value, &built)) == STATUS_UNABLE)
        return remainder_by_scaling(context, value, divisor, out);
    TRY(status);
    TRY(number_in(context, built, &exact, &number));
    return rational_remainder(context, number, divisor, out);
}

/* A rounding asks for the same remainder in each domain that it is asked in. */
static Status remembered_remainder(Context *context, Value value, Value divisor, Value *out) {
    const DomainKey key = {DOMAIN_EXACT, (uint64_t)divisor.word, 1};
    const Value known = deferred_recall(value, key);
    if (divisor.tag == VALUE_WORD && known.tag != VALUE_NONE) {
        *out = value_retain(known);
        return STATUS_OK;
    }
    TRY(remainder_of_deferred(context, value, divisor, out));
    if (divisor.tag == VALUE_WORD)
        deferred_remember(value, key, *out);
    return STATUS_OK;
}

Status remainder_value(Context *context, Value value, Value divisor, Value *out) {
    if (value_sign(divisor) == 0)
        return division_by_zero(context);
    LOCAL_VALUE(number);
    const Status status = value_plain(value).tag == VALUE_DEFERRED
                              ? remembered_remainder(context, value, divisor, out)
                              : STATUS_UNABLE;
    if (!status_gives_way(status))
        return status;
    const Failure reason = context->failure;
    Domain exact = domain_exact();
    const Status built = number_in(context, value, &exact, &number);
    if (built == STATUS_TOO_LARGE && status == STATUS_REFUSED)
        context->failure = reason;
    TRY(built == STATUS_TOO_LARGE ? STATUS_REFUSED : built);
    return rational_remainder(context, number, divisor, out);
}

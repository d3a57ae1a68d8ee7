#include "domain/integers.h"

#include "domain/bounds.h"
#include "domain/rounding.h"
#include "value/print.h"

static Status decide_by_building(Context *context, Value value, Bounds *bounds, bool *is_integer) {
    Domain exact = domain_exact();
    LOCAL_VALUE(number);
    const Status status = number_in(context, value, &exact, &number);
    if (status == STATUS_TOO_LARGE)
        return FAIL(context, STATUS_REFUSED,
                    "this is too large to build, and no other way shows whether it is an integer");
    TRY(status);
    *bounds = bounds_of_number(number);
    *is_integer = value_is_integer(number);
    return STATUS_OK;
}

Status decide_integer(Context *context, Value value, Bounds *bounds, bool *is_integer) {
    TRY(bounds_of(context, value, bounds));
    *is_integer = bounds->denominator == 1;
    if (*is_integer || value_plain(value).tag != VALUE_DEFERRED)
        return STATUS_OK;
    if (bounds->denominator == 0)
        return decide_by_building(context, value, bounds, is_integer);
    /* The true denominator divides this one, so it is 1 just if it has an inverse modulo this one. */
    LOCAL_VALUE(modulus);
    LOCAL_VALUE(residue);
    modulus = value_unsigned(bounds->denominator);
    const Status status = try_reduce_value(context, value, modulus, &residue);
    *is_integer = status == STATUS_OK;
    if (*is_integer)
        bounds->denominator = 1;
    return status == STATUS_NOT_UNIT ? STATUS_OK : status;
}

Status require_integer(Context *context, Value value, const char *what, Bounds *bounds) {
    Bounds unwanted;
    bool is_integer = false;
    const Status status = decide_integer(context, value, bounds ? bounds : &unwanted, &is_integer);
    if (status == STATUS_IRRATIONAL)
        return FAIL_WITH_HINT(context, STATUS_UNDEFINED, "floor or round makes an integer of it",
                              "%s must be an integer, but is a real number", what);
    TRY(status);
    if (is_integer)
        return STATUS_OK;
    return FAIL(context, STATUS_UNDEFINED, "%s must be an integer, but is %s", what,
                value_plain(value).tag == VALUE_DEFERRED ? "a fraction" : BRIEF(value));
}

Status integer_at_least(Context *context, Value integer, const Bounds *bounds, int64_t least,
                        bool *is_at_least) {
    *is_at_least = bounds->low > (double)(least - 1);
    if (*is_at_least || bounds->high < (double)least)
        return STATUS_OK;
    /* An integer is never half way, so this is no tie, which intervals could not decide. */
    LOCAL_MPQ(fraction);
    LOCAL_VALUE(half_way);
    mpq_set_si(fraction, 2 * least - 1, 2);
    half_way = value_take_mpq(fraction);
    int order = 0;
    TRY(compare_reals(context, integer, half_way, &order));
    *is_at_least = order > 0;
    return STATUS_OK;
}

Status integer_residue(Context *context, Value integer, mpz_srcptr modulus, mpz_ptr residue) {
    if (mpz_cmp_ui(modulus, 1) == 0) {
        mpz_set_ui(residue, 0);
        return STATUS_OK;
    }
    LOCAL_VALUE(m);
    LOCAL_VALUE(result);
    m = value_from_mpz(modulus);
    TRY(reduce_value(context, integer, m, &result));
    mpz_set(residue, AS_MPZ(result));
    return STATUS_OK;
}

Status build_integer(Context *context, Value integer, mpz_ptr out) {
    Domain exact = domain_exact();
    LOCAL_VALUE(number);
    TRY(number_in(context, integer, &exact, &number));
    mpz_set(out, AS_MPZ(number));
    return STATUS_OK;
}

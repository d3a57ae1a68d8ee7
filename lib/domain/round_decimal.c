#include "domain/round_decimal.h"

#include "domain/padic_domain.h"
#include "domain/reduce.h"

Status as_round_decimal(Context *context, Value value, const Interval *enclosure,
                        Significand *out) {
    if (!interval_is_finite(enclosure) ||
        interval_log2_estimate(enclosure) < context->thresholds.eager_bits ||
        !(interval_is_positive(enclosure) || interval_is_negative(enclosure)))
        return STATUS_UNABLE;
    if (!interval_is_narrow(enclosure)) /* the valuations may take long, and would not help */
        return STATUS_IMPRECISE;
    Bounds bounds;
    TRY(bounds_of(context, value, &bounds));
    if (bounds.denominator != 1)
        return STATUS_UNABLE;
    LOCAL_MPZ(fives);
    TRY(padic_valuation(context, value, AS_MPZ(value_word(2)), out->exponent));
    TRY(padic_valuation(context, value, AS_MPZ(value_word(5)), fives));
    if (mpz_cmp(fives, out->exponent) < 0)
        mpz_set(out->exponent, fives);

    /* value / 10^exponent is an integer, so it is the only one in its enclosure. */
    LOCAL_INTERVAL(quotient, interval_precision(enclosure));
    interval_div_decimal(quotient, enclosure, out->exponent);
    return interval_get_unique_z(out->digits, quotient) ? STATUS_OK : STATUS_UNABLE;
}

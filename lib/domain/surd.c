/* The domain of surds. Most reals are none, so it gives up early, and counts its work so that it never
 * costs much more than the approximation that would follow. */
#include "domain/surd.h"

#include "domain/rational.h"

#include <math.h>

/* For each SurdEffort: the longest coefficient, and the limbs that may be gone over in all. */
static const double MOST_BITS[] = {0, 1 << 16, 1 << 23}, MOST_WORK[] = {0, 1e5, 1e7};
/* What a term costs, however short. */
enum { WORK_PER_TERM = 32 };

typedef struct {
    Domain domain;
    Domain coefficients;
    double work;
} SurdDomain;

static void clear_surd(Object *self, Reaper *reaper) {
    const Surd *surd = (const Surd *)self;
    for (size_t i = 0; i < surd->roots.count; i++)
        value_reap(surd->roots.coefficients[i], reaper);
    value_reap(surd->unit, reaper);
}

const Surd *surd_view(Value number, Surd *room) {
    if (number.tag == VALUE_INEXACT)
        return (const Surd *)number.object;
    room->roots.count = value_sign(number) != 0;
    room->roots.radicands[0] = 1;
    room->roots.coefficients[0] = number;
    room->unit = value_word(0);
    room->power = 0;
    return room;
}

Value surd_finish(RootSum *roots, Value unit, int64_t power) {
    static const ObjectType type = {.noun = "a real number", .clear = clear_surd};
    const size_t count = roots->count;
    roots->count = 0;
    if (count == 0 || (count == 1 && roots->radicands[0] == 1 && power == 0))
        return count == 0 ? value_word(0) : roots->coefficients[0];
    Surd *surd = object_new(&type, sizeof *surd);
    surd->roots.count = count;
    memcpy(surd->roots.radicands, roots->radicands, count * sizeof *roots->radicands);
    memcpy(surd->roots.coefficients, roots->coefficients, count * sizeof *roots->coefficients);
    surd->unit = power == 0 ? value_word(0) : value_retain(unit);
    surd->power = power;
    return value_object(VALUE_INEXACT, surd);
}

static Status finish(Context *context, SurdDomain *self, Status status, RootSum *roots, Value unit,
                     int64_t power, Value *out) {
    for (size_t i = 0; i < roots->count; i++)
        self->work += WORK_PER_TERM + rational_size(roots->coefficients[i]) / 64;
    if (status == STATUS_TOO_LARGE || self->work > MOST_WORK[self->domain.key.first])
        return not_known_exactly(context);
    TRY(status);
    *out = surd_finish(roots, unit, power);
    return STATUS_OK;
}

static Status operate(Context *context, Domain *domain, Operation operation, Value left,
                      Value right, Value *out) {
    SurdDomain *self = (SurdDomain *)domain;
    Surd rooms[2];
    const Surd *a = surd_view(left, &rooms[0]), *b = surd_view(right, &rooms[1]);
    const bool is_sum = operation <= SUBTRACT;
    if ((a->power != 0 && b->power != 0 && value_compare_rationals(a->unit, b->unit) != 0) ||
        (is_sum && a->power != b->power && a->roots.count > 0 && b->roots.count > 0))
        return not_known_exactly(context);
    const int64_t power = is_sum                ? (a->power != 0 ? a->power : b->power)
                          : operation == DIVIDE ? a->power - b->power
                                                : a->power + b->power;
    if (power > INT32_MAX || power < -INT32_MAX)
        return not_known_exactly(context);
    LOCAL_ROOT_SUM(result);
    const Status status =
        root_sum_operate(context, &self->coefficients, operation, &a->roots, &b->roots, &result);
    return finish(context, self, status, &result, a->power != 0 ? a->unit : b->unit, power, out);
}

static Status power(Context *context, Domain *domain, Value base, Value exponent, Value *out) {
    SurdDomain *self = (SurdDomain *)domain;
    if (!value_is_rational(exponent) || mpz_cmp_ui(mpq_denref(AS_MPQ(exponent)), 2) > 0 ||
        fabs(value_to_double(exponent)) > self->coefficients.kept_bits)
        return not_known_exactly(context);
    Surd room;
    const Surd *a = surd_view(base, &room);
    const RootSum *roots = &a->roots;
    LOCAL_ROOT_SUM(root);
    LOCAL_ROOT_SUM(result);
    if (!value_is_integer(exponent)) {
        if (!value_is_rational(base) || value_sign(base) < 0)
            return not_known_exactly(context);
        TRY(root_sum_sqrt(context, base, &root));
        roots = &root;
    }
    mpq_srcptr fraction = AS_MPQ(exponent);
    const int64_t unit_power = a->power * mpz_get_si(mpq_numref(fraction));
    if (unit_power > INT32_MAX || unit_power < -INT32_MAX)
        return not_known_exactly(context);
    const Status status =
        root_sum_power(context, &self->coefficients, roots, mpq_numref(fraction), &result);
    return finish(context, self, status, &result, a->unit, unit_power, out);
}

Status surd_evaluate(Context *context, Value value, SurdEffort effort, Value *out) {
    static const DomainType type = {operate, power};
    SurdDomain domain = {{&type, {DOMAIN_SURD, effort, 0}, 1024}, domain_eager(context), 0};
    domain.coefficients.kept_bits = MOST_BITS[effort];
    const Trial trial =
        trial_start(context, effort == SURDS_FULLY ? 20 * MOMENT_SECONDS : MOMENT_SECONDS);
    const Status status = trial_end(context, trial, value_in(context, value, &domain.domain, out));
    return status_gives_way(status) || status == STATUS_SYMBOLIC ? not_known_exactly(context)
                                                                 : status;
}

Status surds_compare(Context *context, Value left, Value right, int *order) {
    LOCAL_VALUE(difference);
    LOCAL_VALUE(number);
    difference = deferred_operation(SUBTRACT, left, right);
    if (value_deferred(difference)->reason != STATUS_IRRATIONAL)
        return STATUS_UNABLE;
    const Status status = surd_evaluate(context, difference, SURDS_FULLY, &number);
    TRY(status >= STATUS_STOPPED ? status : STATUS_OK);
    if (!value_is_rational(number))
        return STATUS_UNABLE;
    *order = value_sign(number);
    return STATUS_OK;
}

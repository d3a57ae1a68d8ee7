#include "domain/total.h"

#include "domain/container.h"
#include "domain/rational.h"
#include "value/range.h"

static const double LONG_BITS = 2048;

void total_start(Total *total, Context *context, Domain *domain, TotalKind kind) {
    total->context = context;
    total->domain = domain;
    total->kind = kind;
    total->latest = kind == TOTAL_COUNT ? value_word(0) : (Value){.tag = VALUE_NONE};
    total->part_count = 0;
}

void total_clear(Total *total) {
    value_clear(&total->latest);
    while (total->part_count > 0)
        value_release(total->parts[--total->part_count]);
}

static Operation operation_of(const Total *total) {
    return total->kind == TOTAL_PRODUCT ? MULTIPLY : ADD;
}

static Status absorb_part(Total *total) {
    LOCAL_VALUE(part);
    part = total->parts[--total->part_count];
    return domain_accumulate(total->context, total->domain, operation_of(total), &total->latest,
                             part);
}

/* Integers are added in place, at no more cost than reading them. */
static Status set_aside_if_long(Total *total) {
    const bool grows = total->latest.tag == VALUE_FRACTION ||
                       (total->latest.tag == VALUE_BIG && total->kind == TOTAL_PRODUCT);
    if (!grows || rational_size(total->latest) < LONG_BITS)
        return STATUS_OK;
    while (total->part_count > 0 &&
           rational_size(total->parts[total->part_count - 1]) <= 2 * rational_size(total->latest))
        TRY(absorb_part(total));
    total->parts[total->part_count++] = total->latest;
    total->latest = value_word(total->kind == TOTAL_PRODUCT);
    return STATUS_OK;
}

/* Games have a sum but no zero, so the first item starts the total. */
static Status take_first(Total *total, Value item) {
    TRY(value_in(total->context, item, total->domain, &total->latest));
    if (value_has_arithmetic(total->latest)) /* times 1, for an error if it has no product */
        return total->kind == TOTAL_SUM ? STATUS_OK
                                        : domain_accumulate(total->context, total->domain, MULTIPLY,
                                                            &total->latest, value_word(1));
    Value number;
    TRY(number_in(total->context, total->latest, total->domain, &number));
    value_replace(&total->latest, number);
    return STATUS_OK;
}

Status total_merge(Total *total, Value subtotal) {
    if (total->latest.tag == VALUE_NONE)
        return take_first(total, subtotal);
    TRY(domain_accumulate(total->context, total->domain, operation_of(total), &total->latest,
                          subtotal));
    return domain_is_exact(total->domain) ? set_aside_if_long(total) : STATUS_OK;
}

/* A deferred item is too large to be `false`, unless it was only slow. */
static Status count_deferred(Total *total, Value item) {
    Domain eager = domain_eager(total->context);
    LOCAL_VALUE(settled);
    const Status status = value_in(total->context, item, &eager, &settled);
    total->latest.word += settled.tag != VALUE_TRUTH || settled.word;
    return status_defers(status) ? STATUS_OK : status;
}

Status total_visit(void *state, Value item) {
    Total *total = state;
    if (total->kind == TOTAL_COUNT) {
        if (item.tag == VALUE_DEFERRED)
            return count_deferred(total, item);
        total->latest.word += item.tag != VALUE_TRUTH || item.word;
        return STATUS_OK;
    }
    if (item.tag == VALUE_WORD && total_add_word(total, item.word))
        return STATUS_OK;
    return total_merge(total, item);
}

Status total_finish(Total *total, Value *out) {
    while (total->part_count > 0)
        TRY(absorb_part(total));
    *out = total->latest.tag == VALUE_NONE ? value_word(total->kind == TOTAL_PRODUCT)
                                           : value_take(&total->latest);
    return STATUS_OK;
}

/* n (2a + (n - 1) d) / 2 */
static Value sum_of_range(const Range *range) {
    LOCAL_MPQ(sum);
    mpq_sub(sum, AS_MPQ(range->count), AS_MPQ(value_word(1)));
    mpq_mul(sum, sum, AS_MPQ(range->step));
    mpq_div_2exp(sum, sum, 1);
    mpq_add(sum, sum, AS_MPQ(range->first));
    mpq_mul(sum, sum, AS_MPQ(range->count));
    return value_take_mpq(sum);
}

Status total_of(Context *context, Domain *domain, TotalKind kind, Value sequence, Value *out) {
    const SequenceType *type = sequence.object->type->sequence;
    TRY(sequence_require_end(context, sequence));
    if (kind == TOTAL_SUM && value_range(sequence)) {
        *out = sum_of_range(value_range(sequence));
        return STATUS_OK;
    }
    /* Only containers and generators can hold `false`. */
    if (kind == TOTAL_COUNT && !value_is_container(sequence) && type->length) {
        LOCAL_MPZ(length);
        TRY(sequence_length(context, sequence, length));
        *out = value_take_mpz(length);
        return STATUS_OK;
    }
    TRY(sequence_afford_walk(context, sequence));
    SCOPED(total_clear) Total total;
    total_start(&total, context, domain, kind);
    if (type->fold)
        TRY(type->fold(context, sequence.object, &total));
    else
        TRY(sequence_walk(context, sequence, total_item_domain(&total), total_visit, &total));
    return total_finish(&total, out);
}

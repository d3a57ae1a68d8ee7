#include "domain/deferred.h"

#include "domain/container.h"
#include "domain/interval_domain.h"

typedef struct {
    Object object;
    bool is_power;
    Operation operation;
    Value left, right;
} PendingOperation;

static void clear_pending(Object *self, Reaper *reaper) {
    value_reap(((PendingOperation *)self)->left, reaper);
    value_reap(((PendingOperation *)self)->right, reaper);
}

static Status evaluate_pending(Context *context, Object *self, Domain *domain, Value *out) {
    const PendingOperation *pending = (const PendingOperation *)self;
    if (pending->is_power)
        return domain_power(context, domain, pending->left, pending->right, out);
    return domain_operate(context, domain, pending->operation, pending->left, pending->right, out);
}

static const ObjectType pending_type = {
    .noun = "a huge or real number", .clear = clear_pending, .evaluate = evaluate_pending};

Value deferred_operation(Operation operation, Value left, Value right) {
    PendingOperation *pending = object_new(&pending_type, sizeof *pending);
    pending->operation = operation;
    pending->left = value_retain(left);
    pending->right = value_retain(right);
    return value_object(VALUE_DEFERRED, pending);
}

Value deferred_power(Value base, Value exponent) {
    const Value power = deferred_operation(MULTIPLY, base, exponent);
    ((PendingOperation *)power.object)->is_power = true;
    return power;
}

/* `left` is the sequence, and `right` the index or key. */
static Status evaluate_pending_item(Context *context, Object *self, Domain *domain, Value *out) {
    const PendingOperation *pending = (const PendingOperation *)self;
    LOCAL_VALUE(sequence);
    LOCAL_VALUE(item);
    TRY(value_in(context, pending->left, domain, &sequence));
    TRY(container_item(context, sequence, pending->right, &item));
    return value_in(context, item, domain, out);
}

static Value deferred_item(Value sequence, Value key) {
    static const ObjectType item_type = {
        .noun = "a huge or real number", .clear = clear_pending, .evaluate = evaluate_pending_item};
    PendingOperation *pending = object_new(&item_type, sizeof *pending);
    pending->left = value_retain(sequence);
    pending->right = value_retain(key);
    return value_object(VALUE_DEFERRED, pending);
}

/* Intervals reach both the huge and the real, and any precision that gives a value shows its shape. */
static Status sketch(Context *context, Value deferred, Value *out) {
    MPFR_SCOPE(context);
    Status status = STATUS_IMPRECISE;
    for (mpfr_prec_t bits = 64; bits <= 1 << 16 && status == STATUS_IMPRECISE; bits *= 4) {
        IntervalDomain intervals = interval_domain(context, bits);
        status = value_in(context, deferred, &intervals.domain, out);
    }
    Domain exact = domain_exact();
    return status_gives_way(status) ? value_in(context, deferred, &exact, out) : status;
}

typedef struct {
    Value whole, shape;
    size_t index;
} Outline;

static Status outline_part(Context *context, void *state, Value part, Value *out) {
    (void)context;
    Outline *outline = state;
    const size_t index = outline->index++;
    if (!value_holds_inexact(part))
        *out = value_retain(part);
    else
        *out = deferred_item(outline->whole,
                             value_is_map(outline->shape)
                                 ? list_at(value_list(table_keys(outline->shape)), index)
                                 : value_unsigned(index));
    return STATUS_OK;
}

Status deferred_as_sequence(Context *context, Value deferred, Value *out) {
    LOCAL_VALUE(shape);
    TRY(sketch(context, deferred, &shape));
    if (value_is_sequence(shape) && value_holds_inexact(shape))
        return value_map(context, shape, outline_part, &(Outline){deferred, shape, 0}, out);
    *out = value_is_sequence(shape) ? value_take(&shape) : (Value){.tag = VALUE_NONE};
    return STATUS_OK;
}

#include "domain/deferred.h"

typedef struct {
    Object object;
    bool is_power;
    Operation operation;
    Value left, right;
} Pending;

static void clear_pending(Object *self, Reaper *reaper) {
    value_reap(((Pending *)self)->left, reaper);
    value_reap(((Pending *)self)->right, reaper);
}

static Status evaluate_pending(Context *context, Object *self, Domain *domain, Value *out) {
    const Pending *pending = (const Pending *)self;
    if (pending->is_power)
        return domain_power(context, domain, pending->left, pending->right, out);
    return domain_operate(context, domain, pending->operation, pending->left, pending->right, out);
}

static const ObjectType pending_type = {
    .noun = "a huge or real number", .clear = clear_pending, .evaluate = evaluate_pending};

Value deferred_operation(Operation operation, Value left, Value right) {
    Pending *pending = object_new(&pending_type, sizeof *pending);
    pending->operation = operation;
    pending->left = value_retain(left);
    pending->right = value_retain(right);
    return value_object(VALUE_DEFERRED, pending);
}

Value deferred_power(Value base, Value exponent) {
    const Value power = deferred_operation(MULTIPLY, base, exponent);
    ((Pending *)power.object)->is_power = true;
    return power;
}

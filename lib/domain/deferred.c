#include "domain/deferred.h"

#include "base/stack.h"
#include "domain/surd.h"
#include "value/order.h"

#include <assert.h>
#include <math.h>

/* A tower of exponents asks for the same value modulo each of a chain of totients. */
enum { MOST_ANSWERS = 64, LEVELS_PER_REPORT = 1 << 12, MOST_COMPARED_LEVELS = 24 };
/* Going over one node in each of the few domains that a rounding or a hard reduction needs. */
static const float SECONDS_PER_REVISIT = 3e-6F;
/* Building is not tried for a smaller debt, since the attempt itself costs about this. */
static const float LEAST_DEBT = 3e-5F;

typedef struct {
    DomainKey key;
    Value value; /* may be the VALUE_FAILURE of STATUS_IRRATIONAL */
} Answer;

/* Huge exact values are kept on a shelf, from which the oldest fall: all of a chain would not fit. */
typedef struct Shelf {
    struct Answers *oldest, *newest;
    double bytes;
} Shelf;

typedef struct Answers {
    Value built; /* if it is on the shelf */
    Shelf *shelf;
    struct Answers *older, *newer;
    uint32_t count; /* ever given; the latest MOST_ANSWERS are kept */
    Answer *items;
} Answers;

static void take_off_shelf(Answers *answers) {
    Shelf *shelf = answers ? answers->shelf : NULL;
    if (!shelf)
        return;
    *(answers->older ? &answers->older->newer : &shelf->oldest) = answers->newer;
    *(answers->newer ? &answers->newer->older : &shelf->newest) = answers->older;
    shelf->bytes -= value_bits(answers->built) / 8;
    answers->shelf = NULL;
    value_clear(&answers->built);
}

static void clear_shelf(void *shelf) {
    while (((Shelf *)shelf)->oldest)
        take_off_shelf(((Shelf *)shelf)->oldest);
}

static Answers *answers_of(Deferred *self) {
    return self->answers ? self->answers : (self->answers = memory_zeroed(1, sizeof(Answers)));
}

static void put_on_shelf(Context *context, Deferred *self, Value built) {
    static const CacheType shelf_type = {sizeof(Shelf), clear_shelf};
    Shelf *shelf = context_cache(context, &shelf_type);
    Answers *answers = answers_of(self);
    assert(!answers->shelf);
    answers->built = value_retain(built);
    answers->shelf = shelf;
    answers->older = shelf->newest;
    answers->newer = NULL;
    *(shelf->newest ? &shelf->newest->newer : &shelf->oldest) = answers;
    shelf->newest = answers;
    shelf->bytes += value_bits(built) / 8;
    while (shelf->bytes > fmin(context->limits.bytes / 4, 0x1p29) && shelf->oldest != answers)
        take_off_shelf(shelf->oldest);
}

static void let_go(Deferred *self, Reaper *reaper) {
    while (self->count > 0)
        value_reap(self->operands[--self->count], reaper);
    Answers *answers = self->answers;
    if (!answers)
        return;
    take_off_shelf(answers);
    for (uint32_t i = 0; i < answers->count && i < MOST_ANSWERS; i++)
        value_reap(answers->items[i].value, reaper);
    memory_free(answers->items);
    memory_free(answers);
    self->answers = NULL;
}

static Value source_of(Span place) {
    return place.source ? value_object(VALUE_OBJECT, (void *)place.source) : value_word(0);
}

void deferred_clear(Object *self, Reaper *reaper) {
    Deferred *deferred = (Deferred *)self;
    let_go(deferred, reaper);
    value_reap(deferred->known, reaper);
    value_reap(source_of(deferred->place), reaper);
}

static void become(Deferred *self, Value known) {
    Reaper reaper = {NULL};
    const Deferred *other = value_deferred(known);
    value_replace(&self->known, value_retain(known));
    self->height = other ? other->height : 0;
    self->debt = other ? other->debt : 0;
    self->may_be_mixed = false;
    let_go(self, &reaper);
    reaper_finish(&reaper);
}

static uint64_t hash_operand(Value operand) {
    const Deferred *deferred = value_deferred(operand);
    if (deferred)
        return deferred->hash;
    if (operand.tag == VALUE_BIG)
        return mpz_getlimbn(AS_MPZ(operand), 0);
    return operand.tag == VALUE_WORD ? (uint64_t)operand.word : operand.tag;
}

Value deferred_new(const DeferredType *type, const void *subject, int64_t detail,
                   const Value *operands, size_t count, Status reason) {
    Deferred *self = object_new(&type->object, sizeof *self + count * sizeof(Value));
    self->subject = subject;
    self->detail = detail;
    self->hash = hash_combine((uintptr_t)type ^ (uintptr_t)subject, (uint64_t)detail);
    self->reason = reason;
    self->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        const Value operand = self->operands[i] = value_retain(deferred_shortcut(operands[i]));
        const Deferred *inner = value_deferred(operand);
        self->hash = hash_combine(self->hash, hash_operand(operand));
        if (inner && inner->height > self->height)
            self->height = inner->height;
        if (inner && inner->debt > self->debt)
            self->debt = inner->debt;
    }
    self->height += self->height < UINT32_MAX;
    if (type->revisits)
        self->debt += SECONDS_PER_REVISIT * (float)(self->height - 1);
    return value_object(VALUE_DEFERRED, self);
}

Value deferred_at(Value deferred, Span place) {
    assert(!value_deferred(deferred)->place.source);
    value_retain(source_of(place));
    value_deferred(deferred)->place = place;
    return deferred;
}

static bool same_within(Value left, Value right, bool (*identical)(Value, Value), unsigned *looks) {
    const Deferred *a = value_deferred(left), *b = value_deferred(right);
    if (!a || !b)
        return !a && !b &&
               (left.tag == VALUE_DEFERRED ? left.object == right.object : identical(left, right));
    if (a == b)
        return true;
    bool same = *looks > 0 && a->hash == b->hash && a->object.type == b->object.type &&
                a->subject == b->subject && a->detail == b->detail && a->count == b->count &&
                !a->known.tag && !b->known.tag;
    *looks -= same;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = same_within(a->operands[i], b->operands[i], identical, looks);
    return same;
}

bool deferred_same(Value left, Value right, bool (*identical)(Value, Value)) {
    return same_within(left, right, identical, &(unsigned){MOST_COMPARED_LEVELS});
}

Value deferred_recall(Value value, DomainKey key) {
    const Deferred *self = value_deferred(value);
    const Answers *answers = self ? self->answers : NULL;
    for (uint32_t i = 0; answers && i < answers->count && i < MOST_ANSWERS; i++)
        if (domain_keys_equal(&answers->items[i].key, &key))
            return answers->items[i].value;
    return (Value){.tag = VALUE_NONE};
}

void deferred_remember(Value value, DomainKey key, Value fact) {
    Deferred *self = value_deferred(value);
    if (!self || self->known.tag)
        return;
    Answers *answers = answers_of(self);
    const uint32_t place = answers->count++ % MOST_ANSWERS;
    if (answers->count <= MOST_ANSWERS)
        answers->items = memory_resize(answers->items, answers->count, sizeof(Answer));
    else
        value_release(answers->items[place].value);
    answers->items[place] = (Answer){key, value_retain(fact)};
}

static Status fail_again(Context *context, const Deferred *self, Status status) {
    context_describe(context, status == STATUS_IRRATIONAL
                                  ? "this is a real number, which has no exact value"
                                  : "this value waits until it is asked for");
    context->failure.span = self->place;
    return status;
}

/* An operand that nothing else holds is asked again only if this one is. */
static void keep_answer(Context *context, Deferred *self, const Domain *domain, Value answer) {
    const Value whole = value_object(VALUE_DEFERRED, self);
    const bool may_recur = self->was_asked || !value_is_unshared(whole);
    const bool is_huge =
        value_is_rational(answer) && value_bits(answer) > context->thresholds.eager_bits;
    if (value_holds_inexact(answer) || (is_huge && !domain_is_exact(domain))) {
        if (may_recur)
            deferred_remember(whole, domain->key, answer);
    } else if (!is_huge) {
        become(self, answer);
    } else if (may_recur && !(self->answers && self->answers->shelf)) {
        put_on_shelf(context, self, answer);
    }
}

typedef struct {
    Context *context;
    Deferred *self;
    Domain *domain;
    Value *out;
} DeferredRequest;

static Status compute(void *state) {
    const DeferredRequest *request = state;
    Context *context = request->context;
    Deferred *self = request->self;
    if (self->known.tag)
        return value_in(context, self->known, request->domain, request->out);
    if (self->height % LEVELS_PER_REPORT == 0)
        TRY(context_progress(context, "waiting values", 0, 0));
    SPOTLIGHT(context, self->place);
    LOCAL_VALUE(answer);
    TRY(((const DeferredType *)self->object.type)
            ->compute(context, self, request->domain, &answer));
    if (answer.tag == VALUE_DEFERRED) {
        become(self, answer);
        return value_in(context, answer, request->domain, request->out);
    }
    keep_answer(context, self, request->domain, answer);
    *request->out = value_take(&answer);
    return STATUS_OK;
}

static Status evaluate_plainly(Context *context, Deferred *self, Domain *domain, Value *out) {
    const Value whole = value_object(VALUE_DEFERRED, self);
    Value known = self->known;
    if (!known.tag && domain_defers(domain, self->reason))
        return fail_again(context, self, self->reason);
    if (self->answers)
        known = self->answers->shelf && domain->key.kind == DOMAIN_EXACT
                    ? self->answers->built
                    : deferred_recall(whole, domain->key);
    if (known.tag == VALUE_FAILURE)
        return fail_again(context, self, (Status)known.word);
    if (known.tag && known.tag != VALUE_DEFERRED) {
        *out = value_retain(known);
        return STATUS_OK;
    }
    const Status status =
        stack_call(context, compute, &(DeferredRequest){context, self, domain, out});
    self->was_asked = true;
    if (domain_defers(domain, status))
        self->reason = status;
    else if (status == STATUS_IRRATIONAL)
        deferred_remember(whole, domain->key, (Value){.tag = VALUE_FAILURE, .word = status});
    if (status != STATUS_OK && !context->failure.span.source)
        context->failure.span = self->place;
    return status;
}

/* False for a function of rationals, such as sqrt(2), even if rationals are then added or multiplied
 * in. Such values are common in loops. */
static bool may_cancel(const Deferred *self) {
    for (unsigned level = 0; self->object.type == &deferred_operation_type.object; level++) {
        const bool is_left = value_is_rational(self->operands[1]);
        const Value number = self->operands[is_left];
        self = value_deferred(self->operands[!is_left]);
        if (!self || self->known.tag || !value_is_rational(number) || value_sign(number) == 0 ||
            self->reason != STATUS_IRRATIONAL || level == MOST_COMPARED_LEVELS)
            return true;
    }
    for (uint32_t i = 0; i < self->count; i++)
        if (!value_is_rational(self->operands[i]))
            return true;
    return false;
}

/* A real may yet be rational, as sqrt(2)^2 is. */
static Status evaluate_as_surd(Context *context, Deferred *self, Domain *domain, Value *out) {
    const Value whole = value_object(VALUE_DEFERRED, self);
    const SurdEffort effort = domain->key.kind == DOMAIN_EAGER ? SURDS_BRIEFLY : SURDS_FULLY;
    const Failure reason = context->failure;
    LOCAL_VALUE(value);
    if (self->surd_effort < effort && may_cancel(self)) {
        const uint8_t before = self->surd_effort;
        self->surd_effort = (uint8_t)effort;
        const Status status = surd_evaluate(context, whole, effort, &value);
        if (status == STATUS_UNDEFINED || status >= STATUS_STOPPED) {
            self->surd_effort = before;
            return status;
        }
        if (status == STATUS_OK && !value_holds_inexact(value)) {
            become(self, value);
            *out = value_take(&value);
            return STATUS_OK;
        }
        value_clear(&value);
    }
    if ((domain_is_modular(domain) || domain->key.kind == DOMAIN_BOUNDS) &&
        self->object.type == &deferred_operation_type.object) {
        const Status status = surd_far_rational(context, whole, &value);
        if (status != STATUS_UNABLE)
            return status == STATUS_OK ? value_in(context, value, domain, out) : status;
    }
    context->failure = reason;
    return STATUS_IRRATIONAL;
}

Status deferred_evaluate(Context *context, Object *object, Domain *domain, Value *out) {
    Deferred *self = (Deferred *)object;
    const Status status = evaluate_plainly(context, self, domain, out);
    const DomainKind kind = domain->key.kind;
    return status != STATUS_IRRATIONAL || self->known.tag || kind == DOMAIN_SURD ||
                   kind == DOMAIN_SERIES
               ? status
               : evaluate_as_surd(context, self, domain, out);
}

Status value_in_or_waiting(Context *context, Value value, Domain *domain, Value *out) {
    value = deferred_shortcut(value);
    const Deferred *deferred = value_deferred(value);
    if (!deferred || !domain_defers(domain, deferred->reason)) {
        const Status status = value_in(context, value, domain, out);
        if (!domain_defers(domain, status))
            return status;
    }
    *out = value_retain(deferred_shortcut(value));
    return STATUS_OK;
}

Status apply_lazily(Context *context, Value function, Value argument, Value *out) {
    const ObjectType *type = function.object->type;
    if (!type->function)
        return type->apply(context, function.object, &argument, 1, out);
    Domain eager = domain_eager(context);
    LOCAL_VALUE(own);
    own = value_retain(argument);
    return type->function->call(context, function.object, &eager, &own, 1, out);
}

Status deferred_build_within(Context *context, Value value, double seconds, Value *out) {
    Deferred *self = value_deferred(value);
    if (self && (self->reason == STATUS_IRRATIONAL || self->reason == STATUS_SYMBOLIC))
        return STATUS_UNABLE;
    const Trial trial = trial_start(context, seconds);
    const Status status = trial_end(context, trial, value_exact(context, value, out));
    if (status == STATUS_OK && self)
        become(self, *out);
    /* Any other failure is left for the caller's own route to meet. */
    return status == STATUS_OK || status >= STATUS_STOPPED ? status : STATUS_UNABLE;
}

Status deferred_build_if_due(Context *context, Value value, Value *out) {
    Deferred *self = value_deferred(value);
    if (!self)
        return STATUS_UNABLE;
    self->debt += SECONDS_PER_REVISIT * (float)self->height;
    return self->debt < LEAST_DEBT ? STATUS_UNABLE
                                   : deferred_build_within(context, value, self->debt, out);
}

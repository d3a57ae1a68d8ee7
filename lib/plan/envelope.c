/* The term is evaluated once for all the turns from some J on, in the bounds of approx/growth.h. The
 * turns before J are taken plainly, and J rises until the rest is negligible. */
#include "plan/envelope.h"

#include "approx/growth.h"
#include "domain/interval_domain.h"
#include "plan/reader.h"
#include "plan/rule.h"
#include "value/range.h"

enum { FIRST_CUT = 16, LAST_CUT = 1 << 26, MOST_DEPTH = 200, MOST_NODES = 1 << 14 };

typedef struct {
    FormFrame fixed; /* its forms only mark the slots that vary */
    const Growth **growths;
} GrowthFrame;

static Status bound(GrowthFrame *frame, const Ir *node, const Growth **out);

static Pool *pool_of(const GrowthFrame *frame) {
    return frame->fixed.reader->store.pool;
}

static GrowthFrame growth_frame(FormReader *reader, Code *code, uint32_t size) {
    return (GrowthFrame){frame_new(reader, code, size),
                         POOL_ARRAY(reader->store.pool, const Growth *, size)};
}

static Status bind(GrowthFrame *frame, uint32_t slot, GrowthFrame *source, const Ir *node) {
    if (!node_varies(&source->fixed, node))
        return bind_form(&frame->fixed, slot, &source->fixed, node);
    frame_vary(&frame->fixed, slot, form_of_term(frame->fixed.reader->store, term_unit(TERM_VAGUE)));
    return bound(source, node, &frame->growths[slot]);
}

static Status bound_routine(GrowthFrame *frame, const Routine *routine, const Ir *call,
                            const Growth **out) {
    if (!routine || routine->is_recursive)
        return STATUS_UNABLE;
    GrowthFrame inner = growth_frame(frame->fixed.reader, routine->code, routine->frame_size);
    for (uint32_t i = 0; i < call->count; i++)
        TRY(bind(&inner, i, frame, call->children[i]));
    return bound(&inner, routine->body, out);
}

static const Growth *power_of(Pool *pool, const Growth *base, long top, long bottom) {
    LOCAL_INTERVAL(exponent, GROWTH_BITS);
    interval_set_si(exponent, top);
    interval_div_si(exponent, exponent, bottom);
    return growth_power(pool, base, exponent);
}

static bool is_named(const Ir *node, const char *names) {
    const size_t length = strlen(node->entry->name);
    for (const char *at = names; (at = strstr(at, node->entry->name)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* Of one argument that is at least 1. fib(n) / phi^n and lucas(n) / phi^n lie in [1/4, 2]. */
static const Growth *bound_on_counts(Pool *pool, const Ir *node, const Growth *x) {
    LOCAL_INTERVAL(number, GROWTH_BITS);
    if (is_named(node, " mu liouville "))
        return growth_between(pool, -1, 1);
    if (is_named(node, " phi numdiv omega bigomega radical primepi harmonic digitsum popcount isqrt "))
        return growth_mul(pool, x, growth_between(pool, 0, 1));
    if (is_named(node, " sigma prime nextprime "))
        return growth_mul(pool, power_of(pool, x, 2, 1), growth_between(pool, 0, 2));
    if (is_named(node, " factorial "))
        return growth_factorial(pool, x);
    if (!is_named(node, " fib lucas "))
        return NULL;
    interval_set_si(number, 5);
    interval_sqrt(number, number);
    interval_add_si(number, number, 1);
    interval_shift(number, number, -1);
    interval_log(number, number);
    const Growth *power = growth_exp(pool, growth_mul(pool, x, growth_constant(pool, number)));
    return growth_mul(pool, growth_mul(pool, power, growth_between(pool, 1, 8)),
                      power_of(pool, growth_between(pool, 4, 4), -1, 1));
}

static const Growth *bound_function(Pool *pool, const Ir *node, const Growth *x) {
    LOCAL_INTERVAL(range, GROWTH_BITS);
    if (is_named(node, " exp "))
        return growth_exp(pool, x);
    if (is_named(node, " log "))
        return growth_log(pool, x);
    if (is_named(node, " log2 log10 "))
        return growth_mul(pool, growth_log(pool, x), growth_between(pool, 0, 2));
    if (is_named(node, " sqrt "))
        return power_of(pool, x, 1, 2);
    if (is_named(node, " sin atan tanh "))
        return growth_sine(pool, x);
    if (is_named(node, " cos ")) /* |cos x - 1| <= |x| too */
        return growth_add(pool, growth_sine(pool, x), growth_between(pool, 1, 1));
    if (is_named(node, " abs "))
        return growth_either(pool, x, growth_negate(pool, x));
    if (is_named(node, " floor ceil round "))
        return growth_add(pool, x, growth_between(pool, -1, 1));
    if (is_named(node, " frac sign isprime issquare issquarefree "))
        return growth_between(pool, -1, 1);
    growth_range(range, x);
    interval_add_si(range, range, -1);
    const bool is_large =
        interval_is_positive(range) ||
        (interval_is_positive(&x->size) && growth_avoids_zero(pool, x) && interval_is_zero(&x->limit));
    return is_large ? bound_on_counts(pool, node, x) : NULL;
}

static Status bound_builtin(GrowthFrame *frame, const Ir *node, const Growth **out) {
    const Builtin *builtin = node->entry->builtin;
    const Job *job = frame->fixed.reader->job;
    const Routine *routine = NULL;
    if (node->count != 1)
        return STATUS_UNABLE;
    TRY(bound(frame, node->children[0], out));
    if ((*out = bound_function(pool_of(frame), node, *out)))
        return STATUS_OK;
    if (builtin->formula && !builtin->recipe && strcmp(builtin->signature, "X") == 0)
        TRY(job->evaluator->formula(job->context, node->entry, 1, &routine));
    return bound_routine(frame, routine, node, out);
}

/* A negative base has integer exponents, or the first turns would fail. */
static const Growth *bound_power(GrowthFrame *frame, const Ir *node, const Growth *base,
                                 const Growth *exponent) {
    Pool *pool = pool_of(frame);
    if (!node_varies(&frame->fixed, node->children[1]))
        return growth_power(pool, base, &exponent->limit);
    const bool is_negative =
        !node_varies(&frame->fixed, node->children[0]) && interval_is_negative(&base->limit);
    const Growth *logarithm = growth_log(pool, is_negative ? growth_negate(pool, base) : base);
    const Growth *power = growth_exp(pool, growth_mul(pool, exponent, logarithm));
    return is_negative ? growth_mul(pool, power, growth_between(pool, -1, 1)) : power;
}

static Status bound_operation(GrowthFrame *frame, const Ir *node, const Growth **out) {
    Pool *pool = pool_of(frame);
    const Growth *a, *b;
    TRY(bound(frame, node->children[0], &a));
    TRY(bound(frame, ir_last(node), &b));
    const bool divides = node->kind >= IR_DIVIDE && node->kind <= IR_MOD;
    const Growth *inverse = divides ? power_of(pool, b, -1, 1) : b;
    if (!growth_is_known(inverse) || node->kind == IR_MOD)
        return STATUS_UNABLE;
    *out = node->kind == IR_ADD         ? growth_add(pool, a, b)
           : node->kind == IR_SUBTRACT  ? growth_add(pool, a, growth_negate(pool, b))
           : node->kind <= IR_FLOOR_DIVIDE ? growth_mul(pool, a, inverse)
           : node->kind == IR_REMAINDER ? growth_mul(pool, b, growth_between(pool, 0, 1))
           : node->kind == IR_POWER     ? bound_power(frame, node, a, b)
                                        : growth_between(pool, 0, 1);
    if (node->kind == IR_FLOOR_DIVIDE)
        *out = growth_add(pool, *out, growth_between(pool, -1, 0));
    return STATUS_OK;
}

static Status bound_varying(GrowthFrame *frame, const Ir *node, const Growth **out) {
    const Growth *other;
    switch (node->kind) {
    case IR_LOCAL:
        *out = frame->growths[node->slot];
        return *out ? STATUS_OK : STATUS_UNABLE;
    case IR_IF:
        TRY(bound(frame, node->children[0], &other));
        TRY(bound(frame, node->children[1], &other));
        TRY(bound(frame, node->children[2], out));
        *out = growth_either(pool_of(frame), *out, other);
        return STATUS_OK;
    case IR_LET:
        TRY(bind(frame, node->slot, frame, node->children[0]));
        return bound(frame, node->children[1], out);
    case IR_SCOPE:
    case IR_ONCE:
    case IR_YIELD:
        return bound(frame, node->children[0], out);
    case IR_CALL:
        return bound_routine(frame, node->routine, node, out);
    case IR_BUILTIN:
        return bound_builtin(frame, node, out);
    case IR_SEQUENCE: {
        const long unit = frame->fixed.reader->job->total == TOTAL_PRODUCT;
        *out = growth_between(pool_of(frame), unit, unit);
        return node->count == 0 ? STATUS_OK : STATUS_UNABLE;
    }
    default:
        return (node->kind >= IR_ADD && node->kind <= IR_POWER) || node->kind == IR_COMPARE ||
                       (node->kind >= IR_AND && node->kind <= IR_NOT)
                   ? bound_operation(frame, node, out)
                   : STATUS_UNABLE;
    }
}

/* It succeeds only with a bound, so that every term has a value. */
static Status bound(GrowthFrame *frame, const Ir *node, const Growth **out) {
    FormReader *reader = frame->fixed.reader;
    Status status = STATUS_UNABLE;
    if (!node_varies(&frame->fixed, node) && !is_statement(node)) {
        Value value;
        LOCAL_INTERVAL(number, GROWTH_BITS);
        status = read_constant(&frame->fixed, node, &value);
        if (status == STATUS_OK)
            status = enclose_value(reader->store.context, value, number);
        *out = growth_constant(reader->store.pool, number);
    } else if (reader->depth < MOST_DEPTH && *reader->budget > 0) {
        --*reader->budget;
        reader->depth++;
        status = bound_varying(frame, node, out);
        reader->depth--;
    }
    return status >= STATUS_STOPPED || (status == STATUS_OK && growth_is_known(*out)) ? status
                                                                                      : STATUS_UNABLE;
}

/* For the turns from `cut` on: the sum of the terms' distances from 0, or in a product from 1. */
static Status bound_tail(const Job *job, uint64_t cut, Interval *tail) {
    LOCAL_POOL(pool);
    LOCAL_INTERVAL(start, GROWTH_BITS);
    LOCAL_INTERVAL(step, GROWTH_BITS);
    Reading reading = {.store = {job->context, pool}};
    FormReader reader = {job, reading.store, &reading, &(size_t){MOST_NODES}, .evaluates_all = true};
    GrowthFrame frame = growth_frame(&reader, job->code, job->loop->end_slot);
    memcpy(frame.fixed.slots, job->slots, job->loop->first_slot * sizeof(Value));
    const Value rest =
        form_keep(reader.store, range_part(job->subject, AS_MPZ(value_unsigned(cut)), 1, NULL));
    interval_set_value(start, value_range(rest)->first);
    interval_set_value(step, value_range(rest)->step);
    const uint32_t slot = job->loop->children[0]->slot;
    frame_vary(&frame.fixed, slot, form_of_term(reader.store, term_unit(TERM_VAGUE)));
    frame.growths[slot] = growth_line(pool, start, step);
    const Growth *term;
    TRY(bound(&frame, job->loop->children[2], &term));
    if (job->total == TOTAL_PRODUCT)
        term = growth_add(pool, term, growth_between(pool, -1, -1));
    else if (growth_avoids_zero(pool, term))
        return STATUS_DONE;
    return interval_is_zero(&term->limit) && growth_sum(tail, term) ? STATUS_OK : STATUS_UNABLE;
}

/* A product gains a factor within e^t - 1 <= 2t of 1, for t <= 1. A sum that may be zero is followed
 * to twice the precision. */
static bool add_tail(const Job *job, Interval *total, Interval *tail) {
    const double bits = (double)interval_precision(total), size = interval_log2_estimate(total);
    const double lead = job->total == TOTAL_PRODUCT ? 0 : size < -1e300 ? -bits : size;
    if (interval_log2_estimate(tail) > lead - bits)
        return false;
    if (job->total == TOTAL_PRODUCT) {
        interval_mul(tail, tail, total);
        interval_shift(tail, tail, 1);
    }
    interval_add_error(total, tail);
    return true;
}

Status total_within_envelope(const Job *job, Value *out) {
    MPFR_SCOPE(job->context);
    LOCAL_INTERVAL(tail, GROWTH_BITS);
    uint64_t cut = FIRST_CUT;
    Status status;
    while ((status = bound_tail(job, cut, tail)) == STATUS_UNABLE && cut < LAST_CUT)
        cut *= 4;
    TRY(status);
    if (job->domain->key.kind != DOMAIN_INTERVAL)
        return STATUS_IRRATIONAL;
    NOTE_METHOD(job->context, "the first terms, and a geometric bound on the rest");
    LOCAL_VALUE(total);
    LOCAL_VALUE(result);
    total = value_word(job->total == TOTAL_PRODUCT);
    result = interval_value_new(job->domain);
    for (uint64_t done = 0;; done = cut, cut += cut / 4) {
        LOCAL_VALUE(part);
        TRY(plain_total(job, AS_MPZ(value_unsigned(done)), AS_MPZ(value_unsigned(cut - done)), &part));
        TRY(domain_accumulate(job->context, job->domain, job->total == TOTAL_PRODUCT ? MULTIPLY : ADD,
                              &total, part));
        TRY(bound_tail(job, cut, tail));
        interval_set_value(value_interval(result), total);
        if (add_tail(job, value_interval(result), tail))
            return interval_value_finish(job->context, &result, out);
    }
}

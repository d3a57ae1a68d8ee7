/* The term is evaluated once for all the turns from some J on, in the bounds of approx/tail_bound.h. The
 * turns before J are taken plainly, and J rises until the rest is negligible. */
#include "plan/envelope.h"

#include "approx/tail_bound.h"
#include "domain/interval_domain.h"
#include "plan/reader.h"
#include "plan/rule.h"
#include "value/range.h"

enum { FIRST_CUT = 16, LAST_CUT = 1 << 26, MOST_DEPTH = 200, MOST_NODES = 1 << 14 };

typedef struct {
    FormFrame fixed; /* its forms only mark the slots that vary */
    const TailBound **bounds;
} TailFrame;

static Status bound(TailFrame *frame, const Ir *node, const TailBound **out);

static Pool *pool_of(const TailFrame *frame) {
    return frame->fixed.reader->store.pool;
}

static TailFrame tail_frame(FormReader *reader, Code *code, uint32_t size) {
    return (TailFrame){frame_new(reader, code, size),
                       POOL_ARRAY(reader->store.pool, const TailBound *, size)};
}

static Status bind(TailFrame *frame, uint32_t slot, TailFrame *source, const Ir *node) {
    if (!node_varies(&source->fixed, node))
        return bind_form(&frame->fixed, slot, &source->fixed, node);
    frame_vary(&frame->fixed, slot,
               form_of_term(frame->fixed.reader->store, term_unit(TERM_VAGUE)));
    return bound(source, node, &frame->bounds[slot]);
}

static Status bound_routine(TailFrame *frame, const Routine *routine, const Ir *call,
                            const TailBound **out) {
    if (!routine || routine->is_recursive)
        return STATUS_UNABLE;
    TailFrame inner = tail_frame(frame->fixed.reader, routine->code, routine->frame_size);
    for (uint32_t i = 0; i < call->count; i++)
        TRY(bind(&inner, i, frame, call->children[i]));
    return bound(&inner, routine->body, out);
}

static const TailBound *power_of(Pool *pool, const TailBound *base, long top, long bottom) {
    LOCAL_INTERVAL(exponent, TAIL_BITS);
    interval_set_si(exponent, top);
    interval_div_si(exponent, exponent, bottom);
    return tail_power(pool, base, exponent);
}

static bool is_named(const Ir *node, const char *names) {
    const size_t length = strlen(node->entry->name);
    for (const char *at = names; (at = strstr(at, node->entry->name)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* Of one argument that is at least 1. fib(n) / phi^n and lucas(n) / phi^n lie in [1/4, 2]. */
static const TailBound *bound_on_counts(Pool *pool, const Ir *node, const TailBound *x) {
    LOCAL_INTERVAL(number, TAIL_BITS);
    if (is_named(node, " mu liouville "))
        return tail_between(pool, -1, 1);
    if (is_named(node,
                 " phi numdiv omega bigomega radical primepi harmonic digitsum popcount isqrt "))
        return tail_mul(pool, x, tail_between(pool, 0, 1));
    if (is_named(node, " sigma prime nextprime "))
        return tail_mul(pool, power_of(pool, x, 2, 1), tail_between(pool, 0, 2));
    if (is_named(node, " factorial "))
        return tail_factorial(pool, x);
    if (!is_named(node, " fib lucas "))
        return NULL;
    interval_set_si(number, 5);
    interval_sqrt(number, number);
    interval_add_si(number, number, 1);
    interval_shift(number, number, -1);
    interval_log(number, number);
    const TailBound *power = tail_exp(pool, tail_mul(pool, x, tail_constant(pool, number)));
    return tail_mul(pool, tail_mul(pool, power, tail_between(pool, 1, 8)),
                    power_of(pool, tail_between(pool, 4, 4), -1, 1));
}

static const TailBound *bound_function(Pool *pool, const Ir *node, const TailBound *x) {
    LOCAL_INTERVAL(range, TAIL_BITS);
    if (is_named(node, " exp "))
        return tail_exp(pool, x);
    if (is_named(node, " log "))
        return tail_log(pool, x);
    if (is_named(node, " log2 log10 "))
        return tail_mul(pool, tail_log(pool, x), tail_between(pool, 0, 2));
    if (is_named(node, " sqrt "))
        return power_of(pool, x, 1, 2);
    if (is_named(node, " sin atan tanh "))
        return tail_sine(pool, x);
    if (is_named(node, " cos ")) /* |cos x - 1| <= |x| too */
        return tail_add(pool, tail_sine(pool, x), tail_between(pool, 1, 1));
    if (is_named(node, " abs "))
        return tail_either(pool, x, tail_negate(pool, x));
    if (is_named(node, " floor ceil round "))
        return tail_add(pool, x, tail_between(pool, -1, 1));
    if (is_named(node, " frac sign isprime issquare issquarefree "))
        return tail_between(pool, -1, 1);
    tail_range(range, x);
    interval_add_si(range, range, -1);
    const bool is_large =
        interval_is_positive(range) || (interval_is_positive(&x->size) &&
                                        tail_avoids_zero(pool, x) && interval_is_zero(&x->limit));
    return is_large ? bound_on_counts(pool, node, x) : NULL;
}

static Status bound_builtin(TailFrame *frame, const Ir *node, const TailBound **out) {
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
static const TailBound *bound_power(TailFrame *frame, const Ir *node, const TailBound *base,
                                    const TailBound *exponent) {
    Pool *pool = pool_of(frame);
    if (!node_varies(&frame->fixed, node->children[1]))
        return tail_power(pool, base, &exponent->limit);
    const bool is_negative =
        !node_varies(&frame->fixed, node->children[0]) && interval_is_negative(&base->limit);
    const TailBound *logarithm = tail_log(pool, is_negative ? tail_negate(pool, base) : base);
    const TailBound *power = tail_exp(pool, tail_mul(pool, exponent, logarithm));
    return is_negative ? tail_mul(pool, power, tail_between(pool, -1, 1)) : power;
}

static Status bound_operation(TailFrame *frame, const Ir *node, const TailBound **out) {
    Pool *pool = pool_of(frame);
    const TailBound *a, *b;
    TRY(bound(frame, node->children[0], &a));
    TRY(bound(frame, ir_last(node), &b));
    const bool divides = node->kind >= IR_DIVIDE && node->kind <= IR_MOD;
    const TailBound *inverse = divides ? power_of(pool, b, -1, 1) : b;
    if (!tail_is_known(inverse) || node->kind == IR_MOD)
        return STATUS_UNABLE;
    *out = node->kind == IR_ADD            ? tail_add(pool, a, b)
           : node->kind == IR_SUBTRACT     ? tail_add(pool, a, tail_negate(pool, b))
           : node->kind <= IR_FLOOR_DIVIDE ? tail_mul(pool, a, inverse)
           : node->kind == IR_REMAINDER    ? tail_mul(pool, b, tail_between(pool, 0, 1))
           : node->kind == IR_POWER        ? bound_power(frame, node, a, b)
                                           : tail_between(pool, 0, 1);
    if (node->kind == IR_FLOOR_DIVIDE)
        *out = tail_add(pool, *out, tail_between(pool, -1, 0));
    return STATUS_OK;
}

static Status bound_varying(TailFrame *frame, const Ir *node, const TailBound **out) {
    const TailBound *other;
    switch (node->kind) {
    case IR_LOCAL:
        *out = frame->bounds[node->slot];
        return *out ? STATUS_OK : STATUS_UNABLE;
    case IR_IF:
        TRY(bound(frame, node->children[0], &other));
        TRY(bound(frame, node->children[1], &other));
        TRY(bound(frame, node->children[2], out));
        *out = tail_either(pool_of(frame), *out, other);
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
        *out = tail_between(pool_of(frame), unit, unit);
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
static Status bound(TailFrame *frame, const Ir *node, const TailBound **out) {
    FormReader *reader = frame->fixed.reader;
    Status status = STATUS_UNABLE;
    if (!node_varies(&frame->fixed, node) && !is_statement(node)) {
        Value value;
        LOCAL_INTERVAL(number, TAIL_BITS);
        status = read_constant(&frame->fixed, node, &value);
        if (status == STATUS_OK)
            status = enclose_value(reader->store.context, value, number);
        *out = tail_constant(reader->store.pool, number);
    } else if (reader->depth<MOST_DEPTH && * reader->budget> 0) {
        --*reader->budget;
        reader->depth++;
        status = bound_varying(frame, node, out);
        reader->depth--;
    }
    return status >= STATUS_STOPPED || (status == STATUS_OK && tail_is_known(*out)) ? status
                                                                                    : STATUS_UNABLE;
}

/* For the turns from `cut` on: the sum of the terms' distances from 0, or in a product from 1. */
static Status bound_tail(const Job *job, uint64_t cut, Interval *tail) {
    LOCAL_POOL(pool);
    LOCAL_INTERVAL(start, TAIL_BITS);
    LOCAL_INTERVAL(step, TAIL_BITS);
    Reading reading = {.store = {job->context, pool}};
    FormReader reader = {job, reading.store, &reading, &(size_t){MOST_NODES},
                         .evaluates_all = true};
    TailFrame frame = tail_frame(&reader, job->code, job->loop->end_slot);
    memcpy(frame.fixed.slots, job->slots, job->loop->first_slot * sizeof(Value));
    const Value rest =
        form_keep(reader.store, range_part(job->subject, AS_MPZ(value_unsigned(cut)), 1, NULL));
    interval_set_value(start, value_range(rest)->first);
    interval_set_value(step, value_range(rest)->step);
    const uint32_t slot = job->loop->children[0]->slot;
    frame_vary(&frame.fixed, slot, form_of_term(reader.store, term_unit(TERM_VAGUE)));
    frame.bounds[slot] = tail_line(pool, start, step);
    const TailBound *term;
    TRY(bound(&frame, job->loop->children[2], &term));
    if (job->total == TOTAL_PRODUCT)
        term = tail_add(pool, term, tail_between(pool, -1, -1));
    else if (tail_avoids_zero(pool, term))
        return STATUS_DONE;
    return interval_is_zero(&term->limit) && tail_sum(tail, term) ? STATUS_OK : STATUS_UNABLE;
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
    LOCAL_INTERVAL(tail, TAIL_BITS);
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
        TRY(plain_total(job, AS_MPZ(value_unsigned(done)), AS_MPZ(value_unsigned(cut - done)),
                        &part));
        TRY(domain_accumulate(job->context, job->domain,
                              job->total == TOTAL_PRODUCT ? MULTIPLY : ADD, &total, part));
        TRY(bound_tail(job, cut, tail));
        interval_set_value(value_interval(result), total);
        if (add_tail(job, value_interval(result), tail))
            return interval_value_finish(job->context, &result, out);
    }
}

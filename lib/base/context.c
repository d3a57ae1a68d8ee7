#include "base/context.h"

#include "base/stack.h"
#include "base/system.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

typedef struct Cache {
    const CacheType *type;
    void *contents;
    struct Cache *next;
} Cache;

/* GMP aborts on a number of 2^37 bits, and products need room for twice their operands. */
static const double GMP_MAX_BITS = 0x1p35;
/* What a call of context_progress stands for during a trial. */
static const double SECONDS_PER_REPORT = 1e-3;

Context *context_new(void) {
    Context *context = memory_zeroed(1, sizeof *context);
    context->limits = (Limits){.digits = 1e9, .bytes = system_memory() / 2, .seconds = 3600};
    context->thresholds = (Thresholds){.eager_bits = 1 << 16, .kept_bits = 63};
    context->avx2 = system_has_avx2();
    context->threads = system_cores();
    mpz_init(context->spare_zero);
    pthread_mutex_init(&context->cache_lock, NULL);
    return context;
}

Context *context_fork(Context *parent) {
    Context *context = memory_zeroed(1, sizeof *context);
    context->limits = parent->limits;
    context->thresholds = parent->thresholds;
    context->avx2 = parent->avx2;
    context->threads = 1;
    context->deadline = parent->deadline;
    context->serials = parent->serials;
    context->shortcuts_off = parent->shortcuts_off;
    context->parent = parent;
    mpz_init(context->spare_zero);
    pthread_mutex_init(&context->cache_lock, NULL);
    return context;
}

void context_free(Context *context) {
    if (!context)
        return;
    for (Cache *cache = context->caches, *next; cache; cache = next) {
        next = cache->next;
        if (cache->type->clear)
            cache->type->clear(cache->contents);
        memory_free(cache->contents);
        memory_free(cache);
    }
    stack_free(&context->stack);
    mpz_clear(context->spare_zero);
    pthread_mutex_destroy(&context->cache_lock);
    memory_free(context);
}

double context_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void context_describe(Context *context, const char *format, ...) {
    char message[sizeof context->failure.message]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->failure.message, message, strlen(message) + 1);
    context->failure.hint[0] = '\0';
    context->failure.span = (Span){0};
}

void context_hint(Context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->failure.hint, sizeof context->failure.hint, format, arguments);
    va_end(arguments);
}

Trial trial_start(Context *context, double seconds) {
    const Trial trial = {context->on_trial,
                         context->on_trial ? fmax(context->allowance - seconds, 0) : 0};
    context->allowance = context->on_trial ? context->allowance - trial.withheld : seconds;
    context->on_trial = true;
    return trial;
}

Status trial_end(Context *context, Trial trial, Status status) {
    context->on_trial = trial.is_nested;
    context->allowance = fmax(context->allowance, 0) + trial.withheld;
    return status == STATUS_POSTPONED && (!trial.is_nested || trial.withheld > 0) ? STATUS_UNABLE
                                                                                  : status;
}

static Status charge_trial(Context *context, double seconds) {
    context->allowance -= seconds;
    return context->allowance >= 0 ? STATUS_OK : FAIL(context, STATUS_POSTPONED, "postponed");
}

static Status refuse_digits(Context *context, double digits) {
    const double limit = fmin(context->limits.digits, GMP_MAX_BITS * M_LN2 / M_LN10);
    if (digits < 1e300)
        context_describe(context, "the exact value needs about %.3g digits, past the limit of %.6g",
                         digits, limit);
    else
        context_describe(context, "the exact value needs over 1e300 digits, past any limit");
    context_hint(context, "ask for it with `mod` or `approx`%s",
                 digits * M_LN10 / M_LN2 <= GMP_MAX_BITS ? ", or raise --max-digits" : "");
    return STATUS_TOO_LARGE;
}

static Status refuse_time(Context *context, double seconds) {
    if (seconds < 1e7)
        return FAIL_WITH_HINT(context, STATUS_REFUSED, "give a longer --timeout to wait for it",
                              "combi's best method would take about %.2g hours", seconds / 3600);
    if (seconds < 1e300)
        return FAIL(context, STATUS_REFUSED, "combi's best method would take about %.2g years",
                    seconds / 3.156e7);
    return FAIL(context, STATUS_REFUSED, "combi has no method that reaches this far");
}

bool context_is_short_of_memory(const Context *context, double bytes) {
    if (context->parent)
        return context_is_short_of_memory(context->parent, bytes);
    return context->memory_in_use &&
           context->memory_in_use() + bytes > 0.75 * context->limits.bytes;
}

void context_make_room(Context *context, double bytes) {
    if (context->shed_memory &&
        context_is_short_of_memory(context, bytes - context->limits.bytes / 8))
        context->shed_memory(context);
}

/* The comparisons are written so that an estimate of NaN is refused. */
Status context_afford(Context *context, Cost cost) {
    const double digits = cost.bits * (M_LN2 / M_LN10);
    if (!(digits <= context->limits.digits && cost.bits <= GMP_MAX_BITS))
        return refuse_digits(context, digits);
    const double bytes = cost.bytes < cost.bits / 8 ? cost.bits / 8 : cost.bytes;
    if (!(bytes <= context->limits.bytes))
        return FAIL_WITH_HINT(context, STATUS_TOO_LARGE, "--max-memory sets the limit",
                              "this needs about %.3g MB of memory, past the limit of %.0f MB",
                              bytes / 0x1p20, context->limits.bytes / 0x1p20);
    if (bytes > 1 << 16)
        context_make_room(context, bytes);
    if (!(cost.seconds <= context->limits.seconds))
        return refuse_time(context, cost.seconds);
    return context->on_trial ? charge_trial(context, cost.seconds + 1e-9 * bytes) : STATUS_OK;
}

static bool is_interrupted(const Context *context) {
    return context->interrupted || (context->parent && is_interrupted(context->parent));
}

bool context_stopping(const Context *context) {
    return is_interrupted(context) ||
           (context->deadline > 0 && context_clock() > context->deadline);
}

Status context_progress(Context *context, const char *task, double done, double total) {
    if (context_stopping(context))
        return FAIL(context, STATUS_STOPPED,
                    is_interrupted(context) ? "interrupted" : "the time limit was reached");
    if (context->on_trial)
        return charge_trial(context, SECONDS_PER_REPORT);
    if (context->host.progress)
        context->host.progress(context->host.state, task, done, total);
    return STATUS_OK;
}

void context_report_method(Context *context, const char *format, ...) {
    char method[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(method, sizeof method, format, arguments);
    va_end(arguments);
    context->host.method(context->host.state, context->current_span, method);
}

static Cache *find_cache(Context *context, const CacheType *type) {
    Cache *cache = context->caches;
    while (cache && cache->type != type)
        cache = cache->next;
    return cache;
}

void *context_cache(Context *context, const CacheType *type) {
    Cache *cache = find_cache(context, type);
    if (cache)
        return cache->contents;
    pthread_mutex_lock(&context->cache_lock);
    cache = find_cache(context, type);
    if (!cache) {
        cache = memory_array(1, sizeof *cache);
        *cache = (Cache){type, memory_zeroed(1, type->size), context->caches};
        context->caches = cache;
    }
    pthread_mutex_unlock(&context->cache_lock);
    return cache->contents;
}

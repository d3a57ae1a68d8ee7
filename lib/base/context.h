/* All the state of one computation: limits, the last failure, caches and ways to reach the user.
 * One thread uses a context at a time, except where a function says otherwise. */
#ifndef COMBI_BASE_CONTEXT_H
#define COMBI_BASE_CONTEXT_H

#include "base/status.h"
#include "base/text.h"

#include <gmp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)
#define HAVE_AVX2_CODE 1
/* Marks a function that may only run when context->avx2 is set. */
#define TARGET_AVX2 __attribute__((target("avx2,fma,bmi2")))
#endif

enum { MAX_NESTING = 10000, MAX_CALL_DEPTH = 5000000, MAX_THREADS = 256 };

typedef struct {
    double digits;  /* of one number */
    double bytes;   /* of one job */
    double seconds; /* estimated for one job on one core; more is refused before it starts */
} Limits;

/* Where exact arithmetic gives way. Tests set these to 0 to force small values down other routes. */
typedef struct {
    double eager_bits; /* a larger argument, variable or list item waits until it is asked for */
    double kept_bits;  /* under `mod` and `approx`, a larger result is not computed exactly */
} Thresholds;

/* It starts with an Object: see syntax/tree.h. */
typedef struct Source Source;

typedef struct {
    const Source *source; /* NULL if unknown */
    uint32_t start, end;  /* byte offsets */
} Span;

typedef struct {
    char message[512];
    char hint[256]; /* what to try instead; may be empty */
    Span span;
} Failure;

/* The library's only ways out. Any of the functions may be NULL. */
typedef struct {
    void *state;
    void (*warn)(void *state, Span span, const char *message);
    void (*progress)(void *state, const char *task, double done,
                     double total); /* total 0: unknown */
    void (*method)(void *state, Span span, const char *method);
    void (*write)(void *state, const char *bytes, size_t count);
    bool (*read_line)(void *state, const char *prompt, Text *line); /* false at the end of input */
    bool colour, svg;
    unsigned columns, rows; /* of the terminal; 0 if there is none */
} Host;

/* Declare one as a static constant: its address names the cache. */
typedef struct {
    size_t size; /* starts as zeros */
    void (*clear)(void *cache);
} CacheType;

/* A call stack that grows on the heap: see base/stack.h. */
typedef struct {
    uintptr_t floor; /* below this address, continue on another segment */
    struct StackSegment *spare;
    size_t bytes; /* in use, over all segments */
} Stack;

/* The routes that stand in for a plain one, each a bit in the context's masks. Tests turn them off to
 * compare the two, and check that the one they meant was taken. */
typedef enum {
    SHORTCUT_POLYNOMIAL_SUM = 1 << 0,
    SHORTCUT_LINEAR_RECURRENCE = 1 << 1,
    SHORTCUT_CANCEL = 1 << 2,
    SHORTCUT_DECIMAL = 1 << 3,
    SHORTCUT_THREADS = 1 << 4,
    SHORTCUT_INLINE = 1 << 5,
    SHORTCUT_MEMO = 1 << 6,
    SHORTCUT_HARDWARE = 1 << 7,
    SHORTCUT_SHARED_SERIES = 1 << 8,
    SHORTCUT_ARITHMETIC_SUM = 1 << 19,
    SHORTCUT_WAVE_SUM = 1 << 20,
    SHORTCUT_HYPERGEOMETRIC = 1 << 21,
    SHORTCUT_TELESCOPE = 1 << 22,
    SHORTCUT_LINEAR_SYSTEM = 1 << 23,
    SHORTCUT_HOLONOMIC = 1 << 24,
    SHORTCUT_LOOK_BACK = 1 << 25,
    SHORTCUT_ENDLESS = 1 << 26,
    SHORTCUT_D_FINITE = 1 << 27,
    SHORTCUT_NATIVE = 1 << 30, /* only ever taken: native/native.h turns it on */
} Shortcut;

typedef struct Context Context;
struct Context {
    Limits limits;
    Thresholds thresholds;
    Host host;
    Failure failure;
    bool avx2; /* with FMA and BMI2; false under COMBI_CPU=generic */
    unsigned threads;
    atomic_uint busy_threads; /* beyond the first */
    double deadline;          /* on context_clock; 0 for none */
    atomic_bool interrupted;  /* may be set from a signal handler or another thread */
    bool on_trial;            /* if set, work is charged to `allowance` */
    double allowance;         /* in seconds, as estimated */
    unsigned shortcuts_off, shortcuts_taken;
    unsigned shortcuts_forced; /* rules that run wherever they apply, however short the job */
    Stack stack;
    uint64_t serials;
    mpz_t spare_zero;        /* with room for a word, to save each call under `mod` an allocation */
    Span current_span;       /* of the call in progress; kept only when host.method is set */
    struct Machine *machine; /* the evaluator, which lower layers never look into */
    const struct FormulaRunner *formulas; /* how they have it run the formula of a built-in */
    /* Either may be NULL: what the process has taken from GMP's allocator, and a way to drop caches. */
    double (*memory_in_use)(void);
    void (*shed_memory)(Context *context);
    Context *parent; /* of a context made by context_fork */
    struct Cache *_Atomic caches;
    pthread_mutex_t cache_lock;
};

Context *context_new(void);
/* A context for another thread: the same limits and interruption, its own caches, one thread. */
Context *context_fork(Context *parent);
void context_free(Context *context);

/* Seconds from some fixed moment. */
double context_clock(void);

/* Records why a computation failed: a clause in lower case, with no full stop. */
void context_describe(Context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
void context_hint(Context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
/* Macros, so that the compiler and the analyser see which status comes back. */
#define FAIL(context, status, ...) (context_describe(context, __VA_ARGS__), (Status)(status))
#define FAIL_WITH_HINT(context, status, hint, ...)                                                 \
    (context_describe(context, __VA_ARGS__), context_hint(context, "%s", hint), (status))

#define MOMENT_SECONDS 0.05
#define GLANCE_SECONDS 1e-4

/* During a trial, work is charged at its estimate, and what is past the allowance is postponed. A trial
 * within another spends from both. */
typedef struct {
    bool is_nested;
    double withheld; /* of the outer allowance */
} Trial;

Trial trial_start(Context *context, double seconds);
/* Takes the status of the work, and gives STATUS_UNABLE if just this trial ran out. */
Status trial_end(Context *context, Trial trial, Status status);

/* An estimate. Leave out what does not matter. */
typedef struct {
    double bits; /* of the largest number built */
    double bytes;
    double seconds;
} Cost;

/* Ask before any job that can be long or large. Fails with STATUS_TOO_LARGE for bits or bytes,
 * STATUS_REFUSED for seconds, or STATUS_POSTPONED during a trial. */
Status context_afford(Context *context, Cost cost);

/* Whether so many more bytes would bring the process near its limit. */
bool context_is_short_of_memory(const Context *context, double bytes);
/* Drops caches if so. */
void context_make_room(Context *context, double bytes);

/* Call every millisecond or so during long work, and return its status. `total` may be 0. */
Status context_progress(Context *context, const char *task, double done, double total);
/* Whether to give up. Safe on any thread; context_progress then gives the status. */
bool context_stopping(const Context *context);

/* Names the method that is really running, for --how. */
void context_report_method(Context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
#define NOTE_METHOD(context, ...)                                                                  \
    ((context)->host.method ? context_report_method(context, __VA_ARGS__) : (void)0)

/* Credits methods to the place, if it has a source, until the end of the block. */
typedef struct {
    Context *context; /* NULL if nobody listens */
    Span outer;
} Spotlight;

static inline Spotlight spotlight_on(Context *context, Span place) {
    if (!context->host.method || !place.source)
        return (Spotlight){NULL, {0}};
    const Spotlight spotlight = {context, context->current_span};
    context->current_span = place;
    return spotlight;
}

static inline void spotlight_off(const Spotlight *spotlight) {
    if (spotlight->context)
        spotlight->context->current_span = spotlight->outer;
}

#define SPOTLIGHT(context, place)                                                                  \
    SCOPED(spotlight_off) const Spotlight spotlight = spotlight_on(context, place)

/* The context's cache of this type. The lookup is safe on any thread; the contents are not. */
void *context_cache(Context *context, const CacheType *type) __attribute__((returns_nonnull));

/* A number that this context has not given out before. */
static inline uint64_t context_serial(Context *context) {
    return ++context->serials;
}

#endif

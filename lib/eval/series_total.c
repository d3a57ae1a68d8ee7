/* Endless sums and products of series. They are cut off only where term_order.c proves that no later
 * turn matters, and only when it is known how many terms are wanted. */
#include "eval/generating.h"

#include "eval/loop.h"
#include "eval/term_order.h"
#include "eval/thunk.h"
#include "kernel/word.h"
#include "series/series.h"
#include "value/bundle.h"

/* Orders that are proved to pass this one count as rising for ever. */
enum { RISEN_ORDER = 1 << 18 };
/* The turns below this order are taken at once, so that an equation sees what it owes to them. */
enum { FIRST_ORDER = 2 };

typedef struct {
    EndlessTotal total;
    const Ir *loop;
    Value captured; /* a bundle */
    Operation operation;
    int64_t first, step;
    int64_t done;   /* turns */
    int64_t order;  /* below which the others change nothing */
    Value partial;  /* the total of those done since the rest began */
    int64_t wanted; /* by the call in progress */
} EndlessLoop;

static void clear_loop(Object *self, Reaper *reaper) {
    value_reap(((EndlessLoop *)self)->captured, reaper);
    value_reap(((EndlessLoop *)self)->partial, reaper);
}

static Status order_from(const EndlessLoop *self, const Frame *frame, Domain *domain, int64_t turn,
                         double *order) {
    return least_order_of_turns(self->loop, frame, domain, self->operation,
                                self->first + turn * self->step, self->step, order);
}

/* Finds a turn from which on the order is at least that wanted, and with `is_tight` an early one. */
static Status find_cutoff(const EndlessLoop *self, const Frame *frame, Domain *domain,
                          int64_t wanted, bool is_tight, int64_t *cutoff, double *order) {
    int64_t before = self->done - 1, turn = self->done;
    for (int64_t leap = 1;; leap *= is_tight ? 2 : 64) {
        TRY(order_from(self, frame, domain, turn, order));
        if (*order >= (double)wanted)
            break;
        if (leap > INT64_C(1) << 40)
            return FAIL_WITH_HINT(
                frame->context, STATUS_STOPPED, "give the range an end",
                self->operation == ADD
                    ? "nothing shows that the terms of this endless sum start at ever higher powers"
                    : "nothing shows that the factors of this endless product tend to 1");
        before = turn;
        turn += leap;
    }
    while (is_tight && turn - before > 1) {
        const int64_t middle = before + (turn - before) / 2;
        double reached;
        TRY(order_from(self, frame, domain, middle, &reached));
        *(reached >= (double)wanted ? &turn : &before) = middle;
        *order = reached >= (double)wanted ? reached : *order;
    }
    *cutoff = turn;
    return STATUS_OK;
}

static Status take_turns(EndlessLoop *self, const Frame *outer, Domain *domain, int64_t wanted) {
    int64_t cutoff;
    double order;
    TRY(find_cutoff(self, outer, domain, wanted, true, &cutoff, &order));
    TRY(context_afford(outer->context, (Cost){.bytes = 200 * (double)(cutoff - self->done)}));
    SCOPED(total_clear) Total total;
    Sink sink =
        sink_of_total(&total, outer, domain, self->operation == ADD ? TOTAL_SUM : TOTAL_PRODUCT);
    TRY(total_merge(&total, self->partial));
    const Frame frame = frame_with_sink(outer, &sink);
    const WordRange turns = {self->first, self->step, (uint64_t)cutoff};
    uint64_t done = (uint64_t)self->done;
    const Value result = loop_over_words(self->loop, &frame, domain, &turns, &done, turns.count);
    if (failed(result))
        return (Status)result.word;
    Value partial;
    TRY(total_finish(&total, &partial));
    value_replace(&self->partial, partial);
    self->done = cutoff;
    self->order = (int64_t)order;
    return STATUS_OK;
}

static Value walk_rest(const Ir *loop, const Frame *frame, Domain *domain, void *state) {
    EndlessLoop *self = state;
    const Status status = take_turns(self, frame, domain, self->wanted);
    return status == STATUS_OK ? no_value() : fail_at(loop, frame, status);
}

static Status give_rest(Context *context, EndlessTotal *total, Domain *domain, int64_t order,
                        Value *out) {
    EndlessLoop *self = (EndlessLoop *)total;
    self->wanted = order;
    if (order > self->order)
        TRY(deliver(walk_captured(context, self->loop, value_bundle(self->captured)->items, domain,
                                  walk_rest, self),
                    out));
    *out = value_retain(self->partial);
    return STATUS_OK;
}

static bool reads_variable(const Ir *loop, const Frame *frame) {
    for (uint32_t i = 0; i < loop->first_slot; i++)
        if (loop->reads & slot_bit(i) && value_holds_variable(frame->slots[i]))
            return true;
    return has_symbolic_constant(loop, NULL, NULL);
}

Status total_endless_series(const Ir *loop, const Frame *frame, Domain *domain,
                            const Value bounds[3]) {
    static const ObjectType type = {.noun = "an endless total", .clear = clear_loop};
    const TotalKind kind = frame->sink->total->kind;
    if (!total_is_arithmetic(kind) || bounds[0].tag != VALUE_WORD || bounds[2].tag != VALUE_WORD ||
        word_magnitude(bounds[0].word) > UINT32_MAX || word_magnitude(bounds[2].word) > 1 << 16 ||
        !reads_variable(loop, frame))
        return STATUS_UNABLE;
    if (domain->key.kind != DOMAIN_SERIES)
        return variable_is_no_number(frame->context);
    size_t count;
    SCOPED(scoped_memory_free) Value *captured = capture_frame(loop, frame, &count);
    EndlessLoop *self = object_new(&type, sizeof *self);
    HOLD_OBJECT(held, self);
    self->total.rest = give_rest;
    self->loop = loop;
    self->captured = bundle_of(captured, count);
    self->operation = kind == TOTAL_SUM ? ADD : MULTIPLY;
    self->first = bounds[0].word;
    self->step = bounds[2].word;
    self->partial = value_word(kind == TOTAL_PRODUCT);
    TRY(find_cutoff(self, frame, domain, RISEN_ORDER, false, &(int64_t){0}, &(double){0}));
    TRY(take_turns(self, frame, domain, FIRST_ORDER));
    NOTE_METHOD(frame->context,
                "an endless total, cut off where its order is proved to have risen");
    TRY(total_merge(frame->sink->total, self->partial));
    value_replace(&self->partial, value_word(kind == TOTAL_PRODUCT));
    LOCAL_VALUE(rest);
    TRY(series_endless_rest(domain, &self->total, kind == TOTAL_PRODUCT, self->order - 1, &rest));
    return total_merge(frame->sink->total, rest);
}

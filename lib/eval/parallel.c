#include "eval/parallel.h"

#include "base/threads.h"
#include "domain/container.h"
#include "domain/residue.h"
#include "eval/function.h"
#include "syntax/parser.h"
#include "value/order.h"

#include <assert.h>

/* A loop is split only once it has run this long, and then in pieces that take about this long. */
static const double WARM_UP_SECONDS = 4e-3;
enum { PIECES_PER_THREAD = 16, FEWEST_TURNS = 8, MOST_SHARED_PARTS = 1 << 22, MOST_DEPTH = 100 };

static bool is_shareable(Value value, size_t *parts_left, unsigned depth);

static bool code_is_shareable(const Code *code, size_t *parts_left, unsigned depth) {
    const List *kept = value_list(code->kept);
    for (size_t i = 0; i < kept->count; i++) {
        const Value constant = list_at(kept, i);
        if (!value_is_source(constant) && !is_shareable(constant, parts_left, depth))
            return false;
    }
    return !code->library || code_is_shareable(code->library, parts_left, depth);
}

/* Reading it changes nothing, so several threads may. A tree whose branches are shared may have more
 * parts than could be visited. */
static bool is_shareable(Value value, size_t *parts_left, unsigned depth) {
    value = value_plain(deferred_shortcut(value));
    const FunctionValue *function = value_function(value);
    if (value.tag != VALUE_LIST && !value_is_map(value) && !function)
        return value.tag != VALUE_DEFERRED &&
               (value.tag != VALUE_OBJECT || value_range(value) || value_is_container(value));
    if (*parts_left == 0 || ++depth > MOST_DEPTH)
        return false;
    --*parts_left;
    bool can = !function || code_is_shareable(function->callable->code, parts_left, depth);
    for (size_t i = 0; can && function && i < function->count; i++)
        can = is_shareable(function->captures[i], parts_left, depth);
    Value key;
    for (size_t cursor = 0; can && value_is_map(value) && table_next(value, &cursor, &key);)
        can = is_shareable(map_find(value, key), parts_left, depth);
    const List *list = value.tag == VALUE_LIST ? value_list(value) : NULL;
    for (size_t i = 0; can && list && !list_is_words(list) && i < list->count; i++)
        can = is_shareable(list_at(list, i), parts_left, depth);
    return can;
}

static bool can_share(const Ir *node, const Frame *frame) {
    size_t parts_left = MOST_SHARED_PARTS;
    bool can = code_is_shareable(frame->code, &parts_left, 0);
    for (uint32_t i = 0; can && i < node->first_slot; i++)
        can = !(node->reads & slot_bit(i)) || is_shareable(frame->slots[i], &parts_left, 0);
    return can;
}

typedef struct {
    const Ir *node;
    const Frame *frame;
    Domain *domain;
    const WordRange *range;
    Context **workers;
    uint64_t first, piece_length;
    size_t piece_count;
    Value *subtotals;   /* VALUE_NONE for a piece that failed or was not started */
    atomic_size_t next; /* piece to hand out */
} LoopBatch;

/* A least or a greatest item comes in a list, since the piece may have none. */
static Status run_piece(const LoopBatch *batch, const Frame *own, Domain *domain, size_t piece) {
    SCOPED(total_clear) Total total;
    Sink sink = sink_of_total(&total, own, domain, batch->frame->sink->total->kind);
    total.may_wait = false;
    sink.outermost = batch->node;
    const Frame frame = frame_with_sink(own, &sink);
    uint64_t done = batch->first + piece * batch->piece_length;
    const Value result = loop_over_words(batch->node, &frame, domain, batch->range, &done,
                                         done + batch->piece_length);
    if (failed(result))
        return (Status)result.word;
    if (total.kind <= TOTAL_COUNT)
        return total_finish(&total, &batch->subtotals[piece]);
    batch->subtotals[piece] = list_of(&total.latest, total.latest.tag != VALUE_NONE);
    return STATUS_OK;
}

static void work(void *state, size_t worker) {
    LoopBatch *batch = state;
    Context *context = batch->workers[worker];
    const Ir *node = batch->node;
    const Frame frame = {SLOTS_OPEN(node->end_slot), batch->frame->code, context->machine, context,
                         NULL};
    for (uint32_t i = 0; i < node->first_slot; i++)
        frame.slots[i] = value_retain(batch->frame->slots[i]);
    const Domain *wanted = batch->domain;
    SCOPED(residue_domain_clear) ResidueDomain own = {.domain = *wanted};
    if (wanted->key.kind == DOMAIN_RESIDUE)
        own = residue_domain_copy(context, wanted, wanted->key.second & RESIDUES_OF_INTEGERS);
    for (size_t piece; (piece = batch->next++) < batch->piece_count;)
        if (run_piece(batch, &frame, &own.domain, piece) != STATUS_OK)
            batch->next = batch->piece_count;
    slots_close(frame.slots, node->end_slot);
}

/* STATUS_UNABLE if the piece has to be done again here. */
static Status merge_piece(Total *total, Value subtotal) {
    if (total->kind <= TOTAL_COUNT)
        return value_is_rational(subtotal) || value_is_inexact(subtotal)
                   ? total_merge(total, subtotal)
                   : STATUS_UNABLE;
    if (subtotal.tag != VALUE_LIST || !value_is_data(subtotal))
        return STATUS_UNABLE;
    return value_list(subtotal)->count > 0 ? total_visit(total, list_at(value_list(subtotal), 0))
                                           : STATUS_OK;
}

/* Moves `first` past the pieces that succeeded in order. STATUS_UNABLE unless all did. */
static Status run_batch(LoopBatch *batch, unsigned threads) {
    Context *context = batch->frame->context;
    Total *total = batch->frame->sink->total;
    batch->next = 0;
    parallel_for(context, threads, work, batch);
    Status status = STATUS_OK;
    for (size_t i = 0; i < batch->piece_count; i++) {
        LOCAL_VALUE(subtotal);
        subtotal = value_take(&batch->subtotals[i]);
        if (status == STATUS_OK && (status = merge_piece(total, subtotal)) == STATUS_OK)
            batch->first += batch->piece_length;
    }
    TRY(total->latest.tag == VALUE_DEFERRED && status == STATUS_OK ? STATUS_UNABLE : status);
    machine_attend_to_tier(batch->frame->machine);
    const Progress *outer = batch->frame->machine->progress;
    return context_progress(context, "items", (double)(outer ? outer->done : batch->first),
                            outer ? outer->total : (double)batch->range->count);
}

/* Each thread has a context and a machine of its own. A piece that fails there, for whatever reason,
 * is left to the caller with all that follows it, so that errors are those of one thread. */
static Status run_batches(LoopBatch *batch) {
    Context *context = batch->frame->context;
    const unsigned threads = context->threads;
    assert(threads > 1);
    const size_t most_pieces = (size_t)threads * PIECES_PER_THREAD;
    LOCAL_ARRAY(Context *, workers, threads);
    LOCAL_ARRAY(Value, subtotals, most_pieces);
    batch->workers = workers;
    batch->subtotals = subtotals;
    for (unsigned i = 0; i < threads; i++) {
        machine_new(workers[i] = context_fork(context))->tier = context->machine->tier;
        workers[i]->limits.bytes /= threads;
    }
    context->shortcuts_taken |= SHORTCUT_THREADS;
    NOTE_METHOD(context, "turns shared among %u threads", threads);
    Status status = STATUS_OK;
    for (uint64_t left; status == STATUS_OK && (left = batch->range->count - batch->first) >= 2;) {
        batch->piece_count = left < most_pieces ? left : most_pieces;
        if (batch->piece_length > left / batch->piece_count)
            batch->piece_length = left / batch->piece_count;
        const double start = context_clock();
        status = run_batch(batch, threads);
        const double pieces_worth =
            (context_clock() - start) / (PIECES_PER_THREAD * WARM_UP_SECONDS);
        if (pieces_worth < 0.5)
            batch->piece_length *= 2;
        else if (pieces_worth > 2)
            batch->piece_length = (batch->piece_length + 1) / 2;
    }
    for (unsigned i = 0; i < threads; i++) {
        machine_free(workers[i]->machine);
        context_free(workers[i]);
    }
    return status == STATUS_UNABLE ? STATUS_OK : status;
}

/* Short loops must not pay for the clock: it is first read after a poll, or many turns. */
static Value warm_up(const Ir *node, const Frame *frame, Domain *domain, const WordRange *range,
                     uint64_t *done) {
    const uint64_t polls = frame->machine->polls;
    double start = 0;
    for (uint64_t length = 1; *done < range->count; length += length / 2 + 1) {
        const uint64_t end = length < range->count - *done ? *done + length : range->count;
        const Value result = loop_over_words(node, frame, domain, range, done, end);
        if (result.tag != VALUE_NONE || *done < end)
            return result;
        if (frame->machine->polls == polls && length < 32)
            continue;
        const double now = context_clock();
        if (start > 0 && now - start > WARM_UP_SECONDS)
            break;
        start = start > 0 ? start : now;
    }
    return no_value();
}

Value loop_in_parallel(const Ir *node, const Frame *frame, Domain *domain, const WordRange *range,
                       uint64_t *done) {
    const Context *context = frame->context;
    Machine *machine = frame->machine;
    if (context->threads > 1 && range->count >= FEWEST_TURNS &&
        domain->key.kind <= DOMAIN_RESIDUE && frame->sink->total->kind <= TOTAL_MAX &&
        !context->on_trial && !(context->shortcuts_off & SHORTCUT_THREADS)) {
        const uint64_t first = *done;
        const bool was_used = machine->memos.was_used;
        machine->memos.was_used = false;
        const Value result = warm_up(node, frame, domain, range, done);
        const bool uses_memo = machine->memos.was_used;
        machine->memos.was_used |= was_used;
        if (result.tag != VALUE_NONE)
            return result;
        /* A memo that is used is state that the turns share. */
        if (range->count - *done >= FEWEST_TURNS / 2 && !uses_memo &&
            frame->sink->total->latest.tag != VALUE_DEFERRED && can_share(node, frame)) {
            LoopBatch batch = {node,  frame,          domain,
                               range, .first = *done, .piece_length = (*done - first) / 2 + 1};
            const Status status = run_batches(&batch);
            *done = batch.first;
            if (status != STATUS_OK)
                return failure(status);
        }
    }
    return loop_over_words(node, frame, domain, range, done, range->count);
}

#include "eval/parallel.h"

#include "base/threads.h"
#include "domain/residue.h"
#include "eval/thunk.h"

/* A loop is split only once it has run this long, and then in pieces that take about this long. */
static const double WARM_UP_SECONDS = 4e-3;
enum { PIECES_PER_THREAD = 16, FEWEST_TURNS = 8, MOST_SHARED_LISTS = 1 << 22 };

/* Reading it changes nothing, so several threads may. A tree whose branches are shared may hold more
 * lists than could be visited. */
static bool is_shareable(Value value, size_t *lists_left) {
    value = value_plain(thunk_shortcut(value));
    if (value.tag != VALUE_LIST)
        return value.tag != VALUE_DEFERRED && (value.tag != VALUE_OBJECT || value_range(value));
    if (*lists_left == 0)
        return false;
    --*lists_left;
    for (size_t i = 0; i < value_list(value)->count; i++)
        if (!is_shareable(list_at(value_list(value), i), lists_left))
            return false;
    return true;
}

static bool can_share(const Frame *frame, const Scope *scope) {
    size_t lists_left = MOST_SHARED_LISTS;
    bool can = is_shareable(scope->fields, &lists_left);
    for (uint32_t i = 0; can && i < frame->statement->frame_size; i++)
        can = is_shareable(frame->slots[i], &lists_left);
    for (size_t i = 0; can && i < scope->capacity; i++)
        can = is_shareable(scope->bindings[i].variable, &lists_left);
    return can;
}

typedef struct {
    const Loop *loop;
    const WordRange *range;
    Scope *scope;
    Context **workers;
    uint64_t first, piece_length;
    size_t piece_count;
    Value *subtotals;   /* VALUE_NONE for a piece that failed or was not started */
    atomic_size_t next; /* piece to hand out */
} Batch;

static Status run_piece(const Batch *batch, const Frame *frame, Domain *domain, size_t piece) {
    SCOPED(total_clear) Total total;
    total_start(&total, frame->context, domain, batch->loop->total->kind);
    Loop loop = loop_into_total(frame, &total);
    loop.generator = batch->loop->generator;
    const uint64_t first = batch->first + piece * batch->piece_length;
    TRY(loop_over_words(&loop, 0, batch->range, first, first + batch->piece_length));
    return total_finish(&total, &batch->subtotals[piece]);
}

static void work(void *state, size_t worker) {
    Batch *batch = state;
    Context *context = batch->workers[worker];
    const Frame *shared = batch->loop->frame;
    const size_t size = shared->statement->frame_size;
    const Frame frame = {SLOTS_OPEN(size), batch->scope, shared->statement, context->machine,
                         context};
    for (size_t i = 0; i < size; i++)
        frame.slots[i] = value_retain(shared->slots[i]);
    const Domain *wanted = batch->loop->total->domain;
    SCOPED(residue_domain_clear) ResidueDomain own = {.domain = *wanted};
    if (wanted->key.kind == DOMAIN_RESIDUE)
        own = residue_domain_copy(context, wanted, wanted->key.second & RESIDUES_OF_INTEGERS);
    for (size_t piece; (piece = batch->next++) < batch->piece_count;)
        if (run_piece(batch, &frame, &own.domain, piece) != STATUS_OK)
            batch->next = batch->piece_count;
    slots_close(frame.slots, size);
}

/* Moves `first` past the pieces that succeeded in order, and says whether all did. */
static Status run_batch(Batch *batch, unsigned threads, bool *is_whole) {
    Context *context = batch->loop->frame->context;
    batch->next = 0;
    parallel_for(context, threads, work, batch);
    Status status = STATUS_OK;
    for (size_t i = 0; i < batch->piece_count; i++) {
        const Value subtotal = value_take(&batch->subtotals[i]);
        *is_whole &=
            status == STATUS_OK && (value_is_rational(subtotal) || value_is_inexact(subtotal));
        if (*is_whole) {
            status = total_merge(batch->loop->total, subtotal);
            batch->first += batch->piece_length;
        }
        value_release(subtotal);
    }
    TRY(status);
    const Progress *outer = batch->loop->frame->machine->progress;
    return context_progress(context, "items", (double)(outer ? outer->done : batch->first),
                            outer ? outer->total : (double)batch->range->count);
}

/* Each thread has a context and a machine of its own. A piece that fails there, for whatever reason,
 * is left to the caller with all that follows it, so that errors are those of one thread. */
static Status run_batches(Batch *batch) {
    Context *context = batch->loop->frame->context;
    const unsigned threads = context->threads > 2 ? context->threads : 2;
    const size_t most_pieces = (size_t)threads * PIECES_PER_THREAD;
    LOCAL_ARRAY(Context *, workers, threads);
    LOCAL_ARRAY(Value, subtotals, most_pieces);
    batch->workers = workers;
    batch->subtotals = subtotals;
    for (unsigned i = 0; i < threads; i++) {
        machine_new(workers[i] = context_fork(context));
        workers[i]->limits.bytes /= threads;
    }
    Status status = STATUS_OK;
    for (bool is_whole = true; is_whole && status == STATUS_OK;) {
        const uint64_t left = batch->range->count - batch->first;
        if (left < 2)
            break;
        batch->piece_count = left < most_pieces ? left : most_pieces;
        if (batch->piece_length > left / batch->piece_count)
            batch->piece_length = left / batch->piece_count;
        const double start = context_clock();
        status = run_batch(batch, threads, &is_whole);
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
    return status;
}

Status loop_in_parallel(const Loop *loop, const WordRange *range) {
    const Frame *frame = loop->frame;
    const Context *context = frame->context;
    const DomainKind kind = loop->total->domain->key.kind;
    uint64_t done = 0;
    if (context->threads > 1 && range->count >= FEWEST_TURNS && kind <= DOMAIN_RESIDUE &&
        !context->on_trial && !context->host.method) {
        /* Short loops must not pay for the clock: it is first read after a poll, or many turns. */
        const uint64_t recursions = frame->machine->recursions, polls = frame->machine->polls;
        double start = 0;
        for (uint64_t length = 1; done < range->count; length += length / 2 + 1) {
            const uint64_t end = length < range->count - done ? done + length : range->count;
            TRY(loop_over_words(loop, 0, range, done, end));
            done = end;
            if (frame->machine->polls == polls && done < 64)
                continue;
            const double now = context_clock();
            if (start > 0 && now - start > WARM_UP_SECONDS)
                break;
            start = start > 0 ? start : now;
        }
        /* A memo is state that the turns share. */
        if (range->count - done >= FEWEST_TURNS / 2 && frame->machine->recursions == recursions) {
            Batch batch = {loop, range, machine_lasting_scope(frame->machine, frame->scope),
                           .first = done, .piece_length = done / 2 + 1};
            if (can_share(frame, batch.scope))
                TRY(run_batches(&batch));
            done = batch.first;
        }
    }
    return loop_over_words(loop, 0, range, done, range->count);
}

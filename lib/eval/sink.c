#include "eval/sink.h"

#include "domain/container.h"
#include "eval/thunk.h"

Status run_into(Sink *sink, const Ir *statement, const Frame *frame, Domain *domain) {
    const Frame inner = frame_with_sink(frame, sink);
    const Value result = evaluate_root(statement, &inner, domain);
    value_release(result);
    return failed(result) ? (Status)result.word : STATUS_OK;
}

Value sink_take(const Ir *yield, const Frame *frame, Value item) {
    Sink *sink = frame->sink;
    Status status;
    if (sink->collection) {
        status = container_push(frame->context, sink->collection, item);
    } else {
        status = sink->total ? total_visit(sink->total, item) : sink->visit(sink->state, item);
        value_release(item);
        sink->late_items +=
            sink->total && sink->total->may_wait && sink->total->latest.tag == VALUE_DEFERRED;
    }
    return status == STATUS_OK ? no_value() : fail_at(yield, frame, status);
}

static APART Value yield_pair(const Ir *node, const Frame *frame, Domain *domain) {
    LOCAL_VALUE(key);
    if (failed(key = evaluate_lazily(node->children[0], frame)))
        return key;
    const Value item = evaluate_item(node->children[1], frame, domain);
    const Status status = failed(item)
                              ? (Status)item.word
                              : container_put(frame->context, frame->sink->collection, key, item);
    return status == STATUS_OK ? no_value() : fail_at(node, frame, status);
}

Value walk_yield(const Ir *node, const Frame *frame, Domain *domain) {
    Sink *sink = frame->sink;
    Value item;
    if (sink->takes_numbers) {
        item =
            evaluate(node->children[0], frame, sink->late_items ? &frame->machine->eager : domain);
        if (item.tag == VALUE_WORD && sink->total && total_add_word(sink->total, item.word))
            return no_value();
    } else if (sink->emit) {
        const Status status = sink->emit(sink, node, frame);
        return status == STATUS_OK ? no_value() : fail_at(node, frame, status);
    } else if (node->count == 2) {
        return yield_pair(node, frame, domain);
    } else {
        item = sink->collection ? evaluate_item(node->children[0], frame, domain)
                                : evaluate_held(node->children[0], frame, domain);
    }
    return failed(item) ? item : sink_take(node, frame, item);
}

Sink sink_of_total(Total *total, const Frame *frame, Domain *domain, TotalKind kind) {
    total_start(total, frame->context, domain, kind);
    total->may_wait = total_is_arithmetic(kind) && domain_is_exact(domain);
    return (Sink){.total = total,
                  .takes_numbers = total_is_arithmetic(kind),
                  .needs_end = total_needs_end(kind)};
}

Value walk_total(const Ir *node, const Frame *frame, Domain *domain) {
    const TotalKind kind = node->total;
    Domain *own = total_is_arithmetic(kind) || kind == TOTAL_FIRST
                      ? domain
                      : holding_domain(node->children[0], frame, domain);
    SCOPED(total_clear) Total total;
    Sink sink = sink_of_total(&total, frame, own, kind);
    Value result;
    SPOTLIGHT(frame->context, node->span);
    Status status = run_into(&sink, node->children[0], frame, own);
    if (status == STATUS_OK || status == STATUS_DONE)
        status = total_finish(&total, &result);
    return status == STATUS_OK ? resolve(node, frame, result, domain)
                               : fail_at(node, frame, status);
}

Value walk_collect(const Ir *node, const Frame *frame, Domain *domain) {
    LOCAL_VALUE(collection);
    collection = node->collection == COLLECT_LIST  ? list_new(4)
                 : node->collection == COLLECT_SET ? set_new()
                                                   : map_new();
    const Status status =
        run_into(&(Sink){.collection = &collection, .needs_end = true}, node->children[0], frame,
                 node->collection == COLLECT_SET ? &frame->machine->eager : domain);
    return status == STATUS_OK ? value_take(&collection) : fail_at(node, frame, status);
}

static Value walk_into(const Ir *node, const Frame *frame, Domain *domain, void *sink) {
    const Status status = run_into(sink, node->children[0], frame, domain);
    return status == STATUS_OK ? no_value() : failure(status);
}

static Status walk_items(Context *context, Object *self, Domain *domain, Visitor visit,
                         void *state) {
    const Generator *generator = (const Generator *)self;
    Sink sink = {.visit = visit,
                 .state = state,
                 .takes_numbers = domain && !domain_is_exact(domain),
                 .needs_end = generator->needs_end};
    if (!sink.takes_numbers)
        domain = generator->home ? generator->home : &context->machine->eager;
    const Value result = generator->frame
                             ? walk_into(generator->node, generator->frame, domain, &sink)
                             : walk_captured(context, generator->node, generator->captured, domain,
                                             walk_into, &sink);
    return failed(result) ? (Status)result.word : STATUS_OK;
}

static bool has_endless_range(const Object *self) {
    const Ir *loop = ((const Generator *)self)->node;
    while (loop->kind != IR_FOR && loop->count > 0)
        loop = loop->kind == IR_IF ? loop->children[1] : ir_last(loop);
    return loop->kind == IR_FOR && loop->children[1]->kind == IR_RANGE &&
           loop->children[1]->count < 3;
}

static void expect_end(Object *self) {
    ((Generator *)self)->needs_end = true;
}

static void clear_generator(Object *self, Reaper *reaper) {
    const Generator *generator = (const Generator *)self;
    for (size_t i = 0; i < generator->captured_count; i++)
        value_reap(generator->captured[i], reaper);
    memory_free(generator->captured);
}

static const SequenceType generator_sequence = {
    .walk = walk_items, .is_endless = has_endless_range, .expect_end = expect_end};
static const ObjectType generator_type = {
    .noun = "a generator", .clear = clear_generator, .sequence = &generator_sequence};

static Domain *home_of(const Ir *node, const Frame *frame, Domain *domain) {
    const bool is_real = node->real_hold != HOLD_EXACT && domain->key.kind == DOMAIN_INTERVAL;
    return (node->hold != HOLD_EXACT || is_real) && !domain_is_exact(domain) &&
                   reads_inexact(node, frame)
               ? domain
               : NULL;
}

Value generator_on_stack(Generator *room, const Ir *node, const Frame *frame, Domain *domain) {
    *room = (Generator){OBJECT_ON_STACK(&generator_type), node, frame,
                        .home = home_of(node, frame, domain)};
    return value_object(VALUE_OBJECT, room);
}

Value walk_generator(const Ir *node, const Frame *frame, Domain *domain) {
    Generator *generator = object_new(&generator_type, sizeof *generator);
    generator->node = node;
    generator->home = home_of(node, frame, domain);
    generator->captured = capture_frame(node, frame, &generator->captured_count);
    for (size_t i = 0; i < generator->captured_count; i++)
        value_retain(generator->captured[i]);
    return value_object(VALUE_OBJECT, generator);
}

void generator_keep(Value *value) {
    const Generator *generator = value_as(*value, &generator_type);
    if (generator && generator->frame)
        *value =
            walk_generator(generator->node, generator->frame, &generator->frame->machine->eager);
}

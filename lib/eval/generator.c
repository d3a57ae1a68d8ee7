#include "eval/generator.h"

#include "eval/clauses.h"
#include "eval/parallel.h"
#include "eval/polynomial_sum.h"
#include "eval/thunk.h"

static Status run_for(const Loop *loop, uint32_t clause);

Status loop_locate(const Loop *loop, const Node *item, Status status) {
    return status == STATUS_OK || status == STATUS_DONE
               ? status
               : (Status)fail_at(item, loop->frame, status).word;
}

static inline Status emit_to_total(const Loop *loop, const Node *item) {
    const Value value = loop->domain ? evaluate(item, loop->frame, loop->domain)
                                     : evaluate_or_defer(item, loop->frame);
    if (value.tag == VALUE_WORD && total_add_word(loop->total, value.word))
        return STATUS_OK;
    if (failed(value))
        return (Status)value.word;
    const Status status = total_visit(loop->total, value);
    value_release(value);
    return loop_locate(loop, item, status);
}

Status loop_from_clause(const Loop *loop, uint32_t clause) {
    const Node *generator = loop->generator;
    for (; clause + 1 < generator->count; clause++) {
        const Node *node = generator->children[clause];
        if (node->kind == NODE_FOR)
            return run_for(loop, clause);
        const Value passes = evaluate_condition(node->children[0], loop->frame);
        if (failed(passes) || !passes.word)
            return (Status)passes.word;
    }
    const Node *item = generator->children[clause];
    return loop->total ? emit_to_total(loop, item) : loop->emit(loop, item);
}

static void clear_pattern(const Node *pattern, Value *slots) {
    if (pattern->kind == NODE_BINDING)
        value_clear(&slots[pattern->slot]);
    for (uint32_t i = 0; i < pattern->count; i++)
        clear_pattern(pattern->children[i], slots);
}

typedef struct {
    const Loop *loop;
    uint32_t clause;
    Progress progress;
} Turn;

__attribute__((cold)) static Status cannot_unpack(const Frame *frame, const Node *pattern,
                                                  Value item) {
    return (Status)fail_at(
               pattern, frame,
               FAIL(frame->context, STATUS_UNDEFINED, "%s does not fit this pattern", BRIEF(item)))
        .word;
}

/* The variables are emptied after each turn, so that a family may reuse its item. */
static Status take_turn(void *state, Value item) {
    Turn *turn = state;
    const Frame *frame = turn->loop->frame;
    const Node *pattern = turn->loop->generator->children[turn->clause]->children[0];
    TRY(machine_tick(frame->machine));
    Status status;
    if (pattern->kind == NODE_BINDING) {
        frame->slots[pattern->slot] = item; /* borrowed, which spares two atomic operations */
        status = loop_from_clause(turn->loop, turn->clause + 1);
        frame->slots[pattern->slot].tag = VALUE_NONE;
    } else {
        bool matches = true;
        status = match_pattern(frame->context, pattern, item, frame->slots, &matches);
        if (status == STATUS_OK)
            status = matches ? loop_from_clause(turn->loop, turn->clause + 1)
                             : cannot_unpack(frame, pattern, item);
        clear_pattern(pattern, frame->slots);
    }
    turn->progress.done++;
    return status;
}

/* Where each item of the source makes one of a list, too many are refused before the first. */
static bool stores_each_turn(const Loop *loop) {
    return loop->stores && loop->generator->count == 2;
}

static Status loop_over_sequence(const Loop *loop, uint32_t clause, Value sequence) {
    const Frame *frame = loop->frame;
    if (stores_each_turn(loop) && sequence.tag != VALUE_LIST)
        TRY(sequence_afford_list(frame->context, sequence, NULL));
    else if (loop->needs_end)
        TRY(sequence_afford_walk(frame->context, sequence));
    Progress *const outer = frame->machine->progress;
    Turn turn = {
        loop, clause, {sequence.tag == VALUE_LIST ? (double)value_list(sequence)->count : 0, 0}};
    if (!outer)
        frame->machine->progress = &turn.progress;
    const Status status = sequence_walk(frame->context, sequence, NULL, take_turn, &turn);
    frame->machine->progress = outer;
    return status;
}

/* False unless every turn that can be reached has a word. */
static bool bounds_as_words(const Loop *loop, const Value bounds[3], WordRange *range) {
    const bool is_endless = bounds[1].tag == VALUE_NONE && !loop->needs_end;
    if (bounds[0].tag != VALUE_WORD || bounds[2].tag != VALUE_WORD ||
        (bounds[1].tag != VALUE_WORD && !is_endless))
        return false;
    const int64_t step = bounds[2].word, edge = step > 0 ? INT64_MAX : INT64_MIN;
    *range = word_range(bounds[0].word, is_endless ? edge : bounds[1].word, step);
    return !is_endless || range->count >= ENDLESS_TURNS;
}

static Status loop_over_range(const Loop *loop, uint32_t clause, const Value bounds[3]) {
    const Status status = sum_if_polynomial(loop, clause, bounds);
    if (status != STATUS_UNABLE)
        return status;
    WordRange words;
    if (loop->generator->children[clause]->children[0]->kind == NODE_BINDING &&
        bounds_as_words(loop, bounds, &words)) {
        if (stores_each_turn(loop)) {
            TRY(list_afford(loop->frame->context, (double)words.count));
            value_replace(loop->state, list_new(words.count)); /* it is still empty */
        }
        if (loop->needs_end)
            TRY(afford_turns(loop->frame->context, (double)words.count));
        if (loop->total && clause == 0)
            return loop_in_parallel(loop, &words);
        return loop_over_words(loop, clause, &words, 0, words.count);
    }
    LOCAL_VALUE(range);
    range = range_new(bounds[0], bounds[1], bounds[2]);
    return loop_over_sequence(loop, clause, range);
}

static Status run_for_here(void *state) {
    const Turn *turn = state;
    const Loop *loop = turn->loop;
    const Node *source = loop->generator->children[turn->clause]->children[1];
    Status status;
    if (source->kind == NODE_RANGE) {
        Value bounds[3];
        if ((status = evaluate_range_bounds(source, loop->frame, bounds)) == STATUS_OK)
            status = loop_over_range(loop, turn->clause, bounds);
        slots_close(bounds, 3);
    } else {
        Generator room;
        const Value sequence =
            is_generator(source)
                ? generator_on_stack(&room, source, loop->frame)
                : evaluate_sequence(source, loop->frame, &loop->frame->machine->exact);
        status = failed(sequence) ? (Status)sequence.word
                                  : loop_over_sequence(loop, turn->clause, sequence);
        value_release(sequence);
    }
    return status == STATUS_OK || status == STATUS_DONE
               ? status
               : (Status)fail_at(source, loop->frame, status).word;
}

static Status run_for(const Loop *loop, uint32_t clause) {
    Turn turn = {.loop = loop, .clause = clause};
    Stack *stack = &loop->frame->machine->stack;
    return stack_is_low(stack) ? stack_extend(loop->frame->context, stack, run_for_here, &turn)
                               : run_for_here(&turn);
}

Status loop_run(Loop *loop, const Node *node) {
    if (node->kind == NODE_GENERATOR) {
        loop->generator = node;
        return loop_from_clause(loop, 0);
    }
    Status status = bind_locals(node, loop->frame);
    if (status == STATUS_OK)
        status = loop_run(loop, node->children[node->count - 1]);
    unbind_locals(node, loop->frame);
    return status;
}

Loop loop_into_total(const Frame *frame, Total *total) {
    return (Loop){
        .frame = frame, .domain = total_item_domain(total), .total = total, .needs_end = true};
}

static Status append_to_list(const Loop *loop, Value item) {
    return list_append(loop->frame->context, *(const Value *)loop->state, item);
}

static Status emit_to_list(const Loop *loop, const Node *item) {
    Value value;
    TRY(deliver(evaluate_item(item, loop->frame, loop->domain), &value));
    return append_to_list(loop, value);
}

Value walk_generator(const Node *node, const Frame *frame, Domain *domain) {
    LOCAL_VALUE(list);
    list = list_new(4);
    Loop loop = {.frame = frame,
                 .emit = emit_to_list,
                 .take = append_to_list,
                 .state = &list,
                 .domain = domain,
                 .needs_end = true,
                 .stores = true};
    const Status status = loop_run(&loop, node);
    return status == STATUS_OK ? value_take(&list) : fail_at(node, frame, status);
}

typedef struct {
    Visitor visit;
    void *state;
} Audience;

static Status show_to_visitor(const Loop *loop, Value item) {
    const Audience *audience = loop->state;
    return audience->visit(audience->state, item);
}

static Status emit_to_visitor(const Loop *loop, const Node *item) {
    LOCAL_VALUE(value);
    const bool defers = !loop->domain || domain_is_exact(loop->domain);
    TRY(deliver(defers ? evaluate_or_defer(item, loop->frame)
                       : evaluate(item, loop->frame, loop->domain),
                &value));
    return loop_locate(loop, item, show_to_visitor(loop, value));
}

static Status walk_items(Context *context, Object *self, Domain *domain, Visitor visit,
                         void *state) {
    (void)context;
    const Generator *generator = (const Generator *)self;
    Loop loop = {.frame = generator->frame,
                 .emit = emit_to_visitor,
                 .take = show_to_visitor,
                 .state = &(Audience){visit, state},
                 .domain = domain,
                 .needs_end = generator->needs_end};
    return loop_run(&loop, generator->node);
}

static Status fold_items(Context *context, Object *self, Total *total) {
    (void)context;
    const Generator *generator = (const Generator *)self;
    Loop loop = loop_into_total(generator->frame, total);
    return loop_run(&loop, generator->node);
}

static bool has_endless_range(const Object *self) {
    const Node *clause = without_locals(((const Generator *)self)->node)->children[0];
    return clause->children[1]->kind == NODE_RANGE && !clause->children[1]->children[1];
}

static void expect_end(Object *self) {
    ((Generator *)self)->needs_end = true;
}

Value generator_on_stack(Generator *room, const Node *node, const Frame *frame) {
    static const SequenceType sequence = {.walk = walk_items,
                                          .is_endless = has_endless_range,
                                          .expect_end = expect_end,
                                          .fold = fold_items};
    static const ObjectType type = {.noun = "a generator", .sequence = &sequence};
    *room = (Generator){OBJECT_ON_STACK(&type), node, frame, false};
    return value_object(VALUE_OBJECT, room);
}

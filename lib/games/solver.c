#include "games/solver.h"

#include "value/number.h"
#include "value/print.h"

enum { STEPS_PER_CHECK = 1 << 14, CYCLE_STATES_SHOWN = 8 };
static const uint32_t UNSEEN = UINT32_MAX, ON_PATH = UINT32_MAX - 1;

/* A state on the path. Its options are those from `first` up to the next frame's. */
typedef struct {
    uint32_t node;
    size_t first, next; /* the options before `next` have their values */
} SolverFrame;

typedef struct {
    Context *context;
    Solver *solver;
    const Graph *graph;
    size_t old_states;
    uint64_t steps;
    SolverFrame *path;
    size_t depth, path_capacity;
    uint32_t *options;
    size_t option_count, option_capacity;
    bool *seen;
    size_t seen_capacity;
} GraphSearch;

static double state_bytes(Value state) {
    if (state.tag != VALUE_LIST)
        return value_is_on_heap(state) ? 64 + value_bits(value_plain(state)) / 8 : 0;
    const List *list = value_list(state);
    double bytes = (double)(sizeof(List) + 64 + list->capacity * sizeof(int64_t));
    for (size_t i = 0; i < list->count; i++)
        bytes += value_is_on_heap(list_at(list, i)) ? state_bytes(list_at(list, i)) : 0;
    return bytes;
}

static uint32_t node_of(Solver *solver, Value state) {
    const size_t count = solver->states.count, node = value_set_add(&solver->states, state);
    if (node == count) {
        solver->values =
            memory_reserve(solver->values, &solver->capacity, count + 1, sizeof(uint32_t));
        solver->values[node] = UNSEEN;
        solver->bytes += VALUE_SET_ITEM_BYTES + state_bytes(state);
    }
    return (uint32_t)node;
}

static Status check_budget(const GraphSearch *search) {
    const Solver *solver = search->solver;
    const size_t states = solver->states.count - search->old_states;
    const double bytes = solver->bytes + (double)(search->option_capacity * sizeof(uint32_t) +
                                                  search->path_capacity * sizeof(SolverFrame));
    if (states > search->graph->most_states || bytes > search->context->limits.bytes / 2)
        return FAIL(search->context, STATUS_REFUSED,
                    "this game is too large to search: it goes on after %zu positions", states);
    return STATUS_OK;
}

static Status add_option(void *state, Value option) {
    GraphSearch *search = state;
    const double old_bytes = search->solver->bytes;
    const uint32_t node = node_of(search->solver, option);
    if (search->option_count == search->option_capacity)
        search->options = memory_reserve(search->options, &search->option_capacity,
                                         search->option_count + 1, sizeof(uint32_t));
    search->options[search->option_count++] = node;
    if (++search->steps % STEPS_PER_CHECK == 0 ||
        search->solver->bytes - old_bytes > STEPS_PER_CHECK)
        TRY(check_budget(search));
    /* One move to a lost position settles a misere verdict. */
    if (search->graph->misere && search->solver->values[node] == 0) {
        search->path[search->depth - 1].next = search->option_count - 1;
        return STATUS_DONE;
    }
    return STATUS_OK;
}

static Status enter(GraphSearch *search, uint32_t node) {
    search->path = memory_reserve(search->path, &search->path_capacity, search->depth + 1,
                                  sizeof(SolverFrame));
    search->path[search->depth++] = (SolverFrame){node, search->option_count, search->option_count};
    search->solver->values[node] = ON_PATH;
    const Status status = search->graph->options(
        search->graph->state, search->solver->states.items[node], add_option, search);
    return status == STATUS_DONE ? STATUS_OK : status;
}

static void leave(GraphSearch *search, uint32_t value) {
    const SolverFrame *frame = &search->path[--search->depth];
    search->solver->values[frame->node] = value;
    search->option_count = frame->first;
}

static uint32_t least_missing(GraphSearch *search, const SolverFrame *frame) {
    const size_t count = search->option_count - frame->first;
    search->seen = memory_reserve(search->seen, &search->seen_capacity, count + 1, sizeof(bool));
    memset(search->seen, 0, count + 1);
    for (size_t i = frame->first; i < search->option_count; i++) {
        const uint32_t value = search->solver->values[search->options[i]];
        if (value < count)
            search->seen[value] = true;
    }
    uint32_t value = 0;
    while (search->seen[value])
        value++;
    return value;
}

static Status report_cycle(const GraphSearch *search, uint32_t node) {
    const Value *states = search->solver->states.items;
    size_t start = search->depth - 1;
    while (search->path[start].node != node)
        start--;
    LOCAL_TEXT(cycle);
    for (size_t i = start; i < search->depth; i++) {
        if (i - start == CYCLE_STATES_SHOWN || cycle.length > 250) {
            text_printf(&cycle, "(%zu more) -> ", search->depth - i);
            break;
        }
        text_printf(&cycle, "%s -> ", BRIEF(states[search->path[i].node]));
    }
    return FAIL(search->context, STATUS_UNDEFINED,
                "play need never end, since the game has a cycle: %s%s", text_string(&cycle),
                BRIEF(states[node]));
}

static Status run(GraphSearch *search, uint32_t root) {
    const bool misere = search->graph->misere;
    TRY(enter(search, root));
    while (search->depth) {
        SolverFrame *frame = &search->path[search->depth - 1];
        if (frame->next == search->option_count) {
            leave(search, misere ? frame->first == frame->next : least_missing(search, frame));
            continue;
        }
        const uint32_t option = search->options[frame->next];
        const uint32_t value = search->solver->values[option];
        if (value == ON_PATH)
            return report_cycle(search, option);
        if (value == UNSEEN)
            TRY(enter(search, option));
        else if (misere && value == 0)
            leave(search, 1);
        else
            frame->next++;
    }
    return STATUS_OK;
}

Status solver_value(Context *context, Solver *solver, const Graph *graph, Value state,
                    uint32_t *value) {
    const uint32_t root = node_of(solver, state);
    if (solver->values[root] == UNSEEN) {
        GraphSearch search = {.context = context,
                              .solver = solver,
                              .graph = graph,
                              .old_states = solver->states.count};
        const Status status = run(&search, root);
        while (search.depth)
            leave(&search, UNSEEN);
        memory_free(search.path);
        memory_free(search.options);
        memory_free(search.seen);
        TRY(status);
    }
    *value = solver->values[root];
    return STATUS_OK;
}

void solver_clear(Solver *solver) {
    value_set_clear(&solver->states);
    memory_free(solver->values);
    *solver = (Solver){0};
}

#include "games/solver.h"

#include "value/number.h"
#include "value/order.h"
#include "value/print.h"

enum { STEPS_PER_REPORT = 1 << 14, CYCLE_STATES_SHOWN = 8 };
static const uint32_t UNSEEN = UINT32_MAX, ON_PATH = UINT32_MAX - 1;

typedef struct Node {
    Value state;
    uint32_t hash;
    uint32_t value; /* or UNSEEN or ON_PATH */
} Node;

/* A state on the path. Its options are those from `first` up to the next frame's. */
typedef struct {
    uint32_t node;
    size_t first, next; /* the options before `next` have their values */
} Frame;

typedef struct {
    Context *context;
    Solver *solver;
    const Graph *graph;
    size_t old_states;
    uint64_t steps;
    Frame *path;
    size_t depth, path_capacity;
    uint32_t *options;
    size_t option_count, option_capacity;
    bool *seen;
    size_t seen_capacity;
} Search;

static void grow_slots(Solver *solver) {
    memory_free(solver->slots);
    solver->slot_count = solver->slot_count ? 2 * solver->slot_count : 64;
    solver->slots = memory_zeroed(solver->slot_count, sizeof(uint32_t));
    for (size_t i = 0; i < solver->count; i++) {
        size_t slot = solver->nodes[i].hash;
        while (solver->slots[slot &= solver->slot_count - 1])
            slot++;
        solver->slots[slot] = (uint32_t)i + 1;
    }
}

static double state_bytes(Value state) {
    if (state.tag != VALUE_LIST)
        return value_is_on_heap(state) ? 64 + value_bits(value_plain(state)) / 8 : 0;
    const List *list = value_list(state);
    double bytes = (double)(sizeof(List) + 64 + list->capacity * sizeof(Value));
    for (size_t i = 0; i < list->count; i++)
        bytes += value_is_on_heap(list->items[i]) ? state_bytes(list->items[i]) : 0;
    return bytes;
}

static uint32_t node_of(Solver *solver, Value state) {
    if (2 * solver->count >= solver->slot_count)
        grow_slots(solver);
    const uint32_t hash = (uint32_t)value_hash(state);
    size_t slot = hash;
    for (; solver->slots[slot &= solver->slot_count - 1]; slot++) {
        const Node *node = &solver->nodes[solver->slots[slot] - 1];
        if (node->hash == hash && value_order(node->state, state) == 0)
            return solver->slots[slot] - 1;
    }
    solver->nodes =
        memory_reserve(solver->nodes, &solver->capacity, solver->count + 1, sizeof(Node));
    solver->nodes[solver->count++] = (Node){value_retain(state), hash, UNSEEN};
    solver->bytes += 2 * sizeof(Node) + state_bytes(state);
    solver->slots[slot] = (uint32_t)solver->count;
    return (uint32_t)solver->count - 1;
}

static Status check_budget(const Search *search) {
    const Solver *solver = search->solver;
    const size_t states = solver->count - search->old_states;
    const double bytes = solver->bytes + (double)(search->option_capacity * sizeof(uint32_t) +
                                                  search->path_capacity * sizeof(Frame));
    if (states > search->graph->most_states || search->steps > search->graph->most_steps ||
        bytes > search->context->limits.bytes / 2)
        return FAIL(search->context, STATUS_REFUSED,
                    "this game is too large to search: it goes on after %zu positions", states);
    return context_progress(search->context, "positions searched", (double)states, 0);
}

static Status add_option(void *state, Value option) {
    Search *search = state;
    const double old_bytes = search->solver->bytes;
    const uint32_t node = node_of(search->solver, option);
    if (search->option_count == search->option_capacity)
        search->options = memory_reserve(search->options, &search->option_capacity,
                                         search->option_count + 1, sizeof(uint32_t));
    search->options[search->option_count++] = node;
    if (++search->steps % STEPS_PER_REPORT == 0 ||
        search->solver->bytes - old_bytes > STEPS_PER_REPORT)
        TRY(check_budget(search));
    /* One move to a lost position settles a misere verdict. */
    if (search->graph->misere && search->solver->nodes[node].value == 0) {
        search->path[search->depth - 1].next = search->option_count - 1;
        return STATUS_DONE;
    }
    return STATUS_OK;
}

static Status enter(Search *search, uint32_t node) {
    search->path =
        memory_reserve(search->path, &search->path_capacity, search->depth + 1, sizeof(Frame));
    search->path[search->depth++] = (Frame){node, search->option_count, search->option_count};
    search->solver->nodes[node].value = ON_PATH;
    const Status status = search->graph->options(
        search->graph->state, search->solver->nodes[node].state, add_option, search);
    return status == STATUS_DONE ? STATUS_OK : status;
}

static void leave(Search *search, uint32_t value) {
    const Frame *frame = &search->path[--search->depth];
    search->solver->nodes[frame->node].value = value;
    search->option_count = frame->first;
}

static uint32_t least_missing(Search *search, const Frame *frame) {
    const size_t count = search->option_count - frame->first;
    search->seen = memory_reserve(search->seen, &search->seen_capacity, count + 1, sizeof(bool));
    memset(search->seen, 0, count + 1);
    for (size_t i = frame->first; i < search->option_count; i++) {
        const uint32_t value = search->solver->nodes[search->options[i]].value;
        if (value < count)
            search->seen[value] = true;
    }
    uint32_t value = 0;
    while (search->seen[value])
        value++;
    return value;
}

static Status report_cycle(const Search *search, uint32_t node) {
    const Node *nodes = search->solver->nodes;
    size_t start = search->depth - 1;
    while (search->path[start].node != node)
        start--;
    LOCAL_TEXT(cycle);
    for (size_t i = start; i < search->depth; i++) {
        if (i - start == CYCLE_STATES_SHOWN || cycle.length > 250) {
            text_printf(&cycle, "(%zu more) -> ", search->depth - i);
            break;
        }
        text_printf(&cycle, "%s -> ", BRIEF(nodes[search->path[i].node].state));
    }
    return FAIL(search->context, STATUS_UNDEFINED,
                "play need never end, since the game has a cycle: %s%s", text_string(&cycle),
                BRIEF(nodes[node].state));
}

static Status run(Search *search, uint32_t root) {
    const bool misere = search->graph->misere;
    TRY(enter(search, root));
    while (search->depth) {
        Frame *frame = &search->path[search->depth - 1];
        if (frame->next == search->option_count) {
            leave(search, misere ? frame->first == frame->next : least_missing(search, frame));
            continue;
        }
        const uint32_t option = search->options[frame->next];
        const uint32_t value = search->solver->nodes[option].value;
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
    if (solver->nodes[root].value == UNSEEN) {
        Search search = {
            .context = context, .solver = solver, .graph = graph, .old_states = solver->count};
        const Status status = run(&search, root);
        while (search.depth)
            leave(&search, UNSEEN);
        memory_free(search.path);
        memory_free(search.options);
        memory_free(search.seen);
        TRY(status);
    }
    *value = solver->nodes[root].value;
    return STATUS_OK;
}

void solver_clear(Solver *solver) {
    for (size_t i = 0; i < solver->count; i++)
        value_release(solver->nodes[i].state);
    memory_free(solver->nodes);
    memory_free(solver->slots);
    *solver = (Solver){0};
}

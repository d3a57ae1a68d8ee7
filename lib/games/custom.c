/* The user's own game, from a function that lists the next states, or from a list of edges. */
#include "games/kind.h"
#include "value/bundle.h"
#include "value/order.h"
#include "value/print.h"
#include "value/value_set.h"

#include <stdlib.h>

/* The last edges that were sorted, since a loop over the starts passes the same list each time. */
typedef struct {
    Value given, sorted;
} LastEdges;

static void forget_edges(void *cache) {
    LastEdges *last = cache;
    value_clear(&last->given);
    value_clear(&last->sorted);
}

Status custom_check_state(Context *context, Value state) {
    if (state.tag == VALUE_WORD || value_is_data(state))
        return STATUS_OK;
    return FAIL(context, STATUS_UNDEFINED,
                "a state of a game must be made of exact numbers and lists, but one is %s",
                BRIEF(state));
}

static Value edge_end(Value edge, size_t end) {
    return list_at(value_list(edge), end);
}

/* Edges from one state keep their order. */
static int compare_edges(const void *left, const void *right) {
    const Value *a = *(const Value *const *)left, *b = *(const Value *const *)right;
    const int order = value_order(edge_end(*a, 0), edge_end(*b, 0));
    return order ? order : (a > b) - (a < b);
}

Status custom_edges(Context *context, Value edges, Value *out) {
    static const CacheType cache_type = {sizeof(LastEdges), forget_edges};
    LastEdges *last = context_cache(context, &cache_type);
    if (last->given.tag != VALUE_LIST || last->given.object != edges.object) {
        const List *list = value_list(edges);
        LOCAL_ITEMS(items, edges);
        LOCAL_ARRAY(const Value *, order, list->count);
        for (size_t i = 0; i < list->count; i++) {
            order[i] = &items[i];
            if (order[i]->tag != VALUE_LIST || value_list(*order[i])->count != 2)
                return FAIL(context, STATUS_UNDEFINED,
                            "each edge must be a pair [from, to], but one is %s", BRIEF(*order[i]));
            TRY(custom_check_state(context, *order[i]));
        }
        qsort(order, list->count, sizeof *order, compare_edges);
        value_replace(&last->given, value_retain(edges));
        value_replace(&last->sorted, list_new(list->count));
        for (size_t i = 0; i < list->count; i++)
            list_push(last->sorted, value_retain(*order[i]));
    }
    *out = value_retain(last->sorted);
    return STATUS_OK;
}

static Status edge_moves(const List *edges, Value state, MoveSink sink) {
    size_t low = 0, high = edges->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (value_order(edge_end(list_at(edges, middle), 0), state) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < edges->count && value_order(edge_end(list_at(edges, low), 0), state) == 0; low++)
        TRY(offer_pile(sink, 0, edge_end(list_at(edges, low), 1)));
    return STATUS_OK;
}

typedef struct {
    Context *context;
    MoveSink sink;
} Relay;

static Status offer_state(void *state, Value next) {
    const Relay *relay = state;
    TRY(custom_check_state(relay->context, next));
    return offer_pile(relay->sink, 0, next);
}

static Status custom_moves(Context *context, const Part *part, MoveSink sink) {
    if (part->rules.tag == VALUE_LIST)
        return edge_moves(value_list(part->rules), part->piles[0], sink);
    Object *function = part->rules.object;
    LOCAL_VALUE(next);
    TRY(function->type->apply(context, function, part->piles, 1, &next));
    if (!value_is_sequence(next) || sequence_is_endless(next))
        return FAIL_WITH_HINT(context, STATUS_UNDEFINED, "a state with no moves gives []",
                              "the function of a game must give a finite list of next states, but "
                              "for %s it gives %s",
                              BRIEF(part->piles[0]), BRIEF(next));
    return sequence_walk(context, next, NULL, offer_state, &(Relay){context, sink});
}

const GameKind custom_kind = {.moves = custom_moves, .is_custom = true};

#include "games/search.h"

#include "games/pile.h"
#include "games/solver.h"
#include "kernel/word.h"
#include "value/bundle.h"
#include "value/order.h"

#include <stdlib.h>

enum {
    PACKED_BITS = 63,
    STEPS_PER_CHECK = 1 << 16,
    KEPT_MEMOS = 8,
    MOST_STATES = 4000000,
    MOST_CUSTOM_STATES = 20000000
};
static const uint64_t MOST_STEPS = 100000000;
static const double KEPT_BYTES = 1 << 28;

/* What is known of the positions under the rules of `model`, whose own piles do not matter. */
typedef struct {
    Value model;
    Solver solver;
} GameMemo;

typedef struct {
    GameMemo memos[KEPT_MEMOS]; /* the most recently used last */
    size_t count;
} Memos;

/* The memo is out of the cache while it is in use, since the user's function may search too. */
typedef struct {
    Context *context;
    const Part *parts;
    size_t count;
    GameMemo memo;
    Graph graph;
    uint64_t steps; /* moves looked at, with more for those among many piles */
    /* The user's own game is as long as they made it, and a cycle in it shows the states unpacked. */
    bool custom;
} GameSearch;

/* Turns each move in one part of a state into the state that it leads to. A state is the key of the
 * only part, or the list of the keys of several. */
typedef struct {
    GameSearch *session;
    Value from;
    size_t index;
    Part part;
    Value scratch; /* reused for as long as nobody keeps it */
} Mover;

/* Most lists of piles fit one word, which is far quicker to look up. After a leading 1 comes Elias's
 * gamma code of 1 + each pile, less the one before it if they are sorted. Others stay as they are. */
static Value pack_piles(Value piles, bool sorted) {
    const List *list = value_list(piles);
    uint64_t packed = 1;
    for (size_t i = 0, bits = 1; i < list->count; i++) {
        const uint64_t code =
            (uint64_t)(list->words[i] - (sorted && i ? list->words[i - 1] : 0)) + 1;
        const unsigned length = 2 * word_bit_length(code) - 1;
        if ((bits += length) > PACKED_BITS)
            return piles;
        packed = packed << length | code;
    }
    return value_word((int64_t)packed);
}

static size_t unpack_piles(uint64_t packed, bool sorted, Value *piles) {
    size_t count = 0;
    for (unsigned left = word_bit_length(packed) - 1; left > 0; count++) {
        packed &= ((uint64_t)1 << left) - 1;
        left -= 2 * (left - word_bit_length(packed)) + 1;
        piles[count] = value_word((int64_t)(packed >> left) - 1 +
                                  (sorted && count ? piles[count - 1].word : 0));
    }
    return count;
}

/* The key of a part is the user's state, or its piles in a standard order. It is borrowed from the
 * move or from `scratch`. */
static Value make_key(const GameSearch *session, const Part *part, const Move *move,
                      Value *scratch) {
    if (part->kind->is_custom)
        return part_pile_after(part, move, 0);
    const size_t count = part_count_after(part, move);
    if (scratch->tag != VALUE_LIST || !value_is_unshared(*scratch) ||
        value_list(*scratch)->capacity < count)
        value_replace(scratch, list_new(count));
    List *list = value_list(*scratch);
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        const int64_t pile = part_pile_after(part, move, i).word;
        if (pile || !part->kind->independent)
            list->words[list->count++] = pile;
    }
    if (part->kind->symmetric)
        (void)words_sort(NULL, list->words, list->count);
    return session->custom ? *scratch : pack_piles(*scratch, part->kind->symmetric);
}

static Value first_state(const GameSearch *session) {
    LOCAL_VALUE(keys);
    keys = list_new(session->count);
    for (size_t i = 0; i < session->count; i++) {
        LOCAL_VALUE(scratch);
        list_push(keys, value_retain(make_key(session, &session->parts[i], &(Move){0}, &scratch)));
    }
    return value_retain(session->count == 1 ? list_at(value_list(keys), 0) : keys);
}

static Status take_steps(GameSearch *session, uint64_t steps) {
    session->steps += steps;
    if (session->steps % STEPS_PER_CHECK >= steps)
        return STATUS_OK;
    if (!session->custom && session->steps > MOST_STEPS)
        return FAIL(session->context, STATUS_REFUSED,
                    "this game is too large to search: it goes on after a hundred million steps");
    return context_progress(session->context, "positions searched",
                            (double)session->memo.solver.states.count, 0);
}

static Status visit_state_after(Mover *mover, const Move *move, Visitor visit, void *state) {
    const Value key = make_key(mover->session, &mover->part, move, &mover->scratch);
    const size_t count = mover->session->count;
    TRY(take_steps(mover->session, 4 * count - 3 + mover->part.count / 4));
    if (count == 1)
        return visit(state, key);
    LOCAL_VALUE(keys);
    keys = list_new(count);
    for (size_t i = 0; i < count; i++)
        list_push(keys,
                  value_retain(i == mover->index ? key : list_at(value_list(mover->from), i)));
    return visit(state, keys);
}

typedef struct {
    Mover mover;
    Visitor visit;
    void *state;
} OptionRelay;

static Status relay_option(void *state, const Move *move) {
    OptionRelay *relay = state;
    return visit_state_after(&relay->mover, move, relay->visit, relay->state);
}

static Status list_options(void *state, Value from, Visitor visit, void *visit_state) {
    GameSearch *session = state;
    for (size_t i = 0; i < session->count; i++) {
        const Value key = session->count == 1 ? from : list_at(value_list(from), i);
        LOCAL_VALUE(long_key);
        Part part = session->parts[i];
        Value unpacked[PACKED_BITS];
        if (part.kind->is_custom) {
            part.piles = &key;
        } else if (key.tag == VALUE_WORD) {
            part.piles = unpacked;
            part.count = unpack_piles((uint64_t)key.word, part.kind->symmetric, unpacked);
        } else {
            long_key = bundle_of_list(key);
            part.piles = value_bundle(long_key)->items;
            part.count = value_list(key)->count;
        }
        OptionRelay relay = {{session, from, i, part, {.tag = VALUE_NONE}}, visit, visit_state};
        const Status status =
            part.kind->moves(session->context, &part, (MoveSink){relay_option, &relay});
        value_release(relay.mover.scratch);
        TRY(status);
    }
    return STATUS_OK;
}

static void drop_memo(Memos *kept, size_t index) {
    memmove(&kept->memos[index], &kept->memos[index + 1],
            (--kept->count - index) * sizeof(GameMemo));
}

static void clear_memo(GameMemo *memo) {
    value_clear(&memo->model);
    solver_clear(&memo->solver);
}

static void clear_memos(void *cache) {
    Memos *kept = cache;
    while (kept->count)
        clear_memo(&kept->memos[--kept->count]);
}

static const CacheType memos_type = {sizeof(Memos), clear_memos};

static bool memo_serves(const GameMemo *memo, const GameSearch *session) {
    const Game *model = value_game(memo->model);
    if (model->misere != session->graph.misere || model->count != session->count)
        return false;
    for (size_t i = 0; i < model->count; i++)
        if (!parts_share_rules(&model->parts[i], &session->parts[i]))
            return false;
    return true;
}

static bool is_small(const Part *part) {
    if (part->kind->is_custom)
        return true;
    double tokens = 0;
    for (size_t i = 0; i < part->count; i++)
        tokens += value_to_double(part->piles[i]);
    return tokens <= MOST_STATES &&
           (!part->kind->search_steps || part->kind->search_steps(part) <= (double)MOST_STEPS);
}

static Status session_open(Context *context, const Part *parts, size_t count, bool misere,
                           GameSearch *session) {
    bool custom = false;
    for (size_t i = 0; i < count; i++) {
        if (!is_small(&parts[i]))
            return FAIL(context, STATUS_REFUSED,
                        "%s of %s is found by search, and this position is too large",
                        misere ? "the misere verdict" : "the Grundy value", parts[i].name);
        custom = custom || parts[i].kind->is_custom;
    }
    const Graph graph = {session, list_options, misere, custom ? MOST_CUSTOM_STATES : MOST_STATES};
    *session = (GameSearch){
        .context = context, .parts = parts, .count = count, .graph = graph, .custom = custom};
    NOTE_METHOD(context, "depth-first search of the positions");
    Memos *kept = context_cache(context, &memos_type);
    for (size_t i = kept->count; i-- > 0;)
        if (memo_serves(&kept->memos[i], session)) {
            session->memo = kept->memos[i];
            drop_memo(kept, i);
            return STATUS_OK;
        }
    session->memo.model = game_new(parts, count, misere);
    return STATUS_OK;
}

/* The newest memo stays even if it is large, since the moves are often asked for after the value. */
static void session_close(GameSearch *session) {
    if (!session->context)
        return;
    if (session->memo.solver.states.count > session->graph.most_states) {
        clear_memo(&session->memo);
        return;
    }
    Memos *kept = context_cache(session->context, &memos_type);
    double bytes = 0;
    for (size_t i = 0; i < kept->count; i++)
        bytes += kept->memos[i].solver.bytes;
    while (kept->count == KEPT_MEMOS || (kept->count && bytes > KEPT_BYTES)) {
        bytes -= kept->memos[0].solver.bytes;
        clear_memo(&kept->memos[0]);
        drop_memo(kept, 0);
    }
    kept->memos[kept->count++] = session->memo;
}

static Status value_of_state(GameSearch *session, Value state, uint32_t *value) {
    return solver_value(session->context, &session->memo.solver, &session->graph, state, value);
}

static Status value_of_parts(Context *context, const Part *parts, size_t count, bool misere,
                             uint32_t *value) {
    SCOPED(session_close) GameSearch session = {0};
    TRY(session_open(context, parts, count, misere, &session));
    LOCAL_VALUE(state);
    state = first_state(&session);
    return value_of_state(&session, state, value);
}

typedef struct {
    Mover mover;
    GameSearch *session;
    int64_t target;
    MoveSink sink;
    const Move *move;
} Filter;

static Status offer_if_on_target(void *state, Value after) {
    const Filter *filter = state;
    uint32_t value;
    TRY(value_of_state(filter->session, after, &value));
    return value == filter->target ? filter->sink.visit(filter->sink.state, filter->move)
                                   : STATUS_OK;
}

static Status filter_move(void *state, const Move *move) {
    Filter *filter = state;
    filter->move = move;
    return visit_state_after(&filter->mover, move, offer_if_on_target, filter);
}

static Status moves_to_value(Context *context, const Part *parts, size_t count, bool misere,
                             size_t index, int64_t target, MoveSink sink) {
    SCOPED(session_close) GameSearch session = {0};
    TRY(session_open(context, parts, count, misere, &session));
    LOCAL_VALUE(state);
    state = first_state(&session);
    const Part *part = &parts[index];
    Filter filter = {
        {&session, state, index, *part, {.tag = VALUE_NONE}}, &session, target, sink, NULL};
    const Status status = part->kind->moves(context, part, (MoveSink){filter_move, &filter});
    value_release(filter.mover.scratch);
    return status;
}

Status search_grundy(Context *context, const Part *part, Value *out) {
    uint32_t value;
    TRY(value_of_parts(context, part, 1, false, &value));
    *out = value_word(value);
    return STATUS_OK;
}

Status search_changing_moves(Context *context, const Part *part, Value change, MoveSink sink) {
    if (change.tag != VALUE_WORD)
        return STATUS_OK;
    uint32_t value;
    TRY(value_of_parts(context, part, 1, false, &value));
    return moves_to_value(context, part, 1, false, 0, change.word ^ value, sink);
}

Status search_misere_wins(Context *context, const Game *game, bool *wins) {
    uint32_t value;
    TRY(value_of_parts(context, game->parts, game->count, true, &value));
    *wins = value;
    return STATUS_OK;
}

Status search_misere_moves(Context *context, const Game *game, size_t part, MoveSink sink) {
    return moves_to_value(context, game->parts, game->count, true, part, 0, sink);
}

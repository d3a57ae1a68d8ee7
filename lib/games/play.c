#include "games/play.h"

#include "games/drawing.h"
#include "games/heap_rules.h"
#include "games/notation.h"
#include "games/reply.h"
#include "value/print.h"

enum { STATES_SHOWN = 12 };

typedef struct {
    Context *context;
    Value position;
    Value *history; /* the position before each of the user's moves */
    size_t turns, capacity;
    Text output; /* waits until there is a question, or the game ends */
    bool quit;
    bool shown; /* the position has been drawn since it last changed */
} Match;

static void flush(Match *match) {
    const Host *host = &match->context->host;
    if (match->output.length) {
        host->write(host->state, match->output.bytes, match->output.length);
        text_truncate(&match->output, 0);
    }
}

static Status ask(Match *match, const char *prompt, Reply *reply) {
    const Host *host = &match->context->host;
    flush(match);
    LOCAL_TEXT(line);
    match->quit = !host->read_line(host->state, prompt, &line);
    if (context_stopping(match->context))
        return context_progress(match->context, "play", 0, 0);
    if (!match->quit) {
        reply_parse(text_string(&line), reply);
        match->quit = reply_is(reply, "q quit exit resign");
    }
    return STATUS_OK;
}

static Status show_state(Match *match, const Part *part) {
    Text *output = &match->output;
    LOCAL_MOVES(moves);
    TRY(value_print(match->context, part->piles[0], PRINT_PLAIN, output));
    TRY(part_moves(match->context, part, STATES_SHOWN + 1, &moves));
    text_append(output, moves.count ? "\n  moves to: " : "\n  no move");
    for (size_t i = 0; i < moves.count; i++)
        text_printf(output, "%s%s", i ? ", " : "",
                    i < STATES_SHOWN ? BRIEF(moves.items[i].move.piles[0]) : "...");
    text_append(output, "\n");
    return STATUS_OK;
}

static Status show_position(Match *match) {
    if (match->shown)
        return STATUS_OK;
    match->shown = true;
    const Game *game = value_game(match->position);
    Text *output = &match->output;
    LOCAL_ROWS(rows);
    TRY(rows_of_piles(match->context, game, &rows));
    text_append(output, "\n");
    TRY(draw_piles(match->context, &rows, output));
    size_t number = 1;
    for (const Part *part = game->parts; part < game->parts + game->count;
         number += part_shown_piles(part++)) {
        if (part->kind->has_memory)
            text_printf(output, "  A move may take up to %s from pile %zu.\n",
                        BRIEF(part->piles[1]), number);
        if (!part->kind->is_custom)
            continue;
        if (game->count > 1)
            text_printf(output, "  pile %zu: state ", number);
        else
            text_append(output, "  state: ");
        TRY(show_state(match, part));
    }
    text_append(output, "\n");
    return STATUS_OK;
}

static Status show_move(Match *match, const char *preface, const KeptMove *kept) {
    text_append(&match->output, preface);
    TRY(game_append_move(match->context, value_game(match->position), kept, &match->output));
    text_append(&match->output, "\n");
    return STATUS_OK;
}

static Status make_move(Match *match, const char *preface, const KeptMove *kept) {
    TRY(show_move(match, preface, kept));
    match->shown = false;
    value_replace(&match->position,
                  game_after(value_game(match->position), kept->part, &kept->move));
    return STATUS_OK;
}

static bool allows_splits(const Game *game) {
    for (const Part *part = game->parts; part < game->parts + game->count; part++)
        if (part->kind == &heap_kind && heap_rules_split(heap_rules(part->rules)))
            return true;
    return false;
}

static void show_help(Match *match) {
    const Game *game = value_game(match->position);
    Text *output = &match->output;
    bool has_piles = false, has_states = false, has_joint_piles = false;
    for (const Part *part = game->parts; part < game->parts + game->count; part++) {
        *(part->kind->is_custom ? &has_states : &has_piles) = true;
        has_joint_piles |= part->kind->judge && part_shown_piles(part) > 1;
        const Part *first = game->parts;
        while (first->kind != part->kind)
            first++;
        if (first == part && part->kind->how_to_move)
            text_printf(output, "%s\n", part->kind->how_to_move);
    }
    if (has_joint_piles)
        text_printf(output, "You may give all that is left of such piles: `%s[1, 2]`.\n",
                    game->count > 1 ? "piles 3-4 -> " : "");
    if (has_states)
        text_printf(output, "To move%s give %sthe state to move to.%s",
                    has_piles ? " from a state," : ",", game->count > 1 ? "its pile and " : "",
                    has_piles ? "\n" : " ");
    if (has_piles)
        text_printf(output,
                    "To move, give the pile and what is left of it: `2 3` leaves 3 in pile 2.\n"
                    "%s`take 4 from 2` works too. ",
                    allows_splits(game) ? "`2 3+5` splits it. " : "");
    text_append(output, "Or type hint, undo or quit.\n");
}

static Status ask_who_starts(Match *match, bool *user_starts) {
    while (!match->quit) {
        SCOPED(reply_clear) Reply reply = {0};
        TRY(ask(match, "Do you want to go first? (yes or no) ", &reply));
        *user_starts = reply_is(&reply, "y yes first me");
        if (match->quit || *user_starts || reply_is(&reply, "n no second you"))
            break;
        if (reply_is(&reply, "h hint")) {
            bool wins;
            TRY(game_wins(match->context, value_game(match->position), &wins));
            text_printf(&match->output, "Hint: go %s.\n", wins ? "first" : "second");
        } else {
            text_append(&match->output, "Please answer yes or no, or type hint or quit.\n");
        }
    }
    return STATUS_OK;
}

static Status give_hint(Match *match) {
    LOCAL_MOVES(moves);
    TRY(game_winning_moves(match->context, value_game(match->position), 1, &moves));
    if (moves.count)
        return show_move(match, "Hint: ", moves.items);
    text_append(&match->output, "Hint: no move wins from here against perfect play.\n");
    return STATUS_OK;
}

static Status undo(Match *match) {
    if (match->turns == 0) {
        text_append(&match->output, "You have made no move to undo.\n");
        return STATUS_OK;
    }
    value_replace(&match->position, match->history[--match->turns]);
    match->shown = false;
    text_append(&match->output, "Back to before your last move.\n");
    return show_position(match);
}

static Status user_turn(Match *match) {
    TRY(show_position(match));
    for (;;) {
        SCOPED(reply_clear) Reply reply = {0};
        TRY(ask(match, "Your move: ", &reply));
        if (match->quit)
            return STATUS_OK;
        if (reply_is(&reply, "h hint")) {
            TRY(give_hint(match));
        } else if (reply_is(&reply, "u undo")) {
            TRY(undo(match));
        } else if (reply.line.length) {
            LOCAL_MOVES(moves);
            const char *objection;
            TRY(reply_move(match->context, value_game(match->position), &reply, &moves,
                           &objection));
            if (moves.count) {
                match->history = memory_reserve(match->history, &match->capacity, match->turns + 1,
                                                sizeof(Value));
                match->history[match->turns++] = value_retain(match->position);
                return make_move(match, "You play ", moves.items);
            }
            if (objection)
                text_printf(&match->output, "That is not a legal move: %s.\n", objection);
            else
                show_help(match);
        }
    }
}

static Status run_match(Match *match, Text *ending) {
    const bool misere = value_game(match->position)->misere;
    text_printf(&match->output, "Whoever moves last %s.\n", misere ? "loses" : "wins");
    show_help(match);
    TRY(show_position(match));
    bool users_turn = false;
    TRY(ask_who_starts(match, &users_turn));
    for (; !match->quit; users_turn = !users_turn) {
        LOCAL_MOVES(moves);
        TRY(game_best_move(match->context, value_game(match->position), &moves));
        if (moves.count == 0) {
            text_printf(ending, "%s no move left. %s win.", users_turn ? "You have" : "I have",
                        users_turn == misere ? "You" : "I");
            return STATUS_OK;
        }
        TRY(users_turn ? user_turn(match) : make_move(match, "I play ", moves.items));
    }
    text_append(ending, "The game was left unfinished.");
    return STATUS_OK;
}

Status game_play(Context *context, Value game, Text *ending) {
    const Game *start = value_game(game);
    if (!context->host.write || !context->host.read_line)
        return FAIL(context, STATUS_REFUSED, "there is no input to read moves from");
    /* A position that is out of reach is refused before anything is asked. */
    bool wins;
    TRY(game_wins(context, start, &wins));

    Match match = {.context = context, .position = value_retain(game)};
    const Status status = run_match(&match, ending);
    flush(&match);
    value_release(match.position);
    while (match.turns)
        value_release(match.history[--match.turns]);
    memory_free(match.history);
    text_free(&match.output);
    return status;
}

#include "games/play.h"

#include "games/drawing.h"
#include "games/heap_rules.h"
#include "games/notation.h"
#include "games/pile.h"
#include "value/print.h"

#include <ctype.h>

enum { MOST_NUMBERS = 4 };

typedef struct {
    Context *context;
    Value position;
    Value *history; /* the position before each of the user's moves */
    size_t turns, capacity;
    Text output; /* waits until there is a question, or the game ends */
    bool quit;
    bool shown; /* the position has been drawn since it last changed */
} Match;

/* A line, as its words in lower case with # for each number, and the numbers. */
typedef struct {
    Text shape;
    Value numbers[MOST_NUMBERS];
    size_t count;
} Reply;

static void reply_clear(Reply *reply) {
    text_free(&reply->shape);
    for (size_t i = 0; i < reply->count; i++)
        value_release(reply->numbers[i]);
}

/* Blanks, the word "pile" and the punctuation of a printed move are dropped. */
static void parse_reply(const char *line, Reply *reply) {
    while (*line) {
        const size_t digits = strspn(line, "0123456789");
        if (digits && reply->count < MOST_NUMBERS) {
            LOCAL_TEXT(number);
            LOCAL_MPZ(value);
            text_append_bytes(&number, line, digits);
            mpz_set_str(value, number.bytes, 10);
            reply->numbers[reply->count++] = value_take_mpz(value);
            text_append(&reply->shape, "#");
            line += digits;
        } else if (strncasecmp(line, "pile", 4) == 0) {
            line += 4;
        } else if (strncmp(line, "->", 2) == 0) {
            text_append(&reply->shape, ">");
            line += 2;
        } else {
            if (!strchr(" \t\r\n:,", *line))
                text_repeat(&reply->shape,
                            (char)(*line == '#' ? '?' : tolower((unsigned char)*line)), 1);
            line++;
        }
    }
}

/* `shapes` are separated by blanks. */
static bool reply_is(const Reply *reply, const char *shapes) {
    while (*shapes) {
        const size_t length = strcspn(shapes, " ");
        if (length == reply->shape.length && memcmp(shapes, reply->shape.bytes, length) == 0)
            return true;
        shapes += length + (shapes[length] == ' ');
    }
    return false;
}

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
        parse_reply(text_string(&line), reply);
        match->quit = reply_is(reply, "q quit exit resign");
    }
    return STATUS_OK;
}

static Status show_position(Match *match) {
    if (match->shown)
        return STATUS_OK;
    match->shown = true;
    LOCAL_ROWS(rows);
    TRY(rows_of_piles(match->context, value_game(match->position), &rows));
    text_append(&match->output, "\n");
    TRY(draw_piles(match->context, &rows, &match->output));
    text_append(&match->output, "\n");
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
        for (size_t i = 0; part->kind == &heap_kind && i < heap_rules(part->rules)->count; i++)
            if (heap_rules(part->rules)->takes[i].digit & LEAVE_TWO)
                return true;
    return false;
}

static void show_help(Match *match) {
    text_printf(&match->output,
                "To move, give the pile and what is left of it: `2 3` leaves 3 in pile 2.\n"
                "%s`take 4 from 2` works too. Or type hint, undo or quit.\n",
                allows_splits(value_game(match->position)) ? "`2 3+5` splits it. " : "");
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

static bool find_pile(const Game *game, Value number, KeptMove *kept) {
    if (number.tag != VALUE_WORD || number.word == 0)
        return false;
    size_t index = (size_t)number.word - 1;
    for (kept->part = 0; kept->part < game->count; index -= game->parts[kept->part++].count)
        if (index < game->parts[kept->part].count) {
            kept->move.first = index;
            return true;
        }
    return false;
}

/* Fills in the move, which borrows from the reply. Returns NULL, or why it is not allowed. */
static const char *read_move(const Game *game, Reply *reply, KeptMove *kept) {
    const bool takes = reply_is(reply, "take#from#");
    Value *numbers = reply->numbers;
    if (!find_pile(game, numbers[takes], kept))
        return "there is no such pile";
    const Part *part = &game->parts[kept->part];
    const Value pile = part->piles[kept->move.first];
    if (pile_is(pile, 0))
        return "that pile is empty";
    if (takes && pile_less(pile, numbers[0]))
        return "the pile does not have that many tokens";
    if (takes)
        value_replace(&numbers[0], pile_subtract(pile, numbers[0]));
    const bool names_size = reply_is(reply, "##># ##>#+#");
    if (names_size && value_compare_rationals(numbers[1], pile) != 0)
        return "that is not the size of the pile";

    Move *move = &kept->move;
    move->replaced = 1;
    move->piles = takes ? numbers : numbers + 1 + names_size;
    move->count = reply->count - 1 - names_size;
    if (move->count == 2 && (pile_is(move->piles[0], 0) || pile_is(move->piles[1], 0))) {
        move->piles += pile_is(move->piles[0], 0);
        move->count = 1;
    }
    LOCAL_VALUE(left);
    left = pile_add(move->piles[0], move->count == 2 ? move->piles[1] : value_word(0));
    return pile_less(pile, left) ? "that would leave more tokens than the pile has"
                                 : part->kind->objection(part, move);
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
        } else if (reply_is(&reply, "## ##+# #># #>#+# ##># ##>#+# take#from#")) {
            KeptMove kept = {0};
            const char *objection = read_move(value_game(match->position), &reply, &kept);
            if (!objection) {
                match->history = memory_reserve(match->history, &match->capacity, match->turns + 1,
                                                sizeof(Value));
                match->history[match->turns++] = value_retain(match->position);
                return make_move(match, "You play ", &kept);
            }
            text_printf(&match->output, "That is not a legal move: %s.\n", objection);
        } else if (reply.shape.length) {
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
    for (size_t i = 0; i < start->count; i++)
        if (!start->parts[i].kind->independent)
            return FAIL_WITH_HINT(context, STATUS_UNDEFINED, "`winningmoves` gives its best moves",
                                  "only Nim and the heap games can be played, and %s is neither",
                                  start->parts[i].name);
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

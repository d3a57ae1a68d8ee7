/* The questions that can be asked about a position of a game. */
#include "builtin/builtin.h"
#include "games/analysis.h"
#include "games/explain.h"
#include "games/heap_table.h"
#include "games/play.h"

enum { FEW_MOVES = 16, MOST_LISTED_MOVES = 1000000 };

static Status check_game(const Call *call) {
    if (value_game(call->arguments[0]))
        return STATUS_OK;
    const Status status = CALL_FAIL(call, STATUS_UNDEFINED, "G must be a game, but is %s",
                                    value_noun(call->arguments[0]));
    context_hint(call->context, "name the game, as in %s(nim(3, 4, 5))", call->name);
    return status;
}

static Status check_normal_play(const Call *call) {
    TRY(check_game(call));
    if (!value_game(call->arguments[0])->misere)
        return STATUS_OK;
    const Status status = CALL_FAIL(call, STATUS_UNDEFINED,
                                    "Grundy values belong to normal play, not to misere play");
    context_hint(call->context, "`wins` and `winningmoves` work on a misere game");
    return status;
}

static const Game *game_of(const Call *call) {
    return value_game(call->arguments[0]);
}

static Status grundy_exact(const Call *call, Value *out) {
    return game_grundy(call->context, game_of(call), out);
}

/** grundy(G)
 * elsewhere: nimvalue
 * keywords: Sprague-Grundy, nimber, impartial game
 * topic: games
 * summary: the Grundy value of a position: the Nim pile that it plays like
 * see: wins winningmoves period mex nim
 *
 * The least number that is not the Grundy value of a position that one move leads to; also called
 * the nimber or Sprague-Grundy value. It is 0 just when the player to move loses, and the value of
 * a sum of games is the xor of their values. A misere position has none.
 *
 * > grundy(nim(4, 6, 7))
 * 5
 * > grundy(nim(3, 4) + kayles(7) + subtraction([1, 2], 5))
 * 7
 */
const Builtin builtin_grundy = {
    .signature = "v", .check = check_normal_play, .exact = grundy_exact};

static Status wins_exact(const Call *call, Value *out) {
    bool wins;
    TRY(game_wins(call->context, game_of(call), &wins));
    *out = value_truth(wins);
    return STATUS_OK;
}

/** wins(G)
 * topic: games
 * summary: whether the player to move wins a position
 * see: winningmoves grundy misere
 *
 * True for an N-position, which the next player wins with best play, and false for a P-position,
 * which the previous player wins.
 *
 * > wins(nim(1, 2, 3))
 * false
 * > count(not wins(nim(n, 2n, 3n)) for n in 1..2^10)
 * 144
 */
const Builtin builtin_wins = {.signature = "v", .check = check_game, .exact = wins_exact};

/* A long list of moves is counted before it is kept. */
static Status afford_moves(Context *context, const Game *game) {
    size_t count;
    TRY(game_count_winning_moves(context, game, MOST_LISTED_MOVES + 1, &count));
    if (count > MOST_LISTED_MOVES)
        return FAIL_WITH_HINT(context, STATUS_REFUSED, "print the position to see ten of them",
                              "there are over a million winning moves, too many to list");
    double piles = 0;
    for (size_t i = 0; i < game->count; i++)
        piles += (double)game->parts[i].count + 6;
    return list_afford(context, 2 * piles * (double)count);
}

static Status winningmoves_exact(const Call *call, Value *out) {
    const Game *game = game_of(call);
    LOCAL_MOVES(moves);
    TRY(game_winning_moves(call->context, game, FEW_MOVES, &moves));
    if (moves.count == FEW_MOVES) {
        move_list_free(&moves);
        TRY(afford_moves(call->context, game));
        TRY(game_winning_moves(call->context, game, MOST_LISTED_MOVES, &moves));
    }
    LOCAL_VALUE(list);
    list = list_new(moves.count);
    for (size_t i = 0; i < moves.count; i++)
        TRY(list_append(call->context, list, game_piles_after(game, &moves.items[i])));
    *out = value_take(&list);
    return STATUS_OK;
}

/** winningmoves(G)
 * topic: games
 * summary: the positions that the winning moves leave
 * see: wins explain grundy
 *
 * A list with the piles that each winning move leaves, in order of the pile that is moved on. An
 * emptied pile stays as 0, and a split pile becomes two. For `game` the items are the next states.
 * For a sum of different games each item has a list for each game. The list is empty if the player
 * to move loses, and is refused if it would have over a million items.
 *
 * > winningmoves(nim(4, 6, 7))
 * [[1, 6, 7], [4, 3, 7], [4, 6, 2]]
 * > winningmoves(kayles(9))
 * [[4, 4]]
 * > winningmoves(nim(5) + kayles(3))
 * [[[3], [3]]]
 */
const Builtin builtin_winningmoves = {
    .signature = "v", .check = check_game, .exact = winningmoves_exact};

static Status misere_exact(const Call *call, Value *out) {
    *out = game_new(game_of(call)->parts, game_of(call)->count, true);
    return STATUS_OK;
}

/** misere(G)
 * topic: games
 * summary: the same position, but whoever moves last loses
 * see: nim wins explain play
 *
 * Misere Nim is solved at any size: play as in Nim, unless that would leave no pile above 1, and
 * then leave an odd number of ones. Other games are searched, which is refused past four million
 * positions or a hundred million steps, and at once for a long heap that can be split.
 *
 * Misere play is a rule for the whole position, so add games first: `misere(G + H)`. There is no
 * Grundy value. With no move left, the player to move has won.
 *
 * > misere(nim(1, 1, 2))
 * first player wins (misere): pile 3: 2 -> 1
 * > [n for n in 0..20 if not wins(misere(kayles(n)))]
 * [1, 4, 9, 12, 20]
 */
const Builtin builtin_misere = {.signature = "v", .check = check_game, .exact = misere_exact};

static Status period_exact(const Call *call, Value *out) {
    const Game *game = game_of(call);
    if (game_is_nim(game))
        return CALL_FAIL(call, STATUS_UNDEFINED, "the Grundy values of Nim never repeat");
    if (game->count > 1 || game->parts[0].kind != &heap_kind)
        return CALL_FAIL(call, STATUS_UNDEFINED,
                         "G must be one subtraction or octal game, but is %s%s",
                         game->count > 1 ? "a sum of different games" : "made by ",
                         game->count > 1 ? "" : game->parts[0].name);
    HeapTable *table = heap_table(call->context, game->parts[0].rules);
    TRY(heap_table_prove_period(call->context, table));
    const Period period = heap_table_period(table);
    *out = list_pair(value_unsigned(period.start), value_unsigned(period.length));
    return STATUS_OK;
}

/** period(G)
 * topic: games
 * summary: the proved preperiod and period of the Grundy values of a rule set
 * see: octal subtraction grundy
 *
 * `[e, p]`, where p is the least period of the Grundy values g(n) of single heaps, and e is the
 * least number with g(n + p) = g(n) for all n >= e, counting from heap 0. The piles of G do not
 * matter, and may be left out.
 *
 * The period is proved, not guessed. Let t be the most that a move takes. If no move splits a heap,
 * t values in a row that repeat are a proof. Otherwise the values must repeat up to heap 2e + 2p + t
 * (the theorem of Guy and Smith).
 *
 * The search ends after 5 billion steps, each about one move looked at, or 100 million heaps. That
 * is a few seconds, comes out the same on every machine, and is enough for 0.354 and 0.376. A search
 * that ends with no proof is refused, and says how far it looked.
 *
 * > period(kayles())
 * [71, 12]
 * > period(subtraction([2, 4, 7]))
 * [8, 3]
 * > period(octal("0.156"))
 * [3479, 349]
 */
const Builtin builtin_period = {
    .signature = "v", .check = check_normal_play, .exact = period_exact};

static Status explain_exact(const Call *call, Value *out) {
    LOCAL_TEXT(text);
    TRY(game_explain(call->context, game_of(call), &text));
    *out = value_picture(&text);
    return STATUS_OK;
}

/** explain(G)
 * topic: games
 * summary: how to find the verdict and a winning move by hand
 * see: play nim misere winningmoves
 *
 * Draws the piles split into powers of two, pairs those off, marks what is unpaired, says who should
 * go first, and shows a winning move with the balanced position after it. Piles above 31 are shown in
 * binary. For misere Nim it explains the endgame. For a heap game or your own it shows a table of Grundy
 * values, with the moves from each position and the mex of their values. In a sum, each value is then a Nim
 * pile. A game with a rule of its own, such as `wythoff`, has that rule worked out.
 * There is colour on a terminal, and plain ASCII elsewhere.
 *
 * $ combi -e 'explain(nim(4, 6, 7))' | grep -e 'pile 3' -e 'The move'
 *   pile 3:  7   oooo   oo  [o]
 * The move: pile 1: 4 -> 1 (take 3)
 *   pile 3:  7   oooo   oo   o
 * $ combi -e 'explain(subtraction([1, 3, 4], 6))' | grep -e ' heap ' -e ' 6  '
 *   heap  moves to  their values  Grundy value
 *      6  5, 3, 2   3, 1, 0       mex{0, 1, 3} = 2
 */
const Builtin builtin_explain = {.signature = "v", .check = check_game, .exact = explain_exact};

static Status play_exact(const Call *call, Value *out) {
    LOCAL_TEXT(ending);
    TRY(game_play(call->context, call->arguments[0], &ending));
    *out = value_picture(&ending);
    return STATUS_OK;
}

/** play(G)
 * topic: games
 * summary: a game against a perfect opponent
 * see: explain nim misere octal
 *
 * Plays any game that combi can decide, your own and sums included, normal or misere. It asks
 * whether you want to go first, and then reads a line for each move, from the terminal or a pipe:
 *
 *     2 3              leave 3 tokens in pile 2
 *     2 3+5            split pile 2 into piles of 3 and 5
 *     take 4 from 2    take 4 tokens from pile 2
 *     take 2 from both take 2 from each pile of Wythoff's game
 *     [1, 2, 0]        leave these piles, where a move may change several
 *     hint             show a winning move, if there is one
 *     undo             go back to before your last move
 *     quit             leave the game, as the end of input does
 *
 * In a game of your own, type the state to move to, and in a sum its pile first. A move may also be typed as it is printed: `pile 2: 7 -> 3`. An illegal move is explained, and
 * asked for again. The value is a line that says who won.
 *
 * $ printf 'yes\n2 1\n2 0\n' | combi -e 'play(nim(1, 2))' | tail -n 1
 * I have no move left. You win.
 */
const Builtin builtin_play = {
    .signature = "v", .check = check_game, .exact = play_exact, .interactive = true};

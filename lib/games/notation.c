#include "games/notation.h"

#include "value/order.h"
#include "value/print.h"

enum { MOVES_SHOWN = 10 };

void append_pile_numbers(Text *text, size_t first, size_t count) {
    if (count == 1)
        text_printf(text, "pile %zu", first);
    else if (count == 0)
        text_append(text, "no pile");
    else
        text_printf(text, "piles %zu-%zu", first, first + count - 1);
}

/* Narrows a move to the piles that are shown and that it changes. */
static Move visible_change(const Part *part, Move move) {
    if (part->kind->has_memory && move.first + move.replaced == part->count) {
        move.replaced--;
        move.count--;
    }
    for (; move.replaced > 1 && value_order(move.piles[0], part->piles[move.first]) == 0;
         move.replaced--, move.count--) {
        move.first++;
        move.piles++;
    }
    while (move.replaced > 1 && value_order(move.piles[move.count - 1],
                                            part->piles[move.first + move.replaced - 1]) == 0) {
        move.replaced--;
        move.count--;
    }
    return move;
}

Status game_append_move(Context *context, const Game *game, const KeptMove *kept, Text *text) {
    const Part *part = &game->parts[kept->part];
    size_t number = 1;
    for (size_t i = 0; i < kept->part; i++)
        number += part_shown_piles(&game->parts[i]);
    const Move move = visible_change(part, kept->move);
    if (move.replaced > 1) {
        if (game->count > 1) {
            append_pile_numbers(text, number, part_shown_piles(part));
            text_append(text, " -> ");
        }
        LOCAL_VALUE(piles);
        piles = part_piles_after(part, &move);
        return value_print(context, piles, PRINT_PLAIN, text);
    }
    if (game->count > 1 || !part->kind->is_custom)
        text_printf(text, "pile %zu: ", number + move.first);
    TRY(value_print(context, part->piles[move.first], PRINT_PLAIN, text));
    for (size_t i = 0; i < move.count; i++) {
        text_append(text, i ? "+" : " -> ");
        TRY(value_print(context, move.piles[i], PRINT_PLAIN, text));
    }
    return STATUS_OK;
}

Status game_append_verdict(Context *context, const Game *game, Text *text) {
    bool wins;
    TRY(game_wins(context, game, &wins));
    text_append(text, wins ? "first player wins" : "second player wins");
    if (game->misere) {
        text_append(text, " (misere)");
    } else if (game_goes_by_value(game)) {
        LOCAL_VALUE(value);
        TRY(game_grundy(context, game, &value));
        text_append(text, game_is_nim(game) ? " (nim-sum " : " (Grundy value ");
        TRY(value_print(context, value, PRINT_PLAIN, text));
        text_append(text, ")");
    }
    const size_t shown = game_is_nim(game) ? game->parts[0].count : MOVES_SHOWN;
    LOCAL_MOVES(moves);
    if (wins)
        TRY(game_winning_moves(context, game, shown + 1, &moves));
    for (size_t i = 0; i < moves.count && i < shown; i++) {
        text_append(text, i ? ", " : ": ");
        TRY(game_append_move(context, game, &moves.items[i], text));
    }
    if (moves.count > shown)
        text_append(text, ", ...");
    return STATUS_OK;
}

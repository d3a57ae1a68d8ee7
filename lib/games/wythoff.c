/* Wythoff's game. With phi the golden ratio, the lost positions are (floor(k phi), floor(k phi) + k)
 * and their mirror images. */
#include "games/kind.h"
#include "games/pile.h"
#include "kernel/tuning.h"
#include "kernel/word.h"

#include <math.h>

/* floor(x phi) = (x + floor(sqrt(5 x^2))) // 2. */
static void times_phi(mpz_ptr result, mpz_srcptr x) {
    LOCAL_MPZ(root);
    mpz_mul(root, x, x);
    mpz_mul_ui(root, root, 5);
    mpz_sqrt(root, root);
    mpz_add(result, root, x);
    mpz_fdiv_q_2exp(result, result, 1);
}

/* Each x is in exactly one lost pair. With j = floor(x / phi) = floor(x phi) - x, it is the smaller
 * of pair j + 1, or else the larger of a pair whose smaller is j. */
static Value partner_of(Value pile) {
    mpz_srcptr x = AS_MPZ(pile);
    LOCAL_MPZ(partner);
    LOCAL_MPZ(k);
    LOCAL_MPZ(smaller);
    times_phi(partner, x);
    mpz_sub(partner, partner, x);
    mpz_add_ui(k, partner, 1);
    times_phi(smaller, k);
    if (mpz_cmp(smaller, x) == 0)
        mpz_add(partner, x, k);
    return value_take_mpz(partner);
}

static Status offer_diagonal(const Part *part, MoveSink sink) {
    const size_t small = pile_less(part->piles[1], part->piles[0]);
    LOCAL_MPZ(gap);
    LOCAL_MPZ(size);
    mpz_sub(gap, AS_MPZ(part->piles[1 - small]), AS_MPZ(part->piles[small]));
    times_phi(size, gap);
    if (mpz_cmp(size, AS_MPZ(part->piles[small])) >= 0)
        return STATUS_OK;
    Value piles[2];
    piles[small] = value_from_mpz(size);
    mpz_add(size, size, gap);
    piles[1 - small] = value_take_mpz(size);
    const Status status = offer_move(sink, 0, 2, piles, 2);
    value_release(piles[0]);
    value_release(piles[1]);
    return status;
}

static Status wythoff_winning_moves(Context *context, const Part *part, MoveSink sink) {
    const double bits = value_bits(part->piles[0]) + value_bits(part->piles[1]);
    TRY(context_afford(context, (Cost){.bytes = 3 * bits, .seconds = 5 * GMP_CALL_SECONDS * bits}));
    for (size_t i = 0; i < 2; i++) {
        LOCAL_VALUE(partner);
        partner = partner_of(part->piles[1 - i]);
        if (pile_less(partner, part->piles[i]))
            TRY(offer_pile(sink, i, partner));
    }
    return offer_diagonal(part, sink);
}

static Status wythoff_moves(Context *context, const Part *part, MoveSink sink) {
    (void)context;
    const int64_t a = part->piles[0].word, b = part->piles[1].word;
    for (size_t i = 0; i < 2; i++)
        for (int64_t size = part->piles[i].word; size-- > 0;)
            TRY(offer_pile(sink, i, value_word(size)));
    for (int64_t taken = 1; taken <= a && taken <= b; taken++)
        TRY(offer_move(sink, 0, 2, (Value[]){value_word(a - taken), value_word(b - taken)}, 2));
    return STATUS_OK;
}

/* A position and its mirror image are searched once. */
static double wythoff_search_steps(const Part *part) {
    const double a = value_to_double(part->piles[0]), b = value_to_double(part->piles[1]);
    const double small = fmin(a, b) + 1, large = fmax(a, b) + 1;
    return small * (large - small / 2) * (small + large) / 2;
}

static void wythoff_apply_principle(const Part *part, Text *text) {
    const int64_t gap = (int64_t)word_magnitude(part->piles[0].word - part->piles[1].word);
    LOCAL_MPZ(smaller);
    times_phi(smaller, AS_MPZ(value_word(gap)));
    text_printf(text, "With d = %ld, that would be %ld.\n", gap, mpz_get_si(smaller));
}

static const char *wythoff_judge(const Part *part, Value *after) {
    const size_t lowered = part_piles_lowered(part, after);
    if (lowered != 2)
        return lowered == 1 ? NULL : NO_PILE_GROWS;
    LOCAL_VALUE(first);
    LOCAL_VALUE(second);
    first = pile_subtract(part->piles[0], after[0]);
    second = pile_subtract(part->piles[1], after[1]);
    return value_compare_rationals(first, second)
               ? "a move on both piles must take as many from each"
               : NULL;
}

const GameKind wythoff_kind = {
    .moves = wythoff_moves,
    .winning_moves = wythoff_winning_moves,
    .principle = "In Wythoff's game the player to move loses just when the smaller pile is\n"
                 "floor(d * 1.618...), where d is the difference of the piles and 1.618... is the\n"
                 "golden ratio: (0, 0), (1, 2), (3, 5), (4, 7), (6, 10) and so on.",
    .apply_principle = wythoff_apply_principle,
    .search_steps = wythoff_search_steps,
    .judge = wythoff_judge,
    .how_to_move = "In wythoff, take from one pile, or as many from each: `take 2 from both`.",
    .symmetric = true};

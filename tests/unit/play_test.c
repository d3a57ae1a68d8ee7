#include "games/explain.h"
#include "games/heap_rules.h"
#include "games/play.h"
#include "unit/support.h"

typedef struct {
    const char *input;
    Text output;
} Script;

static void record(void *state, const char *bytes, size_t count) {
    text_append_bytes(&((Script *)state)->output, bytes, count);
}

static bool next_line(void *state, const char *prompt, Text *line) {
    (void)prompt;
    Script *script = state;
    const size_t length = strcspn(script->input, "\n");
    if (!script->input[length])
        return false;
    text_append_bytes(line, script->input, length);
    script->input += length + 1;
    return true;
}

/* Nim if the code is NULL. */
static Value two_piles(Context *context, const char *code, int64_t a, int64_t b, bool misere) {
    LOCAL_VALUE(rules);
    if (code)
        cr_assert_eq(heap_rules_octal(context, code, &rules), STATUS_OK);
    const Value piles[] = {value_word(a), value_word(b)};
    return game_new(&(Part){code ? &heap_kind : &nim_kind, "game", rules, piles, 2}, 1, misere);
}

/* The lines of `expected` must all appear, in their order. */
static void check_match(const char *code, int64_t a, int64_t b, bool misere, const char *input,
                        const char *expected) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(game);
    LOCAL_TEXT(ending);
    Script script = {.input = input};
    context->host = (Host){.state = &script, .write = record, .read_line = next_line};
    game = two_piles(context, code, a, b, misere);
    cr_assert_eq(game_play(context, game, &ending), STATUS_OK);
    text_append(&script.output, ending.bytes);
    for (const char *rest = script.output.bytes; *expected;) {
        const size_t length = strcspn(expected, "\n");
        rest = memmem(rest, strlen(rest), expected, length);
        cr_assert_not_null(rest, "no \"%.*s\" in:\n%s", (int)length, expected, script.output.bytes);
        rest += length;
        expected += length + (expected[length] == '\n');
    }
    text_free(&script.output);
}

Test(play, either_side_can_win) {
    check_match(NULL, 1, 2, false, "y\n2 1\n2 0\n", "I play pile 1: 1 -> 0\nYou win");
    check_match(NULL, 1, 2, false, "no\n1 0\n", "I play pile 2: 2 -> 1\nI win");
    check_match(NULL, 1, 2, true, "YES\n2 0\n", "last loses\nI play pile 1: 1 -> 0\nYou win");
    check_match(NULL, 1, 2, true, "n\n1 0\n", "I play pile 2: 2 -> 0\nI win");
    check_match(NULL, 0, 0, false, "y\n", "You have no move left. I win");
}

Test(play, every_way_to_write_a_move) {
    check_match(NULL, 9, 9, false, "y\npile 2: 9 -> 8\ntake 2 from pile 1\n 1 -> 5\r\n2,4\n",
                "You play pile 2: 9 -> 8\nYou play pile 1: 8 -> 6\nYou play pile 1: 6 -> 5\n"
                "You play pile 2: 5 -> 4\nunfinished");
    check_match("0.77", 9, 9, false, "y\n1 5+3\nundo\n1: 9 -> 0+7\n",
                "You play pile 1: 9 -> 5+3\nYou play pile 1: 9 -> 7");
}

Test(play, hint_undo_and_quit) {
    check_match(NULL, 3, 5, false, "maybe\nhint\ny\nundo\nhint\n1 1\nhint\nundo\nhint\nquit\n2 3\n",
                "Please answer\ngo first\nno move to undo\nHint: pile 2: 5 -> 3\n"
                "I play pile 2: 5 -> 1\nno move wins\nBack to\nHint: pile 2: 5 -> 3\nunfinished");
}

Test(play, illegal_moves_are_explained) {
    check_match(NULL, 3, 0, false,
                "y\n0 1\n3 1\n99999999999999999999 1\n2 0\n1 3\n1 4\n1 1+1\ntake 4 from 1\n"
                "1: 2 -> 1\n1 -1\n# #\n1 2 3 4 5\n1 0\n",
                "no such pile\nno such pile\nno such pile\nis empty\nat least one\nmore tokens\n"
                "cannot be split\nthat many tokens\nnot the size\nTo move\nTo move\nTo move\n"
                "You win");
    check_match("0.1424", 9, 2, false, "y\n1 8\n1 7\n2 0\n1 3+3\n1 4\n",
                "whole pile\nmust split\nmay not empty\nmay not split\ndo not allow");
}

Test(play, explanations_are_coloured_only_on_request) {
    LOCAL_CONTEXT(context);
    for (int variant = 0; variant < 8; variant++) {
        LOCAL_VALUE(game);
        LOCAL_TEXT(text);
        context->host.colour = variant & 1;
        game = two_piles(context, variant & 2 ? "0.77" : NULL, 5, variant & 4 ? 1000 : 6, false);
        cr_assert_eq(game_explain(context, value_game(game), &text), STATUS_OK);
        cr_assert_eq(strchr(text.bytes, '\033') != NULL, context->host.colour);
        cr_assert(strstr(text.bytes, "go first") && text.bytes[text.length - 1] != '\n');
    }
}

/* Marks the piles that a move leaves, read as a numeral in base 8. */
typedef struct {
    const Part *part;
    bool is_legal[512];
} Reachable;

static Status mark_reachable(void *state, const Move *move) {
    Reachable *reachable = state;
    size_t numeral = 0;
    for (size_t i = reachable->part->count; i-- > 0;)
        numeral = 8 * numeral + (size_t)part_pile_after(reachable->part, move, i).word;
    reachable->is_legal[numeral] = true;
    return STATUS_OK;
}

static void check_judge(Context *context, const Part *part) {
    Reachable reachable = {.part = part};
    bool is_accepted[512] = {0};
    cr_assert_eq(part->kind->moves(context, part, (MoveSink){mark_reachable, &reachable}),
                 STATUS_OK);
    for (int64_t asked = 0; asked < 1 << 3 * part_shown_piles(part); asked++) {
        Value after[] = {value_word(asked % 8), value_word(asked / 8 % 8), value_word(asked / 64)};
        if (part_piles_lowered(part, after) && !part->kind->judge(part, after))
            is_accepted[after[0].word + 8 * after[1].word + 64 * after[2].word] = true;
    }
    cr_assert_arr_eq(is_accepted, reachable.is_legal, sizeof is_accepted, "%s", part->name);
}

Test(play, each_judge_accepts_just_the_legal_moves) {
    LOCAL_CONTEXT(context);
    const Value none = {.tag = VALUE_NONE};
    for (int64_t i = 0; i < 64; i++) {
        const Value piles[] = {value_word(i % 4), value_word(i / 4 % 4), value_word(i / 16)};
        check_judge(context, &(Part){&wythoff_kind, "wythoff", none, piles, 2});
        check_judge(context, &(Part){&staircase_kind, "staircase", none, piles, 3});
        check_judge(context, &(Part){&moore_kind, "moore", value_word(2), piles, 3});
        if (i / 8 <= i % 8)
            check_judge(context, &(Part){&fibnim_kind, "fibnim", none,
                                         (Value[]){value_word(i % 8), value_word(i / 8)}, 2});
    }
}

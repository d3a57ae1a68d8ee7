/* Forms that the grammar could take, but that would often be read as their writer did not mean. */
#include "syntax/grammar.h"
#include "value/number.h"

#include <math.h>
#include <stdio.h>

/* `whole` is `left OP right`, and a factor touches it. */
__attribute__((cold)) static bool refuse_juxtaposition(Parser *parser, uint32_t whole,
                                                       const Node *right) {
    const uint32_t split = right->span.start, middle = right->span.end;
    if (!parse_operators(parser, LEVEL_SIGN))
        return false;
    const uint32_t end = parser->lexer.previous.end;
    parser_fail(parser, parser_span(parser, whole, end), "`%s` can be read in two ways",
                QUOTE_RANGE(parser, whole, end));
    const char *factor = QUOTE_RANGE(parser, middle, end);
    context_hint(parser->context, "write `(%s)*%s` or `%s(%s*%s)`",
                 QUOTE_RANGE(parser, whole, middle), factor, QUOTE_RANGE(parser, whole, split),
                 QUOTE_NODE(parser, right), factor);
    return false;
}

bool juxtaposition_is_clear(Parser *parser, uint32_t product_start, const Node *factor) {
    const Node *power = parser->last_power;
    if (factor->join != JOIN_NONE && factor->join != JOIN_MULTIPLY)
        return refuse_juxtaposition(parser, product_start, factor);
    if (power && !power->bracketed && power->span.end == factor->span.end)
        return refuse_juxtaposition(parser, power->span.start, power->children[1]);
    return true;
}

__attribute__((cold)) static bool refuse_unequal(Parser *parser, const Node *left) {
    const Span span = parser_token_span(parser);
    lexer_advance(&parser->lexer);
    const Node *right = parse_operators(parser, LEVEL_COMPARE + 1);
    if (!right)
        return false;
    parser_fail(parser, span, "this `!` could be a factorial or part of `!=`");
    const char *number = QUOTE_NODE(parser, left), *other = QUOTE_NODE(parser, right);
    context_hint(parser->context, "write `%s! == %s` or `%s != %s`", number, other, number, other);
    return false;
}

bool unequal_is_clear(Parser *parser, const Node *left) {
    const Lexer *lexer = &parser->lexer;
    const uint32_t first =
        character_read(lexer->text + lexer->token.start, lexer->text + lexer->length).code;
    const bool touches_number = lexer->previous.kind == TOKEN_NUMBER && lexer_tokens_touch(lexer) &&
                                lexer->previous.start == left->span.start && first == '!';
    return !touches_number || refuse_unequal(parser, left);
}

__attribute__((cold)) static bool refuse_congruence(Parser *parser, const Node *left,
                                                    const Node *right) {
    const char *sign = right->join == JOIN_EQUAL ? "==" : "!=";
    const char *side = QUOTE_NODE(parser, left), *reduced = QUOTE_NODE(parser, right);
    parser_fail(parser, right->span, "this `mod` would reduce only the right side of `%s`", sign);
    context_hint(parser->context, "for a congruence write `%s mod %s %s %s`, or else `%s (%s)`",
                 side, QUOTE_NODE(parser, right->children[1]), sign, reduced, sign, reduced);
    return false;
}

bool comparison_is_clear(Parser *parser, const Node *left, const Node *right) {
    const bool is_equation = right->join == JOIN_EQUAL || right->join == JOIN_UNEQUAL;
    return !is_equation || !node_is_bare(right, NODE_MOD) || left->kind == NODE_MOD ||
           refuse_congruence(parser, left, right);
}

__attribute__((cold)) static bool refuse_second_mod(Parser *parser, const Node *first) {
    const Span span = parser_token_span(parser);
    const Node *modulus = first->children[1];
    const uint32_t left_end = modulus->children[0]->span.end;
    const uint32_t right_start = modulus->children[1]->span.start;
    lexer_advance(&parser->lexer);
    if (!parse_operators(parser, LEVEL_MOD + 1))
        return false;
    const uint32_t end = parser->lexer.previous.end;
    parser_fail(parser, span, "`mod` binds loosely, so the first modulus would be `%s`",
                QUOTE_NODE(parser, modulus));
    context_hint(parser->context, "write `(%s)%s(%s)`, or else `(%s) %s`",
                 QUOTE_RANGE(parser, first->span.start, left_end),
                 QUOTE_RANGE(parser, left_end, right_start), QUOTE_RANGE(parser, right_start, end),
                 QUOTE_NODE(parser, first), QUOTE_RANGE(parser, span.start, end));
    return false;
}

bool second_mod_is_clear(Parser *parser, const Node *first) {
    const Node *modulus = first->children[1];
    const bool is_written_product =
        node_is_bare(modulus, NODE_PRODUCT) &&
        modulus->children[0]->span.end != modulus->children[1]->span.start;
    const bool has_terms = node_is_bare(modulus, NODE_SUM) || node_is_bare(modulus, NODE_XOR) ||
                           node_is_bare(modulus, NODE_BIT_OR) ||
                           node_is_bare(modulus, NODE_BIT_AND) ||
                           node_is_bare(modulus, NODE_SHIFT) || is_written_product;
    return !has_terms || refuse_second_mod(parser, first);
}

bool sequence_is_clear(Parser *parser, const Node *sequence) {
    if (!node_is_bare(sequence, NODE_MOD))
        return true;
    parser_fail(parser, sequence->span, "this `mod` would reduce the range, and not the results");
    context_hint(parser->context, "put `mod %s` before the `for`, or else write `in (%s)`",
                 QUOTE_NODE(parser, sequence->children[1]), QUOTE_NODE(parser, sequence));
    return false;
}

bool sole_item_is_clear(Parser *parser, const Node *item, NodeKind container) {
    if (!node_is_bare(item, NODE_RANGE))
        return true;
    const char *range = QUOTE_NODE(parser, item);
    if (container == NODE_SET) {
        parser_fail(parser, item->span, "a range is a list, so `{%s}` would have one member",
                    range);
        context_hint(parser->context, "write `set(%s)`, or for a set of one list `{(%s)}`", range,
                     range);
    } else {
        parser_fail(parser, item->span, "a range is a list already, so `[%s]` would have one item",
                    range);
        context_hint(parser->context, "write `%s`, or for a list of one list `[(%s)]`", range,
                     range);
    }
    return false;
}

static void append_factor(const Parser *parser, const Node *node, Text *text) {
    const bool is_whole = node->count == 0 || node->bracketed || node->kind == NODE_CALL;
    text_printf(text, is_whole ? "%s" : "(%s)", QUOTE_NODE(parser, node));
}

bool condition_is_clear(Parser *parser, const Node *condition) {
    while (condition->kind == NODE_WHERE)
        condition = condition->children[condition->count - 1];
    if (condition->kind != NODE_BIT_OR)
        return true;
    LOCAL_TEXT(remainder);
    append_factor(parser, condition->children[1], &remainder);
    text_append(&remainder, " % ");
    append_factor(parser, condition->children[0], &remainder);
    parser_fail(parser, condition->span,
                "as a condition, `|` could mean \"divides\" or a bitwise or");
    context_hint(parser->context, "write `%s == 0`, or else `%s != 0`", text_string(&remainder),
                 QUOTE_NODE(parser, condition));
    return false;
}

/* 1e9, 10^9, 2^61 or 1000000000, as the first part of a well-known prime; but not the 2 or the 100
 * of `k % 2 + 1` and `k % 100 + 1`. */
static bool starts_a_modulus(const Parser *parser, const Node *node) {
    if (node_is_bare(node, NODE_POWER)) {
        const Value base = node->children[0]->constant, exponent = node->children[1]->constant;
        return base.tag == VALUE_WORD && exponent.tag == VALUE_WORD &&
               pow((double)base.word, (double)exponent.word) >= 1000;
    }
    if (!node_is_bare(node, NODE_CONSTANT) || !value_is_integer(node->constant))
        return false;
    const char *spelling = parser->lexer.text + node->span.start;
    const size_t length = node->span.end - node->span.start;
    const bool has_exponent = memchr(spelling, 'e', length) || memchr(spelling, 'E', length);
    return value_sign(node->constant) > 0 &&
           mpz_divisible_ui_p(AS_MPZ(node->constant), has_exponent ? 1000 : 1000000000);
}

void note_tight_remainder(Parser *parser, const Node *term, const Node *next) {
    const Node *divisor = term->children[term->count - 1];
    if (!parser->tight_remainder.source && !term->bracketed && divisor->join == JOIN_REMAINDER &&
        node_is_bare(next, NODE_CONSTANT) && starts_a_modulus(parser, divisor))
        parser->tight_remainder = parser_span(parser, divisor->span.start, next->span.end);
}

void note_counted_numbers(Parser *parser, const Node *call) {
    const Node *generator = call->count == 1 ? call->children[0] : NULL;
    if (!generator || generator->kind != NODE_GENERATOR || strcmp(call->symbol->name, "count") != 0)
        return;
    const Node *item = generator->children[generator->count - 1];
    if (item->kind == NODE_MOD || item->kind == NODE_BIT_AND ||
        (item->kind == NODE_PRODUCT && item->children[item->count - 1]->join == JOIN_REMAINDER))
        parser->counted_numbers = item->span;
}

/* The first number like 3e+3, if the statement has a variable e of its own, as `[p, e]` often is. */
static Span find_doubtful_exponent(const Parser *parser) {
    const Statement *statement = parser->statement;
    const Span whole = statement->span;
    const char *const text = parser->lexer.text;
    Span found = {0};
    bool binds_e = false;
    if (!memchr(text + whole.start, 'e', whole.end - whole.start))
        return found;
    for (Lexer lexer = lexer_start(text, whole.end, whole.start); lexer.token.kind != TOKEN_END;) {
        const Token token = lexer.token;
        lexer_advance(&lexer);
        const char *letter = memchr(text + token.start, 'e', token.end - token.start);
        if (token.kind == TOKEN_NUMBER && letter && letter + 1 < text + token.end &&
            strchr("+-", letter[1]) && !found.source)
            found = parser_span(parser, token.start, token.end);
        if (!lexer_spells(&lexer, token, "e"))
            continue;
        Lexer ahead = lexer;
        if (ahead.token.kind == TOKEN_CLOSE_SQUARE)
            lexer_advance(&ahead);
        binds_e |= ahead.token.kind == TOKEN_IN || ahead.token.kind == TOKEN_ASSIGN ||
                   (statement->head && token.end <= statement->head->span.end);
    }
    return binds_e ? found : (Span){0};
}

void warn_of_misreadings(const Parser *parser) {
    const Host *host = &parser->context->host;
    if (!host->warn)
        return;
    char message[300];
    Span span = parser->tight_remainder;
    if (span.source) {
        snprintf(
            message, sizeof message,
            "`%%` binds tightly, so it takes only the first term of this; `mod %s` was probably "
            "meant",
            QUOTE_RANGE(parser, span.start, span.end));
        host->warn(host->state, span, message);
    }
    span = parser->counted_numbers;
    if (span.source) {
        snprintf(message, sizeof message,
                 "count takes in every number, 0 too; `%s != 0` was probably meant",
                 QUOTE_RANGE(parser, span.start, span.end));
        host->warn(host->state, span, message);
    }
    span = find_doubtful_exponent(parser);
    if (span.source) {
        const char *number = QUOTE_RANGE(parser, span.start, span.end);
        const int digits = (int)strcspn(number, "e");
        snprintf(message, sizeof message,
                 "`%s` is one number, with a power of ten; for the variable write `%.*s*%s`",
                 number, digits, number, number + digits);
        host->warn(host->state, span, message);
    }
}

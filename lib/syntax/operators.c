/* Prefix and infix operators, by precedence climbing. */
#include "syntax/grammar.h"

typedef struct {
    Level level;
    NodeKind kind;
    Join join;
} Operator;

static const Operator operators[TOKEN_KINDS] = {
    [TOKEN_OR] = {LEVEL_OR, NODE_OR, JOIN_NONE},
    [TOKEN_AND] = {LEVEL_AND, NODE_AND, JOIN_NONE},
    [TOKEN_OPEN_MOD] = {LEVEL_CONGRUENCE, NODE_MOD, JOIN_NONE},
    [TOKEN_EQUAL] = {LEVEL_COMPARE, NODE_COMPARE, JOIN_EQUAL},
    [TOKEN_UNEQUAL] = {LEVEL_COMPARE, NODE_COMPARE, JOIN_UNEQUAL},
    [TOKEN_LESS] = {LEVEL_COMPARE, NODE_COMPARE, JOIN_LESS},
    [TOKEN_LESS_EQUAL] = {LEVEL_COMPARE, NODE_COMPARE, JOIN_LESS_EQUAL},
    [TOKEN_GREATER] = {LEVEL_COMPARE, NODE_COMPARE, JOIN_GREATER},
    [TOKEN_GREATER_EQUAL] = {LEVEL_COMPARE, NODE_COMPARE, JOIN_GREATER_EQUAL},
    [TOKEN_IN] = {LEVEL_COMPARE, NODE_COMPARE, JOIN_IN},
    [TOKEN_NOT_IN] = {LEVEL_COMPARE, NODE_COMPARE, JOIN_NOT_IN},
    [TOKEN_MOD] = {LEVEL_MOD, NODE_MOD, JOIN_NONE},
    [TOKEN_RANGE] = {LEVEL_RANGE, NODE_RANGE, JOIN_NONE},
    [TOKEN_BIT_OR] = {LEVEL_BIT_OR, NODE_BIT_OR, JOIN_NONE},
    [TOKEN_XOR] = {LEVEL_XOR, NODE_XOR, JOIN_NONE},
    [TOKEN_BIT_AND] = {LEVEL_BIT_AND, NODE_BIT_AND, JOIN_NONE},
    [TOKEN_SHIFT_LEFT] = {LEVEL_SHIFT, NODE_SHIFT, JOIN_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT] = {LEVEL_SHIFT, NODE_SHIFT, JOIN_SHIFT_RIGHT},
    [TOKEN_PLUS] = {LEVEL_SUM, NODE_SUM, JOIN_ADD},
    [TOKEN_MINUS] = {LEVEL_SUM, NODE_SUM, JOIN_SUBTRACT},
    [TOKEN_TIMES] = {LEVEL_PRODUCT, NODE_PRODUCT, JOIN_MULTIPLY},
    [TOKEN_DIVIDE] = {LEVEL_PRODUCT, NODE_PRODUCT, JOIN_DIVIDE},
    [TOKEN_FLOOR_DIVIDE] = {LEVEL_PRODUCT, NODE_PRODUCT, JOIN_FLOOR_DIVIDE},
    [TOKEN_REMAINDER] = {LEVEL_PRODUCT, NODE_PRODUCT, JOIN_REMAINDER},
    [TOKEN_POWER] = {LEVEL_POWER, NODE_POWER, JOIN_NONE},
};

/* 2n, (n+1)(n+2), k!(n-k)! */
static bool at_juxtaposition(const Parser *parser) {
    const TokenKind left = parser->lexer.previous.kind, right = parser->lexer.token.kind;
    return (right == TOKEN_NAME || right == TOKEN_OPEN_ROUND || right == TOKEN_FIELD) &&
           (left == TOKEN_NUMBER || (left >= TOKEN_SUPERSCRIPT && left <= TOKEN_CLOSE_ROUND)) &&
           lexer_tokens_touch(&parser->lexer);
}

static const Operator *next_operator(const Parser *parser) {
    return &operators[at_juxtaposition(parser) ? TOKEN_TIMES : parser->lexer.token.kind];
}

/* All the operands of one level become children of one node, however many they are. */
static Node *parse_chain(Parser *parser, Node *left, const Operator *first) {
    const uint32_t start = left->span.start;
    const size_t base = parser->pending_count;
    parser_push(parser, left);
    for (const Operator *next = first; next->level == first->level; next = next_operator(parser)) {
        if (next->join == JOIN_UNEQUAL && !unequal_is_clear(parser, left))
            return NULL;
        if (!at_juxtaposition(parser))
            lexer_advance(&parser->lexer);
        else if (!juxtaposition_is_clear(parser, start, left))
            return NULL;
        Node *right = parse_operators(parser, first->level + 1);
        if (!right)
            return NULL;
        right->join = next->join;
        if (first->level == LEVEL_COMPARE && !comparison_is_clear(parser, left, right))
            return NULL;
        if (first->level <= LEVEL_AND &&
            !(condition_is_clear(parser, left) && condition_is_clear(parser, right)))
            return NULL;
        if (first->level == LEVEL_SUM && left->kind == NODE_PRODUCT)
            note_tight_remainder(parser, left, right);
        parser_push(parser, right);
        left = right;
    }
    return parser_make(parser, first->kind, start, base);
}

static Node *parse_mod(Parser *parser, Node *left) {
    for (uint32_t count = 0; left && parser_at(parser, TOKEN_MOD); count++) {
        if (count == MAX_NESTING)
            return parser_fail_nesting(parser);
        if (count > 0 && !second_mod_is_clear(parser, left))
            return NULL;
        lexer_advance(&parser->lexer);
        Node *modulus = parse_operators(parser, LEVEL_MOD + 1);
        left = modulus ? parser_join(parser, NODE_MOD, left->span.start, left, modulus) : NULL;
    }
    return left;
}

static Node *reduce_side(Parser *parser, Node *side, Node *modulus) {
    if (node_is_bare(side, NODE_MOD))
        return parser_fail_with_hint(parser, side->span, "this has a `mod` of its own",
                                     "put it in brackets, or leave out one of the two");
    Node *reduced = parser_join(parser, NODE_MOD, side->span.start, side, modulus);
    if (reduced) {
        reduced->join = side->join;
        side->join = JOIN_NONE;
    }
    return reduced;
}

/* At `(mod`. The sides of a congruence share the modulus, so nesting would double the work. */
static Node *parse_congruence(Parser *parser, Node *left) {
    const Span opener = parser_token_span(parser);
    if (parser->in_modulus)
        return parser_fail(parser, opener, "one `(mod m)` cannot stand inside another");
    parser->in_modulus = true;
    if (!parse_items(parser, 1))
        return NULL;
    parser->in_modulus = false;
    Node *modulus = as_stored(parser->pending[--parser->pending_count]);
    if (!node_is_bare(left, NODE_COMPARE))
        return reduce_side(parser, left, modulus);
    const size_t base = parser->pending_count;
    for (uint32_t i = 0; i < left->count; i++) {
        Node *side = left->children[i];
        if (i > 0 && side->join != JOIN_EQUAL && side->join != JOIN_UNEQUAL)
            return parser_fail_with_hint(parser, opener, "a congruence takes only `==` or `!=`",
                                         "to compare residues, write `a mod m < b mod m`");
        if (!parser_keep(parser, reduce_side(parser, side, modulus)))
            return NULL;
    }
    return parser_make(parser, NODE_COMPARE, left->span.start, base);
}

/* After `..`, an `if` starts a filter, and a `{` the body of a loop. */
static bool at_bound(const Parser *parser) {
    const TokenKind kind = parser->lexer.token.kind;
    return (token_is_atom(kind) && !at_with_clause(parser)) || kind == TOKEN_OPEN_ROUND ||
           kind == TOKEN_OPEN_SQUARE || kind == TOKEN_PLUS || kind == TOKEN_MINUS ||
           kind == TOKEN_XOR;
}

static Node *parse_range(Parser *parser, Node *first) {
    Node *last = NULL, *step = NULL;
    lexer_advance(&parser->lexer);
    if (at_bound(parser))
        last = parse_operators(parser, LEVEL_RANGE + 1);
    if (parser->status == STATUS_OK && parser_accept(parser, TOKEN_BY))
        step = parse_operators(parser, LEVEL_RANGE + 1);
    if (parser->status != STATUS_OK)
        return NULL;
    const size_t base = parser->pending_count;
    parser_push(parser, first);
    parser_push(parser, last);
    parser_push(parser, step);
    return parser_make(parser, NODE_RANGE, first->span.start, base);
}

/* Passes the operator, and reads an operand that may start with another of the same kind. */
static Node *parse_nested(Parser *parser, Level least) {
    if (++parser->open_operators > MAX_NESTING)
        return parser_fail_nesting(parser);
    const Token token = parser->lexer.token;
    lexer_advance(&parser->lexer);
    Node *operand = token.kind == TOKEN_IF
                        ? parse_conditional(parser, token.start, parse_condition(parser))
                        : parse_operators(parser, least);
    parser->open_operators--;
    return operand;
}

static Node *parse_power(Parser *parser, Node *base) {
    Node *exponent = parse_nested(parser, LEVEL_SIGN);
    Node *power =
        exponent ? parser_join(parser, NODE_POWER, base->span.start, base, exponent) : NULL;
    parser->last_power = power;
    return power;
}

/* `i++` at the end of a line would otherwise add the next statement to i. */
static bool at_increment(const Parser *parser) {
    Lexer ahead = parser->lexer;
    if (!parser->setting.in_braces || ahead.previous.kind != ahead.token.kind ||
        !lexer_tokens_touch(&ahead))
        return false;
    lexer_advance(&ahead);
    return lexer_starts_line(&ahead);
}

static Node *parse_prefixed(Parser *parser, Level least) {
    const Token token = parser->lexer.token;
    if (token.kind == TOKEN_IF)
        return parse_nested(parser, LEVEL_OR);
    if (least == LEVEL_OR && at_lambda(parser))
        return parse_lambda(parser);
    const bool logical = token.kind == TOKEN_NOT && least <= LEVEL_NOT;
    if (!logical && token.kind != TOKEN_MINUS && token.kind != TOKEN_PLUS)
        return parse_operand(parser);
    if (!logical && at_increment(parser)) {
        lexer_advance(&parser->lexer);
        return parser_fail_token(parser, "a value");
    }
    Node *operand = parse_nested(parser, logical ? LEVEL_NOT : LEVEL_SIGN);
    if (!operand || (logical && !condition_is_clear(parser, operand)))
        return NULL;
    if (token.kind == TOKEN_PLUS) {
        operand->span.start = token.start;
        return operand;
    }
    const Value constant = operand->constant;
    if (!logical && constant.tag == VALUE_WORD && constant.word != INT64_MIN)
        return parser_constant(parser, token.start, value_word(-constant.word));
    return parser_join(parser, logical ? NODE_NOT : NODE_NEGATE, token.start, operand, NULL);
}

Node *parse_operators(Parser *parser, Level least) {
    if (stack_is_low(&parser->stack))
        return parser_descend(parser, parse_operators, least);
    Node *left = parse_prefixed(parser, least);
    /* Each node is looser than the one before, which rules out `1..2..3` and `1.. * 2`. */
    for (Level limit = LEVEL_POWER + 1; left;) {
        const Operator *next = next_operator(parser);
        if (next->level < least)
            break;
        if (next->level >= limit)
            return parser_fail_token(parser, limit == LEVEL_CONGRUENCE ? "the end after `(mod m)`"
                                                                       : "the end of the range");
        limit = next->level;
        left = limit == LEVEL_POWER        ? parse_power(parser, left)
               : limit == LEVEL_RANGE      ? parse_range(parser, left)
               : limit == LEVEL_CONGRUENCE ? parse_congruence(parser, left)
               : limit == LEVEL_MOD        ? parse_mod(parser, left)
                                           : parse_chain(parser, left, next);
    }
    return left;
}

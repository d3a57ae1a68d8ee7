/* Groups, lists, sets and maps. */
#include "syntax/grammar.h"

/* `for a in A, b in B` would otherwise pass for a second argument. */
static bool continues_generator(Lexer ahead) {
    if (ahead.token.kind != TOKEN_NAME)
        return false;
    lexer_advance(&ahead);
    return ahead.token.kind == TOKEN_IN;
}

/* An item of a set, or a pair of a map. */
static Node *parse_member(Parser *parser) {
    Node *item = parse_wheres(parser, parse_operators(parser, LEVEL_OR));
    if (item && parser_accept(parser, TOKEN_COLON)) {
        Node *value = parse_wheres(parser, parse_operators(parser, LEVEL_OR));
        item = value ? parser_join(parser, NODE_PAIR, item->span.start, item, value) : NULL;
    }
    return parse_generator(parser, item);
}

bool parse_items(Parser *parser, size_t most) {
    const Token outer = parser->opener;
    if (++parser->open_brackets > MAX_NESTING)
        return parser_fail_nesting(parser);
    parser->opener = parser->lexer.token;
    const bool square = parser_at(parser, TOKEN_OPEN_SQUARE);
    const bool curly = parser_at(parser, TOKEN_OPEN_BRACE), round = !square && !curly;
    const TokenKind closer = round    ? TOKEN_CLOSE_ROUND
                             : square ? TOKEN_CLOSE_SQUARE
                                      : TOKEN_CLOSE_BRACE;
    lexer_advance(&parser->lexer);
    for (size_t count = 0; !parser_at(parser, closer) || most == 1 || (round && count > 0);) {
        Node *item = curly ? parse_member(parser) : parse_expression(parser);
        if (!parser_keep(parser, item))
            return false;
        if (++count == most || !parser_accept(parser, TOKEN_COMMA))
            break;
        if (bare_generator(item) && continues_generator(parser->lexer))
            return parser_fail(parser, parser_token_span(parser),
                               "each loop needs its own `for`, with no comma before it");
    }
    if (!parser_accept(parser, closer))
        return parser_fail_token(parser, round ? "`)`" : square ? "`]`" : "`}`");
    parser->opener = outer;
    parser->open_brackets--;
    return true;
}

/* A generator in round or square brackets is a list. */
static Node *enclose(Parser *parser, uint32_t start) {
    Node *node = parser->pending[--parser->pending_count];
    Node *generator = bare_generator(node);
    if (generator) {
        generator->bracketed = true;
        generator->in_round_brackets = parser->lexer.previous.kind == TOKEN_CLOSE_ROUND;
    }
    node->bracketed = true;
    node->span = parser_span(parser, start, parser->lexer.previous.end);
    return node;
}

Node *parse_group(Parser *parser) {
    const uint32_t start = parser->lexer.token.start;
    return parse_items(parser, 1) ? enclose(parser, start) : NULL;
}

static bool push_contents(Parser *parser, NodeKind container) {
    const size_t base = parser->pending_count;
    if (!parse_items(parser, SIZE_MAX))
        return false;
    if (parser->pending_count - base == 1)
        return sole_item_is_clear(parser, parser->pending[base], container);
    for (size_t i = base; i < parser->pending_count; i++) {
        if (bare_generator(parser->pending[i]))
            return parser_fail(parser, parser->pending[i]->span,
                               "a generator among other items needs brackets of its own");
    }
    return true;
}

Node *parse_list(Parser *parser) {
    const uint32_t start = parser->lexer.token.start;
    const size_t base = parser->pending_count;
    if (!push_contents(parser, NODE_LIST))
        return NULL;
    return parser->pending_count > base && bare_generator(parser->pending[base])
               ? enclose(parser, start)
               : parser_make(parser, NODE_LIST, start, base);
}

static bool accept_empty_map(Parser *parser) {
    Lexer ahead = parser->lexer;
    lexer_advance(&ahead);
    if (ahead.token.kind != TOKEN_COLON)
        return false;
    lexer_advance(&ahead);
    if (ahead.token.kind != TOKEN_CLOSE_BRACE)
        return false;
    parser->lexer = ahead;
    lexer_advance(&parser->lexer);
    return true;
}

static bool gives_pairs(Node *member) {
    const Node *generator = bare_generator(member);
    return (generator ? generator->children[generator->count - 1] : member)->kind == NODE_PAIR;
}

Node *parse_set_or_map(Parser *parser) {
    const uint32_t start = parser->lexer.token.start;
    const size_t base = parser->pending_count;
    if (accept_empty_map(parser))
        return parser_leaf(parser, NODE_MAP, start);
    if (!push_contents(parser, NODE_SET))
        return NULL;
    const bool is_map = parser->pending_count > base && gives_pairs(parser->pending[base]);
    for (size_t i = base + 1; i < parser->pending_count; i++) {
        if (gives_pairs(parser->pending[i]) != is_map)
            return parser_fail_with_hint(parser, parser->pending[i]->span,
                                         "either every item in braces has a key, or none has",
                                         "a set is `{1, 2}`, and a map is `{1: 10, 2: 20}`");
    }
    return parser_make(parser, is_map ? NODE_MAP : NODE_SET, start, base);
}

/* `if`, `where` and `for`. */
#include "syntax/grammar.h"

/* An `if` cannot end before its `else`, so the word may start a line. */
static bool expect_word(Parser *parser, TokenKind word, const char *spelling) {
    Lexer ahead = parser->lexer;
    while (ahead.token.kind == TOKEN_NEWLINE)
        lexer_advance(&ahead);
    if (ahead.token.kind != word) {
        parser_fail_token(parser, spelling);
        parser->unfinished = ahead.token.kind == TOKEN_END;
        return false;
    }
    parser->lexer = ahead;
    lexer_advance(&parser->lexer);
    return true;
}

static bool push_operators(Parser *parser) {
    Node *node = parse_operators(parser, LEVEL_OR);
    parser_push(parser, node);
    return node;
}

Node *parse_conditional(Parser *parser) {
    const uint32_t start = parser->lexer.previous.start;
    const size_t base = parser->pending_count;
    const bool whole = push_operators(parser) && expect_word(parser, TOKEN_THEN, "`then`") &&
                       push_operators(parser) && expect_word(parser, TOKEN_ELSE, "`else`") &&
                       push_operators(parser);
    return whole ? parser_make(parser, NODE_IF, start, base) : NULL;
}

/* A comma goes on with the bindings only before `name =`. */
static bool accept_binding_comma(Parser *parser) {
    if (!parser_at(parser, TOKEN_COMMA))
        return false;
    Lexer ahead = parser->lexer;
    do
        lexer_advance(&ahead);
    while (ahead.token.kind == TOKEN_NEWLINE);
    if (ahead.token.kind == TOKEN_END && ahead.brackets == 0) {
        parser->lexer = ahead; /* the statement is unfinished */
        return true;
    }
    const Lexer at_name = ahead;
    lexer_advance(&ahead);
    if (at_name.token.kind != TOKEN_NAME || ahead.token.kind != TOKEN_ASSIGN)
        return false;
    parser->lexer = at_name;
    return true;
}

/* After `where`. The place for the body is left empty, for `cover`. */
static Node *parse_bindings(Parser *parser) {
    const size_t base = parser->pending_count;
    do {
        if (!parser_at(parser, TOKEN_NAME))
            return parser_fail_token(parser, "a name");
        const Node *name = parse_name(parser);
        if (!parser_accept(parser, TOKEN_ASSIGN))
            return parser_fail_token(parser, "`=`");
        Node *value = parse_operators(parser, LEVEL_OR);
        Node *binding =
            value ? parser_join(parser, NODE_BINDING, name->span.start, value, NULL) : NULL;
        if (!binding)
            return NULL;
        binding->symbol = name->symbol;
        parser_push(parser, binding);
    } while (accept_binding_comma(parser));
    parser_push(parser, NULL);
    return parser_make(parser, NODE_WHERE, 0, base);
}

static Node *cover(Parser *parser, const Node *bindings, Node *body) {
    const size_t base = parser->pending_count;
    for (uint32_t i = 0; i + 1 < bindings->count; i++)
        parser_push(parser, bindings->children[i]);
    parser_push(parser, body);
    Node *node = parser_make(parser, NODE_WHERE, body->span.start, base);
    if (node)
        node->span.end = bindings->span.end > body->span.end ? bindings->span.end : body->span.end;
    return node;
}

static const Node *find_non_pattern(Parser *parser, Node *pattern) {
    const size_t base = parser->pending_count;
    const Node *wrong = NULL;
    for (parser_push(parser, pattern); parser->pending_count > base && !wrong;) {
        const Node *node = parser->pending[--parser->pending_count];
        if (node->kind != NODE_LIST && node->kind != NODE_NAME)
            wrong = node;
        for (uint32_t i = node->count; i > 0; i--)
            parser_push(parser, node->children[i - 1]);
    }
    parser->pending_count = base;
    return wrong;
}

/* After `for`. */
static Node *parse_loop(Parser *parser) {
    const uint32_t start = parser->lexer.previous.start;
    if (!parser_at(parser, TOKEN_NAME) && !parser_at(parser, TOKEN_OPEN_SQUARE))
        return parser_fail_token(parser, "a name, or names in square brackets");
    Node *pattern = parse_operand(parser);
    if (!pattern)
        return NULL;
    const Node *wrong = find_non_pattern(parser, pattern);
    if (wrong)
        return parser_fail(parser, wrong->span, "`for` takes a name, or a list of names to unpack");
    if (!parser_accept(parser, TOKEN_IN))
        return parser_fail_token(parser, "`in`");
    Node *sequence = parse_operators(parser, LEVEL_OR);
    return sequence && sequence_is_clear(parser, sequence)
               ? parser_join(parser, NODE_FOR, start, pattern, sequence)
               : NULL;
}

/* After `if`. */
static Node *parse_filter(Parser *parser) {
    const uint32_t start = parser->lexer.previous.start;
    Node *condition = parse_operators(parser, LEVEL_OR);
    return condition ? parser_join(parser, NODE_FILTER, start, condition, NULL) : NULL;
}

/* `clauses` holds the loops, filters and bindings as they were written. Bindings before the last
 * loop belong to the clause that they follow; the others cover the whole generator. */
static Node *assemble_generator(Parser *parser, Node *item, const Node *clauses) {
    uint32_t last_loop = clauses->count - 1;
    while (clauses->children[last_loop]->kind != NODE_FOR)
        last_loop--;
    const size_t base = parser->pending_count;
    for (uint32_t i = 0; i < clauses->count; i++) {
        Node *clause = clauses->children[i];
        if (clause->kind != NODE_WHERE) {
            parser_push(parser, clause);
        } else if (i < last_loop) {
            Node *owner = parser->pending[parser->pending_count - 1];
            Node *covered = cover(parser, clause, owner->children[owner->count - 1]);
            if (!covered)
                return NULL;
            owner->children[owner->count - 1] = covered;
            owner->height = (covered->height > owner->height ? covered : owner)->height + 1;
        }
    }
    /* Each clause runs inside the one before it, so it counts as a level. */
    const uint32_t levels = (uint32_t)(parser->pending_count - base);
    parser_push(parser, item);
    Node *node = parser_make(parser, NODE_GENERATOR, item->span.start, base);
    if (node)
        node->height += levels;
    for (uint32_t i = last_loop; node && i < clauses->count; i++) {
        if (clauses->children[i]->kind == NODE_WHERE)
            node = cover(parser, clauses->children[i], node);
    }
    return node;
}

static Node *parse_generator(Parser *parser, Node *item) {
    const size_t base = parser->pending_count;
    for (;;) {
        if (parser->pending_count - base > MAX_NESTING)
            return parser_fail_nesting(parser);
        Node *clause;
        if (parser_accept(parser, TOKEN_FOR))
            clause = parse_loop(parser);
        else if (parser_accept(parser, TOKEN_IF))
            clause = parse_filter(parser);
        else if (parser_accept(parser, TOKEN_WHERE))
            clause = parse_bindings(parser);
        else
            break;
        if (!clause)
            return NULL;
        parser_push(parser, clause);
    }
    const Node *clauses = parser_make(parser, NODE_LIST, item->span.start, base);
    return clauses ? assemble_generator(parser, item, clauses) : NULL;
}

Node *parse_expression(Parser *parser) {
    Node *node = parse_operators(parser, LEVEL_OR);
    for (uint32_t count = 0; node && parser_accept(parser, TOKEN_WHERE); count++) {
        const Node *bindings =
            count < MAX_NESTING ? parse_bindings(parser) : parser_fail_nesting(parser);
        node = bindings ? cover(parser, bindings, node) : NULL;
    }
    return node && parser_at(parser, TOKEN_FOR) ? parse_generator(parser, node) : node;
}

Node *bare_generator(Node *node) {
    while (node_is_bare(node, NODE_WHERE))
        node = node->children[node->count - 1];
    return node_is_bare(node, NODE_GENERATOR) ? node : NULL;
}

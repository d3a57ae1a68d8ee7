/* `if`, `->`, `where`, `for` and `with`. */
#include "syntax/grammar.h"

/* An `if` cannot end before its `else`, so the word may start a line. */
static bool expect_word(Parser *parser, TokenKind word, const char *spelling) {
    Lexer ahead = parser->lexer;
    lexer_skip_newlines(&ahead);
    if (ahead.token.kind != word) {
        parser_fail_token(parser, spelling);
        parser->unfinished |= ahead.token.kind == TOKEN_END;
        return false;
    }
    parser->lexer = ahead;
    lexer_advance(&parser->lexer);
    return true;
}

Node *parse_condition(Parser *parser) {
    Node *condition = parse_operators(parser, LEVEL_OR);
    return condition && condition_is_clear(parser, condition) ? condition : NULL;
}

Node *parse_conditional(Parser *parser, uint32_t start, Node *condition) {
    const size_t base = parser->pending_count;
    const bool whole = parser_keep(parser, condition) &&
                       expect_word(parser, TOKEN_THEN, "`then`") &&
                       parser_keep(parser, parse_operators(parser, LEVEL_OR)) &&
                       expect_word(parser, TOKEN_ELSE, "`else`") &&
                       parser_keep(parser, parse_operators(parser, LEVEL_OR));
    return whole ? parser_make(parser, NODE_IF, start, base) : NULL;
}

bool at_lambda(const Parser *parser) {
    if (!parser_at(parser, TOKEN_NAME) && !parser_at(parser, TOKEN_OPEN_ROUND))
        return false;
    Lexer ahead = parser->lexer;
    if (ahead.token.kind == TOKEN_OPEN_ROUND) {
        do {
            lexer_advance(&ahead);
            if (ahead.token.kind == TOKEN_NAME)
                lexer_advance(&ahead);
        } while (ahead.token.kind == TOKEN_COMMA && ahead.previous.kind == TOKEN_NAME);
        if (ahead.token.kind != TOKEN_CLOSE_ROUND || ahead.previous.kind == TOKEN_COMMA)
            return false;
    }
    lexer_advance(&ahead);
    return ahead.token.kind == TOKEN_ARROW;
}

static bool push_parameter(Parser *parser, size_t base) {
    if (parser->pending_count - base == MAX_NESTING)
        return parser_fail_nesting(parser);
    Node *name = parse_name(parser);
    for (size_t i = base; i < parser->pending_count && !node_is_blank(parser, name); i++) {
        if (parser->pending[i]->symbol == name->symbol)
            return parser_fail(parser, name->span, "two parameters are named `%s`",
                               QUOTE_NODE(parser, name));
    }
    return parser_keep(parser, name);
}

Node *parse_lambda(Parser *parser) {
    if (++parser->open_operators > MAX_NESTING)
        return parser_fail_nesting(parser);
    const uint32_t start = parser->lexer.token.start;
    const size_t base = parser->pending_count;
    while (!parser_accept(parser, TOKEN_ARROW)) {
        if (!parser_at(parser, TOKEN_NAME))
            lexer_advance(&parser->lexer);
        else if (!push_parameter(parser, base))
            return NULL;
    }
    if (!parser_keep(parser, parse_operators(parser, LEVEL_OR)))
        return NULL;
    parser->open_operators--;
    return parser_make(parser, NODE_LAMBDA, start, base);
}

/* A name or a list of names, and then `=`. */
static bool starts_binding(Lexer ahead) {
    const uint32_t outside = ahead.brackets - 1;
    if (ahead.token.kind == TOKEN_OPEN_SQUARE) {
        while (ahead.brackets > outside) {
            lexer_advance(&ahead);
            const TokenKind kind = ahead.token.kind;
            if (kind != TOKEN_NAME && kind != TOKEN_COMMA && kind != TOKEN_OPEN_SQUARE &&
                kind != TOKEN_CLOSE_SQUARE)
                return false;
        }
    } else if (ahead.token.kind != TOKEN_NAME) {
        return false;
    }
    lexer_advance(&ahead);
    return ahead.token.kind == TOKEN_ASSIGN;
}

bool at_with_clause(const Parser *parser) {
    if (!parser_at_word(parser, "with"))
        return false;
    Lexer ahead = parser->lexer;
    lexer_pass_keyword(&ahead);
    return starts_binding(ahead);
}

/* A comma goes on with the bindings only before another binding. */
static bool accept_binding_comma(Parser *parser) {
    if (!parser_at(parser, TOKEN_COMMA))
        return false;
    Lexer ahead = parser->lexer;
    lexer_advance(&ahead);
    lexer_skip_newlines(&ahead);
    const bool unfinished = ahead.token.kind == TOKEN_END && ahead.brackets == 0;
    if (!unfinished && !starts_binding(ahead))
        return false;
    parser->lexer = ahead;
    return true;
}

static Node *parse_names(Parser *parser, const char *word) {
    if (!parser_at(parser, TOKEN_NAME) && !parser_at(parser, TOKEN_OPEN_SQUARE))
        return parser_fail_token(parser, "a name, or names in square brackets");
    Node *pattern = parse_operand(parser);
    return pattern && accept_names(parser, pattern, word) ? pattern : NULL;
}

/* After `word`, which is `where` or `with`. */
static bool push_bindings(Parser *parser, const char *word) {
    do {
        Node *names = parse_names(parser, word);
        if (!names)
            return false;
        if (!parser_accept(parser, TOKEN_ASSIGN))
            return parser_fail_token(parser, "`=`");
        Node *value = parse_operators(parser, LEVEL_OR);
        Node *list = names->kind == NODE_LIST ? names : NULL;
        Node *binding =
            value ? parser_join(parser, NODE_BINDING, names->span.start, value, list) : NULL;
        if (!binding)
            return false;
        binding->symbol = names->symbol;
        parser_push(parser, binding);
    } while (accept_binding_comma(parser));
    return true;
}

/* After `where`. The place for the body is left empty, for `cover`. */
static Node *parse_bindings(Parser *parser) {
    const uint32_t start = parser->lexer.previous.start;
    const size_t base = parser->pending_count;
    if (!push_bindings(parser, "where"))
        return NULL;
    parser_push(parser, NULL);
    return parser_make(parser, NODE_WHERE, start, base);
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

/* After `for`. */
static Node *parse_loop(Parser *parser) {
    const uint32_t start = parser->lexer.previous.start;
    Node *pattern = parse_names(parser, "for");
    if (!pattern)
        return NULL;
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
    Node *condition = parse_condition(parser);
    return condition ? parser_join(parser, NODE_FILTER, start, condition, NULL) : NULL;
}

/* At `for`. Gives a list of the loops, filters and bindings as they were written. */
static const Node *parse_clauses(Parser *parser) {
    const uint32_t start = parser->lexer.token.start;
    const size_t base = parser->pending_count;
    for (bool sound = true; sound;) {
        if (parser->pending_count - base > MAX_NESTING)
            return parser_fail_nesting(parser);
        if (parser_accept(parser, TOKEN_FOR)) {
            sound = parser_keep(parser, parse_loop(parser));
        } else if (parser_accept(parser, TOKEN_IF)) {
            sound = parser_keep(parser, parse_filter(parser));
        } else if (parser_accept(parser, TOKEN_WHERE)) {
            sound = parser_keep(parser, parse_bindings(parser));
        } else if (parser_at_word(parser, "with")) {
            lexer_pass_keyword(&parser->lexer);
            sound = push_bindings(parser, "with");
        } else {
            return parser_make(parser, NODE_LIST, start, base);
        }
    }
    return NULL;
}

static uint32_t find_last_loop(const Node *clauses) {
    uint32_t last = clauses->count - 1;
    while (clauses->children[last]->kind != NODE_FOR)
        last--;
    return last;
}

/* A `where` before the last loop belongs to the clause that it follows. Later ones are left out. */
static bool push_clauses(Parser *parser, const Node *clauses) {
    const uint32_t last_loop = find_last_loop(clauses);
    for (uint32_t i = 0; i < clauses->count; i++) {
        Node *clause = clauses->children[i];
        if (clause->kind != NODE_WHERE) {
            parser_push(parser, clause);
        } else if (i < last_loop) {
            Node *owner = parser->pending[parser->pending_count - 1];
            Node **value = &owner->children[owner->kind == NODE_FOR ? 1 : 0];
            Node *covered = cover(parser, clause, *value);
            if (!covered)
                return false;
            *value = covered;
            owner->height = (covered->height > owner->height ? covered : owner)->height + 1;
        }
    }
    return true;
}

bool parse_loop_clauses(Parser *parser) {
    const Node *clauses = parse_clauses(parser);
    if (!clauses)
        return false;
    for (uint32_t i = find_last_loop(clauses); i < clauses->count; i++) {
        if (clauses->children[i]->kind == NODE_WHERE)
            return parser_fail_with_hint(
                parser, clauses->children[i]->span, "a `where` cannot cover a loop statement",
                "assign the name before the loop, or write `with` for a value on each turn");
    }
    return push_clauses(parser, clauses);
}

Node *parse_generator(Parser *parser, Node *item) {
    if (!item || !parser_at(parser, TOKEN_FOR))
        return item;
    const size_t base = parser->pending_count;
    const Node *clauses = parse_clauses(parser);
    if (!clauses || !push_clauses(parser, clauses))
        return NULL;
    /* Each clause runs inside the one before it, so it counts as a level. */
    const uint32_t levels = (uint32_t)(parser->pending_count - base);
    parser_push(parser, item);
    Node *node = parser_make(parser, NODE_GENERATOR, item->span.start, base);
    if (node)
        node->height += levels;
    for (uint32_t i = find_last_loop(clauses); node && i < clauses->count; i++) {
        if (clauses->children[i]->kind == NODE_WHERE)
            node = cover(parser, clauses->children[i], node);
    }
    return node;
}

Node *parse_wheres(Parser *parser, Node *node) {
    for (uint32_t count = 0; node && parser_accept(parser, TOKEN_WHERE); count++) {
        const Node *bindings =
            count < MAX_NESTING ? parse_bindings(parser) : parser_fail_nesting(parser);
        node = bindings ? cover(parser, bindings, node) : NULL;
    }
    return node;
}

Node *parse_expression(Parser *parser) {
    return parse_generator(parser, parse_wheres(parser, parse_operators(parser, LEVEL_OR)));
}

Node *bare_generator(Node *node) {
    while (node_is_bare(node, NODE_WHERE))
        node = node->children[node->count - 1];
    return node_is_bare(node, NODE_GENERATOR) ? node : NULL;
}

Node *as_stored(Node *node) {
    Node *generator = node ? bare_generator(node) : NULL;
    if (generator)
        generator->bracketed = true;
    return node;
}

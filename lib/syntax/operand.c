/* Literals, names, calls, brackets and postfix operators. */
#include "syntax/grammar.h"
#include "syntax/literal.h"

enum {
    /* Each level of brackets may hold a few operators. */
    MAX_HEIGHT = 4 * MAX_NESTING,
    /* A literal with a larger exponent becomes a product with a power of ten. */
    MAX_BUILT_SCALE = 1000,
    MAX_FIELD = 1000000000,
};

void parser_push(Parser *parser, Node *child) {
    parser->pending = memory_reserve(parser->pending, &parser->pending_capacity,
                                     parser->pending_count + 1, sizeof *parser->pending);
    parser->pending[parser->pending_count++] = child;
}

Node *parser_make(Parser *parser, NodeKind kind, uint32_t start, size_t base) {
    Node *node = statement_add_node(parser->statement, parser->pending_count - base);
    node->kind = kind;
    node->count = (uint32_t)(parser->pending_count - base);
    node->span = parser_span(parser, start, parser->lexer.previous.end);
    for (uint32_t i = 0; i < node->count; i++) {
        Node *child = node->children[i] = parser->pending[base + i];
        if (child && child->height > node->height)
            node->height = child->height;
    }
    parser->pending_count = base;
    return ++node->height <= MAX_HEIGHT ? node : parser_fail_nesting(parser);
}

Node *parser_join(Parser *parser, NodeKind kind, uint32_t start, Node *first, Node *second) {
    const size_t base = parser->pending_count;
    parser_push(parser, first);
    if (second)
        parser_push(parser, second);
    return parser_make(parser, kind, start, base);
}

static Node *make_leaf(Parser *parser, NodeKind kind, uint32_t start) {
    Node *node = statement_add_node(parser->statement, 0);
    node->kind = kind;
    node->height = 1;
    node->span = parser_span(parser, start, parser->lexer.previous.end);
    return node;
}

Node *parser_constant(Parser *parser, uint32_t start, Value value) {
    Node *node = make_leaf(parser, NODE_CONSTANT, start);
    node->constant = statement_keep(parser->statement, value);
    return node;
}

static Token take_token(Parser *parser) {
    lexer_advance(&parser->lexer);
    return parser->lexer.previous;
}

static Node *make_scaled(Parser *parser, uint32_t start, Literal *literal) {
    Node *ten = parser_constant(parser, start, value_word(10));
    Node *exponent = parser_constant(parser, start, value_take(&literal->exponent));
    Node *node = parser_join(parser, NODE_POWER, start, ten, exponent);
    if (literal->significand.tag != VALUE_WORD || literal->significand.word != 1) {
        node->join = JOIN_MULTIPLY;
        node = parser_join(parser, NODE_PRODUCT, start,
                           parser_constant(parser, start, value_take(&literal->significand)), node);
    }
    node->bracketed = true;
    return node;
}

/* The common case, quickly: up to 19 ASCII digits that fit. */
static bool read_word(const char *start, const char *end, int64_t *word) {
    if (start == end || end - start > 19)
        return false;
    uint64_t value = 0;
    for (; start < end; start++) {
        const unsigned digit = (unsigned)(*start - '0');
        if (digit > 9)
            return false;
        value = 10 * value + digit;
    }
    *word = (int64_t)value;
    return value <= INT64_MAX;
}

static Node *parse_number(Parser *parser) {
    const Token token = take_token(parser);
    const char *start = parser->lexer.text + token.start, *end = parser->lexer.text + token.end;
    int64_t word;
    if (read_word(start, end, &word))
        return parser_constant(parser, token.start, value_word(word));
    SCOPED(literal_clear) Literal literal = literal_read(start, end);
    const double scale = literal_scale(&literal);
    return scale <= MAX_BUILT_SCALE && scale < parser->context->limits.digits
               ? parser_constant(parser, token.start, literal_value(&literal))
               : make_scaled(parser, token.start, &literal);
}

static Node *parse_text(Parser *parser) {
    const Token token = take_token(parser);
    const char *at = parser->lexer.text + token.start, *end = parser->lexer.text + token.end;
    LOCAL_TEXT(text);
    for (Character character; at < end; at += character.size) {
        character = character_read(at, end);
        if (character.code >= 0x80)
            text_append_bytes(&text, at, character.size);
        else if (character.code != '"')
            *text_extend(&text, 1) = (char)character.code;
    }
    return parser_constant(parser, token.start, value_text(text_string(&text), text.length));
}

static Node *parse_field(Parser *parser) {
    const Token token = take_token(parser);
    const char *start = parser->lexer.text + token.start, *end = parser->lexer.text + token.end;
    SCOPED(literal_clear)
    Literal number = literal_read(start + character_read(start, end).size, end);
    Node *node = make_leaf(parser, NODE_FIELD, token.start);
    if (number.significand.tag != VALUE_WORD || number.significand.word > MAX_FIELD)
        return parser_fail(parser, node->span, "no row has so many fields");
    node->slot = (uint32_t)number.significand.word;
    parser->statement->mentions_fields = true;
    return node;
}

static Symbol *intern(Parser *parser, const char *name) {
    return symbol_intern(parser->symbols, name, strlen(name));
}

Node *parse_name(Parser *parser) {
    text_truncate(&parser->name, 0);
    lexer_spell_name(&parser->lexer, &parser->name);
    const char *name = text_string(&parser->name);
    Node *node = make_leaf(parser, NODE_NAME, take_token(parser).start);
    node->symbol = intern(parser, strcmp(name, "_") == 0 ? "ans" : name);
    return node;
}

/* `for a in A, b in B` would otherwise pass for a second argument. */
static bool continues_generator(Lexer ahead) {
    if (ahead.token.kind != TOKEN_NAME)
        return false;
    lexer_advance(&ahead);
    return ahead.token.kind == TOKEN_IN;
}

/* Pushes what is between a pair of brackets: `most` items at most. */
static bool push_items(Parser *parser, size_t most) {
    const Token outer = parser->opener;
    if (parser->lexer.brackets > MAX_NESTING)
        return parser_fail_nesting(parser);
    parser->opener = take_token(parser);
    const bool round = parser->opener.kind == TOKEN_OPEN_ROUND;
    const TokenKind closer = round ? TOKEN_CLOSE_ROUND : TOKEN_CLOSE_SQUARE;
    for (size_t count = 0; !parser_at(parser, closer) || most == 1 || (round && count > 0);) {
        Node *item = parse_expression(parser);
        if (!item)
            return false;
        parser_push(parser, item);
        if (++count == most || !parser_accept(parser, TOKEN_COMMA))
            break;
        if (bare_generator(item) && continues_generator(parser->lexer))
            return parser_fail(parser, parser_token_span(parser),
                               "each loop needs its own `for`, with no comma before it");
    }
    if (!parser_accept(parser, closer))
        return parser_fail_token(parser, round ? "`)`" : "`]`");
    parser->opener = outer;
    return true;
}

/* A generator in brackets of either kind is a list. */
static Node *enclose(Parser *parser, uint32_t start) {
    Node *node = parser->pending[--parser->pending_count];
    Node *generator = bare_generator(node);
    if (generator)
        generator->bracketed = true;
    node->bracketed = true;
    node->span = parser_span(parser, start, parser->lexer.previous.end);
    return node;
}

static Node *parse_list(Parser *parser) {
    const uint32_t start = parser->lexer.token.start;
    const size_t base = parser->pending_count;
    if (!push_items(parser, SIZE_MAX))
        return NULL;
    for (size_t i = base; i < parser->pending_count; i++) {
        if (!bare_generator(parser->pending[i]))
            continue;
        if (parser->pending_count - base == 1)
            return enclose(parser, start);
        return parser_fail(parser, parser->pending[i]->span,
                           "a generator among other items needs brackets of its own");
    }
    if (parser->pending_count - base == 1 && !sole_item_is_clear(parser, parser->pending[base]))
        return NULL;
    return parser_make(parser, NODE_LIST, start, base);
}

static Node *parse_call(Parser *parser, Symbol *function, uint32_t start) {
    const size_t base = parser->pending_count;
    Node *call = push_items(parser, SIZE_MAX) ? parser_make(parser, NODE_CALL, start, base) : NULL;
    if (call)
        call->symbol = function;
    return call;
}

static Node *parse_primary(Parser *parser) {
    const uint32_t start = parser->lexer.token.start;
    switch (parser->lexer.token.kind) {
    case TOKEN_NUMBER:
        return parse_number(parser);
    case TOKEN_TEXT:
        return parse_text(parser);
    case TOKEN_FIELD:
        return parse_field(parser);
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return parser_constant(parser, start, value_truth(take_token(parser).kind == TOKEN_TRUE));
    case TOKEN_NAME: {
        Node *name = parse_name(parser);
        return parser_at(parser, TOKEN_OPEN_ROUND) ? parse_call(parser, name->symbol, start) : name;
    }
    case TOKEN_XOR:
        take_token(parser);
        return parser_at(parser, TOKEN_OPEN_ROUND)
                   ? parse_call(parser, intern(parser, "xor"), start)
                   : parser_fail(parser, parser_span(parser, start, parser->lexer.previous.end),
                                 "`xor` needs a value on each side, or arguments in brackets");
    case TOKEN_OPEN_ROUND:
        return push_items(parser, 1) ? enclose(parser, start) : NULL;
    case TOKEN_OPEN_SQUARE:
        return parse_list(parser);
    default:
        return parser_fail_token(parser, "a value");
    }
}

static Node *parse_factorial(Parser *parser, Node *operand) {
    const bool single = take_token(parser).kind == TOKEN_FACTORIAL;
    Node *node = parser_join(parser, NODE_OPERATOR, operand->span.start, operand, NULL);
    if (node)
        node->symbol = intern(parser, single ? "factorial" : "doublefactorial");
    return node;
}

static Node *parse_index(Parser *parser, Node *sequence) {
    const size_t base = parser->pending_count;
    parser_push(parser, sequence);
    return push_items(parser, 1) ? parser_make(parser, NODE_INDEX, sequence->span.start, base)
                                 : NULL;
}

/* A superscript binds as it does in print: tighter than anything after it. */
static Node *parse_superscript(Parser *parser, Node *base) {
    if (parser->lexer.previous.kind == TOKEN_SUPERSCRIPT)
        return parser_fail(parser, parser_token_span(parser),
                           "a superscript can only be one integer: write `^(...)` for more");
    return parser_join(parser, NODE_POWER, base->span.start, base, parse_number(parser));
}

Node *parse_operand(Parser *parser) {
    Node *node = parse_primary(parser);
    for (uint32_t count = 0; node; count++) {
        if (count > MAX_NESTING)
            return parser_fail_nesting(parser);
        if (parser_at(parser, TOKEN_FACTORIAL) || parser_at(parser, TOKEN_DOUBLE_FACTORIAL))
            node = parse_factorial(parser, node);
        else if (parser_at(parser, TOKEN_OPEN_SQUARE))
            node = parse_index(parser, node);
        else if (parser_at(parser, TOKEN_SUPERSCRIPT))
            node = parse_superscript(parser, node);
        else
            break;
    }
    return node;
}

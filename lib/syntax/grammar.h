/* What the parts of the parser share. A function that fails sets `status` and returns NULL. */
#ifndef COMBI_SYNTAX_GRAMMAR_H
#define COMBI_SYNTAX_GRAMMAR_H

#include "base/stack.h"
#include "syntax/lexer.h"
#include "syntax/storage.h"

/* Loosest first. `for` and `where` are looser still, and postfix operators tighter. */
typedef enum {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_MOD,
    LEVEL_RANGE,
    LEVEL_XOR,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_SIGN,
    LEVEL_POWER,
} Level;

typedef struct {
    Context *context;
    SymbolTable *symbols;
    Statement *statement;
    Lexer lexer;
    Status status;
    bool unfinished;
    Stack stack;
    uint32_t open_operators; /* prefix operators and powers that wait for their operand */
    Token opener;            /* the innermost open bracket */
    const Node *last_power;  /* the latest one written with `^` */
    Span tight_remainder;    /* the first `% 1e9+7`, for a warning once the statement is whole */
    Text name;
    Node **pending; /* a stack of children whose parents are not yet made */
    size_t pending_count, pending_capacity;
} Parser;

/* operand.c */
void parser_push(Parser *parser, Node *child);
/* Its children are all that was pushed beyond `base`. It spans from `start` to the last token. */
Node *parser_make(Parser *parser, NodeKind kind, uint32_t start, size_t base);
/* The same, for one child, or two if `second` is not NULL. */
Node *parser_join(Parser *parser, NodeKind kind, uint32_t start, Node *first, Node *second);
/* Takes over the value. */
Node *parser_constant(Parser *parser, uint32_t start, Value value);
/* At a TOKEN_NAME. */
Node *parse_name(Parser *parser);
/* With its postfix operators. */
Node *parse_operand(Parser *parser);

/* operators.c: an expression with no bare operator looser than `least`. */
Node *parse_operators(Parser *parser, Level least);

/* clauses.c: any expression. */
Node *parse_expression(Parser *parser);
Node *parse_conditional(Parser *parser);
/* The generator that is not yet in brackets, looking through `where`; or NULL. */
Node *bare_generator(Node *node);

/* mistakes.c */
Node *parser_fail(Parser *parser, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
Node *parser_fail_nesting(Parser *parser) __attribute__((cold));
/* For the current token. `wanted` is what should be there: "a value", "`then`". */
Node *parser_fail_token(Parser *parser, const char *wanted) __attribute__((cold));

/* ambiguity.c. Each says whether the form is clear, and fails if it is not. */
bool juxtaposition_is_clear(Parser *parser, uint32_t product_start, const Node *factor);
bool unequal_is_clear(Parser *parser, const Node *left);
bool comparison_is_clear(Parser *parser, const Node *left, const Node *right);
bool second_mod_is_clear(Parser *parser, const Node *first);
bool sequence_is_clear(Parser *parser, const Node *sequence);
bool sole_item_is_clear(Parser *parser, const Node *item);
void note_tight_remainder(Parser *parser, const Node *term, const Node *next);
void warn_of_tight_remainder(const Parser *parser);

static inline bool parser_at(const Parser *parser, TokenKind kind) {
    return parser->lexer.token.kind == kind;
}

static inline bool parser_accept(Parser *parser, TokenKind kind) {
    const bool found = parser_at(parser, kind);
    if (found)
        lexer_advance(&parser->lexer);
    return found;
}

static inline Span parser_span(const Parser *parser, uint32_t start, uint32_t end) {
    return (Span){parser->statement->source, start, end};
}

static inline Span parser_token_span(const Parser *parser) {
    return parser_span(parser, parser->lexer.token.start, parser->lexer.token.end);
}

static inline bool node_is_bare(const Node *node, NodeKind kind) {
    return node->kind == kind && !node->bracketed;
}

#define QUOTE_RANGE(parser, start, end) QUOTE((parser)->lexer.text + (start), (end) - (start))
#define QUOTE_NODE(parser, node) QUOTE_RANGE(parser, (node)->span.start, (node)->span.end)

#endif

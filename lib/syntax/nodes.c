/* How the parser builds its tree, within the limits on height and stack. */
#include "syntax/grammar.h"

/* Each level of brackets may hold a few operators. */
enum { MAX_HEIGHT = 4 * MAX_NESTING };

void parser_push(Parser *parser, Node *child) {
    parser->pending = memory_reserve(parser->pending, &parser->pending_capacity,
                                     parser->pending_count + 1, sizeof *parser->pending);
    parser->pending[parser->pending_count++] = child;
}

bool parser_keep(Parser *parser, Node *child) {
    parser_push(parser, child);
    return child;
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

Node *parser_leaf(Parser *parser, NodeKind kind, uint32_t start) {
    Node *node = statement_add_node(parser->statement, 0);
    node->kind = kind;
    node->height = 1;
    node->span = parser_span(parser, start, parser->lexer.previous.end);
    return node;
}

Node *parser_constant(Parser *parser, uint32_t start, Value value) {
    Node *node = parser_leaf(parser, NODE_CONSTANT, start);
    node->constant = statement_keep(parser->statement, value);
    return node;
}

typedef struct {
    Parser *parser;
    Node *(*parse)(Parser *, Level);
    Level least;
    Node *result;
} Descent;

static Status descend(void *state) {
    Descent *descent = state;
    descent->result = descent->parse(descent->parser, descent->least);
    return descent->parser->status;
}

Node *parser_descend(Parser *parser, Node *(*parse)(Parser *, Level), Level least) {
    Descent descent = {parser, parse, least, NULL};
    parser->status = stack_extend(parser->context, &parser->stack, descend, &descent);
    return descent.result;
}

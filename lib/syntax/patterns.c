/* What stands left of `=` or `in`. It is read as an expression, and then checked here. */
#include "syntax/grammar.h"
#include "value/number.h"

#include <stdio.h>

/* The first part of nested lists that is no list and fails the test; or NULL. */
static const Node *find_misfit(Parser *parser, Node *pattern, bool (*fits)(const Node *)) {
    const size_t base = parser->pending_count;
    const Node *misfit = NULL;
    for (parser_push(parser, pattern); parser->pending_count > base && !misfit;) {
        const Node *node = parser->pending[--parser->pending_count];
        if (node->kind != NODE_LIST && !fits(node))
            misfit = node;
        for (uint32_t i = node->kind == NODE_LIST ? node->count : 0; i > 0; i--)
            parser_push(parser, node->children[i - 1]);
    }
    parser->pending_count = base;
    return misfit;
}

static bool is_name(const Node *node) {
    return node->kind == NODE_NAME;
}

bool accept_names(Parser *parser, Node *pattern, const char *word) {
    const Node *misfit = find_misfit(parser, pattern, is_name);
    return !misfit || parser_fail(parser, misfit->span,
                                  "`%s` takes a name, or a list of names to unpack", word);
}

static bool is_place(const Node *node) {
    while (node_is_bare(node, NODE_INDEX) && !node_is_bare(node->children[1], NODE_RANGE))
        node = node->children[0];
    return node_is_bare(node, NODE_NAME);
}

bool accept_target(Parser *parser, Node *target) {
    const bool is_plain = parser_at(parser, TOKEN_ASSIGN);
    const Node *misfit = is_plain           ? find_misfit(parser, target, is_place)
                         : is_place(target) ? NULL
                                            : target;
    if (!misfit)
        return true;
    if (is_plain && node_is_bare(target, NODE_CALL))
        return parser_fail_with_hint(
            parser, target->span, "a function cannot be defined in braces",
            "define it outside, or write `f = x -> ...`; an item is `L[i]`");
    if (misfit->kind == NODE_INDEX && node_is_bare(misfit->children[1], NODE_RANGE))
        return parser_fail_with_hint(parser, misfit->span, "a slice cannot be assigned",
                                     "assign its items in a loop: `for i in a..b { L[i] = ... }`");
    if (!is_plain)
        return parser_fail(parser, misfit->span, "`%s` changes a name, or an item such as `L[i]`",
                           QUOTE_RANGE(parser, parser->lexer.token.start, parser->lexer.token.end));
    return parser_fail_with_hint(
        parser, misfit->span,
        "only a name, an item, a list of those or a function can be defined with `=`",
        parser->lexer.previous.kind == TOKEN_DOUBLE_FACTORIAL ? "write `n!! == k` or `n! != k`"
                                                              : "to compare, use `==`");
}

static bool is_rational_constant(const Node *node) {
    return node->kind == NODE_CONSTANT && value_is_rational(node->constant);
}

/* A negated literal, or a quotient of two, becomes one constant. */
static void fold_pattern(Parser *parser, Node *node) {
    if (node->count == 0 || !is_rational_constant(node->children[0]))
        return;
    LOCAL_MPQ(value);
    mpq_set(value, AS_MPQ(node->children[0]->constant));
    const Node *last = node->children[node->count - 1];
    if (node->kind == NODE_NEGATE)
        mpq_neg(value, value);
    else if (node->kind == NODE_PRODUCT && node->count == 2 && last->join == JOIN_DIVIDE &&
             is_rational_constant(last) && value_sign(last->constant) != 0)
        mpq_div(value, value, AS_MPQ(last->constant));
    else
        return;
    node->kind = NODE_CONSTANT;
    node->count = 0;
    node->constant = statement_keep(parser->statement, value_take_mpq(value));
}

/* A repeated name asks for equal arguments, but each `_` stands alone. */
static void name_blank(Parser *parser, Node *blank, unsigned earlier_blanks) {
    char name[16];
    const int length = snprintf(name, sizeof name, "_ %u", earlier_blanks);
    if (earlier_blanks > 0)
        blank->symbol = symbol_intern(parser->symbols, name, (size_t)length);
}

static bool is_integer_constant(const Node *node) {
    return node->kind == NODE_CONSTANT && value_is_integer(node->constant);
}

/* If the node joins an integer and one other operand, sets `constant` and gives the other. */
static Node *split_constant(Node *node, NodeKind kind, Join join, Node **constant) {
    if (node->kind != kind || node->count != 2 || node->children[1]->join != join)
        return node;
    const bool is_last = is_integer_constant(node->children[1]);
    if (!is_last && (join == JOIN_SUBTRACT || !is_integer_constant(node->children[0])))
        return node;
    *constant = node->children[is_last];
    return node->children[!is_last];
}

/* Gives the NODE_AFFINE for cn + d, and sets `name` to its n; or else gives NULL. */
static Node *fold_affine(Parser *parser, Node *pattern, Node **name) {
    Node *factor = NULL, *added = NULL, *taken = NULL;
    Node *term = split_constant(pattern, NODE_SUM, JOIN_ADD, &added);
    if (!added)
        term = split_constant(pattern, NODE_SUM, JOIN_SUBTRACT, &taken);
    *name = split_constant(term, NODE_PRODUCT, JOIN_MULTIPLY, &factor);
    if (!is_name(*name) || (factor && value_sign(factor->constant) <= 0))
        return NULL;
    LOCAL_MPZ(offset);
    if (added)
        mpz_set(offset, AS_MPZ(added->constant));
    else if (taken)
        mpz_neg(offset, AS_MPZ(taken->constant));
    const uint32_t start = pattern->span.start;
    Node *c =
        parser_constant(parser, start, factor ? value_retain(factor->constant) : value_word(1));
    Node *d = parser_constant(parser, start, value_take_mpz(offset));
    Node *affine = parser_join(parser, NODE_AFFINE, start, c, d);
    affine->span = c->span = d->span = pattern->span;
    return affine;
}

bool accept_head(Parser *parser, Node *head) {
    unsigned blanks = 0;
    const size_t base = parser->pending_count;
    for (parser_push(parser, head); parser->pending_count > base;) {
        Node *list = parser->pending[--parser->pending_count];
        for (uint32_t i = 0; i < list->count; i++) {
            Node *pattern = list->children[i], *name = pattern;
            fold_pattern(parser, pattern);
            if (pattern->kind == NODE_LIST)
                parser_push(parser, pattern);
            if (pattern->kind == NODE_LIST || pattern->kind == NODE_CONSTANT)
                continue;
            Node *folded = is_name(pattern) ? pattern : fold_affine(parser, pattern, &name);
            if (!folded)
                return parser_fail_with_hint(
                    parser, pattern->span,
                    "a parameter must be a name, a number, a form such as `2n+1`, or a list of "
                    "those",
                    "define f(n) in terms of f(n-1); to compare, use `==`");
            if (node_is_blank(parser, name))
                name_blank(parser, name, blanks++);
            folded->symbol = name->symbol;
            list->children[i] = folded;
        }
    }
    return true;
}

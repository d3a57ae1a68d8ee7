/* Statements. */
#include "syntax/parser.h"

#include "syntax/grammar.h"
#include "value/number.h"

#include <stdio.h>

/* How much of the caller's stack may be used. Deeper input continues on the heap. */
enum { OWN_STACK_BYTES = 16 << 10 };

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

static bool accept_patterns(Parser *parser, const Node *head) {
    unsigned blanks = 0;
    for (const Node *list = head; list;) {
        for (uint32_t i = 0; i < list->count; i++) {
            Node *pattern = list->children[i];
            fold_pattern(parser, pattern);
            if (pattern->kind == NODE_LIST) {
                parser_push(parser, pattern);
            } else if (pattern->kind == NODE_NAME) {
                if (pattern->span.end - pattern->span.start == 1 &&
                    parser->lexer.text[pattern->span.start] == '_')
                    name_blank(parser, pattern, blanks++);
            } else if (pattern->kind != NODE_CONSTANT) {
                parser_fail(parser, pattern->span,
                            "a parameter must be a name, a number or a list of those");
                context_hint(parser->context,
                             "define f(n) in terms of f(n-1); to compare, use `==`");
                return false;
            }
        }
        list = parser->pending_count > 0 ? parser->pending[--parser->pending_count] : NULL;
    }
    return true;
}

/* At the `=` after `target`. */
static Node *parse_definition(Parser *parser, Node *target) {
    Statement *statement = parser->statement;
    if (node_is_bare(target, NODE_NAME)) {
        statement->kind = STATEMENT_ASSIGN;
    } else if (node_is_bare(target, NODE_CALL)) {
        if (!accept_patterns(parser, target))
            return NULL;
        statement->kind = STATEMENT_DEFINE;
        statement->head = target;
    } else {
        parser_fail(parser, target->span, "only a name or a function can be defined with `=`");
        context_hint(parser->context, "%s",
                     parser->lexer.previous.kind == TOKEN_DOUBLE_FACTORIAL
                         ? "write `n!! == k` or `n! != k`"
                         : "to compare, use `==`");
        return NULL;
    }
    statement->symbol = target->symbol;
    lexer_advance(&parser->lexer);
    Node *body = parse_expression(parser);
    Node *generator = body ? bare_generator(body) : NULL;
    if (generator)
        generator->bracketed = true;
    return body;
}

static Node *parse_body(Parser *parser) {
    const bool checks = parser_accept(parser, TOKEN_CHECK);
    parser->statement->kind = checks ? STATEMENT_CHECK : STATEMENT_PRINT;
    Node *body = parse_expression(parser);
    if (body && !checks && parser_at(parser, TOKEN_ASSIGN))
        body = parse_definition(parser, body);
    if (body && !token_ends_statement(parser->lexer.token.kind))
        return parser_fail_token(parser, "an operator");
    return body;
}

static Status read_statement(Parser *parser) {
    Statement *statement = parser->statement;
    const uint32_t start = parser->lexer.token.start;
    parser->stack.floor = (uintptr_t)__builtin_frame_address(0) - OWN_STACK_BYTES;
    statement->body = parse_body(parser);
    if (statement->body) {
        statement->span = parser_span(parser, start, parser->lexer.previous.end);
        statement->depth =
            statement->body->height + (statement->head ? statement->head->height : 0);
        warn_of_tight_remainder(parser);
    }
    stack_free(&parser->stack);
    text_free(&parser->name);
    memory_free(parser->pending);
    return parser->status;
}

/* Moves past a statement that failed. A bracket that is never closed must not swallow the rest. */
static void recover(Cursor *cursor, const Lexer *failed, size_t statement_start) {
    Lexer lexer = *failed;
    if (!cursor->unbalanced) {
        while (lexer.token.kind != TOKEN_END &&
               (!token_ends_statement(lexer.token.kind) || lexer.brackets > 0))
            lexer_advance(&lexer);
        cursor->offset = lexer.token.end;
        cursor->unbalanced = lexer.brackets > 0 && !cursor->unfinished;
    }
    if (cursor->unbalanced) {
        const size_t from =
            failed->previous.end > statement_start ? failed->previous.end : statement_start;
        const char *newline = memchr(failed->text + from, '\n', failed->length - from);
        cursor->offset = newline ? (size_t)(newline + 1 - failed->text) : failed->length;
    }
}

static Status check_source(Context *context, const Source *source) {
    if (source->length >= UINT32_MAX)
        return FAIL(context, STATUS_REFUSED, "a program cannot be longer than 4 GB");
    if (!characters_are_utf16(source->text, source->length))
        return STATUS_OK;
    context_describe(context, "the input is UTF-16, with NUL bytes");
    context_hint(context, "save it as UTF-8, or pass it through `iconv -f UTF-16 -t UTF-8`");
    context->failure.span = (Span){source, 0, 0};
    return STATUS_USAGE;
}

Status parse_statement(Context *context, SymbolTable *symbols, Cursor *cursor, Statement **out) {
    Source *source = cursor->source;
    const size_t offset = cursor->offset;
    cursor->unfinished = false;
    cursor->offset = source->length;
    if (offset == 0)
        TRY(check_source(context, source));
    Parser parser = {.context = context, .symbols = symbols};
    if (offset < source->length)
        parser.lexer = lexer_start(source->text, source->length, offset);
    while (parser_accept(&parser, TOKEN_NEWLINE) || parser_accept(&parser, TOKEN_SEMICOLON)) {
    }
    if (parser_at(&parser, TOKEN_END)) {
        *out = NULL;
        return STATUS_OK;
    }
    const size_t start = parser.lexer.token.start;
    parser.statement = statement_new(source);
    const Status status = read_statement(&parser);
    if (status == STATUS_OK) {
        cursor->offset = parser.lexer.token.end;
        *out = parser.statement;
    } else {
        cursor->unfinished = parser.unfinished;
        recover(cursor, &parser.lexer, start);
        value_release(value_object(VALUE_OBJECT, parser.statement));
    }
    return status;
}

bool source_mentions_answer(const Source *source) {
    if (source->length >= UINT32_MAX)
        return true;
    LOCAL_TEXT(name);
    for (Lexer lexer = lexer_start(source->text, source->length, 0); lexer.token.kind != TOKEN_END;
         lexer_advance(&lexer)) {
        if (lexer.token.kind != TOKEN_NAME)
            continue;
        text_truncate(&name, 0);
        lexer_spell_name(&lexer, &name);
        if (strcmp(text_string(&name), "ans") == 0 || strcmp(text_string(&name), "_") == 0)
            return true;
    }
    return false;
}

/* Statements as Python, C and Pascal write them. Each habit is known by the token that stopped the
 * parser, and by what stands around it. */
#include "builtin/foreign.h"
#include "syntax/grammar.h"

typedef struct {
    const char *message, *hint; /* NULL if the habit is not this one */
} Advice;

static bool has_word_near(const Parser *parser, const char *word) {
    const Lexer *lexer = &parser->lexer;
    return lexer_spells(lexer, lexer->previous, word) ||
           (lexer_spells(lexer, parser->first, word) &&
            (parser_at(parser, TOKEN_OPEN_BRACE) || parser_at(parser, TOKEN_COLON)));
}

static Advice on_foreign_word(const Parser *parser) {
    if (has_word_near(parser, "elif") || parser_at_word(parser, "elif"))
        return (Advice){"there is no `elif`", "write `if a { ... } else if b { ... }`"};
    if (!parser_at(parser, TOKEN_NAME) && !parser_at(parser, TOKEN_COLON))
        return (Advice){0};
    if (has_word_near(parser, "def") || has_word_near(parser, "function"))
        return (Advice){"a function is defined with `=`",
                        "write `f(n) = n^2`, or for statements `f(n) = do { ... }`"};
    if (has_word_near(parser, "lambda"))
        return (Advice){"there is no `lambda`", "write `x -> x^2`, or `(a, b) -> a + b`"};
    return (Advice){0};
}

static Advice on_method(const Parser *parser) {
    Lexer ahead = parser->lexer;
    if (!parser_at(parser, TOKEN_STRAY) || ahead.text[ahead.token.start] != '.' ||
        (ahead.previous.kind != TOKEN_NAME && ahead.previous.kind != TOKEN_CLOSE_SQUARE))
        return (Advice){0};
    lexer_advance(&ahead);
    const Token method = ahead.token;
    lexer_advance(&ahead);
    if (method.kind != TOKEN_NAME || ahead.token.kind != TOKEN_OPEN_ROUND)
        return (Advice){0};
    const Token owner = parser->lexer.previous;
    if (lexer_spells(&ahead, owner, "math") || lexer_spells(&ahead, owner, "sympy") ||
        lexer_spells(&ahead, owner, "itertools") || lexer_spells(&ahead, owner, "heapq"))
        return (Advice){"there are no modules", "every function is at hand: write its name alone"};
    const bool adds = lexer_spells(&ahead, method, "append") ||
                      lexer_spells(&ahead, method, "add") ||
                      lexer_spells(&ahead, method, "push_back");
    return (Advice){"values have no methods",
                    adds ? "write `push(L, x)`"
                         : "the value is the first argument, as in `pop(L)`; a product takes `*`"};
}

static Advice on_operator(const Parser *parser) {
    const Lexer *lexer = &parser->lexer;
    const Token previous = lexer->previous;
    const char *sign = lexer->text + previous.start;
    if ((previous.kind == TOKEN_PLUS || previous.kind == TOKEN_MINUS) && previous.start > 0 &&
        sign[-1] == sign[0])
        return previous.kind == TOKEN_PLUS ? (Advice){"there is no `++`", "write `i += 1`"}
                                           : (Advice){"there is no `--`", "write `i -= 1`"};
    const bool is_operator = previous.kind == TOKEN_POWER ||
                             (previous.kind >= TOKEN_BIT_OR && previous.kind <= TOKEN_SHIFT_RIGHT);
    if (is_operator && parser_at(parser, TOKEN_ASSIGN) && lexer_tokens_touch(lexer))
        return (Advice){"the assignments are = += -= *= /= //= and %=",
                        "write it out, as in `x = x | y` or `x = x xor y`"};
    return (Advice){0};
}

/* `a, b = b, a` */
static Advice on_tuple(const Parser *parser) {
    Lexer ahead = parser->lexer;
    if (!parser_at(parser, TOKEN_COMMA) || parser->opener.end > 0)
        return (Advice){0};
    const bool follows_name =
        ahead.previous.start == parser->first.start || ahead.previous.kind == TOKEN_CLOSE_SQUARE;
    while (!token_ends_statement(ahead.token.kind) && !token_assigns(ahead.token.kind))
        lexer_advance(&ahead);
    if (ahead.token.kind != TOKEN_ASSIGN || (!follows_name && !parser->setting.in_braces))
        return (Advice){0};
    return (Advice){"a comma does not join assignments here",
                    "write `[a, b] = [b, a]`, or `a = 1; b = 2`"};
}

static Advice on_missing_do(const Parser *parser) {
    const Lexer *lexer = &parser->lexer;
    const TokenKind kind = lexer->token.kind;
    const bool is_statement = token_assigns(kind) || kind == TOKEN_SEMICOLON || kind == TOKEN_FOR ||
                              kind == TOKEN_OPEN_BRACE || has_word_near(parser, "while") ||
                              has_word_near(parser, "return");
    if (parser->opener.kind != TOKEN_OPEN_BRACE || !is_statement)
        return (Advice){0};
    return (Advice){"braces alone make a set or a map, and hold no statements",
                    "a block starts with `do`: `do { x = 1; x + 1 }`"};
}

static const char *form_of_statement(const Parser *parser) {
    return parser->first.kind == TOKEN_FOR
               ? "write `for k in 1..n { ... }`, or for the values `k^2 for k in 1..n`"
           : parser->first.kind == TOKEN_IF
               ? "write `if c { ... } else { ... }`, or for a value `if c then a else b`"
               : "write `while c { ... }`";
}

static Advice on_body(const Parser *parser, const char *wanted) {
    const Lexer *lexer = &parser->lexer;
    const TokenKind kind = lexer->token.kind;
    if (parser->opener.end > 0 || kind >= TOKEN_STRAY)
        return (Advice){0};
    const bool is_if = parser->first.kind == TOKEN_IF;
    const bool wants_then = strcmp(wanted, "`then`") == 0;
    Lexer ahead = *lexer;
    lexer_skip_newlines(&ahead);
    if (kind == TOKEN_COLON &&
        (is_if || strcmp(wanted, "`{`") == 0 || has_word_near(parser, "while")))
        return (Advice){"a body stands in braces, with no colon", form_of_statement(parser)};
    if (kind == TOKEN_ASSIGN && (wants_then || strcmp(wanted, "`{`") == 0))
        return (Advice){0};
    if (strcmp(wanted, "`{`") == 0 && !(kind == TOKEN_END && lexer->previous.kind == TOKEN_ELSE))
        return (Advice){"expected `{` here, on the same line", form_of_statement(parser)};
    if (is_if && wants_then && ahead.token.kind != TOKEN_END)
        return (Advice){"expected `then`, or `{` on the same line", form_of_statement(parser)};
    const bool follows_jump = has_word_near(parser, "return") || has_word_near(parser, "break") ||
                              has_word_near(parser, "continue");
    if (is_if && strcmp(wanted, "`else`") == 0 && (token_assigns(kind) || follows_jump))
        return (Advice){"`then` takes a value, and not a statement", form_of_statement(parser)};
    if (lexer->previous.kind == TOKEN_CLOSE_BRACE && strcmp(wanted, "an operator") == 0 &&
        (token_is_atom(kind) || kind == TOKEN_FOR || kind == TOKEN_IF))
        return (Advice){"expected the end of the statement after `}`",
                        "put `;` or a new line before the next one"};
    return (Advice){0};
}

static Advice on_brackets(const Parser *parser) {
    if (parser_at(parser, TOKEN_OPEN_ROUND) && parser->lexer.previous.kind == TOKEN_FOR)
        return (Advice){"`for` takes no round brackets",
                        "write `for i in 0..n-1 { ... }`, or to unpack `for [a, b] in L`"};
    if (parser_at(parser, TOKEN_COLON) && parser->opener.kind == TOKEN_OPEN_SQUARE)
        return (Advice){"a slice takes a range, which includes both ends",
                        "`L[1:3]` is `L[1..2]`, and `L[1:]` is `L[1..]`"};
    return (Advice){0};
}

static uint32_t start_of_name(const char *text, uint32_t end) {
    while (end > 0 && character_continues_name((unsigned char)text[end - 1]))
        end--;
    return end;
}

static bool refuse_notation(Parser *parser, const char *message, uint32_t start, uint32_t end) {
    parser_fail(parser, parser_span(parser, start, end), "%s", message);
    return foreign_advise(parser->context, parser->lexer.text + start, end - start);
}

/* \binom{n}{k}, Sum_{k=0..n} and Binomial[n, k]. */
static bool describe_notation(Parser *parser) {
    Lexer ahead = parser->lexer;
    const Token previous = ahead.previous, opener = parser->opener;
    if (parser_at(parser, TOKEN_STRAY) && ahead.text[ahead.token.start] == '\\') {
        lexer_advance(&ahead);
        if (ahead.token.kind != TOKEN_NAME || !lexer_tokens_touch(&ahead))
            return false;
        refuse_notation(parser, "combi does not read LaTeX", ahead.token.start, ahead.token.end);
        return true;
    }
    if (parser_at(parser, TOKEN_OPEN_BRACE) && previous.kind == TOKEN_NAME &&
        ahead.text[previous.end - 1] == '_') {
        refuse_notation(parser, "there are no subscripts", previous.start, previous.end);
        return true;
    }
    const uint32_t name = start_of_name(ahead.text, opener.start);
    if (opener.kind != TOKEN_OPEN_SQUARE || !parser_at(parser, TOKEN_COMMA) || name == opener.start)
        return false;
    if (opener.start - name < 3 ||
        !refuse_notation(parser, "arguments go in round brackets", name, opener.start))
        parser_fail_with_hint(
            parser, parser_token_span(parser), "square brackets take one index",
            "write `T[i][j]`; for a key that is a pair `M[[i, j]]`; for a call `f(a, b)`");
    return true;
}

bool describe_habit(Parser *parser, const char *wanted) {
    if (describe_notation(parser))
        return true;
    static Advice (*const habits[])(const Parser *) = {
        on_foreign_word, on_method, on_operator, on_tuple, on_missing_do, on_brackets,
    };
    Advice advice = {0};
    for (size_t i = 0; !advice.message && i < sizeof habits / sizeof *habits; i++)
        advice = habits[i](parser);
    if (!advice.message)
        advice = on_body(parser, wanted);
    if (!advice.message)
        return false;
    const Lexer *lexer = &parser->lexer;
    const bool is_behind = token_ends_statement(lexer->token.kind) || lexer_starts_line(lexer);
    const Token token = is_behind ? lexer->previous : lexer->token;
    parser_fail_with_hint(parser, parser_span(parser, token.start, token.end), advice.message,
                          advice.hint);
    /* `1 ++` and then `2` is a sum. */
    parser->unfinished = parser_at(parser, TOKEN_END) &&
                         (token_continues_line(lexer->previous.kind) || lexer->brackets > 0);
    return true;
}

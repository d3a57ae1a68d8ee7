/* Text to tokens. The lexer never fails: what it cannot read becomes a token that nothing accepts. */
#ifndef COMBI_SYNTAX_LEXER_H
#define COMBI_SYNTAX_LEXER_H

#include "syntax/character.h"

typedef enum {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_SEMICOLON,

    /* These end an operand. */
    TOKEN_NUMBER,
    TOKEN_TEXT,
    TOKEN_NAME,
    TOKEN_FIELD,
    TOKEN_TRUE,
    TOKEN_FALSE,
    TOKEN_SUPERSCRIPT,
    TOKEN_FACTORIAL,
    TOKEN_DOUBLE_FACTORIAL,
    TOKEN_CLOSE_ROUND,
    TOKEN_CLOSE_SQUARE,
    TOKEN_CLOSE_BRACE,

    TOKEN_RANGE,
    TOKEN_COMMA,
    TOKEN_OPEN_ROUND,
    TOKEN_OPEN_SQUARE,
    TOKEN_OPEN_BRACE,
    TOKEN_OPEN_MOD, /* `(mod` */
    TOKEN_COLON,

    /* A line goes on after these. */
    TOKEN_ASSIGN,
    TOKEN_PLUS_ASSIGN,
    TOKEN_MINUS_ASSIGN,
    TOKEN_TIMES_ASSIGN,
    TOKEN_DIVIDE_ASSIGN,
    TOKEN_FLOOR_DIVIDE_ASSIGN,
    TOKEN_REMAINDER_ASSIGN,
    TOKEN_ARROW,
    TOKEN_BIT_OR,
    TOKEN_BIT_AND,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_TIMES,
    TOKEN_DIVIDE,
    TOKEN_FLOOR_DIVIDE,
    TOKEN_REMAINDER,
    TOKEN_POWER,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_LESS,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_EQUAL,
    TOKEN_FOR,
    TOKEN_IN,
    TOKEN_NOT_IN,
    TOKEN_BY,
    TOKEN_IF,
    TOKEN_THEN,
    TOKEN_ELSE,
    TOKEN_WHERE,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_NOT,
    TOKEN_MOD,
    TOKEN_XOR,

    TOKEN_CHECK,
    TOKEN_KEYWORD, /* a name that the parser has taken for a keyword */

    /* Mistakes. */
    TOKEN_STRAY,         /* a sign that has no use, a NUL, or a byte that is no UTF-8 */
    TOKEN_BAD_NUMBER,    /* 1.2.3, 1__0, 0b12 */
    TOKEN_GROUPING,      /* the comma in f(10,000) */
    TOKEN_UNCLOSED_TEXT, /* up to the end of its line */
    TOKEN_ELLIPSIS,
    TOKEN_MULTIFACTORIAL,
    TOKEN_KINDS,
} TokenKind;

typedef struct {
    TokenKind kind;
    uint32_t start, end;
} Token;

/* Copy it to look ahead. */
typedef struct {
    const char *text;
    uint32_t length;
    /* Of any shape, open after `token`. The parser counts afresh in each body of statements. */
    uint32_t brackets;
    Token previous, token;
} Lexer;

/* The text must be shorter than 4 GB. */
Lexer lexer_start(const char *text, size_t length, size_t offset);
void lexer_advance(Lexer *lexer);
/* Passes a name as a keyword: what follows it is then read as the start of an operand. */
void lexer_pass_keyword(Lexer *lexer);
/* Whether the token is a name with this spelling. */
bool lexer_spells(const Lexer *lexer, Token token, const char *word);
/* Whether a line ends between the previous token and the current one. */
bool lexer_starts_line(const Lexer *lexer);
/* Whether the token is a backslash after a digit, and the line that should follow is missing. */
bool lexer_awaits_digits(const Lexer *lexer);
/* Appends the ASCII spelling of the current token, a name. */
void lexer_spell_name(const Lexer *lexer, Text *name);

/* Where the unsigned number that starts the text ends; at `start` if there is none. With `grouped`,
 * groups of three digits may be split by commas or spaces. */
const char *lexer_skip_number(const char *start, const char *end, bool grouped);

/* The reserved words, and then NULL. */
const char *lexer_reserved_word(size_t index);

static inline bool token_ends_statement(TokenKind kind) {
    return kind <= TOKEN_SEMICOLON;
}

static inline bool token_ends_operand(TokenKind kind) {
    return kind >= TOKEN_NUMBER && kind <= TOKEN_CLOSE_BRACE;
}

/* A literal, a name or a field. */
static inline bool token_is_atom(TokenKind kind) {
    return kind >= TOKEN_NUMBER && kind <= TOKEN_FALSE;
}

static inline bool token_opens(TokenKind kind) {
    return kind >= TOKEN_OPEN_ROUND && kind <= TOKEN_OPEN_MOD;
}

static inline bool token_closes(TokenKind kind) {
    return kind >= TOKEN_CLOSE_ROUND && kind <= TOKEN_CLOSE_BRACE;
}

static inline bool token_assigns(TokenKind kind) {
    return kind >= TOKEN_ASSIGN && kind <= TOKEN_REMAINDER_ASSIGN;
}

static inline bool token_continues_line(TokenKind kind) {
    return kind >= TOKEN_ASSIGN && kind <= TOKEN_XOR;
}

static inline bool lexer_tokens_touch(const Lexer *lexer) {
    return lexer->previous.end == lexer->token.start;
}

static inline void lexer_skip_newlines(Lexer *lexer) {
    while (lexer->token.kind == TOKEN_NEWLINE)
        lexer_advance(lexer);
}

#endif

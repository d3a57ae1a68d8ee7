#include "syntax/lexer.h"

#include "syntax/scan.h"

enum { PI = 0x3c0, DOS_END_OF_FILE = 0x1a };

static const struct {
    const char *word;
    TokenKind kind;
} reserved_words[] = {
    {"for", TOKEN_FOR},     {"in", TOKEN_IN},     {"by", TOKEN_BY},       {"if", TOKEN_IF},
    {"then", TOKEN_THEN},   {"else", TOKEN_ELSE}, {"where", TOKEN_WHERE}, {"and", TOKEN_AND},
    {"or", TOKEN_OR},       {"not", TOKEN_NOT},   {"mod", TOKEN_MOD},     {"xor", TOKEN_XOR},
    {"check", TOKEN_CHECK}, {"true", TOKEN_TRUE}, {"false", TOKEN_FALSE}, {NULL, TOKEN_NAME},
};

const char *lexer_reserved_word(size_t index) {
    return reserved_words[index].word;
}

static bool is_number_debris(Scan scan) {
    const uint32_t code = scan_peek(scan);
    return character_is_digit(code) || code == '_' ||
           (code == '.' && character_is_digit(scan_peek(scan_after(scan))));
}

static TokenKind scan_number(Scan *scan, bool grouped) {
    scan->at = lexer_skip_number(scan->at, scan->end, grouped);
    if (!is_number_debris(*scan))
        return TOKEN_NUMBER;
    while (is_number_debris(*scan))
        scan_take(scan);
    return TOKEN_BAD_NUMBER;
}

static Scan skip_spaces(Scan scan) {
    for (;; scan_take(&scan)) {
        const uint32_t code = scan_peek(scan);
        if (code != ' ' && code != '\t' && code != '\f' && code != '\v' &&
            (code != DOS_END_OF_FILE || scan.at + 1 != scan.end))
            return scan;
    }
}

/* `10 MOD 7` and `10MOD 7` are remainders; `MOD = 7` and `2MOD + 1` use a name. */
static bool stands_between_operands(const Lexer *lexer, Scan rest) {
    const uint32_t next = scan_peek(skip_spaces(rest));
    return token_ends_operand(lexer->previous.kind) &&
           (!lexer_tokens_touch(lexer) || character_is_digit(next) || next == '(');
}

/* Passes spaces and then the whole word, or nothing. */
static bool accept_word(Scan *scan, const char *word) {
    Scan ahead = skip_spaces(*scan);
    while (*word && scan_accept(&ahead, (uint32_t)*word))
        word++;
    if (*word || character_continues_name(scan_peek(ahead)))
        return false;
    *scan = ahead;
    return true;
}

bool lexer_spells(const Lexer *lexer, Token token, const char *word) {
    Scan scan = {lexer->text + token.start, lexer->text + token.end};
    return token.kind == TOKEN_NAME && accept_word(&scan, word);
}

static TokenKind scan_word(const Lexer *lexer, Scan *scan) {
    char word[sizeof "where" + 1] = ""; /* one longer than any that is reserved */
    for (size_t length = 0; character_continues_name(scan_peek(*scan));) {
        const char letter = (char)scan_take(scan);
        if (length < sizeof word - 1)
            word[length++] = letter;
    }
    if (word[0] == 'M' && (strcmp(word, "MOD") == 0 || strcmp(word, "Mod") == 0))
        return stands_between_operands(lexer, *scan) ? TOKEN_MOD : TOKEN_NAME;
    size_t i = 0;
    while (reserved_words[i].word &&
           (word[0] != reserved_words[i].word[0] || strcmp(word, reserved_words[i].word) != 0))
        i++;
    const TokenKind kind = reserved_words[i].kind;
    return kind == TOKEN_NOT && accept_word(scan, "in") ? TOKEN_NOT_IN : kind;
}

void lexer_spell_name(const Lexer *lexer, Text *name) {
    Scan scan = {lexer->text + lexer->token.start, lexer->text + lexer->token.end};
    if (scan_accept(&scan, PI))
        text_append(name, "pi");
    while (scan.at < scan.end)
        *text_extend(name, 1) = (char)scan_take(&scan);
}

/* Whether this can be part of a comment or a text. */
static bool is_within_line(uint32_t code) {
    return code != '\n' && code != '\r' && code != 0 && code < CHARACTER_END;
}

static TokenKind scan_text(Scan *scan) {
    while (is_within_line(scan_peek(*scan))) {
        if (scan_take(scan) == '"')
            return TOKEN_TEXT;
    }
    return TOKEN_UNCLOSED_TEXT;
}

/* After the first `!`. In `n!==k` it is a factorial. */
static TokenKind scan_exclamation(Scan *scan) {
    if (scan_peek(*scan) == '=' && scan_peek(scan_after(*scan)) != '=') {
        scan_take(scan);
        return TOKEN_UNEQUAL;
    }
    size_t count = 1;
    while (scan_accept(scan, '!'))
        count++;
    return count == 1   ? TOKEN_FACTORIAL
           : count == 2 ? TOKEN_DOUBLE_FACTORIAL
                        : TOKEN_MULTIFACTORIAL;
}

static TokenKind scan_comma(const Lexer *lexer, Scan comma) {
    const Token previous = lexer->previous;
    const bool splits_number = previous.kind == TOKEN_NUMBER && lexer_tokens_touch(lexer) &&
                               scan_peek(scan_after(comma)) == '0' && scan_group(&comma, ',');
    return lexer->brackets > 0 && splits_number ? TOKEN_GROUPING : TOKEN_COMMA;
}

static TokenKind scan_superscript(Scan *scan, uint32_t first) {
    bool has_digits = character_is_digit((uint32_t)character_lowered(first));
    for (; character_is_digit((uint32_t)character_lowered(scan_peek(*scan))); has_digits = true)
        scan_take(scan);
    return has_digits ? TOKEN_SUPERSCRIPT : TOKEN_STRAY;
}

static TokenKind single_character_token(uint32_t code) {
    switch (code) {
    case CHARACTER_END:
        return TOKEN_END;
    case '\n':
    case '\r':
        return TOKEN_NEWLINE;
    case ';':
        return TOKEN_SEMICOLON;
    case ')':
        return TOKEN_CLOSE_ROUND;
    case '[':
        return TOKEN_OPEN_SQUARE;
    case ']':
        return TOKEN_CLOSE_SQUARE;
    case '{':
        return TOKEN_OPEN_BRACE;
    case '}':
        return TOKEN_CLOSE_BRACE;
    case ':':
        return TOKEN_COLON;
    case '^':
        return TOKEN_POWER;
    case 0x00b7: /* middle dot */
    case 0x00d7: /* multiplication sign */
    case 0x2217: /* asterisk operator */
    case 0x22c5: /* dot operator */
        return TOKEN_TIMES;
    case 0x00f7: /* division sign */
    case 0x2215: /* division slash */
        return TOKEN_DIVIDE;
    case 0x2260:
        return TOKEN_UNEQUAL;
    case 0x2264:
        return TOKEN_LESS_EQUAL;
    case 0x2265:
        return TOKEN_GREATER_EQUAL;
    case 0x2295: /* circled plus */
        return TOKEN_XOR;
    case 0x2026:
        return TOKEN_ELLIPSIS;
    case PI:
        return TOKEN_NAME;
    default:
        return TOKEN_STRAY;
    }
}

static TokenKind scan_token(const Lexer *lexer, Scan *scan) {
    const Scan start = *scan;
    const uint32_t code = scan_peek(start);
    if (character_is_digit(code) ||
        (code == '.' && character_is_digit(scan_peek(scan_after(start)))))
        return scan_number(scan, lexer->brackets == 0);
    if (character_starts_name(code))
        return scan_word(lexer, scan);
    scan_take(scan);
    switch (code) {
    case '(':
        return accept_word(scan, "mod") ? TOKEN_OPEN_MOD : TOKEN_OPEN_ROUND;
    case '+':
        return scan_accept(scan, '=') ? TOKEN_PLUS_ASSIGN : TOKEN_PLUS;
    case '-':
        return scan_accept(scan, '=')   ? TOKEN_MINUS_ASSIGN
               : scan_accept(scan, '>') ? TOKEN_ARROW
                                        : TOKEN_MINUS;
    case '*':
        return scan_accept(scan, '=')   ? TOKEN_TIMES_ASSIGN
               : scan_accept(scan, '*') ? TOKEN_POWER
                                        : TOKEN_TIMES;
    case '/':
        if (scan_accept(scan, '/'))
            return scan_accept(scan, '=') ? TOKEN_FLOOR_DIVIDE_ASSIGN : TOKEN_FLOOR_DIVIDE;
        return scan_accept(scan, '=') ? TOKEN_DIVIDE_ASSIGN : TOKEN_DIVIDE;
    case '%':
        return scan_accept(scan, '=') ? TOKEN_REMAINDER_ASSIGN : TOKEN_REMAINDER;
    case '|':
        return scan_accept(scan, '|') ? TOKEN_STRAY : TOKEN_BIT_OR;
    case '&':
        return scan_accept(scan, '&') ? TOKEN_STRAY : TOKEN_BIT_AND;
    case '=':
        return scan_accept(scan, '=') ? TOKEN_EQUAL : TOKEN_ASSIGN;
    case '<':
        return scan_accept(scan, '=')   ? TOKEN_LESS_EQUAL
               : scan_accept(scan, '<') ? TOKEN_SHIFT_LEFT
                                        : TOKEN_LESS;
    case '>':
        return scan_accept(scan, '=')   ? TOKEN_GREATER_EQUAL
               : scan_accept(scan, '>') ? TOKEN_SHIFT_RIGHT
                                        : TOKEN_GREATER;
    case '.':
        return !scan_accept(scan, '.')  ? TOKEN_STRAY
               : scan_accept(scan, '.') ? TOKEN_ELLIPSIS
                                        : TOKEN_RANGE;
    case '$':
        return scan_digits(scan, 10) > 0 ? TOKEN_FIELD : TOKEN_STRAY;
    case '!':
        return scan_exclamation(scan);
    case ',':
        return scan_comma(lexer, start);
    case '"':
        return scan_text(scan);
    default:
        return character_lowered(code) ? scan_superscript(scan, code)
                                       : single_character_token(code);
    }
}

static bool follows_digit(const Lexer *lexer, const char *at) {
    return at > lexer->text && character_is_digit((uint32_t)at[-1]);
}

bool lexer_awaits_digits(const Lexer *lexer) {
    Scan scan = {lexer->text + lexer->token.start, lexer->text + lexer->length};
    if (!follows_digit(lexer, scan.at) || !scan_accept(&scan, '\\'))
        return false;
    scan_accept(&scan, '\r');
    scan_accept(&scan, '\n');
    return scan.at == scan.end;
}

static Scan skip_blanks(const Lexer *lexer, Scan scan) {
    const bool goes_on = lexer->brackets > 0 || token_continues_line(lexer->previous.kind);
    if (follows_digit(lexer, scan.at))
        scan_splice(&scan);
    for (;; scan_take(&scan)) {
        scan = skip_spaces(scan);
        if (scan_peek(scan) == '#') {
            while (is_within_line(scan_peek(scan)))
                scan_take(&scan);
        }
        if (!goes_on || (scan_peek(scan) != '\n' && scan_peek(scan) != '\r'))
            return scan;
    }
}

void lexer_advance(Lexer *lexer) {
    lexer->previous = lexer->token;
    Scan scan =
        skip_blanks(lexer, (Scan){lexer->text + lexer->token.end, lexer->text + lexer->length});
    lexer->token.start = (uint32_t)(scan.at - lexer->text);
    const TokenKind kind = scan_token(lexer, &scan);
    lexer->token.kind = kind;
    lexer->token.end = (uint32_t)(scan.at - lexer->text);
    if (token_opens(kind))
        lexer->brackets++;
    else if (token_closes(kind) && lexer->brackets > 0)
        lexer->brackets--;
}

void lexer_pass_keyword(Lexer *lexer) {
    lexer->token.kind = TOKEN_KEYWORD;
    lexer_advance(lexer);
}

bool lexer_starts_line(const Lexer *lexer) {
    return memchr(lexer->text + lexer->previous.end, '\n',
                  lexer->token.start - lexer->previous.end);
}

Lexer lexer_start(const char *text, size_t length, size_t offset) {
    const Token start = {TOKEN_NEWLINE, (uint32_t)offset, (uint32_t)offset};
    Lexer lexer = {.text = text, .length = (uint32_t)length, .token = start};
    lexer_advance(&lexer);
    return lexer;
}

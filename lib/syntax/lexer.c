#include "syntax/lexer.h"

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

/* What is left of the text. */
typedef struct {
    const char *at, *end;
} Scan;

static uint32_t peek(Scan scan) {
    return character_read(scan.at, scan.end).code;
}

static Scan after(Scan scan) {
    return (Scan){scan.at + character_read(scan.at, scan.end).size, scan.end};
}

static uint32_t take(Scan *scan) {
    const Character character = character_read(scan->at, scan->end);
    scan->at += character.size;
    return character.code;
}

static bool accept(Scan *scan, uint32_t code) {
    const bool found = peek(*scan) == code;
    if (found)
        take(scan);
    return found;
}

static bool is_digit_of(uint32_t code, unsigned base) {
    return base == 16 ? character_is_digit(code) || (code | 0x20) - 'a' < 6 : code - '0' < base;
}

/* Passes digits, and single underscores between them. Returns how many characters that was. */
static size_t skip_digits(Scan *scan, unsigned base) {
    size_t count = 0;
    for (; is_digit_of(peek(*scan), base) ||
           (count > 0 && peek(*scan) == '_' && is_digit_of(peek(after(*scan)), base));
         count++)
        take(scan);
    return count;
}

static bool accept_group(Scan *scan, uint32_t separator) {
    Scan ahead = *scan;
    if (!accept(&ahead, separator))
        return false;
    for (int i = 0; i < 3; i++) {
        if (!character_is_digit(take(&ahead)))
            return false;
    }
    if (character_is_digit(peek(ahead)) || peek(ahead) == '_')
        return false;
    *scan = ahead;
    return true;
}

static bool accept_exponent(Scan *scan) {
    Scan ahead = *scan;
    if (!accept(&ahead, 'e') && !accept(&ahead, 'E'))
        return false;
    if (!accept(&ahead, '+'))
        accept(&ahead, '-');
    if (skip_digits(&ahead, 10) == 0)
        return false;
    *scan = ahead;
    return true;
}

static bool accept_other_base(Scan *scan) {
    Scan ahead = *scan;
    if (!accept(&ahead, '0'))
        return false;
    const uint32_t letter = take(&ahead) | 0x20;
    if ((letter != 'x' && letter != 'b') || skip_digits(&ahead, letter == 'x' ? 16 : 2) == 0)
        return false;
    *scan = ahead;
    return true;
}

/* `5.` and `5.e3` have a point, but `5..`, `5.n` and `5.(n)` have none. */
static void skip_fraction(Scan *scan, bool has_digits) {
    Scan ahead = *scan;
    if (!accept(&ahead, '.'))
        return;
    const uint32_t next = peek(ahead);
    Scan exponent = ahead;
    if (skip_digits(&ahead, 10) > 0 ||
        (has_digits && (accept_exponent(&exponent) ||
                        (next != '.' && next != '(' && !character_starts_name(next)))))
        *scan = ahead;
}

const char *lexer_skip_number(const char *start, const char *end, bool grouped) {
    Scan scan = {start, end};
    const uint32_t first = peek(scan);
    if (accept_other_base(&scan))
        return scan.at;
    const size_t digits = skip_digits(&scan, 10);
    const uint32_t separator = peek(scan);
    if (grouped && digits >= 1 && digits <= 3 && first != '0' &&
        (separator == ',' || separator == ' ')) {
        while (accept_group(&scan, separator)) {
        }
    }
    skip_fraction(&scan, digits > 0);
    if (scan.at != start)
        accept_exponent(&scan);
    return scan.at;
}

static bool is_number_debris(Scan scan) {
    const uint32_t code = peek(scan);
    return character_is_digit(code) || code == '_' ||
           (code == '.' && character_is_digit(peek(after(scan))));
}

static TokenKind scan_number(Scan *scan, bool grouped) {
    scan->at = lexer_skip_number(scan->at, scan->end, grouped);
    if (!is_number_debris(*scan))
        return TOKEN_NUMBER;
    while (is_number_debris(*scan))
        take(scan);
    return TOKEN_BAD_NUMBER;
}

static Scan skip_spaces(Scan scan) {
    for (;; take(&scan)) {
        const uint32_t code = peek(scan);
        if (code != ' ' && code != '\t' && code != '\f' && code != '\v' &&
            (code != DOS_END_OF_FILE || scan.at + 1 != scan.end))
            return scan;
    }
}

/* `10 MOD 7` and `10MOD 7` are remainders; `MOD = 7` and `2MOD + 1` use a name. */
static bool stands_between_operands(const Lexer *lexer, Scan rest) {
    const uint32_t next = peek(skip_spaces(rest));
    return token_ends_operand(lexer->previous.kind) &&
           (!lexer_tokens_touch(lexer) || character_is_digit(next) || next == '(');
}

static TokenKind scan_word(const Lexer *lexer, Scan *scan) {
    char word[sizeof "where" + 1] = ""; /* one longer than any that is reserved */
    for (size_t length = 0; character_continues_name(peek(*scan));) {
        const char letter = (char)take(scan);
        if (length < sizeof word - 1)
            word[length++] = letter;
    }
    if (word[0] == 'M' && (strcmp(word, "MOD") == 0 || strcmp(word, "Mod") == 0))
        return stands_between_operands(lexer, *scan) ? TOKEN_MOD : TOKEN_NAME;
    size_t i = 0;
    while (reserved_words[i].word &&
           (word[0] != reserved_words[i].word[0] || strcmp(word, reserved_words[i].word) != 0))
        i++;
    return reserved_words[i].kind;
}

void lexer_spell_name(const Lexer *lexer, Text *name) {
    Scan scan = {lexer->text + lexer->token.start, lexer->text + lexer->token.end};
    if (accept(&scan, PI))
        text_append(name, "pi");
    while (scan.at < scan.end)
        *text_extend(name, 1) = (char)take(&scan);
}

/* Whether this can be part of a comment or a text. */
static bool is_within_line(uint32_t code) {
    return code != '\n' && code != '\r' && code != 0 && code < CHARACTER_END;
}

static TokenKind scan_text(Scan *scan) {
    while (is_within_line(peek(*scan))) {
        if (take(scan) == '"')
            return TOKEN_TEXT;
    }
    return TOKEN_UNCLOSED_TEXT;
}

/* After the first `!`. In `n!==k` it is a factorial. */
static TokenKind scan_exclamation(Scan *scan) {
    if (peek(*scan) == '=' && peek(after(*scan)) != '=') {
        take(scan);
        return TOKEN_UNEQUAL;
    }
    size_t count = 1;
    while (accept(scan, '!'))
        count++;
    return count == 1   ? TOKEN_FACTORIAL
           : count == 2 ? TOKEN_DOUBLE_FACTORIAL
                        : TOKEN_MULTIFACTORIAL;
}

static TokenKind scan_comma(const Lexer *lexer, Scan comma) {
    const Token previous = lexer->previous;
    const bool splits_number = previous.kind == TOKEN_NUMBER && lexer_tokens_touch(lexer) &&
                               peek(after(comma)) == '0' && accept_group(&comma, ',');
    return lexer->brackets > 0 && splits_number ? TOKEN_GROUPING : TOKEN_COMMA;
}

static TokenKind scan_superscript(Scan *scan, uint32_t first) {
    bool has_digits = character_is_digit((uint32_t)character_lowered(first));
    for (; character_is_digit((uint32_t)character_lowered(peek(*scan))); has_digits = true)
        take(scan);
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
    case '(':
        return TOKEN_OPEN_ROUND;
    case ')':
        return TOKEN_CLOSE_ROUND;
    case '[':
        return TOKEN_OPEN_SQUARE;
    case ']':
        return TOKEN_CLOSE_SQUARE;
    case '+':
        return TOKEN_PLUS;
    case '-':
        return TOKEN_MINUS;
    case '%':
        return TOKEN_REMAINDER;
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
    const uint32_t code = peek(start);
    if (character_is_digit(code) || (code == '.' && character_is_digit(peek(after(start)))))
        return scan_number(scan, lexer->brackets == 0);
    if (character_starts_name(code))
        return scan_word(lexer, scan);
    take(scan);
    switch (code) {
    case '*':
        return accept(scan, '*') ? TOKEN_POWER : TOKEN_TIMES;
    case '/':
        return accept(scan, '/') ? TOKEN_FLOOR_DIVIDE : TOKEN_DIVIDE;
    case '=':
        return accept(scan, '=') ? TOKEN_EQUAL : TOKEN_ASSIGN;
    case '<':
        return accept(scan, '=') ? TOKEN_LESS_EQUAL : TOKEN_LESS;
    case '>':
        return accept(scan, '=') ? TOKEN_GREATER_EQUAL : TOKEN_GREATER;
    case '.':
        return !accept(scan, '.') ? TOKEN_STRAY : accept(scan, '.') ? TOKEN_ELLIPSIS : TOKEN_RANGE;
    case '$':
        return skip_digits(scan, 10) > 0 ? TOKEN_FIELD : TOKEN_STRAY;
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

static Scan skip_blanks(const Lexer *lexer, Scan scan) {
    const bool goes_on = lexer->brackets > 0 || token_continues_line(lexer->previous.kind);
    for (;; take(&scan)) {
        scan = skip_spaces(scan);
        if (peek(scan) == '#') {
            while (is_within_line(peek(scan)))
                take(&scan);
        }
        if (!goes_on || (peek(scan) != '\n' && peek(scan) != '\r'))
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
    if (kind == TOKEN_OPEN_ROUND || kind == TOKEN_OPEN_SQUARE)
        lexer->brackets++;
    else if ((kind == TOKEN_CLOSE_ROUND || kind == TOKEN_CLOSE_SQUARE) && lexer->brackets > 0)
        lexer->brackets--;
}

Lexer lexer_start(const char *text, size_t length, size_t offset) {
    const Token start = {TOKEN_NEWLINE, (uint32_t)offset, (uint32_t)offset};
    Lexer lexer = {.text = text, .length = (uint32_t)length, .token = start};
    lexer_advance(&lexer);
    return lexer;
}

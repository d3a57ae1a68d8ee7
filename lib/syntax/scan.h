/* Steps through text a character at a time, for the lexer. */
#ifndef COMBI_SYNTAX_SCAN_H
#define COMBI_SYNTAX_SCAN_H

#include "syntax/character.h"

/* What is left of the text. */
typedef struct {
    const char *at, *end;
} Scan;

static inline uint32_t scan_peek(Scan scan) {
    return character_read(scan.at, scan.end).code;
}

static inline Scan scan_after(Scan scan) {
    return (Scan){scan.at + character_read(scan.at, scan.end).size, scan.end};
}

static inline uint32_t scan_take(Scan *scan) {
    const Character character = character_read(scan->at, scan->end);
    scan->at += character.size;
    return character.code;
}

static inline bool scan_accept(Scan *scan, uint32_t code) {
    const bool found = scan_peek(*scan) == code;
    if (found)
        scan_take(scan);
    return found;
}

/* Passes a backslash and the end of its line, if a further line follows. */
static inline bool scan_splice(Scan *scan) {
    Scan ahead = *scan;
    if (!scan_accept(&ahead, '\\'))
        return false;
    const bool has_return = scan_accept(&ahead, '\r');
    if ((!scan_accept(&ahead, '\n') && !has_return) || ahead.at == ahead.end)
        return false;
    *scan = ahead;
    return true;
}

/* Passes digits, and single underscores between them. Returns how many characters that was. A line
 * that ends in a digit and a backslash goes on in the next. */
size_t scan_digits(Scan *scan, unsigned base);
/* Passes the separator and exactly three digits, or nothing. */
bool scan_group(Scan *scan, uint32_t separator);

#endif

/* Where a number ends. */
#include "syntax/lexer.h"
#include "syntax/scan.h"

static bool is_digit_of(uint32_t code, unsigned base) {
    return base == 16 ? character_is_digit(code) || (code | 0x20) - 'a' < 6 : code - '0' < base;
}

size_t scan_digits(Scan *scan, unsigned base) {
    size_t count = 0;
    for (; is_digit_of(scan_peek(*scan), base) || (count > 0 && scan_peek(*scan) == '_' &&
                                                   is_digit_of(scan_peek(scan_after(*scan)), base));
         count++) {
        if (scan_take(scan) != '_')
            scan_splice(scan);
    }
    return count;
}

bool scan_group(Scan *scan, uint32_t separator) {
    Scan ahead = *scan;
    if (!scan_accept(&ahead, separator))
        return false;
    for (int i = 0; i < 3; i++) {
        if (!character_is_digit(scan_take(&ahead)))
            return false;
    }
    if (character_is_digit(scan_peek(ahead)) || scan_peek(ahead) == '_')
        return false;
    *scan = ahead;
    return true;
}

static bool accept_exponent(Scan *scan) {
    Scan ahead = *scan;
    if (!scan_accept(&ahead, 'e') && !scan_accept(&ahead, 'E'))
        return false;
    if (!scan_accept(&ahead, '+'))
        scan_accept(&ahead, '-');
    if (scan_digits(&ahead, 10) == 0)
        return false;
    *scan = ahead;
    return true;
}

static bool accept_other_base(Scan *scan) {
    Scan ahead = *scan;
    if (!scan_accept(&ahead, '0'))
        return false;
    const uint32_t letter = scan_take(&ahead) | 0x20;
    if ((letter != 'x' && letter != 'b') || scan_digits(&ahead, letter == 'x' ? 16 : 2) == 0)
        return false;
    *scan = ahead;
    return true;
}

/* `5.` and `5.e3` have a point, but `5..`, `5.n` and `5.(n)` have none. */
static void skip_fraction(Scan *scan, bool has_digits) {
    Scan ahead = *scan;
    if (!scan_accept(&ahead, '.'))
        return;
    const uint32_t next = scan_peek(ahead);
    Scan exponent = ahead;
    if (scan_digits(&ahead, 10) > 0 ||
        (has_digits && (accept_exponent(&exponent) ||
                        (next != '.' && next != '(' && !character_starts_name(next)))))
        *scan = ahead;
}

const char *lexer_skip_number(const char *start, const char *end, bool grouped) {
    Scan scan = {start, end};
    const uint32_t first = scan_peek(scan);
    if (accept_other_base(&scan))
        return scan.at;
    const size_t digits = scan_digits(&scan, 10);
    const uint32_t separator = scan_peek(scan);
    if (grouped && digits >= 1 && digits <= 3 && first != '0' &&
        (separator == ',' || separator == ' ')) {
        while (scan_group(&scan, separator)) {
        }
    }
    skip_fraction(&scan, digits > 0);
    if (scan.at != start)
        accept_exponent(&scan);
    return scan.at;
}

#include "syntax/literal.h"

#include "syntax/character.h"
#include "value/number.h"

#include <math.h>

/* Leaves out what only groups digits or joins lines, and plus signs. Letters become small. */
static void spell_plainly(const char *at, const char *end, Text *plain) {
    while (at < end) {
        const Character character = character_read(at, end);
        const uint32_t code =
            character.code < 0x80 ? character.code : (uint32_t)character_lowered(character.code);
        if (!strchr("_, +\\\r\n", (int)code))
            *text_extend(plain, 1) = (char)(character_starts_name(code) ? code | 0x20 : code);
        at += character.size;
    }
}

static void read_decimal(char *digits, mpz_ptr significand, mpz_ptr exponent) {
    char *letter = strchr(digits, 'e');
    if (letter) {
        mpz_set_str(exponent, letter + 1, 10);
        *letter = '\0';
    }
    char *point = strchr(digits, '.');
    if (point) {
        const size_t places = strlen(point + 1);
        memmove(point, point + 1, places + 1);
        mpz_sub_ui(exponent, exponent, places);
    }
    mpz_set_str(significand, digits, 10);
    if (mpz_sgn(significand) == 0)
        mpz_set_ui(exponent, 0);
}

Literal literal_read(const char *start, const char *end) {
    LOCAL_TEXT(plain);
    LOCAL_MPZ(significand);
    LOCAL_MPZ(exponent);
    spell_plainly(start, end, &plain);
    if (plain.length > 2 && (plain.bytes[1] == 'x' || plain.bytes[1] == 'b'))
        mpz_set_str(significand, plain.bytes + 2, plain.bytes[1] == 'x' ? 16 : 2);
    else if (plain.bytes)
        read_decimal(plain.bytes, significand, exponent);
    return (Literal){value_take_mpz(significand), value_take_mpz(exponent)};
}

void literal_clear(Literal *literal) {
    value_clear(&literal->significand);
    value_clear(&literal->exponent);
}

double literal_scale(const Literal *literal) {
    return fabs(value_to_double(literal->exponent));
}

Value literal_value(const Literal *literal) {
    const int64_t exponent = literal->exponent.word;
    if (exponent == 0)
        return value_retain(literal->significand);
    LOCAL_MPQ(number);
    mpz_ui_pow_ui(mpq_denref(number), 10, (unsigned long)(exponent < 0 ? -exponent : exponent));
    if (exponent > 0) {
        mpz_mul(mpq_numref(number), mpq_denref(number), AS_MPZ(literal->significand));
        return value_take_mpz(mpq_numref(number));
    }
    mpz_set(mpq_numref(number), AS_MPZ(literal->significand));
    mpq_canonicalize(number);
    return value_take_mpq(number);
}

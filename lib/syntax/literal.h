/* The value of a number as it is written. */
#ifndef COMBI_SYNTAX_LITERAL_H
#define COMBI_SYNTAX_LITERAL_H

#include "value/value.h"

/* It stands for significand * 10^exponent. Both are owned integers. */
typedef struct {
    Value significand, exponent;
} Literal;

/* For text that lexer_skip_number accepts, and for a superscript. */
Literal literal_read(const char *start, const char *end);
void literal_clear(Literal *literal);
/* The size of the exponent, for estimates. */
double literal_scale(const Literal *literal);
/* Only if the scale is small enough to build. */
Value literal_value(const Literal *literal);

#endif

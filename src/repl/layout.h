/* A printed value, made to suit a reader. All these work on its text. */
#ifndef COMBI_REPL_LAYOUT_H
#define COMBI_REPL_LAYOUT_H

#include "base/text.h"

#include <stdbool.h>

/* Appends the text with only the ends of each long number and list, and their lengths. With
 * `is_fields` it is a list that has no brackets and no commas. */
void layout_shorten(const Text *text, bool is_fields, Text *out);
/* Appends a matrix or a triangle as lines whose columns line up, and gives true; or else nothing. */
bool layout_align(const Text *text, size_t columns, Text *out);
/* Turns spaces into line ends, between the outermost items where that can be done. */
void layout_wrap(Text *text, size_t columns);

#endif

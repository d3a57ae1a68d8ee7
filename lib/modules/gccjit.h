/* From a listing to a shared library, through libgccjit. */
#ifndef COMBI_MODULES_GCCJIT_H
#define COMBI_MODULES_GCCJIT_H

#include "modules/listing.h"

#include <stdbool.h>

/* It ends the process if the assembler or the linker is missing, and frees nothing. */
bool compile_listing(ListingHeader header, const Instruction *instructions, const char *library);

#endif

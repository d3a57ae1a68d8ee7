/* From a value back to the code of a member. */
#ifndef COMBI_FAMILIES_READING_H
#define COMBI_FAMILIES_READING_H

#include "families/family.h"

/* Where items repeat, several members are equal: this finds the first. The caller frees the digits,
 * whatever the result. */
Status family_read(Context *context, const Family *family, Value member, MemberCode *code,
                   bool *found);

#endif

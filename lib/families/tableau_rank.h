#ifndef COMBI_FAMILIES_TABLEAU_RANK_H
#define COMBI_FAMILIES_TABLEAU_RANK_H

#include "families/kind.h"

/* For tableaux_kind. Either reads the code `given` and adds up the rank, or uses up the rank and fills
 * `written`. The time goes with the number of shapes that fit inside the family's. */
Status tableau_follow(Context *context, FamilyShape shape, const size_t *given, size_t *written,
                      mpz_ptr rank);

#endif

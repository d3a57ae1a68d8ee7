/* Far coefficients of a series that obeys a linear differential equation with polynomial coefficients.
 * The equation is derived from the graph, and never guessed from terms. */
#ifndef COMBI_SERIES_D_FINITE_H
#define COMBI_SERIES_D_FINITE_H

#include "exact/tower.h"
#include "series/graph.h"

/* differential.c: the series, in a tower to which this adds the generators that it needs. */
TowerElement graph_in_tower(Tower *tower, SeriesNode *root);

/* STATUS_UNABLE if no equation is found, or it is better to expand the series that far. */
Status graph_d_finite_coefficient(SeriesDomain *domain, SeriesNode *a, mpz_srcptr n, Value *out);

#endif

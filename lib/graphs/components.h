#ifndef COMBI_GRAPHS_COMPONENTS_H
#define COMBI_GRAPHS_COMPONENTS_H

#include "graphs/frontier.h"

/* A rule whose total is (-1)^n P(-x), for the chromatic polynomial P of a graph with no loop. It
 * borrows `powers`, which are x and x^2. */
FrontierRule deletion_contraction_rule(const mpz_srcptr *powers);

#endif

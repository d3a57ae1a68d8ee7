/* Sums of very many positive terms that rise smoothly to one peak. However wide that is, the number
 * of terms evaluated depends on the precision alone. Each is unable where it would take longer than
 * `seconds`, and Bell's also where n is too small for the precision. */
#ifndef COMBI_APPROX_PEAK_SUM_H
#define COMBI_APPROX_PEAK_SUM_H

#include "approx/interval.h"
#include "exact/classic_sequences.h"

Status interval_term_sum(Context *context, Interval *out, const TermSum *sum, double seconds);
Status interval_bell(Context *context, Interval *out, uint64_t n, double seconds);

#endif

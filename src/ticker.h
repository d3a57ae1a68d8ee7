/* A timer signal that works where no loop can poll, as inside GMP. It writes results that have waited
 * in the buffer, keeps the progress line alive, and enforces --timeout. */
#ifndef COMBI_TICKER_H
#define COMBI_TICKER_H

#include <stdbool.h>

/* `deadline` is on context_clock, or 0. */
void ticker_start(double deadline, bool shows_progress);
void ticker_stop(void);
/* Put these round a wait for input, which is no work to show progress of. */
void ticker_pause(void);
void ticker_resume(void);

#endif

/* Ctrl-C, as the REPL's own process sees it. */
#ifndef COMBI_REPL_INTERRUPT_H
#define COMBI_REPL_INTERRUPT_H

#include <stdbool.h>

void interrupt_catch(void);
/* Since the last interrupt_clear. */
bool interrupt_happened(void);
void interrupt_clear(void);
/* Waits until the descriptor can be read. False if Ctrl-C comes first, or has come already. */
bool interrupt_await(int descriptor);

#endif

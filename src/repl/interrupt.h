/* Ctrl-C, as the REPL's own process sees it. */
#ifndef COMBI_REPL_INTERRUPT_H
#define COMBI_REPL_INTERRUPT_H

#include <signal.h>
#include <stdbool.h>

void interrupt_catch(void);
/* Since the last interrupt_clear. */
bool interrupt_happened(void);
void interrupt_clear(void);
/* Blocks SIGINT, and gives the mask to go back to. */
sigset_t interrupt_hold(void);
/* Waits under this mask until a read would not block. False if a signal comes first. The descriptor
 * must be below FD_SETSIZE. */
bool await_input(int descriptor, const sigset_t *mask);
/* Waits until the descriptor can be read. False if Ctrl-C comes first, or has come already. */
bool interrupt_await(int descriptor);

#endif

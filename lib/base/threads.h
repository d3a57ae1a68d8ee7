#ifndef COMBI_BASE_THREADS_H
#define COMBI_BASE_THREADS_H

#include "base/context.h"

typedef void (*Task)(void *state, size_t index);

/* Runs task(state, i) for every i below count, taken in rising order, on the caller and on as many
 * threads as the context has to spare. Calls may nest. A thread that fails to start is done
 * without. Starting one costs some 30 microseconds, so keep this for work of a millisecond or more.
 *
 * A task may use the context only for parallel_for, context_stopping and context_cache, and to read
 * its settings. */
void parallel_for(Context *context, size_t count, Task task, void *state);

/* The same, but stops handing out tasks when the context says so, and reports progress between the
 * caller's own tasks. Not for use inside a task. */
Status parallel_for_with_progress(Context *context, const char *name, size_t count, Task task,
                                  void *state);

#endif

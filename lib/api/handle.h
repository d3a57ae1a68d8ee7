/* What stands behind a combi_context. */
#ifndef COMBI_API_HANDLE_H
#define COMBI_API_HANDLE_H

#include "base/environment.h"
#include "combi.h"
#include "eval/session.h"

/* As the host gave them, 0 for a default. They become doubles only in the library's environment. */
typedef struct {
    unsigned threads;
    size_t digits, bytes;
    double timeout;
    bool is_native;
    combi_progress progress;
    void *progress_data;
} Settings;

struct combi_context {
    Session *session;
    Settings settings;
    Limits default_limits;
    unsigned default_threads;
    combi_program *programs; /* a list of those not yet freed */
    Text result, error, hint;
    size_t error_line, error_column;

    /* Of the call in progress. */
    bool is_busy, callback_said_stop;
    pthread_t caller;
    Environment host;
    double next_report; /* on context_clock */
};

typedef Status (*Work)(combi_context *handle, void *state);

/* Runs one call of the library, in its own environment and under the limits, and keeps the reason if
 * it fails. An interrupt that is waiting ends it before it starts. */
combi_status handle_run(combi_context *handle, Work work, void *state);
/* The same for a call that computes nothing, and so leaves an interrupt waiting. */
combi_status handle_prepare(combi_context *handle, Work work, void *state);
/* Empties the context's programs, which the host has yet to free. */
void programs_disown(combi_context *handle);

/* Each fails if the exact value is of another kind. */
Status export_integer(Context *context, Value value, mpz_ptr integer);
Status export_rational(Context *context, Value value, mpq_ptr rational);

#endif

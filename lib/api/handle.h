/* What stands behind a combi_context. */
#ifndef COMBI_API_HANDLE_H
#define COMBI_API_HANDLE_H

#include "combi.h"
#include "eval/session.h"

struct combi_context {
    Session *session;
    Limits default_limits;
    unsigned default_threads;
    double timeout;
    Text result, error;
};

/* Runs one call of the library, under the time limit, and keeps the reason if it fails. */
combi_status handle_run(combi_context *handle, Status (*work)(combi_context *handle, void *state),
                        void *state);
/* Each fails if the exact value is of another kind. */
Status export_integer(Context *context, Value value, mpz_ptr integer);
Status export_rational(Context *context, Value value, mpq_ptr rational);

#endif

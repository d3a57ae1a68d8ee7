#ifndef COMBI_BASE_STATUS_H
#define COMBI_BASE_STATUS_H

typedef enum {
    /* The exit statuses of the program. */
    STATUS_OK = 0,
    STATUS_CHECK_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_UNDEFINED = 3, /* there is no such value */
    STATUS_REFUSED = 4,   /* there may be one, but this route costs too much */
    STATUS_IO = 5,

    /* Finer reasons, which tell a caller what else to try. */
    STATUS_TOO_LARGE,  /* too many digits to build: try residues or intervals */
    STATUS_IRRATIONAL, /* not known to be rational: try intervals */
    STATUS_SYMBOLIC,   /* depends on the variable of a series */
    STATUS_NOT_UNIT,   /* divided by something that shares a factor with the modulus: try p-adic */
    STATUS_IMPRECISE,  /* digits ran short: raise the precision and start again */
    STATUS_UNABLE,     /* this method does not apply: try the next one */

    /* These pass every handler: no other route may be tried after them. */
    STATUS_STOPPED,   /* out of time or depth, or interrupted */
    STATUS_POSTPONED, /* a trial evaluation used up its allowance */
    STATUS_DONE,      /* not a failure: a visitor has seen enough */
} Status;

/* The exit status, 0 to 5, for a status that nobody handled. */
static inline int status_exit_code(Status status) {
    if (status <= STATUS_IO)
        return (int)status;
    return status >= STATUS_IRRATIONAL && status <= STATUS_NOT_UNIT ? STATUS_UNDEFINED
                                                                    : STATUS_REFUSED;
}

/* Returns from the enclosing function unless the call succeeds. See scoped.h for cleaning up. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const Status try_status = (call);                                                          \
        if (try_status != STATUS_OK)                                                               \
            return try_status;                                                                     \
    } while (0)

#endif

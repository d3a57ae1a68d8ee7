/* When to build a table that later calls may share: once doing without it has cost as much as it
 * will. Whatever those calls turn out to be, that takes at most twice the time of the best choice. */
#ifndef COMBI_BASE_RENT_H
#define COMBI_BASE_RENT_H

#include "base/context.h"

/* Starts as {0}, and lives with the table. */
typedef struct {
    double paid; /* in seconds, since the table last grew */
} Rent;

typedef struct {
    double seconds;
    double bytes;      /* that it keeps */
    double peak_bytes; /* while it is built, if that is much more */
} Price;

/* The most that one table may keep. Tables are optional, and must leave room for what is not. */
static inline double shared_table_bytes(const Context *context) {
    return context->limits.bytes < 0x1p31 ? context->limits.bytes / 8 : 0x1p28;
}

/* Counts what this call would cost without the table, and says whether to build it now. To keep a
 * first call from ever building it, add those seconds to the price too. */
static inline bool rent_buys(const Context *context, Rent *rent, double seconds_without,
                             Price price) {
    /* A call that will be refused costs nothing later on. */
    const double paid = rent->paid + seconds_without;
    if (seconds_without <= context->limits.seconds)
        rent->paid = paid;
    if (!(price.seconds <= paid && price.seconds <= context->limits.seconds) ||
        price.bytes > shared_table_bytes(context) || price.peak_bytes > context->limits.bytes / 2)
        return false;
    rent->paid = 0;
    return true;
}

#endif

/* Machine code for the loops and routines that are hot. HACKING.md has the design. */
#ifndef COMBI_NATIVE_NATIVE_H
#define COMBI_NATIVE_NATIVE_H

#include "base/context.h"

typedef enum {
    NATIVE_OFF,
    NATIVE_WHEN_HOT,
    NATIVE_FORCED, /* for tests: each loop and routine is compiled at once, and waited for */
} NativeUse;

/* What COMBI_NATIVE says: `off` or `force`; and else NATIVE_WHEN_HOT. */
NativeUse native_use_wanted(void);
/* For the context of a session that is not running. Turning it off stops the compiler. */
void native_use(Context *context, NativeUse use);

#endif

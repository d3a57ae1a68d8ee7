/* What the tests of the counting kernels share. */
#ifndef COMBI_TESTS_COUNTING_H
#define COMBI_TESTS_COUNTING_H

#include "unit/paths.h"

/* A read-only integer that lasts until the end of the block. */
#define NUMBER(word) mpz_roinit_n((mpz_t){{0}}, &(mp_limb_t){word}, 1)

#define ASSERT_OK(call) cr_assert_eq(call, STATUS_OK, "%s", #call)

#endif

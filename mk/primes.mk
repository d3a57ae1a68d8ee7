# Primes, factoring and number theory.
library_sources += \
    lib/base/factor.c lib/base/factor.h lib/base/factor_word.c \
    lib/base/optional.c lib/base/optional.h \
    lib/base/primality.c lib/base/primality.h \
    lib/base/ring.c lib/base/ring.h \
    lib/base/sieve.c lib/base/sieve.h \
    lib/base/split.h lib/base/split_curve.c lib/base/split_library.c lib/base/split_rho.c

unit_sources += tests/unit/factor_test.c tests/unit/sieve_test.c

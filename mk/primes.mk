# Primes, factoring and number theory.
library_sources += \
    lib/base/factor.c lib/base/factor.h lib/base/factor_shared.c lib/base/factor_word.c \
    lib/base/optional.c lib/base/optional.h \
    lib/base/primality.c lib/base/primality.h \
    lib/base/prime_count.c lib/base/prime_count.h \
    lib/base/primes.c lib/base/primes.h lib/base/primes_near.c \
    lib/base/ring.c lib/base/ring.h \
    lib/base/sieve.c lib/base/sieve.h \
    lib/base/split.h lib/base/split_curve.c lib/base/split_library.c lib/base/split_rho.c \
    lib/domain/factored.h \
    lib/exact/digits.c lib/exact/digits.h \
    lib/modular/units.c lib/modular/units.h lib/modular/units_logarithm.c lib/modular/units_root.c

unit_sources += \
    tests/unit/factor_test.c tests/unit/primes_test.c tests/unit/sieve_test.c \
    tests/unit/units_test.c

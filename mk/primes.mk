# Primes, factoring and number theory.
library_sources += \
    lib/primes/factor.c lib/primes/factor.h lib/primes/factor_shared.c lib/primes/factor_word.c \
    lib/primes/primality.c lib/primes/primality.h \
    lib/primes/prime_count.c lib/primes/prime_count.h \
    lib/primes/primes.c lib/primes/primes.h lib/primes/primes_near.c \
    lib/kernel/wide_montgomery.c lib/kernel/wide_montgomery.h \
    lib/primes/sieve.c lib/primes/sieve.h \
    lib/primes/split.h lib/primes/split_curve.c lib/primes/split_library.c lib/primes/split_rho.c \
    lib/domain/factored.c lib/domain/factored.h \
    lib/domain/factorisation.c lib/domain/factorisation.h \
    lib/domain/powers.c lib/domain/powers.h \
    lib/exact/digits.c lib/exact/digits.h \
    lib/modular/units.c lib/modular/units.h lib/modular/units_logarithm.c lib/modular/units_root.c \
    lib/value/prime_range.c lib/value/prime_range.h

unit_sources += \
    tests/unit/digits_test.c tests/unit/factored_test.c \
    tests/unit/factor_test.c tests/unit/primes_test.c tests/unit/sieve_test.c \
    tests/unit/units_test.c

library_sources += lib/builtin/factor_argument.c lib/builtin/factor_argument.h
definitions += \
    lib/builtin/bits.c lib/builtin/orders.c lib/builtin/digits.c lib/builtin/factors.c \
    lib/builtin/multiplicative.c lib/builtin/primes.c

transcripts += tests/transcripts/primes.cases

TESTS += tests/run-examples.sh
EXTRA_DIST += examples tests/run-examples.sh tests/pari

# Another sample: make check-pari PARI_SEED=2 PARI_ROUNDS=500
PARI_SEED = 1
PARI_ROUNDS = 50
.PHONY: check-pari
check-pari: combi$(EXEEXT)
	$(SHELL) $(srcdir)/tests/pari/compare.sh ./combi$(EXEEXT) $(PARI_SEED) $(PARI_ROUNDS)

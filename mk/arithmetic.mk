# Arithmetic sums, the quadratic sieve, index calculus, and equations in integers.
library_sources += \
    lib/exact/continued_fraction.c lib/exact/continued_fraction.h \
    lib/modular/all_roots.c lib/modular/all_roots.h \
    lib/modular/index_calculus.c lib/modular/index_calculus.h lib/modular/logarithm_table.c \
    lib/modular/q_factorials.c lib/modular/triangle_tables.c lib/series/recurrence_window.c \
    lib/plan/arithmetic_sum.c lib/plan/monomial_sum.c lib/plan/monomial_sum.h \
    lib/plan/monomials.c lib/plan/monomials.h lib/plan/quotient_blocks.c lib/plan/read_atoms.c \
    lib/plan/read_monomials.c lib/plan/term_scope.c lib/plan/term_scope.h \
    lib/primes/quadratic_family.c lib/primes/quadratic_sieve.h lib/primes/quadratic_squares.c \
    lib/primes/split_quadratic.c \
    lib/summatory/cell.h lib/summatory/convolution.c \
    lib/summatory/floor_sums.c lib/summatory/floor_sums.h \
    lib/summatory/interpolant.c lib/summatory/interpolant.h \
    lib/summatory/local_values.c lib/summatory/local_values.h \
    lib/summatory/mertens.c lib/summatory/mertens.h lib/summatory/prime_sieve.c \
    lib/summatory/quotients.c lib/summatory/quotients.h \
    lib/summatory/summatory.c lib/summatory/summatory.h

definitions += \
    lib/builtin/continued_fractions.c lib/builtin/equations.c lib/builtin/prime_factors.c \
    lib/builtin/zigzag.c

unit_sources += \
    tests/unit/arithmetic_rules_test.c tests/unit/large_numbers_test.c tests/unit/summatory_test.c
transcripts += tests/transcripts/arithmetic.cases

# Range products, factorials and binomials under a modulus.
library_sources += \
    lib/builtin/falling.c lib/builtin/falling.h \
    lib/exact/fraction_falling.c lib/exact/fraction_falling.h \
    lib/exact/winning.c lib/exact/winning.h \
    lib/modular/binomial.c lib/modular/binomial.h \
    lib/modular/parts.c lib/modular/parts.h \
    lib/modular/factorial.c lib/modular/factorial.h \
    lib/modular/range_lanes.c lib/modular/range_direct.c lib/modular/range_direct.h \
    lib/modular/milestones.c lib/modular/milestones.h \
    lib/modular/modulus.c lib/modular/modulus.h \
    lib/modular/padic.c lib/modular/padic.h \
    lib/modular/padic_range.c lib/modular/padic_range.h \
    lib/modular/factorial_quotient.c lib/modular/factorial_quotient.h \
    lib/modular/range.c lib/modular/range.h \
    lib/modular/range_recent.c lib/modular/range_recent.h \
    lib/modular/samples.c lib/modular/samples.h \
    lib/modular/shifting.c lib/modular/shifting.h \
    lib/modular/factorial_table.c lib/modular/factorial_table.h \
    lib/modular/unit_series.c lib/modular/unit_series.h \
    lib/modular/winning.c lib/modular/winning.h

definitions += lib/builtin/factorials.c lib/builtin/binomials.c lib/builtin/winning.c

transcripts += tests/transcripts/factorials.cases

unit_sources += \
    tests/unit/modular_factorial_test.c tests/unit/modulus_test.c tests/unit/range_test.c

include mk/bench.mk

# Intervals, rounding and real functions.
library_sources += \
    lib/approx/ball.c lib/approx/ball.h \
    lib/approx/bernoulli_walk.c lib/approx/bernoulli_walk.h \
    lib/approx/elementary.c \
    lib/approx/factorials.c lib/approx/factorials.h lib/approx/gamma.c \
    lib/approx/interval.c lib/approx/interval.h \
    lib/approx/mpfr_scope.c lib/approx/mpfr_scope.h \
    lib/approx/prime_factorial.c lib/approx/prime_factorial.h \
    lib/approx/scaled.c lib/approx/scaled.h \
    lib/approx/significand.c lib/approx/significand.h \
    lib/approx/splitting.c lib/approx/splitting.h \
    lib/approx/stirling.c lib/approx/stirling.h \
    lib/approx/zeta.c lib/approx/zeta.h

library_sources += \
    lib/domain/approximate.c lib/domain/compare_reals.c \
    lib/domain/enclosure.c lib/domain/enclosure.h \
    lib/domain/interval_domain.c lib/domain/interval_domain.h \
    lib/domain/refine.c lib/domain/refine.h \
    lib/domain/round_decimal.c lib/domain/round_decimal.h \
    lib/domain/rounding.c lib/domain/rounding.h

library_sources += \
    lib/plot/axis.c lib/plot/axis.h lib/plot/plot.h lib/plot/svg.c lib/plot/terminal.c

library_sources += lib/builtin/real_function.c lib/builtin/real_function.h
definitions += \
    lib/builtin/logarithms.c lib/builtin/plots.c lib/builtin/reals.c lib/builtin/rounding.c

unit_sources += \
    tests/unit/approx_property_test.c tests/unit/ball_test.c \
    tests/unit/gamma_test.c tests/unit/interval_test.c \
    tests/unit/intervals.h tests/unit/plot_test.c

transcripts += tests/transcripts/approx.cases

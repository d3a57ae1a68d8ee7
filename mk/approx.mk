# Intervals, rounding and real functions.
library_sources += \
    lib/approx/bernoulli_walk.c lib/approx/bernoulli_walk.h \
    lib/approx/elementary.c \
    lib/approx/factorials.c lib/approx/factorials.h lib/approx/gamma.c \
    lib/approx/interval.c lib/approx/interval.h \
    lib/approx/mpfr_scope.c lib/approx/mpfr_scope.h \
    lib/approx/scaled.c lib/approx/scaled.h \
    lib/approx/significand.c lib/approx/significand.h \
    lib/approx/splitting.c lib/approx/splitting.h \
    lib/approx/stirling.c lib/approx/stirling.h \
    lib/approx/zeta.c lib/approx/zeta.h

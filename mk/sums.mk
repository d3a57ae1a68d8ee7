# Recurrences with polynomial coefficients, and the planner's rules for sums and recurrences.
library_sources += \
    lib/domain/holonomic.c lib/domain/holonomic.h \
    lib/exact/holonomic.c lib/exact/holonomic.h \
    lib/exact/int_poly.c lib/exact/int_poly.h \
    lib/exact/pool.c lib/exact/pool.h \
    lib/modular/holonomic.c lib/modular/holonomic.h \
    lib/modular/holonomic_shifting.c \
    lib/modular/poly_roots.c

unit_sources += tests/unit/holonomic_test.c

# Power series and recurrences.
library_sources += \
    lib/modular/poly.c lib/modular/poly.h lib/modular/poly_linear.c lib/modular/poly_term.c \
    lib/modular/poly_sparse.c lib/modular/poly_sparse.h

unit_sources += tests/unit/poly_test.c

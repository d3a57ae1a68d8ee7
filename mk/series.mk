# Power series and recurrences.
library_sources += \
    lib/modular/poly.c lib/modular/poly.h lib/modular/poly_linear.c lib/modular/poly_term.c \
    lib/modular/poly_sparse.c lib/modular/poly_sparse.h \
    lib/modular/relation.c lib/modular/relation.h \
    lib/exact/guess.c lib/exact/guess.h \
    lib/exact/kronecker.c lib/exact/kronecker.h \
    lib/domain/linear_recurrence.c lib/domain/linear_recurrence.h \
    lib/domain/series_domain.c lib/domain/series_domain.h lib/domain/series_read.c \
    lib/domain/series_graph.c lib/domain/series_graph.h lib/domain/series_expand.c \
    lib/domain/series_closed.c lib/domain/series_euler.c \
    lib/domain/series_far.c lib/domain/series_leading.c lib/domain/series_monomials.c \
    lib/domain/terms.c lib/domain/terms.h lib/domain/terms_internal.h lib/domain/terms_far.c \
    lib/domain/terms_functions.c lib/domain/terms_product.c lib/domain/terms_recurrence.c \
    lib/domain/terms_slope.c \
    lib/eval/recurrence.c lib/eval/recurrence.h \
    lib/eval/recurrence_shape.c lib/eval/recurrence_shape.h

definitions += lib/builtin/guess.c lib/builtin/series.c

unit_sources += tests/unit/poly_test.c tests/unit/recurrence_test.c tests/unit/series_test.c

transcripts += tests/transcripts/series.cases

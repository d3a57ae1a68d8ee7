# Symbols, polynomials and matrices.
library_sources += \
    lib/algebra/multipoint.c lib/algebra/multipoint.h \
    lib/symbolic/symbolic.h lib/symbolic/sparse.c lib/symbolic/sparse.h \
    lib/symbolic/polynomial.c lib/symbolic/print.c lib/symbolic/product.c \
    lib/symbolic/fraction.c lib/symbolic/division.c lib/symbolic/substitute.c \
    lib/symbolic/integer_terms.c lib/symbolic/factor.c \
    lib/builtin/symbolic_call.c lib/builtin/symbolic_call.h

definitions += lib/builtin/polynomials.c

transcripts += tests/transcripts/polynomials.cases

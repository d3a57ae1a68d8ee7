# The NTT, and huge integers on top of it.
library_sources += \
    lib/base/ntt.c lib/base/ntt.h \
    lib/exact/decimal.h lib/exact/divide.h lib/exact/factorial.h lib/exact/fibonacci.h \
    lib/exact/multiply.h lib/exact/plain.c lib/exact/product.h lib/exact/splitting.h

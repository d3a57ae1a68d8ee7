# The NTT, and huge integers on top of it.
library_sources += \
    lib/base/convolve.c \
    lib/base/limbs.c lib/base/limbs.h \
    lib/base/ntt.c lib/base/ntt.h lib/base/ntt_internal.h lib/base/ntt_limbs.h \
    lib/base/ntt_avx2.c lib/base/ntt_kernels.h lib/base/ntt_portable.c \
    lib/base/ntt_output.c lib/base/ntt_plan.c lib/base/ntt_transform.c \
    lib/exact/decimal.h lib/exact/divide.h lib/exact/factorial.h lib/exact/fibonacci.h \
    lib/exact/multiply.h lib/exact/plain.c lib/exact/product.h lib/exact/splitting.h

unit_sources += tests/unit/ntt_test.c

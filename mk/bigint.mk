# The NTT, and huge integers on top of it.
library_sources += \
    lib/base/rent.h lib/kernel/tuning.c lib/kernel/tuning.h \
    lib/kernel/convolve.c \
    lib/kernel/limbs.c lib/kernel/limbs.h \
    lib/kernel/ntt.c lib/kernel/ntt.h lib/kernel/ntt_internal.h lib/kernel/ntt_limbs.h \
    lib/kernel/ntt_avx2.c lib/kernel/ntt_kernels.h lib/kernel/ntt_portable.c \
    lib/kernel/ntt_output.c lib/kernel/ntt_plan.c lib/kernel/ntt_transform.c \
    lib/exact/binomial.c lib/exact/factorial.c lib/exact/factorial.h \
    lib/exact/decimal.h lib/exact/radix.c lib/exact/radix.h \
    lib/exact/divide.c lib/exact/divide.h \
    lib/exact/fibonacci.c lib/exact/fibonacci.h \
    lib/exact/legendre.c lib/exact/legendre.h \
    lib/exact/multiply.c lib/exact/multiply.h \
    lib/exact/natural.c lib/exact/natural.h \
    lib/exact/neighbours.c lib/exact/neighbours.h \
    lib/exact/power_product.c lib/exact/power_product.h \
    lib/exact/product.c lib/exact/product.h \
    lib/exact/splitting.c lib/exact/splitting.h \
    lib/exact/product_tree.c lib/exact/product_tree.h

unit_sources += \
    tests/unit/exact_products_test.c tests/unit/multiply_test.c tests/unit/ntt_test.c \
    tests/unit/neighbours_test.c tests/unit/paths.h

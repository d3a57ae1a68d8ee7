# Range products, factorials and binomials under a modulus.
library_sources += \
    lib/modular/crt.c lib/modular/crt.h \
    lib/modular/modulus.c lib/modular/modulus.h \
    lib/modular/padic.c lib/modular/padic.h \
    lib/modular/table.c lib/modular/table.h

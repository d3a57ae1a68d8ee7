# libcombi, and the tests of it as it is installed.
library_sources += lib/api/calls.c lib/api/handle.c lib/api/handle.h lib/api/programs.c \
    lib/base/environment.c lib/base/environment.h
unit_sources += tests/unit/api_test.c tests/unit/api_support.h tests/unit/embedding_test.c

lib_LTLIBRARIES = libcombi.la
libcombi_la_SOURCES =
libcombi_la_LIBADD = libcore.la
libcombi_la_LIBTOOLFLAGS = $(library_tag)
if ALL_STATIC
libcombi_la_LIBADD += $(LINKED_MODULES)
endif
libcombi_la_LDFLAGS = -version-info 1:0:1 -no-undefined
include_HEADERS = lib/combi.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = combi.pc

install-exec-hook:
	test ! -f '$(DESTDIR)$(libdir)/libcombi.a' || \
	    CC='$(CC)' CFLAGS='$(CFLAGS) $(LDFLAGS)' AR='$(AR)' OBJCOPY='$(OBJCOPY)' \
	    $(SHELL) $(srcdir)/build-aux/seal-archive '$(DESTDIR)$(libdir)/libcombi.a'

installcheck-local:
	if test -n '$(DESTDIR)'; then export COMBI_LIBRARIES='$(DESTDIR)$(moduledir)'; fi; \
	CC='$(CC)' CFLAGS='$(CFLAGS)' $(SHELL) $(srcdir)/tests/check-installed.sh '$(srcdir)' \
	    '$(DESTDIR)$(bindir)' '$(DESTDIR)$(libdir)' '$(DESTDIR)$(includedir)' \
	    '$(DESTDIR)$(mandir)' '$(transform)'

TESTS += tests/build-system.sh
AM_TESTS_ENVIRONMENT = export CC='$(CC)' MAKE=$(make_program);
# Under another name, or `make -n` would run the tests.
make_program = $(MAKE)

EXTRA_DIST += tests/build-system.sh tests/check-installed.sh \
    build-aux/install-and-run build-aux/install-and-test build-aux/seal-archive

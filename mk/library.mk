# libcombi, and the tests of it as it is installed.
library_sources += lib/api/calls.c lib/api/handle.c lib/api/handle.h lib/api/programs.c
unit_sources += tests/unit/api_test.c

lib_LTLIBRARIES = libcombi.la
libcombi_la_SOURCES =
libcombi_la_LIBADD = libcore.la
if ALL_STATIC
libcombi_la_LIBADD += $(LINKED_MODULES)
endif
libcombi_la_LDFLAGS = -version-info 0:0:0 -no-undefined
include_HEADERS = lib/combi.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = combi.pc

# Hidden visibility means nothing in an archive. So its objects become one, whose hidden symbols are
# made local: only the combi_ names can then clash with a program's own.
install-exec-hook:
	@archive='$(DESTDIR)$(libdir)/libcombi.a'; \
	if test -f "$$archive" && test -n '$(OBJCOPY)'; then \
	    $(CC) -r -nostdlib -o libcombi-whole.o -Wl,--whole-archive "$$archive" && \
	    $(OBJCOPY) --localize-hidden libcombi-whole.o && rm -f "$$archive" && \
	    $(AR) crs "$$archive" libcombi-whole.o && chmod 644 "$$archive" && rm libcombi-whole.o; \
	fi

installcheck-local:
	CC='$(CC)' CFLAGS='$(CFLAGS)' $(SHELL) $(srcdir)/tests/check-installed.sh '$(srcdir)' \
	    '$(DESTDIR)$(bindir)' '$(DESTDIR)$(libdir)' '$(DESTDIR)$(mandir)'

EXTRA_DIST += tests/check-installed.sh build-aux/install-and-run build-aux/install-and-test

# The modules: see lib/base/module.h. configure decides which are built, and with what flags.
EXTRA_LTLIBRARIES = modules/libecm-module.la
modules_libecm_module_la_SOURCES = lib/modules/ecm.c lib/modules/ecm.h
modules_libecm_module_la_LDFLAGS = $(ecm_LDFLAGS)
modules_libecm_module_la_LIBTOOLFLAGS = $(module_tag)

EXTRA_LTLIBRARIES += modules/libprimecount-module.la
modules_libprimecount_module_la_SOURCES = lib/modules/primecount.c lib/modules/primecount.h
modules_libprimecount_module_la_LDFLAGS = $(primecount_LDFLAGS)
modules_libprimecount_module_la_LIBTOOLFLAGS = $(module_tag)

EXTRA_LTLIBRARIES += modules/libflint-module.la
modules_libflint_module_la_SOURCES = lib/modules/flint.c lib/modules/flint.h
modules_libflint_module_la_LDFLAGS = $(flint_LDFLAGS)
modules_libflint_module_la_LIBTOOLFLAGS = $(module_tag)

moduledir = $(pkglibdir)/$(VERSION)
module_LTLIBRARIES = $(LOADED_MODULES)
module_tag = --tag=disable-static
loaded_module_flags = -module -avoid-version -shrext .so -export-symbols-regex '^combi_module_' \
    -rpath '$(moduledir)'

library_sources += lib/base/module.c lib/base/module.h
transcripts += tests/transcripts/modules.cases

# Checked at each run of make, which may be given another prefix, and replaced only if it differs.
generated/module_places.c: always
	@$(MKDIR_P) generated && printf '%s\n' '#include "base/module.h"' \
	    'const char module_build_tree[] = "$(abs_builddir)";' \
	    'const char module_directory[] = "$(moduledir)";' >$@.tmp && \
	    if cmp -s $@.tmp $@; then rm $@.tmp; else mv $@.tmp $@; fi

.PHONY: always
CLEANFILES += generated/module_places.c $(EXTRA_LTLIBRARIES)

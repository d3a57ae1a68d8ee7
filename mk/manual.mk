# The manual and shell completion. The functions' pages are made from their definitions.
written_pages = man/combi.1.in man/combi-cookbook.7 man/combi-language.7 man/libcombi.3
man_MANS = generated/combi.1 man/combi-cookbook.7 man/combi-language.7
notrans_man_MANS = man/libcombi.3
function_pages = generated/man7

generated/combi.1: man/combi.1.in $(definitions) build-aux/read-definitions.awk build-aux/write-pages.awk
	$(AM_V_GEN)rm -rf $(function_pages) && $(MKDIR_P) $(function_pages) && \
	    LC_ALL=C $(read_definitions) -f $(srcdir)/build-aux/write-pages.awk -v pages=$(function_pages) \
	    -v template=$(srcdir)/man/combi.1.in $(definition_paths) </dev/null >$@.tmp && mv $@.tmp $@

generated/manual.cases: $(written_pages) README.md build-aux/read-examples.awk
	$(AM_V_GEN)$(MKDIR_P) generated && $(AWK) -f $(srcdir)/build-aux/read-examples.awk \
	    `for file in $(written_pages) README.md; do echo $(srcdir)/$$file; done` >$@.tmp && mv $@.tmp $@

TESTS += generated/manual.cases
transcripts += tests/transcripts/manual.cases

completiondir = $(datadir)/bash-completion/completions

# These follow --program-prefix and its kin, as the program's own page does.
renamed_program = `echo combi | sed '$(transform)'`
renamed_pages = `ls $(function_pages) | sed 's/\.7$$//' | sed -e h -e '$(transform)' -e 'G;s/\n/:/'`
library_functions = `sed -n 's/^[a-z].*[ *]\(combi_[a-z_]*\)(.*/\1/p' $(srcdir)/lib/combi.h`

install-data-local: generated/combi.1
	$(MKDIR_P) '$(DESTDIR)$(man3dir)' '$(DESTDIR)$(man7dir)' '$(DESTDIR)$(completiondir)'
	for pair in $(renamed_pages); do \
	    $(INSTALL_DATA) $(function_pages)/$${pair#*:}.7 '$(DESTDIR)$(man7dir)'/$${pair%:*}.7 || exit; \
	done
	for name in $(library_functions); do \
	    ln -sf libcombi.3 '$(DESTDIR)$(man3dir)'/$$name.3 || exit; \
	done
	name=$(renamed_program) && file='$(DESTDIR)$(completiondir)'/$$name && \
	    sed "/^complete /s/ combi\$$/ $$name/" $(srcdir)/build-aux/completion.bash >"$$file" && \
	    chmod 644 "$$file"

uninstall-local: generated/combi.1
	for pair in $(renamed_pages); do rm -f '$(DESTDIR)$(man7dir)'/$${pair%:*}.7; done
	for name in $(library_functions); do rm -f '$(DESTDIR)$(man3dir)'/$$name.3; done
	rm -f '$(DESTDIR)$(completiondir)'/$(renamed_program)

clean-local:
	rm -rf $(function_pages)

CLEANFILES += generated/combi.1 generated/manual.cases
EXTRA_DIST += $(written_pages) HACKING.md \
    build-aux/completion.bash build-aux/read-examples.awk build-aux/write-pages.awk

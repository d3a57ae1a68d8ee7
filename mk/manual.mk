# The manual and shell completion. The functions' pages are made from their definitions.
written_pages = man/combi.1.in man/combi-language.7 man/libcombi.3
man_MANS = generated/combi.1 man/combi-language.7 man/libcombi.3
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

install-data-local: generated/combi.1
	$(MKDIR_P) '$(DESTDIR)$(man7dir)' '$(DESTDIR)$(completiondir)'
	$(INSTALL_DATA) $(function_pages)/*.7 '$(DESTDIR)$(man7dir)'
	$(INSTALL_DATA) $(srcdir)/build-aux/completion.bash '$(DESTDIR)$(completiondir)/combi'

uninstall-local: generated/combi.1
	for page in $(function_pages)/*.7; do rm -f '$(DESTDIR)$(man7dir)'/"$${page##*/}"; done
	rm -f '$(DESTDIR)$(completiondir)/combi'

clean-local:
	rm -rf $(function_pages)

CLEANFILES += generated/combi.1 generated/manual.cases
EXTRA_DIST += $(written_pages) HACKING.md \
    build-aux/completion.bash build-aux/read-examples.awk build-aux/write-pages.awk

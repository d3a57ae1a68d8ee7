# The parser, the program and the transcript tests.
library_sources += \
    lib/syntax/ambiguity.c \
    lib/syntax/brackets.c \
    lib/syntax/character.c lib/syntax/character.h \
    lib/syntax/clauses.c \
    lib/syntax/diagnostic.c lib/syntax/diagnostic.h \
    lib/syntax/grammar.h \
    lib/syntax/habits.c \
    lib/syntax/lexer.c lib/syntax/lexer.h \
    lib/syntax/literal.c lib/syntax/literal.h \
    lib/syntax/mistakes.c \
    lib/syntax/nodes.c \
    lib/syntax/numeral.c \
    lib/syntax/operand.c \
    lib/syntax/operators.c \
    lib/syntax/parser.c lib/syntax/parser.h \
    lib/syntax/patterns.c \
    lib/syntax/scan.h \
    lib/syntax/statements.c \
    lib/syntax/storage.c lib/syntax/storage.h \
    lib/syntax/unparse.c lib/syntax/unparse.h

bin_PROGRAMS += combi
combi_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/src
combi_LDADD = libcore.la $(LINKED_MODULES) $(READLINE_LIBS)
combi_LDFLAGS = $(LINKED_SYMBOLS)
if ALL_STATIC
combi_LDFLAGS += -all-static
endif
combi_SOURCES = \
    src/allocator.c src/allocator.h \
    src/batch.c src/batch.h \
    src/data.c src/data.h \
    src/guide.c src/guide.h \
    src/help.c src/help.h \
    src/how.c src/how.h \
    src/main.c \
    src/options.c src/options.h \
    src/output.c src/output.h \
    src/printer.c src/printer.h \
    src/progress.c src/progress.h \
    src/reader.c src/reader.h \
    src/repl/channel.c src/repl/channel.h \
    src/repl/commands.c src/repl/commands.h \
    src/repl/display.c src/repl/display.h \
    src/repl/editor.c src/repl/editor.h \
    src/repl/files.c src/repl/files.h \
    src/repl/interrupt.c src/repl/interrupt.h \
    src/repl/journal.c src/repl/journal.h \
    src/repl/layout.c src/repl/layout.h \
    src/repl/repl.c src/repl/repl.h \
    src/repl/service.c src/repl/service.h \
    src/repl/source_form.c src/repl/source_form.h \
    src/repl/state.c src/repl/state.h \
    src/repl/worker.c src/repl/worker.h \
    src/report.c src/report.h \
    src/row.c src/row.h \
    src/script.c src/script.h \
    src/search.c src/search.h \
    src/ticker.c src/ticker.h

# Any file whose name ends in .cases can be added to TESTS.
check_PROGRAMS += tests/run-transcripts
tests_run_transcripts_SOURCES = tests/run-transcripts.c
tests_run_transcripts_LDADD = libcore.la
TEST_EXTENSIONS = .cases
CASES_LOG_COMPILER = tests/run-transcripts ./combi
TESTS += $(transcripts) generated/examples.cases

generated/examples.cases: $(definitions) build-aux/read-definitions.awk build-aux/write-examples.awk
	$(AM_V_GEN)$(MKDIR_P) generated && LC_ALL=C $(read_definitions) \
	    -f $(srcdir)/build-aux/write-examples.awk $(definition_paths) </dev/null >$@.tmp && mv $@.tmp $@

CLEANFILES += generated/examples.cases
EXTRA_DIST += build-aux/write-examples.awk tests/unprivileged.sh \
    tests/samples/1.0.0/history tests/samples/1.0.0/saved.combi

unit_sources += src/row.c tests/unit/parser_test.c tests/unit/reading.h tests/unit/row_test.c \
    tests/unit/statements_test.c

if HAVE_CRITERION
check_PROGRAMS += tests/repl
tests_repl_SOURCES = tests/terminal/cgroup_test.c tests/terminal/repl_test.c \
    tests/terminal/terminal.c tests/terminal/terminal.h
tests_repl_LDADD = libcore.la -lcriterion
TESTS += tests/repl
endif

transcripts += \
    tests/transcripts/data.cases tests/transcripts/errors.cases \
    tests/transcripts/faults.cases \
    tests/transcripts/hints.cases \
    tests/transcripts/input.cases \
    tests/transcripts/language.cases \
    tests/transcripts/mistakes.cases \
    tests/transcripts/pipelines.cases \
    tests/transcripts/saving.cases

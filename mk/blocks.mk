# The tests of blocks and of functions as values.
unit_sources += tests/unit/program_interpreter.c tests/unit/program_tree.h \
    tests/unit/programs.c tests/unit/programs.h tests/unit/programs_test.c
transcripts += tests/transcripts/blocks.cases

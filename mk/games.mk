# Impartial games.
library_sources += \
    lib/games/analysis.c lib/games/analysis.h \
    lib/games/custom.c \
    lib/games/drawing.c lib/games/drawing.h \
    lib/games/explain.c lib/games/explain.h \
    lib/games/fibnim.c \
    lib/games/game.c lib/games/game.h \
    lib/games/heap_game.c \
    lib/games/heap_rules.c lib/games/heap_rules.h \
    lib/games/heap_table.c lib/games/heap_table.h \
    lib/games/kind.h \
    lib/games/mex_table.c lib/games/mex_table.h \
    lib/games/moore.c \
    lib/games/nim.c \
    lib/games/nimber.c lib/games/nimber.h \
    lib/games/notation.c lib/games/notation.h \
    lib/games/pile.h \
    lib/games/play.c lib/games/play.h \
    lib/games/reply.c lib/games/reply.h \
    lib/games/search.c lib/games/search.h \
    lib/games/solver.c lib/games/solver.h \
    lib/games/sparse_space.c lib/games/sparse_space.h \
    lib/games/split_block.c lib/games/split_block.h \
    lib/games/split_scan.c lib/games/split_scan.h \
    lib/games/staircase.c \
    lib/games/wythoff.c \
    lib/value/value_set.c lib/value/value_set.h

definitions += lib/builtin/games.c lib/builtin/nimbers.c lib/builtin/positions.c

unit_sources += \
    tests/unit/games_test.c \
    tests/unit/heap_table_test.c \
    tests/unit/nimber_test.c \
    tests/unit/play_test.c

transcripts += tests/transcripts/games.cases

# The base, values, domains and the evaluator.
library_sources += \
    lib/base/context.c lib/base/context.h \
    lib/base/memory.c lib/base/memory.h \
    lib/base/scoped.h \
    lib/base/stack.c lib/base/stack.h \
    lib/base/status.h \
    lib/base/system.c lib/base/system.h \
    lib/base/text.c lib/base/text.h \
    lib/base/threads.c lib/base/threads.h \
    lib/base/word.c lib/base/word.h \
    lib/builtin/builtin.h \
    lib/builtin/registry.c lib/builtin/registry.h \
    lib/syntax/symbol.c lib/syntax/symbol.h lib/syntax/tree.h

unit_sources += tests/unit/support.h tests/unit/word_test.c

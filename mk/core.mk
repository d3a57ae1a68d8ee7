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
    lib/syntax/symbol.c lib/syntax/symbol.h lib/syntax/tree.h \
    lib/value/list.c lib/value/list.h lib/value/sequence.c \
    lib/value/number.c lib/value/number.h \
    lib/value/order.c lib/value/order.h \
    lib/value/print.c lib/value/print.h \
    lib/value/range.c lib/value/range.h \
    lib/value/value.c lib/value/value.h

unit_sources += tests/unit/support.h tests/unit/word_test.c

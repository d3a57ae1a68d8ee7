# The parser, the program and the transcript tests.
library_sources += \
    lib/syntax/ambiguity.c \
    lib/syntax/character.c lib/syntax/character.h \
    lib/syntax/clauses.c \
    lib/syntax/diagnostic.c lib/syntax/diagnostic.h \
    lib/syntax/grammar.h \
    lib/syntax/lexer.c lib/syntax/lexer.h \
    lib/syntax/literal.c lib/syntax/literal.h \
    lib/syntax/mistakes.c \
    lib/syntax/operand.c \
    lib/syntax/operators.c \
    lib/syntax/parser.c lib/syntax/parser.h \
    lib/syntax/storage.c lib/syntax/storage.h \
    lib/syntax/unparse.c lib/syntax/unparse.h

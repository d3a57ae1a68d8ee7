# Families of combinatorial objects, and functions on whole lists.
library_sources += \
    lib/domain/partial_sums.c lib/domain/partial_sums.h \
    lib/domain/sorting.c lib/domain/sorting.h \
    lib/families/arrangements.c \
    lib/families/draw.c lib/families/draw.h \
    lib/families/dyck_words.c \
    lib/families/family.c lib/families/family.h \
    lib/families/kind.h \
    lib/families/number_row.h \
    lib/families/reading.c lib/families/reading.h \
    lib/families/set_partitions.c \
    lib/families/subsets.c \
    lib/families/sums.c

definitions += lib/builtin/families.c lib/builtin/lists.c lib/builtin/sets.c lib/builtin/tables.c
unit_sources += tests/unit/container_test.c tests/unit/families_test.c \
    tests/unit/object_test.c tests/unit/sorting_test.c
transcripts += tests/transcripts/containers.cases tests/transcripts/families.cases tests/transcripts/lists.cases

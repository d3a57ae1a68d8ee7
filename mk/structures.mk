# Permutations, their groups, and graphs.
library_sources += \
    lib/builtin/graph_argument.h \
    lib/exact/state_counts.c lib/exact/state_counts.h \
    lib/graphs/coloring.c \
    lib/graphs/components.c lib/graphs/components.h \
    lib/graphs/counts.h \
    lib/graphs/extensions.c \
    lib/graphs/frontier.c lib/graphs/frontier.h \
    lib/graphs/graph.c lib/graphs/graph.h \
    lib/graphs/matchings.c \
    lib/graphs/paths.c \
    lib/graphs/subset_coloring.c lib/graphs/subset_coloring.h \
    lib/graphs/vertex_order.c lib/graphs/vertex_order.h \
    lib/groups/action.c lib/groups/action.h \
    lib/groups/chain.c lib/groups/chain.h \
    lib/groups/cycle_types.c lib/groups/cycle_types.h \
    lib/groups/group.c lib/groups/group.h \
    lib/groups/group_kinds.c \
    lib/groups/patterns.c \
    lib/groups/permutation.c lib/groups/permutation.h \
    lib/groups/polya.c lib/groups/polya.h

definitions += lib/builtin/permutations.c lib/builtin/groups.c lib/builtin/graphs.c \
    lib/builtin/graph_counts.c
unit_sources += tests/unit/graphs_test.c tests/unit/groups_test.c

# `make bench` times combi beside its peers. BENCH_FLAGS picks workloads by name, and --help lists its
# options. FLINT_PREFIX names a FLINT that pkg-config does not find.
EXTRA_DIST += \
    tests/bench/README.md \
    tests/bench/bench.py tests/bench/loops.py tests/bench/measure.c tests/bench/runner.py \
    tests/bench/workloads.py \
    tests/bench/peers/leading.py tests/bench/peers/loops.c tests/bench/peers/loops.py \
    tests/bench/peers/binomials.gp tests/bench/peers/binomials.py tests/bench/peers/flint.c \
    tests/bench/peers/grid_paths.c \
    tests/bench/peers/gmp.c tests/bench/peers/octal.c tests/bench/peers/pascal.py \
    tests/bench/peers/winning.c tests/bench/peers/arithmetic.c

.PHONY: bench
bench: combi$(EXEEXT)
	@CC='$(CC)' python3 -B $(srcdir)/tests/bench/bench.py --combi combi$(EXEEXT) $(BENCH_FLAGS)

# `make tune` measures the figures of lib/kernel/tuning.h.
EXTRA_PROGRAMS += tests/tune
tests_tune_SOURCES = tests/bench/tune.c
tests_tune_LDADD = libcore.la
CLEANFILES += tests/tune$(EXEEXT)

.PHONY: tune
tune: tests/tune$(EXEEXT)
	@tests/tune$(EXEEXT)

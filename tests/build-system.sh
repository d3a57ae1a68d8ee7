#!/bin/sh
# Tests configure, installation and the scripts in build-aux/, on mock packages where it can.
# It runs in the build tree, with $srcdir, $CC and $MAKE set.
# shellcheck disable=SC2086 # $CC may be several words
set -eu
srcdir=$(cd "${srcdir:?}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset MAKEFLAGS

fail() {
    echo "build-system: $*" >&2
    exit 1
}

renames_every_page() {
    $MAKE -s install-data-local install-man7 DESTDIR="$scratch" mandir=/man datadir=/share \
        transform='s,^,my-,'
    [ -s "$scratch/man/man7/my-combi-binom.7" ] || fail "--program-prefix misses a page"
    [ -z "$(find "$scratch/man/man7" "$scratch/share" -type f ! -name 'my-*')" ] ||
        fail "a file keeps its name"
    grep -q ' my-combi$' "$scratch/share/bash-completion/completions/my-combi" ||
        fail "completion is not for the new name"
    $MAKE -s uninstall-local uninstall-man7 DESTDIR="$scratch" mandir=/man datadir=/share \
        transform='s,^,my-,'
    [ -z "$(find "$scratch/man" "$scratch/share" ! -type d)" ] || fail "uninstalling leaves a file"
}

seals_an_archive_with_lto() {
    cd "$scratch"
    echo 'int inner(int x) { return x + 1; }' >inner.c
    echo 'int inner(int); __attribute__((visibility("default"))) int combi_outer(int x) {
        return inner(x); }' >outer.c
    $CC -O2 -flto -fvisibility=hidden -c inner.c outer.c
    ar crs lto.a inner.o outer.o
    CFLAGS='-O2 -flto' AR=ar OBJCOPY=objcopy "$srcdir/build-aux/seal-archive" lto.a
    [ "$(nm -g --defined-only lto.a | awk 'NF == 3 { print $3 }')" = combi_outer ] ||
        fail "an archive built with -flto shows its internals"
}

# The sources are reached through links, as configure refuses a tree that is configured in place.
configure_with_mocks() {
    mkdir -p "$scratch/tree" "$scratch/build"
    for file in configure Makefile.in config.h.in build-aux lib; do
        [ -e "$scratch/tree/$file" ] || ln -s "$srcdir/$file" "$scratch/tree"
    done
    (cd "$scratch/build" && ../tree/configure -C --no-create CC="$CC" CPPFLAGS="-I$scratch/mock" \
        LDFLAGS="-L$scratch/mock") >"$scratch/log" 2>&1
}

refuses_an_old_gmp() {
    mkdir -p "$scratch/mock"
    printf '#include_next <gmp.h>\n#undef __GNU_MP_VERSION_MINOR\n#define __GNU_MP_VERSION_MINOR 1\n' \
        >"$scratch/mock/gmp.h"
    if configure_with_mocks || ! grep -q 'GMP 6.2 or later is missing' "$scratch/log"; then
        fail "GMP 6.1 is not refused"
    fi
    rm "$scratch/mock/gmp.h"
}

# Only an archive, and of code that no shared object can hold: as GMP-ECM's own build leaves it.
links_a_static_library_straight_in() {
    cd "$scratch/mock"
    echo 'int ecm_factor(void);' >ecm.h
    echo 'int count; int *ecm_factor(void) { return &count; }' >ecm.c
    $CC -fno-pic -fPIE -c ecm.c
    ar crs libecm.a ecm.o
    if $CC -shared -o probe.so ecm.o 2>/dev/null; then
        wanted='loaded on first use'
    else
        wanted='linked into the program'
    fi
    configure_with_mocks
    grep -q "ecm: yes, $wanted" "$scratch/log" || fail "a static GMP-ECM is not used"
}

# Every package is there, as if Criterion had been installed by hand since the last run.
configures_again() {
    mkdir -p "$scratch/again/build-aux" "$scratch/again/build" "$scratch/tools"
    cd "$scratch/again"
    cp "$srcdir/build-aux/install-and-run" build-aux
    for tool in configure build/combi build/config.status ../tools/make ../tools/dpkg-query; do
        printf '#!/bin/sh\necho "ok installed"; echo "%s $*" >>"%s/ran"\n' $tool "$scratch" >$tool
        chmod +x $tool
    done
    touch build/Makefile
    CONFIGURE_FLAGS='' PATH=$scratch/tools:$PATH build-aux/install-and-run >/dev/null
    grep -q -e --recheck "$scratch/ran" || fail "install-and-run does not configure again"
}

for test in renames_every_page seals_an_archive_with_lto refuses_an_old_gmp \
    links_a_static_library_straight_in configures_again; do
    ($test)
done

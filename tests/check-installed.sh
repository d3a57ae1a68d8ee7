#!/bin/sh
# Usage: check-installed.sh SRCDIR BINDIR LIBDIR INCLUDEDIR MANDIR TRANSFORM
# Uses what `make install` put there as a stranger would. TRANSFORM is the sed script that renames
# the program and its pages.
set -eu
srcdir=$1 libdir=$3 includedir=$4 mandir=$5 transform=$6
combi=$2/$(echo combi | sed "$transform")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "check-installed: $*" >&2
    exit 1
}

[ "$("$combi" -e 'W(100) mod 1e9+7')" = 384777056 ] || fail "the program is wrong"
if "$combi" --version --how | grep ' missing: ' | grep -v 'built without'; then
    fail "that module does not load"
fi
for page in $("$combi" --list | sed 's/^/combi-/' | sed "$transform"); do
    [ -s "$mandir/man7/$page.7" ] || fail "there is no page $page"
done

# The directories may be other than those that configure was given.
ask_package() {
    pkg-config --define-variable=libdir="$libdir" --define-variable=includedir="$includedir" \
        "$@" combi
}

# Usage: try_example FLAG... Builds the example, and checks that it prints what its comment says.
try_example() {
    source=$srcdir/examples/library.c
    # shellcheck disable=SC2046,SC2086 # the flags are separate words
    $CC $CFLAGS -std=c11 -Wall -Wextra -Werror $(ask_package --cflags) \
        -o "$scratch/example" "$source" "$@" 2>"$scratch/log" || fail "$(cat "$scratch/log")"
    "$scratch/example" >"$scratch/printed" || fail "$source fails, linked with $*"
    sed -n 's|^ \*     ||p' "$source" | sed 1d | diff - "$scratch/printed"
}

export PKG_CONFIG_PATH="$libdir/pkgconfig" LD_LIBRARY_PATH="$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
if [ -e "$libdir/libcombi.so" ]; then
    nm -D --defined-only "$libdir/libcombi.so" >>"$scratch/symbols"
    # shellcheck disable=SC2046
    try_example $(ask_package --libs)
    python3 -B -m doctest "$srcdir/examples/combi.py"
    # The library finds the modules too, from a program that is not combi.
    if [ -e "$libdir/combi/$(ask_package --modversion)/libprimecount-module.so" ]; then
        PYTHONPATH=$srcdir/examples python3 -B -c 'import combi; combi.Combi()("primepi(1e11)")
print(open("/proc/self/maps").read())' | grep 'combi/.*/libprimecount-module.so' >/dev/null ||
            fail "libcombi does not load its modules"
    fi
fi
if [ -e "$libdir/libcombi.a" ]; then
    nm -g --defined-only "$libdir/libcombi.a" >>"$scratch/symbols"
    # shellcheck disable=SC2046
    try_example $(ask_package --static --libs | sed 's/-lcombi/-l:libcombi.a/')
    # A static program must not load primecount, whose threads would crash it.
    # shellcheck disable=SC2046,SC2086
    if echo 'int main(void) { return 0; }' |
        $CC $CFLAGS -static -x c -o "$scratch/probe" - -lmpfr -lgmp 2>/dev/null; then
        try_example -static $(ask_package --static --libs)
    fi
fi
grep -q ' combi_eval$' "$scratch/symbols" || fail "combi_eval is not exported"
if awk 'NF == 3 && $3 !~ /^combi_/' "$scratch/symbols" | grep .; then
    fail "those symbols should not be exported"
fi
awk '$2 == "T" { print $3 }' "$scratch/symbols" | while read -r name; do
    grep -q "$name(" "$mandir/man3/$name.3" || fail "man $name does not describe it"
done
echo "The installed program, library and pages work."

#!/bin/sh
# Usage: check-installed.sh SRCDIR BINDIR LIBDIR MANDIR
# Uses what `make install` put there as a stranger would.
set -eu
srcdir=$1 bindir=$2 libdir=$3 mandir=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "check-installed: $*" >&2
    exit 1
}

[ "$("$bindir/combi" -e 'W(100) mod 1e9+7')" = 384777056 ] || fail "the program is wrong"
for name in $("$bindir/combi" --list); do
    [ -s "$mandir/man7/combi-$name.7" ] || fail "$name has no manual page"
done

# Builds the example with the given linker flags, and runs it.
try_example() {
    # shellcheck disable=SC2046,SC2086 # the flags are separate words
    $CC $CFLAGS -std=c11 -Wall -Wextra -Werror $(pkg-config --cflags combi) \
        -o "$scratch/example" "$srcdir/examples/library.c" "$@"
    LD_LIBRARY_PATH=$libdir "$scratch/example" >"$scratch/printed"
    sed -n 's|^ \*     ||p' "$srcdir/examples/library.c" | sed 1d | diff - "$scratch/printed"
}

export PKG_CONFIG_PATH="$libdir/pkgconfig"
if [ -e "$libdir/libcombi.so" ]; then
    nm -D --defined-only "$libdir/libcombi.so" >>"$scratch/symbols"
    # shellcheck disable=SC2046
    try_example $(pkg-config --libs combi)
fi
if [ -e "$libdir/libcombi.a" ]; then
    nm -g --defined-only "$libdir/libcombi.a" >>"$scratch/symbols"
    # shellcheck disable=SC2046
    try_example $(pkg-config --static --libs combi | sed 's/-lcombi/-l:libcombi.a/')
fi
grep -q ' combi_eval$' "$scratch/symbols" || fail "combi_eval is not exported"
if awk 'NF == 3 && $3 !~ /^combi_/' "$scratch/symbols" | grep .; then
    fail "those symbols should not be exported"
fi
echo "The installed program, library and pages work."

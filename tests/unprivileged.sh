#!/bin/sh
# Usage: unprivileged.sh COMMAND
# Runs a bash command as a user whom permissions and `ulimit -u` bind, which root is not.
# That user may be unable to reach the build tree, so the program is copied to ./copy,
# and its modules to ./copied-modules.
set -eu
program=$(realpath "$(command -v combi)")
cp "$program" copy
mkdir -p copied-modules
for module in "${program%/*}"/modules/.libs/*.so; do
    [ ! -e "$module" ] || cp "$module" copied-modules
done
chmod -R 755 copy copied-modules
chmod 755 .
export COMBI_LIBRARIES="$PWD/copied-modules"
# The leak checker needs a thread of its own.
export ASAN_OPTIONS=detect_leaks=0
if [ "$(id -u)" = 0 ]; then
    exec setpriv --reuid=65534 --regid=65534 --clear-groups bash -c "$1"
fi
exec bash -c "$1"

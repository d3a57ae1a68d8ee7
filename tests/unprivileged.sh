#!/bin/sh
# Usage: unprivileged.sh COMMAND
# Runs a bash command as a user whom permissions and `ulimit -u` bind, which root is not.
# That user may be unable to reach the build tree, so the program is copied to ./copy.
set -eu
cp "$(command -v combi)" copy
chmod 755 . copy
# The leak checker needs a thread of its own.
export ASAN_OPTIONS=detect_leaks=0
if [ "$(id -u)" = 0 ]; then
    exec setpriv --reuid=65534 --regid=65534 --clear-groups bash -c "$1"
fi
exec bash -c "$1"

#!/bin/sh
# Runs a program on rows with GNU parallel, a block of rows to a process, and keeps their order:
#
#     seq 1 100000 | spread-rows.sh 'binom(2^$1 - 1, $1) mod 1e9+7'
#
# Further arguments go to parallel. To use other hosts too, install combi on each and add
# `--sshlogin :,host1,host2`. Each process builds its own tables, so let a block hold seconds of work.
set -eu
program=$1
shift
exec parallel --pipe --keep-order --block 64k --halt now,fail=1 "$@" \
    --quote combi --threads 1 --eval "$program"

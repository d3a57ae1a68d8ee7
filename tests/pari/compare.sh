#!/bin/sh
# Compares combi with PARI/GP on seeded random arguments.
# Usage: compare.sh COMBI [SEED [ROUNDS]]
set -eu

combi=$1
seed=${2:-1}
rounds=${3:-25}
here=$(dirname "$0")

if ! command -v gp >/dev/null; then
    echo 'check-pari: skipped, since gp is missing: install the package pari-gp'
    exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Each line of the table is an expression, a tab and its value. An error in gp loses the last line.
echo "setrand($seed); for(round = 1, $rounds, number_theory(); counting(); core_cases(); reals(); algebra(); arithmetic()); print(\"end\")" |
    gp -q -f -D colors=no -D parisizemax=1G -D debugmem=0 \
        "$here/emit.gp" "$here/number-theory.gp" "$here/counting.gp" "$here/core.gp" \
        "$here/reals.gp" "$here/algebra.gp" "$here/arithmetic.gp" >"$work/table"
if [ "$(tail -n 1 "$work/table")" != end ]; then
    echo 'check-pari: gp failed' >&2
    exit 1
fi

awk -F '\t' 'NF == 2 { print "[" NR ", (" $1 ")]" }' "$work/table" >"$work/questions"
status=0
"$combi" --keep-going "$work/questions" >"$work/answers" 2>"$work/errors" || status=$?
if [ "$status" -gt 5 ]; then
    echo "check-pari: combi died with status $status" >&2
    exit 1
fi

awk -F '\t' '
    function brief(text) { return length(text) > 200 ? substr(text, 1, 200) "..." : text }
    FILENAME == ARGV[1] {
        comma = index($0, ",")
        answer[substr($0, 2, comma - 2)] = substr($0, comma + 2, length($0) - comma - 2)
        next
    }
    NF == 2 {
        cases++
        got = FNR in answer ? answer[FNR] : "undefined"
        if (got "" != $2 "") {
            differences++
            printf "%s\n    gp:    %s\n    combi: %s\n", brief($1), brief($2), brief(got)
        }
    }
    END {
        printf "check-pari: %d cases, %d differences\n", cases, differences
        exit differences > 0
    }' "$work/answers" "$work/table"

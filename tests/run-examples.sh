#!/bin/sh
# Runs each script in examples/, and compares what it prints with its `#>` comments.
# NAME.txt, if there is one, is the data of NAME.combi.
set -u

status=0
for script in "${srcdir:-.}"/examples/*.combi; do
    wanted=$(sed -n 's/^#> //p' "$script")
    set -- "$script"
    [ ! -f "${script%.combi}.txt" ] || set -- --data "input=${script%.combi}.txt" "$@"
    if got=$(./combi "$@" 2>&1 </dev/null) && [ "$got" = "$wanted" ]; then
        echo "ok: $script"
    else
        printf 'FAILED: %s\n--- wanted\n%s\n--- got\n%s\n' "$script" "$wanted" "$got"
        status=1
    fi
done
exit "$status"

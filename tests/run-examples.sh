#!/bin/sh
# Runs each script in examples/, and compares what it prints with its `#>` comments.
set -u

status=0
for script in "${srcdir:-.}"/examples/*.combi; do
    wanted=$(sed -n 's/^#> //p' "$script")
    if got=$(./combi "$script" 2>&1 </dev/null) && [ "$got" = "$wanted" ]; then
        echo "ok: $script"
    else
        printf 'FAILED: %s\n--- wanted\n%s\n--- got\n%s\n' "$script" "$wanted" "$got"
        status=1
    fi
done
exit "$status"

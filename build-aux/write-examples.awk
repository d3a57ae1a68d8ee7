# Writes the examples of every built-in function as one transcript. Runs after read-definitions.awk.

END {
    for (i = 1; i <= total; i++)
        printf "# %s\n%s\n", name[i], examples[i]
}

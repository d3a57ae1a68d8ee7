# Writes the C table of built-in functions. Runs after read-definitions.awk.

function quoted(text,    result, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (c == "\n" ? "\\n" : c ~ /["\\?]/ ? "\\" c : c)
    }
    return "\"" result "\""
}

# Insertion sort, since POSIX awk has none: the table is searched by bisection.
function add_name(word, entry,    i) {
    if (word in entry_of) {
        print "two built-in functions are named " word >"/dev/stderr"
        exit 1
    }
    entry_of[word] = entry
    for (i = ++name_count; i > 1 && sorted[i - 1] > word; i--)
        sorted[i] = sorted[i - 1]
    sorted[i] = word
}

END {
    print "#include \"builtin/registry.h\"\n"
    for (i = 1; i <= total; i++)
        print "extern const Builtin " symbol[i] ";"
    print "\nconst Entry registry_entries[] = {"
    for (i = 1; i <= total; i++) {
        print "    {" quoted(name[i]) ", " quoted(usage[i]) ", " quoted(aliases[i]) ","
        print "     " quoted(topic[i]) ", " quoted(summary[i]) ", " quoted(see[i]) ","
        print "     " quoted(description[i]) ",\n     " quoted(examples[i]) ",\n     &" symbol[i] ","
        print "     " quoted(elsewhere[i]) ", " quoted(keywords[i]) "},"
        count = split(name[i] " " aliases[i], words, " ")
        for (j = 1; j <= count; j++)
            add_name(words[j], i - 1)
    }
    print "};\nconst size_t registry_entry_count = " total + 0 ";\n"
    print "const RegistryName registry_names[] = {"
    for (i = 1; i <= name_count; i++)
        print "    {" quoted(sorted[i]) ", &registry_entries[" entry_of[sorted[i]] "]},"
    print "};\nconst size_t registry_name_count = " name_count + 0 ";"
}

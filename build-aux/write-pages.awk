# Runs after read-definitions.awk. Writes a manual page for each function and alias, and one that lists
# them all, to the directory `pages`. Prints the file `template`, whose date they take.

function escaped(text,    result, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (c == "\\" ? "\\e" : c == "-" ? "\\-" : c == "^" ? "\\(ha" : \
            c == "~" ? "\\(ti" : c == "'" ? "\\(aq" : c)
    }
    return (result ~ /^\./ ? "\\&" : "") result
}

# Code between backticks becomes bold. Lines are kept short, as mandoc likes them.
function filled(text,    count, words, i, lines, line, word, in_code, tick) {
    count = split(text, words, " ")
    for (i = 1; i <= count; i++) {
        word = escaped(words[i])
        for (; (tick = index(word, "`")) > 0; in_code = !in_code)
            word = substr(word, 1, tick - 1) (in_code ? "\\fR" : "\\fB") substr(word, tick + 1)
        if (line != "" && length(line word) > 76) {
            lines = lines line "\n"
            line = ""
        }
        line = line (line == "" ? "" : " ") word
    }
    return lines line
}

function write_description(text, page,    count, lines, i, verbatim, started) {
    count = split(text, lines, "\n")
    for (i = 1; i < count; i++) {
        if (verbatim && lines[i] !~ /^ /)
            print ".EE" >page
        if (lines[i] != "" && started && !(verbatim && lines[i] ~ /^ /))
            print ".PP" >page
        if (!verbatim && lines[i] ~ /^ /)
            print ".EX" >page
        verbatim = lines[i] ~ /^ /
        if (verbatim)
            print escaped(lines[i]) >page
        else if (lines[i] != "")
            print filled(lines[i]) >page
        started = started || lines[i] != ""
    }
    if (verbatim)
        print ".EE" >page
}

function write_examples(text, page,    count, lines, i) {
    print ".EX" >page
    count = split(text, lines, "\n")
    for (i = 1; i < count; i++) {
        if (lines[i] ~ /^[>$] /)
            print substr(lines[i], 1, 2) "\\fB" escaped(substr(lines[i], 3)) "\\fR" >page
        else if (lines[i] ~ /^! [0-9]/)
            print "\\fI(an error, with status " substr(lines[i], 3, 1) ")\\fR" >page
        else
            print (lines[i] ~ /^~ / ? "\\&..." : escaped(lines[i])) >page
    }
    print ".EE" >page
}

function write_page(entry, title,    page, count, words, i, others, rest) {
    page = pages "/combi-" title ".7"
    others = aliases[entry]
    gsub(/ /, ", ", others)
    print ".TH COMBI\\-" toupper(title) " 7 " date " combi \"combi functions\"" >page
    print ".nr HY 0\n.nh\n.ad l\n.SH NAME" >page
    print filled("combi-" title " - " summary[entry]) >page
    printf ".SH SYNOPSIS\n.nf\n%s.fi\n", escaped(usage[entry]) >page
    if (others != "")
        print ".PP\nOther names: " others "." >page
    print ".SH DESCRIPTION" >page
    match(description[entry], /^[^\n]*\n(\n| [^\n]*\n)*/)
    rest = substr(description[entry], RLENGTH + 1)
    write_description(substr(description[entry], 1, RLENGTH), page)
    print ".SH EXAMPLES" >page
    write_examples(examples[entry], page)
    if (rest != "")
        print ".SH NOTES" >page
    write_description(rest, page)
    print ".SH SEE ALSO" >page
    count = split(see[entry], words, " ")
    for (i = 1; i <= count; i++)
        print ".BR combi\\-" words[i] " (7)," >page
    print ".BR combi\\-language (7),\n.BR combi (1)" >page
    close(page)
}

function write_list(page,    count, topics, t, i, listed, others) {
    print ".TH COMBI\\-FUNCTIONS 7 " date " combi \"combi functions\"" >page
    print ".nr HY 0\n.nh\n.ad l\n.SH NAME\ncombi\\-functions \\- every function of combi, in a line" >page
    print ".SH DESCRIPTION\n" filled("For the whole page of one, run `man combi-NAME` or `combi --help NAME`.") >page
    count = split("core modular approximate primes digits lists counting games series algebra matrices families symmetry graphs", topics, " ")
    for (t = 1; t <= count; t++) {
        print ".SS " toupper(substr(topics[t], 1, 1)) substr(topics[t], 2) "\n.PD 0" >page
        for (i = 1; i <= total; i++) {
            if (topic[i] != topics[t])
                continue
            print ".TP 26\n\\fB" escaped(substr(usage[i], 1, index(usage[i], "\n") - 1)) "\\fR" >page
            others = aliases[i]
            gsub(/ /, "`, `", others)
            print filled(summary[i] (others == "" ? "" : " (also `" others "`)")) >page
            listed++
        }
        print ".PD" >page
    }
    print ".SH SEE ALSO\n.BR combi (1),\n.BR combi\\-language (7)" >page
    if (listed != total) {
        print "a function has a topic that the manual does not list" >"/dev/stderr"
        exit 1
    }
}

END {
    while ((getline line <template) > 0) {
        if (line ~ /^\.TH /) {
            split(line, words, " ")
            date = words[4]
        }
        print line
    }
    write_list(pages "/combi-functions.7")
    for (i = 1; i <= total; i++)
        for (count = split(name[i] " " aliases[i], words, " "); count > 0; count--)
            write_page(i, words[count])
}

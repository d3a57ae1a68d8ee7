# Reads the comment above each `const Builtin builtin_NAME` (HACKING.md gives its form) into arrays
# indexed from 1 to `total`, for the END block of a second script:
#   name, symbol, usage, aliases, elsewhere, keywords, topic, summary, see, description, examples
# Lines within usage, description and examples end in "\n". A paragraph of the description is one
# line; an indented line stays a line of its own, with its indent.

function reject(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why >"/dev/stderr"
    rejected = 1
    exit 1
}

function end_paragraph() {
    if (paragraph != "")
        description[total] = description[total] paragraph "\n"
    paragraph = ""
}

function read_heading(line,    value) {
    value = line
    sub(/^[a-z]+: /, "", value)
    if (line == "") part = "description"
    else if (line ~ /^aliases: /) aliases[total] = value
    else if (line ~ /^elsewhere: /) elsewhere[total] = value
    else if (line ~ /^keywords: /) keywords[total] = value
    else if (line ~ /^topic: /) topic[total] = value
    else if (line ~ /^summary: /) summary[total] = value
    else if (line ~ /^see: /) see[total] = value
    else if (index(line, name[total] "(") == 1) usage[total] = usage[total] line "\n"
    else reject("expected a usage line, aliases:, elsewhere:, keywords:, topic:, summary: or see:")
}

function read_body(line) {
    if (line ~ /^[>$] /) part = "examples"
    if (part == "examples") {
        examples[total] = examples[total] line "\n"
    } else if (line == "" || line ~ /^ /) {
        end_paragraph()
        paragraph = line
        end_paragraph()
    } else {
        paragraph = paragraph (paragraph == "" ? "" : " ") line
    }
}

/^\/\*\* / {
    usage[++total] = substr($0, 5) "\n"
    name[total] = substr($0, 5)
    sub(/\(.*/, "", name[total])
    part = "heading"
    next
}

part != "" && /^ \*\/$/ {
    end_paragraph()
    if (topic[total] == "" || summary[total] == "" || description[total] == "" || examples[total] == "")
        reject(name[total] " needs a topic, a summary, a description and an example")
    part = ""
    next
}

part != "" && !/^ \*( |$)/ { reject("a line of this comment must start with \" * \"") }
part == "heading" { read_heading(substr($0, 4)); next }
part != "" { read_body(substr($0, 4)); next }

/^const Builtin builtin_/ {
    if (total == 0 || symbol[total] != "") reject($3 " has no comment above it")
    symbol[total] = $3
}

END { if (rejected) exit 1 }

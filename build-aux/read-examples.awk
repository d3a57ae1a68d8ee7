# Prints, as one transcript, the examples in manual pages (between .EX and .EE) and in Markdown
# (in ```console blocks). A block is an example if it starts with a prompt. In a page, a last line
# "(an error, with status N)" says how the example ends.

/^\.EE/ || /^```$/ { state = ""; next }
/^\.EX/ || /^```console$/ { state = "start"; next }
state == "start" { state = $0 ~ /^[>$] / ? "example" : "" }

state == "example" {
    if (FILENAME !~ /\.md$/) {
        gsub(/\\f[BIR]|\\&/, "")
        gsub(/\\-/, "-")
        gsub(/\\\(ha/, "^")
        gsub(/\\\(aq/, "'")
        gsub(/\\e/, "\\")
    }
    if ($0 ~ /^\(an error, with status [0-9]\)$/)
        $0 = "! " substr($5, 1, 1)
    print
}

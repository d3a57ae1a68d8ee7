# shellcheck shell=bash
# Completion for combi. Options and function names come from the program, so they cannot drift.

_combi() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
    COMPREPLY=()
    case $previous in
    -h | --help)
        words="topics $("$1" --list)"
        ;;
    -e | --eval | -D | --define | --data | -m | --mod | -d | --digits | -F | --separator | --skip | \
        -j | --threads | --max-digits | --max-memory | --timeout)
        return
        ;;
    *)
        if [[ $current != -* ]]; then
            # Bash splits NAME=FILE into three words.
            [[ $current == = ]] && current=
            compopt -o filenames 2>/dev/null
            mapfile -t COMPREPLY < <(compgen -f -- "$current")
            return
        fi
        words=$("$1" --help | sed -n 's/^ *\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -F _combi combi

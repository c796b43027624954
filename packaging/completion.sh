# shellcheck shell=bash
# Bash completion for inline-learn. It reads the program's own help, so it is never out of date.

# _inline_learn_offer CURRENT WORDS
_inline_learn_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
}

_inline_learn() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 command=("${COMP_WORDS[1]}") word
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _inline_learn_offer "$current" \
            "$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\).*/\1/p' | uniq) --help --version"
        return
    fi
    if [[ ${command[0]} == plan ]]; then
        if ((COMP_CWORD == 2)); then
            _inline_learn_offer "$current" "$("$program" plan --help | sed -n 's/^  plan \([a-z]*\).*/\1/p')"
            return
        fi
        command+=("${COMP_WORDS[2]}")
    fi
    # An empty reply falls back on file names.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word != -- ]] || return 0
    done
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    local options
    options=$("$program" "${command[@]}" --help 2>/dev/null | sed -En 's/^  (-., )?(--[a-z-]+( [a-z][^ ]*)?).*/\2/p')
    if [[ $current == -* ]]; then
        _inline_learn_offer "$current" "$(cut -d ' ' -f 1 <<<"$options")"
    else
        _inline_learn_offer "$current" "$(awk -v option="$previous" '$1 == option { print $2 }' <<<"$options" | tr '|' ' ')"
    fi
}

complete -o default -F _inline_learn inline-learn

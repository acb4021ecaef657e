# Bash completion for weft. The compiler lists the options; anything else is a file name.

_weft() {
    # Bash breaks words at '=' and ':', so take the whole word from the line, and give back only its last part.
    local line=${COMP_LINE:0:COMP_POINT}
    local word=${line##* }
    [[ $word == -* ]] || return 0
    local kept=${word%"${word##*[=:]}"}
    mapfile -t COMPREPLY < <("$1" --complete="$word" 2>/dev/null)
    [[ ${COMPREPLY[*]} == *= ]] && compopt -o nospace 2>/dev/null
    COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}

complete -o default -F _weft weft

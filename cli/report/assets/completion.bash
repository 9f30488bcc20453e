# Written by `surftool completions bash`.

# Each command's function takes the word before the cursor, and sets flags, words or files.
_surftool_commands=

#COMMANDS
_surftool() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} flags= words= files=
    # Bash splits --flag=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD-2]}
    fi

    if ((COMP_CWORD == 1)); then
        flags='--help --version' words=$_surftool_commands
    elif [[ "$_surftool_commands " == *" ${COMP_WORDS[1]} "* ]]; then
        "_surftool_${COMP_WORDS[1]}" "$before"
    fi

    COMPREPLY=()
    if [[ $word == -* && $flags ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$word")
    elif [[ $files == -f ]]; then
        compopt -o default 2>/dev/null
    elif [[ $files == -d ]]; then
        compopt -o dirnames 2>/dev/null
    else
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    fi
}
complete -F _surftool surftool

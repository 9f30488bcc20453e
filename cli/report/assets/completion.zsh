#compdef surftool
# Written by `surftool completions zsh`.

local -a commands

#COMMANDS
if (( CURRENT > 2 )); then
  local name=$words[2]
  local curcontext=${curcontext%:*:*}:surftool-$name:
  shift words
  (( CURRENT-- ))
  (( $+functions[_surftool_$name] )) && _surftool_$name
elif [[ $PREFIX == -* ]]; then
  compadd -- --help --version
else
  _describe command commands
fi

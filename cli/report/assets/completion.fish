# Written by `surftool completions fish`.

function __surftool_is
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end

complete -c surftool -n __fish_use_subcommand -l help -d 'List the commands'
complete -c surftool -n __fish_use_subcommand -l version -d 'Print the version'
#COMMANDS

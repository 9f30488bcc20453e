# zsh press-tab.zsh SHELL LINE...: types each line and a tab at a real bash or zsh on a terminal of
# its own, and prints the line as completed. The completions are in the working folder.
zmodload zsh/zpty
export TERM=dumb
case $1 in
bash)
  zpty shell bash --norc -i
  zpty -w shell 'source surftool.bash'
  ;;
zsh)
  zpty shell zsh -f -i
  zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -D -u; bindkey -e'
  ;;
esac
zpty -w shell 'echo "rea""dy"'
zpty -r -m shell said '*ready*'

shift
for line; do
  # Ctrl-A goes to the start of the line, and Ctrl-E to its end.
  zpty -w shell "$line"$'\t\x01echo \x05 >> completed; echo "do""ne"'
  zpty -r -m shell said '*done*'
done
zpty -d shell
cat completed

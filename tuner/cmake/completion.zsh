#compdef warptune
# Zsh completion for warptune. Commands and options come from its --help.
local -a choices
if ((CURRENT == 2)); then
  choices=(${(f)"$(${~words[1]} --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) \+/\1:/p')"})
  _describe command choices
elif [[ $PREFIX == -* ]]; then
  choices=(${(f)"$(${~words[1]} $words[2] --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]\+\)[^ ]* \+/\2:/p')"})
  _describe option choices
else
  _files
fi

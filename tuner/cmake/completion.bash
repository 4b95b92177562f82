# Bash completion for warptune. Commands and options come from its --help.
# shellcheck shell=bash
_warptune() {
  local word=${COMP_WORDS[COMP_CWORD]} program=${1/#\~/$HOME} choices
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\).*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _warptune warptune

# Read in place of ~/.zshenv. Zsh then goes on to the user's other files.
if [[ -n ${CASEBOOK_ZDOTDIR-} ]]; then ZDOTDIR=$CASEBOOK_ZDOTDIR; else unset ZDOTDIR; fi
if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then . "${ZDOTDIR:-$HOME}/.zshenv"; fi

casebook_start() {
  emulate -L zsh
  precmd_functions=(${precmd_functions:#casebook_start})
  local casebook_name
  if [[ -n ${CASEBOOK_CLEAN-} ]]; then
    # They stay as variables of the shell, which the prompt may need.
    for casebook_name in ${(k)parameters[(R)*export*]}; do
      typeset -g +x $casebook_name
    done
    export PWD
  fi
  if [[ -n ${CASEBOOK_UMASK-} ]]; then umask $CASEBOOK_UMASK; fi
  for casebook_name in ${(k)parameters[(I)CASEBOOK_LATE_*]}; do
    export "${casebook_name#CASEBOOK_LATE_}=${(P)casebook_name}"
    unset $casebook_name
  done
  builtin cd -q -- $CASEBOOK_ROOT
  print -rz -- "$(<$CASEBOOK_SHELL/next)"
  if [[ -r $CASEBOOK_SHELL/definitions ]]; then emulate sh -c '. "$CASEBOOK_SHELL/definitions"'; fi
  unset CASEBOOK_CLEAN CASEBOOK_ROOT CASEBOOK_SHELL CASEBOOK_UMASK CASEBOOK_ZDOTDIR
}

# So that a transcript's commands mean what they do to sh.
casebook_read_as_sh() {
  precmd_functions=(${precmd_functions:#casebook_read_as_sh})
  setopt interactive_comments no_bang_hist no_equals no_nomatch sh_word_split
}
if [[ -r $CASEBOOK_SHELL/definitions ]]; then
  # For the first command, zsh looks at this option before it calls any hook.
  setopt no_bang_hist
  precmd_functions+=(casebook_read_as_sh)
fi
precmd_functions+=(casebook_start)

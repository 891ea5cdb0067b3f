# Read in place of ~/.bashrc.
if [ -r ~/.bashrc ]; then . ~/.bashrc; fi

if [ -n "${CASEBOOK_CLEAN-}" ]; then
  # They stay as variables of the shell, which the prompt may need.
  for casebook_name in $(compgen -e); do export -n "$casebook_name"; done
  export PWD
fi
if [ -n "${CASEBOOK_UMASK-}" ]; then umask "$CASEBOOK_UMASK"; fi
for casebook_name in "${!CASEBOOK_LATE_@}"; do
  export "${casebook_name#CASEBOOK_LATE_}=${!casebook_name}"
  unset "$casebook_name"
done
builtin cd -- "$CASEBOOK_ROOT"
# Bash reads its history after this file. A history of its own also leaves the user's alone.
HISTFILE=$CASEBOOK_SHELL/next
if [ -r "$CASEBOOK_SHELL/definitions" ]; then
  # A transcript's command may have several lines, and a `!` in it is not about the history.
  HISTFILE=$CASEBOOK_SHELL/history
  HISTCONTROL= HISTIGNORE= history -s -- "$(<"$CASEBOOK_SHELL/next")"
  set +H
  . "$CASEBOOK_SHELL/definitions"
fi
unset casebook_name CASEBOOK_CLEAN CASEBOOK_ROOT CASEBOOK_SHELL CASEBOOK_UMASK

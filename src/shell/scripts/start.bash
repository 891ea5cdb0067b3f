# Read in place of ~/.bashrc.
if [ -r ~/.bashrc ]; then . ~/.bashrc; fi

for casebook_name in "${!CASEBOOK_LATE_@}"; do
  export "${casebook_name#CASEBOOK_LATE_}=${!casebook_name}"
  unset "$casebook_name"
done
builtin cd -- "$CASEBOOK_ROOT"
# Bash reads its history after this file. A history of its own also leaves the user's alone.
HISTFILE=$CASEBOOK_SHELL/next
unset casebook_name CASEBOOK_ROOT CASEBOOK_SHELL

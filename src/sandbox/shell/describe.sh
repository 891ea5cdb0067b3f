# Read in a subshell of a transcript's shell. It writes what that shell knows into the folder $1.
# The script $2 asks which names are those of functions.
\set +aCefux
\alias >"$1/aliases"
\unalias -a
typeset -f >"$1/functions"
unset -f command
. "$2" >"$1/kinds"
for casebook_name in printf pwd read umask; do
  unset -f "$casebook_name"
done

pwd >"$1/folder"
umask >"$1/umask"
command -p env >"$1/exported"

# Each shell quotes in its own way, so `set` gives only the names.
set | while IFS= read -r casebook_name; do
  casebook_name=${casebook_name%%=*}
  case $casebook_name in
    '' | [0-9]* | *[!A-Za-z0-9_]*) ;;
    *) eval "case \${$casebook_name+set} in set)
         printf '%s=%s\\0' $casebook_name \"\$$casebook_name\"
       esac" ;;
  esac
done >"$1/variables"

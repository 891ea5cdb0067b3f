# Read in place of the file that ENV names.
if [ -n "${CASEBOOK_ENV-}" ]; then ENV=$CASEBOOK_ENV; else unset ENV; fi
if [ -r "${ENV-}" ]; then . "$ENV"; fi
. "$CASEBOOK_SHELL/definitions"
unset CASEBOOK_ENV CASEBOOK_SHELL

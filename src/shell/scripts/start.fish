# Read after the user's config.fish.

# Fish clears whatever a script types before its first prompt, so the first Up does the typing.
read --global casebook_command <$CASEBOOK_SHELL/next
functions --copy up-or-search casebook_up
function up-or-search
    functions --erase up-or-search
    functions --copy casebook_up up-or-search
    commandline --replace -- $casebook_command
end

if set --query CASEBOOK_CLEAN
    # They stay as variables of the shell, which the prompt may need. Fish guards a few of them.
    for casebook_name in (set --export --names | string match --invert --regex '^(PWD|SHLVL|_)$')
        set --global --unexport $casebook_name $$casebook_name
    end
end
if set --query CASEBOOK_UMASK
    umask $CASEBOOK_UMASK
end
for casebook_name in (set --names | string match 'CASEBOOK_LATE_*')
    set --global --export (string replace CASEBOOK_LATE_ '' $casebook_name) $$casebook_name
    set --erase $casebook_name
end
builtin cd $CASEBOOK_ROOT
if test -r $CASEBOOK_SHELL/definitions.fish
    source $CASEBOOK_SHELL/definitions.fish
end
set --erase casebook_name CASEBOOK_CLEAN CASEBOOK_ROOT CASEBOOK_SHELL CASEBOOK_UMASK
# Some of those were not set, which is no failure for the first prompt to show.
true

//! What is different in a container: the session and the job that Casebook starts in have the id 0,
//! and disk space may be short.

use crate::container::Container;
use crate::support::{Project, collect};
use crate::terminal::Terminal;

pub fn a_cases_daemon_is_ended_and_the_users_is_spared(container: &Container) {
    let project = Project::new();
    let hide = r#"
        cd /
        env -i setsid sh -c 'echo $$ > "$0"; exec sleep 600' "$OLDPWD/up" >/dev/null 2>&1 &"#;
    project.case(
        "001-hides",
        &["mkfifo up", hide, r#"cat up > "$PROJECT/daemon""#],
        &[],
    );
    // The user's process becomes an orphan only now, so only its session shows whose it is.
    let orphan = r#"
        cd "$PROJECT"
        read parent < parent
        kill $parent
        while kill -0 $parent; do sleep 0.01; done"#;
    project.case("002-orphans-the-users", &[orphan], &[]);
    project.case(
        "003-looks",
        &[r#"cd "$PROJECT"; kill -0 $(cat users) && test -s daemon && ! kill -0 $(cat daemon)"#],
        &[],
    );
    project.script(
        "start",
        r#"mkfifo parent; sh -c 'sleep 600 & echo $! > users; echo $$ > parent; wait' & exec "$@""#,
    );
    project
        .shell(&container.wrap(r#"./start "$0" -j 1"#))
        .exits(0)
        .prints("3 passed");
    project.assert_tidy();
}

pub fn the_explorer_gets_its_terminal_back_from_a_shell(container: &Container) {
    // Casebook as the namespace's first process, and as a later one.
    for start in [r#""$0""#, r#"sh -c '"$0"; exit $?' "$0""#] {
        let project = Project::new();
        project.case("001-fails", &["false"], &[]);
        project.script(
            "editor",
            r#"kill -TSTP 0; echo 1 > "${1%/*}/expected/exit-code""#,
        );
        let start = container.wrap(start);
        let script =
            format!("set -m; EDITOR=./editor SHELL=/bin/sh PS1='ready> ' {start}; exit $?");
        let mut terminal = Terminal::open(&project, &script);
        terminal
            .sees("Not run yet")
            .keys("s")
            .sees("ready>")
            .keys("exit\r")
            .sees("Not run yet");
        // Casebook has now left the shell's job, so nothing would resume it. Neither Ctrl-Z nor an
        // editor that suspends itself may stop it.
        terminal
            .keys("\x1ar")
            .sees("1 failed")
            .keys("\t\te")
            .sees("1 passed")
            .keys("q")
            .exits(0);
        project.assert_tidy();
    }
}

pub fn a_full_temporary_folder_fails_only_the_cases_that_need_the_room(container: &Container) {
    let project = Project::new();
    project.case(
        "001-too-large",
        &["true"],
        &[("manifest/big", &"x".repeat(2 << 20))],
    );
    project.case("002-fills-it", &["cat /dev/zero > f"], &[]);
    project.case(
        "003-after",
        &["echo fits > f"],
        &[("expected/files/f", "fits\n")],
    );
    project.script(
        "small",
        r#"mount -t tmpfs -o size=1m none tmp && "$@"; code=$?; ls -A tmp > left; exit $code"#,
    );
    let run = project.shell(&container.wrap(r#"./small "$0" -j 1"#));
    assert_eq!(
        run.exits(1).verdicts(),
        ["FAIL 001-too-large", "FAIL 002-fills-it", "PASS 003-after"]
    );
    run.prints("could not prepare the working directory: big: No space left on device");
    assert_eq!(project.read("left"), "");

    let already_full = r#"./small sh -c 'cat /dev/zero > tmp/filler; exec "$0"' "$0""#;
    project
        .shell(&container.wrap(already_full))
        .exits(2)
        .notes("set TMPDIR to a writable folder");
}

pub fn a_run_in_another_namespace_keeps_its_folders(container: &Container) {
    let project = Project::new();
    let waits = r#"echo > "$PROJECT/started"; until [ -e "$PROJECT/go" ]; do sleep 0.01; done"#;
    let file = [("manifest/f", "1"), ("expected/files/f", "1")];
    project.case("001-waits", &[waits], &file);
    project.case("002-quick", &["true"], &[]);
    let outside = project.casebook("run 1 --record r").spawn().unwrap();
    project.wait_for("started");
    let inside = project.shell(&container.wrap(r#""$0" run 2 --record r"#));
    project.write("go", "");
    inside.exits(0);
    collect(outside).exits(0);
    project.assert_tidy();
}

//! Children that misbehave. Every run here is also checked for leftover processes and folders.

use std::io::Read;

use crate::support::{Project, collect, signal};

const SAVE_OWN_PID: &str = r#"echo $$ >> "$PROJECT/pids""#;
const SAVE_CHILD_PID: &str = r#"echo $! >> "$PROJECT/pids""#;
const SHORT_TIMEOUT: (&str, &str) = ("case.json", r#"{"timeout": 1}"#);

/// The check for leftover processes covers only the ids that the cases saved.
#[track_caller]
fn assert_saved_pids(project: &Project, count: usize) {
    assert_eq!(project.read("pids").split_whitespace().count(), count);
}

#[test]
fn a_timeout_kills_the_whole_tree_shows_the_output_and_never_passes() {
    let project = Project::new();
    let stubborn =
        format!("trap '' TERM; {SAVE_OWN_PID}; sleep 600 & {SAVE_CHILD_PID}; echo so far; wait");
    project.case(
        "001-stubborn",
        &[&stubborn],
        &[("expected/exit-code", "-1"), SHORT_TIMEOUT],
    );
    project.case(
        "002-closes-its-pipes",
        &["exec >&- 2>&-; sleep 600"],
        &[SHORT_TIMEOUT],
    );
    project.case("003-fine", &["true"], &[]);
    project
        .run("")
        .prints("FAIL 001-stubborn: step 1: timed out after 1s")
        .prints("stdout | so far")
        .prints("FAIL 002-closes-its-pipes: step 1: timed out")
        .prints("PASS 003-fine");
    assert_saved_pids(&project, 2);
}

#[test]
fn at_the_time_limit_every_process_gets_sigterm_and_a_clean_exit_does_not_pass() {
    let project = Project::new();
    let handles = |name: &str| format!("trap 'echo {name} says bye; exit 0' TERM");
    let idles = "while :; do sleep 0.05; done";
    let earlier = format!(
        r#"(trap 'echo > "$PROJECT/earlier"; exit' TERM; {idles}) >/dev/null 2>&1 & {SAVE_CHILD_PID}"#
    );
    let hangs = format!(
        r#"sh -c "{}; kill -STOP \$\$; {idles}" & {SAVE_CHILD_PID}; {}; {idles}"#,
        handles("stopped child"),
        handles("leader"),
    );
    project.case(
        "001-hangs",
        &[&earlier, &hangs],
        &[("case.json", r#"{"timeout": 2}"#)],
    );
    let stops = format!("{}; kill -STOP $$; {idles}", handles("stopped leader"));
    project.case("002-stops", &[&stops], &[]);
    project
        .run("")
        .prints("FAIL 001-hangs: step 2: timed out after 2s")
        .prints("| leader says bye")
        .prints("| stopped child says bye")
        .prints("FAIL 002-stops: step 1: the process stopped itself")
        .prints("| stopped leader says bye");
    assert!(project.path("earlier").exists());
    assert_saved_pids(&project, 2);
}

#[test]
fn the_waits_for_background_children_count_towards_the_time_limit() {
    let project = Project::new();
    let leaks = format!("sleep 600 & {SAVE_CHILD_PID}");
    project.case("001-many", &[leaks.as_str(); 9], &[SHORT_TIMEOUT]);
    project.case("002-last", &["true", &leaks], &[SHORT_TIMEOUT]);
    project
        .run("")
        .prints("FAIL 001-many: timed out after 1s")
        .prints("note: step 1 leaked a background process")
        .prints("FAIL 002-last: timed out after 1s");
    assert_saved_pids(&project, 2);
}

#[test]
fn a_child_that_stops_itself_fails_unless_it_is_resumed() {
    let project = Project::new();
    project.case(
        "001-stays",
        &[&format!("{SAVE_OWN_PID}; kill -STOP $$")],
        &[],
    );
    project.case(
        "002-resumed",
        &["(while kill -CONT $$; do sleep 0.05; done) >/dev/null 2>&1 & kill -STOP $$"],
        &[],
    );
    project
        .run("")
        .prints("FAIL 001-stays: step 1: the process stopped itself")
        .prints("PASS 002-resumed");
    assert_saved_pids(&project, 1);
}

#[test]
fn endless_output_is_cut_and_never_passes() {
    let project = Project::new();
    project.case(
        "001-endless",
        &["cat /dev/zero >&2"],
        &[("expected/exit-code", "-1")],
    );
    let run = project.run("");
    run.exits(1)
        .prints("passed the output limit of 64 MiB on stderr");
    assert!(run.stdout.len() < 2000);
}

#[test]
fn a_daemon_serves_later_steps_and_dies_with_the_case() {
    let project = Project::new();
    let daemon = format!(
        "mkfifo in out
        (read word < in; echo late; echo got $word > out; exec sleep 600) &
        {SAVE_CHILD_PID}"
    );
    project.case(
        "001-daemon",
        &[&daemon, "echo hi > in; cat out"],
        &[("expected/stdout", r"^late\ngot hi\n$")],
    );
    project
        .run("")
        .exits(0)
        .prints("note: step 1 leaked a background process");
    assert_saved_pids(&project, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_that_leaves_its_session_is_still_ended() {
    let project = Project::new();
    // Starts a daemon in a session of its own, and waits on the pipe `up` until it runs.
    let escape = |prefix: &str| {
        format!(
            r#"up=$PWD/up
            daemon='echo $$ >> "$0/pids"; echo > "$1"; exec sleep 600'
            {prefix} setsid sh -c "$daemon" "$PROJECT" "$up" >/dev/null 2>&1 &
            read _ < "$up""#
        )
    };
    project.case("001-new-session", &["mkfifo up", &escape("")], &[]);
    project.case(
        "002-is-gone-by-now",
        &[r#"! kill -0 $(cat "$PROJECT/pids")"#],
        &[],
    );
    project.case(
        "003-without-a-trace",
        &["mkfifo up", &escape("cd /; env -i")],
        &[],
    );
    project.case(
        "004-is-gone-too",
        &[r#"! kill -0 $(tail -n 1 "$PROJECT/pids")"#],
        &[],
    );
    project.run("-j 1").exits(0);
    assert_saved_pids(&project, 2);
}

#[test]
fn a_signal_is_named_and_signals_have_their_default_effect() {
    let project = Project::new();
    project.case("001-crash", &["kill -SEGV $$"], &[]);
    project.case(
        "002-pipe",
        &["kill -PIPE $$"],
        &[("expected/exit-code", "-1")],
    );
    project
        .run("")
        .prints("step 1 was killed by SIGSEGV")
        .prints("PASS 002-pipe");
}

#[test]
fn a_binary_that_cannot_start_never_passes() {
    let project = Project::new();
    project.case("001-any", &["true"], &[("expected/exit-code", "-1")]);
    project
        .shell(r"printf '#!/no/shell\n' > bad; chmod +x bad")
        .exits(0);
    project
        .run("--bin ./bad")
        .exits(1)
        .prints("its interpreter or loader is missing");
}

#[test]
fn an_interrupted_run_cleans_up_and_still_writes_its_reports() {
    for name in ["INT", "TERM", "HUP"] {
        let project = Project::new();
        project.case("001-done", &["true"], &[]);
        project.case(
            "002-hangs",
            &[&format!("sleep 600 & {SAVE_CHILD_PID}; wait")],
            &[],
        );
        project.case("003-waits", &["true"], &[]);
        let child = project
            .casebook("run -j 1 --format json --junit j.xml --record r")
            .spawn()
            .unwrap();
        project.wait_for("pids");
        signal(child.id(), name);
        let report = collect(child).exits(130).json();
        project.assert_tidy();
        assert_eq!(report["cases"][0]["status"], "pass");
        assert_eq!(report["cases"][1]["status"], "unfinished");
        assert_eq!(report["cases"][2]["status"], "unfinished");
        assert_eq!(report["success"], false);
        assert_eq!(project.read("j.xml").matches("<error").count(), 2);
        project
            .run("open r")
            .exits(1)
            .prints("UNFINISHED 002-hangs");
    }
}

#[test]
fn a_dead_process_does_not_look_alive_to_a_later_step() {
    let project = Project::new();
    let start = "echo $$ > leader; sleep 600 >/dev/null 2>&1 & echo $! > daemon";
    project.case(
        "001-pid-files",
        &[
            start,
            "! kill -0 $(cat leader)",
            "kill $(cat daemon); while kill -0 $(cat daemon); do sleep 0.01; done",
        ],
        &[],
    );
    project.run("").exits(0);
}

#[test]
fn signals_that_the_caller_ignores_do_no_harm() {
    let project = Project::new();
    project.case(
        "001-hangs-up",
        &["kill -HUP $PPID", "exit 3"],
        &[("expected/exit-code", "3")],
    );
    project
        .shell(r#"exec bash -c 'trap "" HUP CHLD; exec "$0"' "$0""#)
        .exits(0);
}

#[test]
fn a_reader_that_has_stalled_does_not_hold_up_an_interruption() {
    let project = Project::new();
    project.case("001-fills-the-pipe", &["seq 100000"], &[]);
    let (mut stalled, writer) = std::io::pipe().unwrap();
    let child = project
        .casebook("--format json")
        .stdout(writer)
        .spawn()
        .unwrap();
    stalled.read_exact(&mut [0; 2000]).unwrap();
    signal(child.id(), "TERM");
    collect(child).exits(130);
    project.assert_tidy();
}

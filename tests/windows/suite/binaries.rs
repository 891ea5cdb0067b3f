//! Finding the binary, and passing it its arguments.

use std::{env, fs};

use super::support::Project;

trials![
    arguments_arrive_as_they_are_written,
    a_batch_file_passes_its_arguments_on,
    a_batch_file_is_not_started_with_a_line_break,
    a_name_needs_no_extension,
    a_script_that_windows_cannot_start_is_refused,
];

/// `cmd.exe` would run or expand some of these, if they were not quoted for it.
const AWKWARD: &[&str] = &[
    "",
    "two words",
    r#"say "hi""#,
    r"C:\a folder\",
    r"\\server\share",
    "*",
    "é 漢字 😀",
    "a&b|c>d^e",
];

/// A case that passes only if the stand-in gets exactly these arguments.
fn case_with_arguments(project: &Project, arguments: &[&str]) {
    let step = [&["-c", "save-arguments"], arguments].concat();
    let files = [
        ("command", &*serde_json::to_string(&[step]).unwrap()),
        ("expected/files/arguments", &format!("{arguments:?}")),
    ];
    project.case("001-arguments", &[], &files);
}

fn install_batch_file(project: &Project, name: &str) {
    let stand_in = env::current_exe().unwrap();
    project.write(name, format!("@\"{}\" %*\r\n", stand_in.display()));
}

fn arguments_arrive_as_they_are_written() {
    let project = Project::new();
    let more = [r#"\""#, r#"\\" \"#, "%PATH%", "one\ntwo\t", "'"];
    case_with_arguments(&project, &[AWKWARD, &more].concat());
    project.run("run").exits(0);
}

fn a_batch_file_passes_its_arguments_on() {
    let project = Project::new();
    case_with_arguments(&project, AWKWARD);
    for name in ["tool.bat", "my tool.cmd"] {
        install_batch_file(&project, name);
        project.run(&format!("run --bin '{name}'")).exits(0);
    }
}

fn a_batch_file_is_not_started_with_a_line_break() {
    let project = Project::new();
    case_with_arguments(&project, &["one\necho two"]);
    install_batch_file(&project, "tool.cmd");
    let run = project.run("run --bin tool");
    run.exits(1).prints("batch file arguments are invalid");
}

fn a_name_needs_no_extension() {
    let project = Project::new();
    project.case("001-passes", &["exit 0"], &[]);
    fs::copy(env::current_exe().unwrap(), project.path("git-a2a.exe")).unwrap();
    let announced = format!("testing {}", project.path("git-a2a.exe").display());
    let finds_it = |name: &str| {
        let run = project.run(&format!("run --bin '{name}'"));
        run.exits(0).notes(&announced);
    };
    for name in ["git-a2a", "git-a2a.exe", r".\git-a2a", "./git-a2a"] {
        finds_it(name);
    }
    // A build for Linux may lie beside it.
    project.write("git-a2a", "\x7fELF");
    finds_it("git-a2a");
}

fn a_script_that_windows_cannot_start_is_refused() {
    let project = Project::new();
    project.case("001-passes", &["exit 0"], &[]);
    for name in ["tool", "tool.py"] {
        project.write(name, "#!/usr/bin/env python\n");
        let run = project.run(&format!("run --bin {name}"));
        run.exits(2).notes("--wrapper");
    }
}

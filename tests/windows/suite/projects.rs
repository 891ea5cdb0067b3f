//! The project file, wrappers, cases in folders, and the clean environment.

use std::{env, fs};

use super::support::{Project, finish};

trials![
    a_project_file_is_found_from_a_folder_below_it,
    a_wrapper_may_have_backslashes_and_spaces,
    nested_cases_are_named_with_slashes,
    a_clean_case_has_a_private_profile,
];

fn a_project_file_is_found_from_a_folder_below_it() {
    let project = Project::new();
    project.case("001-passes", &["exit 0"], &[]);
    project.write("casebook.toml", "bin = 'build\\tool'\r\n");
    let tool = project.path(r"build\tool.exe");
    fs::create_dir(project.path("build")).unwrap();
    fs::copy(env::current_exe().unwrap(), &tool).unwrap();
    let mut casebook = project.casebook("run");
    casebook
        .env_remove("CONFORMANCE_BIN")
        .current_dir(project.path("home"));
    let run = finish(&mut casebook);
    run.exits(0).notes(&format!("testing {}", tool.display()));
}

fn a_wrapper_may_have_backslashes_and_spaces() {
    let project = Project::new();
    project.write("tool.py", "");
    let binary = project.path("tool.py").display().to_string();
    let arguments = [r"a\b", &binary, "go"];
    let files = [
        ("command", r#"[["go"]]"#),
        ("expected/files/arguments", &format!("{arguments:?}")),
    ];
    project.case("001-wrapped", &[], &files);
    fs::create_dir(project.path("my tools")).unwrap();
    let interpreter = project.path(r"my tools\python.exe");
    fs::copy(env::current_exe().unwrap(), interpreter).unwrap();
    for wrapper in [
        r#""my tools\python" -c save-arguments a\b"#,
        r"'.\my tools\python.exe' -c save-arguments 'a\b'",
    ] {
        let mut casebook = project.casebook("run --bin tool.py --wrapper");
        finish(casebook.arg(wrapper)).exits(0);
    }
}

fn nested_cases_are_named_with_slashes() {
    let project = Project::new();
    project.case("add/twice", &["exit 1"], &[]);
    project.case("help", &["exit 0"], &[]);
    project.write("known.txt", "add/twice: not written yet\r\n");
    for selection in ["add/twice", "add", r"'add\twice'", r"'cases\add\twice'"] {
        let run = project.run(&format!("run {selection} --known-failures known.txt"));
        assert_eq!(run.exits(0).verdicts(), ["XFAIL add/twice"]);
    }
}

fn a_clean_case_has_a_private_profile() {
    let project = Project::new();
    let step = "env USERPROFILE; env APPDATA; env SystemRoot; env PROJECT; env CONFORMANCE_BIN";
    let patterns = r"
        (?m)^USERPROFILE=.*\\casebook-\w+\\\w+$
        (?m)^APPDATA=.*\\casebook-\w+\\\w+\\AppData\\Roaming$
        (?m)^SystemRoot=.
        (?m)^PROJECT=.
        (?m)^CONFORMANCE_BIN=$";
    project.case("001-clean", &[step], &[("expected/stdout", patterns)]);
    project.write("casebook.toml", "[env]\npass = ['project']\n");
    project.run("run --clean-env").exits(0);
    project.run("run").exits(1);
}

//! The protocol's test vectors, and the rules that they only sample.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::support::{Project, finish};

fn from_hex(hex: &str) -> Vec<u8> {
    (0..hex.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
        .collect()
}

/// Makes the folder, link or file that a vector describes.
fn write_entry(project: &Project, path: &str, entry: &Value) {
    let full_path = project.path(path);
    fs::create_dir_all(full_path.parent().unwrap()).unwrap();
    if entry["dir"] == true {
        fs::create_dir_all(full_path).unwrap();
    } else if let Some(target) = entry["link"].as_str() {
        symlink(target, full_path).unwrap();
    } else if let Some(hex) = entry["hex"].as_str() {
        project.write(path, from_hex(hex));
    } else {
        project.write(path, entry.as_str().or(entry["text"].as_str()).unwrap());
        let mode = u32::from_str_radix(entry["mode"].as_str().unwrap_or("644"), 8).unwrap();
        fs::set_permissions(full_path, fs::Permissions::from_mode(mode)).unwrap();
    }
}

fn case_name(index: usize, vector: &Value) -> String {
    format!("{index:03}-{}", vector["name"].as_str().unwrap())
}

#[test]
fn every_vector_gets_its_verdict() {
    let project = Project::new();
    let vectors: Vec<Value> = include_str!("../data/vectors.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    for (index, vector) in vectors.iter().enumerate() {
        let case = format!("conformance/cases/{}", case_name(index, vector));
        for (path, entry) in vector["files"].as_object().unwrap() {
            write_entry(&project, &format!("{case}/{path}"), entry);
        }
    }

    let mut command = project.casebook("");
    command.env("VECTOR_OUTER", "outer");
    command.current_dir(project.path("conformance/cases/000-exit-zero"));
    let run = finish(&mut command);

    let verdict_lines: Vec<&str> = run
        .stdout
        .lines()
        .filter(|line| line.starts_with(char::is_uppercase))
        .collect();
    assert_eq!(verdict_lines.len(), vectors.len());
    for (index, vector) in vectors.iter().enumerate() {
        let line = verdict_lines[index];
        let verdict = vector["verdict"].as_str().unwrap().to_uppercase();
        let start = format!("{verdict} {}", case_name(index, vector));
        let Some(reason) = line.strip_prefix(&start) else {
            panic!("{line}\n{vector}");
        };
        if let Some(pattern) = vector["says"].as_str() {
            let expected = regex::Regex::new(pattern).unwrap();
            assert!(expected.is_match(reason), "{line}\n{vector}");
        }
    }
    project.assert_tidy();
}

#[test]
fn a_copied_fixture_is_like_one_made_in_place() {
    let project = Project::new();
    let check = r#"
        cd .git-a2a/.conformance-git &&
        echo {{GIT_COMMIT}} >> "$PROJECT/commits" &&
        test "$(git -C acme-lib.git config remote.origin.url)" = "$PWD/source" &&
        git -C source config --local user.email &&
        git -C source diff-index --quiet HEAD &&
        git -C acme-lib.git fsck"#;
    for name in ["001-first", "002-second"] {
        project.case(
            name,
            &[check],
            &[("git-fixture.json", r#"{"files": {"a": "1", "d/b": "2"}}"#)],
        );
    }
    project.run("run").exits(0);
    project.run("run 1").exits(0);
    let commits = project.read("commits");
    let commits: Vec<&str> = commits.lines().collect();
    assert_eq!(commits[0].len(), 40);
    assert_eq!(commits, [commits[0]; 3]);
}

#[test]
fn odd_names_and_linked_folders_are_cases_only_with_a_command() {
    let project = Project::new();
    for name in ["1-short", "1000-long", "shared"] {
        project.case(name, &["true"], &[]);
    }
    project.write("cases/2-notes/text", "");
    project.write("cases/003-no-command/text", "");
    symlink("shared", project.path("cases/004-linked")).unwrap();
    assert_eq!(
        project.run("").verdicts(),
        [
            "FAIL 003-no-command",
            "PASS 004-linked",
            "PASS 1-short",
            "PASS 1000-long"
        ]
    );
}

#[test]
fn a_link_to_a_folder_or_to_nothing_breaks_the_case() {
    let project = Project::new();
    for (name, target) in [("001-folder", "."), ("002-nothing", "gone")] {
        project.case(name, &["true"], &[("manifest/f", "")]);
        symlink(target, project.path(&format!("cases/{name}/manifest/link"))).unwrap();
    }
    project
        .run("")
        .prints("FAIL 001-folder: manifest/link is a link to .")
        .prints("FAIL 002-nothing: manifest/link is a link to gone");
}

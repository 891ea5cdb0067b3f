//! The protocol's test vectors, and the rules that they only sample.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::support::{Project, finish};

fn write_entry(project: &Project, path: &str, entry: &Value) {
    fs::create_dir_all(project.path(path).parent().unwrap()).unwrap();
    if entry["dir"] == true {
        fs::create_dir_all(project.path(path)).unwrap();
    } else if let Some(target) = entry["link"].as_str() {
        symlink(target, project.path(path)).unwrap();
    } else if let Some(hex) = entry["hex"].as_str() {
        project.write(
            path,
            (0..hex.len())
                .step_by(2)
                .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
                .collect::<Vec<_>>(),
        );
    } else {
        project.write(path, entry.as_str().or(entry["text"].as_str()).unwrap());
        let mode = u32::from_str_radix(entry["mode"].as_str().unwrap_or("644"), 8).unwrap();
        fs::set_permissions(project.path(path), fs::Permissions::from_mode(mode)).unwrap();
    }
}

#[test]
fn every_vector_gets_its_verdict() {
    let project = Project::new();
    let vectors: Vec<Value> = include_str!("../data/vectors.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let name = |index: usize| format!("{index:03}-{}", vectors[index]["name"].as_str().unwrap());
    for (index, vector) in vectors.iter().enumerate() {
        for (path, entry) in vector["files"].as_object().unwrap() {
            write_entry(
                &project,
                &format!("conformance/cases/{}/{path}", name(index)),
                entry,
            );
        }
    }
    let run = finish(
        project
            .casebook("")
            .env("VECTOR_OUTER", "outer")
            .current_dir(project.path("conformance/cases/000-exit-zero")),
    );
    let lines: Vec<&str> = run
        .stdout
        .lines()
        .filter(|line| line.starts_with(char::is_uppercase))
        .collect();
    assert_eq!(lines.len(), vectors.len());
    for (index, (line, vector)) in lines.iter().zip(&vectors).enumerate() {
        let reason = line.strip_prefix(&format!(
            "{} {}",
            vector["verdict"].as_str().unwrap().to_uppercase(),
            name(index)
        ));
        let says = regex::Regex::new(vector["says"].as_str().unwrap_or("")).unwrap();
        assert!(
            reason.is_some_and(|reason| says.is_match(reason)),
            "{line}\n{vector}"
        );
    }
    project.assert_tidy();
}

#[test]
fn a_copied_fixture_is_like_one_made_in_place() {
    let project = Project::new();
    let check = r#"cd .git-a2a/.conformance-git && echo {{GIT_COMMIT}} >> "$PROJECT/commits"
        test "$(git -C acme-lib.git config remote.origin.url)" = "$PWD/source" &&
        git -C source config --local user.email && git -C source diff-index --quiet HEAD && git -C acme-lib.git fsck"#;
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
    assert_eq!(
        commits.lines().collect::<Vec<_>>(),
        [commits.lines().next().unwrap(); 3]
    );
}

#[test]
fn odd_names_and_linked_folders_are_cases_only_with_a_command() {
    let project = Project::new();
    ["1-short", "1000-long", "shared"]
        .iter()
        .for_each(|name| project.case(name, &["true"], &[]));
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

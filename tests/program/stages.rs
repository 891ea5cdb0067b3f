//! The order of work in `docs/corpus.md`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Finished, Project, finish, repository_file};

const COMMANDS: [&str; 5] = ["init", "add", "pull", "remove", "list"];
const STAGES_WITHOUT_GIT: usize = 4;

struct Stage {
    command: String,
    selection: String,
    cases: usize,
}

fn stages() -> Vec<Stage> {
    let page = std::fs::read_to_string(repository_file("docs/corpus.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Stage"));
    let rows = table.skip(2).take_while(|line| line.starts_with('|'));
    let stage = |row: &str| {
        let cells = row.split('|').map(|cell| cell.trim_matches([' ', '`']));
        let cells: Vec<&str> = cells.collect();
        Stage {
            command: cells[2].to_owned(),
            selection: cells[4].to_owned(),
            cases: cells[5].parse().unwrap(),
        }
    };
    rows.map(stage).collect()
}

fn on_the_corpus(project: &Project, line: &str) -> Finished {
    let mut command = project.casebook(line);
    let finished = finish(command.arg("--cases").arg(repository_file("cases")));
    finished.exits(0);
    finished
}

fn commands_of(case: &Value) -> impl Iterator<Item = &str> {
    let steps = case["steps"].as_array().unwrap().iter();
    let first_words = steps.map(|step| step["arguments"][0].as_str().unwrap());
    first_words.filter(|word| COMMANDS.contains(word))
}

#[test]
fn each_stage_needs_only_the_commands_so_far_and_the_last_has_every_case() {
    let project = Project::new();
    let document = on_the_corpus(&project, "show --format json").json();
    let all = document["cases"].as_array().unwrap();
    let mut written = BTreeSet::new();
    let mut earlier = BTreeSet::new();
    for (stage, number) in stages().into_iter().zip(1..) {
        written.insert(stage.command);
        let listed = on_the_corpus(&project, &format!("run --list {}", stage.selection));
        let names: BTreeSet<String> = listed.stdout.lines().map(str::to_owned).collect();
        for name in &names {
            let case = all.iter().find(|case| case["name"] == **name).unwrap();
            for command in commands_of(case) {
                assert!(written.contains(command), "{number}: {name} runs {command}");
            }
            let may_use_git = number > STAGES_WITHOUT_GIT;
            assert!(may_use_git || case["fixture"].is_null(), "{number}: {name}");
        }
        assert_eq!(names.len(), stage.cases, "the cases of stage {number}");
        assert!(names.is_superset(&earlier), "stage {number} drops a case");
        earlier = names;
    }
    assert_eq!(earlier.len(), all.len());
}

//! The order in which a step's stdout and stderr arrived.

use serde_json::{Value, json};

use crate::support::Project;

/// More than a pipe holds, so the step goes on only once Casebook has read the start of it.
fn long_line(name: &str) -> String {
    format!("printf '{name}%2000000s\\n' ''")
}

/// A case that prints to stderr, stdout and stderr again, and is then stopped.
fn halted_case() -> Project {
    let project = Project::new();
    let (first, second) = (long_line("first"), long_line("second"));
    let script = format!("{first} >&2; {second}; echo third >&2; kill -STOP $$");
    project.case("001-halts", &[&script], &[]);
    project
}

fn order_in(report: &str) -> Vec<&'static str> {
    let mut words = vec!["first", "second", "third"];
    words.sort_by_key(|word| report.find(&format!("| {word}")).expect(word));
    words
}

/// Rewrites the record `r` with another `arrival`, and opens it.
fn open_with_arrival(project: &Project, arrival: Option<Value>) -> String {
    let record = project.read("r");
    let mut lines: Vec<String> = record.lines().map(str::to_owned).collect();
    let mut line: Value = serde_json::from_str(&lines[1]).unwrap();
    let step = &mut line["result"]["observation"]["steps"][0];
    let fields = step.as_object_mut().unwrap();
    assert!(fields.remove("arrival").is_some());
    fields.extend(arrival.map(|arrival| ("arrival".to_owned(), arrival)));
    lines[1] = line.to_string();
    project.write("edited", lines.join("\n") + "\n");
    project.run("open edited").exits(1).stdout.clone()
}

#[test]
fn a_halted_step_is_reported_in_order_and_a_record_keeps_that_order() {
    let project = halted_case();
    let run = project.run("run --record r");
    assert_eq!(order_in(&run.exits(1).stdout), ["first", "second", "third"]);
    assert_eq!(project.run("open r").stdout, run.stdout);

    let without_order = open_with_arrival(&project, None);
    assert_eq!(order_in(&without_order), ["second", "first", "third"]);

    let wrong = json!([
        {"stream": "stdout", "lines": 0},
        {"stream": "stderr", "lines": u64::MAX},
        {"stream": "stderr", "lines": 7},
    ]);
    let with_wrong_order = open_with_arrival(&project, Some(wrong));
    assert_eq!(order_in(&with_wrong_order), ["first", "third", "second"]);
}

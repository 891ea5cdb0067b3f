//! The causes at the end of a run, and reports that stay within the limits of their readers.

use serde_json::json;

use crate::support::Project;

/// Three cases fail with one error, two with another, and `006` passes. `002` is the simplest.
fn two_causes() -> Project {
    let project = Project::new();
    let fails = |error: &str| format!("echo '{error}' >&2; exit 1");
    project.case("001-a", &["true", &fails("no commit 5927747d4f")], &[]);
    project.case("002-b", &[&fails("no commit 02a39e64d0")], &[]);
    project.case("003-c", &[&fails("##[x] is not implemented")], &[]);
    project.case("004-d", &["true", &fails("no commit 55052006b8")], &[]);
    project.case("005-e", &[&fails("##[x] is not implemented")], &[]);
    project.case("006-f", &["true"], &[]);
    project
}

/// Each case lacks a file of its own, and so has a cause of its own.
fn unrelated_failures(cases: u8) -> Project {
    let project = Project::new();
    for number in 0..cases {
        let file = format!("expected/files/{}", char::from(b'a' + number));
        project.case(&format!("{number:03}-case"), &["true"], &[(&file, "")]);
    }
    project
}

fn errors(report: &str) -> Vec<&str> {
    report
        .lines()
        .filter(|one| one.starts_with("::error"))
        .collect()
}

#[test]
fn a_run_ends_with_its_causes_on_stderr() {
    let run = two_causes().run("run");
    run.exits(1)
        .notes("3 -c exits 1: no commit …  (002-b)\n  2 -c exits 1: ##‹[›x] is not");
    assert!(run.stdout.ends_with("conformance: 1 passed, 5 failed\n"));
    assert!(!run.stdout.contains("Causes"));
}

#[test]
fn json_has_each_failed_case_in_one_cause_and_no_known_failure() {
    let project = two_causes();
    project.write("known", "005-e: later\n006-f: later\n");
    let report = project
        .run("run --known-failures known --format json")
        .json();
    assert_eq!(report["summary"]["failed"], 5);
    let causes = report["causes"].as_array().unwrap();
    let cases: Vec<_> = causes.iter().map(|cause| &cause["cases"]).collect();
    let expected = [
        json!(["002-b", "001-a", "004-d"]),
        json!(["003-c"]),
        json!(["006-f"]),
    ];
    assert_eq!(cases, Vec::from_iter(&expected));
    assert_eq!(
        project.run("run 006 --format json").json()["causes"],
        json!([])
    );
}

#[test]
fn a_record_gives_the_causes_of_its_run() {
    let project = two_causes();
    let run = project.run("run --format json --record saved").json();
    let opened = project.run("open saved --format json").json();
    assert_eq!(opened["causes"].as_array().unwrap().len(), 2);
    assert_eq!(opened["causes"], run["causes"]);
}

#[test]
fn github_gets_one_error_for_each_cause_when_not_all_fit() {
    let project = two_causes();
    for number in 10..20 {
        let step = "echo 'no commit 1' >&2; exit 1";
        project.case(&format!("0{number}-more"), &["true", step], &[]);
    }
    let report = project.run("run --format github").stdout;
    let [largest, other] = errors(&report)[..] else {
        panic!("{report}");
    };
    let start = "::error file=cases/002-b/expected/exit-code,line=1,\
                 title=002-b and 12 more cases::In 13 cases, -c exits 1: no commit …%0A";
    assert!(largest.starts_with(start), "{largest}");
    assert!(other.contains("title=003-c and 1 more case::"), "{other}");
}

#[test]
fn github_gets_ten_errors_at_most_and_one_says_that_the_run_is_incomplete() {
    let project = unrelated_failures(26);
    let report = project.run("run --format github").stdout;
    assert_eq!(errors(&report).len(), 10);
    assert!(errors(&report)[9].contains("17 cases with 17 other causes"));

    project.run("run --shard 1/2 --record half");
    let report = project.run("open half --format github").stdout;
    assert_eq!(errors(&report).len(), 10);
    assert!(errors(&report)[0].contains("shard"), "{report}");
}

#[test]
fn markdown_starts_with_the_totals_the_changes_and_the_causes() {
    let project = two_causes();
    project.run("run");
    project.case("006-f", &["false"], &[]);
    let page = project.run("run --format markdown").stdout;
    let parts = [
        "| 0 | 6 | 0 | 0 |",
        "+0 fixed, -1 broke",
        "Broke: 006-f",
        "| 3 | ",
        "**FAIL** 001",
    ];
    let places = parts.map(|part| page.find(part).unwrap_or_else(|| panic!("{part}: {page}")));
    assert!(places.is_sorted(), "{page}");
    assert!(!page.contains("leaves out"), "{page}");
}

#[test]
fn markdown_stays_under_a_mebibyte_and_keeps_the_details_of_each_cause() {
    let project = Project::new();
    // A character of four bytes makes the most of the width that a line of details may have.
    let line = "𝐚".repeat(100);
    let step = format!("for n in 1 2 3 4 5 6 7 8 9; do echo $n{line}; done");
    let patterns: String = (1..10).map(|number| format!("!{number}𝐚\n")).collect();
    for number in 0..500 {
        project.case(
            &format!("{number:03}-long"),
            &[&step],
            &[("expected/stdout", &patterns)],
        );
    }
    project.case("900-last", &["echo the last error >&2; exit 1"], &[]);
    let page = project.run("run --format markdown").stdout;
    assert!((900_000..1 << 20).contains(&page.len()), "{}", page.len());
    assert!(page.contains("this page leaves out the details of"));
    assert_eq!(page.matches("- **FAIL**").count(), 501);
    assert!(page.ends_with("```\n"));
}

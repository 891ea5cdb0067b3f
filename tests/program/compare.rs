//! Comparing binaries.

use crate::support::Project;

fn project() -> Project {
    let project = Project::new();
    // All of this depends on where the case runs, which is no difference between binaries.
    let shows_paths = concat!(
        r#"pwd; echo "$0 $TMPDIR"; "#,
        r#"echo "$PWD {{GIT_URL}}" > where; "#,
        "git clone -q '{{GIT_URL}}' copy",
    );
    project.case(
        "001-same",
        &[shows_paths],
        &[("git-fixture.json", r#"{"files": {"a": ""}}"#)],
    );
    project.case(
        "002-passes-both",
        &[r#"echo "v$V"; echo "$V" > f; test -z "$V" || touch extra"#],
        &[],
    );
    project.case("003-fails-one", &[r#"exit ${V:-0}"#, "true"], &[]);
    project.script("old", r#"exec /bin/sh "$@""#);
    project.script("new", r#"V=2 exec /bin/sh "$@""#);
    project
}

#[test]
fn a_binary_does_not_differ_from_itself() {
    project()
        .run("compare --bin ./old --bin ./old")
        .exits(0)
        .prints("compare: 0 of 3 cases differ");
}

#[test]
fn every_difference_is_shown_even_where_all_pass() {
    let project = project();
    let text = project
        .run("compare --bin ./old --bin ./new --bin ./old")
        .exits(1)
        .stdout
        .replace(project.root.to_str().unwrap(), "");
    insta::assert_snapshot!(text);
    project
        .run("compare --bin ./old --bin ./new --format markdown")
        .exits(1)
        .prints("| 003-fails-one | PASS | FAIL | 3 |");
    let json = project
        .run("compare --bin ./old --bin ./new --format json")
        .json();
    assert_eq!(
        json["cases"][1]["differences"][0]["contents"],
        serde_json::json!(["v\n", "v2\n"])
    );
    project.run("compare --bin ./old").exits(2);
}

#[test]
fn what_is_too_large_to_show_is_still_compared_or_said_not_to_be() {
    let project = project();
    project.case("004-large", &["yes ${V:-1} | head -c 2000000 > big"], &[]);
    project.case("005-broken", &["true"], &[("expected/stdout", "(")]);
    project.run("compare 4 --bin ./old --bin ./old").exits(0);
    project
        .run("compare 4 --bin ./old --bin ./new")
        .exits(1)
        .prints("file big")
        .prints("SHA-256");
    project
        .run("compare 5 --bin ./old --bin ./new")
        .exits(1)
        .prints("not fully compared");
}

#[test]
fn another_order_is_a_difference_only_if_the_first_binary_keeps_to_one() {
    let project = project();
    project.case(
        "004-steady",
        &[r#"test -z "$V" && echo a b || echo b a"#],
        &[],
    );
    project.case(
        "005-shuffles",
        &[r#"mkdir "$PROJECT/once" 2>/dev/null && echo a b || echo b a"#],
        &[],
    );
    project.run("compare 4 --bin ./old --bin ./new").exits(1);
    project.run("compare 5 --bin ./old --bin ./old").exits(0);
}

#[test]
fn a_difference_in_order_is_not_excused_by_other_variation() {
    let project = Project::new();
    project.case("001-ranks", &["true"], &[]);
    let once = r#"test $1 = -c || exit; test -e "$PROJECT/ran" && echo cached; : > "$PROJECT/ran""#;
    project.script("old", &format!("{once}; echo a beats b"));
    project.script("new", "echo b beats a");
    let compared = project.run("compare --bin ./old --bin ./new");
    compared.exits(1).prints("1 of 1 case differ");
}

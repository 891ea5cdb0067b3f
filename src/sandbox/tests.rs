use crate::case::{Case, Rule, Stream};
use crate::disk::TreePath;
use crate::testing::{case, observe, of_step};
use crate::verdict::judge;

fn failures(case: &Case) -> Vec<String> {
    let observation = observe(case);
    let outcomes = judge(case, &observation);
    let failed = outcomes.iter().filter(|outcome| !outcome.holds);
    failed.map(|outcome| outcome.message()).collect()
}

fn two_steps() -> Case {
    let steps = r#"[["-c", "echo one; echo 1 > f; exit 3"], ["-c", "echo two; echo 2 > f"]]"#;
    case(&[("command", steps)])
}

fn prints(pattern: &str) -> Rule {
    Rule::Output {
        stream: Stream::Stdout,
        pattern: pattern.into(),
        negated: false,
    }
}

fn writes(content: &str) -> Rule {
    Rule::FileEquals {
        path: TreePath::new("f"),
        content: content.into(),
    }
}

#[test]
fn an_expectation_of_one_step_sees_its_exit_code_output_and_files() {
    let mut case = two_steps();
    case.expectations.extend([
        of_step(0, Rule::ExitCode { code: 3 }),
        of_step(0, prints(r"\Aone\n\z")),
        of_step(0, writes("1\n")),
        of_step(1, prints(r"\Atwo\n\z")),
        of_step(1, writes("2\n")),
    ]);
    assert_eq!(failures(&case), [""; 0]);

    case.expectations.extend([
        of_step(0, Rule::ExitCode { code: 0 }),
        of_step(0, prints("two")),
        of_step(0, writes("2\n")),
    ]);
    assert_eq!(
        failures(&case),
        [
            "wants exit code 0, but step 1 exited 3",
            "matches nothing",
            "differs from the result"
        ]
    );
}

#[test]
fn nothing_holds_of_a_step_that_never_ran() {
    let mut case = two_steps();
    let path = TreePath::new("other");
    case.expectations = vec![
        of_step(1, prints(r"\A\z")),
        of_step(1, Rule::Absent { path }),
    ];
    assert_eq!(
        failures(&case),
        ["could not be judged: step 2 never ran"; 2]
    );
}

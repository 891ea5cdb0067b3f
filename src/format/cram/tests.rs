use proptest::prelude::*;

use super::*;
use crate::case::Rule;
use crate::disk::{Node, TreePath};
use crate::text::Bytes;

fn parsed(content: impl AsRef<[u8]>, indent: u8) -> Case {
    let files = Tree::from_iter([(TreePath::new("a.t"), Node::file(content.as_ref()))]);
    Cram { indent }.parse("a.t".into(), files)
}

fn expected_lines(case: &Case) -> Vec<Vec<Bytes>> {
    let lines = |rule: &Rule| match rule {
        Rule::Prints { lines, .. } => lines.clone(),
        other => panic!("{other}"),
    };
    case.rules().map(lines).collect()
}

#[test]
fn prose_goes_with_the_command_after_it() {
    let case = parsed(
        "Setup\nit up:\n\n  $ a\n  > b\n  c\n  \n  [1]\n\nThen:\n  $ d",
        2,
    );
    assert_eq!(case.errors, []);
    assert_eq!(case.description, "Setup it up:\nThen:");
    let steps = case.steps.iter();
    let steps = steps.map(|step| {
        (
            step.at.clone().unwrap().to_string(),
            step.summary(),
            &*step.comment,
        )
    });
    let wanted = [
        ("a.t:4".into(), "a …".into(), "Setup it up:"),
        ("a.t:11".into(), "d".into(), "Then:"),
    ];
    assert_eq!(steps.collect::<Vec<_>>(), wanted);
    assert_eq!(
        expected_lines(&case),
        [vec!["c".into(), "".into(), "[1]".into()], vec![]]
    );
}

#[test]
fn lines_that_no_output_could_match_break_the_case_at_their_line() {
    let case = parsed("  early\n  $ a\n  b\n  > c\n\n  d\n  e\n", 2);
    let errors: Vec<_> = case
        .errors
        .iter()
        .map(|error| (error.at.line, error.kind.clone()))
        .collect();
    let wanted = [
        (Some(1), CaseErrorKind::StrayOutput),
        (Some(4), CaseErrorKind::StrayContinuation),
        (Some(6), CaseErrorKind::StrayOutput),
    ];
    assert_eq!(errors, wanted);
    assert_eq!(
        parsed("prose\n", 2).errors[0].kind,
        CaseErrorKind::NoCommands
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(512))]

    #[test]
    fn a_transcript_reads_back_as_it_was_written(
        indent in 1..6_u8,
        commands in prop::collection::vec(
            (
                prop::collection::vec("([a-z$>][ -~]{0,5})?", 0..3),
                prop::collection::vec("[ -~\r]{0,6}", 1..3),
                prop::collection::vec("([a-z \\[][ -~\r]{0,6})?", 0..3),
            ),
            1..5,
        ),
    ) {
        let pad = " ".repeat(indent.into());
        let mut text = String::new();
        for (prose, code, output) in &commands {
            text.extend(prose.iter().map(|line| format!("{line}\n")));
            text += &format!("{pad}$ {}\n", code.join(&format!("\n{pad}> ")));
            text.extend(output.iter().map(|line| format!("{pad}{line}\n")));
        }
        let case = parsed(&text, indent);
        prop_assert_eq!(&case.errors, &[]);
        prop_assert_eq!(case.steps.len(), commands.len());
        let read = case.steps.iter().zip(expected_lines(&case));
        for ((step, lines), (_, code, output)) in read.zip(commands) {
            prop_assert_eq!(step.source().unwrap().to_vec(), code.join("\n").into_bytes());
            prop_assert_eq!(lines, Vec::from_iter(output.into_iter().map(Bytes::from)));
        }
    }

    #[test]
    fn no_indented_line_of_any_bytes_is_passed_over_in_silence(
        pieces in prop::collection::vec(
            prop::sample::select(vec![
                &b"\n"[..], b"\n  ", b"\n  $ ", b"\n  > ", b" ", b"a", b"\r", b"\xff", b"\0",
            ]),
            0..16,
        ),
    ) {
        let content = pieces.concat();
        let case = parsed(&content, 2);
        let indented = content.split(|byte| *byte == b'\n').filter(|line| line.starts_with(b"  "));
        let sources = case.steps.iter().map(|step| step.source().unwrap());
        let code = sources.flat_map(|source| source.split(|byte| *byte == b'\n'));
        let kept = code.count() + expected_lines(&case).concat().len();
        prop_assert!(case.is_broken() || kept == indented.count());
    }
}

//! Mending one golden file, from runs that are made up.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::golden::Comparison;
use super::variables::VariableWriter;
use crate::author::samples::Samples;
use crate::case::{FormatId, Rule, Stream, expand};
use crate::disk::{Node, TreePath};
use crate::format;
use crate::observation::{Check, Origin, Sight};
use crate::run::CaseResult;
use crate::testing::{result, seeded, step, tree};
use crate::verdict::judge;

const SCRIPT: &str = "# Prose \r\ncmp stdout want\n-- before --\nx\n--  want  --\n";

/// The archive after its `cmp` has found `printed`.
fn mended(archive: &str, printed: &str) -> String {
    let case = format::get(FormatId::Testscript).parse("a".into(), tree(&[("a", archive)]));
    let expectation = case.expectations[0].clone();
    let Rule::Asserts(assertion) = expectation.rule else {
        panic!("the script starts with a check");
    };
    let path = TreePath::new("want");
    let actual = Sight {
        origin: Origin::Output {
            stream: Stream::Stdout,
            step: None,
        },
        node: Some(Node::file(printed)),
    };
    let expected = Sight {
        node: case.initial_tree.get(&path).cloned(),
        origin: Origin::File {
            path: Some(path),
            is_writable: true,
        },
    };
    let CaseResult {
        case,
        mut observation,
        ..
    } = result(case, vec![step(0, "", "")], &[]);
    let sights = vec![actual, expected];
    observation
        .checks
        .insert(expectation.place, Check::Looked { assertion, sights });
    let outcomes = judge(&case, &observation);
    let run = CaseResult::new(case, observation, outcomes);
    let comparison = Comparison::of(&run, &run.outcomes[0]).unwrap();
    let (after, _) = comparison.mend(&Samples::of(run, Path::new(""))).unwrap();
    assert_eq!(after.initial_tree.at("want"), Some(&Node::file(printed)));
    String::from_utf8(after.files.at("a").unwrap().content().unwrap().to_vec()).unwrap()
}

fn filled(text: &[u8]) -> Vec<u8> {
    let value = |name: &str| match name {
        "WORK" => "/t/work",
        "/" => "/",
        "$" => "$",
        "N" => "7",
        _ => "",
    };
    expand(text, &|name| value(name).to_owned())
}

fn with_variables(old: &str, actual: &str) -> String {
    let expanded = filled(old.as_bytes());
    let written =
        VariableWriter::new(old.as_bytes(), &expanded, "/t/work").write(actual.as_bytes());
    String::from_utf8(written).unwrap()
}

#[test]
fn an_archive_without_a_final_newline_stays_so_where_it_can() {
    let bare = SCRIPT.trim_end();
    assert_eq!(mended(bare, "a\n"), format!("{SCRIPT}a"));
    assert_eq!(mended(bare, "a\n\n"), format!("{SCRIPT}a\n\n"));
    assert_eq!(mended(&format!("{SCRIPT}a"), ""), bare);
}

#[test]
fn a_file_of_cmpenv_keeps_its_variables() {
    for (old, actual, new) in [
        ("run$exe\nold\n", "run\nnew\n", "run$exe\nnew\n"),
        ("a${/}b\n", "c/d/e\n", "c${/}d${/}e\n"),
        ("a${/}b http://c\n", "d/e\n", "d/e\n"),
        ("$N old\n", "7 new 77\n", "$N new 77\n"),
        ("", "/t/work/a /t/works\n", "$WORK/a ${WORK}s\n"),
        ("", "$HOME $ 5\n", "$$HOME $ 5\n"),
    ] {
        assert_eq!(with_variables(old, actual), new);
    }
}

fn lines(parts: &'static [&str]) -> impl Strategy<Value = Vec<String>> {
    let line = prop::collection::vec(select(parts), 0..5).prop_map(|parts| parts.concat() + "\n");
    prop::collection::vec(line, 1..6)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_spoiled_golden_file_is_restored_byte_for_byte(
        lines in lines(&["-- ", "--", ">", "$A", "#", "é", "\t", "\r", "word", "\0"]),
        at: Index,
        spoiling in 0..3,
        rest in select(&["", "-- after --\ny", "-- after --"][..]),
    ) {
        let printed = lines.concat();
        prop_assume!(!printed.contains(" --"));
        let mut spoiled = lines.clone();
        let at = at.index(lines.len());
        match spoiling {
            0 => spoiled[at].insert(0, 'Q'),
            1 => drop(spoiled.remove(at)),
            _ => spoiled.insert(at, "\n".to_owned()),
        }
        let archive = |golden: &str| format!("{SCRIPT}{golden}{rest}");
        prop_assert_eq!(mended(&archive(&spoiled.concat()), &printed), archive(&printed));
    }

    #[test]
    fn a_file_of_cmpenv_expands_to_the_result(
        old in lines(&["$WORK", "${/}", "$N", "$exe", "$$", "a", " "]),
        actual in lines(&["/t/work", "/", "7", "$", "{", "}", "N", "a", " "]),
    ) {
        let written = with_variables(&old.concat(), &actual.concat());
        prop_assert_eq!(filled(written.as_bytes()), actual.concat().into_bytes());
    }
}

use proptest::prelude::*;

use super::*;
use crate::case::{Action, Operation, Scope};
use crate::disk::{Node, TreePath};

fn parsed(content: impl AsRef<[u8]>) -> Case {
    let files = Tree::from_iter([(TreePath::new("a.txtar"), Node::file(content.as_ref()))]);
    Testscript.parse("a.txtar".into(), files)
}

#[test]
fn checks_belong_to_the_command_before_them() {
    let case =
        parsed("exists a b\n# Run it.\n! exec go $X\nstdout -count=2 'a b'\ncd x\ncmp stdout g\n");
    assert_eq!(case.errors, []);
    assert_eq!(case.steps[1].comment, "Run it.");
    let expectations = case.expectations.iter();
    let found = expectations.map(|one| (one.scope, one.at().line.unwrap(), one.rule.to_string()));
    let wanted = [
        (0, 1, "a exists"),
        (0, 1, "b exists"),
        (1, 3, "fails"),
        (1, 4, "stdout matches a b exactly 2 times"),
        (2, 5, "succeeds"),
        (2, 6, "stdout equals g"),
    ];
    let wanted = wanted.map(|(step, line, rule)| (Scope::Step(step), line, rule.to_owned()));
    assert_eq!(found.collect::<Vec<_>>(), wanted);
}

#[test]
fn each_mistake_is_reported_with_its_line() {
    for (line, cause) in [
        ("exec 'a", "has a quote that is never closed"),
        ("[unix]", "has a condition or a `!`, but no command"),
        (
            "[windows] go build",
            "uses `go`, which is not one of testscript's own commands",
        ),
        (
            "[!cgo] stop",
            "uses `[cgo]`, which is not one of testscript's own conditions",
        ),
        ("ttyin x", "needs a terminal, which no case has"),
        ("! cd x", "negates `cd`, which cannot be negated"),
        ("cmp stdout", "has the wrong arguments"),
        ("exec &", "has the wrong arguments"),
        ("! stdout -count=1 x", "has a count that cannot be met"),
        ("grep -count=0 x f", "has a count that cannot be met"),
        ("stdout (", "is not a valid pattern"),
        ("-- ../x --", "names `../x`, which leads out"),
        ("-- /etc/x --", "names `/etc/x`, which leads out"),
        ("-- $HOME/x --", "names a file with a variable"),
        ("-- . --", "uses `.` as both"),
    ] {
        let errors = parsed(format!("stop\n{line}\n")).errors;
        assert_eq!(errors.len(), 1, "{line}");
        let message = errors[0].to_string();
        assert!(
            message.starts_with(&format!("a.txtar:2 {cause}")),
            "{message}"
        );
    }
}

#[test]
fn the_archive_is_the_initial_tree() {
    let case = parsed("stop\r\n-- a --\r\nold\n-- $WORK/d/b --\n--  --\n-- a --\nnew");
    let wanted = crate::testing::tree(&[("a", "new\n"), ("d/b", "--  --\n")]);
    assert_eq!(case.initial_tree, wanted);
    assert_eq!(
        parsed("stop\n-- a --\n-- a/b --\n").errors[0].at.line,
        Some(3)
    );
}

#[test]
fn only_text_that_is_clearly_a_script_is_taken_for_one() {
    for script in [
        "exec tool\nstdout ok\n",
        "env A=1\n! exec tool\n",
        "exec tool in\n-- in --\n",
        "tool in\ncmp stdout in\n-- in --\n",
        "tool a\nstdout a\n! stderr .\n",
    ] {
        assert!(
            recognize_text(script.as_bytes(), crate::format::Mention::Found).is_ok(),
            "{script}"
        );
    }
    for text in [
        "",
        "cd build\nrm old\nmkdir new\ncmp a b\n",
        "exec summary\n",
        "Notes\nrm x\n-- more --\n",
        "exec is short\nstdout too\nbut\nthis\nis\nall\nprose\n",
    ] {
        assert!(
            recognize_text(text.as_bytes(), crate::format::Mention::Found).is_err(),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(512))]

    #[test]
    fn quoted_words_and_files_read_back_as_they_were_written(
        words in prop::collection::vec("[ -%'-~\té]{0,6}", 1..4),
        files in prop::collection::btree_map("[a-c]{1,2}", "([ -,.-~\r]{0,5}\n){0,3}", 0..3),
    ) {
        let quote = |word: &String| format!("'{}'", word.replace('\'', "''"));
        let quoted: Vec<String> = words.iter().map(quote).collect();
        let mut text = format!("exec {} # comment\n", quoted.join(" \t"));
        text.extend(files.iter().map(|(name, content)| format!("-- {name} --\n{content}")));
        let case = parsed(&text);
        prop_assert_eq!(&case.errors, &[]);
        let Action::Script { lines } = &case.steps[0].action else { panic!() };
        let Operation::Exec { program, arguments, .. } = &lines[0].operation else { panic!() };
        let found = std::iter::once(program).chain(arguments).map(|word| word.constant().unwrap());
        prop_assert_eq!(found.collect::<Vec<_>>(), words);
        let files = files.into_iter();
        let files = files.map(|(name, content)| (TreePath::new(name), Node::file(content)));
        prop_assert_eq!(case.initial_tree, files.collect::<Tree>());
    }

    #[test]
    fn every_line_of_any_bytes_is_an_expectation_or_an_error(
        lines in prop::collection::vec(
            prop::collection::vec(
                prop::sample::select(vec![
                    &b"exec "[..], b"stdout ", b"exists ", b"cp ", b"! ", b"[", b"]",
                    b"unix", b"exec:", b"'", b"$", b"${", b"}", b"&", b"-count=", b"1", b" ",
                    b"\xff", b"\xc3\xa9", b"\r",
                ]),
                1..7,
            ),
            1..5,
        ),
    ) {
        let lines: Vec<Vec<u8>> = lines.iter().map(|pieces| pieces.concat()).collect();
        let case = parsed(lines.join(&b'\n'));
        for (line, number) in lines.iter().zip(1..) {
            let errors = case.errors.iter().map(|one| &one.at);
            let mut places = case.expectations.iter().map(|one| one.at()).chain(errors);
            let is_accounted_for = places.any(|at| at.line == Some(number));
            prop_assert_eq!(is_accounted_for, !line.trim_ascii().is_empty());
        }
    }
}

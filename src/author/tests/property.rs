//! For random outputs and files, the case that `new` writes passes, and fails once a line is
//! changed, added, dropped or moved, unless `new` said that it left that line unchecked.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::samples;
use crate::author::NewCase;
use crate::author::caveat::Caveat;
use crate::author::template::Cause;
use crate::case::Case;
use crate::run::CaseResult;
use crate::testing::{case, result, seeded, step};

const RUNS: usize = 3;
const MUTATIONS: usize = 8;

/// Text that means something to a pattern, to a file of patterns, or to `new`.
const AWKWARD: &[&str] = &[
    "#",
    "!",
    " ",
    "  ",
    "\t",
    "\\",
    ".",
    ".*",
    "[1,2]",
    "(",
    ")",
    "|",
    "^",
    "$",
    "{2}",
    r"\z",
    "\"",
    "é",
    "\u{a0}",
    "\u{feff}",
    "\u{1b}[1m",
    "<ROOT>",
    "{{GIT_URL}}",
    "root",
    "2001-02-03",
    "04:05:06",
    "12 ms",
    "0123abc",
    "ok",
    "7",
];

#[derive(Clone, Copy, Debug)]
enum Target {
    Stdout,
    Stderr,
    File,
}

/// What a program writes: for each line, its text in each run, if that run has the line.
#[derive(Clone, Debug)]
struct Program {
    target: Target,
    lines: Vec<[Option<String>; RUNS]>,
    ends_last_line: bool,
}

#[derive(Clone, Debug)]
enum Mutation {
    Change { line: Index, at: Index, by: String },
    Add { line: Index, text: String },
    Repeat { line: Index },
    Drop { line: Index },
    Move { line: Index, to: Index },
}

fn word() -> impl Strategy<Value = String> {
    prop_oneof![select(AWKWARD).prop_map(str::to_owned), "[a-c]{1,3}"]
}

fn steady_line() -> impl Strategy<Value = String> {
    prop::collection::vec(word(), 0..6).prop_map(|words| words.concat())
}

fn line() -> impl Strategy<Value = [Option<String>; RUNS]> {
    let value = || prop_oneof!["[0-9]{1,4}", "[0-9a-f]{8}", "[a-z +/]{0,5}"];
    let varying = (steady_line(), [value(), value(), value()], steady_line());
    prop_oneof![
        40 => steady_line().prop_map(|text| [(); RUNS].map(|()| Some(text.clone()))),
        6 => varying.prop_map(|(start, values, end)| {
            values.map(|value| Some(format!("{start} {value} {end}")))
        }),
        1 => (steady_line(), any::<[bool; RUNS]>()).prop_map(|(text, is_there)| {
            is_there.map(|is_there| is_there.then(|| text.clone()))
        }),
    ]
}

fn program() -> impl Strategy<Value = Program> {
    let lines = prop_oneof![
        60 => prop::collection::vec(line(), 1..10),
        // More lines than get a pattern each, and more than 8 KiB.
        1 => (prop::collection::vec(line(), 1..10), 1000..1500_usize).prop_map(|(lines, count)| {
            lines.into_iter().cycle().take(count).collect()
        }),
    ];
    let target = select(&[Target::Stdout, Target::Stderr, Target::File][..]);
    (target, lines, any::<bool>()).prop_map(|(target, lines, ends_last_line)| Program {
        target,
        lines,
        ends_last_line,
    })
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let index = any::<Index>;
    prop_oneof![
        (index(), index(), word()).prop_map(|(line, at, by)| Mutation::Change { line, at, by }),
        (index(), steady_line()).prop_map(|(line, text)| Mutation::Add { line, text }),
        index().prop_map(|line| Mutation::Repeat { line }),
        index().prop_map(|line| Mutation::Drop { line }),
        (index(), index()).prop_map(|(line, to)| Mutation::Move { line, to }),
    ]
}

impl Program {
    fn lines_of(&self, run: usize) -> Vec<String> {
        self.lines
            .iter()
            .filter_map(|line| line[run].clone())
            .collect()
    }

    fn text(&self, lines: &[String]) -> String {
        let line_end = if self.ends_last_line && !lines.is_empty() {
            "\n"
        } else {
            ""
        };
        lines.join("\n") + line_end
    }

    fn run(&self, case: Case, lines: &[String]) -> CaseResult {
        let text = self.text(lines);
        match self.target {
            Target::Stdout => result(case, vec![step(0, text, "")], &[]),
            Target::Stderr => result(case, vec![step(0, "", text)], &[]),
            Target::File => result(case, vec![step(0, "", "")], &[("out", &text)]),
        }
    }
}

impl Mutation {
    fn apply(&self, lines: &mut Vec<String>) {
        let count = lines.len();
        match self {
            Self::Add { line, text } => lines.insert(line.index(count + 1), text.clone()),
            _ if lines.is_empty() => {}
            Self::Change { line, at, by } => {
                let line = &mut lines[line.index(count)];
                let start = line.floor_char_boundary(at.index(line.len() + 1));
                let end = line.ceil_char_boundary((start + 1).min(line.len()));
                line.replace_range(start..end, by);
            }
            Self::Repeat { line } => {
                lines.insert(line.index(count), lines[line.index(count)].clone());
            }
            Self::Drop { line } => {
                lines.remove(line.index(count));
            }
            Self::Move { line, to } => {
                let moved = lines.remove(line.index(count));
                lines.insert(to.index(count), moved);
            }
        }
    }
}

/// Whether every line that differs between the two texts is one that a caveat names.
fn was_said_to_be_unchecked(new_case: &NewCase, right: &str, wrong: &str) -> bool {
    let mut in_lines = Vec::new();
    let mut loose_lines = None;
    for caveat in &new_case.caveats {
        match caveat {
            Caveat::Wildcards(found) if matches!(found.cause, Cause::Lines | Cause::LineOrder) => {
                loose_lines = found.lines.first();
            }
            Caveat::Wildcards(found) => in_lines.extend(&found.lines),
            _ => {}
        }
    }
    let right: Vec<&str> = right.split('\n').collect();
    let wrong: Vec<&str> = wrong.split('\n').collect();
    let is_excused = |index: usize, other: Option<&&str>| {
        let is_named = in_lines.iter().any(|lines| lines.contains(&(index + 1)));
        other.is_some_and(|other| *other == right[index] || is_named)
    };
    let Some(loose) = loose_lines else {
        let mut indices = 0..right.len();
        return right.len() == wrong.len() && indices.all(|at| is_excused(at, wrong.get(at)));
    };
    let from_end = |at: usize| wrong.iter().rev().nth(right.len() - 1 - at);
    (0..loose.start() - 1).all(|at| is_excused(at, wrong.get(at)))
        && (*loose.end()..right.len()).all(|at| is_excused(at, from_end(at)))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_new_case_passes_its_program_and_fails_a_wrong_one(
        program in program(),
        mutations in prop::collection::vec(mutation(), MUTATIONS),
    ) {
        let runs = (0..RUNS).map(|run| program.run(case(&[]), &program.lines_of(run)));
        let new_case = NewCase::from_samples(&samples(runs)).unwrap();
        for run in 0..RUNS {
            let result = program.run(new_case.case.clone(), &program.lines_of(run));
            prop_assert_eq!(result.first_failure(), None);
        }
        let right = program.text(&program.lines_of(0));
        for mutation in mutations {
            let mut lines = program.lines_of(0);
            mutation.apply(&mut lines);
            let wrong = program.text(&lines);
            if program.run(new_case.case.clone(), &lines).status.held() {
                prop_assert!(was_said_to_be_unchecked(&new_case, &right, &wrong), "{wrong:?}");
            }
        }
    }
}

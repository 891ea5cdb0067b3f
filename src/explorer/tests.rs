//! Whole screens, drawn in memory after a user's keys.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::style::Color;

use super::keys::GROUPS;
use super::message::{CaseEvent, Effect, Message};
use super::state::{CaseList, Entry, Origin, Reading, State, Verdict};
use super::update::{settle, update};
use super::view;
use crate::author::propose_for_steady_program;
use crate::binary::{Binary, BinaryRequest};
use crate::case::{Location, Stream};
use crate::corpus::CaseRef;
use crate::run::{CaseResult, Status};
use crate::testing::{named_case, result, step};

fn results() -> Vec<CaseResult> {
    let about = r#"{"description": "Shows one dependency.", "tags": ["offline"]}"#;
    let list = [
        ("command", r#"[["init"], ["list", "lib"], ["pull"]]"#),
        ("case.json", about),
        ("manifest/notes/a.txt", "hello\n"),
        ("expected/stdout", "adapter: git\n!problem"),
        ("git-fixture.json", r#"{"files": {"README": "hi"}}"#),
    ];
    let noise = "took the lock\n".repeat(400);
    let known = result(named_case("005-known", &[]), vec![step(1, "", "")], &[]);
    vec![
        result(
            named_case(
                "001-passes",
                &[("manifest/old", "1\n"), ("expected/stdout", "one")],
            ),
            vec![step(0, "one\n\x1b[31mtwo\x1b[0m\x1b[2J 日本\n", "")],
            &[("old", "2\n"), ("d/new", "x"), (".git/HEAD", "")],
        ),
        result(
            named_case("002-list-by-name", &list),
            vec![
                step(0, "", "initialized\n"),
                step(2, "", "list: no arguments\n"),
            ],
            &[("a2amodule.yml", "schema: 2\n")],
        ),
        result(
            named_case(
                "003-timing",
                &[("manifest/f", ""), ("expected/stdout", r"took \d+ ms")],
            ),
            vec![step(0, format!("{noise}took 12 s\n{noise}"), "")],
            &[],
        ),
        result(
            named_case(
                "004-file",
                &[
                    ("manifest/g", ""),
                    ("expected/files/f", "same\nname: old\nend\n"),
                ],
            ),
            vec![step(0, "", "")],
            &[("f", "same\nname:\tnew \r\nend")],
        ),
        CaseResult {
            status: Status::Xfail,
            known: Some("the ref is optional".into()),
            ..known
        },
    ]
}

struct Explorer {
    state: State,
    effects: Vec<Effect>,
}

impl Explorer {
    fn new(width: u16, height: u16) -> Self {
        let broken = Arc::new(named_case("006-broken", &[("expected/stdout", "ok\n(a")]));
        let cases = results()
            .into_iter()
            .map(|result| result.case)
            .chain([broken]);
        let entry = |case: Arc<crate::case::Case>| Entry {
            reading: Some(Reading::new(Arc::clone(&case), None)),
            ..Entry::at(CaseRef {
                name: case.name.clone(),
                folder: PathBuf::from("/c").join(&case.name),
                format: case.format,
            })
        };
        let state = State {
            has_colour: true,
            origin: Origin {
                label: "./cases".into(),
                folder: Some("/my cases".into()),
                ..Origin::default()
            },
            binaries: vec![Binary {
                path: "/bin/tool".into(),
                version: Some("tool 2.1.1".into()),
                ..Binary::default()
            }],
            list: CaseList::new(cases.map(entry).collect()),
            ..State::default()
        };
        let mut explorer = Self {
            state,
            effects: Vec::new(),
        };
        explorer.send(Message::Resize(width, height));
        explorer
    }

    fn after_run(width: u16, height: u16) -> Self {
        let mut explorer = Self::new(width, height);
        explorer.keys("R");
        results()
            .into_iter()
            .for_each(|result| explorer.finish(1, result));
        explorer.send(Message::RunEnded(1));
        explorer.effects.clear();
        explorer
    }

    fn finish(&mut self, run: u64, result: CaseResult) {
        let (name, reading) = (
            result.case.name.clone(),
            Box::new(Reading::new(Arc::clone(&result.case), None)),
        );
        self.send(Message::Case {
            run,
            name,
            event: CaseEvent::Finished {
                verdicts: vec![Verdict::new(result, None)],
                differences: Vec::new(),
                reading,
            },
        });
    }

    fn send(&mut self, message: Message) {
        for effect in update(&mut self.state, message) {
            match effect {
                Effect::Propose(asked) => {
                    let result = &self.state.inspection().unwrap().result;
                    let edits = propose_for_steady_program(result, &asked.request);
                    self.send(Message::Proposed { asked, edits });
                }
                other => self.effects.push(other),
            }
        }
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '\x1b' => KeyCode::Esc,
                '\x08' => KeyCode::Backspace,
                other => KeyCode::Char(other),
            };
            self.send(Message::Key(KeyEvent::new(code, KeyModifiers::NONE)));
        }
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.send(Message::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
    }

    fn backend(&mut self) -> TestBackend {
        settle(&mut self.state);
        let mut terminal = Terminal::new(TestBackend::new(
            self.state.area.width,
            self.state.area.height,
        ))
        .unwrap();
        terminal
            .draw(|frame| view::draw(&self.state, frame))
            .unwrap();
        terminal.backend().clone()
    }

    fn buffer(&mut self) -> Buffer {
        self.backend().buffer().clone()
    }

    fn screen(&mut self) -> String {
        self.backend().to_string()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
        self
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} in\n{screen}");
        self
    }

    fn last_run(&self) -> Vec<&str> {
        let Some(Effect::Run { cases, .. }) = self.effects.last() else {
            panic!("{:?}", self.effects)
        };
        cases.iter().map(|case| &case.name[..3]).collect()
    }
}

#[test]
fn screens() {
    insta::assert_snapshot!("before_a_run", Explorer::new(120, 30).keys("j").screen());
    insta::assert_snapshot!(
        "wrong_exit_code",
        Explorer::after_run(120, 30).keys("n").screen()
    );
    insta::assert_snapshot!(
        "nearest_line",
        Explorer::after_run(120, 30).keys("nnn").screen()
    );
    insta::assert_snapshot!(
        "diff_side_by_side",
        Explorer::after_run(120, 30).keys("nnnn").screen()
    );
    insta::assert_snapshot!(
        "diff_unified",
        Explorer::after_run(80, 24).keys("nnnn").screen()
    );
    insta::assert_snapshot!(
        "medium_list",
        Explorer::after_run(80, 24).keys("G").screen()
    );
    insta::assert_snapshot!(
        "narrow_mismatch",
        Explorer::after_run(60, 20).keys("nn").screen()
    );
    insta::assert_snapshot!(
        "changed_file",
        Explorer::after_run(120, 30).keys("\tG").screen()
    );
    insta::assert_snapshot!("help", Explorer::new(130, 36).keys("?").screen());
}

#[test]
fn each_run_key_picks_its_cases() {
    let mut explorer = Explorer::after_run(120, 30);
    assert_eq!(explorer.keys("jr").last_run(), ["002"]);
    assert_eq!(explorer.keys("f").last_run(), ["002", "003", "004", "006"]);
    assert_eq!(explorer.keys(" j r").last_run(), ["002", "004"]);
    assert_eq!(explorer.keys("/offline\nR").last_run(), ["002"]);
    assert_eq!(explorer.keys("\x1b/tmng\nR").last_run(), ["003"]);
    assert_eq!(explorer.keys("\x1b/known\nR").last_run(), ["005"]);
    assert_eq!(
        explorer.keys("\x1bFR").last_run(),
        ["002", "003", "004", "006"]
    );
    explorer.send(Message::BinaryChanged);
    assert_eq!(explorer.keys("w").effects.len(), 8);
    explorer.send(Message::BinaryChanged);
    assert_eq!(
        explorer.last_run(),
        ["002", "003", "004", "006", "001", "005"]
    );
}

#[test]
fn a_replaced_or_cancelled_run_cannot_write_its_results() {
    let mut explorer = Explorer::new(120, 30);
    explorer.keys("RR").finish(1, results().remove(0));
    explorer.keys("x").finish(2, results().remove(0));
    explorer.lacks("1 passed");
    assert_eq!(explorer.effects.last(), Some(&Effect::Cancel));
}

#[test]
fn output_shows_while_a_step_runs() {
    let mut explorer = Explorer::new(120, 30);
    explorer.keys("r");
    for event in [
        CaseEvent::Started,
        CaseEvent::StepStarted,
        CaseEvent::Printed {
            step: 0,
            stream: Stream::Stderr,
            bytes: b"so far".into(),
        },
    ] {
        explorer.send(Message::Case {
            run: 1,
            name: "001-passes".into(),
            event,
        });
    }
    explorer.shows("2> so far");
}

#[test]
fn steps_internals_and_folds_change_the_tree() {
    let mut explorer = Explorer::after_run(120, 30);
    explorer
        .shows("new")
        .lacks(".git/")
        .keys(".")
        .shows("▸ .git/")
        .keys(".[")
        .shows("Files · initial")
        .lacks("new");
    explorer.keys("]\tgh").shows("▸ d/").lacks("new");
}

#[test]
fn colour_codes_are_colours_or_raw_and_other_controls_are_text() {
    let mut explorer = Explorer::after_run(160, 30);
    explorer.shows("? 1> two‹ESC›[2J").shows("  1> one");
    assert!(
        explorer
            .buffer()
            .content
            .iter()
            .any(|cell| cell.fg == Color::Indexed(1))
    );
    explorer.keys("v").shows("‹ESC›[31mtwo");
    explorer.state.has_colour = false;
    assert!(
        explorer
            .buffer()
            .content
            .iter()
            .all(|cell| cell.fg == Color::Reset)
    );
}

#[test]
fn search_scrolling_and_the_mouse_move_through_a_pane() {
    let mut explorer = Explorer::after_run(120, 30);
    explorer
        .keys("nnn\ng")
        .lacks("took 12 s\"")
        .lacks("401 took")
        .keys("/12 S\x08s\n")
        .shows("401 took 12 s");
    explorer.mouse(MouseEventKind::ScrollDown, 100, 20);
    explorer.keys("G").shows("801 took").keys("\x1b\x1b");
    explorer.mouse(MouseEventKind::Down(MouseButton::Left), 8, 6);
    explorer.shows("Known failure: the ref is optional");
}

#[test]
fn the_selection_goes_to_the_editor_the_shell_and_the_clipboard() {
    let mut explorer = Explorer::after_run(120, 30);
    explorer.keys("jy[snne");
    let [
        Effect::Copy(command),
        Effect::Shell { steps: 1, .. },
        Effect::Edit { at, .. },
    ] = &explorer.effects[..]
    else {
        panic!("{:?}", explorer.effects)
    };
    assert_eq!(
        command,
        "casebook run 002-list-by-name --cases '/my cases' --bin /bin/tool"
    );
    assert_eq!(*at, Location::line_of("expected/stdout", 1));
}

#[test]
fn keys_on_a_case_do_the_same_before_it_has_been_read() {
    for key in ["y", "e", "s", "r", "R", "w"] {
        let (mut read, mut unread) = (Explorer::new(120, 30), Explorer::new(120, 30));
        unread
            .state
            .list
            .entries
            .iter_mut()
            .for_each(|entry| entry.reading = None);
        assert_eq!(read.keys(key).effects.len(), 1, "{key}");
        assert_eq!(unread.keys(key).effects, read.effects, "{key}");
    }
}

fn written(explorer: &Explorer) -> String {
    let Some(Effect::Write { change, .. }) = explorer.effects.last() else {
        panic!("{:?}", explorer.effects)
    };
    String::from_utf8(change.edits[0].after.as_ref().unwrap().to_vec()).unwrap()
}

#[test]
fn edits_are_previewed_before_they_are_written() {
    let mut explorer = Explorer::after_run(120, 30);
    explorer.keys("nnna").shows(r"+ took \d+ s").keys("\x1b");
    assert_eq!(explorer.effects, []);
    assert_eq!(written(explorer.keys("a\n")), r"took \d+ s");

    explorer
        .keys("p\x08\x08(")
        .shows("never closed")
        .keys("\n")
        .shows("pattern: ")
        .keys("s|ms)")
        .shows("It matches what step 1 printed");
    assert_eq!(written(explorer.keys("\n\n")), r"took \d+ (s|ms)");
    assert_eq!(
        written(explorer.keys("\x1bg\t\tG+\n")),
        "one\n(?m)^\\x{1B}\\[31mtwo\\x{1B}\\[0m\\x{1B}\\[2J 日本$\n"
    );
}

#[test]
fn bundled_and_recorded_cases_are_read_only() {
    let mut explorer = Explorer::after_run(200, 30);
    explorer.state.origin.folder = None;
    explorer
        .keys("nnna")
        .shows("casebook export DIR")
        .keys("e")
        .shows("casebook export DIR");
    explorer.state.list.entries[2].verdicts[0].is_recorded = true;
    explorer.keys("a").shows("A record is read-only");
    assert_eq!(explorer.effects, []);
}

#[test]
fn without_a_binary_the_first_run_asks_for_one() {
    let mut explorer = Explorer::new(100, 30);
    let binary = explorer.state.binaries.remove(0);
    explorer
        .shows("no binary")
        .keys("r")
        .shows("git-a2a@2.0.0")
        .keys("\n");
    assert_eq!(
        explorer.effects,
        [Effect::Resolve(BinaryRequest::Release("2.0.0".into()))]
    );
    explorer.send(Message::Resolved(Ok(binary)));
    assert_eq!(explorer.last_run(), ["001"]);
}

#[test]
fn the_key_reference_is_the_key_table() {
    let table = |(title, bindings): &(&str, &[super::keys::Binding])| {
        let rows: String = bindings
            .iter()
            .map(|binding| {
                format!(
                    "| `{}` | {} |\n",
                    binding.label.replace(", ", "`, `"),
                    binding.help
                )
            })
            .collect();
        format!("\n## {title}\n\n| Key | Does |\n|---|---|\n{rows}")
    };
    let tables: String = GROUPS.iter().map(table).collect();
    assert!(
        include_str!("../../docs/keys.md")
            .replace('\r', "")
            .ends_with(&tables),
        "docs/keys.md should end with:\n{tables}"
    );
}

#[test]
fn every_small_size_draws() {
    for keys in ["", "nnnn", "?", "nnna", "nnnp", "/x"] {
        let mut explorer = Explorer::after_run(120, 30);
        explorer.keys(keys);
        for (width, height) in [1, 2, 3, 5, 9, 79, 80, 120]
            .into_iter()
            .flat_map(|width| [1, 2, 3, 4, 9, 16].map(|height| (width, height)))
        {
            explorer.send(Message::Resize(width, height));
            assert_eq!(explorer.buffer().area.area(), u32::from(width * height));
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn random_keys_clicks_and_sizes_put_no_control_character_on_screen(
        turns in prop::collection::vec(("[jkhlgGnNrRfxFzWv.bsea+puy?/w \\[\\]\n\t\x1b]{1,4}", prop::option::weighted(0.3, (1u16..160, 1u16..50)), 0u16..160, 0u16..50), 1..25),
    ) {
        let mut explorer = Explorer::after_run(120, 30);
        for (keys, size, column, row) in turns {
            size.into_iter().for_each(|(width, height)| explorer.send(Message::Resize(width, height)));
            explorer.keys(&keys).mouse([MouseEventKind::Down(MouseButton::Left), MouseEventKind::ScrollDown, MouseEventKind::Moved][usize::from(row % 3)], column, row);
            prop_assert!(explorer.buffer().content.iter().all(|cell| !cell.symbol().contains(char::is_control)));
        }
    }
}

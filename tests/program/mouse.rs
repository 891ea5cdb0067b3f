//! Releasing the mouse, so that the terminal can select text.

use crate::support::Project;
use crate::terminal::Terminal;

#[test]
fn a_released_mouse_stays_released_across_the_editor_the_shell_and_ctrl_z() {
    let project = Project::new();
    project.case("001-any", &["true"], &[]);
    project.script("editor", "echo editing; read _");
    let script = r#"set -m; EDITOR=./editor SHELL=/bin/sh PS1='ready> ' "$0"
        echo "suspended $?"; read _; fg"#;
    let mut terminal = Terminal::open(&project, script);
    terminal.sees("Not run yet").has_mouse(true);
    terminal
        .keys("m")
        .sees("mouse is released")
        .has_mouse(false);
    for (key, prompt, answer) in [
        ("e", "editing", ""),
        ("s", "ready> ", "exit"),
        ("\x1a", "suspended", ""),
    ] {
        terminal.keys(key).sees(prompt).enter(answer);
        terminal.sees("m take the mouse").has_mouse(false);
    }
    terminal
        .keys("m")
        .sees("clicks and scrolls")
        .has_mouse(true);
    terminal.open_editor().sees("editing").confirm();
    terminal.sees("Not run yet").has_mouse(true).quit().exits(0);
}

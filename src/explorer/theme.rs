//! Styles, from the terminal's own 16 colours.
//!
//! Yellow and white are left out, because they fade on light themes. So is bright black, which is
//! the background in Solarized Dark.

use ratatui::style::{Color, Modifier, Style};

pub const PLAIN: Style = Style::new();
/// Terminals disagree on dim text that is also bold or reversed, so those styles start from this.
const NOT_FAINT: Style = Style::new().remove_modifier(Modifier::DIM);
pub const STRONG: Style = NOT_FAINT.add_modifier(Modifier::BOLD);
pub const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
pub const GOOD: Style = Style::new().fg(Color::Green);
pub const BAD: Style = Style::new().fg(Color::Red);
pub const NOTABLE: Style = Style::new().fg(Color::Magenta);
pub const ACCENT: Style = Style::new().fg(Color::Blue);
pub const KEY: Style = ACCENT.add_modifier(Modifier::BOLD);
pub const UNCHECKED: Style = Style::new().add_modifier(Modifier::ITALIC);
pub const GONE: Style = FAINT.add_modifier(Modifier::CROSSED_OUT);
/// Plain, though drawn over a coloured or faint border.
pub const TITLE: Style = NOT_FAINT.fg(Color::Reset);
/// For text that stands for something that cannot be shown, such as a control character.
pub const STAND_IN: Style = Style::new().fg(Color::Cyan);
/// For words that stand for whatever a pattern allows there, such as `‹40 hex digits›`.
pub const PLACEHOLDER: Style = STAND_IN.add_modifier(Modifier::ITALIC);
/// For a word of ours before a text from a case, as in `never: `.
pub const LABEL: Style = ACCENT;

// What points at a place also has a shape, so that it shows without colour.
pub const MATCHED: Style = GOOD.add_modifier(Modifier::UNDERLINED);
pub const SELECTED: Style = NOT_FAINT
    .fg(Color::Blue)
    .bg(Color::Reset)
    .add_modifier(Modifier::REVERSED);

pub const fn good_or_bad(is_good: bool) -> Style {
    if is_good { GOOD } else { BAD }
}

/// A style that the binary asked for, without a colour that is the background in some theme.
pub fn legible(style: Style) -> Style {
    const BLACK: u8 = 0;
    const WHITE: u8 = 7;
    const BRIGHT_BLACK: u8 = 8;
    const BRIGHT_WHITE: u8 = 15;

    let uncoloured = Style { fg: None, ..style };
    match (style.fg, style.bg) {
        (Some(Color::Indexed(BRIGHT_BLACK)), None) => uncoloured.patch(FAINT),
        (Some(Color::Indexed(BLACK | WHITE | BRIGHT_WHITE)), None) => uncoloured,
        _ => style,
    }
}

//! Words for a class of characters and how often it repeats, such as `40 hex digits`.

use regex_syntax::hir::Hir;

use super::characters::{Characters, Members};
use super::harmless;
use crate::pattern::syntax::Bounds;
use crate::text::series;

pub const ANY_TEXT: &str = "any text";

/// What a class is called.
struct Noun {
    /// `a digit`
    one: String,
    /// `digits`, as it follows a number.
    many: String,
    /// `a word`, for as many as there may be.
    run: String,
}

/// The words are harmless text, without the marks around them.
pub(in crate::pattern) fn placeholder(class: &Hir, bounds: Bounds) -> String {
    let characters = Characters::of(class);
    if characters.is_empty() {
        return "no possible character".to_owned();
    }
    if let Some([only]) = characters.few(1).as_deref()
        && characters.members().names.is_empty()
    {
        let quoted = format!("\"{}\"", harmless(&only.to_string()));
        return match (bounds.min, bounds.max) {
            (1, Some(1)) => quoted,
            _ => format!("{quoted} {}", times(bounds)),
        };
    }
    let noun = Noun::of(&characters);
    match (bounds.min, bounds.max) {
        (1, Some(1)) => noun.one,
        (0, Some(1)) => format!("{}, or nothing", noun.one),
        (1, None) => noun.run,
        (0, None) if characters.is_free() => noun.run,
        (0, None) => format!("optional {}", noun.many.trim_start_matches("of ")),
        _ => format!("{} {}", amount(bounds), noun.many),
    }
}

/// How many: `3`, `2 to 5` or `1 or more`.
pub(super) fn amount(bounds: Bounds) -> String {
    match (bounds.min, bounds.max) {
        (0, None) => "any number of".to_owned(),
        (0, Some(max)) => format!("up to {max}"),
        (min, None) => format!("{min} or more"),
        (min, Some(max)) if min == max => min.to_string(),
        (min, Some(max)) if min + 1 == max => format!("{min} or {max}"),
        (min, Some(max)) => format!("{min} to {max}"),
    }
}

/// How often: `twice` or `2 to 5 times`.
pub(super) fn times(bounds: Bounds) -> String {
    match (bounds.min, bounds.max) {
        (0, Some(1)) => "at most once".to_owned(),
        (1, Some(1)) => "once".to_owned(),
        (1, None) => "once or more".to_owned(),
        (2, Some(2)) => "twice".to_owned(),
        _ => format!("{} times", amount(bounds)),
    }
}

impl Noun {
    fn new(one: &str, many: &str, run: &str) -> Self {
        Self {
            one: one.to_owned(),
            many: many.to_owned(),
            run: run.to_owned(),
        }
    }

    fn of(characters: &Characters) -> Self {
        if characters.is_word() {
            return Self::new("a letter or digit", "letters or digits", "a word");
        }
        if characters.is_all_but_ascii() {
            let many = "non-ASCII characters";
            return Self::new("a non-ASCII character", many, many);
        }
        if characters.is_negated() {
            return Self::without(&characters.excluded());
        }
        let members = characters.members();
        if members.names.is_empty() {
            return Self {
                one: format!("one of {}", members.signs),
                many: format!("of {}", members.signs),
                run: format!("some of {}", members.signs),
            };
        }
        Self {
            one: format!("a {}", singular(&members)),
            many: plural(&members),
            run: plural(&members),
        }
    }

    fn without(excluded: &Characters) -> Self {
        if excluded.is_empty() {
            return Self::new("any character", "characters", ANY_TEXT);
        }
        if excluded.is_word() {
            return Self::new("a sign or space", "signs or spaces", "signs or spaces");
        }
        let members = excluded.members();
        let article = if members.names.is_empty() { "" } else { "a " };
        Self {
            one: format!("any character but {article}{}", singular(&members)),
            many: format!("characters other than {}", plural(&members)),
            run: format!("text without {}", plural(&members)),
        }
    }
}

fn singular(members: &Members) -> String {
    either(members.names.iter().map(|name| name.one), &members.signs)
}

/// `letters, digits or . _`
pub(super) fn plural(members: &Members) -> String {
    either(members.names.iter().map(|name| name.many), &members.signs)
}

fn either<'a>(names: impl Iterator<Item = &'a str>, signs: &'a str) -> String {
    let mut words: Vec<&str> = names.collect();
    if !signs.is_empty() {
        words.push(signs);
    }
    series(&words, "or")
}

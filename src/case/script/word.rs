//! A word of a script, and the variables in it.

use std::cell::Cell;

use bstr::ByteSlice;

use crate::pattern;

/// However its variables turn out, it stays one word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Bare(String),
    /// It holds no variables, whatever it looks like.
    Quoted(String),
}

/// Gives a variable's value, which is empty if it is not set.
pub type Lookup<'a> = &'a dyn Fn(&str) -> String;

impl Word {
    pub fn expand(&self, lookup: Lookup<'_>) -> String {
        let mut text = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Bare(bare) => text += &expand(bare.as_bytes(), lookup).to_str_lossy(),
                Piece::Quoted(quoted) => text += quoted,
            }
        }
        text
    }

    /// `None` if it holds a variable.
    pub fn constant(&self) -> Option<String> {
        let has_variable = Cell::new(false);
        let text = self.expand(&|_| {
            has_variable.set(true);
            String::new()
        });
        (!has_variable.get()).then_some(text)
    }

    /// Without its quotes, and with its variables as they are written.
    pub fn written(&self) -> String {
        self.0.iter().map(Piece::text).collect()
    }

    /// What is left without these ends. They may be spread over several pieces.
    pub fn between(&self, prefix: &str, suffix: &str) -> Option<Self> {
        let written = self.written();
        let inner = written.strip_prefix(prefix)?.strip_suffix(suffix)?;
        let kept = prefix.len()..prefix.len() + inner.len();
        let mut pieces = Vec::new();
        let mut start = 0;
        for piece in &self.0 {
            let text = piece.text();
            let within = |offset: usize| offset.saturating_sub(start).min(text.len());
            let part = text[within(kept.start)..within(kept.end)].to_owned();
            pieces.push(match piece {
                Piece::Bare(_) => Piece::Bare(part),
                Piece::Quoted(_) => Piece::Quoted(part),
            });
            start += text.len();
        }
        Some(Self(pieces))
    }
}

impl Piece {
    fn text(&self) -> &str {
        match self {
            Self::Bare(text) | Self::Quoted(text) => text,
        }
    }
}

/// Replaces `$NAME` and `${NAME}` by Go's rules. `${NAME@R}` gives a pattern for the value.
pub fn expand(text: &[u8], lookup: Lookup<'_>) -> Vec<u8> {
    let mut expanded = Vec::with_capacity(text.len());
    // Without this, each `${` of a long text with no `}` would search all the rest.
    let tail_without_brace = text.len() - text.rfind_byte(b'}').map_or(0, |at| at + 1);
    let mut rest = text;
    while let Some((before, after)) = rest.split_once_str("$") {
        expanded.extend(before);
        let (name, length) = name_at_start(after, after.len() > tail_without_brace);
        let name = name.to_str_lossy();
        match name.strip_suffix("@R") {
            Some(name) => expanded.extend(pattern::quote(lookup(name)).bytes()),
            None if !name.is_empty() => expanded.extend(lookup(&name).bytes()),
            None if length == 0 => expanded.push(b'$'),
            // Go drops `${}`, and a `${` that is never closed.
            None => {}
        }
        rest = &after[length..];
    }
    expanded.extend(rest);
    expanded
}

/// The name that follows a `$`, and how many bytes it takes with its braces.
fn name_at_start(text: &[u8], has_closing_brace: bool) -> (&[u8], usize) {
    match text.first() {
        Some(b'{') if !has_closing_brace => (b"", 1),
        Some(b'{') => {
            let end = text.find_byte(b'}').unwrap_or(1);
            (&text[1..end], end + 1)
        }
        Some(first) if b"*#$@!?-".contains(first) || first.is_ascii_digit() => (&text[..1], 1),
        _ => {
            let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
            let length = text.iter().take_while(is_in_name).count();
            (&text[..length], length)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_are_found_by_the_rules_of_go() {
        for (text, wanted) in [
            ("$A_1.$B", "<A_1>.<B>"),
            ("${A}b${/}", "<A>b</>"),
            ("$12 $$ $?x", "<1>2 <$> <?>x"),
            ("a$ $/ end$", "a$ $/ end$"),
            ("${} ${open", " open"),
            ("${a.b@R}", r"<a\.b>"),
        ] {
            let expanded = expand(text.as_bytes(), &|name| format!("<{name}>"));
            assert_eq!(expanded.as_bstr(), wanted);
        }
    }

    #[test]
    fn ends_come_off_across_pieces_and_quotes_still_protect() {
        let word = Word(vec![
            Piece::Bare("[ex".into()),
            Piece::Quoted("ec:$A".into()),
            Piece::Bare("$B]".into()),
        ]);
        let inner = word.between("[exec:", "]").unwrap();
        assert_eq!(inner.expand(&|_| "b".into()), "$Ab");
        assert_eq!(inner.constant(), None);
        assert_eq!(word.between("(", ""), None);
    }
}

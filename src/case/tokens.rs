//! The placeholders that a case writes for what is only known once it runs.

use std::borrow::Cow;
use std::path::Path;

use crate::pattern;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    GitUrl,
    GitCommit,
    Root,
    CorpusRoot,
}

impl Token {
    /// The URL comes first because its value holds the root's.
    pub const ALL: [Self; 4] = [Self::GitUrl, Self::GitCommit, Self::Root, Self::CorpusRoot];
    pub const GIT: [Self; 2] = [Self::GitUrl, Self::GitCommit];

    pub fn text(self) -> &'static str {
        match self {
            Self::GitUrl => "{{GIT_URL}}",
            Self::GitCommit => "{{GIT_COMMIT}}",
            Self::Root => "<ROOT>",
            Self::CorpusRoot => "<CORPUS_ROOT>",
        }
    }
}

/// The tokens' values in one run of one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tokens {
    pub root: String,
    pub corpus_root: String,
    pub git_url: Option<String>,
    pub git_commit: Option<String>,
}

impl Tokens {
    /// Values of the usual form, for checking a pattern before any run.
    pub fn samples(with_fixture: bool) -> Self {
        Self {
            root: "/root".to_owned(),
            corpus_root: "/corpus".to_owned(),
            git_url: with_fixture.then(|| "file:///url".to_owned()),
            git_commit: with_fixture.then(|| "commit".to_owned()),
        }
    }

    /// `None` for a Git token in a case that has no fixture.
    pub fn value(&self, token: Token) -> Option<&str> {
        match token {
            Token::GitUrl => self.git_url.as_deref(),
            Token::GitCommit => self.git_commit.as_deref(),
            Token::Root => Some(&self.root),
            Token::CorpusRoot => Some(&self.corpus_root),
        }
    }

    /// The value of `TMPDIR`, in the formats that keep it beside the working directory.
    pub fn temp(&self) -> String {
        if self.root.is_empty() {
            return String::new();
        }
        let temp = Path::new(&self.root).with_file_name("tmp");
        temp.to_string_lossy().into_owned()
    }

    /// The tokens that have a value.
    pub fn values(&self) -> impl Iterator<Item = (Token, &str)> {
        Token::ALL
            .into_iter()
            .filter_map(|token| Some((token, self.value(token)?)))
    }

    pub fn fill<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        self.replace(text, str::to_owned)
    }

    pub fn fill_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.fill(text.as_bytes())).into_owned()
    }

    /// Each value is quoted, so that it matches only itself.
    pub fn fill_pattern(&self, source: &str) -> String {
        let filled = self.replace(source.as_bytes(), |value| pattern::quote(value));
        String::from_utf8_lossy(&filled).into_owned()
    }

    /// One pass, so that a value is never taken for a token.
    fn replace<'a>(&self, text: &'a [u8], escape: fn(&str) -> String) -> Cow<'a, [u8]> {
        let mut filled = Vec::new();
        let mut copied = 0;
        for at in memchr::memchr2_iter(b'<', b'{', text) {
            let starts_here = |token: Token| text[at..].starts_with(token.text().as_bytes());
            if let Some((token, value)) = self.values().find(|(token, _)| starts_here(*token)) {
                filled.extend(&text[copied..at]);
                filled.extend(escape(value).bytes());
                copied = at + token.text().len();
            }
        }
        if copied == 0 {
            return Cow::Borrowed(text);
        }
        filled.extend(&text[copied..]);
        Cow::Owned(filled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_taken_for_a_token() {
        let tokens = Tokens {
            root: "/a.b/<CORPUS_ROOT>".into(),
            corpus_root: "/c".into(),
            ..Tokens::default()
        };
        assert_eq!(
            tokens.fill_text("<<ROOT> {{GIT_URL}}"),
            "</a.b/<CORPUS_ROOT> {{GIT_URL}}"
        );
        assert_eq!(tokens.fill_pattern("^<ROOT>"), r"^/a\.b/<CORPUS_ROOT>");
    }
}

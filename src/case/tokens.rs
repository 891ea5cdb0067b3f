//! The placeholders that a case writes for what is only known once it runs.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

    /// The tokens that have a value.
    pub fn values(&self) -> impl Iterator<Item = (Token, &str)> {
        let values = [
            self.git_url.as_ref(),
            self.git_commit.as_ref(),
            Some(&self.root),
            Some(&self.corpus_root),
        ];
        Token::ALL
            .into_iter()
            .zip(values)
            .filter_map(|(token, value)| Some((token, value?.as_str())))
    }

    pub fn fill<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        self.replace(text, str::to_owned)
    }

    pub fn fill_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.fill(text.as_bytes())).into_owned()
    }

    pub fn fill_pattern(&self, source: &str) -> String {
        String::from_utf8_lossy(&self.replace(source.as_bytes(), |value| pattern::quote(value)))
            .into_owned()
    }

    /// One pass, so that a value is never taken for a token.
    fn replace<'a>(&self, text: &'a [u8], written: fn(&str) -> String) -> Cow<'a, [u8]> {
        let mut filled = Vec::new();
        let mut copied = 0;
        for at in memchr::memchr2_iter(b'<', b'{', text) {
            if let Some((token, value)) = self
                .values()
                .find(|(token, _)| text[at..].starts_with(token.text().as_bytes()))
            {
                filled.extend(&text[copied..at]);
                filled.extend(written(value).bytes());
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

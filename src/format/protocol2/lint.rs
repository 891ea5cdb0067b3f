//! Mistakes and weak spots that can be seen in a case without running it.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::layout::file;
use crate::case::{Case, Location, Rule, Token, Tokens};
use crate::disk::{TreePath, is_junk_file};
use crate::format::{Finding, FindingKind, TextFile};
use crate::pattern::{self, Syntax};
use crate::text::{is_binary, line_number, nearest};

const MOST_STRAY_TOKENS_PER_FILE: usize = 10;

static TOKEN_LIKE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\{\{ *\w+ *\}\}|<\w+>").expect("a valid pattern"));

pub fn lint(case: &Case) -> Vec<Finding> {
    let mut findings = Vec::new();
    for expectation in &case.expectations {
        let rule = &expectation.rule;
        if let Some(kind) = check_rule(case, rule).or_else(|| find_contradiction(case, rule)) {
            findings.push(kind.at(expectation.at().clone()));
        }
    }
    for (path, node) in case.files.iter() {
        if let Some(content) = node.content() {
            findings.extend(stray_tokens(case, path, content));
        }
    }
    for (path, _) in case.files.iter() {
        if let Some(kind) = check_top_level_name(path) {
            findings.push(kind.at(Location::of(path)));
        }
    }
    findings
}

fn check_rule(case: &Case, rule: &Rule) -> Option<FindingKind> {
    match rule {
        Rule::Output {
            pattern, negated, ..
        } => check_output_pattern(pattern, *negated),
        Rule::FileMatches { pattern, .. } => {
            let tokens = Tokens::samples(case.fixture.is_some());
            check_pattern(&tokens.fill_pattern(pattern), false)
        }
        Rule::FileEquals { content, .. } => check_exact_file(case, content),
        Rule::Absent { path } => check_absent_path(path),
        Rule::ExitCode { .. } | Rule::FileExists { .. } => None,
    }
}

fn check_output_pattern(source: &str, negated: bool) -> Option<FindingKind> {
    if let Some(token) = find_token(source.replace('\\', "").as_bytes(), &Token::GIT) {
        return Some(FindingKind::TokenNotReplaced {
            token,
            cannot_fail: negated,
        });
    }
    if let Some(kind) = check_pattern(source, negated) {
        return Some(kind);
    }
    (negated && source.starts_with(' ')).then_some(FindingKind::SpaceAfterNegation)
}

fn check_pattern(source: &str, negated: bool) -> Option<FindingKind> {
    let syntax = Syntax::parse(source).ok()?;
    if syntax.matches_every_text() {
        Some(FindingKind::MatchesAnything { negated })
    } else if syntax.matches_no_text() {
        Some(FindingKind::MatchesNothing { negated })
    } else if source.ends_with('$') && syntax.spans_one_unended_line() {
        // Someone who means the whole text writes `\z`, so only `$` is taken for a slip.
        Some(FindingKind::WantsMultiLine)
    } else {
        None
    }
}

fn check_exact_file(case: &Case, content: &[u8]) -> Option<FindingKind> {
    let token = find_token(content, &Token::ALL)?;
    // Tokens are not replaced in the fixture's commit, so a copy of its file rightly holds them.
    let mut fixture_files = case.fixture.iter().flat_map(|fixture| fixture.files.iter());
    let is_from_fixture =
        fixture_files.any(|(_, node)| node.content().is_some_and(|own| **own == *content));
    if is_binary(content) || is_from_fixture {
        return None;
    }
    Some(FindingKind::TokenNotReplaced {
        token,
        cannot_fail: false,
    })
}

fn check_absent_path(path: &TreePath) -> Option<FindingKind> {
    let text = path.as_str().unwrap_or_default();
    if let Some(token) = find_token(path.as_bytes(), &Token::ALL) {
        Some(FindingKind::TokenNotReplaced {
            token,
            cannot_fail: true,
        })
    } else if text.contains(['*', '?']) || text.starts_with('!') || text.contains(" #") {
        Some(FindingKind::AbsentIsLiteral)
    } else if path.is_root() {
        Some(FindingKind::RootIsNeverAbsent)
    } else {
        None
    }
}

fn find_token(text: &[u8], tokens: &[Token]) -> Option<&'static str> {
    tokens
        .iter()
        .map(|token| token.text())
        .find(|token| text.contains_str(token))
}

fn find_contradiction(case: &Case, rule: &Rule) -> Option<FindingKind> {
    let other = case
        .expectations
        .iter()
        .find(|other| contradicts(rule, &other.rule))?;
    Some(FindingKind::Contradicts(other.at().clone()))
}

fn contradicts(rule: &Rule, other: &Rule) -> bool {
    match (rule, other) {
        (Rule::Absent { path }, _) => {
            let is_inside = |wanted: &TreePath| wanted.is_at_or_below(path);
            !other.is_absence() && other.path().is_some_and(is_inside)
        }
        (Rule::Output { negated: true, .. }, Rule::Output { negated: false, .. }) => {
            rule.stream() == other.stream() && rule.pattern() == other.pattern()
        }
        (Rule::FileMatches { pattern, .. }, Rule::FileEquals { content, .. }) => {
            rule.path() == other.path()
                && find_token(pattern.as_bytes(), &Token::ALL).is_none()
                && Syntax::parse(pattern).is_ok()
                && pattern::find(pattern, content).is_none()
        }
        _ => false,
    }
}

/// What looks like a token but will not be replaced, in a file where tokens are.
fn stray_tokens(case: &Case, path: &TreePath, content: &[u8]) -> Vec<Finding> {
    let text = if path.is_one_of(&[file::COMMAND, file::ENV, file::FILE_PATTERNS]) {
        TextFile::decode(content).unwrap_or_default().text
    } else if path.below(file::MANIFEST).is_some() && !is_binary(content) {
        content.to_vec()
    } else {
        return Vec::new();
    };
    let findings = TOKEN_LIKE.find_iter(&text).filter_map(|found| {
        let kind = check_token(case, &found.as_bytes().to_str_lossy())?;
        Some(kind.at(Location::line_of(path, line_number(&text, found.start()))))
    });
    findings.take(MOST_STRAY_TOKENS_PER_FILE).collect()
}

fn check_token(case: &Case, text: &str) -> Option<FindingKind> {
    if let Some(token) = Token::ALL.into_iter().find(|token| token.text() == text) {
        let lacks_value = Token::GIT.contains(&token) && case.fixture.is_none();
        return lacks_value.then_some(FindingKind::TokenNeedsFixture(token.text()));
    }
    let tokens = Token::ALL.map(Token::text);
    let bare = |token: &str| token.trim_matches(['<', '>', '{', '}', ' ']).to_owned();
    let same_name = tokens.into_iter().find(|token| bare(token) == bare(text));
    let likely = same_name.or_else(|| nearest(text, tokens));
    // Markup and templates use the same brackets, so any one sign is not enough.
    let signs = [
        likely.is_some(),
        text.starts_with('{'),
        !text.contains(char::is_lowercase),
    ];
    let is_meant_as_token = signs.into_iter().filter(|sign| *sign).count() >= 2;
    is_meant_as_token.then(|| FindingKind::UnknownToken {
        text: text.to_owned(),
        likely,
    })
}

/// Finds a name beside `command` that comes close to one that would count.
fn check_top_level_name(path: &TreePath) -> Option<FindingKind> {
    let name = path.as_str()?;
    if name.contains('/') || is_junk_file(name) || file::TOP_LEVEL.contains(&name) {
        return None;
    }
    let in_expected = format!("{}/{name}", file::EXPECTED);
    let likely = if file::EXPECTATIONS.contains(&in_expected.as_str()) {
        in_expected
    } else {
        nearest(name, file::TOP_LEVEL)?.to_owned()
    };
    Some(FindingKind::Misplaced { likely })
}

//! Mistakes and weak spots that can be seen in a case without running it.

use std::collections::HashMap;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::layout::file;
use super::pasted;
use crate::case::{Case, Expectation, Location, Rule, Stream, Token, Tokens};
use crate::disk::{Node, TreePath, is_junk_file};
use crate::format::{Finding, FindingKind, TextFile};
use crate::pattern::{self, Syntax};
use crate::text::{is_binary, line_number, nearest};

const MOST_STRAY_TOKENS_PER_FILE: usize = 10;

static TOKEN_LIKE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\{\{ *\w+ *\}\}|<\w+>").expect("a valid pattern"));

pub fn lint(case: &Case) -> Vec<Finding> {
    let mut findings = Vec::new();
    let required = Required::by(case);
    for expectation in &case.expectations {
        let rule = &expectation.rule;
        if let Some(kind) = check_rule(case, rule).or_else(|| required.contradiction(rule)) {
            findings.push(kind.at(expectation.at().clone()));
        }
    }
    for (path, node) in case.files.iter() {
        if let Some(content) = node.content() {
            findings.extend(stray_tokens(case, path, content));
        }
    }
    for (path, _) in case.files.iter() {
        if let Some(kind) = check_top_level_name(case, path) {
            findings.push(kind.at(Location::of(path)));
        }
    }
    for name in [file::STDOUT, file::STDERR, file::ABSENT] {
        if lists_nothing(case, name) {
            let is_for_patterns = name != file::ABSENT;
            findings.push(FindingKind::NothingListed { is_for_patterns }.at(Location::of(name)));
        }
    }
    findings
}

fn lists_nothing(case: &Case, name: &str) -> bool {
    let Some(content) = case.files.at(name).and_then(Node::content) else {
        return false;
    };
    TextFile::decode(content).is_ok_and(|file| file.entries().next().is_none())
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
        // Protocol 2 has none of these.
        Rule::Prints { .. } | Rule::Succeeds { .. } | Rule::Asserts(_) => None,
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
        pasted::find(source).map(FindingKind::LooksPasted)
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
        Some(FindingKind::TokenInAbsent(token))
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

/// What a case requires to be there, indexed so that no rule is compared with every other.
#[derive(Default)]
struct Required<'a> {
    /// The first expectation that needs each path to exist, be it a file or a folder on the way.
    paths: HashMap<TreePath, &'a Expectation>,
    patterns: HashMap<(Stream, &'a str), &'a Expectation>,
    exact_files: HashMap<&'a TreePath, &'a Expectation>,
}

impl<'a> Required<'a> {
    fn by(case: &'a Case) -> Self {
        let mut required = Self::default();
        // In reverse, so that the first expectation is the one that stays.
        for expectation in case.expectations.iter().rev() {
            let rule = &expectation.rule;
            if rule.is_absence() || rule.is_negated() {
                continue;
            }
            if let Some(path) = rule.path() {
                for needed in path.ancestors().chain([path.clone()]) {
                    required.paths.insert(needed, expectation);
                }
            }
            match rule {
                Rule::Output {
                    stream, pattern, ..
                } => {
                    required.patterns.insert((*stream, pattern), expectation);
                }
                Rule::FileEquals { path, .. } => {
                    required.exact_files.insert(path, expectation);
                }
                _ => {}
            }
        }
        required
    }

    fn contradiction(&self, rule: &'a Rule) -> Option<FindingKind> {
        let other = match rule {
            Rule::Absent { path } => self.paths.get(path),
            Rule::Output {
                stream,
                pattern,
                negated: true,
            } => self.patterns.get(&(*stream, pattern)),
            Rule::FileMatches { path, pattern } => {
                let exact = self.exact_files.get(path);
                exact.filter(|exact| rules_out(&exact.rule, pattern))
            }
            _ => None,
        };
        Some(FindingKind::Contradicts(other?.at().clone()))
    }
}

/// Whether an exact file is known not to match the pattern.
fn rules_out(exact: &Rule, source: &str) -> bool {
    let Rule::FileEquals { content, .. } = exact else {
        return false;
    };
    find_token(source.as_bytes(), &Token::ALL).is_none()
        && Syntax::parse(source).is_ok()
        && pattern::find(source, content).is_none()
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

/// Finds a name beside `command` that is no part of the case.
fn check_top_level_name(case: &Case, path: &TreePath) -> Option<FindingKind> {
    let name = path.as_str()?;
    if name.contains('/') || is_junk_file(name) || file::TOP_LEVEL.contains(&name) {
        return None;
    }
    let in_expected = format!("{}/{name}", file::EXPECTED);
    if file::EXPECTATIONS.contains(&in_expected.as_str()) {
        return Some(FindingKind::Misplaced {
            likely: in_expected,
        });
    }
    if let Some(likely) = nearest(name, file::TOP_LEVEL) {
        let likely = likely.to_owned();
        return Some(FindingKind::Misplaced { likely });
    }
    let stem = name.split('.').next().unwrap_or(name).to_lowercase();
    match stem.as_str() {
        "readme" => None,
        _ if is_reached_through_corpus_root(case, name) => None,
        "stdin" | "input" => Some(FindingKind::NoStdin),
        _ => Some(FindingKind::UnknownFile),
    }
}

fn is_reached_through_corpus_root(case: &Case, name: &str) -> bool {
    let path = format!("{}/{name}", case.name);
    let arguments = case.steps.iter().flat_map(|step| step.arguments());
    let values = case.env.iter().map(|variable| &variable.value);
    arguments.chain(values).any(|text| text.contains(&path))
}

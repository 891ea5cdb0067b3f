//! Mistakes and weak spots that can be seen in a case without running it.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Finding, Issue, portability};
use crate::case::{Case, ControlText, Expectation, Location, Rule, Token, Tokens, file, is_litter};
use crate::pattern::{self, Syntax};
use crate::text::{is_binary, line_number, nearest};

static TOKEN_LIKE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\{\{ *\w+ *\}\}|<\w+>").expect("a valid pattern"));

/// In the order of file and line.
pub fn lint(case: &Case) -> Vec<Finding> {
    let mut findings: Vec<Finding> = case.problems.iter().map(Finding::from).collect();
    findings.extend(case.remarks.iter().map(|remark| Finding {
        at: remark.at.clone(),
        issue: Issue::Odd(remark.oddity.clone()),
    }));
    for expectation in &case.expectations {
        let issue = alone(case, &expectation.rule).or_else(|| contradiction(case, expectation));
        findings.extend(issue.map(|issue| Finding {
            at: expectation.at.clone(),
            issue,
        }));
    }
    findings.extend(stray_tokens(case));
    findings.extend(misplaced(case));
    findings.extend(portability::case_findings(case));
    findings.sort_by(|one, other| one.at.cmp(&other.at));
    findings
}

fn token_in(text: &[u8], tokens: &[Token]) -> Option<&'static str> {
    tokens
        .iter()
        .map(|token| token.text())
        .find(|token| memchr::memmem::find(text, token.as_bytes()).is_some())
}

fn alone(case: &Case, rule: &Rule) -> Option<Issue> {
    match rule {
        Rule::Output {
            pattern, negated, ..
        } => {
            let token = token_in(pattern.replace('\\', "").as_bytes(), &Token::GIT).map(|token| {
                Issue::TokenNotReplaced {
                    token,
                    cannot_fail: *negated,
                }
            });
            token
                .or_else(|| of_pattern(pattern, *negated))
                .or((*negated && pattern.starts_with(' ')).then_some(Issue::SpaceAfterNegation))
        }
        Rule::FileMatches { pattern, .. } => of_pattern(
            &Tokens::samples(case.fixture.is_some()).fill_pattern(pattern),
            false,
        ),
        Rule::FileEquals { content, .. } => token_in(content, &Token::ALL)
            .filter(|_| !is_binary(content) && !supplies(case, content))
            .map(|token| Issue::TokenNotReplaced {
                token,
                cannot_fail: false,
            }),
        Rule::Absent { path } => {
            let text = path.as_str().unwrap_or_default();
            let token =
                token_in(path.as_bytes(), &Token::ALL).map(|token| Issue::TokenNotReplaced {
                    token,
                    cannot_fail: true,
                });
            let is_literal =
                text.contains(['*', '?']) || text.starts_with('!') || text.contains(" #");
            token
                .or(is_literal.then_some(Issue::AbsentIsLiteral))
                .or(text.is_empty().then_some(Issue::RootIsNeverAbsent))
        }
        Rule::ExitCode { .. } | Rule::FileExists { .. } => None,
    }
}

/// Committed content keeps its tokens, so a file may rightly be expected to.
fn supplies(case: &Case, content: &[u8]) -> bool {
    case.fixture
        .iter()
        .flat_map(|fixture| fixture.files.iter())
        .any(|(_, node)| node.content().is_some_and(|own| **own == *content))
}

fn of_pattern(source: &str, negated: bool) -> Option<Issue> {
    let syntax = Syntax::parse(source).ok()?;
    if syntax.matches_every_text() {
        Some(Issue::MatchesAnything { negated })
    } else if syntax.matches_no_text() {
        Some(Issue::MatchesNothing { negated })
    } else {
        // `\A` and `\z` say that the whole text is meant.
        (source.ends_with('$') && syntax.spans_one_unended_line()).then_some(Issue::WantsMultiLine)
    }
}

fn contradiction(case: &Case, expectation: &Expectation) -> Option<Issue> {
    let clashes = |other: &&Expectation| match (&expectation.rule, &other.rule) {
        (Rule::Absent { .. }, Rule::Absent { .. }) => false,
        (Rule::Absent { path }, other) => other
            .path()
            .is_some_and(|wanted| wanted.is_at_or_below(path)),
        (
            Rule::Output {
                stream,
                pattern,
                negated: true,
            },
            Rule::Output {
                stream: own,
                pattern: wanted,
                negated: false,
            },
        ) => stream == own && pattern == wanted,
        (Rule::FileMatches { path, pattern }, Rule::FileEquals { path: own, content }) => {
            path == own
                && token_in(pattern.as_bytes(), &Token::ALL).is_none()
                && Syntax::parse(pattern).is_ok()
                && pattern::find(pattern, content).is_none()
        }
        _ => false,
    };
    case.expectations
        .iter()
        .find(clashes)
        .map(|other| Issue::Contradicts(other.at.clone()))
}

/// In the places where tokens are replaced.
fn stray_tokens(case: &Case) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (path, node) in case.files.iter() {
        let in_manifest = path.below(file::MANIFEST).is_some();
        let is_control = [file::COMMAND, file::ENV, file::FILE_PATTERNS]
            .iter()
            .any(|name| name.as_bytes() == path.as_bytes());
        let text = match node.content() {
            Some(content) if in_manifest && !is_binary(content) => content.to_vec(),
            Some(content) if is_control => ControlText::decode(content).unwrap_or_default().text,
            _ => continue,
        };
        let stray = TOKEN_LIKE.find_iter(&text).filter_map(|found| {
            Some((
                found.start(),
                stray_token(case, &String::from_utf8_lossy(found.as_bytes()))?,
            ))
        });
        findings.extend(stray.take(10).map(|(offset, issue)| Finding {
            at: Location {
                file: path.clone(),
                line: Some(line_number(&text, offset)),
            },
            issue,
        }));
    }
    findings
}

fn stray_token(case: &Case, text: &str) -> Option<Issue> {
    if let Some(token) = Token::ALL.into_iter().find(|token| token.text() == text) {
        return (Token::GIT.contains(&token) && case.fixture.is_none())
            .then_some(Issue::TokenNeedsFixture(token.text()));
    }
    // Markup and templates use the same brackets, but seldom with capitals.
    let bare = |token: &str| token.trim_matches(['<', '>', '{', '}', ' ']).to_owned();
    let same_name = Token::ALL
        .map(Token::text)
        .into_iter()
        .find(|token| bare(token) == bare(text));
    let likely = same_name.or_else(|| nearest(text, Token::ALL.map(Token::text)));
    let is_capitals = !text.contains(char::is_lowercase);
    ((is_capitals && (likely.is_some() || text.starts_with('{')))
        || (likely.is_some() && text.starts_with('{')))
    .then(|| Issue::UnknownToken {
        text: text.to_owned(),
        likely,
    })
}

/// Names beside `command` that come close to one that would count.
fn misplaced(case: &Case) -> impl Iterator<Item = Finding> {
    case.files.iter().filter_map(|(path, _)| {
        let name = path.as_str().filter(|name| {
            !name.contains('/') && !is_litter(name) && !file::TOP_LEVEL.contains(name)
        })?;
        let belongs_below = file::EXPECTATIONS
            .into_iter()
            .find(|known| known.ends_with(&format!("/{name}")));
        let likely = belongs_below.or_else(|| nearest(name, file::TOP_LEVEL))?;
        Some(Finding {
            at: Location::of(path),
            issue: Issue::Misplaced {
                likely: likely.to_owned(),
            },
        })
    })
}

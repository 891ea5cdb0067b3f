//! Taking credentials out of what an installer says.
//!
//! An index may take a token as the user name, as the password, in the query or as a part of the
//! path, and the installers hide only some of those. So only what is known to be no secret stays.

use crate::git_a2a;

const HIDDEN: &str = "***";
const OPENING: [char; 4] = ['(', '\'', '"', '`'];
const CLOSING: [char; 7] = [')', '\'', '"', '`', ':', ',', '.'];

/// Python's errors about a URL that it cannot parse. They quote a piece of it, which is a piece of
/// the password if that has a sign such as `/` or `#`.
const PARSE_ERRORS: [&str; 4] = [
    "ValueError:",
    "InvalidURL:",
    "Failed to parse:",
    "nonnumeric port:",
];

pub fn without_credentials(said: &str) -> String {
    let ends = PARSE_ERRORS
        .iter()
        .filter_map(|error| Some(said.find(error)? + error.len()));
    match ends.min() {
        Some(end) => format!(
            "{} {}",
            without_secret_parts(&said[..end]),
            without_quotes(&said[end..])
        ),
        None => without_secret_parts(said),
    }
}

/// Keeps only the plain words before the first quote or piece of a URL.
fn without_quotes(said: &str) -> String {
    let is_plain = |word: &&str| word.chars().all(char::is_alphabetic);
    let words: Vec<&str> = said.split_whitespace().collect();
    let mut plain: Vec<&str> = words.iter().copied().take_while(is_plain).collect();
    if plain.len() < words.len() {
        plain.push(HIDDEN);
    }
    plain.join(" ")
}

fn without_secret_parts(said: &str) -> String {
    let mut words = said.split_whitespace().peekable();
    let mut shown: Vec<String> = Vec::new();
    while let Some(word) = words.next() {
        // A password may hold a space.
        let is_its_rest =
            |next: &&str| word.contains("://") && !next.contains("://") && next.contains('@');
        let word = [word, words.next_if(is_its_rest).unwrap_or_default()].concat();
        let from_start = word.trim_start_matches(OPENING);
        let bare = from_start.trim_end_matches(CLOSING);
        let opening = &word[..word.len() - from_start.len()];
        let closing = &from_start[bare.len()..];
        // pip also gives a path alone, after this.
        let is_path = shown.last().is_some_and(|last| last == "url:");
        let bare = match bare.split_once("://") {
            Some(("file", _)) => bare.to_owned(),
            Some((scheme, rest)) => format!("{scheme}://{}", address(rest)),
            None if is_path || lacks_only_a_scheme(bare) => address(bare),
            None => bare.to_owned(),
        };
        shown.push(format!("{opening}{bare}{closing}"));
    }
    shown.join(" ")
}

fn lacks_only_a_scheme(word: &str) -> bool {
    word.contains('@')
        || word.contains("/simple")
        || word.ends_with(&format!("/{}/", git_a2a::NAME))
}

/// What may be shown of a URL after its scheme.
fn address(address: &str) -> String {
    // A mistyped URL may have any sign in its password.
    let address = address.rsplit('@').next().unwrap_or(address);
    let address = address.split(['?', '#']).next().unwrap_or(address);
    let mut parts = address.split('/');
    let host = parts.next().filter(|host| is_host(host));
    let path = parts.map(|part| if is_public(part) { part } else { HIDDEN });
    let mut shown = vec![host.unwrap_or(HIDDEN)];
    shown.extend(path);
    shown.dedup_by(|one, previous| *one == HIDDEN && *previous == HIDDEN);
    shown.join("/")
}

/// An installer that cuts a URL at a `#` in its password leaves the start of that as the port.
fn is_host(host: &str) -> bool {
    let after_ipv6 = host.rsplit(']').next().unwrap_or(host);
    let (name, port) = after_ipv6.split_once(':').unwrap_or((after_ipv6, "0"));
    let is_plain = name
        .chars()
        .all(|c| c.is_alphanumeric() || ".-_".contains(c));
    is_plain && port.parse::<u16>().is_ok()
}

fn is_public(part: &str) -> bool {
    matches!(part, "" | "simple" | git_a2a::NAME) || part.ends_with(".whl")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_url_that_may_be_a_secret_stays() {
        for (said, shown) in [
            (
                "URL http://me:secret@host:81/simple/git-a2a/: 401",
                "URL http://host:81/simple/git-a2a/: 401",
            ),
            ("(https://secret@host)", "(https://host)"),
            ("`http://me:se/c@r#et@host/`", "`http://host/`"),
            ("http://me:sec ret@host/ is bad", "http://host/ is bad"),
            ("http://me:sec is bad", "http://*** is bad"),
            (
                "Location 'me:secret@host/simple' is",
                "Location 'host/simple' is",
            ),
            (
                "for url: HTTPS://host/secret/me/simple/",
                "for url: HTTPS://host/***/simple/",
            ),
            (
                "(http://[::1]:81/a.whl?sig=secret)",
                "(http://[::1]:81/a.whl)",
            ),
            (
                "with url: /secret/git-a2a/ (Caused",
                "with url: /***/git-a2a/ (Caused",
            ),
            (
                "'host/secret/git-a2a/' is ignored",
                "'host/***/git-a2a/' is ignored",
            ),
            ("htps://host/a?user=me@b&key=secret", "htps://***"),
            (
                "ValueError: Port is not 'secret'",
                "ValueError: Port is not ***",
            ),
            ("Failed to parse: me:secret", "Failed to parse: ***"),
            ("no folder /home/me/wheels", "no folder /home/me/wheels"),
        ] {
            assert_eq!(without_credentials(said), shown);
        }
    }
}

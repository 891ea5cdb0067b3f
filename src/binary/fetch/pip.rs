//! Reading why pip failed.
//!
//! Whatever went wrong with an index, pip only prints that no version matches. Its log says more.

use super::failure::{Cause, Failure, Tool, mentions};

const NO_MATCH: &str = "No matching distribution";

pub fn diagnose(log: &str, printed: &str, version: &str) -> Failure {
    let logged = log.lines().map(without_time);
    let lines: Vec<&str> = logged.chain(printed.lines()).map(str::trim).collect();
    let (cause, reason) = match lines.iter().find(|line| line.contains(NO_MATCH)) {
        Some(conclusion) => why_nothing_matches(&lines, conclusion, version),
        None => {
            let reason = fatal_error(&lines);
            (Cause::of_request(reason).unwrap_or(Cause::Other), reason)
        }
    };
    let reason = reason.trim_start_matches("ERROR: ");
    let reason = reason.trim_start_matches("WARNING: ");
    Failure::new(Tool::Pip, cause, reason.trim_end_matches(" - skipping"))
}

fn without_time(line: &str) -> &str {
    line.split_once(' ').map_or("", |(_time, rest)| rest)
}

/// After a traceback or a line of usage, the error comes last.
fn fatal_error<'a>(lines: &[&'a str]) -> &'a str {
    let is_error = |line: &&&str| line.starts_with("ERROR: ") && !line.ends_with("Exception:");
    let last = lines.iter().rfind(|line| !line.is_empty());
    lines.iter().find(is_error).or(last).unwrap_or(&"")
}

/// There may be several indexes, so what was learned of this very release comes first.
fn why_nothing_matches<'a>(
    lines: &[&'a str],
    conclusion: &'a str,
    version: &str,
) -> (Cause, &'a str) {
    let find = |signs: &[&str]| lines.iter().copied().find(|line| mentions(line, signs));
    if let Some(found) = skipped_file(lines, version) {
        return found;
    }
    let requests = lines
        .iter()
        .filter(|line| line.starts_with("Could not fetch URL"));
    let requests = requests.map(|line| (Cause::of_request(line).unwrap_or(Cause::Other), *line));
    // It is usual for one index of several not to have a package.
    let (not_found, failed): (Vec<_>, Vec<_>) =
        requests.partition(|(cause, _)| *cause == Cause::Status(404));
    if let Some(request) = failed.into_iter().next() {
        return request;
    }
    let latest = latest_offered(find(&["(from versions: "]).unwrap_or_default());
    if latest.is_empty() {
        if let Some(request) = not_found.into_iter().next() {
            return request;
        }
        if let Some(line) = find(&["is ignored", "is being ignored", "Skipping page"]) {
            return (Cause::Other, line);
        }
    }
    match find(&["Ignoring indexes"]) {
        Some(_) => (Cause::IndexTurnedOff, conclusion),
        None => (Cause::UnknownVersion(latest), conclusion),
    }
}

/// Why pip passed over the files of this release, if it saw any.
fn skipped_file<'a>(lines: &[&'a str], version: &str) -> Option<(Cause, &'a str)> {
    const SKIPPED: &str = "Skipping link: ";
    let skipped = lines
        .iter()
        .filter(|line| mentions(line, &[SKIPPED, "Link requires a different"]));
    let skipped = skipped.filter_map(|line| {
        let (reason, link) = line.trim_start_matches(SKIPPED).rsplit_once(": ")?;
        is_file_of(link, version).then_some(reason)
    });
    let is_for_others = |reason: &str| mentions(reason, &["wheel's tags", "No sources permitted"]);
    let (for_others, for_us): (Vec<&str>, Vec<&str>) = skipped.partition(|one| is_for_others(one));
    let unusable = for_us.first().map(|reason| (Cause::Other, *reason));
    unusable.or(for_others.first().map(|reason| (Cause::NoWheel, *reason)))
}

fn is_file_of(link: &str, version: &str) -> bool {
    let url = link.split([' ', '?', '#']).next().unwrap_or(link);
    let name = url.rsplit('/').next().unwrap_or(url);
    let name = name.trim_end_matches(".tar.gz").trim_end_matches(".zip");
    let is_version = |part: &&str| part.starts_with(|c: char| c.is_ascii_digit());
    // To pip, 2.0 is 2.0.0.
    let is_same = |own: &str| own.trim_end_matches(".0") == version.trim_end_matches(".0");
    name.split('-').find(is_version).is_some_and(is_same)
}

/// The last three of the versions that pip says the index has.
fn latest_offered(line: &str) -> Vec<String> {
    let list = line.split_once("(from versions: ").map(|(_, rest)| rest);
    let versions = list.unwrap_or_default().trim_end_matches(')').split(", ");
    let versions: Vec<&str> = versions
        .filter(|one| !matches!(*one, "" | "none"))
        .collect();
    let latest = &versions[versions.len().saturating_sub(3)..];
    latest.iter().map(ToString::to_string).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_logging(lines: &[&str], versions: &str) -> Failure {
        let log: String = lines.iter().map(|line| format!("12:00 {line}\n")).collect();
        let printed = format!("ERROR: (from versions: {versions})\nERROR: {NO_MATCH} found");
        diagnose(&log, &printed, "2.0")
    }

    #[test]
    fn an_index_without_the_package_is_blamed_only_if_nothing_else_is() {
        let missing = "Could not fetch URL http://a/: 404 Client Error: Not Found - skipping";
        let refused = "Could not fetch URL http://b/: 403 Client Error: Forbidden - skipping";
        assert_eq!(after_logging(&[missing], "none").cause, Cause::Status(404));
        assert_eq!(
            after_logging(&[missing, refused], "1.0").cause,
            Cause::Status(403)
        );
        let latest = vec!["1.0".to_owned()];
        assert_eq!(
            after_logging(&[missing], "1.0").cause,
            Cause::UnknownVersion(latest)
        );
    }

    #[test]
    fn only_a_skipped_file_of_this_release_counts() {
        let skipped = |reason: &str, file: &str| {
            let line =
                format!("  Skipping link: {reason}: http://a/{file}#sha256=0 (from http://a/)");
            after_logging(&[&line], "none").cause
        };
        let tags = "none of the wheel's tags match: py3-none-win32";
        assert_eq!(
            skipped(tags, "git_a2a-2.0.0-py3-none-win32.whl"),
            Cause::NoWheel
        );
        assert_eq!(
            skipped("No sources permitted", "git-a2a-2.0.tar.gz"),
            Cause::NoWheel
        );
        assert_eq!(
            skipped("2.0 Requires-Python >=4", "git_a2a-2.0-py3-none-any.whl"),
            Cause::Other
        );
        let other = skipped(tags, "git_a2a-2.0.1-py3-none-win32.whl");
        assert_eq!(other, Cause::UnknownVersion(Vec::new()));
    }

    #[test]
    fn a_crash_is_quoted_by_its_last_line() {
        let printed = "ERROR: Exception:\nTraceback\n  File\nOSError: disk full\n\n";
        assert_eq!(diagnose("", printed, "2.0").reason, "OSError: disk full");
    }
}

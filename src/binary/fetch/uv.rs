//! Reading why uv failed. It prints an error, the chain of its causes, and then any hints.

use super::failure::{Cause, Failure, Tool, mentions};

/// What starts the lines of an error, in old releases and in new ones.
const LABELS: [&str; 6] = ["error:", "×", "cause:", "Caused by:", "├─▶", "╰─▶"];
const CONCLUSION: &str = ", we can conclude that your requirements are unsatisfiable.";

pub fn diagnose(stderr: &str) -> Failure {
    let (error, hints) = stderr.split_once("hint: ").unwrap_or((stderr, ""));
    let hint = hints.lines().next().unwrap_or_default();
    // If an index refuses it, uv says that there is no such package, and only hints at the truth.
    if let Some(cause @ Cause::Status(_)) = Cause::of_request(hint) {
        return Failure::new(Tool::Uv, cause, hint);
    }
    let reason = on_one_line(error);
    let cause = if mentions(
        stderr,
        &[
            "network was disabled",
            "Network connectivity",
            "lookups were disabled",
        ],
    ) {
        Cause::IndexTurnedOff
    } else if let Some(cause) = Cause::of_request(&reason) {
        cause
    } else if mentions(&reason, &["no wheels with a matching", "no usable wheels"]) {
        Cause::NoWheel
    } else if reason.contains("there is no version of") {
        Cause::UnknownVersion(Vec::new())
    } else if reason.contains("not found in the package registry") {
        Cause::UnknownPackage
    } else {
        Cause::Other
    };
    Failure::new(Tool::Uv, cause, &reason)
}

/// Without what comes before the error, and what every failure to find a package says.
fn on_one_line(error: &str) -> String {
    let lines: Vec<&str> = error.lines().map(str::trim).collect();
    let start = lines.iter().position(|line| after_label(line).is_some());
    let mut reason = String::new();
    for line in &lines[start.unwrap_or(0)..] {
        if line.is_empty() || line.contains("No solution found") {
            continue;
        }
        let own = after_label(line);
        if !reason.is_empty() {
            reason += if own.is_some() { ": " } else { " " };
        }
        reason += own.unwrap_or(line);
    }
    reason.replace(CONCLUSION, "")
}

fn after_label(line: &str) -> Option<&str> {
    let rest = LABELS.iter().find_map(|label| line.strip_prefix(label));
    rest.map(str::trim_start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_about_credentials_outranks_a_missing_package() {
        let error = "Using CPython 3.11\n  × No solution found when resolving dependencies:\n  \
            ╰─▶ Because git-a2a was not found in the package registry";
        let missing = diagnose(&format!("{error}{CONCLUSION}\n"));
        assert_eq!(missing.cause, Cause::UnknownPackage);
        assert_eq!(
            missing.reason,
            "Because git-a2a was not found in the package registry"
        );
        let refused = diagnose(&format!(
            "{error}\n\n  hint: no credentials (401 Unauthorized)\n"
        ));
        assert_eq!(refused.cause, Cause::Status(401));
    }

    #[test]
    fn the_whole_chain_of_causes_is_quoted() {
        let failure = diagnose(
            "error: Failed to fetch\n  cause: error sending request\n  \
            Caused by: Connection refused",
        );
        assert_eq!(failure.cause, Cause::Unreachable);
        assert_eq!(
            failure.reason,
            "Failed to fetch: error sending request: Connection refused"
        );
    }
}

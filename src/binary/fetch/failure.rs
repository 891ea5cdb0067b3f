//! Why an installer failed, in Casebook's words and in its own.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::redact::without_credentials;
use crate::git_a2a;
use crate::text::{clip, visible};

/// In columns.
const LONGEST_REASON: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Pip,
    Uv,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The index answered with this HTTP status.
    Status(u16),
    Unreachable,
    Certificate,
    IndexTurnedOff,
    UnknownPackage,
    /// With the latest versions that there are, if the installer names any.
    UnknownVersion(Vec<String>),
    NoWheel,
    Unusable,
    Other,
}

#[derive(Debug)]
pub struct Failure {
    tool: Tool,
    pub cause: Cause,
    /// What the installer said, made safe to print.
    pub reason: String,
}

/// The first failure of each tool.
#[derive(Debug, Default)]
pub struct Failures(Vec<Failure>);

impl Cause {
    /// What an installer's words say went wrong with a request, if they are about one.
    pub fn of_request(said: &str) -> Option<Self> {
        static STATUS: LazyLock<Regex> = LazyLock::new(|| {
            let after = "Client Error|Server Error|error responses|Unauthorized|Forbidden";
            let pattern = format!(r"\b([45]\d\d) (?:{after})|(?:HTTP error |error \()([45]\d\d)\b");
            Regex::new(&pattern).expect("the pattern is valid")
        });
        const CERTIFICATE: &[&str] = &["CERTIFICATE_VERIFY_FAILED", "invalid peer certificate"];
        const UNREACHABLE: &[&str] = &[
            "connection error",
            "Max retries exceeded",
            "timed out",
            "error sending request",
        ];

        if let Some(captures) = STATUS.captures(said) {
            let (_, [status]) = captures.extract();
            status.parse().ok().map(Self::Status)
        } else if mentions(said, CERTIFICATE) {
            Some(Self::Certificate)
        } else {
            mentions(said, UNREACHABLE).then_some(Self::Unreachable)
        }
    }
}

pub fn mentions(said: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| said.contains(sign))
}

impl Failure {
    pub fn new(tool: Tool, cause: Cause, said: &str) -> Self {
        let reason = match said.trim() {
            "" => "it gave no reason".to_owned(),
            said => clip(&visible(without_credentials(said)), LONGEST_REASON),
        };
        Self {
            tool,
            cause,
            reason,
        }
    }
}

impl Failures {
    pub fn add(&mut self, failure: Failure) {
        if !self.has(failure.tool) {
            self.0.push(failure);
        }
    }

    pub fn has(&self, tool: Tool) -> bool {
        self.0.iter().any(|failure| failure.tool == tool)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pip => "pip",
            Self::Uv => "uv",
        })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (index, package) = ("the package index", git_a2a::NAME);
        match self {
            Self::Status(401) => write!(f, "{index} needs valid credentials"),
            Self::Status(403) => write!(f, "{index} denies access"),
            Self::Status(404) | Self::UnknownPackage => {
                write!(f, "{index} does not have {package}, or its URL is wrong")
            }
            Self::Status(status) => write!(f, "{index} answered with error {status}"),
            Self::Unreachable => write!(
                f,
                "{index} cannot be reached, so check the network and any proxy"
            ),
            Self::Certificate => write!(f, "the certificate of {index} is not trusted"),
            Self::IndexTurnedOff => write!(
                f,
                "the installer is set not to use {index}, and has no other copy"
            ),
            Self::UnknownVersion(latest) if latest.is_empty() => {
                write!(f, "{index} has no such version")
            }
            Self::UnknownVersion(latest) => {
                let latest = visible(latest.join(", "));
                write!(
                    f,
                    "{index} has no such version, and its latest are {latest}"
                )
            }
            Self::NoWheel => write!(f, "that release has no wheel for this platform"),
            Self::Unusable => write!(f, "neither pip nor uv can be run"),
            Self::Other => write!(f, "the installer failed"),
        }
    }
}

/// Each cause once, followed by the words of the installers that met it.
impl fmt::Display for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_same = |one: &Failure, next: &Failure| match (&one.cause, &next.cause) {
            (Cause::UnknownVersion(_), Cause::UnknownVersion(_)) => true,
            (one, next) => one.to_string() == next.to_string(),
        };
        for (index, group) in self.0.chunk_by(is_same).enumerate() {
            if index > 0 {
                write!(f, "; with {}, ", group[0].tool)?;
            }
            write!(f, "{}", group[0].cause)?;
            for Failure { tool, reason, .. } in group {
                write!(f, " ({tool}: {reason})")?;
            }
        }
        Ok(())
    }
}

//! How a process ended.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Code(i64),
    /// By name, since the numbers differ between systems.
    Signal(String),
}

impl Exit {
    #[cfg(unix)]
    pub fn by_signal(number: i32) -> Self {
        Self::Signal(
            signal_hook::low_level::signal_name(number)
                .map_or_else(|| format!("signal {number}"), str::to_owned),
        )
    }

    /// As the protocol counts it.
    pub fn code(&self) -> i64 {
        match self {
            Self::Code(code) => *code,
            Self::Signal(_) => -1,
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited {code}"),
            Self::Signal(name) => write!(f, "was killed by {}", crate::text::visible(name)),
        }
    }
}

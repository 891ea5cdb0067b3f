//! How a process ended.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Exit {
    Code(i64),
    /// By name, since the numbers differ between systems.
    Signal(String),
}

impl Exit {
    /// What a shell gives for a program that it cannot find.
    pub const NOT_FOUND: Self = Self::Code(127);

    #[cfg(unix)]
    pub fn by_signal(number: i32) -> Self {
        match signal_hook::low_level::signal_name(number) {
            Some(name) => Self::Signal(name.to_owned()),
            None => Self::Signal(format!("signal {number}")),
        }
    }

    /// The protocol counts death by a signal as -1.
    pub fn code(&self) -> i64 {
        match self {
            Self::Code(code) => *code,
            Self::Signal(_) => -1,
        }
    }

    /// For what is true of many runs, such as `exits 1`.
    pub fn in_the_present(&self) -> String {
        match self {
            Self::Code(code) => format!("exits {}", explained(*code)),
            Self::Signal(name) => format!("is killed by {}", crate::text::visible(name)),
        }
    }
}

/// Windows has no signals, and reports a crash as an exit code that no other system can give.
fn explained(code: i64) -> String {
    let meaning = match code {
        0xC000_0005 => "access violation",
        0xC000_001D => "illegal instruction",
        0xC000_0094 => "division by zero",
        0xC000_00FD => "stack overflow",
        0xC000_0135 => "a DLL is missing",
        0xC000_0139 => "a DLL lacks a function",
        0xC000_0374 => "heap corruption",
        0xC000_0409 => "aborted",
        _ => return code.to_string(),
    };
    format!("{code} ({meaning})")
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited {}", explained(*code)),
            Self::Signal(name) => write!(f, "was killed by {}", crate::text::visible(name)),
        }
    }
}

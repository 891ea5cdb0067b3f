//! Measures the built program and its baselines in one run. See `docs/performance.md`.
//!
//! - `cargo bench --features bench-trycmd` runs every part.
//! - Without the feature, trycmd is neither built nor measured.
//! - `cargo bench -- WORD` runs only the parts whose name contains the word.

mod corpus;
mod explorer;
mod runner;
mod watching;

use std::path::Path;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const CASEBOOK: &str = env!("CARGO_BIN_EXE_casebook");
/// trycmd is a library, so the benchmark starts itself with this flag to time it as a process.
const TRYCMD_FLAG: &str = "--trycmd";

struct Part {
    name: &'static str,
    /// It is given an empty scratch folder.
    measure: fn(&Path) -> Result,
}

const PARTS: [Part; 6] = [
    Part {
        name: "overhead",
        measure: runner::overhead,
    },
    Part {
        name: "fixtures",
        measure: runner::fixtures,
    },
    Part {
        name: "scale",
        measure: runner::scale,
    },
    Part {
        name: "transcripts",
        measure: runner::transcripts,
    },
    Part {
        name: "explorer",
        measure: explorer::latency,
    },
    Part {
        name: "watching",
        measure: watching::latency,
    },
];

fn main() -> Result {
    // Cargo adds `--bench`.
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    #[cfg(feature = "bench-trycmd")]
    if let [flag, glob] = &arguments[..]
        && flag == TRYCMD_FLAG
    {
        trycmd::TestCases::new().case(glob).run();
        return Ok(());
    }
    for part in PARTS {
        if arguments.iter().all(|word| part.name.contains(word)) {
            println!("{}", part.name);
            let scratch = tempfile::tempdir()?;
            (part.measure)(scratch.path())?;
        }
    }
    Ok(())
}

/// The number in a field of `/proc/PID/status`. `None` on a system without that file.
fn process_status(pid: u32, field: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    let number = value.split_whitespace().next()?;
    number.parse().ok()
}

//! Measures the built program beside its yardsticks, in one run. See `docs/performance.md`.
//!
//! `cargo bench -- WORD` takes only the parts whose name holds the word.

mod corpus;
mod explorer;
mod runner;

use std::path::Path;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Part = (&'static str, fn(&Path) -> Outcome);

const CASEBOOK: &str = env!("CARGO_BIN_EXE_casebook");

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    if let [flag, glob] = &arguments[..]
        && flag == "--trycmd"
    {
        trycmd::TestCases::new().case(glob).run();
        return Ok(());
    }
    let parts: [Part; 4] = [
        ("overhead", runner::overhead),
        ("fixtures", runner::fixtures),
        ("scale", runner::scale),
        ("explorer", explorer::latency),
    ];
    for (name, measure) in parts
        .into_iter()
        .filter(|(name, _)| arguments.iter().all(|word| name.contains(word)))
    {
        println!("{name}");
        measure(tempfile::tempdir()?.path())?;
    }
    Ok(())
}

/// A line of `/proc/PID/status`, where there is one.
fn process_status(pid: u32, field: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix(field))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

//! Tests of the built program on Windows, which has no `sh`. `.ci/windows` runs them under Wine.
//!
//! This executable is also the binary under test, so the tests need a harness of their own.

#[cfg(windows)]
mod suite;

#[cfg(windows)]
fn main() -> std::process::ExitCode {
    suite::main()
}

#[cfg(not(windows))]
fn main() {}

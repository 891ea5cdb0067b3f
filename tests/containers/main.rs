//! Casebook in a container, made with `unshare`.
//!
//! Not every machine allows that, and the standard harness cannot skip a test while it runs. So
//! these tests have a harness of their own, which reports them as ignored and gives the reason.

#[cfg(target_os = "linux")]
mod container;
#[cfg(target_os = "linux")]
mod scenarios;
#[cfg(target_os = "linux")]
#[path = "../program/support.rs"]
#[allow(dead_code, reason = "the other test target uses the rest")]
mod support;
#[cfg(target_os = "linux")]
#[path = "../program/terminal.rs"]
#[allow(dead_code, reason = "the other test target uses the rest")]
mod terminal;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    use scenarios::*;

    let trials = vec![
        container::trial(
            "a_cases_daemon_is_ended_and_the_users_is_spared",
            a_cases_daemon_is_ended_and_the_users_is_spared,
        ),
        container::trial(
            "the_explorer_gets_its_terminal_back_from_a_shell",
            the_explorer_gets_its_terminal_back_from_a_shell,
        ),
        container::trial(
            "a_full_temporary_folder_fails_only_the_cases_that_need_the_room",
            a_full_temporary_folder_fails_only_the_cases_that_need_the_room,
        ),
        container::trial(
            "a_run_in_another_namespace_keeps_its_folders",
            a_run_in_another_namespace_keeps_its_folders,
        ),
    ];
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}

/// Only Linux has namespaces.
#[cfg(not(target_os = "linux"))]
fn main() {}

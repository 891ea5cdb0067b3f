//! Fetching a release with the real pip and the real uv, from an index on this machine.
//!
//! The standard harness cannot skip a test while it runs. So these tests have a harness of their
//! own, which reports them as ignored where an installer is missing, and gives the reason.

#[cfg(unix)]
mod index;
#[cfg(unix)]
mod machine;
#[cfg(unix)]
mod scenarios;
#[cfg(unix)]
#[path = "../program/support.rs"]
#[allow(dead_code, reason = "the other test target uses the rest")]
mod support;

#[cfg(unix)]
fn main() -> std::process::ExitCode {
    use machine::Tool::{Pip, Uv};
    use scenarios::*;

    macro_rules! trial {
        ($tools:expr, $test:ident) => {
            machine::trial($tools, stringify!($test), $test)
        };
    }
    let trials = vec![
        trial!(&[Pip], each_failure_has_its_cause_and_pips_reason),
        trial!(&[Uv], each_failure_has_its_cause_and_uvs_reason),
        trial!(&[Pip], pips_variables_find_the_package_but_do_not_move_it),
        trial!(&[Pip], pips_file_finds_the_package_but_does_not_move_it),
        trial!(&[Uv], uvs_settings_find_the_package_but_do_not_move_it),
        trial!(&[Pip], pip_takes_a_password_from_the_keyring),
        trial!(
            &[Pip],
            an_index_that_asks_for_a_password_does_not_hide_another
        ),
        trial!(&[Pip, Uv], uv_is_tried_when_pip_fails),
    ];
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}

/// The tests need `sh`.
#[cfg(not(unix))]
fn main() {}

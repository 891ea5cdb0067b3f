use std::process::ExitCode;

use libtest_mimic::Arguments;

/// Defines `trials()`, which lists the tests of a module.
macro_rules! trials {
    ($($test:ident),+ $(,)?) => {
        pub fn trials() -> Vec<libtest_mimic::Trial> {
            vec![$(libtest_mimic::Trial::test(stringify!($test), || {
                $test();
                Ok(())
            })),+]
        }
    };
}

mod binaries;
mod commands;
mod paths;
mod processes;
mod projects;
mod stand_in;
#[path = "../../program/support.rs"]
#[allow(dead_code, reason = "the other test targets use the rest")]
mod support;

pub fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, script, rest @ ..] = &arguments[..]
        && flag == "-c"
    {
        stand_in::run(script, rest);
        return ExitCode::SUCCESS;
    }
    let modules = [
        binaries::trials(),
        commands::trials(),
        paths::trials(),
        processes::trials(),
        projects::trials(),
    ];
    let trials = modules.into_iter().flatten().collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

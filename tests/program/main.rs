//! Tests of the built program, with `sh` as the binary under test. None needs a network.
#![cfg(unix)]

mod authoring;
mod causes;
mod changes;
mod clean_env;
mod compare;
mod completeness;
mod explorer;
mod fetch;
mod git_versions;
mod headless;
mod hosts;
mod initial_state;
mod interrupts;
mod isolation;
mod known;
mod known_edits;
mod leftovers;
mod memory;
#[cfg(target_os = "linux")]
mod memory_use;
mod missing_variables;
mod mouse;
mod nested;
mod new_cases;
mod output_order;
mod processes;
mod project_env;
mod project_file;
mod protocol;
mod records;
mod reference;
mod released;
mod reports;
mod scripts;
mod selecting;
mod services;
mod shell;
mod show;
mod stages;
mod support;
mod terminal;
mod transcripts;
mod trees;
mod watching;
mod wrapper;

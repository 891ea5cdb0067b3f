//! The explorer as a user works it, with whole screens drawn in memory.

mod changes;
mod editing;
mod examples;
mod expectations;
mod filter;
mod folders;
mod groups;
mod keys;
mod limits;
#[cfg(unix)]
mod lines;
mod navigation;
mod output;
mod reference;
mod robustness;
mod running;
mod screens;
mod shell;
mod sizes;
mod steps;
mod user;
mod watching;

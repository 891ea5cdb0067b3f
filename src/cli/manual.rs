//! `casebook man`.

use std::io;

use clap::CommandFactory;
use clap_mangen::Man;

use super::args::Cli;

/// One page, with a section for each command.
pub fn manual() -> io::Result<String> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let mut main_page = Vec::new();
    Man::new(command.clone()).render(&mut main_page)?;
    // The generator refers to a page for each command, and has one heading for all extra text.
    let mut page = String::from_utf8_lossy(&main_page)
        .replace("casebook\\-", "casebook ")
        .replace("(1)\n", "\n")
        .replace(".SH EXTRA\nExamples:", ".SH EXAMPLES\n.nf")
        .replace("Exit status: ", ".fi\n.SH \"EXIT STATUS\"\n");
    for command in command.get_subcommands() {
        let manual = Man::new(command.clone());
        let mut section = Vec::new();
        manual.render_synopsis_section(&mut section)?;
        manual.render_options_section(&mut section)?;
        page += &format!(".SH \"CASEBOOK {}\"\n", command.get_name().to_uppercase());
        page += &String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
    }
    Ok(page)
}

//! The files that go with an installed command. They are generated from the definition of the flags.

use std::io;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Setup")]
pub(crate) struct Setup {
    /// Print the completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    print_completions: Option<Shell>,

    /// Print the man page
    #[arg(long, exclusive = true)]
    print_man_page: bool,
}

impl Setup {
    /// The file that is asked for, if one is.
    pub(crate) fn text(&self, command: impl FnOnce() -> Command) -> Option<String> {
        let mut bytes = Vec::new();
        if let Some(shell) = self.print_completions {
            clap_complete::generate(shell, &mut command(), "qprover", &mut bytes);
        } else if self.print_man_page {
            man_page(&command(), &mut bytes).expect("writing to memory succeeds");
        } else {
            return None;
        }
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Subcommands are on the same page, so that there is one file to install.
fn man_page(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(command.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    synopsis(command, page)?;
    man.render_options_section(page)?;
    ending(command, page)?;
    for subcommand in command.get_subcommands() {
        let (name, about) = (subcommand.get_name(), subcommand.get_about().unwrap_or_default());
        let title = format!("{} {name}", command.get_name()).to_uppercase();
        Roff::new().control("SH", [&*title]).text([roman(about.to_string())]).to_writer(page)?;
        Man::new(subcommand.clone().disable_help_flag(true)).render_options_section(page)?;
        ending(subcommand, page)?;
    }
    Ok(())
}

/// The lines of usage from the help. The generator's own would list every flag, without its value.
fn synopsis(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let mut command = command.clone();
    command.build();
    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]).control("nf", []);
    for mut form in [&command].into_iter().chain(command.get_subcommands()).cloned() {
        let usage = form.render_usage().to_string();
        roff.text([roman(usage.lines().next().unwrap_or_default().trim_start_matches("Usage: "))]);
    }
    roff.control("fi", []).to_writer(page)
}

/// Each paragraph at the end of the help becomes a section, with its lines as they are.
fn ending(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let mut roff = Roff::new();
    let ending = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    for (title, body) in ending.split("\n\n").filter_map(|paragraph| paragraph.split_once(":\n")) {
        roff.control("SH", [&*title.to_uppercase()]).control("nf", []);
        body.lines().for_each(|line| _ = roff.text([roman(line.trim_start())]));
        roff.control("fi", []);
    }
    roff.to_writer(page)
}

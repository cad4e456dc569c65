//! The flags that fit qprover into a build.

use std::path::PathBuf;

use clap::Args;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "CI")]
pub(crate) struct Ci {
    /// Take each C file's target, flags and macros from this compile_commands.json
    #[arg(long, value_name = "FILE")]
    pub(crate) compile_commands: Option<PathBuf>,

    /// Write the results as JUnit XML, with a test for each
    #[arg(long, value_name = "FILE", conflicts_with = "dump")]
    pub(crate) junit: Option<PathBuf>,

    /// Write violations, warnings and assumptions as SARIF 2.1.0
    #[arg(long, value_name = "FILE", conflicts_with = "dump")]
    pub(crate) sarif: Option<PathBuf>,
}

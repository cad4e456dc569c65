//! The flags for sweeps.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Experiments")]
pub(crate) struct Experiment {
    /// Work on up to N settings or properties at once
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = positive)]
    #[arg(allow_negative_numbers = true)]
    pub(crate) jobs: NonZeroUsize,

    /// Use N threads for each setting of a model [default: the cores, shared among the jobs]
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    pub(super) threads: Option<NonZeroUsize>,

    /// Also write the results as CSV
    #[arg(long, value_name = "FILE", conflicts_with = "dump")]
    pub(crate) csv: Option<PathBuf>,

    /// Plot the bounds against the first constant that is swept, or else round by round
    #[arg(long, value_name = "FILE.svg", conflicts_with = "dump")]
    pub(crate) plot: Option<PathBuf>,

    /// Just print a fingerprint of the files that are read, for a bench
    #[arg(long, hide = true)]
    pub(crate) fingerprint: bool,
}

pub(super) fn positive(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "expected a whole number that is at least 1")
}

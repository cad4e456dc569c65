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

    /// Also write the results as CSV
    #[arg(long, value_name = "FILE", conflicts_with = "dump")]
    pub(crate) csv: Option<PathBuf>,

    /// Plot the bounds against the first constant that is swept
    #[arg(long, value_name = "FILE.svg", conflicts_with = "dump")]
    pub(crate) plot: Option<PathBuf>,
}

impl Experiment {
    /// More threads than cores would take more memory, and no less time.
    pub(crate) fn threads(&self) -> usize {
        std::thread::available_parallelism().map_or(self.jobs, |cores| cores.min(self.jobs)).get()
    }
}

pub(super) fn positive(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "expected a whole number that is at least 1")
}

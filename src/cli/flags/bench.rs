//! The command line of `qprover bench`.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;

use super::experiment::positive;
use super::seconds;
use crate::request::Constants;

const AFTER_HELP: &str = "\
Examples of bench:
  qprover bench plan.toml --jobs 4
  qprover bench prism-benchmarks/ctmcs --const T=10 --timeout 60
  qprover bench plan.toml --print-sbatch 16 > array.sh
  qprover bench plan.toml --merge

Exit status of bench:
  0  every job has a result, even if that is a time-out or a violated threshold
  1  two configurations contradict each other
  2  bad plan or usage
  3  some jobs failed or have not run";

const CLUSTER: &str = "Bench on a cluster";

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Bench", after_help = AFTER_HELP, args_override_self = true)]
pub(crate) struct Bench {
    /// A plan (.toml), a folder of PRISM models and properties, or a list of models (models, models.csv)
    #[arg(value_name = "PLAN")]
    pub(crate) plan: PathBuf,

    /// Keep the results in DIR [default: the name of PLAN, and -results]
    #[arg(long, value_name = "DIR")]
    pub(crate) results: Option<PathBuf>,

    /// Run N jobs at once
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = positive)]
    #[arg(allow_negative_numbers = true)]
    pub(crate) jobs: NonZeroUsize,

    /// Give each job this long, whatever the plan says
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub(crate) timeout: Option<Duration>,

    /// Give each job this much memory, whatever the plan says
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(allow_negative_numbers = true)]
    pub(crate) memory_limit: Option<u64>,

    /// Set or sweep the constants that a folder or a list of models leaves open
    #[arg(long = "const", value_name = "NAME=VALUE,...")]
    pub(crate) constants: Vec<Constants>,

    /// Run the jobs that failed again
    #[arg(long)]
    pub(crate) retry: bool,

    /// Print the command of each job, and run none
    #[arg(long, conflicts_with_all = ["print_sbatch", "merge"])]
    pub(crate) list: bool,

    /// Print a script that runs the plan as a Slurm array of N tasks
    #[arg(long, value_name = "N", value_parser = positive, conflicts_with_all = ["share", "merge"])]
    #[arg(allow_negative_numbers = true, help_heading = CLUSTER)]
    pub(crate) print_sbatch: Option<NonZeroUsize>,

    /// Run share I of N, counted from 1, and compare nothing
    #[arg(long, value_name = "I/N", conflicts_with = "merge", help_heading = CLUSTER)]
    pub(crate) share: Option<Share>,

    /// Gather the results of the shares and compare them, but run nothing
    #[arg(long, conflicts_with = "retry", help_heading = CLUSTER)]
    pub(crate) merge: bool,
}

/// One of the parts into which the jobs are dealt. `1 <= number <= of`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    pub(crate) number: usize,
    pub(crate) of: usize,
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }))
            .filter(|share| (1..=share.of).contains(&share.number))
            .ok_or("expected I/N with I from 1 to N, as in 2/8")
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "share-{}-of-{}", self.number, self.of)
    }
}

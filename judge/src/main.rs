//! The judge's command line.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use judge::{Prover, Report};

/// Compares qprover's answers with programs that are compiled and run natively
#[derive(Parser)]
#[command(after_help = "Exit status: 0 if no answer is wrong, 1 if one is, 2 if the judge could not work")]
struct Options {
    #[command(subcommand)]
    programs: Programs,
    /// The binary to judge
    #[arg(long, global = true, value_name = "FILE", default_value = "target/release/qprover")]
    qprover: PathBuf,
    /// The time limit of each call
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 10.0)]
    timeout: f64,
    /// Save each program that is listed in DIR, as a test case
    #[arg(long, global = true, value_name = "DIR")]
    keep: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Programs {
    /// Random probabilistic programs, against the values from running every path
    Random {
        #[command(flatten)]
        seeds: Seeds,
        /// Run every Nth program again, with other flags in rotation
        #[arg(long, value_name = "N", default_value = "1")]
        again: std::num::NonZeroUsize,
        /// Also shrink the programs that do not converge
        #[arg(long)]
        shrink_unconverged: bool,
    },
    /// Random programs, on which one tactic is nearly all that qprover has
    Tactic {
        /// The tactic
        #[arg(value_parser = PossibleValuesParser::new(judge::random::tactics::names()))]
        name: String,
        #[command(flatten)]
        seeds: Seeds,
    },
    /// Random programs with undefined behaviour, library calls and endless runs, against the sanitizers
    Undefined(Seeds),
    /// Random systems of datagram and stream sockets, against compiled nodes on every path
    Systems(Seeds),
    /// Csmith's programs, against their native checksums
    Csmith {
        #[command(flatten)]
        seeds: Seeds,
        /// Where csmith.h is
        #[arg(long, value_name = "DIR", default_value = "/usr/include/csmith")]
        headers: PathBuf,
        /// Options for Csmith
        #[arg(last = true)]
        options: Vec<String>,
    },
    /// The C files in a folder, each of which exits with 0
    Suite { folder: PathBuf },
    /// Random structs, unions and constant expressions, against a compiler's layouts and values
    Layout {
        #[command(flatten)]
        seeds: Seeds,
        /// The compiler with its flags, which qprover reads from a database; `TRIPLE: COMMAND` gives it --target
        #[arg(long, value_name = "COMMAND", default_value = "cc")]
        cc: String,
    },
    /// The same, so many times for each of many targets and flags
    Targets(Seeds),
}

#[derive(Args)]
struct Seeds {
    /// The seed of the first program; the others follow on
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// The number of programs
    #[arg(long, default_value_t = 100)]
    count: usize,
}

fn run(options: Options) -> io::Result<Report> {
    let prover = Prover::new(&options.qprover, options.timeout)?;
    let report = match options.programs {
        Programs::Random { seeds: Seeds { seed, count }, again, shrink_unconverged } => {
            let plan =
                judge::random::Plan { first: seed.into(), count, again: again.get(), shrink_unconverged };
            judge::random::judge(&prover, &plan)
        }
        Programs::Tactic { name, seeds } => {
            judge::random::tactics::judge(&prover, &name, seeds.seed.into(), seeds.count)
        }
        Programs::Undefined(seeds) => judge::undefined::judge(&prover, seeds.seed.into(), seeds.count),
        Programs::Systems(seeds) => judge::systems::judge(&prover, seeds.seed.into(), seeds.count),
        Programs::Csmith { seeds, headers, options } => {
            judge::csmith::judge(&prover, seeds.seed.into(), seeds.count, &headers, &options)
        }
        Programs::Suite { folder } => judge::suite::judge(&prover, &folder),
        Programs::Layout { seeds, cc } => {
            judge::layout::judge(&prover, &judge::layout::Build::new(&cc), seeds.seed.into(), seeds.count)
        }
        Programs::Targets(seeds) => judge::layout::judge_targets(&prover, seeds.seed.into(), seeds.count),
    }?;
    println!("{report}");
    if let Some(folder) = options.keep {
        fs::create_dir_all(&folder)?;
        for finding in &report.findings {
            fs::write(folder.join(format!("{}.c", finding.name)), &finding.case)?;
        }
    }
    Ok(report)
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(report) => ExitCode::from(u8::from(!report.is_sound())),
        Err(error) => {
            eprintln!("judge: {error}");
            ExitCode::from(2)
        }
    }
}

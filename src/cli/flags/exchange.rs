//! The flags that write a model out, sample it, or test it.

use std::path::PathBuf;

use clap::Args;
use dashu::rational::RBig;
use models::exchange::PrismFile;

use crate::request::{Export, Format};

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Concrete models")]
pub(crate) struct Exchange {
    /// Write the states as .tra, .sta, .lab, .srew, .trew, .all (those five), .drn, .mrmc, .m or .dot, a model as .jani,
    /// or processes and their properties as .prism and .props; may be repeated
    #[arg(long, value_name = "FILE", value_parser = export)]
    export: Vec<Export>,

    /// Write the choices that attain the value of a property of an MDP
    #[arg(long, value_name = "FILE.csv")]
    export_strategy: Option<PathBuf>,

    /// Write the probability of each state at --time
    #[arg(long, value_name = "FILE.csv", requires = "time")]
    export_transient: Option<PathBuf>,

    /// The time, or the number of steps, for --export-transient
    #[arg(long, value_name = "T", requires = "export_transient", value_parser = time, allow_negative_numbers = true)]
    time: Option<RBig>,

    /// Write the probability of each state in the long run
    #[arg(long, value_name = "FILE.csv")]
    export_steady_state: Option<PathBuf>,

    /// Estimate values from RUNS random runs, which proves nothing [default: 10000]
    #[arg(long, value_name = "RUNS", num_args = 0..=1, require_equals = true, default_missing_value = "10000")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 40), conflicts_with_all = ["engine", "exact", "test"])]
    pub(crate) simulate: Option<u64>,

    /// Draw those runs from this seed
    #[arg(long, value_name = "N", default_value = "0", requires = "simulate")]
    pub(crate) seed: u64,

    /// Compare each result with the `// RESULT` comment before its property
    #[arg(long)]
    pub(crate) test: bool,
}

impl Exchange {
    pub(super) fn exports(&self) -> Vec<Export> {
        let tables = [
            (&self.export_strategy, Format::Strategy),
            (&self.export_transient, Format::Distribution(self.time.clone())),
            (&self.export_steady_state, Format::Distribution(None)),
        ];
        let tables =
            tables.into_iter().filter_map(|(path, format)| Some(Export { path: path.clone()?, format }));
        self.export.iter().cloned().chain(tables).collect()
    }
}

fn export(text: &str) -> Result<Export, &'static str> {
    let path = PathBuf::from(text);
    let format = match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
        "all" => Format::AllPrismFiles,
        "drn" => Format::Drn,
        "mrmc" => Format::Mrmc,
        "m" => Format::Matlab,
        "dot" => Format::Dot,
        "jani" => Format::Jani,
        "prism" => Format::Modules,
        "props" => Format::Properties,
        other => Format::PrismFile(
            PrismFile::ALL.into_iter().find(|kind| kind.extension() == other).ok_or(
                "the end of the name gives the format: .tra, .sta, .lab, .srew, .trew, .all, .drn, .mrmc, .m, .dot, \
                 .jani, .prism or .props",
            )?,
        ),
    };
    Ok(Export { path, format })
}

fn time(text: &str) -> Result<RBig, &'static str> {
    property::decimal(text).ok_or("expected a number that is at least 0")
}

//! The flags that write a model out, sample it, or test it.

use std::path::{Path, PathBuf};

use clap::Args;
use dashu::rational::RBig;
use models::exchange::PrismFile;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Concrete models")]
pub(crate) struct Exchange {
    /// Write the states as .tra, .sta, .lab, .srew, .trew, .all (those five), .drn, .mrmc, .m or .dot, or processes
    /// and their properties as .prism and .props; may be repeated
    #[arg(long, value_name = "FILE", value_parser = export)]
    pub(crate) export: Vec<Export>,

    /// Write the choices that attain the value of a property of an MDP
    #[arg(long, value_name = "FILE.csv")]
    pub(crate) export_strategy: Option<PathBuf>,

    /// Write the probability of each state at --time
    #[arg(long, value_name = "FILE.csv", requires = "time")]
    pub(crate) export_transient: Option<PathBuf>,

    /// The time, or the number of steps, for --export-transient
    #[arg(long, value_name = "T", requires = "export_transient", value_parser = time, allow_negative_numbers = true)]
    pub(crate) time: Option<RBig>,

    /// Write the probability of each state in the long run
    #[arg(long, value_name = "FILE.csv")]
    pub(crate) export_steady_state: Option<PathBuf>,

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

#[derive(Clone, Debug)]
pub(crate) struct Export {
    pub(crate) path: PathBuf,
    pub(crate) format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    PrismFile(PrismFile),
    AllPrismFiles,
    Drn,
    Mrmc,
    Matlab,
    Dot,
    /// What processes are lowered to.
    Modules,
    Properties,
}

impl Format {
    /// Whether it is the PRISM language, which takes no states to write.
    pub(crate) fn is_source(self) -> bool {
        matches!(self, Self::Modules | Self::Properties)
    }
}

impl Exchange {
    /// The files to write, each with its flag. A format of several files goes by the name that was given.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        self.export.iter().map(|export| ("--export", export.path.as_path())).chain(self.tables())
    }

    /// Whether any of them is made of the model's states.
    pub(crate) fn needs_states(&self) -> bool {
        self.export.iter().any(|export| !export.format.is_source()) || self.tables().next().is_some()
    }

    /// Those that are tables of a model's states.
    pub(crate) fn tables(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let flags = [
            ("--export-strategy", &self.export_strategy),
            ("--export-transient", &self.export_transient),
            ("--export-steady-state", &self.export_steady_state),
        ];
        flags.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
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
        "prism" => Format::Modules,
        "props" => Format::Properties,
        other => Format::PrismFile(
            PrismFile::ALL.into_iter().find(|kind| kind.extension() == other).ok_or(
                "the end of the name gives the format: .tra, .sta, .lab, .srew, .trew, .all, .drn, .mrmc, .m, .dot, \
                 .prism or .props",
            )?,
        ),
    };
    Ok(Export { path, format })
}

fn time(text: &str) -> Result<RBig, &'static str> {
    property::decimal(text).ok_or("expected a number that is at least 0")
}

//! What is wanted besides the bounds: explanations, stages of the method, and exports.

use std::path::PathBuf;

use dashu::rational::RBig;
use models::exchange::PrismFile;

#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted {
    /// How many of the likeliest runs to find for every result.
    pub(crate) runs: Option<usize>,
    /// Whether a run is to be saved as a witness.
    pub(crate) witness: bool,
    /// Whether its packets are.
    pub(crate) capture: bool,
    pub(crate) detail: Detail,
    pub(crate) dump: Option<Stage>,
    /// Whether that stage is printed for Graphviz.
    pub(crate) dumps_dot: bool,
    pub(crate) exports: Vec<Export>,
}

/// How much the caller can show of an explanation that the user has not asked for. Such an explanation gets little
/// effort, and none in a sweep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Detail {
    #[default]
    Nothing,
    /// One run, for a threshold that is violated.
    OneRun,
    /// A few runs, likewise.
    FewRuns,
    /// A few runs and the predicates, for every result.
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Cfg,
    BooleanProgram,
    Game,
}

#[derive(Clone, Debug)]
pub(crate) struct Export {
    /// A format that has several files derives their names from this.
    pub(crate) path: PathBuf,
    pub(crate) format: Format,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    PrismFile(PrismFile),
    AllPrismFiles,
    Drn,
    Mrmc,
    Matlab,
    Dot,
    /// The modules, in the PRISM language, that processes are lowered to.
    Modules,
    /// The properties of those modules.
    Properties,
    /// The commands of a model, and its properties.
    Jani,
    /// A table of the best choice in each state.
    Strategy,
    /// A table of the probability of each state at this time, or else in the long run.
    Distribution(Option<RBig>),
}

impl Wanted {
    /// Whether the user has asked for every result to be explained.
    pub(crate) fn explains(&self) -> bool {
        self.runs.is_some() || self.witness || self.capture
    }

    /// Whether the control-flow graph is all that is wanted.
    pub(crate) fn dumps_cfg(&self) -> bool {
        self.dump == Some(Stage::Cfg)
    }

    pub(crate) fn formats(&self) -> impl Iterator<Item = &Format> {
        self.exports.iter().map(|export| &export.format)
    }
}

impl Format {
    /// Whether it has commands, and so can be written with no state explored.
    pub(crate) fn is_source(&self) -> bool {
        matches!(self, Self::Modules | Self::Properties | Self::Jani)
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self, Self::Strategy | Self::Distribution(_))
    }

    /// The flag that asks for it.
    pub(crate) fn flag(&self) -> &'static str {
        match self {
            Self::Strategy => "--export-strategy",
            Self::Distribution(Some(_)) => "--export-transient",
            Self::Distribution(None) => "--export-steady-state",
            _ => "--export",
        }
    }
}

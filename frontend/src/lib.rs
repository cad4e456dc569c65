//! C text to a probabilistic control-flow graph.

mod analysis;
mod build;
pub mod cfg;
mod headers;
mod library;
mod lower;
mod lowered;
mod request;
mod syntax;
mod target;
mod types;

pub use analysis::{Checks, Live, LiveFrame, Liveness};
pub use build::{Compilation, Database};
pub use diagnostics::{Diagnostic, Place};
pub use library::{Model, PRELUDE};
pub use lowered::Lowered;
pub use request::{Automaton, Deadline, Earnings, Entry, Input, Monitor, Move, Test};
pub use syntax::read_text;
pub use target::Target;

/// The parts of `qprover_net.h` as one text. Each uses just those before it, and the first opens the include guard.
macro_rules! net_header {
    ($($part:literal),* $(,)?) => {
        concat!($(include_str!(concat!("../include/qprover_net/", $part, ".h")), "\n",)* "#endif\n")
    };
}

/// The name and the text of each header that a program finds without `-I`. They also compile natively.
pub const HEADERS: [(&str, &str); 2] = [
    ("qprover.h", include_str!("../include/qprover.h")),
    (
        "qprover_net.h",
        net_header![
            "interface",
            "platform",
            "linux",
            "kernel/state",
            "kernel/clock",
            "kernel/signal",
            "kernel/watch",
            "kernel/descriptor",
            "kernel/address",
            "kernel/packet",
            "kernel/delivery",
            "kernel/schedule",
            "kernel/binding",
            "kernel/ancillary",
            "kernel/send",
            "kernel/receive",
            "kernel/socket",
            "kernel/options",
            "kernel/pipe",
            "kernel/counter",
            "kernel/poll",
            "kernel/epoll",
            "world/channel",
            "world/files",
            "libc/return",
            "libc/time",
            "libc/descriptor",
            "libc/transfer",
            "libc/socket",
            "libc/wait",
            "libc/glibc",
            "libc/time64",
            "libc/unmodelled",
        ],
    ),
];

/// A variable in the environment of each preprocessor that is started, by which a caller that gives up
/// waiting can tell it from other child processes.
pub const PREPROCESSOR_MARK: &str = "QPROVER_PREPROCESSOR";

/// A C program that has been preprocessed and parsed, which is done once for all its properties.
///
/// Both methods recurse as deeply as the program nests, so they need a thread with a large stack.
pub struct Sources {
    units: Vec<syntax::Unit>,
    entry: Entry,
}

impl Sources {
    /// Preprocesses and parses the files.
    pub fn read(input: &Input) -> Result<Self, Diagnostic> {
        Ok(Self { units: syntax::read(input)?, entry: input.entry.clone() })
    }

    /// Where a file defines or undefines the macro `name`, and so overrides [`Input::defines`].
    pub fn redefinition(&self, name: &str) -> Option<Place> {
        syntax::redefinition(&self.units, name)
    }

    /// Every word in the files and their headers, before preprocessing and outside comments.
    pub fn written_words(&self) -> std::collections::BTreeSet<String> {
        syntax::written_words(&self.units)
    }

    /// The files that the preprocessor names as read: the sources, and the headers that they include.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        self.units.iter().flat_map(|unit| &unit.files).map(Into::into).collect()
    }

    /// The CFG of what a run can reach, with the formulas of the monitors.
    pub fn lower(&self, monitors: &[Monitor]) -> Result<Lowered, Diagnostic> {
        lower::lower(&self.units, &self.entry, monitors)
    }
}

//! C text to a probabilistic control-flow graph.

mod analysis;
mod build;
pub mod cfg;
mod headers;
mod host;
mod library;
mod lower;
mod lowered;
mod request;
mod syntax;
pub mod system;
mod target;
mod types;

pub use analysis::{Checks, Live, LiveFrame, Liveness};
pub use build::{Compilation, Database};
pub use diagnostics::{Diagnostic, Place};
pub use host::HEADERS;
pub use library::{Model, PRELUDE};
pub use lower::bodiless_function;
pub use lowered::Lowered;
pub use request::{Automaton, Deadline, Earnings, Entry, Input, Marking, Monitor, Move, Test};
pub use syntax::{names_before_brackets, read_text};
pub use target::Target;

/// A variable in the environment of each preprocessor that is started, by which a caller that gives up
/// waiting can tell it from other child processes.
pub const PREPROCESSOR_MARK: &str = "QPROVER_PREPROCESSOR";

/// A C program that has been preprocessed and parsed, which is done once for all its properties.
///
/// Both methods recurse as deeply as the program nests, so they need a thread with a large stack.
pub struct Sources {
    units: Vec<syntax::Unit>,
    linked: Linked,
}

/// What the user's files make up.
enum Linked {
    Program(Entry),
    System(Box<system::Parts>),
}

impl Sources {
    /// Preprocesses and parses the files.
    pub fn read(input: &Input) -> Result<Self, Diagnostic> {
        Ok(Self { units: syntax::read(input)?, linked: Linked::Program(input.entry.clone()) })
    }

    /// The same for the nodes of a system, which becomes one program.
    pub fn read_system(system: &system::System) -> Result<Self, Diagnostic> {
        let (units, parts) = system.read()?;
        Ok(Self { units, linked: Linked::System(parts.into()) })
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
        lower::lower(&self.units, &self.linked, monitors)
    }
}

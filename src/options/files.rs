//! What a file holds, by the end of its name.

use std::path::Path;

use models::calculus::Calculus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Program,
    Model(Notation),
    Properties,
}

/// How a model is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Prism,
    Processes(Calculus),
    PrismFiles,
    Drn,
}

impl FileKind {
    pub(crate) const HINT: &str = "C files end in .c or .i, models in .prism, .pm, .nm, .sm, .pi, .spa, .tra or .drn, \
        and properties files in .props, .pctl or .csl; give a property as --prop 'Pmax fail', in quotes";

    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" | "i" => Some(Self::Program),
            "prism" | "pm" | "nm" | "sm" => Some(Self::Model(Notation::Prism)),
            "pi" => Some(Self::Model(Notation::Processes(Calculus::Pi))),
            "spa" => Some(Self::Model(Notation::Processes(Calculus::Spa))),
            "tra" => Some(Self::Model(Notation::PrismFiles)),
            "drn" => Some(Self::Model(Notation::Drn)),
            "props" | "pctl" | "csl" => Some(Self::Properties),
            _ => None,
        }
    }
}

impl Notation {
    /// Whether it lists the states one by one.
    pub(crate) fn is_listing(self) -> bool {
        matches!(self, Self::PrismFiles | Self::Drn)
    }
}

//! What a file holds, by the end of its name, which files go together, and how they are read.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use diagnostics::{Diagnostic, Document};
use models::calculus::Calculus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Program,
    System,
    Model(Notation),
    Properties,
}

/// How a model is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Prism,
    Jani,
    Processes(Calculus),
    PrismFiles,
    Drn,
}

impl FileKind {
    pub(crate) const HINT: &str = "C files end in .c or .i, a system in .toml, models in .prism, .pm, .nm, .sm, .ma, \
        .jani, .pi, .spa, .tra or .drn, and properties files in .props, .pctl or .csl; give a property as \
        --prop 'Pmax fail', in quotes";

    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" | "i" => Some(Self::Program),
            "toml" => Some(Self::System),
            "prism" | "pm" | "nm" | "sm" | "ma" => Some(Self::Model(Notation::Prism)),
            "jani" => Some(Self::Model(Notation::Jani)),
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

/// The files that lie beside a `.tra` and are read with it, each with what follows the stem of its name.
/// `m1.srew` belongs to `m1.tra` if there is one, and else to `m.tra`.
pub(crate) fn companions(file: &Path) -> Vec<(String, PathBuf)> {
    let beside = |suffix: &str| {
        let mut name = file.with_extension("").into_os_string();
        name.push(suffix);
        PathBuf::from(name)
    };
    let exists = |suffix: &String| beside(suffix).is_file();
    let is_own =
        |number: &usize| reward_suffixes(*number).iter().any(exists) && !exists(&format!("{number}.tra"));
    let rewards = [0].into_iter().chain((1..).take_while(is_own)).flat_map(reward_suffixes);
    let suffixes = [".sta", ".lab"].map(str::to_owned).into_iter().chain(rewards).filter(exists);
    suffixes.map(|suffix| (suffix.clone(), beside(&suffix))).collect()
}

/// A lone reward structure has no number.
pub(crate) fn reward_suffixes(number: usize) -> [String; 2] {
    ["srew", "trew"].map(|end| if number == 0 { format!(".{end}") } else { format!("{number}.{end}") })
}

pub(crate) fn read_document(path: &Path, most_mib: u64) -> Result<Document, Diagnostic> {
    Ok(Document { file: Some(path.display().to_string()), text: read_text(path, most_mib)? })
}

thread_local! {
    /// The files that [`read_text`] has been asked for, while [`recording_reads`] is at work.
    static READS: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// Does `work`, and tells which files it has read. Many are named by no flag, such as those beside a `.tra` and the
/// response files of a compilation database.
pub(crate) fn recording_reads<T>(work: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    READS.set(Some(Vec::new()));
    (work(), READS.take().unwrap_or_default())
}

/// A file's text, with no byte-order mark, and with `\n` at the end of each line.
pub(crate) fn read_text(path: &Path, most_mib: u64) -> Result<String, Diagnostic> {
    READS.with_borrow_mut(|log| log.as_mut().map(|log| log.push(path.to_owned())));
    let bytes = frontend::read_text(path, most_mib)?;
    Ok(String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

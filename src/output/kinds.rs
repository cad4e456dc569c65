//! Which files an output's name stands for, and whether a file that is already there is an earlier output.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use models::calculus::EXPORT_MARK;
use models::exchange::PrismFile;

use crate::request::{FileKind, companions};

/// How a witness starts. It is a C file, but no input.
pub(crate) const WITNESS_MARK: &str = "/* qprover witness, format ";

/// How the outputs start. No C source or header starts so.
const MARKS: [&str; 20] = [
    WITNESS_MARK,
    EXPORT_MARK,
    models::jani::EXPORT_MARK,
    // The reports.
    "<?xml",
    "<testsuite",
    "<!DOCTYPE html",
    "<svg",
    "name,property,",
    "program,constants,",
    // The exported models.
    "@type: ",
    "// labels of no state:",
    "# Transitions (",
    "# Reward structure",
    "0=\"init\"",
    "STATES ",
    "TRANSITIONS ",
    "#DECLARATION",
    "entries = [",
    "digraph model {",
    "{\n  \"$schema\"",
];

/// An exported table starts with a column for each of a model's variables, so it is known by the end of its first line.
const TABLE_MARKS: [&str; 2] = [",choice,action,line", ",lower,upper"];

/// How much of the start of a file is looked at.
const HEAD_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    /// There is no regular file, or it is empty.
    Nothing,
    EarlierOutput,
    Other,
}

impl Contents {
    pub(super) fn of(path: &Path) -> Self {
        if !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
            return Self::Nothing;
        }
        let head = head(path);
        let (first, rest) = head.split_once('\n').unwrap_or((&head, ""));
        let is_matrix = first.contains(' ')
            && first
                .split(' ')
                .all(|word| word.parse::<f64>().is_ok_and(|_| word.starts_with(char::is_numeric)));
        let is_states = first.starts_with('(') && rest.starts_with("0:(");
        let is_table = TABLE_MARKS.iter().any(|mark| first.trim_end().ends_with(mark));
        let is_capture = head.starts_with("\n\r\r\n") && head.get(..64).unwrap_or(&head).contains("qprover");
        let is_output = is_capture
            || is_matrix
            || is_states
            || is_table
            || MARKS.iter().any(|mark| head.starts_with(mark));
        if is_output { Self::EarlierOutput } else { Self::Other }
    }
}

/// It is empty if the file cannot be read.
fn head(path: &Path) -> String {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Whether the file has the name of an input, and `flag` cannot have written it. The flag's own value was then most
/// likely left out.
pub(super) fn is_meant_as_input(flag: &str, path: &Path, contents: Contents) -> bool {
    let has_extension = |extension| path.extension().is_some_and(|it| it == extension);
    let is_listing = has_extension("drn") || PrismFile::ALL.iter().any(|it| has_extension(it.extension()));
    let is_source = FileKind::of(path).is_some() || has_extension("h");
    match (contents, flag) {
        (Contents::Nothing, _) if !path.is_file() => false,
        (_, "--export") if is_listing => false,
        (Contents::EarlierOutput, "--export") => false,
        (Contents::EarlierOutput, "--witness") if head(path).starts_with(WITNESS_MARK) => false,
        _ => is_listing || is_source || path.ends_with("compile_commands.json"),
    }
}

/// Whether a reader would take the file for a report, whatever it holds.
pub(super) fn is_named_as_report(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| ["xml", "sarif", "json", "html", "csv", "svg"].iter().any(|known| it == *known))
}

/// The files that `flag` may write under this name. For an export, that includes the reward files of an earlier
/// model, since they would be read together with the new transitions.
pub(super) fn files_of(flag: &str, path: &Path) -> Vec<PathBuf> {
    let extensions = match path.extension().and_then(|it| it.to_str()).filter(|_| flag == "--export") {
        Some("mrmc") => return ["tra", "lab", "rew", "rewi"].map(|it| path.with_added_extension(it)).into(),
        Some("all") => PrismFile::ALL.map(PrismFile::extension).into(),
        Some(extension @ ("srew" | "trew")) => vec![extension],
        _ => return vec![path.to_owned()],
    };
    let mut files: Vec<_> = extensions.iter().map(|it| path.with_extension(it)).collect();
    for (_, file) in companions(path) {
        if extensions.iter().any(|it| file.extension() == Some(it.as_ref())) && !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

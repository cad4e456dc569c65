//! The files that a command line names, even though it has a bad flag and cannot be parsed.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The flags of [`Flags::outputs`](super::Flags::outputs).
const OUTPUT_FLAGS: [&str; 11] = [
    "--junit",
    "--sarif",
    "--report",
    "--witness",
    "--pcap",
    "--csv",
    "--plot",
    "--export",
    "--export-strategy",
    "--export-transient",
    "--export-steady-state",
];

#[derive(Default)]
pub(crate) struct RefusedLine {
    /// Each with its flag.
    pub(crate) outputs: Vec<(&'static str, PathBuf)>,
    /// Any of these may be an input.
    pub(crate) other_words: Vec<PathBuf>,
}

impl RefusedLine {
    pub(crate) fn scan(mut words: impl Iterator<Item = OsString>) -> Self {
        let mut line = Self::default();
        while let Some(word) = words.next().filter(|word| word != "--") {
            let mut parts = word.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
            let (name, value) = (parts.next().unwrap_or_default(), parts.next().map(OsStr::to_owned));
            match OUTPUT_FLAGS.into_iter().find(|flag| name == *flag) {
                Some(flag) => line.outputs.extend(value.or_else(|| words.next()).map(|it| (flag, it.into()))),
                None => line.other_words.extend(value.into_iter().chain([word]).map(PathBuf::from)),
            }
        }
        line.other_words.extend(words.map(PathBuf::from));
        line
    }
}

//! The text of the user's files, for quoting.

use std::collections::HashMap;
use std::path::Path;

/// Files by name, each read once.
#[derive(Default)]
pub(super) struct Source(HashMap<String, Vec<String>>);

impl Source {
    /// As the preprocessor counts them, in whatever encoding. There are none if the file cannot be read.
    pub(super) fn lines(&mut self, file: &str) -> &[String] {
        self.0.entry(file.to_owned()).or_insert_with(|| {
            let text = read(file).unwrap_or_default().replace("\r\n", "\n");
            let lines = text.trim_start_matches('\u{feff}').split_terminator(['\n', '\r']);
            lines.map(|line| line.trim_end().to_owned()).collect()
        })
    }

    /// Counted from 1.
    pub(super) fn line(&mut self, file: &str, line: u32) -> Option<&str> {
        self.lines(file).get(line.checked_sub(1)? as usize).map(String::as_str)
    }
}

/// A `#line` directive can name anything, so only a regular file is read.
fn read(file: &str) -> Option<String> {
    if Path::new(file).is_file() {
        return Some(String::from_utf8_lossy(&std::fs::read(file).ok()?).into_owned());
    }
    frontend::HEADERS.iter().find(|(name, _)| *name == file).map(|&(_, text)| text.to_owned())
}

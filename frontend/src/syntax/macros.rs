//! What a program does with a macro that is defined from outside.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::Unit;
use super::lex::{Kind, lex};
use crate::Place;

/// The first `#define` or `#undef` of `name` that the preprocessor met in a file.
pub(crate) fn redefinition(units: &[Unit], name: &str) -> Option<Place> {
    let mut directives = units.iter().flat_map(|unit| {
        let lines = unit.macros.lines().zip(&unit.macro_lines);
        lines.map(|(text, &(file, line))| (text, &unit.files[file as usize], line))
    });
    // The preprocessor's own places are named like `<command-line>`.
    let (_, file, line) = directives
        .find(|(text, file, _)| text.split([' ', '(']).nth(1) == Some(name) && !file.starts_with('<'))?;
    Some(Place::Line { file: file.clone(), line })
}

/// Whether `name` is a macro at the end of the unit.
pub(crate) fn defines(unit: &Unit, name: &str) -> bool {
    unit.macros
        .lines()
        .rfind(|line| line.split([' ', '(']).nth(1) == Some(name))
        .is_some_and(|line| line.starts_with("#define"))
}

/// The words of the files and their headers as they are written: with directives, and without comments.
pub(crate) fn written_words(units: &[Unit]) -> BTreeSet<String> {
    let files: BTreeSet<_> = units.iter().flat_map(|unit| &unit.files).map(Path::new).collect();
    let mut words = BTreeSet::new();
    // A `#line` directive can name anything, so only a regular file is read.
    for mut text in files.into_iter().filter(|file| file.is_file()).filter_map(|file| fs::read(file).ok()) {
        for byte in &mut text {
            match *byte {
                b'#' => *byte = b' ',
                b'\r' => *byte = b'\n',
                _ => {}
            }
        }
        let tokens = lex("", &text).tokens.into_iter();
        words.extend(tokens.filter(|token| token.kind == Kind::Word).map(|token| token.text.into_owned()));
    }
    words
}

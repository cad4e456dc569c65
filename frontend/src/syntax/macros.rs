//! What a program does with a macro that is defined from outside.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::Unit;
use super::lex::{Kind, lex};
use crate::Place;
use crate::cfg::Rounding;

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
    last_directive(unit, name).is_some_and(|line| line.starts_with("#define"))
}

fn last_directive<'a>(unit: &'a Unit, name: &str) -> Option<&'a str> {
    unit.macros.lines().rfind(|line| line.split([' ', '(']).nth(1) == Some(name))
}

/// When floating-point results are rounded, as the predefined macros tell. They follow from all the flags for the
/// processor, which on the host just `cc` can read.
pub(super) fn rounding(unit: &Unit) -> Rounding {
    let method = last_directive(unit, "__FLT_EVAL_METHOD__").and_then(|line| line.rsplit(' ').next());
    if matches!(method, Some("2" | "-1")) {
        Rounding::Extended
    } else if !unit.target.dialect.never_fuses
        && ["__FP_FAST_FMAF", "__FMA__"].iter().any(|it| defines(unit, it))
    {
        Rounding::Fused
    } else {
        Rounding::Strict
    }
}

/// The words of the files and their headers as they are written: with directives, and without comments.
pub(crate) fn written_words(units: &[Unit]) -> BTreeSet<String> {
    let files: BTreeSet<_> = units.iter().flat_map(|unit| &unit.files).collect();
    files.into_iter().flat_map(|file| words_of(Path::new(file))).map(|(word, _)| word).collect()
}

/// The words of a C text that a `(` follows, such as the functions that it defines or calls.
pub fn names_before_brackets(text: &str) -> BTreeSet<String> {
    let text = text.replace('#', " ");
    let tokens = lex("", text.as_bytes()).tokens;
    let pairs = tokens.windows(2).filter(|pair| pair[0].kind == Kind::Word && pair[1].text == "(");
    pairs.map(|pair| pair[0].text.to_string()).collect()
}

/// Those of one file, each with its line.
pub(super) fn words_of(file: &Path) -> Vec<(String, u32)> {
    // A `#line` directive can name anything, so only a regular file is read.
    let mut text = if file.is_file() { fs::read(file).unwrap_or_default() } else { Vec::new() };
    for at in 0..text.len() {
        match text[at..] {
            [b'#', ..] | [b'\r', b'\n', ..] => text[at] = b' ',
            [b'\r', ..] => text[at] = b'\n',
            _ => {}
        }
    }
    let words = lex("", &text).tokens.into_iter().filter(|token| token.kind == Kind::Word);
    words.map(|token| (token.text.into_owned(), token.origin.line)).collect()
}

//! An explanation for the terminal.

use std::fmt::Write;

use games::Bounds;

use super::source::Source;
use super::story::{self, Row};
use super::summary::{BOLD, DIM};
use crate::explanation::Explanation;

/// Of more rows, the start and the end are shown.
const BRIEF_ROWS: usize = 12;
const FULL_ROWS: usize = 30;
/// Of a longer line of source, the start is shown.
const MOST_CHARACTERS: usize = 64;

/// The likeliest run, with a row for each place that chooses. `title` names the result, where there are several.
pub(super) fn in_brief(explanation: &Explanation, bounds: Bounds, title: Option<&str>) -> String {
    let Some(run) = explanation.runs.first() else { return absence(explanation, bounds, title) };
    let (sought, worth) = (explanation.sought.wording(), story::worth(explanation, run));
    let mut text = format!("\n{BOLD}The likeliest of the {sought}{}{BOLD:#}, {worth}\n", suffix(title));
    table(&mut text, &story::digest(explanation, run, BRIEF_ROWS), &mut Source::default());
    _ = writeln!(text, "  it covers {}; --explain shows more", story::share(explanation, 1, bounds));
    text
}

/// Every run, step by step.
pub(super) fn in_full(explanation: &Explanation, bounds: Bounds, title: Option<&str>) -> String {
    let runs = &explanation.runs;
    if runs.is_empty() {
        return absence(explanation, bounds, title);
    }
    let mut source = Source::default();
    let mut text =
        format!("\n{BOLD}The likeliest {}{}{BOLD:#}\n", explanation.sought.wording(), suffix(title));
    for (number, run) in (1..).zip(runs) {
        _ = writeln!(text, "  run {number}, {}", story::worth(explanation, run));
        let first = runs.first().filter(|_| number > 1);
        table(&mut text, &story::rows(explanation, run, first, FULL_ROWS), &mut source);
    }
    let subject = if runs.len() == 1 { "it covers" } else { "they cover" };
    _ = writeln!(text, "  {subject} {}", story::share(explanation, runs.len(), bounds));
    let choices = story::adversary(explanation, FULL_ROWS);
    if runs.len() > 1 && !choices.is_empty() {
        _ = writeln!(text, "  what the adversary does in them");
        table(&mut text, &choices, &mut source);
    }
    text
}

fn absence(explanation: &Explanation, bounds: Bounds, title: Option<&str>) -> String {
    format!("\n{}{}.\n", story::absence(explanation, bounds), suffix(title))
}

fn suffix(title: Option<&str>) -> String {
    title.map(|title| format!(", for {title}")).unwrap_or_default()
}

fn table(text: &mut String, rows: &[Row], source: &mut Source) {
    let place =
        |row: &Row| row.place.map(|(file, line)| printable(&format!("{file}:{line}"))).unwrap_or_default();
    let place_width = rows.iter().map(|row| place(row).chars().count()).max().unwrap_or(0);
    let steps = rows.iter().filter(|row| row.place.is_some());
    let what_width = steps.map(|row| row.what.chars().count()).max().unwrap_or(0);
    for row in rows {
        let line = format!("    {:place_width$}  {:what_width$}", place(row), row.what);
        _ = match row.place.and_then(|(file, line)| source.line(file, line)).map(str::trim) {
            None | Some("") => writeln!(text, "{}", line.trim_end()),
            Some(code) => {
                let start =
                    code.char_indices().nth(MOST_CHARACTERS).map(|(end, _)| format!("{}...", &code[..end]));
                writeln!(text, "{line}  {DIM}| {}{DIM:#}", printable(start.as_deref().unwrap_or(code)))
            }
        };
        if !row.context.is_empty() {
            _ = writeln!(text, "    {:place_width$}    {DIM}{}{DIM:#}", "", row.context);
        }
    }
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

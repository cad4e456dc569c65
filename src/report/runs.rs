//! An explanation for the terminal.

use std::fmt::Write;

use games::Bounds;

use super::source::Source;
use super::summary::{BOLD, DIM};
use super::trace::{self, Row};
use crate::outcome::explanation::Explanation;

/// Of more rows, the start and the end are shown.
const BRIEF_ROWS: usize = 12;
const FULL_ROWS: usize = 30;
const TIMELINE_ROWS: usize = 100;
/// Of a longer line of source, the start is shown.
const MOST_CHARACTERS: usize = 64;

/// The likeliest run, with a row for each place that chooses. `title` names the result, where there are several.
pub(super) fn in_brief(explanation: &Explanation, bounds: Bounds, title: Option<&str>) -> String {
    let Some(run) = explanation.runs.first() else { return no_runs(explanation, bounds, title) };
    let (sought, weight) = (explanation.sought.wording(), trace::weight(explanation, run));
    let mut text = format!("\n{BOLD}The likeliest of the {sought}{}{BOLD:#}, {weight}\n", suffix(title));
    table(&mut text, &trace::by_place(explanation, run, BRIEF_ROWS), &mut Source::default());
    _ = writeln!(text, "  it covers {}; --explain shows more", trace::coverage(explanation, 1, bounds));
    text
}

/// Every run, step by step.
pub(super) fn in_full(explanation: &Explanation, bounds: Bounds, title: Option<&str>) -> String {
    let runs = &explanation.runs;
    if runs.is_empty() {
        return no_runs(explanation, bounds, title);
    }
    let mut source = Source::default();
    let mut text =
        format!("\n{BOLD}The likeliest {}{}{BOLD:#}\n", explanation.sought.wording(), suffix(title));
    for (number, run) in (1..).zip(runs) {
        _ = writeln!(text, "  run {number}, {}", trace::weight(explanation, run));
        let first = runs.first().filter(|_| number > 1);
        let most = if run.traced.is_empty() { FULL_ROWS } else { TIMELINE_ROWS };
        table(&mut text, &trace::rows(explanation, run, first, most), &mut source);
    }
    let subject = if runs.len() == 1 { "it covers" } else { "they cover" };
    _ = writeln!(text, "  {subject} {}", trace::coverage(explanation, runs.len(), bounds));
    let choices = trace::adversary(explanation, FULL_ROWS);
    if runs.len() > 1 && !choices.is_empty() {
        _ = writeln!(text, "  what the adversary does in them");
        table(&mut text, &choices, &mut source);
    }
    text
}

fn no_runs(explanation: &Explanation, bounds: Bounds, title: Option<&str>) -> String {
    format!("\n{}{}.\n", trace::no_runs(explanation, bounds), suffix(title))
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
        // A time line leaves no room for the code.
        let code = row.place.filter(|_| !row.is_timed).and_then(|(file, line)| source.line(file, line));
        _ = match code.map(str::trim) {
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

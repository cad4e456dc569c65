//! An explanation for a person to read.

use std::collections::HashMap;
use std::fmt::Write;

use abstraction::{Pick, Run};
use games::Bounds;

use super::excerpt::source_line;
use super::summary::{BOLD, DIM};
use crate::explanation::{Explanation, Sought, chance, outcome, probability, rounded, steps, subject};

/// Of a longer run, the start and the end are shown.
const MOST_ROWS: usize = 40;
/// The longest sequence of choices that is recognised when it repeats.
const LONGEST_PERIOD: usize = 12;
const MOST_OUTCOMES: usize = 4;

/// Choices that come `times` times in a row.
struct Block<'r> {
    picks: &'r [&'r Pick],
    times: usize,
}

fn blocks<'r>(mut picks: &'r [&'r Pick]) -> Vec<Block<'r>> {
    let mut blocks = vec![];
    while !picks.is_empty() {
        let block = |period| Block {
            picks: &picks[..period],
            times: picks.chunks_exact(period).take_while(|chunk| *chunk == &picks[..period]).count(),
        };
        let repeated =
            (1..=LONGEST_PERIOD.min(picks.len() / 2)).rev().map(block).filter(|block| block.times > 1);
        let best = repeated.max_by_key(|block| block.picks.len() * block.times).unwrap_or_else(|| block(1));
        picks = &picks[best.picks.len() * best.times..];
        blocks.push(best);
    }
    blocks
}

/// Lines of source, each read once.
#[derive(Default)]
struct Source<'r>(HashMap<(&'r str, u32), String>);

impl<'r> Source<'r> {
    fn line(&mut self, file: &'r str, line: u32) -> String {
        let read =
            || source_line(file.as_ref(), line).unwrap_or_default().trim().replace(char::is_control, " ");
        self.0.entry((file, line)).or_insert_with(read).clone()
    }
}

/// Where, what, and the source text.
type Row = [String; 3];

fn rows<'r>(run: &'r Run, source: &mut Source<'r>) -> Vec<Row> {
    let picks: Vec<&'r Pick> = steps(run).collect();
    let mut rows: Vec<Row> = vec![];
    let mut start = 0;
    for Block { picks: block, times } in blocks(&picks) {
        for pick in &picks[start..start + block.len()] {
            let chance = chance(pick).map_or_else(String::new, |chance| format!(", p = {}", rounded(chance)));
            let what = format!("{} is {}{chance}", subject(pick), outcome(pick));
            rows.push([format!("{}:{}", pick.file, pick.line), what, source.line(&pick.file, pick.line)]);
        }
        start += block.len() * times;
        match (times, block.len()) {
            (1, _) => {}
            (_, 1) => rows.push(remark(format!("the line above, {times} times in all"))),
            (_, lines) => rows.push(remark(format!("the {lines} lines above, {times} times in all"))),
        }
    }
    if let Some(extra @ 2..) = rows.len().checked_sub(MOST_ROWS) {
        rows.splice(MOST_ROWS / 2..MOST_ROWS / 2 + extra, [remark(format!("{extra} more lines"))]);
    }
    rows
}

fn remark(text: String) -> Row {
    [String::new(), format!("({text})"), String::new()]
}

fn table(text: &mut String, rows: &[Row]) {
    let [place_width, what_width] =
        [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for [place, what, source] in rows {
        let line = format!("    {place:place_width$}  {what:what_width$}");
        _ = match source.as_str() {
            "" => writeln!(text, "{}", line.trim_end()),
            _ => writeln!(text, "{line}  {DIM}| {source}{DIM:#}"),
        };
    }
}

/// `title` names the result, where there are several.
pub(super) fn render(explanation: &Explanation, bounds: Bounds, title: Option<&str>) -> String {
    let title = title.map(|title| format!(" for {title}")).unwrap_or_default();
    let sought = explanation.sought.wording();
    if explanation.runs.is_empty() {
        return format!("\nNo {sought} were found{title}.\n");
    }
    let mut source = Source::default();
    let mut text = format!("\n{BOLD}The likeliest {sought}{title}{BOLD:#}\n");
    for (number, run) in (1..).zip(&explanation.runs) {
        let earned = if explanation.sought == Sought::Any {
            format!(", earning {}", rounded(run.reward))
        } else {
            String::new()
        };
        _ = writeln!(text, "  run {number}, with probability {}{earned}", probability(run));
        table(&mut text, &rows(run, &mut source));
    }
    let subject = if explanation.runs.len() == 1 { "this run covers" } else { "these runs cover" };
    _ = writeln!(
        text,
        "  {subject} {}% of the probability of all {sought}",
        rounded(100.0 * explanation.coverage(bounds))
    );

    let choice = |((file, line, subject), outcomes): ((_, _, String), indexmap::IndexSet<String>)| {
        let more = if outcomes.len() > MOST_OUTCOMES { " and others" } else { "" };
        let always = if outcomes.len() == 1 { "always " } else { "" };
        let outcomes: Vec<_> = outcomes.into_iter().take(MOST_OUTCOMES).collect();
        [
            format!("{file}:{line}"),
            format!("{subject} is {always}{}{more}", outcomes.join(" or ")),
            source.line(file, line),
        ]
    };
    let choices: Vec<Row> = explanation.adversary().into_iter().map(choice).collect();
    if !choices.is_empty() {
        _ = writeln!(text, "  what the adversary does in them");
        table(&mut text, &choices);
    }
    text
}

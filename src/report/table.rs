//! Several results, one on each line.

use anstyle::Style;
use indicatif::HumanCount;

use super::summary::{BOLD, DIM, Wording};
use crate::outcome::{Answer, Findings};
use crate::request::Request;

pub(crate) type Cell = (String, Style);

pub(super) fn render(request: &Request, findings: &Findings) -> String {
    let constants = findings.sweep[0].iter().map(|(name, _)| name);
    let titles = ["Name", "Property"].into_iter().chain(constants);
    let titles = titles.chain(["Result", "Bounds", "Exact", "States", "Concrete", "Seconds", "Note"]);
    let mut rows: Vec<Vec<Cell>> = vec![titles.map(|title| (title.to_owned(), BOLD)).collect()];
    for answer @ Answer { task, setting, .. } in &findings.answers {
        let Wording { headline, style, bounds, shortfall } = Wording::new(request, findings, answer);
        let plain = |text| (text, Style::new());
        let mut row = vec![plain(task.name.clone().unwrap_or_default()), plain(task.text.clone())];
        row.extend(setting.iter().map(|(_, value)| plain(value.to_owned())));
        row.extend([
            (headline, style),
            plain(bounds),
            plain(answer.exact.clone().unwrap_or_default()),
            (HumanCount(answer.size.states as u64).to_string(), DIM),
            (answer.concrete_states.map(|it| HumanCount(it as u64).to_string()).unwrap_or_default(), DIM),
            (format!("{:.2}", answer.time.as_secs_f64()), DIM),
            plain(shortfall.unwrap_or_default()),
        ]);
        rows.push(row);
    }
    lay_out(&rows)
}

/// The first row holds the titles. A column with nothing below its title is left out.
pub(crate) fn lay_out(rows: &[Vec<Cell>]) -> String {
    let width = |text: &str| text.chars().count();
    let columns: Vec<_> = (0..rows[0].len())
        .filter(|&column| rows[1..].iter().any(|row| !row[column].0.is_empty()))
        .map(|column| (column, rows.iter().map(|row| width(&row[column].0)).max().unwrap_or(0)))
        .collect();
    let line = |row: &Vec<Cell>| {
        let cells = columns.iter().map(|&(column, widest)| {
            let (text, style) = &row[column];
            format!("{style}{text}{style:#}{}", " ".repeat(widest + 2 - width(text)))
        });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

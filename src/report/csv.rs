//! Results as CSV (RFC 4180), with no cell that a spreadsheet would run as a formula.

use super::{decimal, json};
use crate::answer::Findings;
use crate::job::Job;

const BEFORE_CONSTANTS: [&str; 2] = ["name", "property"];
const AFTER_CONSTANTS: [&str; 8] =
    ["status", "lower", "upper", "exact", "states", "refinements", "predicates", "seconds"];
const ESTIMATES: [&str; 3] = ["estimate", "confidence low", "confidence high"];

/// A line for each result, with a column for each constant.
pub(super) fn render(job: &Job, findings: &Findings) -> String {
    let constants = job.settings[0].iter().map(|(name, _)| {
        let is_taken = BEFORE_CONSTANTS.contains(&name) || AFTER_CONSTANTS.contains(&name);
        if is_taken { format!("const {name}") } else { name.to_owned() }
    });
    let [before, after] =
        [&BEFORE_CONSTANTS[..], &AFTER_CONSTANTS].map(|it| it.iter().map(ToString::to_string));
    let estimates =
        ESTIMATES.iter().filter(|_| job.options.exchange.simulate.is_some()).map(ToString::to_string);
    let mut rows = vec![before.chain(constants).chain(after).chain(estimates.clone()).collect()];
    for ((task, setting), answer) in job.rows().zip(&findings.answers) {
        let mut row = vec![task.name.clone().unwrap_or_default(), task.text.clone()];
        row.extend(setting.iter().map(|(_, value)| value.to_owned()));
        let [lower, upper] = decimal::ends(answer.bounds);
        row.extend([
            json::status(answer.status).to_owned(),
            lower,
            upper,
            answer.exact.clone().unwrap_or_default(),
            answer.size.states.to_string(),
            answer.refinements().to_string(),
            answer.size.predicates.to_string(),
            format!("{:.6}", answer.time.as_secs_f64()),
        ]);
        let figures =
            answer.estimate.map(|it| [it.mean, it.interval[0], it.interval[1]].map(|it| it.to_string()));
        row.extend(figures.unwrap_or_default().into_iter().take(estimates.clone().count()));
        rows.push(row);
    }
    table(rows)
}

/// The rows must be of one length.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(inert)).expect("the rows are of one length");
    }
    String::from_utf8(writer.into_inner().expect("memory can be written")).expect("the cells are text")
}

/// Spreadsheets run a cell that starts like a formula even in quotes, but not after an apostrophe.
fn inert(cell: String) -> String {
    let is_number = cell.parse::<f64>().is_ok_and(f64::is_finite);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number { format!("'{cell}") } else { cell }
}

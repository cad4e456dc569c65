//! The results as CSV.

use super::json;
use crate::format::{csv, decimal};
use crate::outcome::{Answer, Findings};
use crate::request::Request;

const BEFORE_CONSTANTS: [&str; 2] = ["name", "property"];
const AFTER_CONSTANTS: [&str; 8] =
    ["status", "lower", "upper", "exact", "states", "refinements", "predicates", "seconds"];
const ESTIMATES: [&str; 3] = ["estimate", "confidence low", "confidence high"];

/// A line for each result, with a column for each constant.
pub(crate) fn render(request: &Request, findings: &Findings) -> String {
    let constants = findings.sweep[0].iter().map(|(name, _)| {
        let is_taken = BEFORE_CONSTANTS.contains(&name) || AFTER_CONSTANTS.contains(&name);
        if is_taken { format!("const {name}") } else { name.to_owned() }
    });
    let [before, after] =
        [&BEFORE_CONSTANTS[..], &AFTER_CONSTANTS].map(|it| it.iter().map(ToString::to_string));
    let estimates = ESTIMATES.iter().filter(|_| request.simulation.is_some()).map(ToString::to_string);
    let mut rows = vec![before.chain(constants).chain(after).chain(estimates.clone()).collect()];
    for answer @ Answer { task, setting, .. } in &findings.answers {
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
    csv::table(rows)
}

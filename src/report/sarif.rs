//! What needs attention, as a log in SARIF 2.1.0.
//!
//! A property that holds or converges is left out, since services show every result as an alert.

use std::path::{Path, PathBuf};

use abstraction::Run;
use games::Status;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{ci, trace};
use crate::outcome::Findings;
use crate::outcome::explanation::{Explanation, probability};
use crate::request::Request;
use diagnostics::Diagnostic;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// The name by which a relative URI refers to the working folder.
const ROOT: &str = "SRCROOT";

/// Of a longer run, the start and the end are given.
const MOST_STEPS: usize = 100;

/// GitHub refuses a log with more. Violations come first, so they are never left out.
const MOST_RESULTS: usize = 25_000;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// GitHub requires each of the three texts.
struct Rule {
    id: &'static str,
    level: &'static str,
    summary: &'static str,
    description: &'static str,
    help: &'static str,
}

const VIOLATED: Rule = Rule {
    id: "violated",
    level: "error",
    summary: "A threshold is violated",
    description: "The proved bounds on a probability or an expected value are on the wrong side of a threshold.",
    help: "For a C program, run qprover with --explain to see the likeliest runs, or with --witness to replay one.",
};
const UNKNOWN: Rule = Rule {
    id: "unknown",
    level: "warning",
    summary: "The bounds did not converge or decide",
    description: "The bounds contain the true value, but are too far apart to answer the property.",
    help: "Raise the limit that was reached, or look at the warnings, which name what keeps the bounds apart.",
};
const WARNING: Rule = Rule {
    id: "warning",
    level: "warning",
    summary: "A result may not mean what was intended",
    description: "The program, the model or a property has something that is often a mistake, or that is not modelled.",
    help: "Check the line that the message names.",
};
const ASSUMPTION: Rule = Rule {
    id: "assumption",
    level: "note",
    summary: "The results rest on an assumption",
    description: "The input leaves something open, such as a function with no body, and the results hold as it was taken.",
    help: "Check that the assumption is true, or supply what is missing.",
};
const BAD_INPUT: Rule = Rule {
    id: "bad-input",
    level: "error",
    summary: "The input cannot be checked",
    description: "A file, a property or a flag was refused, so nothing has been proved.",
    help: "Mend what the message names, and run qprover again.",
};

pub(crate) fn findings(request: &Request, findings: &Findings) -> String {
    let (log, remarks) = (Log::new(request), findings.all_remarks());
    let answers = findings.answers.iter().filter_map(|answer| {
        let rule = match answer.status {
            Status::Converged | Status::Holds => return None,
            Status::Violated => VIOLATED,
            Status::Unknown(_) => UNKNOWN,
        };
        let mut result = log.result(&rule, &answer.task.message(ci::verdict(request, findings, answer)));
        if let Some(explanation) = answer.explanation.as_ref().filter(|it| !it.runs.is_empty()) {
            result["codeFlows"] = explanation.runs.iter().map(|run| log.flow(explanation, run)).collect();
        }
        Some(result)
    });
    let warnings = remarks.warnings.iter().map(|warning| log.result(&WARNING, warning));
    let assumptions = remarks.assumptions.iter().map(|assumption| log.result(&ASSUMPTION, assumption));
    log.render(&answers.chain(warnings).chain(assumptions).take(MOST_RESULTS).collect::<Vec<_>>())
}

pub(crate) fn error(request: &Request, error: &Diagnostic) -> String {
    let log = Log::new(request);
    log.render(&[log.result(&BAD_INPUT, error)])
}

struct Log<'a> {
    /// The working folder.
    root: PathBuf,
    /// Stands as the location of a result that has none, since GitHub would refuse that result.
    main_file: &'a Path,
}

impl<'a> Log<'a> {
    fn new(request: &'a Request) -> Self {
        let main_file = request.subject_files().next().or(request.files.first().map(PathBuf::as_path));
        Self {
            root: Path::new(".").canonicalize().unwrap_or("/".into()),
            main_file: main_file.unwrap_or(".".as_ref()),
        }
    }

    fn render(&self, results: &[Value]) -> String {
        let rules = [VIOLATED, UNKNOWN, WARNING, ASSUMPTION, BAD_INPUT].map(|rule| {
            json!({
                "id": rule.id,
                "shortDescription": text(rule.summary),
                "fullDescription": text(rule.description),
                "help": text(rule.help),
                "defaultConfiguration": { "level": rule.level },
            })
        });
        let run = json!({
            "tool": { "driver": { "name": "qprover", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            // GitHub refuses the log of an execution that failed. Bad input is therefore a result like any other.
            "invocations": [{ "executionSuccessful": true }],
            "originalUriBaseIds": { ROOT: { "uri": format!("file://{}", uri(&self.root.join(""))) } },
            "results": results,
        });
        format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
    }

    fn result(&self, rule: &Rule, message: &Diagnostic) -> Value {
        let own = message.line().and_then(|(file, line)| self.location(file.as_ref(), line));
        let words = if own.is_some() { message.with_notes() } else { message.in_full() };
        json!({
            "ruleId": rule.id,
            "level": rule.level,
            "message": text(&words),
            "locations": [own.unwrap_or_else(|| self.fallback())],
        })
    }

    fn flow(&self, explanation: &Explanation, run: &Run) -> Value {
        let step = |row: trace::Row| {
            let place = row.place.and_then(|(file, line)| self.location(file.as_ref(), line));
            let mut location = place.unwrap_or_else(|| self.fallback());
            location["message"] = text(&row.what);
            json!({ "location": location })
        };
        let steps: Value = trace::rows(explanation, run, None, MOST_STEPS).into_iter().map(step).collect();
        let about = format!("a run with probability {}", probability(run));
        json!({ "message": text(&about), "threadFlows": [{ "locations": steps }] })
    }

    /// None if there is no such file, as for the models of the C library.
    fn location(&self, file: &Path, line: u32) -> Option<Value> {
        Some(self.physical_location(&file.canonicalize().ok()?, line))
    }

    /// The first line of the main file, even if that does not exist.
    fn fallback(&self) -> Value {
        self.location(self.main_file, 1)
            .unwrap_or_else(|| self.physical_location(&self.root.join(self.main_file), 1))
    }

    /// The path of the `file` is absolute.
    fn physical_location(&self, file: &Path, line: u32) -> Value {
        let artifact = match file.strip_prefix(&self.root) {
            Ok(relative) => json!({ "uri": uri(relative), "uriBaseId": ROOT }),
            Err(_) => json!({ "uri": format!("file://{}", uri(file)) }),
        };
        json!({ "physicalLocation": { "artifactLocation": artifact, "region": { "startLine": line.max(1) } } })
    }
}

fn uri(path: &Path) -> String {
    percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string()
}

/// Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link.
fn text(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

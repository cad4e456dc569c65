//! The results as a JSON document.

use std::time::Duration;

use abstraction::Unfinished;
use diagnostics::{Diagnostic, Place};
use games::{Bounds, Round, Size, Status};
use indexmap::IndexMap;
use models::explicit::Estimate;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::format::decimal::{Decimal, Rounding};
use crate::outcome::explanation::{Explanation, is_drawn, outcome, repeated_steps, steps, subject};
use crate::outcome::unfinished;
use crate::outcome::{Answer, Findings};

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    results: Vec<Entry<'a>>,
    assumptions: Vec<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    property: &'a str,
    constants: IndexMap<&'a str, Box<RawValue>>,
    engine: &'static str,
    status: &'static str,
    lower: Box<RawValue>,
    upper: Box<RawValue>,
    exact: Option<&'a str>,
    rounds: Vec<RoundEntry>,
    stats: Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<ExplanationEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<EstimateEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unfinished: Vec<UnfinishedEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    with_unfinished: Option<Interval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    without_checks: Option<Interval>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    open_checks: Vec<String>,
}

#[derive(Serialize)]
struct Interval {
    lower: Box<RawValue>,
    upper: Box<RawValue>,
}

#[derive(Serialize)]
struct UnfinishedEntry<'a> {
    kind: &'static str,
    file: Option<&'a str>,
    line: Option<u32>,
    probability: Interval,
}

#[derive(Serialize)]
struct EstimateEntry {
    mean: Box<RawValue>,
    low: Box<RawValue>,
    high: Box<RawValue>,
    confidence: f64,
    runs: u64,
    cut_off: u64,
}

#[derive(Serialize)]
struct RoundEntry {
    lower: Box<RawValue>,
    upper: Box<RawValue>,
    states: usize,
    nodes: usize,
    predicates: usize,
    predicates_added: usize,
    sat_calls: u64,
    seconds: Phases,
}

#[derive(Serialize)]
struct Phases {
    refine: f64,
    build: f64,
    solve: f64,
}

#[derive(Serialize)]
struct ExplanationEntry<'a> {
    coverage: f64,
    runs: Vec<RunEntry<'a>>,
}

#[derive(Serialize)]
struct RunEntry<'a> {
    probability: f64,
    reward: f64,
    steps: Vec<StepEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<usize>,
}

#[derive(Serialize)]
struct StepEntry<'a> {
    file: &'a str,
    line: u32,
    by: &'static str,
    choice: String,
    outcome: String,
}

#[derive(Serialize)]
struct Stats {
    states: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    concrete_states: Option<usize>,
    refinements: usize,
    predicates: usize,
    seconds: f64,
}

pub(crate) fn render(findings: &Findings) -> String {
    let document = Document {
        schema: 1,
        results: findings.answers.iter().map(entry).collect(),
        assumptions: findings.all_remarks().assumptions.iter().map(Diagnostic::one_line).collect(),
    };
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

fn entry(answer: &Answer) -> Entry<'_> {
    let Answer { task, setting, .. } = answer;
    let (lower, upper) = interval(&answer.bounds);
    Entry {
        name: task.name.as_deref(),
        property: &task.text,
        constants: setting.iter().map(|(name, value)| (name, constant(value))).collect(),
        engine: answer.engine_name(),
        status: status(answer.status),
        lower,
        upper,
        exact: answer.exact.as_deref(),
        rounds: rounds(answer.refinement_rounds()),
        explanation: answer
            .explanation
            .as_ref()
            .map(|explanation| explanation_entry(explanation, answer.bounds)),
        estimate: answer.estimate.map(|Estimate { mean, interval: [low, high], runs, cut_off }| {
            EstimateEntry {
                mean: bound(mean, Rounding::Down),
                low: bound(low, Rounding::Down),
                high: bound(high, Rounding::Up),
                confidence: Estimate::CONFIDENCE,
                runs,
                cut_off,
            }
        }),
        unfinished: answer.unfinished.iter().map(unfinished_entry).collect(),
        with_unfinished: answer.with_unfinished.map(Interval::new),
        without_checks: answer.open.as_ref().map(|open| Interval::new(open.bounds)),
        open_checks: answer.open.iter().flat_map(|open| &open.checks).map(Diagnostic::one_line).collect(),
        stats: Stats {
            states: answer.size.states,
            concrete_states: answer.concrete_states,
            refinements: answer.refinements(),
            predicates: answer.size.predicates,
            seconds: seconds(answer.time),
        },
    }
}

fn unfinished_entry(runs: &Unfinished) -> UnfinishedEntry<'_> {
    let (file, line) = runs.place.as_ref().and_then(Place::line).unzip();
    UnfinishedEntry {
        kind: unfinished::words(runs.kind).0,
        file,
        line,
        probability: Interval::new(runs.probability),
    }
}

impl Interval {
    fn new(bounds: Bounds) -> Self {
        let (lower, upper) = interval(&bounds);
        Self { lower, upper }
    }
}

pub(super) fn status(status: Status) -> &'static str {
    match status {
        Status::Converged => "converged",
        Status::Holds => "holds",
        Status::Violated => "violated",
        Status::Unknown(_) => "unknown",
    }
}

/// A number, with its digits as they were given, if JSON can write it so. Otherwise a string.
fn constant(value: &str) -> Box<RawValue> {
    let is_number = value.parse::<serde_json::Number>().is_ok();
    let json = if is_number { value.to_owned() } else { serde_json::Value::from(value).to_string() };
    RawValue::from_string(json).expect("a number or a string")
}

fn explanation_entry(explanation: &Explanation, bounds: Bounds) -> ExplanationEntry<'_> {
    let runs = explanation.runs.iter().map(|run| {
        let steps = steps(run).map(|pick| StepEntry {
            file: &pick.step.file,
            line: pick.step.line,
            by: if is_drawn(pick) { "chance" } else { "adversary" },
            choice: subject(pick),
            outcome: outcome(pick),
        });
        RunEntry {
            probability: run.log_probability.exp(),
            reward: run.reward,
            steps: steps.collect(),
            repeats: repeated_steps(run),
        }
    });
    ExplanationEntry { coverage: explanation.coverage(explanation.runs.len(), bounds), runs: runs.collect() }
}

fn rounds(rounds: &[Round]) -> Vec<RoundEntry> {
    let earlier = std::iter::once(Size::default()).chain(rounds.iter().map(|round| round.size));
    let entry = |(round, before): (&Round, Size)| {
        let (lower, upper) = interval(&round.bounds);
        RoundEntry {
            lower,
            upper,
            states: round.size.states,
            nodes: round.nodes,
            predicates: round.size.predicates,
            predicates_added: round.size.predicates_found.saturating_sub(before.predicates_found),
            sat_calls: round.size.sat_calls.saturating_sub(before.sat_calls),
            seconds: Phases {
                refine: seconds(round.refining),
                build: seconds(round.building),
                solve: seconds(round.solving),
            },
        }
    };
    rounds.iter().zip(earlier).map(entry).collect()
}

fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

fn interval(bounds: &Bounds) -> (Box<RawValue>, Box<RawValue>) {
    (bound(bounds.lower, Rounding::Down), bound(bounds.upper, Rounding::Up))
}

/// The digits are rounded outwards. The usual shortest form of a double may lie on either side of it.
fn bound(value: f64, rounding: Rounding) -> Box<RawValue> {
    let text = match Decimal::new(value).shortest(rounding) {
        text if value.is_infinite() => format!("\"{text}\""),
        text if text.contains(['.', 'e']) => text,
        whole => whole + ".0",
    };
    RawValue::from_string(text).expect("a decimal is a JSON number")
}

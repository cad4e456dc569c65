//! A property of a program, split into what the front end compiles into the program and what is asked of the game.

use std::sync::Arc;

use dashu::rational::RBig;
use frontend::{Deadline, Earnings, Monitor, Place};
use games::{Comparison, Direction, Objective, Query, Threshold};
use property::{
    Connective, Constants, Counted, Formula, Limit, Measure, Optimum, Path, Property, Question, RewardName,
    Until, Window,
};

use super::temporal::Temporal;
use crate::outcome::{Scale, Task};
use crate::request::Request;
use diagnostics::{Diagnostic, Document};

#[derive(Clone, Debug)]
pub(super) struct Goal {
    pub(super) task: Task,
    pub(super) monitor: Monitor,
    /// The `most` of an [`Objective::TotalReward`] is left open, since it comes from the program.
    pub(super) query: Query,
    /// Whether it is a short form, which is about the runs that end.
    pub(super) is_short: bool,
    formulas: Vec<Formula>,
}

impl Goal {
    /// A goal for each property in the `documents`.
    pub(super) fn all_of(
        documents: &[Arc<Document>],
        request: &Request,
        constants: Constants,
    ) -> Result<Vec<Self>, Diagnostic> {
        let mut goals = Vec::new();
        for document in documents {
            let properties = match document.file {
                Some(_) => property::parse_file_with(&document.text, constants),
                None => property::parse_with(&document.text, constants).map(|property| vec![property]),
            };
            for property in
                properties.map_err(|error| error.map_place(|span| Place::Text(document.clone(), span)))?
            {
                goals.push(Self::new(property, document, request)?);
            }
        }
        Ok(goals)
    }

    fn new(property: Property, document: &Arc<Document>, request: &Request) -> Result<Self, Diagnostic> {
        let (optimum, threshold) = match property.question {
            Question::Optimum(optimum) => (optimum, None),
            Question::Threshold(optimum, relation, bound) => {
                (optimum, Some(Threshold { comparison: comparison(relation), bound }))
            }
            Question::Value => {
                return Err(Diagnostic::plain("the value in a C program depends on the adversary")
                    .hint("ask for the least or the greatest, as in `Pmin=?` or `Rmax=?`")
                    .at(Place::Text(document.clone(), property.span)));
            }
        };
        let direction = match optimum {
            Optimum::Min => Direction::Minimise,
            Optimum::Max => Direction::Maximise,
        };
        let is_probability = matches!(property.measure, Measure::Probability(_));
        let is_short = matches!(
            property.measure,
            Measure::Probability(Path::AtEnd(_))
                | Measure::FinalValue(_)
                | Measure::Reward { until: Until::End, .. }
        );
        let mut formulas = Vec::new();
        let (mut monitor, objective) = match property.measure {
            Measure::Probability(path) if !is_simple(&path) => {
                compile_temporal(&path, direction, &mut formulas).map_err(|message| {
                    Diagnostic::plain(message).at(Place::Text(document.clone(), property.span.clone()))
                })?
            }
            measure => {
                let text = |formula: Formula| {
                    formulas.push(formula.clone());
                    formula.text
                };
                compile(measure, text)
            }
        };
        monitor.stop_reasons = is_short || objective == Objective::RewardToGoal;
        let query =
            Query { objective, direction, threshold, precision: request.precision(), exact: request.exact };
        let task = Task {
            name: property.name,
            text: property.text,
            scale: if is_probability { Scale::Probability } else { Scale::Reward },
            threshold: query.threshold.as_ref().map(|it| (optimum, Some(it.bound.to_f64().value()))),
            document: document.clone(),
            span: property.span,
        };
        Ok(Self { task, monitor, query, is_short, formulas })
    }

    /// `diagnostic` at its place in the whole property, if it is about one of the formulas.
    pub(super) fn locate(&self, diagnostic: &Diagnostic) -> Option<Diagnostic> {
        let Some(Place::Text(document, span)) = &diagnostic.place else { return None };
        let formula = self.formulas.iter().find(|formula| formula.text == document.text)?;
        let span = formula.span.start + span.start..formula.span.start + span.end;
        Some(diagnostic.clone().at(Place::Text(self.task.document.clone(), span)))
    }
}

/// What to watch in the program, and what a run is then worth.
type Watch = (Monitor, Objective);

/// Whether it needs no automaton.
fn is_simple(path: &Path<Formula, RBig>) -> bool {
    let is_state = |it: &Path<_, _>| it.as_state().is_some();
    match path {
        Path::AtEnd(_) => true,
        Path::Eventually(windows, goal) => {
            let is_deadline = |it: &Window<_>| {
                matches!(
                    it,
                    Window { counted: Counted::Reward(_), from: None, to: Some(Limit { strict: false, .. }) }
                )
            };
            is_state(goal) && windows.len() <= 1 && windows.iter().all(is_deadline)
        }
        Path::Always(windows, safe) => windows.is_empty() && is_state(safe),
        Path::Binary(stay, Connective::Until, windows, goal) => {
            windows.is_empty() && is_state(stay) && is_state(goal)
        }
        _ => false,
    }
}

/// The goal is the runs that the adversary seeks, unless just the others are all settled, and so need no marks.
fn compile_temporal(
    path: &Path<Formula, RBig>,
    direction: Direction,
    formulas: &mut Vec<Formula>,
) -> Result<Watch, &'static str> {
    let temporal = Temporal::new(path)?;
    formulas.clone_from(&temporal.atoms);
    let sought = direction == Direction::Maximise;
    let truth =
        [sought, !sought].into_iter().find(|&truth| temporal.is_settled_when(truth)).unwrap_or(sought);
    let monitor = Monitor { automaton: Some(temporal.automaton(truth)?), ..Monitor::default() };
    Ok((monitor, if truth { Objective::Reach } else { Objective::Avoid }))
}

fn compile(measure: Measure<Formula, RBig>, mut text: impl FnMut(Formula) -> String) -> Watch {
    let reach = |target| Monitor { target: Some(target), ..Monitor::default() };
    let earn = |earnings| (Monitor { earnings, ..Monitor::default() }, Objective::TotalReward { most: None });
    let state = |path: Box<Path<Formula, RBig>>| path.as_state().expect("the path is simple").clone();
    match measure {
        Measure::Probability(Path::AtEnd(goal)) => {
            (Monitor { at_end: true, ..reach(text(goal)) }, Objective::Reach)
        }
        Measure::Probability(Path::Eventually(mut windows, goal)) => {
            let deadline = windows.pop().and_then(|window| {
                let reward = if let Counted::Reward(RewardName::Named(name)) = window.counted {
                    Some(name)
                } else {
                    None
                };
                Some(Deadline { reward, limit: window.to?.at })
            });
            (Monitor { deadline, ..reach(text(state(goal))) }, Objective::Reach)
        }
        Measure::Probability(Path::Always(_, safe)) => {
            (Monitor { negated: true, ..reach(text(state(safe))) }, Objective::Avoid)
        }
        Measure::Probability(Path::Binary(stay, _, _, goal)) => {
            (Monitor { stay: Some(text(state(stay))), ..reach(text(state(goal))) }, Objective::Reach)
        }
        Measure::Reward { name, until } => {
            let name = if let RewardName::Named(name) = name { Some(name) } else { None };
            let goal = match until {
                Until::End => "\"end\"".to_owned(),
                Until::Reached(goal) => text(goal),
                Until::Forever => return earn(Earnings::Reward(name)),
                _ => unreachable!("just models have time"),
            };
            (Monitor { earnings: Earnings::Reward(name), ..reach(goal) }, Objective::RewardToGoal)
        }
        Measure::Probability(_) | Measure::Conditional(..) | Measure::SteadyState(_) => {
            unreachable!("just models have time")
        }
        Measure::FinalValue(value) => earn(Earnings::FinalValue(text(value))),
    }
}

fn comparison(relation: property::Comparison) -> Comparison {
    match relation {
        property::Comparison::Below => Comparison::Below,
        property::Comparison::AtMost => Comparison::AtMost,
        property::Comparison::AtLeast => Comparison::AtLeast,
        property::Comparison::Above => Comparison::Above,
    }
}

//! A property, split into what the front end compiles into the program and what is asked of the game.

use std::sync::Arc;

use frontend::{Deadline, Diagnostic, Earnings, Monitor, Place};
use games::{Bounds, Comparison, Direction, Objective, Query, Threshold};
use property::{Constants, Formula, Measure, Optimum, Path, Property, Question, Span, Until};

use crate::message::{Message, PropertySource};
use crate::options::Options;

/// One property to check.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) name: Option<String>,
    pub(crate) text: String,
    pub(crate) monitor: Monitor,
    /// A [`Objective::TotalReward`] has no `most` yet, since that comes from the program.
    pub(crate) query: Query,
    source: Arc<PropertySource>,
    span: Span,
    formulas: Vec<Formula>,
}

impl Task {
    /// A task for each property in `source`.
    pub(super) fn all_of(
        source: &Arc<PropertySource>,
        options: &Options,
        constants: Constants,
    ) -> Result<Vec<Self>, Message> {
        let properties = match source.file {
            Some(_) => property::parse_file_with(&source.text, constants),
            None => property::parse_with(&source.text, constants).map(|property| vec![property]),
        };
        let properties = properties.map_err(|error| {
            Message { hint: error.hint, ..Message::new(error.message) }.at(source, error.span)
        })?;
        properties.into_iter().map(|property| Self::new(property, source, options)).collect()
    }

    fn new(
        property: Property<Formula>,
        source: &Arc<PropertySource>,
        options: &Options,
    ) -> Result<Self, Message> {
        let (optimum, threshold) = match property.question {
            Question::Optimum(optimum) => (optimum, None),
            Question::Threshold(relation, bound) => {
                (relation.worst_case(), Some(Threshold { comparison: comparison(relation), bound }))
            }
            Question::Value => {
                return Err(Message::new("the value in a C program depends on the adversary")
                    .hint("ask for the least or the greatest, as in `Pmin=?` or `Rmax=?`")
                    .at(source, property.span));
            }
        };
        let direction = match optimum {
            Optimum::Min => Direction::Minimise,
            Optimum::Max => Direction::Maximise,
        };
        let mut formulas = Vec::new();
        let (monitor, objective) = compile(property.measure, |formula| {
            formulas.push(formula.clone());
            formula.text
        });
        let query =
            Query { objective, direction, threshold, precision: options.precision(), exact: options.exact };
        Ok(Self {
            name: property.name,
            text: property.text,
            monitor,
            query,
            source: source.clone(),
            span: property.span,
            formulas,
        })
    }

    /// The bounds that hold before anything is known.
    pub(crate) fn widest_bounds(&self) -> Bounds {
        let is_probability = matches!(self.query.objective, Objective::Reach | Objective::Avoid);
        Bounds { lower: 0.0, upper: if is_probability { 1.0 } else { f64::INFINITY } }
    }

    /// A message that underlines the whole property.
    pub(crate) fn message(&self, text: impl Into<String>) -> Message {
        Message::new(text).at(&self.source, self.span.clone())
    }

    /// Its words.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_')
    }

    /// `diagnostic`, with a place in a formula moved to that formula's place in the whole property.
    pub(crate) fn locate(&self, diagnostic: Diagnostic) -> Message {
        if let Some(Place::Formula { text, span }) = &diagnostic.place
            && let Some(formula) = self.formulas.iter().find(|formula| formula.text == *text)
        {
            let span = formula.span.start + span.start..formula.span.start + span.end;
            return Message::from(diagnostic).at(&self.source, span);
        }
        diagnostic.into()
    }
}

/// What to watch in the program, and what a run is then worth.
fn compile(measure: Measure<Formula>, mut text: impl FnMut(Formula) -> String) -> (Monitor, Objective) {
    let reach = |target| Monitor { target: Some(target), ..Monitor::default() };
    let earn = |earnings| (Monitor { earnings, ..Monitor::default() }, Objective::TotalReward { most: None });
    match measure {
        Measure::Probability(Path::AtEnd(goal)) => {
            (Monitor { at_end: true, ..reach(text(goal)) }, Objective::Reach)
        }
        Measure::Probability(Path::Eventually(goal, deadline)) => {
            let deadline = deadline.map(|by| Deadline { reward: by.reward, limit: by.limit });
            (Monitor { deadline, ..reach(text(goal)) }, Objective::Reach)
        }
        Measure::Probability(Path::Always(safe)) => {
            (Monitor { negated: true, ..reach(text(safe)) }, Objective::Avoid)
        }
        Measure::Probability(Path::Until(stay, goal)) => {
            (Monitor { stay: Some(text(stay)), ..reach(text(goal)) }, Objective::Reach)
        }
        Measure::Reward { name, until } => {
            let goal = match until {
                Until::End => "\"end\"".to_owned(),
                Until::Reached(goal) => text(goal),
                Until::Forever => return earn(Earnings::Reward(name)),
            };
            (Monitor { earnings: Earnings::Reward(name), ..reach(goal) }, Objective::RewardToGoal)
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

//! The way from texts to answers, and the cases in `tests/cases/`.

use std::fs;
use std::path::Path;

use dashu::rational::RBig;
use games::{Interrupt, Precision, Status};
use models::check::{self, Answer, Demand};
use models::explicit::{self, Needs, Space};
use models::prism::{Instance, Model, Properties};
use models::{Diagnostic, Expr, Stop};

/// A model, and the properties file of the same name. Each property has one `// RESULT:` before it.
pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) model: String,
    pub(crate) properties: String,
}

pub(crate) fn cases() -> Vec<Case> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let models = files.map(|it| it.unwrap().path()).filter(|it| it.extension().unwrap() != "props");
    let read = |model: std::path::PathBuf| Case {
        name: model.display().to_string(),
        properties: fs::read_to_string(model.with_extension("props")).unwrap(),
        model: fs::read_to_string(model).unwrap(),
    };
    let all: Vec<_> = models.map(read).collect();
    assert!(!all.is_empty());
    all
}

/// The model is text 0, and the properties are text 1.
pub(crate) fn instance(model: &str, properties: &str) -> Result<Instance, Diagnostic> {
    Model::parse(model, 0)?.instantiate(&[Properties::parse(properties, 1)?], &[])
}

pub(crate) fn explore(instance: &Instance, needs: &Needs) -> Result<Space, Stop> {
    explicit::explore(&instance.system, needs, &Interrupt::default(), &mut |_| {})
}

pub(crate) fn answer(space: &mut Space, property: &Expr, exact: bool) -> Result<Answer, Stop> {
    let demand = Demand { precision: Precision::Relative(1e-6), exact };
    check::check(space, property, demand, &Interrupt::default(), &mut |_| {})
}

impl Case {
    /// Asks more than `--test` does: bounds contain their value, and a fraction is that value. A `~` marks a number
    /// that is irrational, and is given to twelve places.
    pub(crate) fn assert_results(&self, answers: &[Answer], exact: bool) {
        let lines = self.properties.lines().zip(1..);
        let results: Vec<_> =
            lines.filter_map(|(it, line)| Some((it.strip_prefix("// RESULT: ")?, line))).collect();
        assert_eq!(results.len(), answers.len(), "{}", self.name);
        for ((result, line), answer) in results.into_iter().zip(answers) {
            assert!(meets(answer, result, exact), "{}, RESULT on line {line}: {answer:?}", self.name);
        }
    }
}

fn meets(Answer { status, bounds, exact: fraction, .. }: &Answer, result: &str, exact: bool) -> bool {
    let has_fraction = |value| fraction.as_deref() == exact.then_some(value);
    match result {
        "true" => *status == Status::Holds,
        "false" => *status == Status::Violated,
        _ if *status != Status::Converged => false,
        "Infinity" => bounds.lower == f64::INFINITY && has_fraction("inf"),
        _ if let Some(rounded) = result.strip_prefix('~') => {
            let value = rounded.parse::<f64>().unwrap();
            bounds.lower - 1e-12 <= value && value <= bounds.upper + 1e-12 && fraction.is_none()
        }
        _ => {
            let [lower, upper] = [bounds.lower, bounds.upper].map(|end| RBig::try_from(end).unwrap());
            (lower..=upper).contains(&result.parse::<RBig>().unwrap()) && has_fraction(result)
        }
    }
}

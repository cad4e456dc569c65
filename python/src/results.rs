//! Copies the library's outcomes into the classes of `qprover/_results.py`.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use qprover::{Diagnostic, Outcome, Pivot, Round, Run, Step, Unfinished};

pyo3::import_exception!(qprover._results, Error);

type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// Calls what has this name in `qprover._results`, with keyword arguments.
macro_rules! call {
    ($py:expr, $name:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        static CALLEE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let fields = PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($field)), $value)?;)*
        CALLEE.import($py, "qprover._results", stringify!($name))?.call((), Some(&fields))
    }};
}

pub(crate) fn error(error: &Diagnostic) -> PyErr {
    let (file, line) = location(error);
    Error::new_err((error.to_string(), error.message().to_owned(), file, line))
}

/// An error that is about no file.
pub(crate) fn plain_error(message: String) -> PyErr {
    Error::new_err((message.clone(), message, None::<String>, None::<u32>))
}

pub(crate) fn result<'py>(py: Python<'py>, outcome: &Outcome) -> Object<'py> {
    let exact = outcome.exact.as_ref().map(|text| -> Object { call!(py, exact_value { text: text }) });
    call!(
        py,
        Result {
            name: &outcome.name,
            property: &outcome.property,
            constants: outcome.constants.clone().into_py_dict(py)?,
            status: word(outcome.status),
            reason: outcome.reason.map(word),
            lower: outcome.lower,
            upper: outcome.upper,
            exact: exact.transpose()?,
            warnings: all(py, &outcome.warnings, diagnostic)?,
            assumptions: all(py, &outcome.assumptions, diagnostic)?,
            notes: all(py, &outcome.notes, diagnostic)?,
            engine: word(outcome.engine),
            rounds: all(py, &outcome.rounds, round)?,
            states: outcome.states,
            seconds: outcome.time.as_secs_f64(),
            runs: all(py, &outcome.runs, run)?,
            unfinished: all(py, &outcome.unfinished, unfinished)?,
            with_unfinished: outcome.with_unfinished.as_ref().map(pair),
            open_checks: all(py, &outcome.open_checks, diagnostic)?,
            without_checks: outcome.without_checks.as_ref().map(pair),
            chart: &outcome.chart,
            _interval: outcome.interval(),
        }
    )
}

pub(crate) fn round<'py>(py: Python<'py>, round: &Round) -> Object<'py> {
    let Round { number, lower, upper, states, predicates, .. } = round;
    call!(py, Round { number: number, lower: lower, upper: upper, states: states, predicates: predicates })
}

pub(crate) fn pivot<'py>(py: Python<'py>, pivot: &Pivot) -> Object<'py> {
    call!(py, Pivot { gap: pivot.gap, weight: pivot.weight, distance: pivot.distance })
}

fn run<'py>(py: Python<'py>, run: &Run) -> Object<'py> {
    let Run { probability, reward, steps, repeats, .. } = run;
    call!(
        py,
        Run { probability: probability, reward: reward, steps: all(py, steps, step)?, repeats: repeats }
    )
}

fn step<'py>(py: Python<'py>, step: &Step) -> Object<'py> {
    let Step { file, line, by_chance, choice, outcome, .. } = step;
    call!(py, Step { file: file, line: line, by_chance: by_chance, choice: choice, outcome: outcome })
}

fn unfinished<'py>(py: Python<'py>, runs: &Unfinished) -> Object<'py> {
    let (file, line) = runs.location.clone().unzip();
    call!(py, Unfinished { kind: runs.kind, file: file, line: line, probability: pair(&runs.probability) })
}

fn diagnostic<'py>(py: Python<'py>, it: &Diagnostic) -> Object<'py> {
    let (file, line) = location(it);
    call!(py, Diagnostic { message: it.message(), file: file, line: line, _text: it.to_string() })
}

fn location(diagnostic: &Diagnostic) -> (Option<String>, Option<u32>) {
    diagnostic.location().map(|(file, line)| (file.display().to_string(), line)).unzip()
}

fn all<'py, T>(
    py: Python<'py>,
    items: &[T],
    copy: fn(Python<'py>, &T) -> Object<'py>,
) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, items.iter().map(|item| copy(py, item)).collect::<PyResult<Vec<_>>>()?)
}

fn pair(bounds: &RangeInclusive<f64>) -> (f64, f64) {
    (*bounds.start(), *bounds.end())
}

/// A variant's name in lower case, which is its word in the command's JSON.
fn word(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

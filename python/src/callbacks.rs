//! The Python code that runs during a check: the user's functions, and the handlers of signals.
//!
//! The first exception stops the check. No callback is called after it, and it is raised once the workers have ended.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use pyo3::exceptions::{PyKeyboardInterrupt, PyTypeError};
use pyo3::prelude::*;
use qprover::{Check, Stop};

use crate::results;

#[derive(Clone, Default)]
pub(crate) struct Callbacks {
    exception: Arc<OnceLock<PyErr>>,
    stop: Stop,
}

impl Callbacks {
    /// Has the check stop at an exception, and run the handlers of signals as it goes.
    pub(crate) fn watch<'a>(&self, check: Check<'a>) -> Check<'a> {
        let this = self.clone();
        check.stop_on(&self.stop).interrupted_if(move || this.call(|py| py.check_signals()).is_none())
    }

    pub(crate) fn on_round<'a>(&self, check: Check<'a>, function: &Bound<PyAny>) -> PyResult<Check<'a>> {
        let (this, function) = (self.clone(), callable(function)?);
        Ok(check.on_round(move |round| {
            // Just `True` stops, since the last call in a lambda may return anything, as `write` does.
            let stops = this.call(|py| {
                let answer = function.bind(py).call1((results::round(py, round)?,))?;
                Ok(answer.extract::<bool>().unwrap_or(false))
            });
            if stops == Some(false) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }))
    }

    pub(crate) fn rank_pivots<'a>(&self, check: Check<'a>, function: &Bound<PyAny>) -> PyResult<Check<'a>> {
        let (this, function) = (self.clone(), callable(function)?);
        Ok(check.select_pivots(move |pivot| {
            let priority = this.call(|py| function.bind(py).call1((results::pivot(py, pivot)?,))?.extract());
            priority.unwrap_or(0.0)
        }))
    }

    /// Whether there has been a `KeyboardInterrupt`. Any other exception is raised.
    pub(crate) fn finish(&self, py: Python) -> PyResult<bool> {
        self.call(|py| py.check_signals());
        match self.exception.get() {
            None => Ok(false),
            Some(exception) if exception.is_instance_of::<PyKeyboardInterrupt>(py) => Ok(true),
            Some(exception) => Err(exception.clone_ref(py)),
        }
    }

    /// None if this or an earlier call has raised an exception.
    fn call<T>(&self, code: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        if self.exception.get().is_some() {
            return None;
        }
        let keep = |exception| {
            _ = self.exception.set(exception);
            self.stop.request();
        };
        // A daemon thread may still be checking when the interpreter shuts down.
        Python::try_attach(|py| code(py).map_err(keep).ok()).flatten()
    }
}

fn callable(function: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
    if function.is_callable() {
        Ok(function.clone().unbind())
    } else {
        Err(PyTypeError::new_err(format!("expected a function, found {}", function.get_type().name()?)))
    }
}

//! `qprover._native`, which passes the calls of the Python package on to the library.
//!
//! No call holds the GIL while the library works. A callback takes it again, on whichever thread it is called.

mod callbacks;
mod options;
mod results;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use callbacks::Callbacks;

/// A program or a model that has been read.
#[pyclass(frozen, module = "qprover._native")]
struct Model(qprover::Model);

#[pymethods]
impl Model {
    /// The results, and whether Ctrl-C has cut them short. Without a `property`, the model's own are checked.
    fn check<'py>(
        &self,
        property: Option<&str>,
        options: &Bound<'py, PyDict>,
    ) -> PyResult<(Vec<Bound<'py, PyAny>>, bool)> {
        let (py, callbacks) = (options.py(), Callbacks::default());
        let check = property.map_or_else(|| self.0.check_all(), |property| self.0.check(property));
        let check = options::apply(callbacks.watch(check), options, |check, name, value| {
            options::of_check(check, name, value, &callbacks)
        })?;
        let outcomes = py.detach(|| check.run_all());
        let is_interrupted = callbacks.finish(py)?;
        let outcomes = outcomes.map_err(|error| results::error(&error))?;
        let results = outcomes.iter().map(|outcome| results::result(py, outcome));
        Ok((results.collect::<PyResult<_>>()?, is_interrupted))
    }
}

/// Reads `file`, and the further `files` among the `options`.
#[pyfunction]
fn load(py: Python, file: PathBuf, options: &Bound<PyDict>) -> PyResult<Model> {
    let input = options::apply(qprover::Input::new(file), options, options::of_input)?;
    let model = py.detach(|| input.load());
    // Ctrl-C ends the preprocessor too, which is no fault of the input.
    py.check_signals()?;
    model.map(Model).map_err(|error| results::error(&error))
}

/// The names of the tactics of refinement.
#[pyfunction]
fn tactics() -> Vec<&'static str> {
    qprover::tactics().collect()
}

/// Runs the command, and ends the process.
#[pyfunction]
fn command(script: PathBuf, library: PathBuf, arguments: Vec<OsString>) {
    qprover::__script(script, library, arguments)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Model>()?;
    module.add_function(wrap_pyfunction!(load, module)?)?;
    module.add_function(wrap_pyfunction!(tactics, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}

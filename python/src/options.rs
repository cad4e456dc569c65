//! Keyword arguments, as calls of the library's builders.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyUnicodeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use qprover::{Check, Engine, Input};

use crate::callbacks::Callbacks;
use crate::results::plain_error;

/// Gives each option that is not `None` to `set`. An exception names its option.
pub(crate) fn apply<B>(
    builder: B,
    options: &Bound<PyDict>,
    set: impl Fn(B, &str, &Bound<PyAny>) -> PyResult<B>,
) -> PyResult<B> {
    let py = options.py();
    options.iter().filter(|(_, value)| !value.is_none()).try_fold(builder, |builder, (name, value)| {
        let name: String = name.extract()?;
        set(builder, &name, &value).map_err(|error| {
            let message = format!("argument `{name}`: {}", error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(message)
            } else if error.is_instance_of::<PyOverflowError>(py)
                || error.is_instance_of::<PyUnicodeError>(py)
            {
                plain_error(message)
            } else {
                error
            }
        })
    })
}

pub(crate) fn of_input(input: Input, name: &str, value: &Bound<PyAny>) -> PyResult<Input> {
    let pairs = || value.extract::<Vec<(String, String)>>().map(Vec::into_iter);
    Ok(match name {
        "files" => each::<PathBuf>(value)?.fold(input, Input::file),
        "defines" => pairs()?.fold(input, |input, (name, value)| input.define(&name, &value)),
        "constants" => pairs()?.fold(input, |input, (name, value)| input.constant(&name, value)),
        "target" => input.target(value.extract()?),
        "include_dirs" => each::<PathBuf>(value)?.fold(input, Input::include_dir),
        "includes" => each::<PathBuf>(value)?.fold(input, Input::include),
        "compile_commands" => input.compile_commands(value.extract::<PathBuf>()?),
        "entry" => input.entry(value.extract()?),
        "argv0" => input.argv0(value.extract::<OsString>()?),
        "args" => each::<OsString>(value)?.fold(input, Input::arg),
        "env" => pairs()?.fold(input, |input, (name, value)| input.env(&name, &value)),
        "wrapv" => input.wrapv(value.extract()?),
        "assume_no_ub" => input.assume_no_ub(value.extract()?),
        _ => return Err(unknown()),
    })
}

pub(crate) fn of_check<'a>(
    check: Check<'a>,
    name: &str,
    value: &Bound<PyAny>,
    callbacks: &Callbacks,
) -> PyResult<Check<'a>> {
    Ok(match name {
        "properties" => each::<String>(value)?.fold(check, |check, text| check.property(&text)),
        "files" => each::<PathBuf>(value)?.fold(check, Check::properties_file),
        "only" => each::<String>(value)?.fold(check, |check, name| check.only(&name)),
        "sweep" => each::<(String, Vec<String>)>(value)?
            .fold(check, |check, (name, values)| check.sweep(&name, values)),
        "epsilon" => check.epsilon(value.extract()?),
        "absolute" => check.absolute(value.extract()?),
        "exact" => check.exact(value.extract()?),
        "explain" => check.explain(value.extract()?),
        "timeout" => check.timeout(timeout(value.extract()?)?),
        "memory_limit" => check.memory_limit(value.extract()?),
        "max_refinements" => check.max_refinements(value.extract()?),
        "max_depth" => check.max_depth(value.extract()?),
        "engine" => check.engine(engine(value.extract()?)?),
        "jobs" => check.jobs(value.extract()?),
        "threads" => check.threads(value.extract()?),
        "split" => check.split(value.extract()?),
        "pivots" if value.is_instance_of::<PyString>() => check.pivots(value.extract()?),
        "pivots" => callbacks.rank_pivots(check, value)?,
        "spread" => check.spread(value.extract()?),
        "abstraction" => check.abstraction(value.extract()?),
        "track_values" => check.track_values(value.extract()?),
        "predicates" => each::<String>(value)?.fold(check, |check, text| check.predicate(&text)),
        "without" => each::<String>(value)?.fold(check, |check, name| check.without(&name)),
        "on_round" => callbacks.on_round(check, value)?,
        _ => return Err(unknown()),
    })
}

/// The items of an iterable. A string or a path is one item.
fn each<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> PyResult<std::vec::IntoIter<T>> {
    let extract = |item: &Bound<'py, PyAny>| item.extract::<T>().map_err(Into::<PyErr>::into);
    let items = if value.is_instance_of::<PyString>() || value.hasattr("__fspath__")? {
        vec![extract(value)?]
    } else {
        value.try_iter()?.map(|item| extract(&item?)).collect::<PyResult<_>>()?
    };
    Ok(items.into_iter())
}

fn timeout(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| plain_error("timeout must be a finite number of seconds that is at least 0".to_owned()))
}

fn engine(name: &str) -> PyResult<Engine> {
    match name {
        "auto" => Ok(Engine::Auto),
        "game" => Ok(Engine::Game),
        "explicit" => Ok(Engine::Explicit),
        "symbolic" => Ok(Engine::Symbolic),
        _ => Err(plain_error(format!("unknown engine `{name}`: expected auto, game, explicit or symbolic"))),
    }
}

fn unknown() -> PyErr {
    PyTypeError::new_err("there is no such option")
}

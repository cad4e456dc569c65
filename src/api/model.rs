//! Reading a program or a model once, for any number of checks.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Check, Diagnostic};
use crate::request::{Constants, FileKind, ProgramOptions, Request, Sweep};
use crate::verify::{self, Backend};

/// The files of a C program or a model, and how to read them. A model takes just [`Self::constant`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Input {
    request: Request,
    constants: Vec<(String, String)>,
    target: Option<String>,
}

impl Input {
    /// A C file or a model. The end of its name says which, as for the command.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { request: Request::default(), constants: Vec::new(), target: None }.file(file)
    }

    /// Adds a further file to the program.
    pub fn file(mut self, file: impl Into<PathBuf>) -> Self {
        self.request.files.push(file.into());
        self
    }

    /// Sets a constant of a model, or a macro, as `--const` does.
    pub fn constant(mut self, name: &str, value: impl ToString) -> Self {
        self.constants.retain(|(other, _)| other != name);
        self.constants.push((name.to_owned(), value.to_string()));
        self
    }

    /// Searches `folder` for headers, as `-I` does.
    pub fn include_dir(self, folder: impl Into<PathBuf>) -> Self {
        self.set(|program| program.include_dirs.push(folder.into()))
    }

    /// Includes `header` at the top of every C file, as `--include` does.
    pub fn include(self, header: impl Into<PathBuf>) -> Self {
        self.set(|program| program.includes.push(header.into()))
    }

    /// Defines a macro, as `-D` does.
    pub fn define(self, name: &str, value: &str) -> Self {
        self.set(|program| program.defines.push(format!("{name}={value}")))
    }

    /// Takes each file's flags from a compilation database, as `--compile-commands` does.
    pub fn compile_commands(self, database: impl Into<PathBuf>) -> Self {
        self.set(|program| program.compile_commands = Some(database.into()))
    }

    /// Takes the types and the macros of this target, as `--target` does.
    pub fn target(self, triple: &str) -> Self {
        Self { target: Some(triple.to_owned()), ..self }
    }

    /// Starts in `function` instead of in `main`.
    pub fn entry(self, function: &str) -> Self {
        self.set(|program| program.entry.function = Some(function.to_owned()))
    }

    /// Gives the program `name` as `argv[0]`, instead of `a.out`.
    pub fn argv0(self, name: impl Into<OsString>) -> Self {
        self.set(|program| program.entry.name = Some(name.into()))
    }

    /// Adds a word to the program's `argv`.
    pub fn arg(self, word: impl Into<OsString>) -> Self {
        self.set(|program| program.entry.arguments.push(word.into()))
    }

    /// Puts a variable in the program's environment, which is otherwise empty.
    pub fn env(self, name: &str, value: &str) -> Self {
        self.set(|program| program.entry.environment.push(format!("{name}={value}")))
    }

    /// Whether signed overflow wraps, as under `--wrapv`.
    pub fn wrapv(self, wraps: bool) -> Self {
        self.set(|program| program.wrapv = wraps)
    }

    /// Whether to take undefined behaviour as ruled out, as under `--assume-no-ub`.
    pub fn assume_no_ub(self, assumes: bool) -> Self {
        self.set(|program| program.assume_no_ub = assumes)
    }

    fn set(mut self, change: impl FnOnce(&mut ProgramOptions)) -> Self {
        change(&mut self.request.program);
        self
    }

    /// Reads and parses the files. C files go through the preprocessor of `cc`.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or parsed. Names and types are looked at later, by [`Check::run`].
    pub fn load(&self) -> Result<Model, Diagnostic> {
        let mut request = Request { takes_own_properties: false, ..self.request.clone() };
        if request.files.iter().any(|file| FileKind::of(file) == Some(FileKind::Properties)) {
            let error = diagnostics::Diagnostic::plain("a properties file is no part of a model");
            return Err(Diagnostic(error.hint("give it to `Check::properties_file`")));
        }
        request.program.target = self.target.as_deref().map(str::parse).transpose().map_err(Diagnostic)?;
        let constants =
            self.constants.iter().map(|(name, value)| Constants::listed(name, vec![value.clone()]));
        request.constants = constants.collect::<Result<_, _>>().map_err(Diagnostic)?;
        let sweep = Sweep::new(&request.constants, request.program.defined_names()).map_err(Diagnostic)?;
        let mut backend = verify::open(&request).map_err(Diagnostic)?;
        backend.load(&request, &sweep[0]).map_err(Diagnostic)?;
        Ok(Model { request, backend: backend.into() })
    }
}

/// A program or a model that has been read. Several threads may check it at once.
pub struct Model {
    pub(super) request: Request,
    pub(super) backend: Arc<dyn Backend>,
}

impl Model {
    /// Prepares a check of one property, written as for `--prop`.
    pub fn check(&self, property: &str) -> Check<'_> {
        Check::new(self, self.request.clone()).property(property)
    }

    /// Prepares a check of the properties that the model's own file holds, if any, and of those that are added.
    pub fn check_all(&self) -> Check<'_> {
        Check::new(self, Request { takes_own_properties: true, ..self.request.clone() })
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Model").field("files", &self.request.files).finish_non_exhaustive()
    }
}

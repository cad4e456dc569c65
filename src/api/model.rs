//! Reading a program once, for any number of checks.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Parser;
use frontend::Sources;

use super::{Check, Diagnostic};
use crate::job::{Job, Loaded, Subject};
use crate::message::Message;
use crate::options::Options;
use crate::thread::on_large_stack;

/// The files of a program, and how to read them.
#[derive(Clone, Debug)]
#[must_use]
pub struct Input(Options);

impl Input {
    /// A program in `file`, whose name ends in `.c` or `.i`.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        // The defaults are the command's, which cannot be parsed without some file.
        let mut options = Options::parse_from(["qprover", "placeholder.c"]);
        options.files = vec![file.into()];
        Self(options)
    }

    /// Adds a further file to the program.
    pub fn file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.files.push(file.into());
        self
    }

    /// Searches `folder` for headers, as `-I` does.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.include_dirs.push(folder.into());
        self
    }

    /// Defines a macro, as `-D` does.
    pub fn define(mut self, name: &str, value: &str) -> Self {
        self.0.defines.push(format!("{name}={value}"));
        self
    }

    /// Starts in `function` instead of in `main`.
    pub fn entry(mut self, function: &str) -> Self {
        self.0.entry = Some(function.to_owned());
        self
    }

    /// Preprocesses the files with `cc`, and parses them.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or parsed. Names and types are looked at later, by [`Check::run`].
    pub fn load(&self) -> Result<Model, Diagnostic> {
        let read = || {
            let job = Job::gather(self.0.clone())?;
            if !job.tasks.is_empty() {
                return Err(Message::new("a properties file is no part of a model")
                    .hint("give each property to `Model::check`"));
            }
            let program = job.program().ok_or_else(|| {
                Message::new("the library checks C programs").hint("check a model with the `qprover` command")
            })?;
            Ok(Sources::read(&program.input(&job.options, &job.settings[0]))?)
        };
        let sources = on_large_stack(read, || ()).flatten().map_err(Diagnostic)?;
        Ok(Model { options: self.0.clone(), sources: Some(Loaded(Arc::new(sources))) })
    }
}

/// A program that has been read. Several threads may check it at once.
pub struct Model {
    options: Options,
    /// Absent just while it is dropped.
    sources: Option<Loaded>,
}

impl Model {
    /// Prepares a check of one property, written as for `--prop`.
    pub fn check(&self, property: &str) -> Check<'_> {
        let mut options = self.options.clone();
        options.properties = vec![property.to_owned()];
        Check::new(self, options)
    }

    pub(super) fn job(&self, options: Options) -> Result<Job, Message> {
        let mut job = Job::new(options)?;
        if let Subject::Program(program) = &mut job.subject {
            program.loaded.clone_from(&self.sources);
        }
        Ok(job)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Model").field("files", &self.options.files).finish_non_exhaustive()
    }
}

impl Drop for Model {
    /// Freeing a syntax tree recurses as deep as it nests. With no stack for that, the tree is leaked.
    fn drop(&mut self) {
        _ = on_large_stack(|| self.sources = None, || ());
        std::mem::forget(self.sources.take());
    }
}

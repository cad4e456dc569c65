//! The backend for C programs.

mod check;
mod explain;
mod export;
mod goal;
mod macros;
mod settings;
mod surprise;
mod temporal;
mod two_sided;

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;

use diagnostics::{Diagnostic, Document};
use frontend::{Database, Input, Sources};

use super::job::check_size;
use super::thread::on_large_stack;
use super::{Backend, Job, Worker};
use crate::outcome::{Remark, Task};
use crate::request::{Engine, ProgramOptions, Request, Setting, Stage, Sweep, first_given, read_text};
use goal::Goal;

pub(super) struct Program {
    files: Vec<PathBuf>,
    compile_commands: Database,
    /// The program under one setting, if it has been read ahead.
    loaded: Option<(Setting, Arc<Sources>)>,
}

impl Program {
    pub(super) fn open(files: Vec<PathBuf>, request: &Request) -> Result<Self, Diagnostic> {
        let ProgramOptions { compile_commands, target, .. } = &request.program;
        let database =
            compile_commands.as_ref().map(|path| Database::read(path, &files, target.as_ref(), read_text));
        Ok(Self { files, compile_commands: database.transpose()?.unwrap_or_default(), loaded: None })
    }

    /// What the front end is to read under one setting of the constants.
    fn input(&self, request: &Request, setting: &Setting) -> Input {
        let options = &request.program;
        let target = options.target.clone().unwrap_or_default();
        Input {
            files: self.files.clone(),
            include_dirs: options.include_dirs.clone(),
            defines: options.defines.iter().cloned().chain(setting.defines()).collect(),
            includes: options.includes.clone(),
            compilations: self.compile_commands.compilations.clone(),
            target: if options.wrapv || options.assume_no_ub { target.wrapping() } else { target },
            entry: options.entry.clone(),
        }
    }

    fn read(&self, request: &Request, setting: &Setting) -> Result<Arc<Sources>, Diagnostic> {
        if let Some((_, sources)) = self.loaded.as_ref().filter(|(loaded, _)| loaded == setting) {
            return Ok(sources.clone());
        }
        Sources::read(&self.input(request, setting)).map(Arc::new).map_err(|error| {
            // A constant that has a variable's name breaks its declaration. The program then reads well without it.
            let may_be_at_fault = error.hint.is_none() && error.place.is_some() && setting.iter().next().is_some();
            if may_be_at_fault && Sources::read(&self.input(request, &Setting::default())).is_ok() {
                let hint = "this comes of `--const`, which defines macros, and cannot set a variable or an enum constant";
                return error.hint(hint);
            }
            error
        })
    }

    fn refuse_options(&self, request: &Request) -> Result<(), Diagnostic> {
        let flags = [
            ("--simulate", request.simulation.is_some()),
            ("--engine symbolic", request.engine == Engine::Symbolic),
        ];
        let tables = request.wanted.formats().map(|format| (format.flag(), format.is_table()));
        if let Some(flag) = first_given(flags.into_iter().chain(tables)) {
            Err(Diagnostic::plain(format!(
                "{flag} is for models, and {} is a C file",
                self.files[0].display()
            )))
        } else if request.wanted.dump == Some(Stage::BooleanProgram) && !request.refines() {
            Err(Diagnostic::plain("the explicit engine builds no Boolean program").hint("use --engine game"))
        } else {
            super::export::refuse_source(request)
        }
    }
}

impl Backend for Program {
    fn load(&mut self, request: &Request, setting: &Setting) -> Result<(), Diagnostic> {
        self.loaded = Some((setting.clone(), on_large_stack(|| self.read(request, setting))??));
        Ok(())
    }

    fn tasks(
        &self,
        request: &Request,
        documents: &[Arc<Document>],
        sweep: &Sweep,
    ) -> Result<Vec<Vec<Task>>, Diagnostic> {
        self.refuse_options(request)?;
        let has_named_bounds = Cell::new(false);
        let tasks_under = |setting: &Setting| {
            let constant = |name: &str| setting.get(name).inspect(|_| has_named_bounds.set(true));
            let goals = Goal::all_of(documents, request, &constant);
            let goals = goals
                .map_err(|error| error.maybe_note(has_named_bounds.get().then(|| format!("with {setting}"))));
            goals.map(|goals| goals.into_iter().map(|goal| goal.task).collect::<Vec<_>>())
        };
        let mut tasks = vec![tasks_under(&sweep[0])?];
        if has_named_bounds.get() {
            check_size(if request.names.is_empty() { tasks[0].len() } else { request.names.len() }, sweep)?;
            sweep[1..].iter().try_for_each(|setting| tasks_under(setting).map(|list| tasks.push(list)))?;
        }
        Ok(tasks)
    }

    fn example_property(&self) -> &'static str {
        "Pmax fail"
    }

    /// Each group reads the program, so the tasks are split only if a thread would otherwise have nothing to do.
    fn groups(&self, Job { request, sweep, selected, .. }: &Job) -> Result<Vec<Vec<usize>>, Diagnostic> {
        let splits = sweep.len() < request.parallel_jobs() && !selected.is_empty();
        Ok(if splits { selected.iter().map(|&task| vec![task]).collect() } else { vec![selected.clone()] })
    }

    fn files(&self, request: &Request, setting: &Setting) -> Option<Vec<PathBuf>> {
        Some(Sources::read(&self.input(request, setting)).ok()?.files())
    }

    fn check(&self, worker: &Worker) -> Result<(), Diagnostic> {
        let sources = self.read(worker.request, worker.setting())?;
        worker.remark(Remark::Warning, self.compile_commands.warnings.iter().cloned());
        worker.remark(Remark::Assumption, self.compile_commands.assumptions.iter().cloned());
        worker.remark(Remark::Warning, macros::check(worker.job, worker.setting(), &sources)?);
        check::check(worker, &sources, &self.input(worker.request, worker.setting()))?;
        worker.dispose(sources);
        Ok(())
    }
}

impl Drop for Program {
    /// Freeing a syntax tree recurses as deep as it nests. With no stack for that, the tree is leaked.
    fn drop(&mut self) {
        if self.loaded.is_some() {
            _ = on_large_stack(|| self.loaded = None);
            std::mem::forget(self.loaded.take());
        }
    }
}

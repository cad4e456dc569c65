//! The backend for C programs, and for systems of them.

mod check;
mod explain;
mod export;
mod goal;
mod macros;
mod settings;
mod simulate;
mod subject;
mod surprise;
mod temporal;
mod used_functions;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::{Diagnostic, Document, Place};

use super::job::check_size;
use super::thread::on_large_stack;
use super::{Backend, Job, Worker};
use crate::outcome::{Remark, Task};
use crate::request::{Engine, Request, Setting, Stage, Sweep, first_given, recording_reads};
use goal::Goal;
use subject::{Reading, Subject};

pub(super) struct Program {
    subject: Subject,
    /// The program under one setting, if it has been read ahead.
    loaded: Option<(Setting, Arc<Reading>)>,
}

impl Program {
    pub(super) fn open(files: Vec<PathBuf>, request: &Request) -> Result<Self, Diagnostic> {
        Ok(Self { subject: Subject::of_files(files, request)?, loaded: None })
    }

    pub(super) fn open_system(path: &Path, request: &Request) -> Result<Self, Diagnostic> {
        Ok(Self { subject: Subject::of_system(path, request)?, loaded: None })
    }

    fn read(&self, request: &Request, setting: &Setting) -> Result<Arc<Reading>, Diagnostic> {
        if let Some((_, reading)) = self.loaded.as_ref().filter(|(loaded, _)| loaded == setting) {
            return Ok(reading.clone());
        }
        self.subject.read(request, setting).map(Arc::new).map_err(|error| {
            // A constant that has a variable's name breaks its declaration. The program then reads well without it.
            let is_in_c = matches!(error.place, Some(Place::Line { .. }));
            let may_be_at_fault = error.hint.is_none() && is_in_c && setting.iter().next().is_some();
            if may_be_at_fault && self.subject.read(request, &Setting::default()).is_ok() {
                let hint = "this comes of `--const`, which defines macros, and cannot set a variable or an enum constant";
                return error.hint(hint);
            }
            error
        })
    }

    fn refuse_options(&self, request: &Request) -> Result<(), Diagnostic> {
        let flags = [("--engine symbolic", request.engine == Engine::Symbolic)];
        let tables = request.wanted.formats().map(|format| (format.flag(), format.is_table()));
        if let Some(flag) = first_given(flags.into_iter().chain(tables)) {
            let file = request.subject_files().next().unwrap_or(Path::new("")).display();
            let kind = if self.subject.system_file().is_some() { "a system" } else { "a C file" };
            Err(Diagnostic::plain(format!("{flag} is for models, and {file} is {kind}")))
        } else if request.simulation.is_some() && (request.wanted.explains() || request.wanted.dump.is_some())
        {
            Err(Diagnostic::plain("a simulation has no game to explain or to dump")
                .hint("leave `--simulate` out"))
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
            let constant = |name: &str| {
                has_named_bounds.set(has_named_bounds.get() || setting.get(name).is_some());
                self.subject.constant(setting, name)
            };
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
        if self.subject.system_file().is_some() { "Pmax client::exit_status != 0" } else { "Pmax fail" }
    }

    /// Each group reads the program, so the tasks are split only if a thread would otherwise have nothing to do.
    fn groups(&self, Job { request, sweep, selected, .. }: &Job) -> Result<Vec<Vec<usize>>, Diagnostic> {
        let splits = sweep.len() < request.parallel_jobs() && !selected.is_empty();
        Ok(if splits { selected.iter().map(|&task| vec![task]).collect() } else { vec![selected.clone()] })
    }

    fn files(&self, request: &Request, setting: &Setting) -> Option<Vec<PathBuf>> {
        let (reading, databases) = recording_reads(|| self.subject.read(request, setting));
        Some([reading.ok()?.sources.files(), databases].concat())
    }

    fn check(&self, worker: &Worker) -> Result<(), Diagnostic> {
        let reading = self.read(worker.request, worker.setting())?;
        worker.remark(Remark::Warning, reading.warnings.iter().cloned());
        worker.remark(Remark::Assumption, reading.assumptions.iter().cloned());
        let system = self.subject.system_file();
        worker
            .remark(Remark::Warning, macros::check(worker.job, worker.setting(), system, &reading.sources)?);
        check::check(worker, &self.subject, &reading)?;
        worker.dispose(reading);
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

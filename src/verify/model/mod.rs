//! The backend for models: the PRISM language, JANI, process calculi, and files that list states.

mod check;
mod explicit;
mod export;
mod game;
mod parsed;
mod partial;
mod symbolic;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::{Diagnostic, Document};

use super::thread::on_large_stack;
use super::{Backend, Job, Worker};
use crate::outcome::Task;
use crate::request::{
    Engine, Format, Notation, Request, Setting, Sweep, companions, first_given, read_document,
};
use parsed::Parsed;

const MOST_MIB: u64 = 64;
/// For each file of a model that is listed state by state.
const MOST_LISTED_MIB: u64 = 1024;

pub(super) struct Model {
    notation: Notation,
    /// The model's own file, and then its companions.
    documents: Vec<Arc<Document>>,
    /// The files that go with a `.tra`, each by what follows the stem of its name.
    companions: Vec<String>,
}

impl Model {
    pub(super) fn open(file: &Path, notation: Notation) -> Result<Self, Diagnostic> {
        let beside = if notation == Notation::PrismFiles { companions(file) } else { Vec::new() };
        let (companions, beside): (Vec<_>, Vec<_>) = beside.into_iter().unzip();
        let most = if notation.is_listing() { MOST_LISTED_MIB } else { MOST_MIB };
        let documents =
            [file.to_owned()].into_iter().chain(beside).map(|it| read_document(&it, most).map(Arc::new));
        Ok(Self { notation, documents: documents.collect::<Result<_, _>>()?, companions })
    }

    fn has_processes(&self) -> bool {
        matches!(self.notation, Notation::Processes(_))
    }

    fn refuse_options(&self, request: &Request) -> Result<(), Diagnostic> {
        let (wanted, file) = (&request.wanted, self.documents[0].file.as_deref().unwrap_or_default());
        let for_programs = [
            ("--predicate", !request.predicates.is_empty()),
            ("--explain", wanted.runs.is_some()),
            ("--witness", wanted.witness),
            ("--dump", wanted.dump.is_some()),
        ];
        let for_commands = [
            ("--simulate", request.simulation.is_some()),
            ("--engine symbolic", request.engine == Engine::Symbolic),
            ("an export as JANI", wanted.formats().any(|format| *format == Format::Jani)),
        ];
        if let Some(flag) = request.program.first_given().or(first_given(for_programs)) {
            let hint = (flag == "-D").then(|| "set a constant as in `--const N=3`".to_owned());
            Err(Diagnostic::plain(format!("{flag} is for C programs, and {file} is a model"))
                .maybe_hint(hint))
        } else if let Some(flag) = first_given(for_commands).filter(|_| self.notation.is_listing()) {
            Err(Diagnostic::plain(format!("{flag} needs commands, and {file} just lists states")))
        } else if self.has_processes() {
            Ok(())
        } else {
            super::export::refuse_source(request)
        }
    }
}

impl Backend for Model {
    /// Just the text is kept, since parsing takes little time beside building the states.
    fn load(&mut self, _: &Request, setting: &Setting) -> Result<(), Diagnostic> {
        on_large_stack(|| Parsed::new(self, &[])?.check_syntax(&setting.iter().collect::<Vec<_>>()))?
    }

    fn tasks(
        &self,
        request: &Request,
        documents: &[Arc<Document>],
        _: &Sweep,
    ) -> Result<Vec<Vec<Task>>, Diagnostic> {
        self.refuse_options(request)?;
        on_large_stack(|| Ok(vec![Parsed::new(self, documents)?.tasks()]))?
    }

    fn example_property(&self) -> &'static str {
        if self.has_processes() { "Pmax=? [ F \"Done\" ]" } else { "Pmax=? [ F x=1 ]" }
    }

    /// The tasks of a group share their states. Those of the first group are the model's own, with no automaton added.
    fn groups(&self, job: &Job) -> Result<Vec<Vec<usize>>, Diagnostic> {
        let adds_automata = Parsed::new(self, &job.documents)?.adds_automata();
        let (mut groups, mut is_open) = (vec![Vec::new()], true);
        for &task in &job.selected {
            match groups.last_mut().filter(|_| is_open && !adds_automata[task]) {
                Some(group) => group.push(task),
                None => groups.push(vec![task]),
            }
            is_open = !adds_automata[task];
        }
        groups.retain(|group| !group.is_empty() || !job.request.wanted.exports.is_empty());
        Ok(groups)
    }

    /// [`Self::open`] has read them all.
    fn files(&self, _: &Request, _: &Setting) -> Option<Vec<PathBuf>> {
        Some(Vec::new())
    }

    fn check(&self, worker: &Worker) -> Result<(), Diagnostic> {
        check::check(worker, Parsed::new(self, &worker.job.documents)?)
    }
}

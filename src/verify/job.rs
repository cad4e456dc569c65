//! A request whose files and properties have been read, and found to fit together.

use std::sync::Arc;

use diagnostics::{Diagnostic, Document};

use super::Backend;
use crate::outcome::{Answer, Findings, Task};
use crate::request::{FileKind, Format, Request, Sweep, read_document};

/// The most properties, times settings of the constants.
const MOST_RESULTS: usize = 10_000;
const MOST_PROPERTIES_MIB: u64 = 1;

#[derive(Clone)]
pub(crate) struct Job {
    pub(super) request: Request,
    pub(super) backend: Arc<dyn Backend>,
    /// The properties files, and then each property that was given as text.
    pub(super) documents: Vec<Arc<Document>>,
    pub(super) sweep: Sweep,
    /// As [`Backend::tasks`] gives them. A task is known by its index in these lists.
    tasks: Vec<Vec<Arc<Task>>>,
    /// The tasks to check, in ascending order. A job that just dumps or exports may have none.
    pub(super) selected: Vec<usize>,
    /// Whether to tell the caller of a C program's headers first, which takes a further reading of it.
    pub(crate) lists_files: bool,
}

impl Job {
    pub(crate) fn new(request: Request, backend: Arc<dyn Backend>) -> Result<Self, Diagnostic> {
        let files = request.files.iter().filter(|file| FileKind::of(file) == Some(FileKind::Properties));
        let texts = request.properties.iter().map(|text| Ok(Document { file: None, text: text.clone() }));
        let documents = files.map(|file| read_document(file, MOST_PROPERTIES_MIB)).chain(texts);
        let documents = documents.map(|it| it.map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
        let sweep = Sweep::new(&request.constants, request.program.defined_names())?;
        let tasks = backend.tasks(&request, &documents, &sweep)?;
        let selected = select(&tasks[0], &request, &documents)?;
        check_size(selected.len(), &sweep)?;
        let tasks = tasks.into_iter().map(|list| list.into_iter().map(Arc::new).collect()).collect();
        let job = Self { request, backend, documents, sweep, tasks, selected, lists_files: false };
        job.check_wanted().map(|()| job)
    }

    /// Refuses exports that cannot be written, and a job that asks for nothing.
    fn check_wanted(&self) -> Result<(), Diagnostic> {
        let (wanted, tasks) = (&self.request.wanted, self.selected.len());
        let refusal = match wanted.formats().next() {
            None if tasks == 0 && !wanted.dumps_cfg() => {
                let example = self.backend.example_property();
                let hint = format!("give one as in --prop '{example}', or in a properties file");
                return Err(Diagnostic::plain("there is no property to check").hint(hint));
            }
            Some(format) if self.sweep.len() > 1 => {
                &format!("{} writes one model, so it cannot go with a sweep", format.flag())
            }
            Some(_) if tasks != 1 && !self.request.is_for_model() => {
                "--export needs just one property, to which the program's MDP is sliced"
            }
            _ if tasks != 1 && wanted.formats().any(|format| *format == Format::Strategy) => {
                "--export-strategy needs just one property"
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::plain(refusal))
    }

    /// The same job, for those of its [tasks](Self::tasks) whose places among them `is_kept` accepts.
    pub(crate) fn part(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let kept = (0..self.selected.len()).filter(|&place| is_kept(place));
        Self { selected: kept.map(|place| self.selected[place]).collect(), ..self.clone() }
    }

    /// The settings of the constants.
    pub(crate) fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// How many answers it will have.
    pub(crate) fn results(&self) -> usize {
        self.selected.len() * self.sweep.len()
    }

    /// What is known before any work is done.
    pub(crate) fn blank_findings(&self) -> Findings {
        let engine = self.request.simulation.is_none().then(|| self.request.first_engine());
        let answers = self.selected.iter().flat_map(|&task| {
            let lists = self.tasks.iter().cycle();
            lists
                .zip(self.sweep.iter())
                .map(move |(list, setting)| Answer::new(list[task].clone(), setting.clone(), engine))
        });
        Findings {
            answers: answers.collect(),
            sweep: self.sweep.clone(),
            remarks: vec![Vec::new(); self.sweep.len()],
            exports: Default::default(),
            limit: None,
        }
    }

    /// All the properties that were read, whether they are selected or not.
    pub(super) fn all_tasks(&self) -> &[Arc<Task>] {
        &self.tasks[0]
    }

    /// Each selected task, after the one that is written before it.
    pub(crate) fn tasks(&self) -> impl Iterator<Item = (Option<&Task>, &Task)> {
        let all = self.all_tasks();
        self.selected.iter().map(|&task| (task.checked_sub(1).map(|earlier| &*all[earlier]), &*all[task]))
    }

    /// The place of a task among those that are selected.
    pub(super) fn position(&self, task: usize) -> usize {
        self.selected.partition_point(|&other| other < task)
    }
}

fn select(tasks: &[Task], request: &Request, documents: &[Arc<Document>]) -> Result<Vec<usize>, Diagnostic> {
    let names = || tasks.iter().filter_map(|task| task.name.as_deref());
    if let Some(name) = request.names.iter().find(|&name| !names().any(|known| known == name)) {
        let error = Diagnostic::plain(format!("there is no property with the name \"{name}\""))
            .hint("a name goes before its property, as in `\"lost\": Pmax=? [ F fail ]`");
        return Err(error.maybe_hint(diagnostics::did_you_mean(name, names())));
    }
    let is_selected = |task: &Task| {
        (request.names.is_empty() || task.name.as_ref().is_some_and(|name| request.names.contains(name)))
            && (request.takes_own_properties || documents.iter().any(|it| Arc::ptr_eq(it, &task.document)))
    };
    Ok((0..tasks.len()).filter(|&task| is_selected(&tasks[task])).collect())
}

pub(super) fn check_size(tasks: usize, sweep: &Sweep) -> Result<(), Diagnostic> {
    let results = tasks * sweep.len();
    if results > MOST_RESULTS {
        let message = format!("this asks for {results} results, and a run gives at most {MOST_RESULTS}");
        return Err(
            Diagnostic::plain(message).hint("share the properties or the sweep out among several runs")
        );
    }
    Ok(())
}

//! From a parsed model to the bounds on its properties, by the engine that the request picks.

use diagnostics::Diagnostic;
use models::check::{Answer, Demand};
use models::exchange::Listing;
use models::explicit::{Needs, Space};
use models::timed::Digital;
use models::{Expr, ModelKind, Stop, System};

use super::Parsed;
use crate::outcome::Remark;
use crate::request::{Engine, Request};
use crate::verify::worker::{Attempt, Worker};
use crate::verify::{Phase, thread};

/// A model under one setting of the constants.
pub(super) struct Instance<'a> {
    pub(super) worker: &'a Worker<'a>,
    pub(super) request: &'a Request,
    pub(super) parsed: &'a Parsed<'a>,
    pub(super) system: &'a System,
    /// That of each selected task.
    properties: &'a [Expr],
}

pub(super) fn check(worker: &Worker, mut parsed: Parsed) -> Result<(), Diagnostic> {
    let pool = thread::pool(worker.request.threads_of_each_job())?;
    let constants: Vec<_> = worker.setting().iter().collect();
    let (model, listing) = parsed.instantiate((&worker.part.tasks, &worker.job.selected), &constants)?;
    let parsed = &parsed;
    let (request, system, properties) = (worker.request, &model.system, &model.properties);
    let instance = Instance { worker, request, parsed, system, properties };
    instance.remark(&model.warnings, &model.assumptions);
    if worker.part.exports {
        instance.export_source(&constants).map_err(|error| parsed.locate(error))?;
    }
    worker.phase(Phase::Building);
    match pool.install(|| instance.check(listing)) {
        Err(Stop::Refused(error) | Stop::Outgrown(error)) => Err(parsed.locate(error)),
        Ok(()) | Err(Stop::Interrupted) => Ok(()),
    }
}

impl Instance<'_> {
    fn check(&self, listing: Option<Listing>) -> Result<(), Stop> {
        let Self { worker, request, system, .. } = *self;
        let tasks = &worker.part.tasks;
        let exports = worker.part.exports && request.wanted.formats().any(|format| !format.is_source());
        let is_timed = system.kind == ModelKind::Pta;
        if exports && is_timed {
            let digital = Digital::new(system, None)?;
            self.export(&mut digital.explore(true, worker.interrupt(), &mut |_| {})?, &digital.system)?;
        } else if exports || listing.is_some() {
            let mut space = self.explore(listing, tasks, &Needs::all(system))?;
            if exports {
                self.export(&mut space, system)?;
            }
            if request.engine != Engine::Symbolic && request.simulation.is_none() {
                return self.check_listed(space, tasks);
            }
        }
        match request.engine {
            _ if tasks.is_empty() => Ok(()),
            _ if let Some(simulation) = request.simulation => self.simulate(tasks, simulation),
            _ if is_timed => self.check_timed(tasks),
            engine => self.with_partial_bounds(|| match engine {
                Engine::Auto => self.check_by_either(tasks),
                Engine::Symbolic => self.check_symbolically(&mut tasks.clone(), usize::MAX),
                Engine::Explicit | Engine::Game => {
                    self.check_listed(self.explore(None, tasks, &self.needs(tasks))?, tasks)
                }
            }),
        }
    }

    fn check_listed(&self, space: Space, tasks: &[usize]) -> Result<(), Stop> {
        if self.request.refines() {
            self.check_by_partition(space, tasks)
        } else {
            self.check_explicitly(space, tasks)
        }
    }

    /// Shares the time among the `tasks`. Each attempt gets its property, and starts in `phase`.
    pub(super) fn attempt_each(
        &self,
        tasks: &[usize],
        phase: Phase,
        mut check: impl FnMut(&Attempt, &Expr) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.worker.attempt_each(tasks, |attempt| {
            attempt.phase(phase);
            match check(attempt, self.property(attempt.task)) {
                Err(Stop::Interrupted) => Ok(()),
                result => result,
            }
        })
    }

    pub(super) fn property(&self, task: usize) -> &Expr {
        &self.properties[self.worker.job.position(task)]
    }

    pub(super) fn properties_of(&self, tasks: &[usize]) -> Vec<Expr> {
        tasks.iter().map(|&task| self.property(task).clone()).collect()
    }

    pub(super) fn needs(&self, tasks: &[usize]) -> Needs {
        Needs::of(&self.properties_of(tasks))
    }

    pub(super) fn demand(&self) -> Demand {
        Demand { precision: self.request.precision(), exact: self.request.exact }
    }

    pub(super) fn answer(
        &self,
        attempt: &Attempt,
        Answer { status, bounds, exact, warning, listings }: Answer,
    ) {
        attempt.answer(status, bounds, exact);
        attempt.remark(|it| Remark::Warning(self.parsed.locate(it)), warning);
        attempt.remark(|it| Remark::Note(self.parsed.locate(it)), listings);
    }

    pub(super) fn remark(&self, warnings: &[models::Diagnostic], assumptions: &[models::Diagnostic]) {
        let locate = |diagnostic: &models::Diagnostic| self.parsed.locate(diagnostic.clone());
        self.worker.remark(Remark::Warning, warnings.iter().map(locate));
        self.worker.remark(Remark::Assumption, assumptions.iter().map(locate));
    }
}

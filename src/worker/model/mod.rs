//! From the text of a model to bounds. The properties of one setting share a state space.

mod explicit;
mod export;
mod game;
mod symbolic;

use games::Bounds;
use models::check::{Answer, Demand};
use models::exchange::Listing;
use models::explicit::{Needs, Space};
use models::prism::Instance;
use models::timed::Digital;
use models::{Diagnostic, Expr, ModelKind, Stop};

use super::crew::Part;
use super::{Event, Worker};
use crate::answer::Engine;
use crate::job::Model;
use crate::message::Message;
use crate::options::EngineName;
use crate::thread;

/// A property, with the row of its result.
type Question<'a> = (usize, &'a Expr);

impl Worker<'_, Model> {
    pub(super) fn run_part(&self, part: &Part) -> Result<(), Message> {
        let pool = thread::pool(self.job.options.experiment.threads_of_each_job())?;
        let locate = |error| self.subject.locate(error);
        let constants: Vec<_> = self.job.settings[part.setting].iter().collect();
        let (declarations, listing) = self.subject.parse(part.tasks.clone(), &constants).map_err(locate)?;
        let instance = declarations.instantiate(&self.subject.properties, &constants).map_err(locate)?;
        self.remark(Event::Assumption, instance.assumptions.iter().cloned());
        self.remark(Event::Warning, instance.warnings.iter().cloned());
        if part.exports {
            self.export_source(&constants).map_err(locate)?;
        }
        match pool.install(|| self.work(part, &instance, listing)) {
            Err(Stop::Refused(error) | Stop::Outgrown(error)) => Err(locate(error)),
            Ok(()) | Err(Stop::Interrupted) => Ok(()),
        }
    }

    fn work(&self, part: &Part, instance: &Instance, listing: Option<Listing>) -> Result<(), Stop> {
        let questions: Vec<_> = part
            .tasks
            .clone()
            .map(|task| (self.job.row(task, part.setting), &instance.properties[task]))
            .collect();
        // Building counts towards the time of the first task.
        questions.iter().take(1).for_each(|&(row, _)| (self.tell)(Event::Started(row)));
        let (system, options) = (&instance.system, &self.job.options);
        let exports = part.exports && options.exchange.needs_states();
        let is_timed = system.kind == ModelKind::Pta;
        if exports && is_timed {
            let digital = Digital::new(system, None)?;
            self.export(
                &mut digital.explore(true, self.interrupt, &mut |_| {})?,
                &digital.system,
                &instance.properties,
            )?;
        } else if exports || listing.is_some() {
            let mut space = self.explore(system, listing, &questions, &Needs::all(system))?;
            self.export(&mut space, system, &instance.properties)?;
            if matches!(options.first_engine(), Engine::Explicit | Engine::Game) {
                return self.check_listed(space, &questions);
            }
        }
        match options.engine {
            _ if questions.is_empty() => Ok(()),
            _ if let Some(runs) = options.exchange.simulate => self.simulate(system, &questions, runs),
            _ if is_timed => self.check_timed(system, &questions),
            EngineName::Auto => self.check_by_either(system, &questions),
            EngineName::Symbolic => self.check_symbolically(system, &mut questions.clone(), usize::MAX),
            EngineName::Explicit | EngineName::Game => {
                let needs = Needs::of(&properties(&questions));
                self.check_listed(self.explore(system, None, &questions, &needs)?, &questions)
            }
        }
    }

    fn check_listed(&self, space: Space, questions: &[Question]) -> Result<(), Stop> {
        if self.job.options.refines() {
            self.check_by_partition(space, questions)
        } else {
            self.check_explicitly(space, questions)
        }
    }

    fn change_to(&self, engine: Engine, questions: &[Question]) {
        questions.iter().for_each(|&(row, _)| (self.tell)(Event::Changed(row, engine)));
    }

    fn demand(&self) -> Demand {
        Demand { precision: self.job.options.precision(), exact: self.job.options.exact }
    }

    fn progress(&self, row: usize, bounds: Option<Bounds>, states: usize) {
        let bounds = bounds.unwrap_or_else(|| self.job.task_of(row).widest_bounds());
        (self.tell)(Event::Progress { row, bounds, states });
    }

    fn answer(&self, row: usize, Answer { status, bounds, exact, warning, listings }: Answer) {
        (self.tell)(Event::Answered { row, status, bounds, exact });
        self.remark(Event::Warning, warning);
        self.remark(Event::Note, listings);
    }

    fn remark(&self, event: fn(Message) -> Event, remarks: impl IntoIterator<Item = Diagnostic>) {
        remarks.into_iter().map(|it| event(self.subject.locate(it))).for_each(self.tell);
    }
}

fn properties(questions: &[Question]) -> Vec<Expr> {
    questions.iter().map(|&(_, property)| property.clone()).collect()
}

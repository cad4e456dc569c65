//! From the text of a model to bounds. The properties of one setting share a state space.

mod explicit;
mod export;

use std::ops::Range;

use games::Bounds;
use models::check::{Answer, Demand};
use models::exchange::Listing;
use models::prism::Instance;
use models::{Diagnostic, Expr, Stop};

use super::crew::Part;
use super::{Event, Worker};
use crate::job::Model;
use crate::message::Message;
use crate::thread;

/// A property, with the row of its result.
type Question<'a> = (usize, &'a Expr);

impl Worker<'_, Model> {
    pub(super) fn run_part(&self, part: &Part) -> Result<(), Message> {
        let pool = thread::pool(self.job.options.experiment.threads_of_each_job())?;
        let locate = |error| self.subject.locate(error);
        let (declarations, listing, assumptions) = self.subject.parse().map_err(locate)?;
        let constants: Vec<_> = self.job.settings[part.setting].iter().collect();
        let instance = declarations.instantiate(&self.subject.properties, &constants).map_err(locate)?;
        self.remark(Event::Assumption, assumptions.into_iter().chain(instance.assumptions.iter().cloned()));
        match pool.install(|| self.work(part.setting, part.tasks.clone(), &instance, listing)) {
            Err(Stop::Refused(error)) => Err(locate(error)),
            Ok(()) | Err(Stop::Interrupted) => Ok(()),
        }
    }

    fn work(
        &self,
        setting: usize,
        tasks: Range<usize>,
        instance: &Instance,
        listing: Option<Listing>,
    ) -> Result<(), Stop> {
        let questions: Vec<_> =
            tasks.map(|task| (self.job.row(task, setting), &instance.properties[task])).collect();
        // Building counts towards the time of the first task.
        questions.iter().take(1).for_each(|&(row, _)| (self.tell)(Event::Started(row)));
        let exports = self.job.options.exchange.outputs().next().is_some();
        if let Some(runs) = self.job.options.exchange.simulate {
            self.simulate(&instance.system, &questions, runs)?;
            if !exports {
                return Ok(());
            }
        }
        let mut space = self.explore(&instance.system, listing, &questions, exports)?;
        if exports {
            self.export(&mut space, instance)?;
        }
        if self.job.options.exchange.simulate.is_none() {
            self.check_explicitly(&mut space, &questions)?;
        }
        if setting + 1 == self.job.settings.len() {
            self.abandon(space);
        }
        Ok(())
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

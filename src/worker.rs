//! The work itself, from C text to bounds. It tells the supervisor of each step, and prints nothing.

use std::mem::ManuallyDrop;

use abstraction::{Engine, ExplicitEngine, GameEngine};
use frontend::cfg::Program;
use frontend::{Monitor, Sources};
use games::{Bounds, Interrupt, Objective, Query, Round, Size, Status};

use crate::job::{Job, Task};
use crate::message::Message;
use crate::options::{DumpFormat, Stage};

/// A step of the work.
pub(crate) enum Event {
    Warning(Message),
    Assumption(Message),
    Dump(String),
    /// The events up to the next `Started` are about the task with this index.
    Started(usize),
    Round(Bounds, Size),
    Answered {
        status: Status,
        bounds: Bounds,
        exact: Option<String>,
    },
    /// The last event.
    Ended(Result<(), Message>),
}

pub(crate) struct Worker<'a> {
    pub(crate) job: &'a Job,
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) tell: &'a dyn Fn(Event),
}

impl Worker<'_> {
    pub(crate) fn run(&self) -> Result<(), Message> {
        // The process ends with this function, so freeing the syntax trees would only cost time.
        let sources = ManuallyDrop::new(Sources::read(&self.job.input)?);
        if self.job.tasks.is_empty() {
            self.dump_cfg(&self.lower(&sources, &Monitor::default(), Message::from)?);
            return Ok(());
        }

        // A mistake in the last property is reported before time is spent on the first.
        let lower = |task: &Task| self.lower(&sources, &task.monitor, |diagnostic| task.locate(diagnostic));
        let programs = self.job.tasks.iter().map(lower).collect::<Result<Vec<_>, _>>()?;

        for (index, program) in programs.into_iter().enumerate() {
            if self.interrupt.is_raised() {
                break;
            }
            (self.tell)(Event::Started(index));
            let program = frontend::reduce(program);
            if self.job.options.dumps_cfg() {
                self.dump_cfg(&program);
            } else {
                self.check(index, program);
            }
        }
        Ok(())
    }

    fn lower(
        &self,
        sources: &Sources,
        monitor: &Monitor,
        locate: impl Fn(frontend::Diagnostic) -> Message,
    ) -> Result<Program, Message> {
        let lowered = sources.lower(monitor).map_err(&locate)?;
        lowered.warnings.into_iter().map(&locate).map(Event::Warning).for_each(self.tell);
        lowered.assumptions.into_iter().map(&locate).map(Event::Assumption).for_each(self.tell);
        Ok(lowered.program)
    }

    fn check(&self, index: usize, program: Program) {
        let options = &self.job.options;
        let mut query = self.job.tasks[index].query.clone();
        if let Objective::TotalReward { most } = &mut query.objective {
            most.clone_from(&program.most_earned);
        }
        let engine: Box<dyn Engine> = if options.refines() {
            let mut engine = GameEngine::new(&program, &options.settings());
            self.solve(&mut engine, &query, options.max_refinements);
            if options.dump == Some(Stage::BooleanProgram) {
                let boolean = engine.boolean_program();
                self.dump(|| boolean.to_string(), || boolean.to_dot());
            }
            Box::new(engine)
        } else {
            let mut engine = ExplicitEngine::new(&program, &options.settings());
            self.solve(&mut engine, &query, None);
            Box::new(engine)
        };
        if options.dump == Some(Stage::Game) {
            let label = |node| engine.describe(node);
            self.dump(|| engine.game().to_text(&label), || engine.game().to_dot(&label));
        }
        if index + 1 == self.job.tasks.len() || self.interrupt.is_raised() {
            // The process is about to end, and a large game is slow to free.
            std::mem::forget(engine);
        }
    }

    fn solve(&self, engine: &mut dyn Engine, query: &Query, max_refinements: Option<usize>) {
        let mut on_round = |round: &Round| (self.tell)(Event::Round(round.bounds, round.size));
        let outcome = games::verify(engine, query, max_refinements, self.interrupt, &mut on_round);
        let exact = outcome.exact.map(|exact| exact.to_string());
        (self.tell)(Event::Answered { status: outcome.status, bounds: outcome.bounds, exact });
        engine
            .warnings(&outcome.advice)
            .into_iter()
            .map(|warning| Event::Warning(warning.into()))
            .for_each(self.tell);
    }

    fn dump_cfg(&self, program: &Program) {
        self.dump(|| program.to_string(), || program.to_dot());
    }

    fn dump(&self, text: impl FnOnce() -> String, dot: impl FnOnce() -> String) {
        (self.tell)(Event::Dump(match self.job.options.dump_format {
            DumpFormat::Text => text(),
            DumpFormat::Dot => dot(),
        }));
    }
}

//! The work itself, from C text to bounds. It tells the supervisor of each step, and prints nothing.

pub(crate) mod crew;
mod explain;
mod macros;
mod probe;
mod steering;
mod surprise;
mod thread;

use std::sync::Arc;

use abstraction::{Engine, ExplicitEngine, GameEngine, Settings};
use frontend::cfg::Program;
use frontend::{Diagnostic, Lowered, Monitor, Sources};
use games::{Bounds, Interrupt, Objective, Outcome, Query, Round, Status};

use crate::explanation::Explanation;
use crate::job::{Job, Task};
use crate::message::Message;
use crate::options::{DumpFormat, Stage};
use crew::Part;
use probe::Prober;
use surprise::Surprise;
pub(crate) use thread::{EXPLAINING, no_thread, thread};

/// A step of the work. A row is one of [`Job::rows`].
pub(crate) enum Event {
    /// The start of a part, whose events are about the setting with this index.
    Reading {
        setting: usize,
        /// The first of its tasks.
        task: usize,
    },
    Warning(Message),
    Assumption(Message),
    Dump(String),
    Started(usize),
    Round(usize, Round),
    Answered {
        row: usize,
        status: Status,
        bounds: Bounds,
        exact: Option<String>,
    },
    Explained(usize, Explanation),
    Predicates(usize, Vec<Message>),
    /// The end of a part.
    Done,
    /// Every row is answered. What follows is about no setting in particular, and is not worth a long wait.
    Explaining,
    /// A reason for a warning, which need not have been given before.
    Cause {
        warning: Message,
        cause: String,
    },
    /// The last event.
    Ended(Result<(), Message>),
}

pub(crate) struct Worker<'a> {
    pub(crate) job: &'a Job,
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) tell: &'a dyn Fn(Event),
}

/// For each task, its first result that wants explaining, with the setting and the program that gave it.
type Surprises = Vec<Option<(Surprise, usize, Arc<Sources>)>>;

impl Worker<'_> {
    /// Does the whole job on this thread. A [`crew`] shares it among several.
    pub(crate) fn run(&self) -> Result<(), Message> {
        let mut surprises = vec![None; self.job.tasks.len()];
        crew::parts(self.job, 1).iter().try_for_each(|part| self.run_part(part, &mut surprises))?;
        self.explain_surprises(surprises);
        Ok(())
    }

    fn explain_surprises(&self, surprises: Surprises) {
        (self.tell)(Event::Explaining);
        for (index, found) in surprises.iter().enumerate() {
            if let Some((surprise, setting, sources)) = found.as_ref().filter(|_| !self.interrupt.is_raised())
            {
                let prober = Prober { sources, options: &self.job.options, interrupt: self.interrupt };
                let context = self.job.note_on(&[*setting]).map(|note| note + ": ").unwrap_or_default();
                surprise.explain(&self.job.tasks_under(*setting)[index], &prober, |warning, cause| {
                    (self.tell)(Event::Cause { warning, cause: format!("{context}{cause}") });
                });
            }
        }
        self.abandon(surprises);
    }

    /// Disposes of what is slow to free, near the end of the job.
    fn abandon<T>(&self, garbage: T) {
        if self.job.ends_process() {
            std::mem::forget(garbage);
        }
    }

    fn run_part(&self, part: &Part, surprises: &mut Surprises) -> Result<(), Message> {
        let setting = part.setting;
        (self.tell)(Event::Reading { setting, task: part.tasks.start });
        let sources = macros::read(self.job, setting)?;
        self.warn(self.job.compile_commands.warnings.iter().cloned());
        self.job.compile_commands.assumptions.iter().cloned().map(Event::Assumption).for_each(self.tell);
        self.warn(macros::check(self.job, setting, &sources)?);
        if self.job.tasks.is_empty() {
            self.dump_cfg(&self.lower(&sources, &Monitor::default(), Message::from)?.program);
        }

        // A mistake in the last property is reported before time is spent on the first.
        let lower = |task: &Task| {
            let lowered = self.lower(&sources, &task.monitor, |diagnostic| task.locate(diagnostic))?;
            self.warn(surprise::unearned_reward(task, &lowered.rewards));
            Ok(lowered.program)
        };
        let lowered = if part.tasks.start == 0 { 0..self.job.tasks.len() } else { part.tasks.clone() };
        let programs =
            self.job.tasks_under(setting)[lowered].iter().map(lower).collect::<Result<Vec<_>, Message>>()?;

        let settings = steering::settings(&self.job.options, &sources)?;

        for (index, program) in part.tasks.clone().zip(programs).take_while(|_| !self.interrupt.is_raised()) {
            let row = self.job.row(index, setting);
            (self.tell)(Event::Started(row));
            let program = frontend::reduce(program);
            if self.job.options.dumps_cfg() {
                self.dump_cfg(&program);
            } else if let Some(surprise) = self.check(row, &sources, program, &settings) {
                self.warn(surprise.warning(self.job.task_of(row)));
                let first = surprises[index].get_or_insert((surprise, setting, sources.clone()));
                if first.0 < surprise {
                    *first = (surprise, setting, sources.clone());
                }
            }
        }
        if setting + 1 == self.job.settings.len() {
            self.abandon(sources);
        }
        Ok(())
    }

    fn lower(
        &self,
        sources: &Sources,
        monitor: &Monitor,
        locate: impl Fn(Diagnostic) -> Message,
    ) -> Result<Lowered, Message> {
        let mut lowered = sources.lower(monitor).map_err(&locate)?;
        self.warn(lowered.warnings.drain(..).map(&locate));
        lowered.assumptions.drain(..).map(&locate).map(Event::Assumption).for_each(self.tell);
        Ok(lowered)
    }

    fn check(
        &self,
        row: usize,
        sources: &Sources,
        program: Program,
        settings: &Settings,
    ) -> Option<Surprise> {
        let options = &self.job.options;
        let mut query = self.job.task_of(row).query.clone();
        if let Objective::TotalReward { most } = &mut query.objective {
            most.clone_from(&program.most_earned);
        }
        let (outcome, engine): (_, Box<dyn Engine>) = if options.refines() {
            let mut engine = GameEngine::new(&program, settings);
            let outcome = self.solve(row, &mut engine, &query, options.max_refinements);
            if options.dump == Some(Stage::BooleanProgram) {
                let boolean = engine.boolean_program();
                self.dump(|| boolean.to_string(), || boolean.to_dot());
            }
            self.explain_game(row, sources, &mut engine, &query, &outcome);
            (outcome, Box::new(engine))
        } else {
            let mut engine = ExplicitEngine::new(&program, settings);
            let outcome = self.solve(row, &mut engine, &query, None);
            self.explain_explicit(row, sources, (&program, settings), &query, &outcome);
            (outcome, Box::new(engine))
        };
        if options.dump == Some(Stage::Game) {
            let label = |node| engine.describe(node);
            self.dump(|| engine.game().to_text(&label), || engine.game().to_dot(&label));
        }
        let surprise = Surprise::of(&query, outcome.bounds, engine.game());
        if row + 1 == self.job.tasks.len() * self.job.settings.len() || self.interrupt.is_raised() {
            self.abandon(engine);
        }
        surprise
    }

    fn solve(
        &self,
        row: usize,
        engine: &mut dyn Engine,
        query: &Query,
        refinements: Option<usize>,
    ) -> Outcome {
        let mut on_round = |&round: &Round| (self.tell)(Event::Round(row, round));
        let outcome = games::verify(engine, query, refinements, self.interrupt, &mut on_round);
        let exact = outcome.exact.as_ref().map(ToString::to_string);
        (self.tell)(Event::Answered { row, status: outcome.status, bounds: outcome.bounds, exact });
        self.warn(engine.warnings(&outcome.advice).into_iter().map(Message::from));
        outcome
    }

    fn warn(&self, warnings: impl IntoIterator<Item = Message>) {
        warnings.into_iter().map(Event::Warning).for_each(self.tell);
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

//! From C text to bounds.

mod explain;
mod export;
mod macros;
mod probe;
mod steering;
mod surprise;

use std::sync::Arc;

use abstraction::{Engine, ExplicitEngine, GameEngine, Settings};
use frontend::cfg::Program;
use frontend::{Diagnostic, Lowered, Monitor, Sources};
use games::{Objective, Outcome, Query, Round};

use super::crew::Part;
use super::{Event, Worker};
use crate::job::{self, Goal};
use crate::message::Message;
use crate::options::{DumpFormat, Stage};
use probe::Prober;
use surprise::Surprise;

/// For each task, its first result that wants explaining, with the setting and the program that gave it.
pub(super) type Surprises = Vec<Option<(Surprise, usize, Arc<Sources>)>>;

impl Worker<'_, job::Program> {
    pub(super) fn explain_surprises(&self, surprises: Surprises) {
        for (index, found) in surprises.iter().enumerate() {
            if let Some((surprise, setting, sources)) = found.as_ref().filter(|_| !self.interrupt.is_raised())
            {
                let prober = Prober { sources, options: &self.job.options, interrupt: self.interrupt };
                let context = self.job.note_on(&[*setting]).map(|note| note + ": ").unwrap_or_default();
                surprise.explain(&self.subject.goals_under(*setting)[index], &prober, |warning, cause| {
                    (self.tell)(Event::Cause { warning, cause: format!("{context}{cause}") });
                });
            }
        }
        self.abandon(surprises);
    }

    pub(super) fn run_part(&self, part: &Part, surprises: &mut Surprises) -> Result<(), Message> {
        let setting = part.setting;
        let sources = macros::read(self.job, self.subject, setting)?;
        self.warn(self.subject.compile_commands.warnings.iter().cloned());
        self.subject.compile_commands.assumptions.iter().cloned().map(Event::Assumption).for_each(self.tell);
        self.warn(macros::check(self.job, setting, &sources)?);
        if self.job.tasks.is_empty() {
            self.dump_cfg(&self.lower(&sources, &Monitor::default(), Message::from)?.program);
        }

        // A mistake in the last property is reported before time is spent on the first.
        let lower = |goal: &Goal| {
            let lowered = self.lower(&sources, &goal.monitor, |diagnostic| goal.locate(diagnostic))?;
            self.warn(surprise::unearned_reward(goal, &lowered.rewards));
            Ok(lowered.program)
        };
        let lowered = if part.tasks.start == 0 { 0..self.job.tasks.len() } else { part.tasks.clone() };
        let programs = self.subject.goals_under(setting)[lowered]
            .iter()
            .map(lower)
            .collect::<Result<Vec<_>, Message>>()?;

        let settings = steering::settings(&self.job.options, &sources)?;

        for (index, program) in part.tasks.clone().zip(programs).take_while(|_| !self.interrupt.is_raised()) {
            let row = self.job.row(index, setting);
            (self.tell)(Event::Started(row));
            let program = frontend::reduce(program);
            if !self.job.options.exchange.export.is_empty() {
                self.export(&program, &settings, &self.goal_of(row).query)?;
            }
            if self.job.options.dumps_cfg() {
                self.dump_cfg(&program);
            } else if let Some(surprise) = self.check(row, &sources, program, &settings) {
                self.warn(surprise.warning(self.goal_of(row)));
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
        let mut query = self.goal_of(row).query.clone();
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

    fn goal_of(&self, row: usize) -> &Goal {
        let settings = self.job.settings.len();
        &self.subject.goals_under(row % settings)[row / settings]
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

//! From C text to bounds.

mod explain;
mod export;
mod macros;
mod steering;
mod surprise;

use std::cell::OnceCell;

use abstraction::{Answer, Engine, Method, Progress, Question, Settings, Unfinished, Verifier};
use frontend::cfg::Program;
use frontend::{Checks, Diagnostic, Lowered, Monitor, Sources};
use games::Abstraction;

use super::crew::Part;
use super::{Event, Worker};
use crate::job::{self, Goal};
use crate::message::Message;
use crate::options::{DumpFormat, Stage};

/// A program under one setting of the constants.
struct Instance<'a> {
    lowered: &'a Lowered,
    settings: Settings,
    verifier: Verifier<'a>,
    /// How runs stop under the monitor that follows those of the tasks.
    unfinished: OnceCell<Vec<Unfinished>>,
}

impl Worker<'_, job::Program> {
    pub(super) fn run_part(&self, part: &Part) -> Result<(), Message> {
        let (setting, options) = (part.setting, &self.job.options);
        let sources = macros::read(self.job, self.subject, setting)?;
        self.warn(self.subject.compile_commands.warnings.iter().cloned().map(Message::from));
        let assumptions = self.subject.compile_commands.assumptions.iter().cloned();
        assumptions.map(|it| Event::Assumption(it.into())).for_each(self.tell);
        self.warn(macros::check(self.job, setting, &sources)?);
        let goals = self.subject.goals_under(setting);
        let lowered = self.lower(&sources, goals)?;
        if goals.is_empty() {
            self.dump_cfg(&lowered.whole(None));
        }

        let settings = steering::settings(options, &sources)?;
        let method = if options.refines() { Method::Game } else { Method::Explicit };
        let verifier = Verifier::new(&lowered, method, settings.clone(), options.assume_no_ub);
        let mut instance = Instance { lowered: &lowered, settings, verifier, unfinished: OnceCell::new() };
        for index in part.tasks.clone().take_while(|_| !self.interrupt.is_raised()) {
            let row = self.job.row(index, setting);
            (self.tell)(Event::Started(row));
            if !options.exchange.export.is_empty() {
                let checks = if options.assume_no_ub { Checks::Dropped } else { Checks::Kept };
                self.export(lowered.reduced(index, checks), &instance.settings, &goals[index].query)?;
            }
            if options.dumps_cfg() {
                self.dump_cfg(lowered.reduced(index, Checks::Dropped));
            } else {
                self.check(row, index, &mut instance);
            }
        }
        if setting + 1 == self.job.settings.len() {
            self.abandon(instance);
            self.abandon((lowered, sources));
        }
        Ok(())
    }

    /// The program with a monitor for each goal, and a last one that tells how runs stop.
    fn lower(&self, sources: &Sources, goals: &[Goal]) -> Result<Lowered, Message> {
        let last = Monitor { fates: true, ..Monitor::default() };
        let monitors: Vec<Monitor> = goals.iter().map(|goal| goal.monitor.clone()).chain([last]).collect();
        let locate =
            |it: Diagnostic| goals.iter().find_map(|goal| goal.locate(&it)).unwrap_or_else(|| it.into());
        let mut lowered = sources.lower(&monitors).map_err(locate)?;
        self.warn(lowered.warnings.drain(..).map(locate));
        self.warn(goals.iter().filter_map(|goal| surprise::unearned_reward(goal, &lowered.rewards)));
        let flag = "`--assume-no-ub` is given, so no run has undefined behaviour, and signed overflow wraps";
        let flag = self.job.options.assume_no_ub.then(|| Message::new(flag));
        flag.into_iter()
            .chain(lowered.assumptions.drain(..).map(locate))
            .map(Event::Assumption)
            .for_each(self.tell);
        Ok(lowered)
    }

    fn check(&self, row: usize, monitor: usize, instance: &mut Instance) {
        let (options, goal) = (&self.job.options, self.goal_of(row));
        let max_refinements = options.max_refinements.filter(|_| options.refines());
        let question = Question { monitor, query: &goal.query, is_short: goal.is_short, max_refinements };
        let mut answer = instance.verifier.check(question, self.interrupt, &mut |progress| {
            (self.tell)(match progress {
                Progress::Round(round) => Event::Round(row, round),
                Progress::Bounds(bounds) => Event::Narrowed(row, bounds),
                Progress::Open(open) => Event::Open(row, open),
            });
        });
        let Answer { outcome, warnings, with_unfinished, .. } = &mut answer;
        with_unfinished.map(|bounds| Event::WithUnfinished(row, bounds)).into_iter().for_each(self.tell);
        self.warn(warnings.drain(..).map(Message::from));
        let exact = outcome.exact.as_ref().map(ToString::to_string);
        (self.tell)(Event::Answered { row, status: outcome.status, bounds: outcome.bounds, exact });

        match (options.dump, &answer.engine) {
            (Some(Stage::BooleanProgram), Engine::Game(engine)) => {
                let boolean = engine.boolean_program();
                self.dump(|| boolean.to_string(), || boolean.to_dot());
            }
            (Some(Stage::Game), engine) => {
                let label = |node| engine.describe(node);
                self.dump(|| engine.game().to_text(&label), || engine.game().to_dot(&label));
            }
            _ => {}
        }
        self.explain(row, monitor, instance, &mut answer);
        self.tell_surprises(row, instance, &mut answer);
        if row + 1 == self.job.tasks.len() * self.job.settings.len() || self.interrupt.is_raised() {
            self.abandon(answer);
        }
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

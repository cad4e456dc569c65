//! From a program that has been read to the bounds on its properties.

use std::cell::OnceCell;

use abstraction::{Answer, Engine, Method, Progress, Question, Settings, Unfinished, Verifier};
use diagnostics::Diagnostic;
use frontend::cfg::Program;
use frontend::{Checks, Input, Lowered, Monitor, Sources};
use games::Abstraction;

use super::{Goal, export, settings, surprise};
use crate::outcome::Remark;
use crate::request::{Request, Stage};
use crate::verify::Phase;
use crate::verify::worker::{Attempt, Worker};

/// A program under one setting of the constants, with what its properties share.
pub(super) struct Instance<'a> {
    pub(super) worker: &'a Worker<'a>,
    pub(super) input: &'a Input,
    /// One for each selected task, with the index of its monitor. A last monitor tells how runs stop.
    pub(super) goals: &'a [Goal],
    pub(super) lowered: &'a Lowered,
    pub(super) settings: Settings,
    pub(super) verifier: Verifier<'a>,
    /// What that last monitor has found.
    pub(super) unfinished: OnceCell<Vec<Unfinished>>,
}

pub(super) fn check(worker: &Worker, sources: &Sources, input: &Input) -> Result<(), Diagnostic> {
    let Worker { job, request, part, .. } = worker;
    let all = Goal::all_of(&job.documents, request, &|name| worker.setting().get(name))?;
    let goals: Vec<_> = job.selected.iter().map(|&task| all[task].clone()).collect();
    worker.phase(Phase::Lowering);
    let lowered = lower(worker, sources, &goals)?;
    let settings = settings::settings(request, sources)?;
    if part.tasks.is_empty() {
        worker.remark(Remark::Dump, [dump_cfg(request, &lowered.whole(None))]);
        return Ok(());
    }

    // All properties share this reduction, so it comes before any of them is timed.
    worker.phase(Phase::Reducing);
    log::info!("the reduced program has {} nodes", lowered.size());

    let method = if request.refines() { Method::Game } else { Method::Explicit };
    let assumes_defined = request.program.assume_no_ub;
    let verifier =
        Verifier::new(&lowered, method, settings.clone(), assumes_defined, worker.interrupt().clone());
    let (goals, unfinished) = (&goals, OnceCell::new());
    let mut instance = Instance { worker, input, goals, lowered: &lowered, settings, verifier, unfinished };
    worker.attempt_each(&part.tasks, |attempt| instance.attempt(attempt))?;
    worker.dispose(instance);
    worker.dispose(lowered);
    Ok(())
}

fn lower(worker: &Worker, sources: &Sources, goals: &[Goal]) -> Result<Lowered, Diagnostic> {
    let last = Monitor { fates: true, ..Monitor::default() };
    let monitors: Vec<Monitor> = goals.iter().map(|goal| goal.monitor.clone()).chain([last]).collect();
    let locate = |it: Diagnostic| goals.iter().find_map(|goal| goal.locate(&it)).unwrap_or(it);
    let mut lowered = sources.lower(&monitors).map_err(locate)?;
    worker.remark(Remark::Warning, lowered.warnings.drain(..).map(locate));
    worker.remark(
        Remark::Warning,
        goals.iter().filter_map(|it| surprise::unearned_reward(it, &lowered.rewards)),
    );
    let flag = "`--assume-no-ub` is given, so no run has undefined behaviour, and signed overflow wraps";
    worker.remark(Remark::Assumption, worker.request.program.assume_no_ub.then(|| Diagnostic::plain(flag)));
    worker.remark(Remark::Assumption, lowered.assumptions.drain(..).map(locate));
    Ok(lowered)
}

impl Instance<'_> {
    /// The index of the attempt's goal and of its monitor.
    pub(super) fn index(&self, attempt: &Attempt) -> usize {
        self.worker.job.position(attempt.task)
    }

    fn attempt(&mut self, attempt: &Attempt) -> Result<(), Diagnostic> {
        let (request, index) = (self.worker.request, self.index(attempt));
        attempt.phase(Phase::Reducing);
        if !request.wanted.exports.is_empty() {
            let checks = if request.program.assume_no_ub { Checks::Dropped } else { Checks::Kept };
            export::export(self, attempt, self.lowered.reduced(index, checks))?;
        }
        if request.wanted.dumps_cfg() {
            attempt.remark(Remark::Dump, [dump_cfg(request, self.lowered.reduced(index, Checks::Dropped))]);
        } else {
            self.verify(attempt);
        }
        Ok(())
    }

    fn verify(&mut self, attempt: &Attempt) {
        let (request, monitor) = (self.worker.request, self.index(attempt));
        let Goal { query, is_short, .. } = &self.goals[monitor];
        let max_refinements = request.max_refinements.filter(|_| request.refines());
        let question = Question { monitor, query, is_short: *is_short, max_refinements };
        let mut answer = self.verifier.check(question, attempt.interrupt, &mut |progress| match progress {
            Progress::CheckingSafety => attempt.phase(Phase::CheckingSafety),
            Progress::Refining => {
                attempt.phase(if request.refines() { Phase::Refining } else { Phase::Solving })
            }
            Progress::Round(round) => attempt.round(round),
            Progress::Bounds(bounds) => attempt.update(move |answer| answer.bounds = bounds),
            Progress::Open(open) => attempt.update(|answer| answer.open = open),
        });
        let Answer { ref outcome, ref mut warnings, with_unfinished, .. } = answer;
        attempt.update(move |answer| answer.with_unfinished = with_unfinished);
        attempt.remark(Remark::Warning, warnings.drain(..));
        attempt.answer(outcome.status, outcome.bounds, outcome.exact.as_ref().map(ToString::to_string));

        attempt.remark(Remark::Dump, dump_abstraction(request, &answer.engine));
        self.explain(attempt, &mut answer);
        self.tell_surprises(attempt, &mut answer);
        attempt.dispose(answer);
    }
}

fn dump_cfg(request: &Request, program: &Program) -> String {
    if request.wanted.dumps_dot { program.to_dot() } else { program.to_string() }
}

fn dump_abstraction(request: &Request, engine: &Engine) -> Option<String> {
    let label = |node| engine.describe(node);
    Some(match (request.wanted.dump?, engine, request.wanted.dumps_dot) {
        (Stage::BooleanProgram, Engine::Game(engine), true) => engine.boolean_program().to_dot(),
        (Stage::BooleanProgram, Engine::Game(engine), false) => engine.boolean_program().to_string(),
        (Stage::Game, _, true) => engine.game().to_dot(&label),
        (Stage::Game, _, false) => engine.game().to_text(&label),
        _ => return None,
    })
}

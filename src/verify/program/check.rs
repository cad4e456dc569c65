//! From a program that has been read to the bounds on its properties.

use std::cell::OnceCell;

use abstraction::{Answer, Engine, Method, Progress, Question, Settings, Unfinished, Verifier};
use diagnostics::Diagnostic;
use frontend::cfg::Program;
use frontend::{Checks, Lowered, Monitor, Sources, bodiless_function};
use games::Abstraction;

use super::subject::{Reading, Subject};
use super::{Goal, export, settings, surprise};
use crate::outcome::Remark;
use crate::outcome::explanation::Built;
use crate::request::{Request, Stage};
use crate::verify::Phase;
use crate::verify::worker::{Attempt, Worker};

/// A program under one setting of the constants, with what its properties share.
pub(super) struct Instance<'a> {
    pub(super) worker: &'a Worker<'a>,
    pub(super) built: &'a Built,
    /// One for each selected task, with the index of its monitor. The next monitor tells how runs stop.
    pub(super) goals: &'a [Goal],
    pub(super) lowered: &'a Lowered,
    pub(super) settings: Settings,
    /// The functions with no body that a run may call.
    pub(super) bodiless: Vec<String>,
    pub(super) verifier: Verifier<'a>,
    /// The runs that do not end, as found by the monitor that tells how runs stop.
    pub(super) unfinished: OnceCell<Vec<Unfinished>>,
}

pub(super) fn check(worker: &Worker, subject: &Subject, reading: &Reading) -> Result<(), Diagnostic> {
    let (Worker { job, request, part, .. }, Reading { sources, built, .. }) = (worker, reading);
    let all = Goal::all_of(&job.documents, request, &|name| subject.constant(worker.setting(), name))?;
    let goals: Vec<_> = job.selected.iter().map(|&task| all[task].clone()).collect();
    worker.phase(Phase::Lowering);
    let lowered = lower(worker, sources, &goals)?;
    let settings = settings::settings(request, sources)?;
    if part.tasks.is_empty() {
        worker.remark(Remark::Dump, [dump_cfg(request, &lowered.whole(None))]);
        return Ok(());
    }

    let method = if request.refines() { Method::Game } else { Method::Explicit };
    let assumes_defined = request.program.assume_no_ub;
    let verifier =
        Verifier::new(&lowered, method, settings.clone(), assumes_defined, worker.interrupt().clone());
    // All properties share this reduction, so it comes before any of them is timed.
    worker.phase(Phase::Reducing);
    if request.simulation.is_none() {
        if let Some(place) = lowered.longest_function().filter(|_| !request.wanted.dumps_cfg()) {
            let message = "the search had not started; the program's longest function is here";
            worker.reach(&part.tasks, &Diagnostic::new(message, place).hint("allow more time"));
        }
        verifier.prepare();
    }
    let bodiless = lowered.assumptions.iter().filter_map(bodiless_function).map(String::from).collect();
    let (goals, unfinished) = (&goals, OnceCell::new());
    let mut instance =
        Instance { worker, built, goals, lowered: &lowered, settings, bodiless, verifier, unfinished };
    worker.attempt_each(&part.tasks, |attempt| instance.attempt(attempt))?;
    worker.dispose(instance);
    worker.dispose(lowered);
    Ok(())
}

fn lower(worker: &Worker, sources: &Sources, goals: &[Goal]) -> Result<Lowered, Diagnostic> {
    let last = Monitor { stop_reasons: true, ..Monitor::default() };
    let stop_reasons = worker.request.simulation.is_some();
    let monitors: Vec<Monitor> = goals
        .iter()
        .map(|goal| Monitor {
            stop_reasons: stop_reasons || goal.monitor.stop_reasons,
            ..goal.monitor.clone()
        })
        .chain([last])
        .collect();
    let locate = |it: Diagnostic| goals.iter().find_map(|goal| goal.locate(&it)).unwrap_or(it);
    let mut lowered = sources.lower(&monitors).map_err(locate)?;
    worker.remark(Remark::Warning, lowered.warnings.drain(..).map(locate));
    worker.remark(
        Remark::Warning,
        goals.iter().filter_map(|it| surprise::unearned_reward(it, &lowered.rewards)),
    );
    let flag = "`--assume-no-ub` is given, so no run has undefined behaviour, and signed overflow wraps";
    worker.remark(Remark::Assumption, worker.request.program.assume_no_ub.then(|| Diagnostic::plain(flag)));
    worker.remark(Remark::Assumption, lowered.assumptions.iter().cloned().map(locate));
    Ok(lowered)
}

impl<'a> Instance<'a> {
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
        } else if let Some(simulation) = request.simulation {
            self.simulate(attempt, simulation);
        } else {
            self.verify(attempt);
        }
        Ok(())
    }

    fn verify(&mut self, attempt: &Attempt) {
        let (request, mut answer) = (self.worker.request, self.ask(attempt));
        let Answer { ref outcome, ref mut warnings, with_unfinished, .. } = answer;
        attempt.update(move |answer| (answer.with_unfinished, answer.reached) = (with_unfinished, None));
        attempt.remark(Remark::Warning, warnings.drain(..));
        attempt.answer(outcome.status, outcome.bounds, outcome.exact.as_ref().map(ToString::to_string));

        attempt.remark(Remark::Dump, dump_abstraction(request, &answer.engine));
        self.explain(attempt, &mut answer);
        self.rank_assumptions(attempt, &mut answer);
        self.tell_surprises(attempt, &mut answer);
        attempt.dispose(answer);
    }

    fn ask(&mut self, attempt: &Attempt) -> Answer<'a> {
        let (request, monitor) = (self.worker.request, self.index(attempt));
        let Goal { ref query, is_short, .. } = self.goals[monitor];
        let max_refinements = request.max_refinements.filter(|_| request.refines());
        let question = Question { monitor, query, is_short, max_refinements };
        self.verifier.check(question, attempt.interrupt, &mut |progress| match progress {
            Progress::CheckingSafety => attempt.phase(Phase::CheckingSafety),
            Progress::Refining => {
                attempt.phase(if request.refines() { Phase::Refining } else { Phase::Solving })
            }
            Progress::Round(round) => attempt.round(round),
            Progress::Bounds(bounds) => attempt.update(move |answer| answer.bounds = bounds),
            Progress::Reached(place) => attempt.update(|answer| answer.reached = Some(place)),
            Progress::Open(open) => attempt.update(|answer| answer.open = open),
        })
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

//! Answers a property of a program, with undefined behaviour and the runs that do not end counted.
//!
//! Keeping every check for undefined behaviour in a property's slice would undo the slicing. So there are three
//! refinement loops, which take turns (`interleave`):
//!
//! 1. The *unchecked* one finds the value of the slice, as if nothing undefined happened.
//! 2. The *safety* one bounds the probability `q` of undefined behaviour. All properties share it (`safety`). The
//!    program agrees with the slice on every run that is defined, so a probability is within `q` of the first
//!    answer.
//! 3. Where `q` stays too large, the *checked* one finds the value with the checks kept.
//!
//! In a large program the two slices are most of it, and each is costly to make. There the checked loop goes first.
//! It does too where the three programs are much alike, and the second loop does not end at once.
//!
//! `unfinished` then turns the last game to the question of how runs stop.

mod interleave;
mod safety;
mod unfinished;

use frontend::{Checks, Diagnostic, Lowered};
use games::{
    Bounds, Comparison, Direction, Interrupt, Objective, Outcome, Precision, Query, Reason, Round, Status,
};

use self::interleave::Interleaver;
use self::safety::Safety;
pub use self::unfinished::{Unfinished, UnfinishedKind};
use crate::Settings;
use crate::engine::{Engine, Method};
use crate::execute::Tracking;
use crate::game::GoalSet;
use crate::tuning::{LARGE_PROGRAM, UNREDUCED_STATES};

/// Checks the properties of one program.
pub struct Verifier<'a> {
    lowered: &'a Lowered,
    method: Method,
    settings: Settings,
    assumes_defined: bool,
    /// Whether the next property is first tried on the program as it is. After one failure, none is.
    tries_unreduced: bool,
    /// Made when a property first needs it.
    safety: Option<Safety<'a>>,
    /// Stops the work that the properties share.
    shared: Interrupt,
}

/// One property.
#[derive(Clone, Copy, Debug)]
pub struct Question<'q> {
    /// The index of its monitor.
    pub monitor: usize,
    /// What is asked of its games.
    pub query: &'q Query,
    /// Whether it is a short form, which looks at the end of a run. An upper limit on such a probability holds only if
    /// it still holds when the runs that crash, are killed or hang are counted too. Its monitor must ask for stop
    /// reasons.
    pub is_short: bool,
    /// The most refinements of its own games.
    pub max_refinements: Option<usize>,
}

/// What is known while a check goes on.
#[derive(Clone, Debug)]
pub enum Progress {
    /// A round of the search for undefined behaviour starts.
    CheckingSafety,
    /// A round of the property's own starts.
    Refining,
    /// A game of the property has been solved.
    Round(Round),
    /// The bounds have come closer since the last round.
    Bounds(Bounds),
    /// Where the search has come to. That is the warning to give if the check never returns.
    Reached(Diagnostic),
    /// Undefined behaviour keeps the bounds apart for now, or no longer does.
    Open(Option<OpenChecks>),
}

/// Undefined behaviour that has been neither found nor ruled out.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenChecks {
    /// Where it may happen.
    pub checks: Vec<Diagnostic>,
    /// The bounds if it does not.
    pub bounds: Bounds,
}

/// How a check ended.
pub struct Answer<'a> {
    /// The status and the bounds.
    pub outcome: Outcome,
    /// The undefined behaviour that was found, and what keeps the bounds apart.
    pub warnings: Vec<Diagnostic>,
    /// If just the runs that crash, are killed or hang keep a threshold from holding, the bounds that count them.
    pub with_unfinished: Option<Bounds>,
    /// The engine whose last game gave the best bounds.
    pub engine: Engine<'a>,
    /// By how much a probability in that game may differ from the program's.
    slack: f64,
}

impl<'a> Verifier<'a> {
    /// If it `assumes_defined`, it does not look for undefined behaviour.
    ///
    /// `shared` stops the work that the properties share. To stop at once, raise it with the interrupt of the check.
    pub fn new(
        lowered: &'a Lowered,
        method: Method,
        settings: Settings,
        assumes_defined: bool,
        shared: Interrupt,
    ) -> Self {
        let tries_unreduced =
            method == Method::Game && settings.tracking == Tracking::Auto && lowered.is_costly_to_reduce();
        Self { lowered, method, settings, assumes_defined, tries_unreduced, safety: None, shared }
    }

    /// Does the reduction that all properties share, unless they may do without it.
    pub fn prepare(&self) {
        if !self.tries_unreduced {
            log::info!("the reduced program has {} nodes", self.lowered.size());
        }
    }

    /// Refines until the question is answered, or `interrupt` is raised. It solves at least one game.
    pub fn check(
        &mut self,
        question: Question,
        interrupt: &Interrupt,
        tell: &mut dyn FnMut(Progress),
    ) -> Answer<'a> {
        let monitor = question.monitor;
        if self.tries_unreduced
            && question.max_refinements.is_none()
            && !self.lowered.mentions_undefined(monitor)
        {
            if let Some(answer) = self.check_unreduced(question, interrupt, tell) {
                return answer;
            }
            self.tries_unreduced = false;
            self.prepare();
        }
        let Self { lowered, method, ref settings, assumes_defined, ref mut safety, ref shared, .. } = *self;
        let safety = (!assumes_defined && !lowered.mentions_undefined(monitor))
            .then(|| safety.get_or_insert_with(|| Safety::new(lowered, settings, shared.clone())));
        let make = |checks| Engine::new(method, lowered.reduced(monitor, checks), settings);
        let goal_set = lowered.monitor(monitor).stop_reasons.then_some(GoalSet::TARGET);
        let prefers_checked = safety.is_some() && lowered.size() >= LARGE_PROGRAM;
        answer(Interleaver::new(&make, goal_set, safety, prefers_checked, interrupt), lowered, question, tell)
    }

    /// The answer, if a few small games of the whole program give it. The interpreter checks each step of those for
    /// undefined behaviour, and takes every signed overflow to count, so that a doubt of any kind leaves no answer.
    fn check_unreduced(
        &self,
        question: Question,
        interrupt: &Interrupt,
        tell: &mut dyn FnMut(Progress),
    ) -> Option<Answer<'a>> {
        let (lowered, monitor) = (self.lowered, question.monitor);
        let checks = if self.assumes_defined { Checks::Dropped } else { Checks::Kept };
        let settings = Settings { first_states: UNREDUCED_STATES, ..self.settings.clone() };
        let make = |_| Engine::new(Method::Game, lowered.unreduced(monitor, checks), &settings);
        let interleaver = Interleaver::new(
            &make,
            lowered.monitor(monitor).stop_reasons.then_some(GoalSet::TARGET),
            None,
            false,
            interrupt,
        );
        let mut rounds = vec![];
        tell(Progress::Refining);
        let answer = answer(interleaver, lowered, question, &mut |progress| rounds.push(progress));
        let is_open = matches!(answer.outcome.status, Status::Unknown(_)) || !answer.warnings.is_empty();
        if is_open && !interrupt.is_raised() {
            log::info!("the program as it is gives no answer");
            return None;
        }
        rounds.into_iter().for_each(tell);
        Some(answer)
    }

    /// How runs fail to end under a monitor that asks for stop reasons and has no target, as far as a little work shows.
    pub fn unfinished(&self, monitor: usize, interrupt: &Interrupt) -> Vec<Unfinished> {
        let mut engine =
            Engine::new(self.method, self.lowered.reduced(monitor, Checks::Dropped), &self.settings);
        engine.set_goal_set(GoalSet::TARGET);
        let slack = self.safety.as_ref().map_or(0.0, |safety| safety.probability().upper);
        unfinished::find(&mut engine, GoalSet::TargetEndOrBlocked, slack, interrupt)
    }
}

impl Answer<'_> {
    /// How runs fail to end, and where chance leads them into a false assumption. The monitor must ask for stop reasons.
    /// The engine is refined a little further, so its game is no longer that of the outcome.
    pub fn unfinished(&mut self, interrupt: &Interrupt) -> Vec<Unfinished> {
        unfinished::find(&mut self.engine, GoalSet::TargetEndOrBlocked, self.slack, interrupt)
    }

    /// The same for every way in which runs miss the target.
    pub fn misses(&mut self, interrupt: &Interrupt) -> Vec<Unfinished> {
        unfinished::find(&mut self.engine, GoalSet::TARGET, self.slack, interrupt)
    }
}

fn answer<'a>(
    mut interleaver: Interleaver<'_, 'a>,
    lowered: &Lowered,
    question: Question,
    tell: &mut dyn FnMut(Progress),
) -> Answer<'a> {
    let Question { monitor, query, is_short, max_refinements } = question;
    let mut query = query.clone();
    if let Objective::TotalReward { most } = &mut query.objective {
        *most = lowered.most_earned(monitor).cloned();
    }

    let mut decision = interleaver.decide(&query, max_refinements, tell);
    let mut warnings = interleaver.warnings(&decision);
    let mut with_unfinished = None;
    if is_short && decision.outcome.status == Status::Holds && is_upper_limit(&query) {
        // Checks the threshold again, counting every run that neither ends short of the target nor is stopped by an
        // assumption.
        interleaver.set_goal_set(GoalSet::EndOrBlocked);
        let query = Query { objective: Objective::Avoid, exact: false, ..query };
        let guard = interleaver.decide(&query, None, &mut |_| {});
        if guard.outcome.status != Status::Holds {
            let is_broken = guard.outcome.status == Status::Violated;
            decision.outcome.status =
                if is_broken { Status::Unknown(Reason::Stuck) } else { guard.outcome.status };
            with_unfinished = Some(guard.outcome.bounds);
            warnings.extend(interleaver.warnings(&guard));
        }
        interleaver.set_goal_set(GoalSet::TARGET);
    }
    let (engine, slack) = interleaver.into_engine(&decision);
    Answer { outcome: decision.outcome, warnings, with_unfinished, engine, slack }
}

fn is_upper_limit(query: &Query) -> bool {
    let comparison = query.threshold.as_ref().map(|threshold| threshold.comparison);
    query.objective == Objective::Reach && matches!(comparison, Some(Comparison::Below | Comparison::AtMost))
}

/// A query for a probability with this relative error.
fn probability(objective: Objective, direction: Direction, error: f64) -> Query {
    Query { objective, direction, threshold: None, precision: Precision::Relative(error), exact: false }
}

//! Lets the three refinement loops take turns, until together they answer a query.

use dashu::rational::RBig;
use frontend::{Checks, Diagnostic};
use games::{
    Abstraction, Advice, Exact, Interrupt, Knowledge, Objective, Outcome, Query, Reason, Refinement, Round,
    Size, Status,
};

use super::safety::Safety;
use super::{OpenChecks, Progress};
use crate::engine::Engine;
use crate::game::GoalSet;
use crate::trace::diagnosis;
use crate::tuning::{
    CHECKED_HEAD_START, CHECKED_SHARE, CONVERGING_BY_LISTING, COSTLY_SAFETY, LEADING_SHARE, MINOR_SHARE,
    NEGLIGIBLE_CHANCE, SAFETY_HEAD_START, SIMILAR_SIZE,
};

/// A smaller relative gap comes from floating-point arithmetic, and from no line of the program.
const ROUNDING: f64 = 1e-9;
const HAS_GAME: &str = "a decision is that of a loop which has had a turn";

/// The engines of one property.
pub(super) struct Interleaver<'i, 'a> {
    make: &'i dyn Fn(Checks) -> Engine<'a>,
    goal_set: Option<GoalSet>,
    /// Each is made when it is first needed.
    unchecked: Option<Engine<'a>>,
    checked: Option<Engine<'a>>,
    prefers_checked: bool,
    /// None if undefined behaviour is not looked for outside the slice.
    safety: Option<&'i mut Safety<'a>>,
    interrupt: &'i Interrupt,
}

/// How the loops for one query ended.
pub(super) struct Decision {
    pub(super) outcome: Outcome,
    /// Whether the checked engine has the better bounds.
    is_checked: bool,
    /// Whether undefined behaviour that was neither found nor ruled out keeps the bounds apart.
    is_open: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Safety,
    Unchecked,
    Checked,
}

/// The property's own two loops for one query.
struct Loops<'q> {
    query: &'q Query,
    unchecked: Refinement,
    checked: Refinement,
    /// By how much the value may differ from the unchecked one.
    slack: Exact,
    /// Whether the last round of the checked loop has brought its bounds much closer.
    is_checked_closing: bool,
}

impl Loops<'_> {
    fn widened(&self) -> Knowledge {
        self.unchecked.knowledge().widened(&self.slack)
    }

    fn knowledge(&self) -> Knowledge {
        self.widened().meet(self.checked.knowledge())
    }

    /// Whether the checked loop knows more than the other would, even if nothing were undefined.
    fn checked_leads(&self) -> bool {
        let (own, other) = (self.checked.knowledge().bounds(), self.unchecked.knowledge().bounds());
        own != other && own.lower >= other.lower && own.upper <= other.upper
    }

    /// Whether the slack is a part of what is missing.
    fn slack_matters(&self) -> bool {
        let (known, slack) = (self.unchecked.knowledge(), self.slack.enclosure().hi);
        slack > 0.0 && (known.suffices() || slack >= MINOR_SHARE * known.bounds().gap())
    }
}

impl<'i, 'a> Interleaver<'i, 'a> {
    pub(super) fn new(
        make: &'i dyn Fn(Checks) -> Engine<'a>,
        goal_set: Option<GoalSet>,
        safety: Option<&'i mut Safety<'a>>,
        prefers_checked: bool,
        interrupt: &'i Interrupt,
    ) -> Self {
        Self { make, goal_set, unchecked: None, checked: None, prefers_checked, safety, interrupt }
    }

    pub(super) fn set_goal_set(&mut self, goal_set: GoalSet) {
        self.goal_set = Some(goal_set);
        self.checked.iter_mut().chain(&mut self.unchecked).for_each(|engine| engine.set_goal_set(goal_set));
    }

    pub(super) fn decide(
        &mut self,
        query: &Query,
        max_refinements: Option<usize>,
        tell: &mut dyn FnMut(Progress),
    ) -> Decision {
        let (unchecked, checked) = (Refinement::new(query), Refinement::new(query));
        let mut loops =
            Loops { query, unchecked, checked, slack: self.slack(query), is_checked_closing: false };
        let (mut rounds, mut open) = (vec![], None);
        let mut reason = Reason::Stuck;
        while let Some(turn) = self.next_turn(&loops, reason == Reason::RefinementLimit) {
            tell(if turn == Turn::Safety { Progress::CheckingSafety } else { Progress::Refining });
            self.take(turn, &mut loops, &mut |round| {
                rounds.push(round);
                tell(Progress::Round(round));
            });
            if turn != Turn::Safety && max_refinements.is_some_and(|most| rounds.len() > most) {
                reason = Reason::RefinementLimit;
                self.unchecked.iter().for_each(|engine| loops.unchecked.stop(engine, reason, self.interrupt));
                self.checked.iter().for_each(|engine| loops.checked.stop(engine, reason, self.interrupt));
            }
            if turn == Turn::Safety {
                tell(Progress::Bounds(loops.knowledge().bounds()));
            }
            let own = if turn == Turn::Checked { self.checked.as_ref() } else { self.unchecked.as_ref() };
            if let Some(engine) = own.or_else(|| self.safety.as_deref()?.engine()) {
                tell(Progress::Reached(diagnosis::of_latest(engine.builder().machine())));
            }
            let now = self.open_checks(&loops);
            if now != open {
                open = now;
                tell(Progress::Open(open.clone()));
            }
        }
        if self.interrupt.is_raised() {
            reason = Reason::Interrupted;
        }
        let knowledge = loops.knowledge();
        let is_checked = loops.checked.rounds() > 0
            && (loops.unchecked.rounds() == 0
                || loops.checked.knowledge().bounds().gap() <= loops.widened().bounds().gap());
        let advice = if is_checked { &loops.checked } else { &loops.unchecked }.advice();
        let advice = advice.filter(|_| !knowledge.suffices()).map_or_else(Advice::default, Advice::clone);
        Decision {
            outcome: Outcome::new(&knowledge, reason, rounds, advice),
            is_checked,
            is_open: open.is_some(),
        }
    }

    /// Of the loops that may bring the answer closer, the one that has had the least effort.
    fn next_turn(&self, loops: &Loops, is_at_limit: bool) -> Option<Turn> {
        let safety =
            self.safety.as_deref().filter(|safety| safety.can_go_on() && !self.interrupt.is_raised());
        let has_game = loops.unchecked.rounds() + loops.checked.rounds() > 0;
        if has_game && (self.interrupt.is_raised() || loops.knowledge().suffices()) {
            return None;
        }
        // The other loops have the same states, and would give up in the same way.
        if loops.checked.stopped().is_some() && self.checked.as_ref().is_some_and(Engine::has_endless_states)
        {
            return None;
        }
        let effort = |engine: &Option<Engine>| engine.as_ref().map_or(0, Engine::effort);
        let can_check = loops.checked.stopped().is_none() && !is_at_limit;
        if self.prefers_checked && can_check {
            let others = effort(&self.unchecked).max(self.safety.as_deref().map_or(0, Safety::effort));
            if !has_game
                || loops.is_checked_closing
                || effort(&self.checked) < CHECKED_HEAD_START + CHECKED_SHARE * others
            {
                return Some(Turn::Checked);
            }
        }
        if loops.unchecked.rounds() == 0 && !is_at_limit {
            // Most programs are shown to be defined at once, and then no round needs widening.
            let goes_first =
                |it: &Safety| it.effort() < SAFETY_HEAD_START && it.probability().upper > NEGLIGIBLE_CHANCE;
            return Some(if safety.is_some_and(goes_first) { Turn::Safety } else { Turn::Unchecked });
        }
        let is_found = self.safety.as_deref().is_some_and(Safety::is_found);
        let (known, slack) = (loops.unchecked.knowledge(), loops.slack.enclosure().hi);
        let mut turns = vec![];
        // While undefined behaviour is neither found nor ruled out, the bounds that assume none are still worth
        // refining.
        if loops.unchecked.stopped().is_none()
            && !is_at_limit
            && (known.bounds().gap() > slack || !known.suffices() && !is_found)
        {
            turns.push((effort(&self.unchecked), Turn::Unchecked));
        }
        if loops.slack_matters() {
            // If the reward has no upper bound and undefined behaviour is certain to be possible, the slack stays
            // infinite however small its probability is.
            let safety = safety.filter(|_| slack.is_finite() || !is_found);
            turns.extend(safety.map(|safety| (safety.effort(), Turn::Safety)));
            if can_check {
                let wait = if safety.is_some() { SAFETY_HEAD_START } else { 0 };
                // The checked loop does the work of both others, so it gets a larger share while both have work left.
                let share = match turns.len() {
                    2 if loops.checked_leads() => LEADING_SHARE,
                    2 => CHECKED_SHARE,
                    _ => 1,
                };
                turns.push((wait + effort(&self.checked) / share, Turn::Checked));
            }
        }
        turns.into_iter().min_by_key(|&(effort, _)| effort).map(|(_, turn)| turn)
    }

    fn take(&mut self, turn: Turn, loops: &mut Loops, on_round: &mut dyn FnMut(Round)) {
        // The work of both engines counts towards the totals of a round.
        let other = if turn == Turn::Checked { &self.unchecked } else { &self.checked };
        let other = other.as_ref().map(Engine::size).unwrap_or_default();
        let mut report = |round: &Round, known: Knowledge| {
            let predicates_found = round.size.predicates_found + other.predicates_found;
            let size =
                Size { predicates_found, sat_calls: round.size.sat_calls + other.sat_calls, ..round.size };
            on_round(Round { bounds: known.bounds(), size, ..*round });
        };
        match turn {
            Turn::Safety => {
                self.safety.iter_mut().for_each(|safety| safety.step());
                loops.slack = self.slack(loops.query);
                if self.checked.is_none() && self.unchecked.is_none() {
                    self.compare_slices();
                }
            }
            Turn::Unchecked => {
                let engine = self
                    .unchecked
                    .get_or_insert_with(|| with_goal_set((self.make)(Checks::Dropped), self.goal_set));
                loops.unchecked.step(engine, self.interrupt, &mut |round, known| {
                    report(round, known.widened(&loops.slack).meet(loops.checked.knowledge()));
                })
            }
            Turn::Checked => {
                let (widened, gap) = (loops.widened(), loops.checked.knowledge().bounds().gap());
                let engine = self
                    .checked
                    .get_or_insert_with(|| with_goal_set((self.make)(Checks::Kept), self.goal_set));
                loops
                    .checked
                    .step(engine, self.interrupt, &mut |round, known| report(round, known.meet(&widened)));
                loops.is_checked_closing =
                    loops.checked.knowledge().bounds().gap() < CONVERGING_BY_LISTING * gap;
            }
        }
    }

    /// Where one game has not settled undefined behaviour, and the three programs are much alike, each loop would repeat
    /// the work of the others. The checked loop then goes first.
    fn compare_slices(&mut self) {
        let Some(safety) = self.safety.as_deref().filter(|it| it.can_go_on() && !it.is_found()) else {
            return;
        };
        if safety.effort() >= COSTLY_SAFETY && safety.probability().upper > NEGLIGIBLE_CHANCE {
            let [checked, unchecked] =
                [Checks::Kept, Checks::Dropped].map(|it| with_goal_set((self.make)(it), self.goal_set));
            let least = safety.program_size().min(unchecked.builder().program_size());
            self.prefers_checked |= (checked.builder().program_size() as f64) < SIMILAR_SIZE * least as f64;
            (self.checked, self.unchecked) = (Some(checked), Some(unchecked));
        }
    }

    /// The most that undefined behaviour can change the value of `query`: its probability, times the most that
    /// a run can be worth.
    fn slack(&self, query: &Query) -> Exact {
        match (Exact::of_float(self.undefined()), &query.objective) {
            (chance, Objective::Reach | Objective::Avoid) => chance,
            (Exact::Finite(chance), Objective::TotalReward { most: Some(most) }) => {
                Exact::Finite(chance * most)
            }
            (chance, _) if chance == Exact::Finite(RBig::ZERO) => chance,
            _ => Exact::Infinite,
        }
    }

    fn undefined(&self) -> f64 {
        self.safety.as_deref().map_or(0.0, |safety| safety.probability().upper)
    }

    fn open_checks(&self, loops: &Loops) -> Option<OpenChecks> {
        let is_just_checked = loops.unchecked.rounds() == 0 && loops.checked.rounds() > 0;
        let safety = self.safety.as_deref().filter(|safety| !safety.is_found() && !is_just_checked)?;
        let bounds = loops.unchecked.knowledge().bounds();
        let matters = loops.slack_matters() && !loops.knowledge().suffices();
        // If the overall bounds are about as close as the unchecked ones, undefined behaviour is not what keeps them
        // apart.
        (matters
            && (loops.unchecked.rounds() == 0
                || loops.knowledge().bounds().gap() > bounds.gap() * (1.0 + MINOR_SHARE)))
            .then(|| OpenChecks { checks: safety.open_checks(), bounds })
    }

    pub(super) fn warnings(&self, decision: &Decision) -> Vec<Diagnostic> {
        let engine = if decision.is_checked { &self.checked } else { &self.unchecked };
        let engine = engine.as_ref().expect(HAS_GAME);
        let mut warnings = engine.warnings(&decision.outcome.advice);
        warnings.extend(engine.obstacle().filter(|_| matches!(decision.outcome.status, Status::Unknown(_))));
        if let Some(safety) = self.safety.as_deref() {
            warnings.extend_from_slice(safety.found());
            if decision.is_open && warnings.is_empty() {
                warnings = safety.obstacles();
            }
        }
        let Outcome { status, bounds, .. } = &decision.outcome;
        let has_checks =
            decision.is_open && self.safety.as_deref().is_some_and(|it| !it.open_checks().is_empty());
        if warnings.is_empty()
            && !has_checks
            && matches!(status, Status::Unknown(_))
            && bounds.gap() > ROUNDING * bounds.lower
        {
            warnings.push(engine.likely_cause());
        }
        diagnosis::without_repeats(warnings)
    }

    /// The engine with the better bounds, and by how much a probability in its games may be off.
    pub(super) fn into_engine(self, decision: &Decision) -> (Engine<'a>, f64) {
        let slack = self.undefined();
        let (engine, slack) = if decision.is_checked { (self.checked, 0.0) } else { (self.unchecked, slack) };
        (engine.expect(HAS_GAME), slack)
    }
}

fn with_goal_set(mut engine: Engine, goal_set: Option<GoalSet>) -> Engine {
    goal_set.into_iter().for_each(|goal_set| engine.set_goal_set(goal_set));
    engine
}

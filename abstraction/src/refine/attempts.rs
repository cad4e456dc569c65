//! What the tactics share that rule the goal out by linear invariants (see [`crate::polyhedra`]): their graphs, and when and
//! in which domain those are analysed.

use frontend::cfg::{Kind, Position};
use games::Interrupt;

use super::tactics::Tactic;
use super::variables::cursors;
use super::{Member, Settings};
use crate::effort::Effort;
use crate::execute::{Cause, Feedback, Interpreter, Tracking};
use crate::flow::Flow;
use crate::game::is_goal;
use crate::houdini::cut_by_equations;
use crate::pdr::{Pdr, Verdict};
use crate::polyhedra::{Claim, Domain, Failure, Proof};
use crate::state::{BlockGraph, Scalars, name, scalar_ids};
use crate::tuning::{
    COSTLY_PREDICATES, EFFORT_PER_ANALYSED_STATE, FIRST_POLYHEDRA_ALLOWANCE, HEAD_START,
    MOST_ANALYSED_STATES, POLYHEDRA_SHARE, UNLIKELY_ANALYSIS_START, UNLIKELY_ZONES_SHARE, WIDE_GAP,
    ZONES_SHARE,
};

/// Such a tactic, in one domain.
pub(super) trait Analysing {
    fn attempts(&self) -> &Attempts;

    /// As [`Tactic::new_member`].
    fn new_member<'a>(&mut self, _: &Member<'a>, _: &Settings, _: &Interrupt) -> Option<Member<'a>>;
}

/// Tries zones, and polyhedra once those have been too coarse. Where zones run out of effort, polyhedra would too.
pub(super) struct InBothDomains<T> {
    zones: T,
    polyhedra: T,
    /// The effort of the portfolio before which polyhedra do not follow zones.
    delay: Effort,
}

impl<T> InBothDomains<T> {
    pub(super) fn new(make: fn(Domain) -> T) -> Self {
        Self { zones: make(Domain::Zones), polyhedra: make(Domain::Polyhedra), delay: 0 }
    }

    /// For a tactic with which polyhedra seldom do better.
    pub(super) fn preferring_zones(self) -> Self {
        Self { delay: COSTLY_PREDICATES, ..self }
    }
}

impl<'a, T: Analysing> Tactic<'a> for InBothDomains<T> {
    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        if first.awaits_summary {
            return None;
        } else if first.tries_zones {
            let member = self.zones.new_member(first, settings, interrupt);
            if member.is_some()
                || !self.zones.attempts().is_too_coarse()
                || first.effort_with_last_resort(settings) < self.delay
            {
                return member;
            }
        }
        self.polyhedra.new_member(first, settings, interrupt)
    }

    /// Just zones count, since polyhedra often run out of effort where there is no proof.
    fn is_proving(&self) -> bool {
        let Attempts { too_little, states, is_over, .. } = self.zones.attempts();
        *too_little > 0 && states.is_some() && !is_over
    }
}

/// When to run the analysis. One that runs out of effort is started again once it can have several times as much.
pub(super) struct Attempts {
    /// A tactic may go on from zones to disjunctive ones.
    pub(super) domain: Domain,
    /// The allowance with which it has last run out of effort.
    too_little: Effort,
    pub(super) is_over: bool,
    /// Whether an analysis has been too coarse.
    has_failed: bool,
    /// Whether the last graph had what the analysis is made for.
    pub(super) was_promising: bool,
    /// Its states, unless they were too many.
    pub(super) states: Option<usize>,
    /// Whether these attempts are for a value that is known not to be 0. Under a prophecy they never are (see [`Claim`]).
    pub(super) is_for_positive: bool,
}

impl Attempts {
    pub(super) fn new(domain: Domain) -> Self {
        Self {
            domain,
            too_little: 0,
            is_over: false,
            has_failed: false,
            was_promising: false,
            states: None,
            is_for_positive: false,
        }
    }

    /// Whether they have ended with no proof, on a graph that another domain may do better on.
    fn is_too_coarse(&self) -> bool {
        self.is_over && self.has_failed
    }

    /// Starts afresh, for another graph. If that one is too large, another domain may still do better on this one.
    pub(super) fn reset(&mut self) {
        *self = Self { has_failed: self.has_failed, ..Self::new(self.domain) };
    }

    /// None unless an attempt is due. It counts one part in `share` of the portfolio's effort.
    pub(super) fn allowance(&self, first: &Member, settings: &Settings, share: Effort) -> Option<Effort> {
        let effort = first.effort_with_last_resort(settings);
        // An attempt that has run out of effort has at least met what it is made for.
        let effort = if self.too_little > 0 && first.knows_nothing() { effort } else { effort / share };
        let is_unlikely = self.is_for_positive && self.domain != Domain::Polyhedra;
        let least = FIRST_POLYHEDRA_ALLOWANCE / if is_unlikely { UNLIKELY_ZONES_SHARE } else { 1 };
        let share =
            if self.domain != Domain::Polyhedra && !is_unlikely { ZONES_SHARE } else { POLYHEDRA_SHARE };
        let allowance = least.max(effort / share);
        let start = if self.is_for_positive { UNLIKELY_ANALYSIS_START } else { HEAD_START };
        let is_due = effort >= start && allowance > 3 * self.too_little;
        let is_of_use =
            first.is_positive == self.is_for_positive && (!first.is_positive || first.least_gap > WIDE_GAP);
        (!self.is_over && is_due && is_of_use && settings.tracks_freely()).then_some(allowance)
    }

    /// The member, with the game that shows that no run reaches its goal. Its graph is analysed just if what has come up
    /// in building it `is_promising`.
    pub(super) fn rule_out<'a>(
        &mut self,
        mut member: Member<'a>,
        is_promising: impl FnOnce(&Feedback) -> bool,
        allowance: Effort,
        interrupt: &Interrupt,
    ) -> Result<Member<'a>, Failure> {
        let goal_set = member.builder.goal_set();
        let unwanted = |interpreter: &Interpreter, halt| is_goal(goal_set, interpreter, halt) != Some(false);
        let claim = Claim { unwanted: &unwanted, but_by_chance: self.is_for_positive };
        let graph = &mut member.builder.space.graph;
        let flow = Flow::of(graph, most_states(allowance), interrupt);
        self.states = flow.as_ref().map(|it| it.locations.len());
        let call = flow.as_ref().and_then(Flow::recursion);
        self.was_promising = is_promising(&graph.machine.interpreter.feedback);
        let result = match flow {
            _ if !self.was_promising => Err(Failure::TooCoarse),
            Some(flow) => {
                let result = prove(graph, flow, claim, self.domain, allowance, interrupt);
                self.has_failed = result == Err(Failure::TooCoarse);
                result
            }
            None if most_states(allowance) < MOST_ANALYSED_STATES => Err(Failure::OutOfEffort),
            None => Err(Failure::TooLarge),
        };
        match result {
            Err(Failure::OutOfEffort) => self.too_little = allowance,
            _ => self.is_over = true,
        }
        let mut invariants = result?;
        if let Some(call) = call {
            let machine = &mut member.builder.space.graph.machine;
            let position = machine.position(call);
            let cause = machine.interpreter.unmodelled_at(Cause::TooDeep, position);
            member.builder.rule_out_goal(cause);
            invariants
                .push((position, "this recursion is covered by induction, however deep it goes".into()));
        }
        Ok(member.with_whole_game(invariants, interrupt))
    }

    /// As [`tracking_just`], with summaries of tables of cursors. Recursive calls descend, unless the value is not 0 and so needs a game.
    pub(super) fn summarising<'a>(
        &self,
        flags: &Scalars,
        first: &Member<'a>,
        settings: &Settings,
    ) -> Member<'a> {
        let mut member = tracking_just(flags, first, settings);
        let precision = &mut member.builder.space.graph.machine.interpreter.precision;
        precision.table_layouts = Some(Default::default());
        precision.recursive = (first.summarises_calls && !self.is_for_positive).then(Default::default);
        member
    }
}

/// Under a prophecy, polyhedra over the indices alone and then PDR go first. They are quicker with many arrays, and the
/// claim about an element need not be convex.
fn prove(
    graph: &mut BlockGraph,
    mut flow: Flow,
    claim: Claim,
    domain: Domain,
    most: Effort,
    interrupt: &Interrupt,
) -> Result<Vec<(Position, String)>, Failure> {
    let mut proof = Proof::new(&mut graph.machine, &mut flow, claim, domain, most, interrupt);
    let mut failure = Failure::TooCoarse;
    cut_by_equations(&mut graph.machine, &mut flow, interrupt);
    if graph.machine.interpreter.precision.indexing.is_some() {
        proof.cut_by_indices(&mut graph.machine, &mut flow)?;
        if let Some(mut pdr) = Pdr::new(graph, flow.clone(), claim.unwanted, interrupt) {
            match pdr.run(graph, claim.unwanted, pdr.effort() + most, interrupt) {
                Some(Verdict::RuledOut(invariants)) => return Ok([proof.invariants, invariants].concat()),
                Some(Verdict::Reached(_) | Verdict::Unconfirmed) => {}
                None => failure = Failure::OutOfEffort,
            }
        }
    }
    proof.rule_out(graph, flow).map_err(|own| if own == Failure::TooCoarse { failure } else { own })
}

/// How large a graph may be for an analysis with that allowance.
pub(super) fn most_states(allowance: Effort) -> usize {
    MOST_ANALYSED_STATES.min((allowance / EFFORT_PER_ANALYSED_STATE) as usize)
}

/// A sibling whose graph is about as small as the CFG: it tracks no other integers, and no contents of arrays.
pub(super) fn tracking_just<'a>(flags: &Scalars, first: &Member<'a>, settings: &Settings) -> Member<'a> {
    let program = first.builder.machine().program();
    let integers =
        scalar_ids(program).filter(|&id| first.builder.machine().variable(id).kind == Kind::Integer);
    let untracked = integers.chain(cursors(program)).filter(|id| !flags.contains(id)).collect();
    first.sibling(settings, untracked, |precision| {
        precision.smash_arrays();
        precision.has_path_conditions = false;
        precision.forgetting.clear();
        precision.track(Tracking::Named(flags.iter().map(|&id| name(program, id)).collect()));
    })
}

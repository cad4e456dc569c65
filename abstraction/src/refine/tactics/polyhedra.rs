//! While the value may be 0, tries to show that it is, by linear invariants (see [`crate::polyhedra`]). Their cost does
//! not grow with the bounds of loops or the sizes of buffers. If they rule the goal out, a further member has the game
//! that shows it. Once the value is known not to be 0, they may still rule out all ways to the goal but those of chance.

use frontend::cfg::{Kind, Position};
use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::execute::{Feedback, Interpreter, Tracking};
use crate::flow::Flow;
use crate::game::is_goal;
use crate::houdini::cut_by_equations;
use crate::pdr::{Pdr, Verdict};
use crate::polyhedra::{Claim, Failure, Proof};
use crate::refine::variables::{cursors, flags};
use crate::state::{BlockGraph, Scalars, name, scalar_ids};
use crate::tuning::{
    EFFORT_PER_ANALYSED_STATE, FIRST_POLYHEDRA_ALLOWANCE, HEAD_START, LAST_RESORT_SHARE,
    MOST_ANALYSED_STATES, POLYHEDRA_SHARE, UNLIKELY_POLYHEDRA_SHARE, WIDE_GAP,
};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "polyhedra",
    summary: "rule the goal out by linear inequalities between variables, which hold in every turn of a loop",
    make: |_| Box::<Polyhedra>::default(),
};

#[derive(Default)]
struct Polyhedra {
    /// Whether states tell the values of flags apart, since the analysis has been too coarse without.
    tracks_flags: bool,
    attempts: Attempts,
}

impl<'a> Tactic<'a> for Polyhedra {
    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        if first.is_positive != self.attempts.is_for_positive {
            *self = Self {
                tracks_flags: false,
                attempts: Attempts { is_for_positive: first.is_positive, ..Attempts::default() },
            };
        }
        let share = if first.is_positive { UNLIKELY_POLYHEDRA_SHARE } else { 1 };
        loop {
            let allowance = self.attempts.allowance(first, settings, share)?;
            let program = first.builder.machine().program();
            let flags = if self.tracks_flags { flags(program, false) } else { Scalars::default() };
            if self.tracks_flags && flags.is_empty() {
                self.attempts.is_over = true;
                return None;
            }
            match self.attempts.rule_out(
                tracking_just(&flags, first, settings),
                |_| true,
                allowance,
                interrupt,
            ) {
                Err(Failure::TooCoarse) => {
                    self.attempts.is_over = std::mem::replace(&mut self.tracks_flags, true)
                }
                result => return result.ok(),
            }
        }
    }
}

/// When to run the analysis. One that runs out of effort is started again once it can have several times as much.
#[derive(Default)]
pub(super) struct Attempts {
    /// The allowance with which it has last run out of effort.
    too_little: Effort,
    is_over: bool,
    /// Whether the last graph had what the analysis is made for.
    pub(super) was_promising: bool,
    /// Whether these attempts are for a value that is known not to be 0. Under a prophecy they never are (see [`Claim`]).
    is_for_positive: bool,
}

impl Attempts {
    /// None unless an attempt is due. It counts one part in `share` of the portfolio's effort.
    pub(super) fn allowance(&self, first: &Member, settings: &Settings, share: Effort) -> Option<Effort> {
        let effort = first.effort_of_all
            + Effort::from(first.needs_last_resort()) * settings.patience / LAST_RESORT_SHARE;
        // An attempt that has run out of effort has at least met what it is made for.
        let effort = if self.too_little > 0 && first.knows_nothing() { effort } else { effort / share };
        let allowance = FIRST_POLYHEDRA_ALLOWANCE.max(effort / POLYHEDRA_SHARE);
        let is_due = effort >= HEAD_START && allowance > 3 * self.too_little;
        let is_of_use =
            first.is_positive == self.is_for_positive && (!first.is_positive || first.least_gap > WIDE_GAP);
        (!self.is_over && is_due && is_of_use && settings.tracks_freely()).then_some(allowance)
    }

    /// The member, with the game that shows that no run reaches its goal. Its graph is analysed just if what has come up
    /// in building it `is_promising`.
    pub(super) fn rule_out<'a>(
        &mut self,
        mut member: Member<'a>,
        is_promising: fn(&Feedback) -> bool,
        allowance: Effort,
        interrupt: &Interrupt,
    ) -> Result<Member<'a>, Failure> {
        let goal_set = member.builder.goal_set();
        let unwanted = |interpreter: &Interpreter, halt| is_goal(goal_set, interpreter, halt) != Some(false);
        let claim = Claim { unwanted: &unwanted, but_by_chance: self.is_for_positive };
        let graph = &mut member.builder.space.graph;
        let flow = Flow::of(graph, most_states(allowance), interrupt);
        self.was_promising = is_promising(&graph.machine.interpreter.feedback);
        let result = match flow {
            _ if !self.was_promising => Err(Failure::TooCoarse),
            Some(flow) => prove(graph, flow, claim, allowance, interrupt),
            None if most_states(allowance) < MOST_ANALYSED_STATES => Err(Failure::OutOfEffort),
            None => Err(Failure::TooCoarse),
        };
        match result {
            Err(Failure::OutOfEffort) => self.too_little = allowance,
            _ => self.is_over = true,
        }
        Ok(member.with_whole_game(result?, interrupt))
    }
}

/// Under a prophecy, polyhedra over the indices alone and then PDR go first. They are quicker with many arrays, and the
/// claim about an element need not be convex.
fn prove(
    graph: &mut BlockGraph,
    mut flow: Flow,
    claim: Claim,
    most: Effort,
    interrupt: &Interrupt,
) -> Result<Vec<(Position, String)>, Failure> {
    let mut proof = Proof::new(&mut graph.machine, &flow, claim, most, interrupt);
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

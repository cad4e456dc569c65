//! Probabilistic timed automata. Only time-divergent adversaries count.
//!
//! `automaton` sets the clocks apart, and `locations` gives the moves for each value of the other variables. From
//! those, `graph` finds the reachable `zone`s, and `game` refines them until the bounds meet (Kwiatkowska, Norman and
//! Parker, 2009). `zeno` finds where time diverges, and `traps` removes the moves that risk a state from which it
//! cannot. For rewards, `digital` makes an MDP instead.

mod automaton;
mod digital;
mod game;
mod graph;
mod locations;
mod traps;
mod zeno;
mod zone;

use games::{Bounds, Direction, Exact, Interrupt, Interval, Objective, Reason, Round, Status};

pub use digital::Digital;

use crate::check::{self, Answer, Demand};
use crate::explicit::{self, Needs, unreached_target};
use crate::expr::{End, Range};
use crate::query::{Measure, Quantity, Query};
use crate::refinement::{quantity, query};
use crate::{Diagnostic, Expr, Place, Stop, System};
use automaton::Automaton;
use game::Zones;
use graph::Graph;

/// The zones that an automaton reaches before a property is decided.
pub struct Timed<'a> {
    property: &'a Expr,
    zones: Zones,
    objective: Objective,
    /// Whether an adversary may gain by Zeno behaviour: by moving for ever while time stands still.
    zeno_may_help: bool,
    /// What is probably not meant.
    pub warnings: Vec<Diagnostic>,
    /// Where the model was not taken exactly as it is written.
    pub assumptions: Vec<Diagnostic>,
}

/// The answer, if `property` has no operator in it, so that the initial state gives it a value.
pub fn at_the_start(
    system: &System,
    property: &Expr,
    demand: Demand,
    interrupt: &Interrupt,
) -> Result<Option<Answer>, Stop> {
    if !property.is_propositional {
        return Ok(None);
    }
    let mut space =
        explicit::explore(system, &Needs::of(std::slice::from_ref(property)), interrupt, &mut |_| {})?;
    check::check(&mut space, property, demand, interrupt, &mut |_| {}).map(Some)
}

/// Whether `property` is one that needs digital clocks.
pub fn is_reward(property: &Expr) -> bool {
    quantity(property).is_ok_and(|it| matches!(it.measure, Measure::Reward(..)))
}

impl<'a> Timed<'a> {
    /// `progress` is told, now and then, how many zones have been found.
    pub fn new(
        system: &System,
        property: &'a Expr,
        interrupt: &Interrupt,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Self, Stop> {
        let quantity = quantity(property)?;
        let automaton = Automaton::new(system, Some(&quantity.measure))?;
        let deadline = automaton.deadline(&quantity.measure, property.place)?;
        let Measure::Until(until) = &quantity.measure else {
            let refusal = Diagnostic::new(
                "zones do not tell how much time has passed, so they give no rewards",
                property.place,
            );
            return Err(refusal.hint("leave out `--engine`, and digital clocks are used").into());
        };
        let mut graph = Graph::new(&automaton, until, interrupt, progress)?;
        // An adversary that avoids the goal must let time diverge. If no endless play does, or there is a deadline, it
        // can avoid the goal only by reaching a miss. The goal and the miss are then swapped, so that Zeno plays count
        // against it.
        let may_stall = avoids_goal(quantity) && !graph.always_diverges();
        let swaps_ends = (avoids_goal(quantity) && deadline.is_some())
            || (may_stall && graph.where_time_may_diverge().is_empty());
        let objective = if swaps_ends { opposite(&until.objective()) } else { until.objective() };
        let zeno_may_help = may_stall && !swaps_ends;
        deadline.into_iter().for_each(|it| graph.impose_deadline(it));
        let assumptions = std::mem::take(&mut graph.assumptions);
        let warnings = property.targets().iter().filter(|_| !graph.has_goal).map(unreached_target).collect();
        Ok(Self {
            property,
            zones: Zones::new(graph, swaps_ends),
            objective,
            zeno_may_help,
            warnings,
            assumptions,
        })
    }

    /// Refines the zones until the property is answered.
    pub fn check(
        mut self,
        demand: Demand,
        most_refinements: Option<usize>,
        interrupt: &Interrupt,
        on_round: &mut dyn FnMut(Round),
    ) -> Result<Answer, Diagnostic> {
        let mut query = query(self.property, self.objective.clone(), demand)?;
        if !self.zeno_may_help {
            return Ok(games::verify(&mut self.zones, &query, most_refinements, interrupt, &mut |it| {
                on_round(*it)
            })
            .into());
        }
        // It is unknown which endless plays are time-divergent. Counting all of them for the adversary gives one bound,
        // and counting none gives the other.
        query.threshold = None;
        let (mut known, mut values, mut reason) =
            (Bounds { lower: 0.0, upper: 1.0 }, Vec::new(), Reason::Stuck);
        for side in [query.direction, query.direction.opposite()] {
            let narrowed = |Bounds { lower, upper }| {
                if side == Direction::Minimise {
                    Bounds { lower, ..known }
                } else {
                    Bounds { upper, ..known }
                }
            };
            let mut tell = |round: &Round| on_round(Round { bounds: narrowed(round.bounds), ..*round });
            let outcome = games::verify(&mut self.zones, &query, most_refinements, interrupt, &mut tell);
            reason = if let Status::Unknown(own) = outcome.status { own } else { reason };
            known = narrowed(outcome.bounds);
            values.push(outcome.exact);
            self.zones.swap_ends();
            query.objective = opposite(&query.objective);
        }
        let exact = values[0].clone().filter(|_| values[0] == values[1]);
        Ok(verdict(self.property, known, exact, demand, reason))
    }
}

/// The answer that `bounds` give, which may be apart since it is unclear whether time passes.
fn verdict(property: &Expr, bounds: Bounds, exact: Option<Exact>, demand: Demand, reason: Reason) -> Answer {
    let range =
        exact.clone().map_or(Range::from(Interval { lo: bounds.lower, hi: bounds.upper }), Range::from);
    let status = match property.as_query() {
        Some(Query::Threshold(_, op, bound)) => range
            .compare(*op, &Range::point(End::At(bound.clone())))
            .map(|it| if it { Status::Holds } else { Status::Violated }),
        _ => demand.precision.accepts(bounds).then_some(Status::Converged),
    };
    let warning = (status.is_none() && reason == Reason::Stuck).then(|| stands_still(property.place));
    let exact = range.as_point().filter(|_| demand.exact).map(ToString::to_string);
    Answer { status: status.unwrap_or(Status::Unknown(reason)), bounds, exact, warning, listings: Vec::new() }
}

fn opposite(objective: &Objective) -> Objective {
    if *objective == Objective::Reach { Objective::Avoid } else { Objective::Reach }
}

/// Whether the adversary would rather not get to the goal.
fn avoids_goal(Quantity { measure, direction, .. }: &Quantity) -> bool {
    let gains_by_goal = matches!(measure, Measure::Until(until) if !until.is_negated);
    (*direction == Direction::Minimise) == gains_by_goal
}

fn time_lock(system: &System) -> Diagnostic {
    Diagnostic::new(
        "this is a time-lock: the invariant stops time, and no command is enabled by then",
        system.invariant.place,
    )
}

fn zeno_lock(system: &System) -> Diagnostic {
    Diagnostic::new(
        "this is a time-lock: commands can go on for ever, but the invariant stops time",
        system.invariant.place,
    )
    .hint("a reset of a clock may be missing")
}

fn avoided_zeno_lock(system: &System) -> Diagnostic {
    Diagnostic::new(
        "moves are left out that risk a loop in which time stops; it is assumed that none follows the goal",
        system.invariant.place,
    )
}

fn broken_invariant(system: &System) -> Diagnostic {
    Diagnostic::new(
        "a run gets to a state that breaks the invariant, which is a time-lock",
        system.invariant.place,
    )
}

fn stands_still(place: Place) -> Diagnostic {
    Diagnostic::new(
        "the bounds stay apart, since the model may be able to move for ever while time stands still",
        place,
    )
    .hint("make each cycle reset a clock and wait for it, as in `x>=1 -> (x'=0)`")
}

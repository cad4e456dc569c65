//! Bounds for a component with cycles, after graph analysis has removed the nodes of value 0, 1 and infinity.
//!
//! Strategies are guessed first. A fixed maximiser then leaves an MDP whose values are lower bounds, and a
//! fixed minimiser one whose values are upper bounds. A poor guess costs only precision.
//!
//! Elimination is fast on a sparse component, however slowly plays leave it. Value iteration is fast on one that plays
//! leave soon, however dense it is. The two alternate, with growing budgets, until one of them is done.

use std::borrow::Cow;

use dashu::rational::RBig;

use super::Effort;
use super::elimination::{Budget, Factors, Failure};
use super::strategy_iteration::System;
use super::value_iteration::Guess;
use crate::Direction::{self, Maximise, Minimise};
use crate::arithmetic::{Interval, Scalar, Wide};
use crate::graph::{Component, Owner};
use crate::interrupt::Deadline;

/// With more nodes than this, value iteration goes first.
const LARGE: usize = 2000;
/// The sweeps that accelerated iteration gets to show progress, since it is slow to start.
const ACCELERATED_PATIENCE: usize = 128;
/// The least relative margin with which a proof by value iteration can succeed in `f64`.
const LEAST_SLACK: f64 = 4e-15;
/// In a proof, the value of a player's node is perturbed by the share `2^PERTURBATION`. That exceeds any gain which
/// rounding could hide.
const PERTURBATION: i64 = Wide::MARGIN + 4;

/// How far a solution got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Quality {
    /// As near as floats will get.
    Final,
    /// A smaller tolerance may narrow the bounds.
    WithinTolerance,
    /// Time or the budget ran out.
    CutShort,
}

/// Which methods a component gets. By default, elimination and value iteration alternate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Plan {
    Alternate,
    /// Value iteration alone, for as long as it makes quick progress.
    PlainIteration,
    /// Alternation that starts with a long run of value iteration, with Anderson acceleration where that is safe.
    AcceleratedIteration,
}

pub(super) struct Cyclic<'a> {
    system: System<'a>,
    exits: &'a [Interval],
    deadline: Deadline<'a>,
    bounds: Bounds,
    strategy: Vec<u32>,
}

/// Invariant: these bounds contain the values of the inner nodes.
pub(super) struct Bounds {
    /// Bounds that hold for every node.
    range: Interval,
    /// The bounds of each node. They are empty until better ones than `range` are known.
    lower: Vec<f64>,
    upper: Vec<f64>,
}

impl Bounds {
    pub(super) fn at(&self, node: usize) -> Interval {
        let end = |ends: &[f64], usual| ends.get(node).copied().unwrap_or(usual);
        Interval { lo: end(&self.lower, self.range.lo), hi: end(&self.upper, self.range.hi) }
    }
}

impl<'a> Cyclic<'a> {
    pub(super) fn new(system: System<'a>, exits: &'a [Interval], deadline: Deadline<'a>) -> Self {
        let component = system.component;
        let mut range = exits.iter().copied().fold(Interval::EMPTY, Interval::hull);
        if component.has_rewards() {
            range.hi = f64::INFINITY;
        }
        let bounds = Bounds { range, lower: Vec::new(), upper: Vec::new() };
        Self { system, exits, deadline, bounds, strategy: component.any_strategy() }
    }

    /// The bounds, a strategy, and how far it got.
    pub(super) fn solve(
        mut self,
        effort: Effort,
        plan: Plan,
        most_turns: usize,
    ) -> (Bounds, Vec<u32>, Quality) {
        let quality = self.alternate(effort, plan, most_turns);
        self.system.make_proper(&mut self.strategy);
        (self.bounds, self.strategy, quality)
    }

    fn alternate(&mut self, effort: Effort, plan: Plan, most_turns: usize) -> Quality {
        let component = self.system.component;
        if !component.has_rewards() && self.exits.iter().all(|&exit| exit == self.exits[0]) {
            return Quality::Final;
        }
        let mut guess = None;
        let mut slack = (effort.tolerance * 1e-3).max(LEAST_SLACK);
        let mut work = 16 * component.edge_count() + 50_000;
        let mut patience = if plan == Plan::AcceleratedIteration { ACCELERATED_PATIENCE } else { 16 };
        let mut feasible = true;
        for turn in usize::from(plan == Plan::Alternate && component.len() <= LARGE).. {
            if self.deadline.check().is_err()
                || turn > most_turns
                || (plan == Plan::PlainIteration && turn > 0)
            {
                break;
            }
            if turn % 2 == 0 {
                let guess = guess.get_or_insert_with(|| Guess::new(self.system, self.exits));
                if turn == if plan == Plan::AcceleratedIteration { 0 } else { 4 }
                    && self.has_one_fixed_point()
                {
                    guess.accelerate();
                }
                if self.iterate(guess, effort.tolerance, &mut slack, patience, turn == 0 || !feasible) {
                    return Quality::WithinTolerance;
                }
                patience = patience.saturating_mul(4);
            } else if feasible {
                log::trace!("{} nodes: eliminating", component.len());
                match self.eliminate(&mut Budget { work, deadline: self.deadline }) {
                    Ok(()) if self.is_within(effort.tolerance) => return Quality::Final,
                    Ok(()) | Err(Failure::TooFine) if effort.gives_up_early => break,
                    Ok(()) | Err(Failure::TooFine) => return self.use_rationals(),
                    Err(Failure::OverBudget) => work = work.saturating_mul(4),
                    Err(Failure::TooDense) => feasible = false,
                }
            }
        }
        Quality::CutShort
    }

    /// Whether the Bellman operator is known to have a unique fixed point. It has if no play can stay in the component
    /// for ever without earning a reward.
    fn has_one_fixed_point(&self) -> bool {
        let System { component, reachability_player, .. } = self.system;
        !component.has_player(reachability_player)
            || (!component.has_player(reachability_player.opposite())
                && matches!(
                    self.system.mdp(reachability_player, &self.strategy, self.deadline),
                    Ok(Cow::Borrowed(_))
                ))
    }

    /// Whether the relative width of the bounds exceeds that of the exits by at most `tolerance`.
    fn is_within(&self, tolerance: f64) -> bool {
        self.width() <= tolerance + widest(self.exits.iter().copied())
    }

    fn width(&self) -> f64 {
        widest(self.system.component.nodes().map(|node| self.bounds.at(node)))
    }

    /// Tightens the lower bounds to `ends` if `side` minimises, and else the upper ones. Entries for exits are ignored.
    fn narrow(&mut self, side: Direction, mut ends: Vec<f64>) {
        ends.truncate(self.system.component.len());
        for (node, end) in ends.iter_mut().enumerate() {
            let known = self.bounds.at(node);
            *end = match side {
                Minimise => known.intersect(Interval { lo: *end, hi: f64::INFINITY }).lo,
                Maximise => known.intersect(Interval { lo: 0.0, hi: *end }).hi,
            };
        }
        *if side == Minimise { &mut self.bounds.lower } else { &mut self.bounds.upper } = ends;
    }

    /// Runs value iteration, and returns whether it has proved bounds that it cannot improve. If it fails, its strategy
    /// replaces the present one only if `lead` is set. Otherwise elimination resumes from its own.
    fn iterate(
        &mut self,
        guess: &mut Guess,
        tolerance: f64,
        slack: &mut f64,
        patience: usize,
        lead: bool,
    ) -> bool {
        loop {
            if lead {
                // The strategy is replaced below. Freeing it now lowers the peak of memory.
                self.strategy = Vec::new();
            }
            let settled = guess.settle(*slack, patience, self.deadline);
            let mut strategy = self.system.component.greedy_strategy(guess.values());
            let is_from_below = guess.lower_bounds().is_some();
            if !is_from_below {
                self.system.make_proper(&mut strategy);
            }
            let mut proved = settled && self.prove_near(guess, Maximise, &strategy, (*slack, patience));
            if let Some(lower) = guess.lower_bounds() {
                self.narrow(Minimise, lower.to_vec());
            }
            if proved && !(is_from_below && self.is_within(tolerance)) {
                self.system.make_proper(&mut strategy);
                proved = self.prove_near(guess, Minimise, &strategy, (*slack, patience));
            }
            if proved || lead {
                self.strategy = strategy;
            }
            if !proved || self.is_within(tolerance) || *slack <= LEAST_SLACK {
                return proved;
            }
            *slack = (*slack * tolerance / self.width() / 4.0).max(LEAST_SLACK);
        }
    }

    /// Tries to prove a bound near the guess on one `side`, with the other player fixed to `strategy`. Returns whether
    /// it succeeds.
    fn prove_near(&mut self, guess: &Guess, side: Direction, strategy: &[u32], effort: (f64, usize)) -> bool {
        let System { component, reachability_player, .. } = self.system;
        // If the reachability player has no node here, the fixed point is already unique. A copy with the other player
        // fixed would only take memory.
        let mdp = match side == reachability_player && !component.has_player(reachability_player) {
            true => Ok(Cow::Borrowed(component)),
            false => self.system.mdp(side, strategy, self.deadline),
        };
        let prove = |mdp: Cow<Component>| {
            guess.prove(System { component: &mdp, ..self.system }, self.exits, side, effort, self.deadline)
        };
        let bound = mdp.ok().and_then(prove);
        bound.map(|bound| self.narrow(side, bound)).is_some()
    }

    fn eliminate(&mut self, budget: &mut Budget) -> Result<(), Failure> {
        let system = self.system;
        let lows: Vec<Wide> = self.exits.iter().map(|exit| Wide::of_float(exit.lo)).collect();
        let highs: Vec<Wide> = self.exits.iter().map(|exit| Wide::of_float(exit.hi)).collect();
        let (lower, upper) = if system.component.is_chain() {
            let factors =
                Factors::new(system.component, system.numbers, &self.strategy, |_| Wide::ZERO, budget)?;
            let solve =
                |exits| system.evaluate(&factors, &self.strategy, exits, |_| Wide::ZERO, self.deadline);
            (solve(&lows)?, Some(solve(&highs)?))
        } else {
            let guess = system.optimise(&mut self.strategy, &highs, budget)?;
            system.make_proper(&mut self.strategy);
            // Strategy iteration fitted the budget. The two proofs get more, so that its work is not wasted.
            budget.work = budget.work.saturating_add(64 * system.component.edge_count());
            let lower = self.prove(Minimise, &lows, &guess, budget)?;
            let upper = self.prove(Maximise, &highs, &guess, budget)?;
            (lower.expect("a leak always covers the error"), upper)
        };
        self.narrow(Minimise, lower.iter().map(|value| value.enclosure().lo).collect());
        // An exit may be finite and still beyond the greatest float.
        if let Some(upper) = upper.filter(|_| self.exits.iter().all(|exit| exit.hi.is_finite())) {
            self.narrow(Maximise, upper.iter().map(|value| value.enclosure().hi).collect());
        }
        Ok(())
    }

    /// Solves the component in rationals. This is the last resort, for moves that seem tied and can keep a play in the
    /// component for some 2^60 steps.
    fn use_rationals(&mut self) -> Quality {
        for side in [Minimise, Maximise] {
            let end = |exit: &Interval| if side == Minimise { exit.lo } else { exit.hi };
            let exits: Result<Vec<RBig>, _> = self.exits.iter().map(|exit| end(exit).try_into()).collect();
            let Ok(exits) = exits else { continue };
            let mut budget = Budget { work: usize::MAX, deadline: self.deadline };
            let Ok(values) = self.system.optimise(&mut self.strategy, &exits, &mut budget) else {
                return Quality::CutShort;
            };
            self.narrow(side, values.iter().map(|value| end(&Interval::around(value))).collect());
        }
        Quality::Final
    }

    /// Proves a bound on one `side` by strategy iteration, up to [`Wide::ERROR`]. The other player is fixed, which
    /// leaves an MDP.
    ///
    /// Rounding can hide that a move gains a little, and such gains add up over many visits. So the MDP is perturbed in
    /// the player's favour, by more than any hidden gain. At each of its nodes a maximiser gets a small reward, the
    /// *bonus*, and a minimiser a small chance of ending with 0, the *leak*. Once no switch gains, the exact values `x`
    /// of the perturbed chain satisfy `F(x) <= x`, or `F(x) >= x`, for the Bellman operator `F` of the original MDP. So
    /// they bound its values.
    fn prove(
        &self,
        side: Direction,
        exits: &[Wide],
        guess: &[Wide],
        budget: &mut Budget,
    ) -> Result<Option<Vec<Wide>>, Failure> {
        let mdp = self.system.mdp(side, &self.strategy, self.deadline)?;
        let system = System { component: &mdp, ..self.system };
        let perturbed = |node, player| side == player && mdp.owner(node) != Owner::Chance;
        let leak = |node| if perturbed(node, Minimise) { Wide::ONE.scaled(PERTURBATION) } else { Wide::ZERO };
        let bonus = |node: usize| {
            if perturbed(node, Maximise) { guess[node].scaled(PERTURBATION) } else { Wide::ZERO }
        };
        let mut strategy = mdp.greedy_strategy(guess);
        loop {
            let factors = Factors::new(&mdp, system.numbers, &strategy, leak, budget)?;
            let mut values = system.evaluate(&factors, &strategy, exits, bonus, self.deadline)?;
            // The bonus is a share of the guess, so it is too small for values far above that.
            if mdp.nodes().any(|node| perturbed(node, Maximise) && values[node] > guess[node].scaled(2)) {
                return Ok(None);
            }
            if !system.improve(side, &mut strategy, &mut values) {
                return Ok(Some(values));
            }
        }
    }
}

fn widest(intervals: impl Iterator<Item = Interval>) -> f64 {
    intervals.map(Interval::relative_width).fold(0.0, f64::max)
}

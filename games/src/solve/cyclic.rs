//! Bounds for a component with cycles, after graph analysis has removed the nodes of value 0, 1 and infinity.
//!
//! In a game of two players, strategies are guessed first. A fixed maximiser then leaves an MDP whose values are lower bounds, and a
//! fixed minimiser one whose values are upper bounds. A poor guess costs only precision.
//!
//! Elimination is fast on a sparse component, however slowly plays leave it. Value iteration is fast on one that plays
//! leave soon, however dense it is. The two alternate, with growing budgets, until one of them is done.

use std::borrow::Cow;
use std::collections::VecDeque;

use dashu::rational::RBig;

use super::Effort;
use super::elimination::{Budget, Factors, Failure};
use super::node_values::Bounds;
use super::optimistic::Optimistic;
use super::repeated::Repeated;
use super::strategy_iteration::System;
use super::value_iteration::{Guess, LEAST_SLACK, first_slack};
use crate::Direction::{self, Maximise, Minimise};
use crate::arithmetic::{Interval, Scalar, Wide};
use crate::graph::{Component, Owner};
use crate::interrupt::Deadline;

/// With more nodes than this, value iteration goes first.
const LARGE: usize = 2000;
/// Unless a breadth-first search never has more waiting than this, as in a random walk, on which elimination takes linear time.
const NARROW: usize = 16;
/// Elimination is fast on a component of at most this many nodes, however dense it is.
const FEW: usize = 300;
/// The sweeps that value iteration first gets to show progress, in a sparse component and in a dense one.
const PATIENCE: [usize; 2] = [16, 128];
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

pub(super) struct Cyclic<'a> {
    system: System<'a>,
    /// Where plays first come into the component.
    entry: u32,
    exits: &'a [Interval],
    deadline: Deadline<'a>,
    wants_strategy: bool,
    bounds: Bounds,
    strategy: Vec<u32>,
}

fn is_narrow(component: &Component, entry: u32) -> bool {
    let (mut is_reached, mut waiting) = (vec![false; component.len()], VecDeque::from([entry]));
    while waiting.len() <= NARROW {
        let Some(node) = waiting.pop_front() else { return true };
        let is_new =
            |&&next: &&u32| is_reached.get_mut(next as usize).is_some_and(|it| !std::mem::replace(it, true));
        waiting.extend(component.successors(node as usize).iter().filter(is_new));
    }
    false
}

impl<'a> Cyclic<'a> {
    pub(super) fn new(
        system: System<'a>,
        (entry, exits): (u32, &'a [Interval]),
        wants_strategy: bool,
        deadline: Deadline<'a>,
    ) -> Self {
        let (bounds, strategy) = (Bounds::new(system.component, exits), system.component.any_strategy());
        Self { system, entry, exits, deadline, wants_strategy, bounds, strategy }
    }

    /// The bounds, a strategy, and how far it got. Unless a strategy is wanted, it may be any.
    pub(super) fn solve(
        mut self,
        effort: Effort,
        most_turns: usize,
        repeated: &Repeated,
    ) -> (Bounds, Vec<u32>, Quality) {
        let quality = self.alternate(effort, most_turns, repeated);
        if self.wants_strategy {
            self.system.make_proper(&mut self.strategy);
        }
        (self.bounds, self.strategy, quality)
    }

    fn alternate(&mut self, effort: Effort, most_turns: usize, repeated: &Repeated) -> Quality {
        let component = self.system.component;
        if !component.has_rewards() && self.exits.iter().all(|&exit| exit == self.exits[0]) {
            return Quality::Final;
        }
        let (mut guess, mut optimistic) = (None, None);
        let has_two_players = component.has_player(Minimise) && component.has_player(Maximise);
        let is_dense = component.len() > FEW && 4 * component.edge_count() > 9 * component.len();
        let mut slack = first_slack(effort.tolerance);
        let mut work = 16 * component.edge_count() + 50_000;
        let mut patience = PATIENCE[usize::from(is_dense && !effort.gives_up_early)];
        let mut feasible = true;
        for turn in usize::from(
            patience == PATIENCE[0] && (component.len() <= LARGE || is_narrow(component, self.entry)),
        )..
        {
            if self.deadline.check().is_err() || turn > most_turns {
                break;
            }
            if turn % 2 == 0 {
                let lead = turn == 0 || !feasible;
                let is_done = if has_two_players {
                    let guess = guess.get_or_insert_with(|| Guess::new(self.system, self.exits));
                    self.iterate(guess, effort.tolerance, &mut slack, patience, lead)
                } else {
                    self.iterate_optimistically(&mut optimistic, effort.tolerance, patience, lead)
                };
                if is_done {
                    return Quality::WithinTolerance;
                }
                patience = patience.saturating_mul(4);
            } else if feasible {
                log::trace!("{} nodes: eliminating", component.len());
                match self.eliminate(repeated, &mut Budget { work, deadline: self.deadline }) {
                    Ok(()) if self.bounds.is_within(effort.tolerance) => return Quality::Final,
                    Ok(()) | Err(Failure::TooFine) if effort.gives_up_early => break,
                    Ok(()) | Err(Failure::TooFine) => return self.use_rationals(),
                    Err(Failure::OverBudget) => work = work.saturating_mul(4),
                    Err(Failure::TooDense) => feasible = false,
                }
            }
        }
        Quality::CutShort
    }

    /// As [`Self::iterate`], where at most one player has nodes. The `iteration` is made in the first call.
    fn iterate_optimistically(
        &mut self,
        iteration: &mut Option<Optimistic<'a>>,
        tolerance: f64,
        patience: usize,
        lead: bool,
    ) -> bool {
        if iteration.is_none() {
            let ends = (self.entry, self.exits);
            *iteration = Optimistic::new((self.system, &self.strategy), ends, tolerance, self.deadline).ok();
        }
        let Some(iteration) = iteration else { return false };
        let is_done = iteration.narrow(&mut self.bounds, tolerance, patience);
        let needs_strategy = if is_done { self.wants_strategy } else { lead };
        if needs_strategy && !self.system.component.is_chain() {
            self.strategy = iteration.strategy(&self.bounds);
        }
        is_done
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
                self.bounds.narrow(Minimise, lower.to_vec());
            }
            if proved && !(is_from_below && self.bounds.is_within(tolerance)) {
                self.system.make_proper(&mut strategy);
                proved = self.prove_near(guess, Minimise, &strategy, (*slack, patience));
            }
            if proved || lead {
                self.strategy = strategy;
            }
            if !proved || self.bounds.is_within(tolerance) || *slack <= LEAST_SLACK {
                return proved;
            }
            *slack = (*slack * tolerance / self.bounds.width() / 4.0).max(LEAST_SLACK);
        }
    }

    /// Tries to prove a bound near the guess on one `side`, with the other player fixed to `strategy`. Returns whether
    /// it succeeds.
    fn prove_near(&mut self, guess: &Guess, side: Direction, strategy: &[u32], effort: (f64, usize)) -> bool {
        let mdp = self.system.mdp(side, strategy, self.deadline);
        let prove = |mdp: Cow<Component>| {
            guess.prove(System { component: &mdp, ..self.system }, self.exits, side, effort, self.deadline)
        };
        let bound = mdp.ok().and_then(prove);
        bound.map(|bound| self.bounds.narrow(side, bound)).is_some()
    }

    fn eliminate(&mut self, repeated: &Repeated, budget: &mut Budget) -> Result<(), Failure> {
        let system = self.system;
        let lows: Vec<Wide> = self.exits.iter().map(|exit| Wide::of_float(exit.lo)).collect();
        let highs: Vec<Wide> = self.exits.iter().map(|exit| Wide::of_float(exit.hi)).collect();
        let (lower, upper) = if system.component.is_chain() {
            let factors = repeated.factors(system, budget)?;
            let solve =
                |exits| system.evaluate(&factors, &self.strategy, exits, |_| Wide::ZERO, self.deadline);
            let lower = solve(&lows)?;
            let upper = if highs == lows { lower.clone() } else { solve(&highs)? };
            (lower, Some(upper))
        } else {
            let guess = system.optimise(&mut self.strategy, &highs, budget)?;
            system.make_proper(&mut self.strategy);
            // Strategy iteration fitted the budget. The two proofs get more, so that its work is not wasted.
            budget.work = budget.work.saturating_add(64 * system.component.edge_count());
            let lower = self.prove(Minimise, &lows, &guess, budget)?;
            let upper = self.prove(Maximise, &highs, &guess, budget)?;
            (lower.expect("a leak always covers the error"), upper)
        };
        self.bounds.narrow(Minimise, lower.iter().map(|value| value.enclosure().lo).collect());
        // An exit may be finite and still beyond the greatest float.
        if let Some(upper) = upper.filter(|_| self.exits.iter().all(|exit| exit.hi.is_finite())) {
            self.bounds.narrow(Maximise, upper.iter().map(|value| value.enclosure().hi).collect());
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
            self.bounds.narrow(side, values.iter().map(|value| end(&Interval::around(value))).collect());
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

//! Optimistic value iteration (Hartmanns and Kaminski), for an MDP whose Bellman operator `F` has one fixed point.
//!
//! Two iterations share each [`Sweep`], and start from 0. Between sweeps, one lowers its inputs by a
//! `slack`, and the other raises them. If no node of the second then comes out above its input, the values `x` of that
//! sweep satisfy `F(x) <= x`, and so are upper bounds. The same holds downwards for the first. The two end up apart by
//! about `slack` times the expected number of back edges on a play.
//!
//! Invariant: the bounds are narrowed just by a sweep that passes this test, or whose inputs were bounds. So the
//! start, the order and the acceleration cannot affect soundness.

use std::borrow::Cow;

use super::anderson::Anderson;
use super::node_values::Bounds;
use super::strategy_iteration::System;
use super::sweep::{Pair, Sweep};
use super::value_iteration::{LEAST_SLACK, first_slack};
use crate::Direction::{Maximise, Minimise};
use crate::arithmetic::{Interval, greater, less};
use crate::graph::{
    Component, Opponent, back_edge_targets, breadth_first_order, ensure_progress, likely_first_order,
};
use crate::interrupt::{Deadline, Expired};
use crate::{Numbers, threads};

/// Acceleration starts once so many sweeps do not shrink the change to a quarter.
const PLAIN_PATIENCE: usize = 8;
/// The least patience with accelerated sweeps that are [wide](Sweep::is_wide).
const WIDE_PATIENCE: usize = 128;
/// The sweeps between two Anderson extrapolations.
const STRIDE: usize = 8;
/// If back edges lead to more than one in so many nodes, cycles are everywhere.
const NODES_PER_TARGET: usize = 16;
/// From this many sweeps on, each doubling is followed by an eighth as many that narrow the bounds for certain.
const LONG: usize = 512;

pub(super) struct Optimistic<'a> {
    system: System<'a>,
    /// The component, with its end components collapsed.
    mdp: Cow<'a, Component>,
    exits: &'a [Interval],
    deadline: Deadline<'a>,
    sweep: Sweep<'a>,
    sweeps: usize,
    slack: f64,
    acceleration: Option<Anderson>,
    /// Whether the last sweep has proved lower bounds, and upper ones.
    is_proved: [bool; 2],
}

/// Where cycles are everywhere, there will be many sweeps. A depth-first order then has back edges all along a play, and
/// scatters the nodes in memory. A breadth-first one, from where plays come in, does neither.
fn first_sweep<'a>(
    (component, numbers): (&Component, &'a Numbers),
    (entry, exits): (u32, &[Interval]),
    deadline: Deadline,
) -> Result<Sweep<'a>, Expired> {
    let likely = likely_first_order(component, numbers, deadline)?;
    let plain: Vec<_> = (0..component.len() as u32).take_while(|_| likely.is_none()).collect();
    let depth_first = likely.as_ref().unwrap_or(&plain);
    let has_many_cycles = NODES_PER_TARGET * back_edge_targets(component, depth_first) > component.len();
    let breadth_first = has_many_cycles.then(|| breadth_first_order(component, entry));
    let layout = breadth_first.as_ref().unwrap_or(depth_first);
    Ok(Sweep::new((component, numbers), exits, (likely.as_ref().unwrap_or(layout), layout)))
}

impl<'a> Optimistic<'a> {
    /// At most one player has nodes in the component. The `strategy` is any.
    pub(super) fn new(
        (system, strategy): (System<'a>, &[u32]),
        (entry, exits): (u32, &'a [Interval]),
        tolerance: f64,
        deadline: Deadline<'a>,
    ) -> Result<Self, Expired> {
        let player = if system.component.has_player(Minimise) { Minimise } else { Maximise };
        let prepare = |mdp: &Component| first_sweep((mdp, system.numbers), (entry, exits), deadline);
        // There is seldom an end component to collapse, so a second thread need not wait for the search.
        let collapse = || system.mdp(player, strategy, deadline);
        let (early, mdp) = match threads::would_share(system.component.len()) {
            true => threads::join(|| Some(prepare(system.component)), collapse),
            false => (None, collapse()),
        };
        let mdp = mdp?;
        let sweep = early.filter(|_| matches!(mdp, Cow::Borrowed(_))).unwrap_or_else(|| prepare(&mdp))?;
        let (slack, (sweeps, acceleration, is_proved)) = (first_slack(tolerance), Default::default());
        Ok(Self { system, mdp, exits, deadline, sweep, sweeps, slack, acceleration, is_proved })
    }

    /// Narrows the `bounds`, and returns whether they are as near as it gets them. It gives up when `patience`
    /// accelerated sweeps do not halve the change.
    pub(super) fn narrow(&mut self, bounds: &mut Bounds, tolerance: f64, patience: usize) -> bool {
        let mut earlier = f64::INFINITY;
        loop {
            let (is_plain, mut change) = (self.acceleration.is_none(), f64::INFINITY);
            let patience = if self.sweep.is_wide() { patience.max(WIDE_PATIENCE) } else { patience };
            for _ in 0..if is_plain { PLAIN_PATIENCE } else { patience } {
                if self.deadline.check().is_err() {
                    self.record(bounds, self.is_proved);
                    return false;
                } else if self.sweeps >= LONG && self.sweeps.is_power_of_two() {
                    self.iterate_bounds(bounds, self.sweeps / 8);
                }
                // An extrapolation may make the change grow for a while.
                change = change.min(self.step());
                if self.is_proved == [true; 2] {
                    self.record(bounds, self.is_proved);
                    log::trace!("{} nodes: proved in {} sweeps", self.mdp.len(), self.sweeps);
                    if bounds.is_within(tolerance) || self.slack <= LEAST_SLACK {
                        return true;
                    }
                    self.slack = (self.slack * tolerance / bounds.width() / 4.0).max(LEAST_SLACK);
                    self.restart_near_the_middle();
                    (earlier, change) = (f64::INFINITY, f64::INFINITY);
                }
            }
            if change < earlier / if is_plain { 4.0 } else { 2.0 } || earlier == f64::INFINITY {
                earlier = change;
                continue;
            }
            self.record(bounds, self.is_proved);
            if !is_plain {
                return false;
            }
            self.acceleration = Some(Anderson::default());
            earlier = f64::INFINITY;
        }
    }

    /// Makes one sweep, and returns the mean relative change of the inputs.
    fn step(&mut self) -> f64 {
        self.sweep.run();
        self.sweeps += 1;
        let (factors, mut is_proved, mut change) = ([1.0 - self.slack, 1.0 + self.slack], [true; 2], 0.0);
        self.sweep.feed_back(|_, old, new| {
            is_proved = [is_proved[0] & (new[0] >= old[0]), is_proved[1] & (new[1] <= old[1])];
            let next = [new[0] * factors[0], new[1] * factors[1]];
            // A value that stays at 0 or infinity gives NaN, which counts as no change.
            change += greater(1.0 - less(next[1], old[1]) / greater(next[1], old[1]), 0.0);
            next
        });
        self.is_proved = is_proved;
        if let Some(acceleration) = self.acceleration.as_mut().filter(|_| self.sweeps.is_multiple_of(STRIDE))
        {
            acceleration.extrapolate(self.sweep.inputs().as_flattened_mut());
        }
        change / self.sweep.inputs().len().max(1) as f64
    }

    fn record(&self, bounds: &mut Bounds, [has_lower, has_upper]: [bool; 2]) {
        for (side, lane) in
            [(Minimise, 0), (Maximise, 1)].into_iter().filter(|it| [has_lower, has_upper][it.1])
        {
            bounds.narrow(side, self.mdp.nodes().map(|node| self.sweep.value(node)[lane]).collect());
        }
    }

    /// Both iterations go on from between them, since they would pass their tests at once from where they are.
    fn restart_near_the_middle(&mut self) {
        self.sweep.feed_back(|_, _, [lo, hi]| [less(lo / 2.0 + hi / 2.0, f64::MAX); 2]);
        self.acceleration.iter_mut().for_each(|history| *history = Anderson::default());
    }

    /// Interval iteration on the `bounds`. Accelerated sweeps prove nothing until they converge, so without this a
    /// time-out would leave nothing to show for them.
    fn iterate_bounds(&mut self, bounds: &mut Bounds, sweeps: usize) {
        let guesses = self.sweep.inputs().to_vec();
        self.sweep.feed_back(|node, _, _| [bounds.at(node).lo, bounds.at(node).hi]);
        for _ in 0..sweeps {
            self.sweep.run();
            self.sweep.feed_back(|_, old, new| [greater(old[0], new[0]), less(old[1], new[1])]);
            if self.deadline.check().is_err() {
                break;
            }
        }
        self.record(bounds, [true; 2]);
        self.sweep.inputs().copy_from_slice(&guesses);
    }

    /// A strategy that is greedy for the iteration that is rounded against the reachability player. Within an end
    /// component all moves tie, so that player is then steered out by moves that the `bounds` allow to be optimal.
    pub(super) fn strategy(&self, bounds: &Bounds) -> Vec<u32> {
        let System { component, reachability_player: player, .. } = self.system;
        let exits = self.exits.iter().map(|exit| [exit.lo, exit.hi]);
        let end = |pair: Pair| pair[usize::from(player == Minimise)];
        let values: Vec<_> =
            component.nodes().map(|node| self.sweep.value(node)).chain(exits).map(end).collect();
        let mut strategy = component.greedy_strategy(&values);
        if let Cow::Owned(_) = self.mdp {
            let at = |node: usize| {
                node.checked_sub(component.len()).map_or_else(|| bounds.at(node), |it| self.exits[it])
            };
            let may_be_optimal =
                |node: usize, next: u32| component.earns(node) || at(node).overlaps(at(next as usize));
            let target = |node| player == Maximise && component.earns(node);
            ensure_progress(component, &mut strategy, (player, Opponent::Free), target, may_be_optimal);
        }
        strategy
    }
}

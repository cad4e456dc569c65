//! Strategy iteration (Hoffman and Karp), in rationals or in wide floats.
//!
//! Invariant: the reachability player's strategy is *proper*: under it, no play stays for ever without a reward. It
//! starts so, and a switch for a strict gain keeps it so. The other player computes its best response before the
//! reachability player switches again. When neither gains, the values are a fixed point that the reachability player
//! can enforce, so they are the values of the game.

use std::borrow::Cow;

use super::elimination::{Budget, Factors, Failure};
use crate::arithmetic::Scalar;
use crate::graph::{Component, Opponent, Owner, collapse_end_components, ensure_progress};
use crate::interrupt::{Deadline, Expired};
use crate::{Direction, Numbers};

/// A component whose values are all positive and finite, since graph analysis has removed the other nodes.
#[derive(Clone, Copy)]
pub(crate) struct System<'a> {
    pub(crate) component: &'a Component,
    pub(crate) numbers: &'a Numbers,
    pub(crate) reachability_player: Direction,
}

impl<'a> System<'a> {
    /// The MDP of the player who optimises towards `side`, with the other player fixed to the proper `strategy`. End
    /// components are collapsed, so its Bellman operator has a unique fixed point.
    pub(crate) fn mdp(
        self,
        side: Direction,
        strategy: &[u32],
        deadline: Deadline,
    ) -> Result<Cow<'a, Component>, Expired> {
        let Self { component, reachability_player, .. } = self;
        let mdp = match component.has_player(side.opposite()) {
            true => Cow::Owned(component.fixing(side.opposite(), strategy)),
            false => Cow::Borrowed(component),
        };
        if side == reachability_player && component.has_player(side) {
            collapse_end_components(mdp, side, deadline)
        } else {
            Ok(mdp)
        }
    }

    /// Changes the reachability player's moves as needed to make its strategy proper.
    pub(crate) fn make_proper(self, strategy: &mut [u32]) {
        let Self { component, reachability_player, .. } = self;
        if component.has_player(reachability_player) {
            // Earning for ever is no loss to a maximiser.
            let target = |node| reachability_player == Direction::Maximise && component.earns(node);
            ensure_progress(component, strategy, (reachability_player, Opponent::Free), target, |_, _| true);
        }
    }

    /// Improves `strategy` until it is optimal, and returns the values of the nodes and exits.
    pub(crate) fn optimise<T: Scalar>(
        self,
        strategy: &mut [u32],
        exits: &[T],
        budget: &mut Budget,
    ) -> Result<Vec<T>, Failure> {
        let Self { component, reachability_player, .. } = self;
        let other = reachability_player.opposite();
        let may_earn_for_ever =
            other == Direction::Minimise && component.has_player(other) && component.has_rewards();
        self.make_proper(strategy);
        // Rounding can hide a gain from the other player, and so let the reachability player go round in circles.
        let mut switches = if T::EXACT { usize::MAX } else { 1000 + component.len() };
        loop {
            if may_earn_for_ever {
                ensure_progress(
                    component,
                    strategy,
                    (other, Opponent::KeepsToStrategy),
                    |_| false,
                    |_, _| true,
                );
            }
            let factors = Factors::new(component, self.numbers, strategy, |_| T::ZERO, budget)?;
            let mut values = self.evaluate(&factors, strategy, exits, |_| T::ZERO, budget.deadline)?;
            if self.improve(other, strategy, &mut values) {
                continue;
            }
            if !self.improve(reachability_player, strategy, &mut values) {
                return Ok(values);
            }
            switches = switches.checked_sub(1).ok_or(Failure::TooFine)?;
        }
    }

    /// The values of the nodes and exits in the chain of `strategy`, if each node also earns `bonus(node)`.
    pub(crate) fn evaluate<T: Scalar>(
        self,
        factors: &Factors<T>,
        strategy: &[u32],
        exits: &[T],
        bonus: impl Fn(usize) -> T,
        deadline: Deadline,
    ) -> Result<Vec<T>, Expired> {
        let Self { component, numbers, .. } = self;
        let earnings = component.nodes().map(|node| {
            let reward = T::look_up(numbers, component.reward(node)).plus(&bonus(node));
            component.edges_under(strategy, node).fold(reward, |sum, (probability, next)| {
                match (next as usize).checked_sub(component.len()) {
                    Some(exit) => sum.plus(&T::look_up(numbers, probability).times(&exits[exit])),
                    None => sum,
                }
            })
        });
        let mut values: Vec<T> = earnings.chain(exits.iter().cloned()).collect();
        factors.total_earnings(&mut values, deadline)?;
        Ok(values)
    }

    /// Switches `player` wherever it gains. Returns whether it does anywhere, in which case `values` is overwritten.
    pub(crate) fn improve<T: Scalar>(
        self,
        player: Direction,
        strategy: &mut [u32],
        values: &mut [T],
    ) -> bool {
        let component = self.component;
        let mut switched = false;
        for node in component.nodes().filter(|&node| component.owner(node) == Owner::Player(player)) {
            switched |= self.switch(node, player, strategy, values);
        }
        // One switch often makes the next profitable, along a path. Two sweeps propagate that more cheaply than another
        // elimination would. They are skipped for rationals, whose digits would grow.
        if switched && !T::EXACT {
            for node in component.nodes().chain(component.nodes().rev()) {
                let onward = match component.owner(node) {
                    Owner::Chance => component.edges(node).fold(T::ZERO, |sum, (probability, next)| {
                        sum.plus(&T::look_up(self.numbers, probability).times(&values[next as usize]))
                    }),
                    Owner::Player(owner) if owner == player => {
                        self.switch(node, player, strategy, values);
                        values[strategy[node] as usize].clone()
                    }
                    Owner::Player(owner) if owner == self.reachability_player => {
                        values[strategy[node] as usize].clone()
                    }
                    Owner::Player(owner) => {
                        values[component.best_successor(node, owner, values) as usize].clone()
                    }
                };
                let value = onward.plus(&T::look_up(self.numbers, component.reward(node)));
                if player.prefers(&value, &values[node]) {
                    values[node] = value;
                }
            }
        }
        switched
    }

    fn switch<T: Scalar>(self, node: usize, player: Direction, strategy: &mut [u32], values: &[T]) -> bool {
        let best = self.component.best_successor(node, player, values);
        let (new, old) = (&values[best as usize], &values[strategy[node] as usize]);
        let gains = if player == Direction::Maximise { new.exceeds(old) } else { old.exceeds(new) };
        if gains {
            strategy[node] = best;
        }
        gains
    }
}

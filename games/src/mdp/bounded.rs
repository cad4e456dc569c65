//! A given number of steps, backwards from the values at the end.

use dashu::rational::RBig;
use rayon::prelude::*;

use super::{Interrupted, Rewards, Solver, Values, Wanted, node, state_of};
use crate::arithmetic::Interval;
use crate::interrupt::Grace;
use crate::{Direction, Exact, Kind, NodeId, NumberId, Numbers};

/// The states that one thread takes at a time.
const SHARE: usize = 1 << 14;

trait Value: Clone + PartialEq + Send + Sync {
    fn of(numbers: &Numbers, id: NumberId) -> Self;
    fn plus(self, other: Self) -> Self;
    fn better(self, other: Self, direction: Direction) -> Self;
    fn mean<'a>(numbers: &Numbers, terms: impl Iterator<Item = (NumberId, &'a Self)>) -> Self
    where
        Self: 'a;
}

impl Value for Interval {
    fn of(numbers: &Numbers, id: NumberId) -> Self {
        numbers.interval(id)
    }

    fn plus(self, other: Self) -> Self {
        self.plus(other)
    }

    fn better(self, other: Self, direction: Direction) -> Self {
        if direction == Direction::Minimise { self.min(other) } else { self.max(other) }
    }

    fn mean<'a>(numbers: &Numbers, terms: impl Iterator<Item = (NumberId, &'a Self)>) -> Self {
        Self::mean(terms.map(|(probability, &value)| (numbers.interval(probability), value)))
    }
}

impl Value for RBig {
    fn of(numbers: &Numbers, id: NumberId) -> Self {
        numbers.exact(id).clone()
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn better(self, other: Self, direction: Direction) -> Self {
        if direction.prefers(&other, &self) { other } else { self }
    }

    fn mean<'a>(numbers: &Numbers, terms: impl Iterator<Item = (NumberId, &'a Self)>) -> Self {
        terms.fold(Self::ZERO, |sum, (probability, value)| sum + numbers.exact(probability) * value)
    }
}

impl Solver<'_> {
    /// The expected sum of the `rewards` over a number of `steps`, plus the `last` value of the state then reached.
    /// Those values are finite. A run stops early at a state for which `end` gives a value, and takes that value
    /// instead.
    pub fn bounded(
        &self,
        steps: u64,
        last: Values,
        end: impl Fn(usize) -> Option<NumberId> + Sync,
        rewards: &Rewards,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        Ok(match last {
            Values::Floats(last) => Values::Floats(wanted.select(self.iterate(steps, last, end, rewards)?)),
            Values::Exact(last) => {
                let finite = |value| match value {
                    Exact::Finite(number) => number,
                    Exact::Infinite => unreachable!("the last values are finite"),
                };
                let first = self.iterate(steps, last.into_iter().map(finite).collect(), end, rewards)?;
                Values::Exact(wanted.select(first).into_iter().map(Exact::Finite).collect())
            }
        })
    }

    fn iterate<T: Value>(
        &self,
        steps: u64,
        mut values: Vec<T>,
        end: impl Fn(usize) -> Option<NumberId> + Sync,
        rewards: &Rewards,
    ) -> Result<Vec<T>, Interrupted> {
        let grace = Grace::new(self.interrupt);
        let mut next = values.clone();
        for _ in 0..steps {
            grace.for_passes().check()?;
            next.par_iter_mut().with_min_len(SHARE).enumerate().for_each(|(state, new)| {
                *new = match end(state) {
                    Some(value) => T::of(self.mdp.numbers(), value),
                    None => self.step(node(state), &values, rewards),
                };
            });
            if next == values {
                break;
            }
            std::mem::swap(&mut values, &mut next);
        }
        Ok(values)
    }

    fn step<T: Value>(&self, from: NodeId, values: &[T], rewards: &Rewards) -> T {
        let game = &self.mdp.game;
        let onward = if game.kind(from) == Kind::Chance {
            T::mean(&game.numbers, game.edges(from).map(|(weight, next)| (weight, &values[state_of(next)])))
        } else {
            let option = |&next: &NodeId| match values.get(state_of(next)) {
                Some(value) => value.clone(),
                None => self.step(next, values, rewards),
            };
            let options = game.successors(from).iter().map(option);
            options.reduce(|a, b| a.better(b, self.direction)).expect("an explored state has a choice")
        };
        match rewards.at(state_of(from), self.mdp.states) {
            NumberId::ZERO => onward,
            reward => onward.plus(T::of(&game.numbers, reward)),
        }
    }
}

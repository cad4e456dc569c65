//! A given number of steps, backwards from the values at the end.

use dashu::rational::RBig;
use rayon::prelude::*;

use super::{Accuracy, Interrupted, Rewards, Solver, Values, Wanted, node, state_of};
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
    ///
    /// If the first step moves all values one way, so does each later one. An interrupt then leaves a bound on that side.
    pub fn bounded(
        &self,
        steps: u64,
        last: Values,
        end: impl Fn(usize) -> Option<NumberId> + Sync,
        rewards: &Rewards,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        Ok(match last {
            Values::Floats(last) => {
                let top = if rewards.is_empty() {
                    last.iter().fold(1.0, |top, it| it.hi.max(top))
                } else {
                    f64::INFINITY
                };
                let (first, _) = self.iterate(steps.min(1), last.clone(), &end, rewards);
                let rises = first.iter().zip(&last).all(|(new, old)| new.lo >= old.hi);
                let falls = first.iter().zip(&last).all(|(new, old)| new.hi <= old.lo);
                let range = first.iter().fold(Interval { lo: 0.0, hi: top }, |all, &it| all.hull(it));
                drop(last);
                let (values, is_done) = self.iterate(steps.saturating_sub(1), first, end, rewards);
                let values = wanted.select(values).into_iter();
                // Such bounds do not tell whether a value is at an end of the scale.
                Values::Floats(match self.accuracy {
                    _ if is_done => values.collect(),
                    Accuracy::Relative(_) if rises => {
                        values.map(|it| Interval { lo: it.lo, ..range }).collect()
                    }
                    Accuracy::Relative(_) if falls => {
                        values.map(|it| Interval { hi: it.hi, ..range }).collect()
                    }
                    _ => return Err(Interrupted),
                })
            }
            Values::Exact(last) => {
                let finite = |value| match value {
                    Exact::Finite(number) => number,
                    Exact::Infinite => unreachable!("the last values are finite"),
                };
                let (first, true) = self.iterate(steps, last.into_iter().map(finite).collect(), end, rewards)
                else {
                    return Err(Interrupted);
                };
                Values::Exact(wanted.select(first).into_iter().map(Exact::Finite).collect())
            }
        })
    }

    /// The values after as many of the `steps` as there is time for, which is at least one, and whether those were all.
    fn iterate<T: Value>(
        &self,
        steps: u64,
        mut values: Vec<T>,
        end: impl Fn(usize) -> Option<NumberId> + Sync,
        rewards: &Rewards,
    ) -> (Vec<T>, bool) {
        let grace = Grace::new(self.interrupt);
        let mut next = values.clone();
        for done in 0..steps {
            if done > 0 && grace.for_numerics().check().is_err() {
                return (values, false);
            }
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
        (values, true)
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

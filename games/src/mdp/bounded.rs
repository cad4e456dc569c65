//! A given number of steps, backwards from the values at the end.

use dashu::rational::RBig;
use rayon::prelude::*;

use super::rows::Rows;
use super::{Accuracy, Interrupted, Rewards, Solver, Values, Wanted, node, state_of};
use crate::arithmetic::Interval;
use crate::interrupt::Grace;
use crate::{Direction, Exact, Kind, NodeId, NumberId, Numbers};

/// The states that one thread takes at a time.
const SHARE: usize = 1 << 14;
/// Up to so many steps are each rounded to the nearest floats.
const FEW_STEPS: u64 = 256;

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
        let last = match last {
            Values::Floats(last) => return self.in_floats(steps, last, end, rewards, wanted),
            Values::Exact(last) => last.into_iter().map(|value| match value {
                Exact::Finite(number) => number,
                Exact::Infinite => unreachable!("the last values are finite"),
            }),
        };
        let (first, is_done) = self.iterate(steps, last.collect(), self.stepper(&end, rewards));
        is_done
            .then(|| Values::Exact(wanted.select(first).into_iter().map(Exact::Finite).collect()))
            .ok_or(Interrupted)
    }

    fn in_floats(
        &self,
        steps: u64,
        last: Vec<Interval>,
        end: impl Fn(usize) -> Option<NumberId> + Sync,
        rewards: &Rewards,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        let (first, _) = self.iterate(steps.min(1), last.clone(), self.stepper(&end, rewards));
        let rises = first.iter().zip(&last).all(|(new, old)| new.lo >= old.hi);
        let falls = first.iter().zip(&last).all(|(new, old)| new.hi <= old.lo);
        let most = first.iter().chain(&last).fold(0.0, |most, it| it.hi.max(most));
        let top = if rewards.is_empty() { most } else { f64::INFINITY };
        drop(last);
        let (values, is_done) = match self.rows(steps, most, &end, rewards) {
            Some(rows) => self.iterate(steps - 1, first, |state, values| rows.value(state, values)),
            None => self.iterate(steps.saturating_sub(1), first, self.stepper(&end, rewards)),
        };
        let values = wanted.select(values).into_iter();
        // The bounds from before an interrupt do not tell whether a value is at an end of the scale.
        Ok(Values::Floats(match self.accuracy {
            _ if is_done => values.collect(),
            Accuracy::Relative(_) if rises => values.map(|it| Interval { hi: top, ..it }).collect(),
            Accuracy::Relative(_) if falls => values.map(|it| Interval { lo: 0.0, ..it }).collect(),
            _ => return Err(Interrupted),
        }))
    }

    /// The steps after the first as rows, which round more coarsely and are several times as fast. None if the `steps`
    /// are few, or if values that start at up to `most` might overflow.
    fn rows(
        &self,
        steps: u64,
        most: f64,
        end: impl Fn(usize) -> Option<NumberId>,
        rewards: &Rewards,
    ) -> Option<Rows> {
        let (numbers, mut rows) = (self.mdp.numbers(), Rows::new(self.direction));
        let mut amounts = rewards.states.iter().chain(&rewards.draws).map(|&it| numbers.up(it)).chain([most]);
        if steps <= FEW_STEPS || amounts.any(|it| it > 1e100) {
            return None;
        }
        for state in 0..self.mdp.states {
            if end(state).is_some() {
                rows.add_choice([(1.0, state)].into_iter(), Interval::ZERO);
            }
            for (draw, edges) in self.mdp.choices(state).filter(|_| end(state).is_none()) {
                let reward =
                    numbers.interval(rewards.of_state(state)).plus(numbers.interval(rewards.of_draw(draw)));
                rows.add_choice(edges.map(|(weight, next)| (numbers.up(weight), next)), reward);
            }
            rows.end_row();
        }
        Some(rows)
    }

    /// The values after as many of the `steps` as there is time for, which is at least one, and whether those were all.
    fn iterate<T: Value>(
        &self,
        steps: u64,
        mut values: Vec<T>,
        step: impl Fn(usize, &[T]) -> T + Sync,
    ) -> (Vec<T>, bool) {
        let grace = Grace::new(self.interrupt);
        let mut next = values.clone();
        for done in 0..steps {
            if done > 0 && grace.for_numerics().check().is_err() {
                return (values, false);
            }
            let update = |(state, new): (usize, &mut T)| *new = step(state, &values);
            if next.len() <= SHARE {
                next.iter_mut().enumerate().for_each(update);
            } else {
                next.par_iter_mut().with_min_len(SHARE).enumerate().for_each(update);
            }
            if next == values {
                break;
            }
            std::mem::swap(&mut values, &mut next);
        }
        (values, true)
    }

    /// The value of a state, given those after one more step.
    fn stepper<T: Value>(
        &self,
        end: &(impl Fn(usize) -> Option<NumberId> + Sync),
        rewards: &Rewards,
    ) -> impl Fn(usize, &[T]) -> T + Sync {
        |state, values| match end(state) {
            Some(value) => T::of(self.mdp.numbers(), value),
            None => self.step(node(state), values, rewards),
        }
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

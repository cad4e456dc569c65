//! Rows of an absorbing Markov chain, and the elimination of states from it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{EARNS_FOR_EVER, ENDLESS, NEGLECTED};
use crate::arithmetic::{Scalar, Wide};

/// A weight is raised to 2 to this power, so that no exponent overflows.
const LEAST_EXPONENT: i64 = -(1 << 58);
/// That changes a result by at most the weight times the expected number of visits. This stays negligible if no state
/// that is eliminated is left with a chance below 2 to this power.
const LEAST_OUTFLOW: i64 = -(1 << 36);

/// Where ways may be neglected, those are whose chance is below 2 to this power.
const NEGLIGIBLE: i64 = -140;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Target {
    /// A level and a mode.
    State(i128, usize),
    Outcome(usize),
}

/// Where a run goes next, and what it earns on the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Row {
    /// Sorted, and with no weight 0.
    pub(super) next: Vec<(Target, Wide)>,
    pub(super) reward: Wide,
}

/// States, each with its row.
pub(super) type Rows = Vec<(Target, Row)>;

/// A count of multiplications.
pub(super) struct Work {
    pub(super) done: u64,
    pub(super) most: u64,
    /// Those in sweeps, which have a limit of their own.
    pub(super) swept: u64,
}

impl Target {
    pub(super) fn shifted(self, by: i128) -> Self {
        if let Self::State(level, mode) = self { Self::State(level + by, mode) } else { self }
    }
}

impl Default for Row {
    fn default() -> Self {
        Self { next: Vec::new(), reward: Wide::ZERO }
    }
}

impl Row {
    /// A target may be listed more than once.
    pub(super) fn new(mut next: Vec<(Target, Wide)>, reward: Wide) -> Self {
        next.retain(|it| it.1 != Wide::ZERO);
        next.sort_unstable_by_key(|it| it.0);
        next.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 = earlier.1.plus(&later.1);
            }
            is_same
        });
        next.iter_mut().for_each(|it| it.1 = raised(it.1));
        Self { next, reward: raised(reward) }
    }

    pub(super) fn weight(&self, target: Target) -> Wide {
        self.next.binary_search_by_key(&target, |it| it.0).map_or(Wide::ZERO, |at| self.next[at].1)
    }

    pub(super) fn total(&self) -> Wide {
        self.next.iter().fold(Wide::ZERO, |sum, it| sum.plus(&it.1))
    }

    pub(super) fn shifted(&self, by: i128) -> Self {
        Self {
            next: self.next.iter().map(|&(target, weight)| (target.shifted(by), weight)).collect(),
            ..*self
        }
    }

    /// Gives the chances of the most unlikely states to the outcome [`NEGLECTED`].
    pub(super) fn neglect(&mut self) {
        let is_negligible =
            |it: &(Target, Wide)| matches!(it.0, Target::State(..)) && it.1 < Wide::ONE.scaled(NEGLIGIBLE);
        let next = self
            .next
            .iter()
            .map(|it| if is_negligible(it) { (Target::Outcome(NEGLECTED), it.1) } else { *it });
        *self = Self::new(next.collect(), self.reward);
    }

    pub(super) fn times(&self, factor: Wide) -> Self {
        Self::new(
            self.next.iter().map(|it| (it.0, it.1.times(&factor))).collect(),
            self.reward.times(&factor),
        )
    }

    /// The row whose numbers `combine` makes of those of the two.
    pub(super) fn merged(&self, other: &Self, combine: impl Fn(Wide, Wide) -> Wide) -> Self {
        let further = other.next.iter().filter(|it| self.weight(it.0) == Wide::ZERO);
        let both =
            self.next.iter().chain(further).map(|it| (it.0, combine(self.weight(it.0), other.weight(it.0))));
        Self::new(both.collect(), combine(self.reward, other.reward))
    }

    /// The row that goes on from each of its targets among `rows`, which are sorted.
    pub(super) fn continued(&self, rows: &Rows) -> Self {
        let (mut next, mut reward) = (Vec::new(), self.reward);
        for &(target, weight) in &self.next {
            match rows.binary_search_by_key(&target, |it| it.0) {
                Ok(at) => {
                    next.extend(rows[at].1.next.iter().map(|it| (it.0, it.1.times(&weight))));
                    reward = reward.plus(&rows[at].1.reward.times(&weight));
                }
                Err(_) => next.push((target, weight)),
            }
        }
        Self::new(next, reward)
    }
}

fn raised(weight: Wide) -> Wide {
    if weight == Wide::ZERO { weight } else { weight.max(Wide::ONE.scaled(LEAST_EXPONENT)) }
}

/// A row whose targets are numbered. The reward has the number after theirs.
type Numbered = Vec<(usize, Wide)>;

/// The same states, sorted, each with where a run from it first leaves them. This is Gauss-Jordan elimination in
/// the manner of Grassmann, Taksar and Heyman: a row is divided by its outflow, and not by one less its loop.
pub(super) fn eliminate(mut rows: Rows, work: &mut Work) -> Option<Rows> {
    rows.sort_unstable_by_key(|it| it.0);
    let mut targets: IndexSet<Target, FxBuildHasher> = rows.iter().map(|it| it.0).collect();
    targets.extend([ENDLESS, EARNS_FOR_EVER].map(Target::Outcome));
    let mut number = |(_, row): &(Target, Row)| -> Numbered {
        row.next.iter().map(|&(target, weight)| (targets.insert_full(target).0, weight)).collect()
    };
    let mut numbered: Vec<Numbered> = rows.iter().map(&mut number).collect();
    let (states, reward) = (rows.len(), targets.len());
    let mut dense = vec![Wide::ZERO; reward + 1];
    let add = |dense: &mut [Wide], row: &Numbered, factor: Wide, work: &mut Work| {
        row.iter().for_each(|(at, weight)| dense[*at] = dense[*at].plus(&weight.times(&factor)));
        work.done += row.len() as u64;
    };
    let take = |dense: &mut [Wide], factor: Wide| -> Numbered {
        let set = dense.iter_mut().enumerate().filter(|(_, weight)| **weight != Wide::ZERO);
        set.map(|(at, weight)| (at, raised(std::mem::replace(weight, Wide::ZERO).times(&factor)))).collect()
    };
    for state in 0..states {
        add(&mut dense, &numbered[state], Wide::ONE, work);
        dense[reward] = rows[state].1.reward;
        for earlier in 0..state {
            let weight = raised(std::mem::replace(&mut dense[earlier], Wide::ZERO));
            if weight != Wide::ZERO {
                add(&mut dense, &numbered[earlier], weight, work);
            }
        }
        dense[state] = Wide::ZERO;
        let mut outflow = dense[state..reward].iter().fold(Wide::ZERO, |sum, weight| sum.plus(weight));
        if outflow == Wide::ZERO {
            let earns = std::mem::replace(&mut dense[reward], Wide::ZERO) != Wide::ZERO;
            outflow = Wide::ONE;
            dense[states + if earns { EARNS_FOR_EVER } else { ENDLESS }] = outflow;
        }
        work.done += 16 + reward as u64 / 4;
        if outflow < Wide::ONE.scaled(LEAST_OUTFLOW) || work.done > work.most {
            return None;
        }
        numbered[state] = take(&mut dense, outflow.reciprocal());
    }
    for state in (0..states).rev() {
        let inner = numbered[state].partition_point(|it| it.0 < states);
        if inner > 0 {
            numbered[state][inner..].iter().for_each(|&(at, weight)| dense[at] = weight);
            for &(later, weight) in &numbered[state][..inner] {
                add(&mut dense, &numbered[later], weight, work);
            }
            numbered[state] = take(&mut dense, Wide::ONE);
        }
    }
    for ((_, row), mut numbered) in rows.iter_mut().zip(numbered) {
        let earned = numbered.pop_if(|it| it.0 == reward).map_or(Wide::ZERO, |it| it.1);
        *row = Row::new(numbered.into_iter().map(|(at, weight)| (targets[at], weight)).collect(), earned);
    }
    Some(rows)
}

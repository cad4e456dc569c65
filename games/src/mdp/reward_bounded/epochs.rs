//! Amounts earned, as whole multiples of the greatest common divisor of the costs.

use dashu::base::Gcd;
use dashu::integer::{IBig, UBig};
use dashu::rational::RBig;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Limit, RewardBound};
use crate::mdp::{Mdp, Unsolved};
use crate::{NumberId, Numbers};

/// The epoch of a run that has passed an upper limit.
pub(super) const BEYOND: u32 = u32::MAX;

const MOST_EPOCHS: usize = 1 << 24;

/// A count of units for each bound.
type Counts = SmallVec<[u64; 2]>;

pub(super) struct Epochs {
    ranges: Vec<Range>,
    /// The distinct costs that edges have. A *class* is an index into these.
    costs: IndexSet<Counts, FxBuildHasher>,
    /// The class of each edge.
    classes: Vec<u32>,
    /// Where the edges of each state start, and then where they end.
    first_edges: Vec<usize>,
    /// Those found so far. In epoch 0, nothing has been earned.
    found: IndexSet<Counts, FxBuildHasher>,
}

/// A bound, in units.
struct Range {
    unit: RBig,
    least: u64,
    /// With none, the count stops at the least.
    most: Option<u64>,
    /// Each cost. One that passes the limits by itself is cut down.
    costs: FxHashMap<NumberId, u64>,
}

impl Range {
    /// None if no sum is within it.
    fn new(
        RewardBound { costs, from, to }: &RewardBound,
        numbers: &Numbers,
    ) -> Result<Option<Self>, Unsolved> {
        let distinct: FxHashSet<_> = costs.iter().copied().collect();
        let positive = distinct.iter().map(|&it| numbers.exact(it).clone()).filter(|it| !it.is_zero());
        let unit = positive.reduce(|a, b| common_divisor(&a, &b)).unwrap_or(RBig::ONE);
        let least = from.as_ref().map_or(IBig::ZERO, |Limit { at, is_strict }| match is_strict {
            true => (at / &unit).floor() + 1,
            false => (at / &unit).ceil(),
        });
        let most = to.as_ref().map(|Limit { at, is_strict }| match is_strict {
            true => (at / &unit).ceil() - 1,
            false => (at / &unit).floor(),
        });
        if most.as_ref().is_some_and(|most| *most < least) {
            return Ok(None);
        }
        let count = |it: &IBig| i64::try_from(it).map(i64::unsigned_abs).map_err(|_| Unsolved::LargeProduct);
        let (least, most) = (count(&least)?, most.as_ref().map(count).transpose()?);
        let decisive = most.map_or(least, |most| most + 1);
        let cost =
            |id| (id, count(&(numbers.exact(id) / &unit).floor()).map_or(decisive, |it| it.min(decisive)));
        Ok(Some(Self { costs: distinct.into_iter().map(cost).collect(), unit, least, most }))
    }
}

fn common_divisor(a: &RBig, b: &RBig) -> RBig {
    let numerator: UBig = (a.numerator() * b.denominator()).gcd(b.numerator() * a.denominator());
    RBig::from_parts(numerator.into(), a.denominator() * b.denominator())
}

impl Epochs {
    /// None if no sum is within some bound.
    pub(super) fn new(mdp: &Mdp, bounds: &[RewardBound]) -> Result<Option<Self>, Unsolved> {
        let ranges =
            bounds.iter().map(|it| Range::new(it, mdp.numbers())).collect::<Result<Option<Vec<_>>, _>>()?;
        let Some(ranges) = ranges else { return Ok(None) };
        let mut first_edges = vec![0];
        for state in 0..mdp.states {
            first_edges.push(first_edges[state] + mdp.choices(state).flat_map(|it| it.1).count());
        }
        let mut costs = IndexSet::default();
        let class = |edge: usize| {
            let cost = ranges.iter().zip(bounds).map(|(range, bound)| range.costs[&bound.costs[edge]]);
            costs.insert_full(cost.collect::<Counts>()).0 as u32
        };
        let classes = (0..first_edges[mdp.states]).map(class).collect();
        let found = [Counts::from_elem(0, ranges.len())].into_iter().collect();
        Ok(Some(Self { ranges, costs, classes, first_edges, found }))
    }

    /// How many have been found.
    pub(super) fn len(&self) -> usize {
        self.found.len()
    }

    pub(super) fn class_count(&self) -> usize {
        self.costs.len()
    }

    /// Those of the edges of `state`.
    pub(super) fn classes_of(&self, state: usize) -> &[u32] {
        &self.classes[self.first_edges[state]..self.first_edges[state + 1]]
    }

    /// No edge leads to an epoch whose counts come earlier in lexicographic order.
    pub(super) fn counts(&self, epoch: u32) -> &[u64] {
        &self.found[epoch as usize]
    }

    pub(super) fn amounts(&self, epoch: u32) -> Vec<RBig> {
        self.ranges
            .iter()
            .zip(self.counts(epoch))
            .map(|(range, &count)| &range.unit * RBig::from(count))
            .collect()
    }

    /// Whether it meets every lower limit.
    pub(super) fn has_earned_enough(&self, epoch: u32) -> bool {
        self.ranges.iter().zip(self.counts(epoch)).all(|(range, &count)| count >= range.least)
    }

    /// The epoch after an edge of this `class`.
    pub(super) fn after(&mut self, epoch: u32, class: u32) -> Result<u32, Unsolved> {
        let mut next = Counts::new();
        for ((range, count), cost) in
            self.ranges.iter().zip(self.counts(epoch)).zip(&self.costs[class as usize])
        {
            match range.most {
                Some(most) if count + cost > most => return Ok(BEYOND),
                Some(_) => next.push(count + cost),
                None => next.push(range.least.min(count + cost)),
            }
        }
        let (next, _) = self.found.insert_full(next);
        if next < MOST_EPOCHS { Ok(next as u32) } else { Err(Unsolved::LargeProduct) }
    }
}

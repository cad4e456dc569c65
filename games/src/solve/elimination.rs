//! Sparse Gaussian elimination for a Markov chain, without subtraction.
//!
//! A node's pivot is the sum of the weights that leave it, not 1 less the weight that stays (Grassmann,
//! Taksar and Heyman). By the matrix-tree theorem, each value is a ratio of two sums of products that take
//! one weight from each row. So a relative error `e` in one row moves every value by at most about `2e`,
//! however slowly the chain is left (O'Cinneide). Eliminating a node rounds the rows of its predecessors
//! fewer than 8 times for each unit of work, and work is capped, which gives [`Wide::ERROR`].
//!
//! [`Wide::ERROR`]: crate::arithmetic::Wide::ERROR

use std::collections::hash_map::Entry as Slot;

use rustc_hash::FxHashMap;

use crate::Numbers;
use crate::arithmetic::Scalar;
use crate::graph::Component;
use crate::interrupt::{Deadline, Expired};

/// The most work for one chain. The error bound rests on it.
const MOST_WORK: usize = 1 << 30;
/// The most entries that elimination may add to those of the chain, which bounds its memory.
const MOST_FILL: usize = 1 << 23;

/// Why there is no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// A larger budget or more time may do.
    OverBudget,
    /// The chain fills in too much for any budget.
    TooDense,
    /// Gains too small to be seen led strategies round in circles, or to a chain that is never left.
    TooFine,
}

impl From<Expired> for Failure {
    fn from(_: Expired) -> Self {
        Self::OverBudget
    }
}

/// How many more multiplications may be made, and until when.
pub(crate) struct Budget<'a> {
    pub(crate) work: usize,
    pub(crate) deadline: Deadline<'a>,
}

impl Budget<'_> {
    #[inline]
    fn spend(&mut self, work: usize) -> Result<(), Failure> {
        self.work = self.work.checked_sub(work).ok_or(Failure::OverBudget)?;
        Ok(self.deadline.check()?)
    }
}

const ROW: usize = 0;
const COLUMN: usize = 1;
const NIL: u32 = u32::MAX;

/// The weight of an edge, linked into the row of its source and the column of its target.
struct Entry<T> {
    weight: T,
    ends: [u32; 2],
    next: [u32; 2],
}

/// A node's row and column.
struct Line<T> {
    first: [u32; 2],
    /// How many entries of each lead to nodes that are not yet eliminated.
    degree: [u32; 2],
    /// Its place in the order of elimination, and `NIL` until it has one.
    rank: u32,
    /// The weight that leaves the chain. Once the node is eliminated, the reciprocal of its pivot.
    weight: T,
}

/// The LU factors of a chain. An entry keeps the weight that it had when one of its ends was eliminated.
pub(crate) struct Factors<T> {
    entries: Vec<Entry<T>>,
    lines: Vec<Line<T>>,
    order: Vec<u32>,
}

/// Where the entry from one remaining node to another is.
type Positions = FxHashMap<[u32; 2], u32>;

impl<T: Scalar> Factors<T> {
    /// Factors the chain that `strategy` induces. Each node has a further edge of weight `leak(node)`, to an
    /// exit that is worth 0.
    pub(crate) fn new(
        component: &Component,
        numbers: &Numbers,
        strategy: &[u32],
        leak: impl Fn(usize) -> T,
        budget: &mut Budget,
    ) -> Result<Self, Failure> {
        budget.spend(component.edge_count())?;
        let line = |node| Line { first: [NIL; 2], degree: [0; 2], rank: NIL, weight: leak(node) };
        let mut factors = Self {
            entries: Vec::with_capacity(2 * component.edge_count()),
            lines: component.nodes().map(line).collect(),
            order: Vec::with_capacity(component.len()),
        };
        let mut positions = Positions::with_capacity_and_hasher(component.edge_count(), Default::default());
        for node in component.nodes() {
            budget.deadline.check_at(node)?;
            for (probability, next) in component.edges_under(strategy, node) {
                let weight = T::look_up(numbers, probability);
                if (next as usize) < component.len() {
                    factors.add(&mut positions, [node as u32, next], weight);
                } else {
                    factors.lines[node].weight = factors.lines[node].weight.plus(&weight);
                }
            }
        }
        factors.eliminate_all(positions, budget)?;
        Ok(factors)
    }

    /// Markowitz's order, roughly: each pass takes the nodes that cost no more than a limit, which rises
    /// when few are that cheap.
    fn eliminate_all(&mut self, mut positions: Positions, budget: &mut Budget) -> Result<(), Failure> {
        let most_entries = 3 * self.entries.len() + MOST_FILL;
        let mut remaining: Vec<u32> = (0..self.lines.len() as u32).collect();
        let mut neighbours = [vec![], vec![]];
        let (mut limit, mut work) = (2, self.entries.len());
        while !remaining.is_empty() {
            let mut kept = 0;
            for index in 0..remaining.len() {
                let node = remaining[index];
                let [out, into] = self.lines[node as usize].degree.map(|degree| degree as usize);
                if out * into > limit {
                    remaining[kept] = node;
                    kept += 1;
                    continue;
                }
                work += (out + 1) * (into + 1);
                if work > MOST_WORK || self.entries.len() + out * into > most_entries {
                    return Err(Failure::TooDense);
                }
                budget.spend(out * into)?;
                self.eliminate(node, &mut positions, &mut neighbours, budget.deadline)?;
            }
            if 8 * kept > 7 * remaining.len() {
                limit += limit / 2;
            }
            remaining.truncate(kept);
        }
        Ok(())
    }

    fn eliminate(
        &mut self,
        node: u32,
        positions: &mut Positions,
        neighbours: &mut [Vec<(u32, T)>; 2],
        deadline: Deadline,
    ) -> Result<(), Failure> {
        self.lines[node as usize].rank = self.order.len() as u32;
        self.order.push(node);
        for axis in [ROW, COLUMN] {
            neighbours[axis].clear();
            neighbours[axis].extend(self.later(node, axis).map(|(other, weight)| (other, weight.clone())));
            for &(other, _) in &neighbours[axis] {
                self.lines[other as usize].degree[1 - axis] -= 1;
                positions.remove(&if axis == ROW { [node, other] } else { [other, node] });
            }
        }
        let escape = self.lines[node as usize].weight.clone();
        let pivot = neighbours[ROW].iter().fold(escape.clone(), |sum, (_, weight)| sum.plus(weight));
        if pivot == T::ZERO {
            return Err(Failure::TooFine);
        }
        let reciprocal = pivot.reciprocal();
        for (source, weight) in &neighbours[COLUMN] {
            let share = weight.times(&reciprocal);
            let line = &mut self.lines[*source as usize];
            line.weight = line.weight.plus(&share.times(&escape));
            for (target, onward) in neighbours[ROW].iter().filter(|(target, _)| target != source) {
                if T::EXACT {
                    deadline.check()?;
                }
                self.add(positions, [*source, *target], share.times(onward));
            }
        }
        self.lines[node as usize].weight = reciprocal;
        Ok(())
    }

    /// Adds to the weight of an edge. A self-loop only delays the play, and is left out.
    #[inline]
    fn add(&mut self, positions: &mut Positions, ends: [u32; 2], weight: T) {
        if ends[ROW] == ends[COLUMN] {
            return;
        }
        match positions.entry(ends) {
            Slot::Occupied(slot) => {
                let entry = &mut self.entries[*slot.get() as usize];
                entry.weight = entry.weight.plus(&weight);
            }
            Slot::Vacant(slot) => {
                let position = *slot.insert(self.entries.len() as u32);
                let next = [ROW, COLUMN].map(|axis| {
                    let line = &mut self.lines[ends[axis] as usize];
                    line.degree[axis] += 1;
                    std::mem::replace(&mut line.first[axis], position)
                });
                self.entries.push(Entry { weight, ends, next });
            }
        }
    }

    /// The entries of the row or column of `node` whose other end is eliminated after it.
    #[inline]
    fn later(&self, node: u32, axis: usize) -> impl Iterator<Item = (u32, &T)> {
        let line = &self.lines[node as usize];
        let entry = |position: u32| self.entries.get(position as usize);
        std::iter::successors(entry(line.first[axis]), move |previous| entry(previous.next[axis]))
            .map(move |entry| (entry.ends[1 - axis], &entry.weight))
            .filter(|&(other, _)| self.lines[other as usize].rank > line.rank)
    }

    /// Turns what each node earns on a visit into what a play from it earns in all.
    pub(crate) fn total_earnings(&self, vector: &mut [T], deadline: Deadline) -> Result<(), Expired> {
        self.substitute(vector, COLUMN, deadline)
    }

    /// Turns the chance that a play enters at each node into how often it is expected there.
    pub(crate) fn expected_visits(&self, vector: &mut [T], deadline: Deadline) -> Result<(), Expired> {
        self.substitute(vector, ROW, deadline)
    }

    fn substitute(&self, vector: &mut [T], forward: usize, deadline: Deadline) -> Result<(), Expired> {
        for &node in &self.order {
            deadline.check()?;
            let share = vector[node as usize].times(&self.lines[node as usize].weight);
            for (other, weight) in self.later(node, forward) {
                vector[other as usize] = vector[other as usize].plus(&weight.times(&share));
            }
        }
        for &node in self.order.iter().rev() {
            deadline.check()?;
            let sum =
                self.later(node, 1 - forward).fold(vector[node as usize].clone(), |sum, (other, weight)| {
                    sum.plus(&weight.times(&vector[other as usize]))
                });
            vector[node as usize] = sum.times(&self.lines[node as usize].weight);
        }
        Ok(())
    }
}

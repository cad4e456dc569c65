//! Sparse Gaussian elimination for a Markov chain, without subtraction.
//!
//! A node's pivot is the sum of the weights that leave it, not 1 less the weight that stays (Grassmann,
//! Taksar and Heyman). By the matrix-tree theorem, each value is a ratio of two sums of products that take
//! one weight from each row. So a relative error `e` in one row moves every value by at most about `2e`,
//! however slowly the chain is left (O'Cinneide). Eliminating a node rounds the rows of its predecessors
//! fewer than 8 times for each unit of work, and work is capped, which gives [`Wide::ERROR`].
//!
//! [`Wide::ERROR`]: crate::arithmetic::Wide::ERROR

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use crate::Numbers;
use crate::arithmetic::Scalar;
use crate::graph::Component;
use crate::interrupt::{Deadline, Expired};

/// The most work for one chain. The error bound rests on it.
const MOST_WORK: usize = 1 << 30;
/// The most entries that elimination may add to those of the chain, which bounds its memory.
const MOST_FILL: usize = 1 << 24;
/// A node with more edges than this is a hub. To search its row each time that a successor is eliminated
/// would take quadratic time, so hubs go last, and their rows are brought up to date only then.
const HUB: usize = 64;

/// Why there is no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// A larger budget or more time may do.
    OverBudget,
    /// The chain fills in too much for any budget.
    TooDense,
    /// Differences below the rounding error made strategy iteration cycle, or pick a chain that is never left.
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
    pub(super) fn spend(&mut self, work: usize) -> Result<(), Failure> {
        self.work = self.work.checked_sub(work).ok_or(Failure::OverBudget)?;
        Ok(self.deadline.check()?)
    }
}

/// The LU factors of a chain.
pub(crate) struct Factors<T> {
    /// In the order of elimination.
    pivots: Vec<Pivot<T>>,
    /// The row of each pivot when it was eliminated, one after another.
    rows: Vec<(u32, T)>,
    /// In the order in which they were made.
    transfers: Vec<Transfer<T>>,
}

struct Pivot<T> {
    node: u32,
    /// Where its row ends in [`Factors::rows`].
    end: u32,
    reciprocal: T,
}

/// Records one elimination step: the edge from `source` to `pivot` was replaced by `share` times the pivot's row.
struct Transfer<T> {
    source: u32,
    pivot: u32,
    share: T,
}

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
        let len = component.len();
        let mut elimination = Elimination {
            lines: component.nodes().map(|node| Line::new(leak(node))).collect(),
            slots: vec![NONE; len],
            met: vec![],
            factors: Self {
                pivots: Vec::with_capacity(len),
                rows: Vec::with_capacity(component.edge_count()),
                transfers: Vec::with_capacity(component.edge_count()),
            },
            work: 0,
            room: 4 * component.edge_count() + MOST_FILL,
            budget,
        };
        for node in component.nodes() {
            let edges = component.edges_under(strategy, node);
            elimination
                .add_row(node, edges.map(|(probability, next)| (next, T::look_up(numbers, probability))))?;
        }
        elimination.run()?;
        Ok(elimination.factors)
    }

    fn row(&self, rank: usize) -> &[(u32, T)] {
        let start = rank.checked_sub(1).map_or(0, |previous| self.pivots[previous].end);
        &self.rows[start as usize..self.pivots[rank].end as usize]
    }

    /// Turns what each node earns on a visit into what a play from it earns in all.
    pub(crate) fn total_earnings(&self, vector: &mut [T], deadline: Deadline) -> Result<(), Expired> {
        for Transfer { source, pivot, share } in &self.transfers {
            deadline.check()?;
            vector[*source as usize] = vector[*source as usize].plus(&share.times(&vector[*pivot as usize]));
        }
        for (rank, Pivot { node, reciprocal, .. }) in self.pivots.iter().enumerate().rev() {
            deadline.check()?;
            let add = |sum: T, (next, weight): &(u32, T)| sum.plus(&weight.times(&vector[*next as usize]));
            vector[*node as usize] =
                self.row(rank).iter().fold(vector[*node as usize].clone(), add).times(reciprocal);
        }
        Ok(())
    }

    /// Turns the chance that a play enters at each node into how often it is expected there.
    pub(crate) fn expected_visits(&self, vector: &mut [T], deadline: Deadline) -> Result<(), Expired> {
        for (rank, Pivot { node, reciprocal, .. }) in self.pivots.iter().enumerate() {
            deadline.check()?;
            let visits = vector[*node as usize].times(reciprocal);
            for (next, weight) in self.row(rank) {
                vector[*next as usize] = vector[*next as usize].plus(&weight.times(&visits));
            }
            vector[*node as usize] = visits;
        }
        for Transfer { source, pivot, share } in self.transfers.iter().rev() {
            deadline.check()?;
            vector[*pivot as usize] = vector[*pivot as usize].plus(&share.times(&vector[*source as usize]));
        }
        Ok(())
    }
}

const NONE: u32 = u32::MAX;

/// A node's row and column in what remains of the chain. A self-loop only delays a play, and is left out.
struct Line<T> {
    row: SmallVec<[(u32, T); 2]>,
    /// The weight that leaves the chain.
    escape: T,
    /// The nodes, other than hubs, that have an edge to this one or had it when they were eliminated.
    sources: SmallVec<[u32; 4]>,
    /// How many of those remain.
    in_degree: u32,
    /// Its place in the order of elimination, once it has one.
    rank: u32,
    is_hub: bool,
}

impl<T> Line<T> {
    fn new(escape: T) -> Self {
        Self {
            row: SmallVec::new(),
            escape,
            sources: SmallVec::new(),
            in_degree: 0,
            rank: NONE,
            is_hub: false,
        }
    }

    /// The Markowitz cost: the most entries that eliminating the node adds, less those that it removes.
    fn cost(&self) -> i64 {
        (self.row.len() as i64 - 1) * (i64::from(self.in_degree) - 1)
    }

    fn is_candidate(&self) -> bool {
        self.rank == NONE && !self.is_hub
    }
}

struct Elimination<'a, 'b, T> {
    lines: Vec<Line<T>>,
    /// Where each node is in the row at hand. Between steps, all are `NONE`.
    slots: Vec<u32>,
    /// For each entry of the pivot's row, the latest source that already had an edge to that entry's target. Such a
    /// source needs no new entry.
    met: Vec<u32>,
    factors: Factors<T>,
    work: usize,
    /// How many more entries there may be.
    room: usize,
    budget: &'a mut Budget<'b>,
}

impl<T: Scalar> Elimination<'_, '_, T> {
    #[inline]
    fn charge(&mut self, work: usize, entries: usize) -> Result<(), Failure> {
        self.work += work;
        self.room =
            self.room.checked_sub(entries).filter(|_| self.work <= MOST_WORK).ok_or(Failure::TooDense)?;
        self.budget.spend(work)
    }

    fn add_row(&mut self, node: usize, edges: impl Iterator<Item = (u32, T)>) -> Result<(), Failure> {
        let line = &mut self.lines[node];
        let mut count = 0;
        for (next, weight) in edges.filter(|&(next, _)| next as usize != node) {
            count += 1;
            match self.slots.get_mut(next as usize) {
                Some(slot) => _ = accumulate(&mut line.row, slot, next, weight),
                None => line.escape = line.escape.plus(&weight),
            }
        }
        line.is_hub = line.row.len() > HUB;
        for index in 0..line.row.len() {
            let next = self.lines[node].row[index].0 as usize;
            self.slots[next] = NONE;
            if !self.lines[node].is_hub {
                self.lines[next].sources.push(node as u32);
                self.lines[next].in_degree += 1;
            }
        }
        self.charge(count, count)
    }

    /// Eliminates first the nodes that cause no fill-in, then the others by increasing cost, and last the hubs.
    fn run(&mut self) -> Result<(), Failure> {
        let len = self.lines.len();
        for node in 0..len {
            if self.lines[node].is_candidate() && self.lines[node].cost() <= 1 {
                self.eliminate(node)?;
            }
        }
        if self.factors.pivots.len() == len {
            return Ok(());
        }
        // Invariant: each candidate is queued under its key, which is at most its cost.
        let mut keys: Vec<i64> = self.lines.iter().map(Line::cost).collect();
        let candidates = (0..len).filter(|&node| self.lines[node].is_candidate());
        let mut queue: BinaryHeap<_> = candidates.map(|node| Reverse((keys[node], node))).collect();
        while let Some(Reverse((key, node))) = queue.pop() {
            if !self.lines[node].is_candidate() || key != keys[node] {
                continue;
            }
            if self.lines[node].cost() > key {
                keys[node] = self.lines[node].cost();
                queue.push(Reverse((keys[node], node)));
                continue;
            }
            let transfers = self.factors.transfers.len();
            self.eliminate(node)?;
            let sources = self.factors.transfers[transfers..].iter().map(|transfer| transfer.source);
            let targets = self.factors.row(self.lines[node].rank as usize).iter().map(|&(next, _)| next);
            for neighbour in sources.chain(targets).map(|neighbour| neighbour as usize) {
                if self.lines[neighbour].cost() < keys[neighbour] {
                    keys[neighbour] = self.lines[neighbour].cost();
                    queue.push(Reverse((keys[neighbour], neighbour)));
                }
            }
        }
        for node in 0..len {
            if self.lines[node].is_hub {
                self.catch_up(node)?;
                self.make_pivot(node)?;
            }
        }
        Ok(())
    }

    /// Moves the row of `node` to the factors.
    fn make_pivot(&mut self, node: usize) -> Result<(), Failure> {
        let (line, Factors { pivots, rows, .. }) = (&mut self.lines[node], &mut self.factors);
        let total = line.row.iter().fold(line.escape.clone(), |sum, (_, weight)| sum.plus(weight));
        if total == T::ZERO {
            return Err(Failure::TooFine);
        }
        line.rank = pivots.len() as u32;
        let work = line.row.len() + 1;
        rows.extend(std::mem::take(&mut line.row));
        pivots.push(Pivot { node: node as u32, end: rows.len() as u32, reciprocal: total.reciprocal() });
        self.charge(work, 0)
    }

    fn eliminate(&mut self, node: usize) -> Result<(), Failure> {
        self.make_pivot(node)?;
        let rank = self.lines[node].rank as usize;
        self.met.clear();
        for (slot, &(next, _)) in self.factors.row(rank).iter().enumerate() {
            self.slots[next as usize] = slot as u32;
            self.lines[next as usize].in_degree -= 1;
            self.met.push(NONE);
        }
        for source in std::mem::take(&mut self.lines[node].sources) {
            if self.lines[source as usize].rank == NONE {
                self.bypass(source, node)?;
            }
        }
        self.factors.row(rank).iter().for_each(|&(next, _)| self.slots[next as usize] = NONE);
        Ok(())
    }

    /// Replaces the edge from `source` to `pivot`, which is the latest, by edges to the pivot's successors.
    fn bypass(&mut self, source: u32, pivot: usize) -> Result<(), Failure> {
        let position = self.lines[source as usize].row.iter().position(|&(next, _)| next as usize == pivot);
        let mut row = std::mem::take(&mut self.lines[source as usize].row);
        let (_, weight) = row.swap_remove(position.expect("a source has an edge to the node"));
        let share = self.transfer(source, pivot, &weight);
        let onward = self.factors.row(self.lines[pivot].rank as usize);
        for (next, weight) in &mut row {
            let slot = self.slots[*next as usize] as usize;
            if let Some((_, onward)) = onward.get(slot) {
                *weight = weight.plus(&share.times(onward));
                self.met[slot] = source;
            }
        }
        let old_len = row.len();
        for ((next, onward), &met) in onward.iter().zip(&self.met) {
            if met != source && *next != source {
                row.push((*next, share.times(onward)));
                self.lines[*next as usize].sources.push(source);
                self.lines[*next as usize].in_degree += 1;
            }
        }
        let (work, entries) = (onward.len() + 1 + old_len / 8, row.len() - old_len);
        self.lines[source as usize].row = row;
        self.charge(work, entries)
    }

    /// Notes that an edge of `weight` is bypassed, and returns the share of the pivot's row that it becomes.
    fn transfer(&mut self, source: u32, pivot: usize, weight: &T) -> T {
        let share = weight.times(&self.factors.pivots[self.lines[pivot].rank as usize].reciprocal);
        let escape = share.times(&self.lines[pivot].escape);
        self.lines[source as usize].escape = self.lines[source as usize].escape.plus(&escape);
        self.factors.transfers.push(Transfer { source, pivot: pivot as u32, share: share.clone() });
        share
    }

    /// Bypasses every eliminated node that the row of `hub` leads to, in the order of their elimination.
    fn catch_up(&mut self, hub: usize) -> Result<(), Failure> {
        let mut row = std::mem::take(&mut self.lines[hub].row);
        let mut queue = BinaryHeap::new();
        for (slot, &(next, _)) in row.iter().enumerate() {
            self.slots[next as usize] = slot as u32;
            queue.push(Reverse(self.lines[next as usize].rank));
        }
        while let Some(Reverse(rank)) = queue.pop().filter(|&Reverse(rank)| rank != NONE) {
            let pivot = self.factors.pivots[rank as usize].node as usize;
            let share = self.transfer(hub as u32, pivot, &row[self.slots[pivot] as usize].1);
            let (onward, old_len) = (self.factors.row(rank as usize), row.len());
            for (next, weight) in onward.iter().filter(|&&(next, _)| next as usize != hub) {
                if accumulate(&mut row, &mut self.slots[*next as usize], *next, share.times(weight)) {
                    queue.push(Reverse(self.lines[*next as usize].rank));
                }
            }
            self.charge(onward.len() + 1, row.len() - old_len)?;
        }
        row.iter().for_each(|&(next, _)| self.slots[next as usize] = NONE);
        row.retain(|(next, _)| self.lines[*next as usize].rank == NONE);
        self.lines[hub].row = row;
        Ok(())
    }
}

/// Adds `weight` to the entry for `next`, which is at `slot` if `row` has one. Returns whether it is new.
#[inline]
fn accumulate<T: Scalar>(row: &mut SmallVec<[(u32, T); 2]>, slot: &mut u32, next: u32, weight: T) -> bool {
    let is_new = *slot == NONE;
    if is_new {
        *slot = row.len() as u32;
        row.push((next, weight));
    } else {
        row[*slot as usize].1 = row[*slot as usize].1.plus(&weight);
    }
    is_new
}

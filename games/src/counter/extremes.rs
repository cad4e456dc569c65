//! The best and the worst level to start at, by branch and bound.
//!
//! A run that starts anywhere in a block of levels leaves it with chances that its segment encloses. With the values
//! of the states around the block, that bounds its value. The block with the best bound is split, until its own bounds
//! meet.

use std::collections::BinaryHeap;
use std::ops::Range;

use dashu::rational::RBig;

use super::row::{Row, Rows, Target, eliminate};
use super::{Distribution, Enclosure, Solver, Weight};
use crate::arithmetic::{Scalar, Wide};

/// A block is not split once its bounds are so close.
const TOLERANCE: f64 = 1e-8;
/// This covers the rounding of the few operations on floats that give a bound.
const SLACK: f64 = 1e-12;
const MOST_SPLITS: usize = 4000;

#[derive(Clone)]
struct Block {
    levels: Range<i128>,
    /// The states that runs may leave it for, each with its outcomes.
    around: Rows,
}

/// The chance of an outcome, or with none the reward.
type Quantity = Option<usize>;

fn amount(row: &Row, quantity: Quantity) -> Wide {
    quantity.map_or(row.reward, |outcome| row.weight(Target::Outcome(outcome)))
}

impl Solver<'_> {
    /// For runs that start at any of the levels of an automaton with no choices: bounds that hold for all, and then
    /// for each outcome and for the reward, the runs for which it is least and greatest.
    pub fn extremes(&mut self, starts: &[Range<i128>]) -> Option<Vec<Enclosure>> {
        let all = self.distribution(&Vec::from_iter(starts.iter().map(|it| (it.clone(), Weight::ONE))))?;
        let blocks =
            starts.iter().map(|it| self.root(it.clone(), &all.levels)).collect::<Option<Vec<_>>>()?;
        let mut hull = all.enclosure();
        let possible: Vec<_> = (0..all.chances.len()).filter(|&it| all.chances[it] != Weight::ZERO).collect();
        let outcomes = possible.iter().map(|&outcome| Some(outcome)).filter(|_| possible.len() > 1);
        let mut found = vec![];
        for quantity in outcomes.chain((all.reward != Weight::ZERO).then_some(None)) {
            for is_greatest in [false, true] {
                let (bound, best) = self.search(blocks.clone(), quantity, is_greatest, &all)?;
                let bounds = quantity.map_or(&mut hull.reward, |outcome| &mut hull.chances[outcome]);
                bounds[usize::from(is_greatest)] = RBig::try_from(bound).ok()?;
                found.extend(Some(best.enclosure()).filter(|best| !found.contains(best)));
            }
        }
        found.insert(0, hull);
        Some(found)
    }

    /// The block, where runs stay within the `visited` levels.
    fn root(&mut self, levels: Range<i128>, visited: &Range<i128>) -> Option<Block> {
        let mut rows = vec![];
        for part in [visited.start..levels.start, levels.clone(), levels.end..visited.end] {
            if !part.is_empty() {
                rows.extend(self.segments.of(part.clone())?.rows_from(part.start));
            }
        }
        let rows = eliminate(rows, &mut self.segments.work)?;
        Some(Block::new(levels, &rows))
    }

    fn halves(&mut self, block: &Block) -> Option<[Block; 2]> {
        let middle = self.segments.middle(&block.levels);
        let parts = [block.levels.start..middle, middle..block.levels.end];
        let mut rows = block.around.clone();
        for part in &parts {
            rows.extend(self.segments.of(part.clone())?.rows_from(part.start));
        }
        let rows = eliminate(rows, &mut self.segments.work)?;
        Some(parts.map(|levels| Block::new(levels, &rows)))
    }

    /// A bound on the quantity for all the blocks, and the run from a level that comes near it.
    fn search(
        &mut self,
        mut fresh: Vec<Block>,
        quantity: Quantity,
        is_greatest: bool,
        all: &Distribution,
    ) -> Option<(f64, Distribution)> {
        // Floats that are not negative are ordered as their bits are. Of equal blocks, the shortest comes first.
        let rank = |bounds: [f64; 2]| if is_greatest { bounds[1].to_bits() } else { !bounds[0].to_bits() };
        let (mut blocks, mut queue, mut bound) = (vec![], BinaryHeap::new(), None);
        loop {
            for block in fresh.drain(..) {
                let bounds = self.bounds(&block, quantity, all.error)?;
                queue.push((rank(bounds), block.levels.start - block.levels.end, blocks.len()));
                blocks.push((block, bounds));
            }
            let (block, bounds) = &blocks[queue.pop()?.2];
            let is_level = block.levels.end - block.levels.start == 1;
            if is_level || bounds[1] - bounds[0] <= TOLERANCE * bounds[1] || blocks.len() > 2 * MOST_SPLITS {
                // From here on, it just looks for a level in this block.
                bound = bound.or(Some(bounds[usize::from(is_greatest)]));
                queue.clear();
            }
            if is_level {
                let row = self.segments.of(block.levels.clone())?.starts.sum.shifted(block.levels.start);
                return bound.zip(self.finish(&row.continued(&block.around), all.levels.clone()));
            }
            fresh.extend(self.halves(block)?);
        }
    }

    /// The least and the greatest that the quantity may be for a run that starts in the block.
    fn bounds(&mut self, block: &Block, quantity: Quantity, error: f64) -> Option<[f64; 2]> {
        let (segment, slack) = (self.segments.of(block.levels.clone())?, SLACK + 4.0 * error);
        let (least, most) = (&segment.starts.least, &segment.starts.most);
        let exit = |&(target, chance): &(Target, Wide)| {
            let certain = Row::new(vec![(target.shifted(block.levels.start), Wide::ONE)], Wide::ZERO);
            let value = amount(&certain.continued(&block.around), quantity).enclosure();
            let chances = [least.weight(target).enclosure().lo, chance.enclosure().hi];
            ([value.lo, value.hi], chances)
        };
        let exits: Vec<([f64; 2], [f64; 2])> = most.next.iter().map(exit).collect();
        // The chances add up to 1. So for any number `t`, the mean is `t` plus the mean of the differences from it.
        let around = |t: f64, side: usize| {
            let terms = exits.iter().map(|(values, chances)| {
                let difference = values[side] - t;
                difference * chances[if difference > 0.0 { side } else { 1 - side }]
            });
            let (sum, size) = terms.fold((t, t), |(sum, size), term| (sum + term, size + term.abs()));
            sum + [-1.0, 1.0][side] * (slack * size + f64::MIN_POSITIVE)
        };
        let [low, high] = [0, 1].map(|side| {
            let tried = exits.iter().map(|(values, _)| around(values[side], side));
            tried.reduce([f64::max, f64::min][side]).expect("a row has a target")
        });
        let earned = |row: &Row| if quantity.is_none() { row.reward } else { Wide::ZERO }.enclosure();
        Some([(low.max(0.0) + earned(least).lo) * (1.0 - slack), (high + earned(most).hi) * (1.0 + slack)])
    }
}

impl Block {
    fn new(levels: Range<i128>, rows: &Rows) -> Self {
        let is_outside = |state| matches!(state, Target::State(level, _) if !levels.contains(&level));
        let is_near = |state| {
            let reach = super::MOST_STEP.into();
            matches!(state, Target::State(level, _) if (levels.start - level).max(level - levels.end) <= reach)
        };
        let around = rows.iter().filter(|it| is_outside(it.0) && is_near(it.0)).cloned().collect();
        Self { levels, around }
    }
}

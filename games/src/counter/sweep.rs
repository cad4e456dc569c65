//! A piece whose probabilities change from level to level, for a counter that moves one way.
//!
//! No two ranges of its levels are alike, so they cannot be doubled. The modes whose rules stay the same are eliminated
//! once. The rest is a small dense elimination for each level, through which the runs that enter the range are carried.

use std::ops::Range;

use indexmap::IndexSet;

use super::row::{Row, Rows, Target, eliminate};
use super::segment::{Segments, row_of};
use crate::arithmetic::{Scalar, Wide};

/// The most levels times the numbers that are worked out for each.
const MOST_NUMBERS: i128 = 1 << 30;
const LEVELS_PER_POLL: i128 = 1 << 14;

/// Adds `factor` times `row` to `sum`.
fn add(sum: &mut [Wide], factor: Wide, row: &[Wide]) {
    if factor != Wide::ZERO {
        let terms = sum.iter_mut().zip(row).filter(|it| *it.1 != Wide::ZERO);
        terms.for_each(|(sum, weight)| *sum = sum.plus(&weight.times(&factor)));
    }
}

impl Segments<'_> {
    /// The rows of the states at which runs enter these levels of one such piece.
    pub(super) fn sweep(&mut self, levels: Range<i128>) -> Option<Rows> {
        let (automaton, piece) = (self.automaton, self.automaton.piece_at(levels.start).1);
        let direction = i128::from(automaton.steps().map(|it| it.1.signum()).find(|&it| it != 0)?);
        automaton.steps().all(|it| i128::from(it.1) * direction >= 0).then_some(())?;
        let ends = piece.phases[0].1.iter().zip(piece.last.as_ref()?).enumerate();
        let ends = ends.map(|(mode, (first, last))| (Target::State(0, mode), [row_of(first), row_of(last)]));
        let (same, varying): (Vec<_>, Vec<_>) = ends.partition(|it| it.1[0] == it.1[1]);
        let same =
            eliminate(same.into_iter().map(|(state, [row, _])| (state, row)).collect(), &mut self.work)?;

        // The columns are the modes that vary, the states of later levels, the outcomes, and last the reward.
        let later = automaton.steps().flat_map(|(mode, step)| (1..=step.abs()).map(move |by| (mode, by)));
        let later =
            IndexSet::<_>::from_iter(later.map(|(mode, by)| Target::State(i128::from(by) * direction, mode)));
        let outcomes = (0..automaton.outcomes).map(Target::Outcome);
        let columns =
            Vec::from_iter(varying.iter().map(|it| it.0).chain(later.iter().copied()).chain(outcomes));
        let dense = |row: &Row| Vec::from_iter(columns.iter().map(|&it| row.weight(it)).chain([row.reward]));
        let certain = |target| Row::new(vec![(target, Wide::ONE)], Wide::ZERO);
        let ends = Vec::from_iter(
            varying.iter().map(|(_, ends)| ends.each_ref().map(|it| dense(&it.continued(&same)))),
        );
        // What each later state is, once the next level is the current one.
        let moved =
            Vec::from_iter(later.iter().map(|it| dense(&certain(it.shifted(-direction)).continued(&same))));
        let (count, first_outcome, width) = (varying.len(), varying.len() + later.len(), columns.len() + 1);
        let length = levels.end - levels.start;
        let numbers = length.saturating_mul((width * (count + later.len())) as i128);
        (numbers <= MOST_NUMBERS).then_some(())?;
        self.work.swept += numbers as u64;

        let (before, last) =
            if direction > 0 { (levels.start - 1, levels.end - 1) } else { (levels.end, levels.start) };
        let mut rows = vec![vec![Wide::ZERO; width]; count];
        rows.extend(later.iter().map(|&state| dense(&certain(state))));
        let mut arrived = vec![Wide::ZERO; later.len()];
        for level in (1..=length).map(|done| before + done * direction) {
            if level % LEVELS_PER_POLL == 0 && self.interrupt.is_raised() {
                return None;
            }
            for (row, ends) in rows.iter_mut().zip(&ends) {
                row.fill(Wide::ZERO);
                piece.shares(level).into_iter().zip(ends).for_each(|(share, end)| add(row, share, end));
            }
            for row in &mut rows[count..] {
                arrived.swap_with_slice(&mut row[count..first_outcome]);
                arrived
                    .iter_mut()
                    .zip(&moved)
                    .for_each(|(it, moved)| add(row, std::mem::replace(it, Wide::ZERO), moved));
            }
            for mode in 0..count {
                let (own, others) = rows[mode..].split_first_mut()?;
                own[mode] = Wide::ZERO;
                let outflow = own[..width - 1].iter().fold(Wide::ZERO, |sum, weight| sum.plus(weight));
                let scale = Some(outflow).filter(|&it| it != Wide::ZERO)?.reciprocal();
                for other in others {
                    let weight = std::mem::replace(&mut other[mode], Wide::ZERO);
                    add(other, weight.times(&scale), own);
                }
            }
        }
        let row = |dense: &Vec<Wide>| {
            Row::new(
                columns.iter().map(|it| it.shifted(last)).zip(dense.iter().copied()).collect(),
                dense[width - 1],
            )
        };
        let entries = later.iter().map(|it| it.shifted(before)).zip(rows[count..].iter().map(row));
        let entries = entries.filter(|it| matches!(it.0, Target::State(level, _) if levels.contains(&level)));
        Some(entries.map(|(state, row)| (state.shifted(-levels.start), row.shifted(-levels.start))).collect())
    }
}

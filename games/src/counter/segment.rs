//! What becomes of a run in a range of levels, until it leaves them.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::row::{Row, Rows, Target, Work, eliminate};
use super::{Automaton, Next, Rule};
use crate::Interrupt;
use crate::arithmetic::{Scalar, Wide};

/// The relative error of one operation.
const ROUNDING: f64 = 1.0 / (1_u128 << 121) as f64;
/// So many levels of a piece are tried before the rest of it, since most runs end right after a loop's bound.
const FIRST_LEVELS: i128 = 4;
/// So many levels whose probabilities differ are joined like any others, which works for a counter that moves both ways.
const MOST_UNSWEPT: i128 = 1 << 12;

/// A range of levels, which are counted from its first.
pub(super) struct Segment {
    pub(super) length: i128,
    /// The states that a transition from outside may lead to.
    pub(super) rows: Rows,
    pub(super) starts: Starts,
}

/// Of the runs that start in mode 0 at one of the levels: the sum of their rows, and the least and the greatest of
/// each number in those.
#[derive(Default)]
pub(super) struct Starts {
    pub(super) sum: Row,
    pub(super) least: Row,
    pub(super) most: Row,
}

/// Ranges with the same key have the same rules.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// A piece, a phase and a length.
    Phase(usize, usize, i128),
    /// A piece, an offset in its period and a length.
    Periodic(usize, i128, i128),
    Levels(Range<i128>),
}

pub(super) struct Segments<'a> {
    pub(super) automaton: &'a Automaton,
    /// For each mode, the longest step up into it and the longest step down.
    entries: Vec<[i128; 2]>,
    known: FxHashMap<Key, Rc<Segment>>,
    pub(super) work: Work,
    pub(super) interrupt: &'a Interrupt,
}

impl Segment {
    pub(super) fn rows_from(&self, first: i128) -> impl Iterator<Item = (Target, Row)> {
        self.rows.iter().map(move |(state, row)| (state.shifted(first), row.shifted(first)))
    }
}

impl Starts {
    fn map(&self, change: impl Fn(&Row) -> Row) -> Self {
        Self { sum: change(&self.sum), least: change(&self.least), most: change(&self.most) }
    }

    fn with(&self, other: &Self) -> Self {
        let mut most = self.most.merged(&other.most, Ord::max);
        most.next.iter_mut().for_each(|it| it.1 = it.1.min(Wide::ONE));
        let sum = self.sum.merged(&other.sum, |a, b| a.plus(&b));
        Self { sum, least: self.least.merged(&other.least, Ord::min), most }
    }
}

pub(super) fn row_of(rule: &Rule) -> Row {
    let (mut next, mut reward) = (Vec::new(), Wide::ZERO);
    for transition in &rule.transitions {
        let target = match transition.next {
            Next::Mode(mode, step) => Target::State(step.into(), mode),
            Next::Outcome(outcome) => Target::Outcome(outcome),
        };
        next.push((target, transition.probability.0));
        reward = reward.plus(&transition.probability.0.times(&transition.reward.0));
    }
    Row::new(next, reward)
}

impl<'a> Segments<'a> {
    pub(super) fn new(automaton: &'a Automaton, most: u64, interrupt: &'a Interrupt) -> Self {
        let mut entries = vec![[0; 2]; automaton.modes()];
        for (mode, step) in automaton.steps() {
            let longest = &mut entries[mode][usize::from(step < 0)];
            *longest = i128::from(step).abs().max(*longest);
        }
        Self {
            automaton,
            entries,
            known: FxHashMap::default(),
            work: Work { done: 0, most, swept: 0 },
            interrupt,
        }
    }

    /// The relative error of a result that rests on these levels.
    ///
    /// A relative change of `e` in one row changes each result by at most `2e`. Every state has its row, and every
    /// elimination of a state rounds at most the rows at the ends of its segment.
    pub(super) fn error(&self, levels: &Range<i128>) -> f64 {
        let modes = self.entries.len() as f64;
        let ends = modes + 2.0 * self.entries.iter().flatten().sum::<i128>() as f64;
        let states = (levels.end - levels.start) as f64 * modes;
        4.0 * states * (self.automaton.error + 16.0 * ends * ends * ROUNDING)
    }

    /// Where a range of at least two levels is cut in two, so that the parts recur.
    pub(super) fn middle(&self, levels: &Range<i128>) -> i128 {
        let (length, (_, piece)) = (levels.end - levels.start, self.automaton.piece_at(levels.start));
        let (period, (_, left)) = (piece.period(), piece.phase_at(levels.start));
        let most_within = |unit: i128| unit << ((length - 1) / unit).ilog2();
        match () {
            () if piece.levels.end < levels.end => piece.levels.end,
            () if length > period => levels.start + most_within(period),
            () if length > left => levels.start + left,
            () => levels.start + most_within(1),
        }
    }

    pub(super) fn of(&mut self, levels: Range<i128>) -> Option<Rc<Segment>> {
        let (length, (index, piece)) = (levels.end - levels.start, self.automaton.piece_at(levels.start));
        let (phase, left) = piece.phase_at(levels.start);
        let key = match () {
            () if piece.levels.end < levels.end || piece.last.is_some() => Key::Levels(levels.clone()),
            () if length <= left => Key::Phase(index, phase, length),
            () => Key::Periodic(index, (levels.start - piece.levels.start) % piece.period(), length),
        };
        if let Some(known) = self.known.get(&key) {
            return Some(known.clone());
        }
        (!self.interrupt.is_raised()).then_some(())?;
        let segment = if length == 1 {
            let rules = piece.rules_at(levels.start);
            let rows = eliminate(
                rules.iter().enumerate().map(|(mode, it)| (Target::State(0, mode), row_of(it))).collect(),
                &mut self.work,
            )?;
            let first = || rows[0].1.clone();
            self.segment(1, Starts { sum: first(), least: first(), most: first() }, rows)
        } else {
            let middle = self.middle(&levels);
            let (low, high) = (self.of(levels.start..middle)?, self.of(middle..levels.end)?);
            self.join(&low, &high, |low, high| low.with(&high))?
        };
        Some(self.known.entry(key).or_insert(segment.into()).clone())
    }

    fn segment(&self, length: i128, starts: Starts, mut rows: Rows) -> Segment {
        rows.retain(|&(state, _)| {
            matches!(state, Target::State(level, mode) if level < self.entries[mode][0] || level >= length - self.entries[mode][1])
        });
        if self.automaton.neglects {
            rows.iter_mut().for_each(|it| it.1.neglect());
        }
        Segment { length, rows, starts }
    }

    /// The segment for levels of one piece at which no run starts.
    fn further(&mut self, levels: Range<i128>) -> Option<Rc<Segment>> {
        let length = levels.end - levels.start;
        if length > MOST_UNSWEPT && self.automaton.piece_at(levels.start).1.last.is_some() {
            return Some(Segment { length, rows: self.sweep(levels)?, starts: Starts::default() }.into());
        }
        self.of(levels)
    }

    fn join(
        &mut self,
        low: &Segment,
        high: &Segment,
        starts: fn(Starts, Starts) -> Starts,
    ) -> Option<Segment> {
        let rows = eliminate(low.rows_from(0).chain(high.rows_from(low.length)).collect(), &mut self.work)?;
        let of_low = low.starts.map(|row| row.continued(&rows));
        let of_high = high.starts.map(|row| row.shifted(low.length).continued(&rows));
        Some(self.segment(low.length + high.length, starts(of_low, of_high), rows))
    }

    /// The sum of the rows of the runs that start at these levels, up to their outcomes, and the levels that they
    /// may visit.
    pub(super) fn follow(&mut self, mut levels: Range<i128>) -> Option<(Row, Range<i128>)> {
        let mut segment = self.of(levels.clone())?;
        loop {
            let Some(&(Target::State(level, _), _)) = segment.starts.sum.next.first() else {
                return Some((segment.starts.sum.clone(), levels));
            };
            let next = if level < 0 { levels.start - 1 } else { levels.end };
            let Range { start, end } = self.automaton.piece_at(next).1.levels;
            segment = Rc::new(if level < 0 {
                let first = if levels.start == end { start.max(end - FIRST_LEVELS) } else { start };
                let more = self.further(first..std::mem::replace(&mut levels.start, first))?;
                self.join(&more, &segment, |_, own| own)?
            } else {
                let last = if levels.end == start { end.min(start + FIRST_LEVELS) } else { end };
                let more = self.further(std::mem::replace(&mut levels.end, last)..last)?;
                self.join(&segment, &more, |own, _| own)?
            });
        }
    }
}

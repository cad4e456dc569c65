//! The steps of a CTMC after uniformisation.
//!
//! The result is a weighted sum of the vectors after each number of steps. Every term is positive, so the relative
//! rounding error has a bound that is known in advance. A step takes means, so all later vectors lie between the least
//! and the greatest entry of the present one. That bounds the rest of the sum, and lets the work end early once the
//! chain has converged. If the values that change all start as the least, they just rise, so each is also a bound on its
//! own later ones. The same holds downwards.

use dashu::rational::RBig;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::poisson::Weights;
use super::{Horizon, Mdp, node, state_of};
use crate::arithmetic::{Interval, greater, less};
use crate::interrupt::Deadline;
use crate::threads;

/// Rows are multiplied side by side, which hides the latency of each sum.
const LANES: usize = 4;
/// The slices that one thread takes at a time.
const SHARE: usize = 2048;
/// The steps between two looks at the bounds.
const STRIDE: u64 = 16;
/// Covers the weights that are left out and all underflow, as a share of the greatest value.
const NEGLECTED: f64 = 1e-280;

/// When a run ends, if it has not taken all its steps.
#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    /// The relative width that is narrow enough.
    pub(super) tolerance: f64,
    pub(super) steps: u64,
    pub(super) deadline: Deadline<'a>,
}

/// The uniformised chain, in the sliced ELLPACK format.
pub(super) struct Uniformised {
    /// The state at each place of a vector: those whose values change, padded to whole slices, and then the
    /// others that those lead to.
    states: Vec<u32>,
    /// The place of each state, or [`NOWHERE`].
    places: Vec<u32>,
    slices: Vec<Slice>,
    columns: Vec<[u32; LANES]>,
    entries: Vec<Lanes>,
    weights: Weights,
    /// A bound on the relative error that a step adds.
    rounding: f64,
}

const NOWHERE: u32 = u32::MAX;

type Lanes = [f64; LANES];

struct Slice {
    diagonal: Lanes,
    range: std::ops::Range<u32>,
}

impl Uniformised {
    /// Just the `changing` states move. None if there are none, or if floats cannot hold the number of steps.
    pub(super) fn new(mdp: &Mdp, horizon: Horizon, changing: &[u32]) -> Option<Self> {
        let (game, numbers) = (&mdp.game, mdp.numbers());
        let degree = |state: u32| game.successors(node(state as usize)).len();
        let mut rows = changing.to_vec();
        // Rows are sorted by length, so that a slice needs little padding. They are sorted only within windows, since
        // states with nearby numbers share cache lines.
        rows.chunks_mut(SHARE).for_each(|window| window.sort_by_key(|&state| degree(state)));
        rows.resize(rows.len().next_multiple_of(LANES), *rows.last()?);
        let (mut states, mut places) = (rows.clone(), vec![NOWHERE; mdp.states]);
        (0..).zip(&states).for_each(|(place, &state)| places[state as usize] = place);
        for &next in changing.iter().flat_map(|&state| game.successors(node(state as usize))) {
            if places[state_of(next)] == NOWHERE {
                places[state_of(next)] = states.len() as u32;
                states.push(state_of(next) as u32);
            }
        }

        // The margin leaves every state a self-loop, so that the chain has no period and can settle.
        let fastest = rows.iter().map(|&it| numbers.up(horizon.exit_rates[it as usize])).fold(0.0, f64::max);
        let mean = (1.02 * fastest * Interval::around(horizon.time).hi).max(1.0);
        let step = horizon.time / RBig::try_from(mean).ok()?;
        let mut known = FxHashMap::default();
        let mut leave_or_stay = |state: u32| {
            *known.entry(horizon.exit_rates[state as usize]).or_insert_with_key(|&rate| {
                let leave = numbers.exact(rate) * &step;
                (leave.to_f64().value(), (RBig::ONE - leave).to_f64().value())
            })
        };
        let (mut slices, mut columns, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        let mut widest = 0;
        for slice in rows.as_chunks::<LANES>().0 {
            let (first, width) = (columns.len(), slice.map(degree).into_iter().max()?);
            columns.resize(first + width, slice.map(|state| places[state as usize]));
            entries.resize(first + width, [0.0; LANES]);
            let mut diagonal = [0.0; LANES];
            for (lane, &state) in slice.iter().enumerate() {
                let leave;
                (leave, diagonal[lane]) = leave_or_stay(state);
                for (index, (probability, next)) in game.edges(node(state as usize)).enumerate() {
                    columns[first + index][lane] = places[state_of(next)];
                    entries[first + index][lane] = leave * numbers.up(probability);
                }
            }
            slices.push(Slice { diagonal, range: first as u32..columns.len() as u32 });
            widest = widest.max(width);
        }
        let (weights, rounding) =
            (Weights::new(mean, horizon.cumulative), (widest + 8) as f64 * f64::EPSILON);
        Some(Self { states, places, slices, columns, entries, weights, rounding })
    }

    /// The most that a run takes.
    pub(super) fn steps(&self) -> u64 {
        self.weights.len()
    }

    fn step(&self, old: &[f64], new: &mut [f64]) {
        let share = |((new, own), slices): ((&mut [Lanes], &[Lanes]), &[Slice])| {
            for ((new, own), Slice { diagonal, range }) in new.iter_mut().zip(own).zip(slices) {
                let range = range.start as usize..range.end as usize;
                let mut sums: Lanes = std::array::from_fn(|lane| diagonal[lane] * own[lane]);
                for (columns, entries) in self.columns[range.clone()].iter().zip(&self.entries[range]) {
                    sums =
                        std::array::from_fn(|lane| sums[lane] + entries[lane] * old[columns[lane] as usize]);
                }
                *new = sums;
            }
        };
        let (new, own) = (new.as_chunks_mut().0, old.as_chunks().0);
        if self.slices.len() <= SHARE {
            share(((new, own), &self.slices));
        } else {
            new.par_chunks_mut(SHARE)
                .zip(own.par_chunks(SHARE))
                .zip(self.slices.par_chunks(SHARE))
                .for_each(share);
        }
    }

    /// Narrows what is `known` of the weighted sum at each of the `wanted` states that moves, given the `first` value of
    /// each state. Returns false if the limit on steps ended the work.
    pub(super) fn narrow(
        &self,
        known: &mut [Interval],
        wanted: impl Iterator<Item = usize>,
        first: impl Fn(u32) -> Interval,
        limits: Limits,
    ) -> bool {
        let moves = |&(_, place): &(_, u32)| (place as usize) < LANES * self.slices.len();
        let (known, places): (Vec<_>, Vec<_>) =
            known.iter_mut().zip(wanted.map(|state| self.places[state])).filter(moves).unzip();
        let first = || self.states.iter().map(|&state| first(state));
        // If the intervals are only one rounding wide, one run gives both bounds.
        let is_narrow = first().all(|it| it.hi <= it.lo.next_up() && (it.lo > 0.0 || it.hi == 0.0));
        let lows = (!is_narrow).then(|| first().map(|it| it.lo).collect());
        let ends = lows.into_iter().chain([first().map(|it| it.hi).collect()]);
        let runs = threads::map(ends, |ends| self.run(ends, &places, limits));
        for ((known, lower), upper) in known.into_iter().zip(&runs[0].0).zip(&runs[runs.len() - 1].0) {
            *known = known.intersect(Interval { lo: lower.lo, hi: upper.hi });
        }
        runs.iter().all(|&(_, steps)| steps < limits.steps)
    }

    /// Bounds on the weighted sum at the `wanted` places, and the steps that they took. They also hold if each of the
    /// first values is one unit in the last place too high.
    fn run(&self, mut values: Vec<f64>, wanted: &[u32], limits: Limits) -> (Vec<Interval>, u64) {
        let neglected = NEGLECTED * range(&values).hi.max(1.0);
        let (first, changing) = (range(&values), range(&values[..LANES * self.slices.len()]));
        let (rises, falls) = (changing.hi == first.lo, changing.lo == first.hi);
        let mut next = values.clone();
        let mut sums = vec![0.0; wanted.len()];
        let mut steps = 0;
        loop {
            let is_over = steps == self.steps().min(limits.steps) || limits.deadline.check().is_err();
            if is_over || steps % STRIDE == 0 {
                let (rest, all) = (self.weights.from(steps), range(&values));
                let later = |place: u32| {
                    let own = values[place as usize];
                    Interval { lo: if rises { own } else { all.lo }, hi: if falls { own } else { all.hi } }
                };
                let error = self.weights.error() + (steps + 1) as f64 * self.rounding;
                let allowed = limits.tolerance.max(error) / 2.0;
                let is_close = |(sum, &place): (&f64, &u32)| {
                    let later = later(place);
                    rest * (later.hi - later.lo) <= allowed * (sum + rest * later.lo)
                };
                if !(error < 0.01 && neglected < 1e20) {
                    return (vec![Interval { lo: 0.0, hi: f64::INFINITY }; wanted.len()], steps);
                } else if is_over || sums.iter().zip(wanted).all(is_close) {
                    let bounds = |(sum, &place): (&f64, &u32)| Interval {
                        lo: ((sum + rest * later(place).lo) * (1.0 - error) - neglected).max(0.0),
                        hi: (sum + rest * later(place).hi) * (1.0 + error) + neglected,
                    };
                    return (sums.iter().zip(wanted).map(bounds).collect(), steps);
                }
            }
            let weight = self.weights.at(steps);
            if weight > 0.0 {
                sums.iter_mut().zip(wanted).for_each(|(sum, &place)| *sum += weight * values[place as usize]);
            }
            self.step(&values, &mut next);
            std::mem::swap(&mut values, &mut next);
            steps += 1;
        }
    }
}

/// The hull of the `values`. Lanes side by side let the compiler use vector instructions.
fn range(values: &[f64]) -> Interval {
    let (slices, rest) = values.as_chunks::<LANES>();
    let (mut lows, mut highs) = ([f64::INFINITY; LANES], [0.0; LANES]);
    for slice in slices {
        lows = std::array::from_fn(|lane| less(slice[lane], lows[lane]));
        highs = std::array::from_fn(|lane| greater(slice[lane], highs[lane]));
    }
    let lanes = lows.into_iter().zip(highs).map(|(lo, hi)| Interval { lo, hi });
    lanes.chain(rest.iter().map(|&it| Interval::point(it))).fold(Interval::EMPTY, Interval::hull)
}

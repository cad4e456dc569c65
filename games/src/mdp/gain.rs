//! The gain of a bottom component: what a run in it earns for each unit of time, in the long run.
//!
//! Two methods alternate, with growing budgets. Neither subtracts, so a tiny gain is as precise as any.
//!
//! - **Renewal.** The gain is the reward from one visit of a state to the next, over the time that takes.
//!   Elimination finds both.
//! - **Iteration.** Split the chain as `P = L + U`, where `L` has the edges to states that a sweep has passed.
//!   A Gauss-Seidel sweep applies the stochastic matrix `M = (I - L)^-1 U`. Let `x` and `y` be `(I - L)^-1`
//!   times the reward and the time of a visit. The Poisson equation becomes `h = x - g y + M h`, so
//!   `g = πx / πy` for a stationary `π` of `M`, and the gain `g` lies among the ratios `x[s] / y[s]`. Sweeps
//!   keep `πx` and `πy`, and draw the ratios together. A large chain is swept in two [`Part`]s side by side, and
//!   the edges between those are in `U`. An affine combination of the vectors after several sweeps keeps `πx` and `πy`
//!   too, so the one whose ratios are nearest to each other is taken now and then (minimal residual extrapolation).

use std::ops::Range;

use dashu::rational::RBig;

use super::{Accuracy, state_of};
use crate::arithmetic::{Interval, Scalar, Wide, greater, less};
use crate::graph::{Component, Extractor, Owner};
use crate::interrupt::Deadline;
use crate::solve::anderson::{DEPTH, NormalEquations, SAMPLES};
use crate::solve::{Budget, Factors, Failure};
use crate::{Game, NodeId, NumberId, threads};

/// With more states than this, iteration goes first.
const LARGE: usize = 200;
/// Each state gets a self-loop of this probability, which makes `M` aperiodic and does not change the gain.
const LAZINESS: f64 = 1.0 / 32.0;
/// Iteration accepts only numbers between `1 / RANGE` and `RANGE`, so that the error from underflow stays below
/// `UNDERFLOW`.
const RANGE: f64 = 1e50;
const UNDERFLOW: f64 = 1e-200;
/// With so many edges, a sweep has two parts. That takes more sweeps, but each takes half the time.
const MANY_EDGES: usize = 1 << 17;
/// The sweeps between two looks at the ratios.
const STRIDE: usize = 2;
/// The share of the tolerance that one extrapolation may add to the error, and the share past which there are no more.
const EXTRAPOLATION_ERROR: [f64; 2] = [1.0 / 32.0, 1.0 / 4.0];
/// It takes the first of these ridges with which its coefficients are small enough for that.
const RIDGES: [f64; 5] = [1e-11, 1e-9, 1e-7, 1e-5, 1e-3];

pub(super) struct Bottom<'a> {
    pub(super) game: &'a Game,
    pub(super) nodes: &'a [u32],
    pub(super) rates: &'a [NumberId],
    pub(super) exit_rates: Option<&'a [NumberId]>,
}

pub(super) struct Gain {
    pub(super) bounds: Interval,
    pub(super) exact: Option<RBig>,
}

impl Bottom<'_> {
    pub(super) fn gain(&self, accuracy: Accuracy, extractor: &mut Extractor, deadline: Deadline) -> Gain {
        let numbers = &self.game.numbers;
        let exactly = |gain: RBig| Gain { bounds: Interval::around(&gain), exact: Some(gain) };
        let rates = self.nodes.iter().map(|&raw| self.rate_and_exit(raw).0);
        let first = self.rate_and_exit(self.nodes[0]).0;
        if rates.clone().all(|rate| rate == first) {
            return exactly(numbers.exact(first).clone());
        }
        if accuracy == Accuracy::Exact
            && let Ok([reward, time]) =
                self.renewal::<RBig>(&self.cut(extractor), &mut Budget { work: usize::MAX, deadline })
        {
            return exactly(reward / time);
        }

        let mut bounds = rates.map(|rate| numbers.interval(rate)).fold(Interval::EMPTY, Interval::hull);
        let (mut sweeper, mut cut) = (None, None);
        let (mut patience, mut work, mut feasible) = (64, 64 * self.nodes.len() + 50_000, true);
        for turn in usize::from(self.nodes.len() <= LARGE).. {
            if deadline.check().is_err() || (accuracy == Accuracy::Qualitative && turn > 2) {
                break;
            } else if turn % 2 == 0 {
                let sweeper = sweeper.get_or_insert_with(|| Sweeper::new(self));
                let progress =
                    sweeper.as_mut().map(|it| it.narrow(&mut bounds, accuracy, patience, deadline));
                if progress == Some(Progress::Done) || (progress != Some(Progress::Slow) && !feasible) {
                    break;
                }
                patience = patience.saturating_mul(4);
            } else if feasible {
                let cut = cut.get_or_insert_with(|| self.cut(extractor));
                match self.renewal::<Wide>(cut, &mut Budget { work, deadline }) {
                    Ok([reward, time]) => {
                        // The errors of both, and of the division, are far below one unit in the last place.
                        let Interval { lo, hi } = reward.times(&time.reciprocal()).enclosure();
                        bounds = bounds.intersect(Interval { lo: lo.next_down().max(0.0), hi: hi.next_up() });
                        break;
                    }
                    Err(Failure::OverBudget) => work = work.saturating_mul(4),
                    Err(Failure::TooDense | Failure::TooFine) => feasible = false,
                }
            }
        }
        Gain { bounds, exact: None }
    }

    fn rate_and_exit(&self, raw: u32) -> (NumberId, NumberId) {
        let state = state_of(NodeId::from_raw(raw));
        (self.rates[state], self.exit_rates.map_or(NumberId::ONE, |rates| rates[state]))
    }

    /// The component, with each edge into its last state redirected to an exit.
    fn cut(&self, extractor: &mut Extractor) -> Component {
        let last = self.nodes[self.nodes.len() - 1];
        let divert =
            move |(weight, next): (_, NodeId)| (weight, if next.raw() == last { Game::GOAL } else { next });
        extractor
            .extract(self.nodes, |from| (Owner::Chance, NumberId::ZERO, self.game.edges(from).map(divert)))
    }

    /// The expected reward and time until a run from the last state is back there.
    fn renewal<T: Scalar>(&self, cut: &Component, budget: &mut Budget) -> Result<[T; 2], Failure> {
        let numbers = &self.game.numbers;
        let factors = Factors::new(cut, numbers, &cut.any_strategy(), |_| T::ZERO, budget)?;
        let total = |is_reward: bool| {
            let visit = |&raw: &u32| {
                let (rate, exit) = self.rate_and_exit(raw);
                let rate = if is_reward { T::look_up(numbers, rate) } else { T::ONE };
                rate.times(&T::look_up(numbers, exit).reciprocal())
            };
            let mut vector: Vec<T> = self.nodes.iter().map(visit).collect();
            factors.total_earnings(&mut vector, budget.deadline).map(|()| vector.swap_remove(cut.len() - 1))
        };
        Ok([total(true)?, total(false)?])
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Done,
    Slow,
    /// Only rounding error remains, so further sweeps cannot help.
    Spent,
}

/// The chain without its self-loops, made lazy, in the order of a sweep.
struct Sweeper {
    /// There are one or two.
    parts: Vec<Part>,
    /// A bound on the relative error that one sweep adds to a ratio. The next field bounds the error so far.
    rounding: f64,
    error: f64,
    /// How many of each part's earlier vectors are in use. They are `STRIDE` sweeps apart.
    kept: usize,
}

/// The states at some successive places of the order.
struct Part {
    places: Range<usize>,
    /// Holds those and all targets.
    span: Range<usize>,
    degrees: Vec<u32>,
    targets: Vec<u32>,
    weights: Vec<f64>,
    /// `x` and `y`, by place. In the rest of the span, they are a copy from the end of the last sweep.
    vectors: Vec<[f64; 2]>,
    /// The vectors of its own places, after earlier sweeps.
    earlier: [Vec<[f64; 2]>; DEPTH],
    /// The most updates of one sweep that an error passes through.
    depth: u32,
}

impl Part {
    /// `place_of` is the inverse of the `order`. None if some number is out of range.
    fn new(
        bottom: &Bottom,
        (order, place_of): (&[u32], impl Fn(NodeId) -> u32),
        places: Range<usize>,
    ) -> Option<Self> {
        let (game, numbers) = (bottom.game, &bottom.game.numbers);
        let float = |id| Some(numbers.up(id)).filter(|&it| it == 0.0 || (1.0 / RANGE..RANGE).contains(&it));
        let (mut degrees, mut targets, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        let (mut vectors, mut depths) = (vec![[0.0; 2]; order.len()], vec![0u32; order.len()]);
        for place in places.clone() {
            let (raw, first) = (order[place], targets.len());
            for (weight, next) in game.edges(NodeId::from_raw(raw)).filter(|it| it.1.raw() != raw) {
                targets.push(place_of(next));
                weights.push(float(weight)?);
            }
            degrees.push((targets.len() - first) as u32);
            let leaving: f64 = weights[first..].iter().sum();
            weights[first..].iter_mut().for_each(|weight| *weight *= (1.0 - LAZINESS) / leaving);
            let (rate, exit) = bottom.rate_and_exit(raw);
            let time = 1.0 / (float(exit)? * leaving);
            vectors[place] =
                mean([float(rate)? * time, time], &targets[first..], &weights[first..], &vectors);
            depths[place] = 1 + targets[first..].iter().map(|&next| depths[next as usize]).max()?;
        }
        let widen =
            |span: Range<usize>, &it: &u32| span.start.min(it as usize)..span.end.max(it as usize + 1);
        let span = targets.iter().fold(places.clone(), widen);
        let (earlier, depth) = (Default::default(), depths.into_iter().max()?);
        Some(Self { places, span, degrees, targets, weights, vectors, earlier, depth })
    }

    fn sweep(&mut self) {
        let mut first = 0;
        for (place, &degree) in self.places.clone().zip(&self.degrees) {
            let edges = first..first + degree as usize;
            first = edges.end;
            let own = self.vectors[place].map(|value| LAZINESS * value);
            self.vectors[place] =
                mean(own, &self.targets[edges.clone()], &self.weights[edges], &self.vectors);
        }
    }

    fn own(&self) -> &[[f64; 2]] {
        &self.vectors[self.places.clone()]
    }

    /// Overwrites the first of the earlier vectors with the present ones, plus the `shares` of the way that they have
    /// come from each earlier one. Returns the hull of those ratios, or None if an entry has fallen below half its value.
    fn combine(&mut self, shares: [f64; DEPTH]) -> Option<Interval> {
        for (index, now) in self.vectors[self.places.clone()].iter().enumerate() {
            let mut new = *now;
            for (earlier, share) in self.earlier.iter().zip(shares) {
                new = [0, 1].map(|lane| new[lane] + share * (now[lane] - earlier[index][lane]));
            }
            (2.0 * new[0] >= now[0] && 2.0 * new[1] >= now[1]).then_some(())?;
            self.earlier[0][index] = new;
        }
        Some(ratios(&self.earlier[0]))
    }
}

impl Sweeper {
    /// None if some number is out of range.
    fn new(bottom: &Bottom) -> Option<Self> {
        // States are numbered breadth first, so in this order many edges lead to a state that has been passed.
        let mut order = bottom.nodes.to_vec();
        order.sort_unstable_by(|a, b| b.cmp(a));
        let (len, least) = (order.len(), order[order.len() - 1]);
        let mut places = vec![0; (order[0] - least) as usize + 1];
        order.iter().enumerate().for_each(|(place, &raw)| places[(raw - least) as usize] = place as u32);
        let place_of = |node: NodeId| places[(node.raw() - least) as usize];

        let edges: usize = order.iter().map(|&raw| bottom.game.successors(NodeId::from_raw(raw)).len()).sum();
        let share = if edges < MANY_EDGES { len } else { len.div_ceil(2) };
        let part = |first: usize| Part::new(bottom, (&order, place_of), first..len.min(first + share));
        let parts = threads::map((0..len).step_by(share), part).into_iter().collect::<Option<Vec<_>>>()?;
        let update = f64::from(2 * parts.iter().flat_map(|it| &it.degrees).max()? + 12) * f64::EPSILON;
        let rounding = 1.1 * update * f64::from(parts.iter().map(|it| it.depth).max()? + 1);
        Some(Self { parts, rounding, error: rounding, kept: 0 })
    }

    fn sweep(&mut self) {
        if let [first, second] = &mut self.parts[..] {
            let (cut, start, end) = (second.places.start, second.span.start, first.span.end);
            let [first, second] = [first, second].map(|it| it.vectors.split_at_mut(cut));
            threads::join(
                || second.0[start..].copy_from_slice(&first.0[start..]),
                || first.1[..end - cut].copy_from_slice(&second.1[..end - cut]),
            );
        }
        threads::map(&mut self.parts, Part::sweep);
        self.error += self.rounding;
    }

    fn ratios(&self) -> Interval {
        threads::map(&self.parts, |part| ratios(part.own())).into_iter().fold(Interval::EMPTY, Interval::hull)
    }

    /// Keeps the present vectors, or extrapolates from them once there are enough.
    fn accelerate(&mut self, tolerance: f64) {
        if self.kept == DEPTH {
            self.extrapolate(tolerance);
            self.kept = 0;
        }
        threads::map(&mut self.parts, |part| {
            part.earlier[self.kept].clear();
            part.earlier[self.kept].extend_from_slice(&part.vectors[part.places.clone()]);
        });
        self.kept += 1;
    }

    /// Since the earliest vectors, rounding has moved `πx` and `πy` by a known share. A combination multiplies just that
    /// share, and its own rounding, by the size of its coefficients. The error from before is common to all its terms.
    fn extrapolate(&mut self, tolerance: f64) {
        let [most, most_in_all] = EXTRAPOLATION_ERROR.map(|share| share * tolerance.min(1e-4));
        let drift = (DEPTH * STRIDE) as f64 * self.rounding + (2 * DEPTH + 8) as f64 * f64::EPSILON;
        let error = |shares: &[f64; DEPTH]| 3.0 * drift * shares.iter().fold(1.0, |sum, it| sum + it.abs());
        let equations = (self.error <= most_in_all).then(|| self.least_variance());
        let mut candidates = equations.iter().flat_map(|it| RIDGES.map(|ridge| it.solve(ridge)));
        let Some(shares) = candidates.find(|shares| error(shares) <= most) else { return };
        // Where values travel through the chain as a wave, sweeps alone do better, and a combination would blur it.
        let hulls = threads::map(&mut self.parts, |part| part.combine(shares));
        let hull = hulls.into_iter().try_fold(Interval::EMPTY, |all, own| Some(all.hull(own?)));
        let now = self.ratios();
        if hull.is_none_or(|hull| hull.hi - hull.lo >= 2.0 * (now.hi - now.lo)) {
            return;
        }
        threads::map(&mut self.parts, |part| {
            part.vectors[part.places.clone()].copy_from_slice(&part.earlier[0])
        });
        self.error += error(&shares);
    }

    /// Asks for the shares for [`Part::combine`] with which the ratios of a sample of the states have the least variance.
    fn least_variance(&self) -> NormalEquations {
        let places = self.parts.iter().flat_map(|part| {
            (0..part.places.len()).step_by((part.places.len() / SAMPLES) | 1).map(move |index| (part, index))
        });
        let count = places.clone().count() as f64;
        let gain =
            places.clone().map(|(part, index)| part.own()[index]).map(|[x, y]| x / y).sum::<f64>() / count;
        let sample = |(part, index): (&Part, usize)| -> [f64; DEPTH + 1] {
            let now = part.own()[index];
            let residual = |[x, y]: [f64; 2]| (x / gain - y) / now[1];
            std::array::from_fn(|age| match part.earlier.get(age) {
                Some(earlier) => residual(earlier[index]) - residual(now),
                None => residual(now),
            })
        };
        let samples: Vec<_> = places.map(sample).collect();
        let means: [f64; DEPTH + 1] =
            std::array::from_fn(|term| samples.iter().map(|it| it[term]).sum::<f64>() / count);
        NormalEquations::new(samples.iter().map(|it| std::array::from_fn(|term| it[term] - means[term])))
    }

    /// Sweeps for as long as that makes progress. Every `patience` sweeps must halve the width of `bounds`, or the
    /// ratio of its ends.
    fn narrow(
        &mut self,
        bounds: &mut Interval,
        accuracy: Accuracy,
        patience: usize,
        deadline: Deadline,
    ) -> Progress {
        loop {
            let before = *bounds;
            for _ in 0..patience / STRIDE {
                self.accelerate(accuracy.tolerance());
                (0..STRIDE).for_each(|_| self.sweep());
                if self.error > 0.01 {
                    return Progress::Spent;
                }
                let ratios = self.ratios();
                let lo = (ratios.lo * (1.0 - self.error) - UNDERFLOW).max(0.0);
                *bounds = bounds.intersect(Interval { lo, hi: ratios.hi * (1.0 + self.error) + UNDERFLOW });
                if bounds.relative_width() <= accuracy.tolerance() {
                    return Progress::Done;
                } else if ratios.relative_width() <= self.error || ratios.hi < UNDERFLOW {
                    return Progress::Spent;
                } else if deadline.check().is_err() {
                    return Progress::Slow;
                }
            }
            if 2.0 * (bounds.hi - bounds.lo) > before.hi - before.lo && bounds.lo <= 2.0 * before.lo {
                return Progress::Slow;
            }
        }
    }
}

/// The hull of the ratios `x / y`.
fn ratios(vectors: &[[f64; 2]]) -> Interval {
    let widen = |all: Interval, it: f64| Interval { lo: less(it, all.lo), hi: greater(it, all.hi) };
    vectors.iter().map(|[x, y]| x / y).fold(Interval::EMPTY, widen)
}

#[inline]
fn mean(start: [f64; 2], targets: &[u32], weights: &[f64], vectors: &[[f64; 2]]) -> [f64; 2] {
    targets.iter().zip(weights).fold(start, |[x, y], (&next, weight)| {
        let next = vectors[next as usize];
        [x + weight * next[0], y + weight * next[1]]
    })
}

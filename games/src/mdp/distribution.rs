//! Transient and steady-state distributions of a chain. They are computed forwards, so one pass gives every state's
//! probability.

use dashu::rational::RBig;

use super::{Interrupted, Mdp, Uniformisation, Wanted, node, state_of};
use crate::arithmetic::{Interval, Scalar, Wide};
use crate::graph::{Component, Extractor, Owner};
use crate::interrupt::{Deadline, Grace};
use crate::solve::{Budget, Factors};
use crate::{Game, Interrupt, NodeId, NumberId};

/// The work after which elimination gives way to iteration.
const ELIMINATION_WORK: usize = 1 << 27;
/// What each sweep adds to the upper bounds, as a share of them.
const SLACK: f64 = 1e-12;
/// Covers underflow.
const NEGLECTED: f64 = 1e-280;
/// The steps of transient analysis that are taken to find a state that is visited often.
const ESTIMATION_STEPS: usize = 200;

/// A chain of which every state is explored. Runs start in each of the first `initial` states alike.
#[derive(Clone, Copy)]
pub struct Chain<'a> {
    /// It has no choices.
    pub mdp: &'a Mdp,
    /// Of a CTMC.
    pub exit_rates: Option<&'a [NumberId]>,
    /// At least 1.
    pub initial: usize,
}

impl Chain<'_> {
    /// The probability of each state at `time`, which is whole unless time is continuous.
    pub fn transient(self, time: &RBig, interrupt: &Interrupt) -> Result<Vec<Interval>, Interrupted> {
        let mut now = self.start();
        let Some(exit_rates) = self.exit_rates.filter(|_| !time.is_zero()) else {
            let moves = vec![[Interval::ZERO, Interval::point(1.0)]; now.len()];
            for _ in 0..u64::try_from(time.numerator()).unwrap_or(u64::MAX) {
                now = self.step(&now, &moves, interrupt)?;
            }
            return Ok(now);
        };
        let numbers = self.mdp.numbers();
        let fastest = exit_rates.iter().map(|&rate| numbers.up(rate)).fold(0.0, f64::max);
        let Some(clock) = Uniformisation::new(fastest, time, false) else {
            return Ok(vec![Interval { lo: 0.0, hi: 1.0 }; now.len()]);
        };
        let stay_or_leave = |&rate: &NumberId| {
            let leave = numbers.exact(rate) * &clock.tick;
            [Interval::around(&(RBig::ONE - &leave)), Interval::around(&leave)]
        };
        let moves: Vec<_> = exit_rates.iter().map(stay_or_leave).collect();
        let mut sums = vec![Interval { lo: 0.0, hi: clock.rest(u64::MAX) }; now.len()];
        for weight in clock.weights() {
            if weight != Interval::ZERO {
                sums.iter_mut().zip(&now).for_each(|(sum, here)| *sum = sum.plus(here.weighted(weight)));
            }
            now = self.step(&now, &moves, interrupt)?;
        }
        Ok(sums)
    }

    /// The share of the time that a run spends in each state, in the long run.
    pub fn steady_state(self, interrupt: &Interrupt) -> Result<Vec<Interval>, Interrupted> {
        let (game, grace) = (&self.mdp.game, Grace::new(interrupt));
        let deadline = grace.for_passes();
        let sccs = self.mdp.sccs(Wanted::All, |_| true, deadline)?;
        let (mut bottoms, mut passed) = (Vec::new(), Vec::new());
        let mut component_of = vec![usize::MAX; game.nodes().len()];
        for (index, component) in sccs.components().enumerate() {
            component.nodes.iter().for_each(|&raw| component_of[raw as usize] = index);
            let mut successors =
                component.nodes.iter().flat_map(|&raw| game.successors(NodeId::from_raw(raw)));
            if successors.all(|next| component_of[next.index()] == index) {
                bottoms.push(component.nodes);
            } else {
                passed.extend(component.nodes);
            }
        }

        let state = |&raw: &u32| state_of(NodeId::from_raw(raw));
        let mut extractor = Extractor::new(game.nodes().len());
        let mut arrivals = self.start();
        let component = extractor.extract(&passed, |from| (Owner::Chance, NumberId::ZERO, game.edges(from)));
        let entries: Vec<_> = passed.iter().map(|raw| arrivals[state(raw)]).collect();
        for (raw, visits) in passed.iter().zip(self.visits(&component, &entries, deadline)?) {
            self.spread(state(raw), visits, &mut arrivals);
        }

        let scouted = self.estimate_visits(interrupt)?;
        let mut shares = vec![Interval::ZERO; arrivals.len()];
        for &bottom in &bottoms {
            let arrival = bottom.iter().fold(Interval::ZERO, |sum, raw| sum.plus(arrivals[state(raw)]));
            let arrival = if bottoms.len() == 1 { Interval::point(1.0) } else { arrival };
            let busiest = (0..bottom.len())
                .max_by(|&a, &b| scouted[state(&bottom[a])].hi.total_cmp(&scouted[state(&bottom[b])].hi));
            let times = self.renewal_times(bottom, busiest.unwrap_or(0), &mut extractor, deadline)?;
            let total = times.iter().fold(Interval::ZERO, |sum, &time| sum.plus(time));
            for (raw, time) in bottom.iter().zip(times) {
                shares[state(raw)] = quotient(time, total).weighted(arrival);
            }
        }
        Ok(shares)
    }

    fn start(self) -> Vec<Interval> {
        let mut start = vec![Interval::ZERO; self.mdp.states];
        start[..self.initial].fill(Interval::around(&(RBig::ONE / RBig::from(self.initial))));
        start
    }

    /// The distribution after one step, in which each state has its chances to stay and to leave.
    fn step(
        self,
        now: &[Interval],
        moves: &[[Interval; 2]],
        interrupt: &Interrupt,
    ) -> Result<Vec<Interval>, Interrupted> {
        let part = |here: Interval, share| if share == Interval::ZERO { share } else { here.weighted(share) };
        let mut next: Vec<_> = now.iter().zip(moves).map(|(&here, &[stay, _])| part(here, stay)).collect();
        for (state, (&here, &[_, leave])) in now.iter().zip(moves).enumerate() {
            self.spread(state, part(here, leave), &mut next);
        }
        if interrupt.is_raised() { Err(Interrupted) } else { Ok(next) }
    }

    fn spread(self, state: usize, amount: Interval, over: &mut [Interval]) {
        for (probability, next) in self.mdp.game.edges(node(state)).filter(|_| amount != Interval::ZERO) {
            let there = &mut over[state_of(next)];
            *there = there.plus(amount.weighted(self.mdp.numbers().interval(probability)));
        }
    }

    /// Roughly how often each state is visited.
    fn estimate_visits(self, interrupt: &Interrupt) -> Result<Vec<Interval>, Interrupted> {
        let lazy = vec![[Interval::point(0.125), Interval::point(0.875)]; self.mdp.states];
        (0..ESTIMATION_STEPS).try_fold(self.start(), |now, _| self.step(&now, &lazy, interrupt))
    }

    /// The expected time spent in each node of a `bottom` component, between two visits of the node `home`. The
    /// steady-state distribution is proportional to it.
    fn renewal_times(
        self,
        bottom: &[u32],
        home: usize,
        extractor: &mut Extractor,
        deadline: Deadline,
    ) -> Result<Vec<Interval>, Interrupted> {
        let divert = |(weight, next): (_, NodeId)| {
            (weight, if next.raw() == bottom[home] { Game::GOAL } else { next })
        };
        let game = &self.mdp.game;
        let cut =
            extractor.extract(bottom, |from| (Owner::Chance, NumberId::ZERO, game.edges(from).map(divert)));
        let mut entries = vec![Interval::ZERO; bottom.len()];
        entries[home] = Interval::point(1.0);
        let time = |(visits, &raw): (Interval, &u32)| match self.exit_rates {
            Some(rates) => quotient(visits, game.numbers.interval(rates[state_of(NodeId::from_raw(raw))])),
            None => visits,
        };
        Ok(self.visits(&cut, &entries, deadline)?.into_iter().zip(bottom).map(time).collect())
    }

    /// How often a run is expected in each node of a component that it surely leaves.
    fn visits(
        self,
        component: &Component,
        entries: &[Interval],
        deadline: Deadline,
    ) -> Result<Vec<Interval>, Interrupted> {
        let (numbers, mut budget) = (self.mdp.numbers(), Budget { work: ELIMINATION_WORK, deadline });
        let strategy = component.any_strategy();
        let Ok(factors) = Factors::new(component, numbers, &strategy, |_| Wide::ZERO, &mut budget) else {
            return self.iterate_visits(component, entries, deadline);
        };
        let solve = |end: fn(&Interval) -> f64| {
            let mut vector: Vec<_> = entries.iter().map(|entry| Wide::of_float(end(entry))).collect();
            factors.expected_visits(&mut vector, deadline).map(|()| vector)
        };
        let ends = solve(|it| it.lo)?.into_iter().zip(solve(|it| it.hi)?);
        Ok(ends.map(|(lo, hi)| Interval { lo: lo.enclosure().lo, hi: hi.enclosure().hi }).collect())
    }

    /// Gauss-Seidel iteration from 0. Each update raises the upper bounds by the share [`SLACK`]. Once no upper bound
    /// grows by that much in a sweep, they are inductive, and so lie above the least fixed point.
    fn iterate_visits(
        self,
        component: &Component,
        entries: &[Interval],
        deadline: Deadline,
    ) -> Result<Vec<Interval>, Interrupted> {
        let mut sources = vec![Vec::new(); component.len()];
        for from in component.nodes() {
            for (probability, next) in component.edges(from) {
                let list = sources.get_mut(next as usize);
                list.into_iter().for_each(|it| it.push((from, self.mdp.numbers().interval(probability))));
            }
        }
        let mut visits = vec![Interval::ZERO; component.len()];
        loop {
            deadline.check()?;
            let mut is_inductive = true;
            for own in component.nodes().rev() {
                let flows =
                    sources[own].iter().map(|&(from, probability)| visits[from].weighted(probability));
                let Interval { lo, hi } = flows.fold(entries[own], Interval::plus);
                let hi = (hi * (1.0 + 2.0 * SLACK)).max(NEGLECTED);
                is_inductive &= hi <= visits[own].hi * (1.0 + SLACK);
                visits[own] = Interval { lo, hi };
            }
            if is_inductive {
                return Ok(visits);
            }
        }
    }
}

/// The divisor is positive.
fn quotient(a: Interval, b: Interval) -> Interval {
    let hi = if a.hi == 0.0 { 0.0 } else { (a.hi / b.lo).next_up() };
    Interval { lo: (a.lo / b.hi).next_down().max(0.0), hi }
}

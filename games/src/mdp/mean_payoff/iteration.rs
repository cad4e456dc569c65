//! Relative value iteration, after uniformisation.

use super::{Estimate, Recurrent};
use crate::arithmetic::{greater, less};
use crate::interrupt::{Deadline, Expired, Grace};
use crate::mdp::closure::{Closure, Stage};
use crate::mdp::draft::Draft;
use crate::mdp::rows::{Rows, TINY};
use crate::{Interval, NumberId, Objective};

/// The share of a step that even the fastest state takes. The rest is a self-loop, which removes any period.
const PACE: f64 = 0.9;
/// Where every state takes time, just one sweep in so many gives bounds. The others are several times as fast.
const STRIDE: usize = 32;
/// Covers the rounding of a difference times a rate, and of that rate.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

pub(super) struct Iteration<'a> {
    component: &'a Recurrent,
    instantaneous: Closure<'a>,
    /// The states that take time, each with its exit rate. Each has one of the `rows`.
    timed: Vec<(usize, f64)>,
    rows: Rows,
    /// `h`, which is a point in the states that take time.
    values: Vec<Interval>,
    tolerance: f64,
    deadline: Deadline<'a>,
}

impl Recurrent {
    /// The component, with the states that take time left unexplored.
    pub(super) fn instantaneous_part(&self) -> Stage {
        let mut draft = Draft::default();
        for (state, &rate) in self.exit_rates.iter().enumerate() {
            for (draw, edges) in self.mdp.choices(state).filter(|_| rate == NumberId::ZERO) {
                draft.add_choice(
                    edges.map(|(weight, next)| (weight, next as u32)),
                    self.rewards.of_draw(draw),
                );
            }
            draft.end_state(NumberId::ZERO);
        }
        Stage::new(draft.finish(self.mdp.numbers().clone()), Objective::RewardToGoal, self.direction)
    }
}

impl<'a> Iteration<'a> {
    pub(super) fn new(
        component: &'a Recurrent,
        stage: &'a Stage,
        tolerance: f64,
        grace: &'a Grace<'a>,
    ) -> Result<Self, Expired> {
        let Recurrent { mdp, rewards, exit_rates, direction, .. } = component;
        let (numbers, mut rows, mut timed) = (mdp.numbers(), Rows::new(*direction), Vec::new());
        for (state, &rate) in exit_rates.iter().enumerate().filter(|it| *it.1 != NumberId::ZERO) {
            for (draw, edges) in mdp.choices(state) {
                let edges = edges.map(|(weight, next)| (numbers.up(weight), next));
                rows.add_choice(edges, numbers.interval(rewards.of_draw(draw)));
            }
            rows.end_row();
            timed.push((state, numbers.up(rate)));
        }
        let (instantaneous, values) =
            (Closure::new(stage, 1e-13, grace)?, vec![Interval::ZERO; stage.slots()]);
        Ok(Self { component, instantaneous, timed, rows, values, tolerance, deadline: grace.for_numerics() })
    }

    /// Makes up to so many `sweeps`, and returns whether more could help.
    pub(super) fn narrow(&mut self, estimate: &mut Estimate, sweeps: usize) -> Result<bool, Expired> {
        let rates = self.timed.iter().map(|it| Interval::point(it.1)).fold(Interval::EMPTY, Interval::hull);
        if rates.lo < TINY || rates.hi > 1.0 / TINY {
            return Ok(false);
        }
        let (before, step, mut next) = (estimate.bounds, PACE / rates.hi, vec![0.0; self.timed.len()]);
        let mut may_help = true;
        let stride = if self.timed.len() == self.component.mdp.states { STRIDE } else { 1 };
        for _ in 0..sweeps / stride {
            self.advance(step, stride - 1)?;
            self.instantaneous.solve(&mut self.values)?;
            let (mut least, mut most, mut noise, mut base) = (f64::INFINITY, 0.0, 0.0, f64::INFINITY);
            for (row, (&(state, rate), next)) in self.timed.iter().zip(&mut next).enumerate() {
                let (own, onward) = (self.values[state].lo, self.rows.value(row, &self.values));
                let [lo, hi] = [onward.lo, onward.hi].map(|end| (end - own) * rate);
                (least, most, noise) = (less(least, lo), greater(most, hi), greater(noise, hi - lo));
                *next = own + step * lo;
                base = less(base, *next);
            }
            let lo = (least * (1.0 - ROUNDING) - TINY).clamp(0.0, f64::MAX);
            estimate.bounds = estimate.bounds.intersect(Interval { lo, hi: most * (1.0 + ROUNDING) + TINY });
            may_help = most - least > 4.0 * noise && most * step < 1.0 / TINY;
            if !may_help || estimate.bounds.relative_width() <= self.tolerance {
                break;
            }
            for (&(state, _), next) in self.timed.iter().zip(&next) {
                self.values[state] = Interval::point(next - base);
            }
        }
        if estimate.bounds != before {
            self.instantaneous.solve(&mut self.values)?;
            estimate.strategy = self.greedy_strategy();
        }
        Ok(may_help)
    }

    /// Sweeps that just improve `h`, for which any finite vector will do.
    fn advance(&mut self, step: f64, sweeps: usize) -> Result<(), Expired> {
        if sweeps == 0 {
            return self.deadline.check();
        }
        let mut values: Vec<_> = self.values[..self.timed.len()].iter().map(|it| it.lo).collect();
        let mut onward = values.clone();
        for _ in 0..sweeps {
            self.deadline.check()?;
            self.rows.estimate(&values, &mut onward);
            for ((own, onward), (_, rate)) in values.iter_mut().zip(&onward).zip(&self.timed) {
                *own += step * rate * (onward - *own);
            }
        }
        let finite = |value| Interval::point(greater(less(value, 1.0 / TINY), 0.0));
        self.values.iter_mut().zip(values).for_each(|(own, value)| *own = finite(value));
        Ok(())
    }

    fn greedy_strategy(&self) -> Vec<usize> {
        let Recurrent { mdp, rewards, direction, .. } = self.component;
        let best = |state| {
            let values: Vec<f64> = mdp
                .choices(state)
                .map(|(draw, edges)| {
                    let onward: f64 =
                        edges.map(|(it, next)| mdp.numbers().up(it) * self.values[next].lo).sum();
                    onward + mdp.numbers().up(rewards.of_draw(draw))
                })
                .collect();
            direction.best(0..values.len(), |choice| values[choice])
        };
        (0..mdp.states).map(best).collect()
    }
}

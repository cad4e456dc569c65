//! Let runs end at the rate `e`, and let `h` be their best total reward. Then `(Th - h)(s) / time(s)` is `e h(s)`, so
//! that bounds the gain with no subtraction. The smaller `e`, the closer the bounds.

use dashu::rational::RBig;
use rustc_hash::FxHashMap;

use super::{Estimate, Recurrent};
use crate::game::Node;
use crate::mdp::draft::Draft;
use crate::mdp::{Accuracy, Interrupted, Mdp, Rewards, Solver, Wanted};
use crate::solve::Quality;
use crate::{Interval, Kind, NumberId, Objective};

/// The first rate suits a component that mixes within about so many steps.
const MIXING_STEPS: f64 = 1e6;
/// Floats cannot hold the total reward at a lower rate.
const LEAST_RATE: f64 = 1e-250;

pub(super) struct Discount<'a> {
    component: &'a Recurrent,
    solver: &'a Solver<'a>,
    rate: f64,
}

impl<'a> Discount<'a> {
    pub(super) fn new(component: &'a Recurrent, solver: &'a Solver<'a>) -> Self {
        let rates = component.exit_rates.iter().filter(|&&it| it != NumberId::ZERO);
        let slowest = rates.map(|&it| component.mdp.numbers().down(it)).fold(f64::MAX, f64::min);
        Self {
            component,
            solver,
            rate: (slowest * solver.accuracy.tolerance() / MIXING_STEPS).max(LEAST_RATE),
        }
    }

    /// Solves for the present rate, within so many `turns`, and returns whether another call could help.
    pub(super) fn narrow(&mut self, estimate: &mut Estimate, turns: usize) -> Result<bool, Interrupted> {
        // A power of 2 keeps the fractions short.
        let (rate, tolerance) = (self.rate.log2().floor().exp2(), self.solver.accuracy.tolerance());
        let (mut mdp, rewards) = self.discounted(&RBig::try_from(rate).expect("it is finite"));
        let mut solver = Solver { accuracy: Accuracy::Relative(tolerance / 4.0), ..self.solver.on(&mut mdp) };
        let end = |state| (state == self.component.mdp.states).then(|| Node::end(Kind::Goal));
        let (totals, quality, strategy) = solver.altered(end, &rewards, |solver| {
            let (totals, solution) =
                solver.solve_within(Objective::RewardToGoal, Wanted::All, turns, true)?;
            Ok::<_, Interrupted>((totals.into_floats(), solution.quality, solver.choices_of(&solution)))
        })?;
        let timed = totals.into_iter().zip(&self.component.exit_rates).filter(|it| *it.1 != NumberId::ZERO);
        let bounds = timed.fold(Interval::EMPTY, |all, it| all.hull(it.0)).weighted(Interval::point(rate));
        if bounds.relative_width() < estimate.bounds.relative_width() {
            estimate.strategy = strategy.into_iter().flatten().collect();
        }
        estimate.bounds = estimate.bounds.intersect(bounds);
        if quality != Quality::CutShort {
            let width = bounds.relative_width();
            self.rate = rate * (tolerance / width / 16.0).min(0.5) * if width > 0.5 { 1e-6 } else { 1.0 };
        }
        Ok(self.rate >= LEAST_RATE)
    }

    /// The component, in which each state may end the run before it moves. It then goes to a further state.
    fn discounted(&self, rate: &RBig) -> (Mdp, Rewards) {
        let Recurrent { mdp, rewards, exit_rates, .. } = self.component;
        let (mut draft, mut numbers, exact) =
            (Draft::default(), mdp.numbers().clone(), |id| mdp.numbers().exact(id));
        let mut known = FxHashMap::default();
        // With a number, that times the chance of moving. With none, the chance of ending.
        let mut share = |number: Option<NumberId>, exit: NumberId| match number {
            Some(number) if exit == NumberId::ZERO => number,
            _ => *known.entry((number, exit)).or_insert_with(|| {
                let part = number.map_or(rate.clone(), |it| exact(it) * exact(exit));
                numbers.intern(&(part / (exact(exit) + rate)))
            }),
        };
        for (state, &exit) in exit_rates.iter().enumerate() {
            for (draw, edges) in mdp.choices(state) {
                edges.for_each(|(weight, next)| draft.add_edge(share(Some(weight), exit), next as u32));
                let ending = (exit != NumberId::ZERO).then(|| (share(None, exit), mdp.states as u32));
                draft.add_choice(ending, share(Some(rewards.of_draw(draw)), exit));
            }
            draft.end_state(NumberId::ZERO);
        }
        draft.end_state(NumberId::ZERO);
        draft.finish(numbers)
    }
}

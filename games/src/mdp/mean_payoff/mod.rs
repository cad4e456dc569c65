//! The best gain in an end component: what a run that stays in it earns for each unit of time, in the long run.
//!
//! Take any vector `h`, and let `(Th)(s)` be the best, over the choices of `s`, of the reward plus the expected `h` of
//! the successor. Suppose that `Th = h` in the states that take no time. Then the gain lies between the least and the
//! greatest of `(Th - h)(s) / time(s)` in the others (Odoni). Three methods look for a good `h`.
//!
//! | module | method | use |
//! | --- | --- | --- |
//! | `iteration` | relative value iteration | a large component that mixes soon |
//! | `discount` | the total reward if runs end at a tiny rate | a sparse component, however slow; a tiny gain |
//! | `exact` | strategy iteration in rationals | a fraction |
//!
//! The first two alternate, with growing budgets.

mod discount;
mod exact;
mod iteration;

use dashu::rational::RBig;
use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::end_components::Finder;
use super::gain::Gain;
use super::{Accuracy, Interrupted, Mdp, Rewards, Solver};
use crate::interrupt::{Deadline, Expired, Grace};
use crate::{Direction, Interval, NumberId, Numbers, self_check};
use discount::Discount;
use iteration::Iteration;

/// With more states than this, iteration goes first.
const LARGE: usize = 300;
/// The sweeps of its first turn.
const SWEEPS: usize = 4096;
/// The turns that discounting gets, where it only checks the result of another method.
const CHECKING_TURNS: usize = 5;

/// An end component as a model of its own, with just the choices that stay in it. Time cannot stop in it.
pub(super) struct Recurrent {
    mdp: Mdp,
    /// Only draws earn.
    rewards: Rewards,
    /// For each state. It is 1 in discrete time.
    exit_rates: Vec<NumberId>,
    /// For each choice of each state, its index in the whole model.
    origins: Vec<Vec<usize>>,
    direction: Direction,
}

/// A gain, and a strategy that has it.
type Attained = (RBig, Vec<usize>);

/// What is known so far.
struct Estimate {
    bounds: Interval,
    /// A choice for each state, from the method that last narrowed the bounds.
    strategy: Vec<usize>,
}

impl Recurrent {
    /// The `states` are in ascending order.
    pub(super) fn new(
        whole: &Solver,
        states: &[u32],
        rewards: &Rewards,
        exit_rates: Option<&[NumberId]>,
    ) -> Self {
        let (mut draft, mut numbers, mut known) =
            (Draft::default(), Numbers::default(), FxHashMap::default());
        let exact = |id| whole.mdp.numbers().exact(id);
        let mut sum = |a, b| *known.entry((a, b)).or_insert_with(|| numbers.intern(&(exact(a) + exact(b))));
        let (mut origins, mut rates) = (Vec::new(), Vec::new());
        for state in states.iter().map(|&it| it as usize) {
            let mut staying = Vec::new();
            for (index, (draw, edges)) in whole.mdp.choices(state).enumerate() {
                let local =
                    |(weight, next)| Some((weight, states.binary_search(&(next as u32)).ok()? as u32));
                let Some(edges) = edges.map(local).collect::<Option<Vec<_>>>() else { continue };
                let reward = sum(rewards.of_state(state), rewards.of_draw(draw));
                draft.add_choice(edges.into_iter().map(|(it, next)| (sum(it, NumberId::ZERO), next)), reward);
                staying.push(index);
            }
            draft.end_state(NumberId::ZERO);
            origins.push(staying);
            rates.push(sum(exit_rates.map_or(NumberId::ONE, |all| all[state]), NumberId::ZERO));
        }
        let (mdp, rewards) = draft.finish(numbers);
        Self { mdp, rewards, exit_rates: rates, origins, direction: whole.direction }
    }

    /// The gain, and for each state the index in the whole model of a choice that attains it.
    pub(super) fn gain(&self, solver: &Solver, grace: &Grace) -> Result<(Gain, Vec<usize>), Interrupted> {
        let (range, extreme) = self.on_the_graph(grace.for_passes())?;
        let (gain, strategy) = match extreme {
            Some((gain, strategy)) => (Gain { bounds: Interval::around(&gain), exact: Some(gain) }, strategy),
            None => {
                let Estimate { bounds, mut strategy } = self.estimate(range, solver, grace)?;
                let wants_fraction = solver.accuracy == Accuracy::Exact;
                let exact =
                    wants_fraction.then(|| self.exact_gain(&mut strategy, grace.for_numerics())).flatten();
                let bounds = exact.as_ref().map_or(bounds, Interval::around);
                (Gain { bounds, exact }, strategy)
            }
        };
        if self_check::is_enabled() {
            let mut proved = Estimate { bounds: range, strategy: Vec::new() };
            Discount::new(self, solver).narrow(&mut proved, CHECKING_TURNS)?;
            if !proved.bounds.overlaps(gain.bounds) {
                self_check::fail("a long-run average is outside the bounds that discounting proves");
            }
        }
        Ok((gain, strategy.into_iter().zip(&self.origins).map(|(choice, all)| all[choice]).collect()))
    }

    fn estimate(&self, range: Interval, solver: &Solver, grace: &Grace) -> Result<Estimate, Interrupted> {
        let mut estimate = Estimate { bounds: range, strategy: vec![0; self.mdp.states] };
        if solver.accuracy == Accuracy::Qualitative {
            return Ok(estimate);
        }
        let (stage, tolerance) = (self.instantaneous_part(), solver.accuracy.tolerance());
        let (mut iteration, mut discount) = (None, Discount::new(self, solver));
        let (mut may_iterate, mut may_discount) = (true, true);
        for turn in usize::from(self.mdp.states <= LARGE).. {
            let is_done = estimate.bounds.relative_width() <= tolerance || !(may_iterate || may_discount);
            if is_done || grace.for_numerics().check().is_err() {
                break;
            } else if turn % 2 == 1 {
                may_discount = may_discount && discount.narrow(&mut estimate, turn).unwrap_or(false);
            } else if may_iterate {
                let iteration = match &mut iteration {
                    Some(iteration) => iteration,
                    none => none.insert(Iteration::new(self, &stage, tolerance, grace)?),
                };
                may_iterate = iteration.narrow(&mut estimate, SWEEPS << turn.min(40)).unwrap_or(false);
            }
        }
        Ok(estimate)
    }

    /// The range of what the choices earn for each unit of time. If some strategy can keep to the best of them, that is
    /// the gain, and it is given with that strategy. Otherwise the gain is at neither end of the range.
    fn on_the_graph(&self, deadline: Deadline) -> Result<(Interval, Option<Attained>), Expired> {
        let (mdp, numbers) = (&self.mdp, self.mdp.numbers());
        let mut rates = FxHashMap::default();
        let mut earns_at_once = false;
        for state in 0..mdp.states {
            for (reward, exit) in self.choice_rewards(state).map(|it| (it, self.exit_rates[state])) {
                earns_at_once |= exit == NumberId::ZERO && reward != NumberId::ZERO;
                if exit != NumberId::ZERO {
                    rates
                        .entry((reward, exit))
                        .or_insert_with(|| numbers.exact(reward) * numbers.exact(exit));
                }
            }
        }
        let [least, most] = [rates.values().min(), rates.values().max()].map(|it| it.expect("time passes"));
        let hi = if earns_at_once { f64::INFINITY } else { Interval::around(most).hi };
        let range = Interval { lo: Interval::around(least).lo, hi };
        let best = match self.direction {
            Direction::Maximise if earns_at_once => return Ok((range, None)),
            Direction::Maximise => most,
            Direction::Minimise => least,
        };
        let is_best = |state: usize, choice: usize| {
            let reward = self.choice_rewards(state).nth(choice).unwrap_or(NumberId::ZERO);
            rates.get(&(reward, self.exit_rates[state])).map_or(reward == NumberId::ZERO, |rate| rate == best)
        };
        let all: Vec<_> = (0..mdp.states as u32).collect();
        let extreme = Finder::new(mdp, deadline).maximal(&all, is_best)?.pop().map(|states| {
            let mut strategy = vec![0; mdp.states];
            let staying = mdp.staying_choices(&states).into_iter().filter(|&(state, it)| is_best(state, it));
            staying.for_each(|(state, choice)| strategy[state] = choice);
            self.steer_towards(&states, &mut strategy);
            (best.clone(), strategy)
        });
        Ok((range, extreme))
    }

    fn choice_rewards(&self, state: usize) -> impl Iterator<Item = NumberId> {
        self.mdp.choices(state).map(|(draw, _)| self.rewards.of_draw(draw))
    }

    /// Changes the `strategy` so that every state reaches the `targets`. A state that does so already keeps its choice.
    fn steer_towards(&self, targets: &[u32], strategy: &mut [usize]) {
        let mut sources = vec![Vec::new(); self.mdp.states];
        for state in 0..self.mdp.states {
            for (choice, (_, edges)) in self.mdp.choices(state).enumerate() {
                edges.for_each(|(_, next)| sources[next].push((state, choice)));
            }
        }
        let mut has_arrived = vec![false; self.mdp.states];
        let mut keeping: Vec<_> = targets.iter().map(|&it| (it as usize, strategy[it as usize])).collect();
        let mut changing = std::collections::VecDeque::new();
        while let Some((state, choice)) = keeping.pop().or_else(|| changing.pop_front()) {
            if !std::mem::replace(&mut has_arrived[state], true) {
                strategy[state] = choice;
                for &(source, choice) in &sources[state] {
                    if strategy[source] == choice {
                        keeping.push((source, choice))
                    } else {
                        changing.push_back((source, choice))
                    }
                }
            }
        }
    }
}

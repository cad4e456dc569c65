//! Strategy iteration in rationals (Howard, with Haviv and Puterman's step for several bottom components).
//!
//! Invariant: the strategy has one bottom component. Each round raises its gain, or keeps the component and raises `h`.
//! It ends with `Th - h` equal to the gain times the time in every state, which proves that gain.

use dashu::rational::RBig;

use super::Recurrent;
use crate::graph::{Extractor, Owner, Sccs};
use crate::interrupt::Deadline;
use crate::solve::{Budget, Factors};
use crate::{NodeId, NumberId};

impl Recurrent {
    /// Makes the `strategy` optimal, and gives its gain. None if time runs out, or the component is too dense.
    pub(super) fn exact_gain(&self, strategy: &mut [usize], deadline: Deadline) -> Option<RBig> {
        let (mdp, numbers) = (&self.mdp, self.mdp.numbers());
        let time = |&rate: &NumberId| {
            if rate == NumberId::ZERO { RBig::ZERO } else { RBig::ONE / numbers.exact(rate) }
        };
        let times: Vec<_> = self.exit_rates.iter().map(time).collect();
        let mut has_switched = vec![true; mdp.states];
        loop {
            let bottom = self.bottom_component(strategy, &has_switched, deadline)?;
            self.steer_towards(&bottom, strategy);
            let (gain, bias) = self.evaluate(strategy, *bottom.iter().min()? as usize, &times, deadline)?;
            for state in 0..mdp.states {
                deadline.check().ok()?;
                let values: Vec<_> = mdp
                    .choices(state)
                    .map(|(draw, edges)| {
                        let reward = numbers.exact(self.rewards.of_draw(draw)).clone();
                        edges.fold(reward, |sum, (weight, next)| sum + numbers.exact(weight) * &bias[next])
                    })
                    .collect();
                let best = self.direction.best(0..values.len(), |choice| &values[choice]);
                has_switched[state] = values[best] != &bias[state] + &gain * &times[state];
                if has_switched[state] {
                    strategy[state] = best;
                }
            }
            if !has_switched.contains(&true) {
                return Some(gain);
            }
        }
    }

    /// A bottom component of the strategy. One with a state that has switched has a better gain than the old one.
    fn bottom_component(
        &self,
        strategy: &[usize],
        has_switched: &[bool],
        deadline: Deadline,
    ) -> Option<Vec<u32>> {
        let successors =
            |state: u32| self.mdp.choice(state as usize, strategy[state as usize]).map(|it| it.1 as u32);
        let sccs = Sccs::new(strategy.len(), 0..strategy.len() as u32, successors, deadline).ok()?;
        let mut component_of = vec![0; strategy.len()];
        for (index, component) in sccs.components().enumerate() {
            component.nodes.iter().for_each(|&state| component_of[state as usize] = index);
        }
        let stays = |&state: &u32| {
            successors(state).all(|it| component_of[it as usize] == component_of[state as usize])
        };
        let bottoms = sccs.components().map(|it| it.nodes).filter(|states| states.iter().all(stays));
        bottoms.max_by_key(|states| states.iter().any(|&it| has_switched[it as usize])).map(<[_]>::to_vec)
    }

    /// The gain of the strategy, and the `h` that is 0 at a `reference` state of its bottom component. Both come from
    /// the reward and the time until a run next gets to that state.
    fn evaluate(
        &self,
        strategy: &[usize],
        reference: usize,
        times: &[RBig],
        deadline: Deadline,
    ) -> Option<(RBig, Vec<RBig>)> {
        let (mdp, numbers) = (&self.mdp, self.mdp.numbers());
        let divert =
            move |(weight, next)| (weight, NodeId::new(if next == reference { mdp.states } else { next }));
        let states: Vec<_> = (0..mdp.states as u32).collect();
        let cut = Extractor::new(mdp.states + 1).extract(&states, |from| {
            (Owner::Chance, NumberId::ZERO, mdp.choice(from.index(), strategy[from.index()]).map(divert))
        });
        let budget = &mut Budget { work: usize::MAX, deadline };
        let factors = Factors::new(&cut, numbers, &cut.any_strategy(), |_| RBig::ZERO, budget).ok()?;
        let reward = |state| Some(numbers.exact(self.choice_rewards(state).nth(strategy[state])?).clone());
        let (mut rewards, mut times) =
            ((0..mdp.states).map(reward).collect::<Option<Vec<_>>>()?, times.to_vec());
        [&mut rewards, &mut times]
            .into_iter()
            .try_for_each(|it| factors.total_earnings(it, deadline))
            .ok()?;
        let gain = &rewards[reference] / &times[reference];
        let bias = rewards.into_iter().zip(times).map(|(reward, time)| reward - &gain * time).collect();
        Some((gain, bias))
    }
}

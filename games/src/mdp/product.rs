//! The product of a model with a deterministic monitor, which remembers what a property needs of the run so far.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::draft::Draft;
use super::{Decision, Mdp, Memory, Rewards, Unsolved, Wanted};
use crate::interrupt::Deadline;
use crate::{Kind, NumberId};

/// The first states of a product, at which runs end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sink {
    Goal,
    Miss,
    /// The run does not count, since it breaks the condition of a conditional probability.
    Void,
}

const SINKS: u32 = 3;

/// Its memory is a number, which starts as 0.
pub(super) trait Monitor {
    /// Whether a run ends on arriving at `state` with this `memory`.
    fn sink(&mut self, state: usize, memory: u32) -> Result<Option<Sink>, Unsolved>;

    /// The memory after an edge of a state at which the run goes on. The edges of all its choices are counted from 0.
    fn after(&mut self, state: usize, memory: u32, edge: usize) -> Result<u32, Unsolved>;

    /// The memory, as a strategy shows it.
    fn describe(&self, state: usize, memory: u32) -> Memory;
}

/// A state has the choices of the model's, in the same order.
pub(super) struct Product {
    pub(super) mdp: Mdp,
    pub(super) rewards: Rewards,
    /// The state in which each of the wanted ones starts.
    pub(super) roots: Vec<u32>,
    /// The model's state and the memory, for each state after the sinks.
    pairs: IndexSet<(u32, u32), FxBuildHasher>,
}

impl Product {
    /// The part that the `wanted` states reach, unless that has more than `most_states`.
    pub(super) fn new(
        (model, rewards): (&Mdp, &Rewards),
        monitor: &mut impl Monitor,
        (wanted, most_states): (Wanted, usize),
        deadline: Deadline,
    ) -> Result<Self, Unsolved> {
        let (mut pairs, mut draft) = (IndexSet::default(), Draft::default());
        (0..SINKS).for_each(|_| draft.end_state(NumberId::ZERO));
        let roots = wanted.states(model.states).map(|state| enter(&mut pairs, monitor, state, 0));
        let roots = roots.collect::<Result<_, _>>()?;
        let mut done = 0;
        while let Some(&(state, memory)) = pairs.get_index(done) {
            deadline.check_at(done)?;
            if pairs.len() > most_states || draft.check_size(pairs.len()).is_err() {
                return Err(Unsolved::LargeProduct);
            }
            let (state, mut edge) = (state as usize, 0);
            for (draw, edges) in model.choices(state) {
                for (probability, next) in edges {
                    let memory = monitor.after(state, memory, edge)?;
                    draft.add_edge(probability, enter(&mut pairs, monitor, next, memory)?);
                    edge += 1;
                }
                draft.add_choice([], rewards.of_draw(draw));
            }
            draft.end_state(rewards.of_state(state));
            done += 1;
        }
        let (mdp, rewards) = draft.finish(model.numbers().clone());
        Ok(Self { mdp, rewards, roots, pairs })
    }

    /// Its states, but for the sinks.
    pub(super) fn inner_states(&self) -> Vec<u32> {
        (SINKS..self.mdp.states as u32).collect()
    }

    /// The model's state and the memory of a state that is no sink.
    pub(super) fn pair(&self, state: usize) -> (usize, u32) {
        let (own, memory) = self.pairs[state - SINKS as usize];
        (own as usize, memory)
    }

    /// The decisions of a strategy that takes the `choices` of each state, but stays in each of the end `components`.
    /// Where those overlap, the later one counts. States that it never reaches are left out.
    pub(super) fn decisions(
        &self,
        monitor: &impl Monitor,
        choices: &[Option<usize>],
        components: &[Vec<u32>],
    ) -> Vec<Decision> {
        let mut taken: Vec<Vec<_>> = choices.iter().map(|it| it.iter().copied().collect()).collect();
        for states in components {
            states.iter().for_each(|&state| taken[state as usize].clear());
            self.mdp.staying_choices(states).into_iter().for_each(|(state, it)| taken[state].push(it));
        }
        let mut reached: IndexSet<_> = self.roots.iter().map(|&it| it as usize).collect();
        let (mut decisions, mut done) = (Vec::new(), 0);
        while let Some(&own) = reached.get_index(done) {
            for &choice in &taken[own] {
                reached.extend(self.mdp.choice(own, choice).map(|(_, next)| next));
                let (state, memory) = self.pair(own);
                decisions.push(Decision { state, memory: monitor.describe(state, memory), choice });
            }
            done += 1;
        }
        decisions
    }
}

/// How runs end at a state, if just the sink `goal` and the states of the `components` are goals.
pub(super) fn ends(mdp: &Mdp, goal: Sink, components: &[Vec<u32>]) -> Vec<Option<Kind>> {
    let mut ends = vec![None; mdp.states];
    ends[..SINKS as usize].fill(Some(Kind::Miss));
    let goals = components.iter().flatten().map(|&state| state as usize).chain([goal as usize]);
    goals.for_each(|state| ends[state] = Some(Kind::Goal));
    ends
}

#[inline]
fn enter(
    pairs: &mut IndexSet<(u32, u32), FxBuildHasher>,
    monitor: &mut impl Monitor,
    state: usize,
    memory: u32,
) -> Result<u32, Unsolved> {
    Ok(match monitor.sink(state, memory)? {
        Some(sink) => sink as u32,
        None => SINKS + pairs.insert_full((state as u32, memory)).0 as u32,
    })
}

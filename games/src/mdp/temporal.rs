//! LTL, on the product of a model with a deterministic automaton.
//!
//! With probability 1, the states that a run visits infinitely often are an end component. So the greatest
//! probability of a formula is that of reaching an end component whose marks the automaton accepts. The least is 1
//! less the greatest for its negation, and is solved as the probability of avoiding those components.

use ltl::{Acceptance, Automaton, Edge, Formula, Marks};
use rustc_hash::FxHashMap;

use super::end_components::Finder;
use super::product::{Monitor, Product, Sink, ends};
use super::{Mdp, Memory, Rewards, Solver, Strategy, Unsolved, Values, Wanted, node, state_of};
use crate::graph::Marked;
use crate::interrupt::{Deadline, Expired, Grace};
use crate::{Direction, Kind, NodeId, NumberId, Objective, self_check};

/// A formula over the states of a run.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    /// The formula.
    pub formula: &'a Formula,
    /// For each atom, its truth in each state.
    pub atoms: &'a [Vec<bool>],
}

/// An automaton that reads the states of a model. The memory is its state before it has read the model's.
pub(super) struct Observer<'a> {
    pub(super) automaton: Automaton,
    atoms: &'a [Vec<bool>],
    /// For each state, a number that it shares with just those in which the same atoms hold.
    letters: Vec<u32>,
    /// By memory and letter: the edge, and the sink that it leads to.
    known: FxHashMap<(u32, u32), (Edge, Option<Sink>)>,
}

impl<'a> Observer<'a> {
    /// Runs end once the `condition` is settled as false, or both it and the formula are settled.
    pub(super) fn new(path: Path<'a>, condition: &Formula, states: usize) -> Result<Self, Unsolved> {
        let mut letters = vec![0; states];
        for truths in path.atoms {
            let (mut refined, mut count) = (vec![[None; 2]; states], 0..);
            for (letter, &truth) in letters.iter_mut().zip(truths) {
                let slot = &mut refined[*letter as usize][usize::from(truth)];
                *letter = *slot.get_or_insert_with(|| count.next().unwrap_or_default());
            }
        }
        let automaton = Automaton::new(&[path.formula, condition])?;
        Ok(Self { automaton, atoms: path.atoms, letters, known: FxHashMap::default() })
    }

    /// The edge of a state and a memory that the product has.
    fn edge(&self, (state, memory): (usize, u32)) -> &Edge {
        &self.known[&(memory, self.letters[state])].0
    }
}

impl Monitor for Observer<'_> {
    fn sink(&mut self, state: usize, memory: u32) -> Result<Option<Sink>, Unsolved> {
        let key = (memory, self.letters[state]);
        if let Some((_, sink)) = self.known.get(&key) {
            return Ok(*sink);
        }
        let edge = self.automaton.step(memory, &mut |atom| self.atoms[atom][state])?;
        let sink = match [0, 1].map(|formula| self.automaton.verdict(formula, edge.target)) {
            [_, Some(false)] => Some(Sink::Void),
            [Some(holds), Some(true)] => Some(if holds { Sink::Goal } else { Sink::Miss }),
            _ => None,
        };
        self.known.insert(key, (edge, sink));
        Ok(sink)
    }

    fn after(&mut self, state: usize, memory: u32, _: usize) -> Result<u32, Unsolved> {
        Ok(self.edge((state, memory)).target)
    }

    fn describe(&self, state: usize, memory: u32) -> Memory {
        Memory::Automaton([memory, self.edge((state, memory)).target])
    }
}

/// The search for accepting end components.
pub(super) struct Search<'a> {
    product: &'a Product,
    observer: &'a Observer<'a>,
    finder: Finder<'a>,
}

impl<'a> Search<'a> {
    pub(super) fn new(product: &'a Product, observer: &'a Observer, deadline: Deadline<'a>) -> Self {
        Self { product, observer, finder: Finder::new(&product.mdp, deadline) }
    }

    /// An accepting end component within each maximal one that has any. That is enough, since a strategy gets from
    /// anywhere in the maximal one to anywhere else.
    pub(super) fn accepting(&mut self, condition: &Acceptance) -> Result<Vec<Vec<u32>>, Expired> {
        let mut all = Vec::new();
        for states in self.finder.maximal(&self.product.inner_states(), |_, _| true)? {
            all.extend(self.accepting_within(&states, condition)?);
        }
        let is_accepting =
            |it: &Vec<u32>| self.product.mdp.is_end_component(it) && condition.accepts(&self.marks(it));
        if self_check::is_enabled() && !self.finder.picks_outcomes && !all.iter().all(is_accepting) {
            self_check::fail("a set of states is no accepting end component");
        }
        Ok(all)
    }

    fn own_marks(&self, state: u32) -> &Marks {
        &self.observer.edge(self.product.pair(state as usize)).marks
    }
}

impl Marked for Search<'_> {
    fn marks(&self, states: &[u32]) -> Marks {
        let mut all = Marks::new();
        states.iter().for_each(|&state| all.union_with(self.own_marks(state)));
        all
    }

    fn end_components(&mut self, states: &[u32], avoided: &Marks) -> Result<Vec<Vec<u32>>, Expired> {
        let rest =
            Vec::from_iter(states.iter().copied().filter(|&it| self.own_marks(it).is_disjoint(avoided)));
        self.finder.maximal(&rest, |_, _| true)
    }
}

impl Solver<'_> {
    /// The probability that a run satisfies the formula. Every state is explored.
    pub fn temporal(&mut self, path: Path, wanted: Wanted, strategy: Strategy) -> Result<Values, Unsolved> {
        let grace = Grace::new(self.interrupt);
        let (observer, mut product) = self.observe(path, &Rewards::default(), wanted, &grace)?;
        let (objective, sink, condition) = self.sought(&observer);
        let accepting = Search::new(&product, &observer, grace.for_passes()).accepting(&condition)?;
        let ends = ends(&product.mdp, sink, &accepting);
        let asked = (&product.rewards, Wanted::Some(&product.roots));
        let (values, choices) = self.on(&mut product.mdp).unbounded_and_maybe_strategy(
            objective,
            |it| ends[it],
            asked,
            strategy.is_some(),
        )?;
        strategy.into_iter().for_each(|it| it.extend(product.decisions(&observer, &choices, &accepting)));
        Ok(values)
    }

    /// The expected reward until a co-safe formula is settled as true. A run on which it never is earns infinity.
    pub fn reward_until(
        &mut self,
        path: Path,
        rewards: &Rewards,
        wanted: Wanted,
        strategy: Strategy,
    ) -> Result<Values, Unsolved> {
        let (observer, mut product) = self.observe(path, rewards, wanted, &Grace::new(self.interrupt))?;
        let (ends, objective) = (ends(&product.mdp, Sink::Goal, &[]), Objective::RewardToGoal);
        let asked = (&product.rewards, Wanted::Some(&product.roots));
        let (values, choices) = self.on(&mut product.mdp).unbounded_and_maybe_strategy(
            objective,
            |it| ends[it],
            asked,
            strategy.is_some(),
        )?;
        strategy.into_iter().for_each(|it| it.extend(product.decisions(&observer, &choices, &[])));
        Ok(values)
    }

    /// 1 if some path satisfies the formula, or for a minimiser if all do, and else 0. Probabilities play no part.
    pub fn quantified(&mut self, path: Path, wanted: Wanted) -> Result<Values, Unsolved> {
        let grace = Grace::new(self.interrupt);
        let (observer, product) = self.observe(path, &Rewards::default(), wanted, &grace)?;
        let (objective, sink, condition) = self.sought(&observer);
        let mut search = Search::new(&product, &observer, grace.for_passes());
        search.finder.picks_outcomes = true;
        let ends = ends(&product.mdp, sink, &search.accepting(&condition)?);
        let reaches = product.mdp.may_reach(|state| ends[state] == Some(Kind::Goal), grace.for_passes())?;
        let value = |&root: &u32| match reaches[root as usize] == (objective == Objective::Reach) {
            true => NumberId::ONE,
            false => NumberId::ZERO,
        };
        Ok(Values::of(product.roots.iter().map(value), self.mdp.numbers(), self.accuracy))
    }

    fn observe<'b>(
        &self,
        path: Path<'b>,
        rewards: &Rewards,
        wanted: Wanted,
        grace: &Grace,
    ) -> Result<(Observer<'b>, Product), Unsolved> {
        let mut observer = Observer::new(path, &Formula::Constant(true), self.mdp.states)?;
        let product =
            Product::new((self.mdp, rewards), &mut observer, (wanted, usize::MAX), grace.for_passes())?;
        Ok((observer, product))
    }

    /// The objective, with the sink and the condition of the runs that the adversary seeks.
    pub(super) fn sought(&self, observer: &Observer) -> (Objective, Sink, Acceptance) {
        let holds = observer.automaton.acceptance(0);
        match self.direction {
            Direction::Maximise => (Objective::Reach, Sink::Goal, holds.clone()),
            Direction::Minimise => (Objective::Avoid, Sink::Miss, holds.negated()),
        }
    }
}

impl Mdp {
    /// For each state, whether some path leads from it to a `target`.
    pub(super) fn may_reach(
        &self,
        target: impl Fn(usize) -> bool,
        deadline: Deadline,
    ) -> Result<Vec<bool>, Expired> {
        let mut reaches = vec![false; self.game.nodes().len() - node(0).index()];
        for component in self.sccs(Wanted::All, |_| true, deadline)?.components() {
            let members = component.nodes.iter().map(|&raw| NodeId::from_raw(raw));
            let any = members.clone().any(|own| {
                (state_of(own) < self.states && target(state_of(own)))
                    || self.game.successors(own).iter().any(|&next| reaches[state_of(next)])
            });
            members.for_each(|own| reaches[state_of(own)] = any);
        }
        reaches.truncate(self.states);
        Ok(reaches)
    }
}

//! End components, as sets of states: a strategy can keep a run in one for ever, and visit all of it again and again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Mdp, Unsolved, node, state_of};
use crate::graph::{Extractor, Owner, end_components};
use crate::interrupt::{Deadline, Expired};
use crate::{Direction, Kind, NodeId, NumberId};

/// Finds end components among some states, in a time that depends only on those.
pub(super) struct Finder<'a> {
    mdp: &'a Mdp,
    extractor: Extractor,
    pub(super) deadline: Deadline<'a>,
    /// Whether the strategy picks the outcomes of chance too. An end component is then any strongly connected set.
    pub(super) picks_outcomes: bool,
}

impl<'a> Finder<'a> {
    pub(super) fn new(mdp: &'a Mdp, deadline: Deadline<'a>) -> Self {
        Self { mdp, extractor: Extractor::new(mdp.game.nodes().len()), deadline, picks_outcomes: false }
    }

    /// The maximal ones within `states`, of the choices that `allows` accepts, given the state and their index.
    pub(super) fn maximal(
        &mut self,
        states: &[u32],
        allows: impl Fn(usize, usize) -> bool,
    ) -> Result<Vec<Vec<u32>>, Expired> {
        let (mdp, game, picks_outcomes) = (self.mdp, &self.mdp.game, self.picks_outcomes);
        let edges = |from: NodeId| {
            let (state, is_chance, allows) = (state_of(from), game.kind(from) == Kind::Chance, &allows);
            let is_allowed =
                move |index| state >= mdp.states || allows(state, if is_chance { 0 } else { index });
            game.edges(from).enumerate().filter(move |it| is_allowed(it.0)).map(|it| it.1)
        };
        let mut members = Vec::new();
        for own in states.iter().map(|&it| node(it as usize)).filter(|&it| edges(it).next().is_some()) {
            members.push(own.raw());
            members
                .extend(edges(own).map(|it| it.1).filter(|&it| state_of(it) >= mdp.states).map(NodeId::raw));
        }
        let component = self.extractor.extract(&members, |from| {
            let is_chance = game.kind(from) == Kind::Chance && !picks_outcomes;
            (
                if is_chance { Owner::Chance } else { Owner::Player(Direction::Maximise) },
                NumberId::ZERO,
                edges(from),
            )
        });
        let (count, blocks) = end_components(&component, self.deadline)?;
        let mut all = vec![Vec::new(); count as usize];
        for (member, block) in members.into_iter().zip(blocks).filter(|it| it.1 < count) {
            all[block as usize].extend(mdp.states_among(&[member]));
        }
        Ok(all)
    }

    /// Refuses a Markov automaton that can stay among the instantaneous ones of these `states` for ever.
    pub(super) fn refuse_zeno(&mut self, states: &[u32], exit_rates: &[NumberId]) -> Result<(), Unsolved> {
        let zeno = self.maximal(states, |state, _| exit_rates[state] == NumberId::ZERO)?;
        zeno.into_iter().flatten().min().map_or(Ok(()), |state| Err(Unsolved::Zeno(state as usize)))
    }
}

impl Mdp {
    /// Each of the `states` with the index of each of its choices that surely stays among them.
    pub(super) fn staying_choices(&self, states: &[u32]) -> Vec<(usize, usize)> {
        let members: FxHashSet<_> = states.iter().map(|&it| it as usize).collect();
        let mut all = Vec::new();
        for state in states.iter().map(|&it| it as usize) {
            for (index, (_, mut edges)) in self.choices(state).enumerate() {
                all.extend(edges.all(|(_, next)| members.contains(&next)).then_some((state, index)));
            }
        }
        all
    }

    /// The edges of one choice.
    pub(super) fn choice(&self, state: usize, index: usize) -> impl Iterator<Item = (NumberId, usize)> {
        self.choices(state).nth(index).expect("the state has that choice").1
    }

    /// Whether `states` is an end component, by its definition. It serves the self-check.
    pub(super) fn is_end_component(&self, states: &[u32]) -> bool {
        let staying = self.staying_choices(states);
        let edges =
            staying.iter().flat_map(|&(state, it)| self.choice(state, it).map(move |it| [state, it.1]));
        let edges: Vec<_> = edges.collect();
        let spans = |from: usize| {
            let mut neighbours = FxHashMap::<_, Vec<_>>::default();
            edges.iter().for_each(|edge| neighbours.entry(edge[from]).or_default().push(edge[1 - from]));
            let (mut seen, mut pending) = (FxHashSet::default(), vec![states[0] as usize]);
            while let Some(state) = pending.pop() {
                pending.extend(neighbours.get(&state).into_iter().flatten().filter(|&&it| seen.insert(it)));
            }
            seen.len() == states.len()
        };
        spans(0) && spans(1)
    }
}

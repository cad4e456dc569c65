//! A program as an automaton: Thompson's construction, and then the subset construction.
//!
//! A test is about the state that the run is in, so tests are made just before the next action, or at the end. The
//! deterministic automaton therefore reads an action together with the outcomes of the tests that may precede it.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use crate::calculus::network::Budget;
use crate::prism::Property;
use crate::prism::ast::{Name, Term};
use crate::{Diagnostic, Place};

/// A nondeterministic automaton.
#[derive(Debug)]
pub(super) struct Program {
    pub(super) place: Place,
    /// By their texts.
    pub(super) tests: IndexMap<String, Term>,
    /// For each state.
    edges: Vec<Vec<(Edge, usize)>>,
}

#[derive(Debug)]
pub(super) enum Edge {
    Empty,
    Test(usize),
    Action(Name),
    Any,
}

/// The states at which a part of a program starts and ends.
pub(super) type Fragment = [usize; 2];

const WHOLE: Fragment = [0, 1];

/// A deterministic automaton, which starts in the first state.
pub(super) struct Automaton {
    /// For each state, cases of which exactly one applies.
    pub(super) states: Vec<Vec<Case>>,
    /// The state from which it never accepts, if it gets there.
    pub(super) dead: Option<usize>,
}

pub(super) struct Case {
    /// Tests, with their outcomes.
    pub(super) outcomes: Vec<(usize, bool)>,
    pub(super) accepts: bool,
    /// For each letter.
    pub(super) successors: Vec<usize>,
}

impl Program {
    pub(super) fn new(place: Place) -> Self {
        Self { place, tests: IndexMap::new(), edges: vec![Vec::new(), Vec::new()] }
    }

    fn fragment(&mut self) -> Fragment {
        self.edges.extend([Vec::new(), Vec::new()]);
        [self.edges.len() - 2, self.edges.len() - 1]
    }

    fn link(&mut self, from: usize, to: usize) {
        self.edges[from].push((Edge::Empty, to));
    }

    fn embed(&mut self, [first, last]: Fragment, [start, end]: Fragment) {
        self.link(start, first);
        self.link(last, end);
    }

    pub(super) fn edge(&mut self, edge: Edge) -> Fragment {
        let [start, end] = self.fragment();
        self.edges[start].push((edge, end));
        [start, end]
    }

    pub(super) fn sequence(&mut self, first: Fragment, second: Fragment) -> Fragment {
        self.link(first[1], second[0]);
        [first[0], second[1]]
    }

    pub(super) fn choice(&mut self, all: &[Fragment]) -> Fragment {
        let whole = self.fragment();
        all.iter().for_each(|&part| self.embed(part, whole));
        whole
    }

    pub(super) fn repetition(&mut self, body: Fragment) -> Fragment {
        let [start, end] = self.edge(Edge::Empty);
        self.embed(body, [start, start]);
        [start, end]
    }

    pub(super) fn finish(&mut self, whole: Fragment) {
        self.embed(whole, WHOLE);
    }

    pub(super) fn is_part_of(&self, Property { place, .. }: &Property) -> bool {
        place.source == self.place.source && place.span().contains(&self.place.span().start)
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = &Name> {
        self.edges
            .iter()
            .flatten()
            .filter_map(|it| if let Edge::Action(name) = &it.0 { Some(name) } else { None })
    }

    /// The deterministic automaton that reads these actions.
    pub(super) fn determinise(
        &self,
        letters: &IndexSet<&str>,
        budget: &mut Budget,
    ) -> Result<Automaton, Diagnostic> {
        let mut subsets = IndexSet::from([self.closure(vec![WHOLE[0]], &[], budget)?]);
        let mut states = Vec::new();
        while let Some(subset) = subsets.get_index(states.len()).cloned() {
            let (mut cases, mut open) = (Vec::new(), vec![Vec::new()]);
            while let Some(outcomes) = open.pop() {
                let reached = self.closure(subset.clone(), &outcomes, budget)?;
                let edges = || reached.iter().flat_map(|&state| &self.edges[state]);
                let undecided = edges().find_map(|(edge, _)| match edge {
                    Edge::Test(test) if outcomes.iter().all(|it| it.0 != *test) => Some(*test),
                    _ => None,
                });
                if let Some(test) = undecided {
                    open.extend([false, true].map(|outcome| [&outcomes[..], &[(test, outcome)]].concat()));
                    continue;
                }
                let mut successors = Vec::new();
                for &letter in letters {
                    budget.spend(reached.len(), self.place)?;
                    let next =
                        edges().filter(|(edge, _)| edge.reads(letter)).map(|&(_, next)| next).collect();
                    successors.push(subsets.insert_full(self.closure(next, &[], budget)?).0);
                }
                cases.push(Case { outcomes, accepts: reached.contains(&WHOLE[1]), successors });
            }
            states.push(cases);
        }
        Ok(Automaton { states, dead: subsets.get_index_of(&Vec::new()) })
    }

    /// The epsilon closure of the `open` states, given these outcomes of the tests. States that have only epsilon edges
    /// are left out, so that more subsets are equal.
    fn closure(
        &self,
        mut open: Vec<usize>,
        outcomes: &[(usize, bool)],
        budget: &mut Budget,
    ) -> Result<Vec<usize>, Diagnostic> {
        let passes = |edge: &Edge| match edge {
            Edge::Test(test) => outcomes.contains(&(*test, true)),
            _ => matches!(edge, Edge::Empty),
        };
        let mut reached = BTreeSet::new();
        while let Some(state) = open.pop() {
            if reached.insert(state) {
                open.extend(self.edges[state].iter().filter(|it| passes(&it.0)).map(|it| it.1));
            }
        }
        budget.spend(1 + reached.len() + outcomes.len(), self.place)?;
        let matters = |&state: &usize| state == WHOLE[1] || self.edges[state].iter().any(|it| !passes(&it.0));
        Ok(reached.into_iter().filter(matters).collect())
    }
}

impl Edge {
    fn reads(&self, letter: &str) -> bool {
        matches!(self, Self::Any) || matches!(self, Self::Action(name) if name.text == letter)
    }
}

//! The product of one deterministic co-Büchi automaton for each component.
//!
//! A component has no `U` under a `W`. So a word satisfies it if and only if, after some prefix, the rest satisfies
//! the safe part of what progression has left. The automaton follows such a part as its *attempt*. When that fails, it
//! gives its mark, and starts another (the breakpoint construction of Miyano and Hayashi). Once the safe part holds it
//! goes on holding, so no success is missed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::normalise::Normaliser;
use crate::progression::{Dnf, Reader};
use crate::terms::{Node, Term, Terms, Until};
use crate::{Acceptance, Formula, Marks, TooLarge};

/// The most edges of one state that are listed.
const MOST_EDGES: usize = 1 << 16;

/// A state of an [`Automaton`]. They are numbered from 0, as they are found.
pub type State = u32;

/// A conjunction of atoms, each with the value that it must have.
pub type Label = Vec<(usize, bool)>;

/// Where a letter leads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    /// The next state.
    pub target: State,
    /// What the [`Acceptance`] counts.
    pub marks: Marks,
}

/// A deterministic and complete automaton, with marks on its edges. It has an acceptance condition for each of the
/// formulas that it was made for.
pub struct Automaton {
    terms: Terms,
    restarts: Vec<Restart>,
    conditions: Vec<Acceptance>,
    locals: IndexSet<Local, FxBuildHasher>,
    /// For each component, an index into `locals`.
    states: IndexSet<Vec<u32>, FxBuildHasher>,
}

/// The state of one component's automaton.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Local {
    rest: Dnf,
    attempt: Dnf,
}

/// The indices of the local states in which a component is false, and true.
const DECIDED: [u32; 2] = [0, 1];

/// How a component starts an attempt.
#[derive(Clone, Copy)]
enum Restart {
    WithSafePart,
    /// It has no `W`, so it holds only once nothing is left of it.
    Never,
    /// It is `F G a`, and no letter changes that. Each attempt is the `G a` with which it started.
    AsAtFirst,
}

impl Local {
    fn decided(truth: bool) -> Self {
        Self { rest: Dnf::constant(truth), attempt: Dnf::constant(truth) }
    }

    fn starting(rest: Dnf, restart: Restart, terms: &Terms) -> Self {
        match (rest.truth(), restart) {
            (Some(truth), _) => Self::decided(truth),
            (_, Restart::WithSafePart) => Self { attempt: rest.safe_part(terms), rest },
            (_, Restart::Never) => Self { attempt: Dnf::constant(false), rest },
            (_, Restart::AsAtFirst) => Self { attempt: rest.clone(), rest },
        }
    }

    /// The next state, and whether the attempt has failed.
    fn after(&self, restart: Restart, reader: &mut Reader) -> Result<(Self, bool), TooLarge> {
        let rest =
            if let Restart::AsAtFirst = restart { self.rest.clone() } else { reader.after(&self.rest)? };
        let attempt = reader.after(&self.attempt)?;
        Ok(match (rest.truth(), attempt.truth()) {
            (Some(truth), _) => (Self::decided(truth), !truth),
            (_, Some(false)) => (Self::starting(rest, restart, reader.terms()), true),
            _ => (Self { rest, attempt }, false),
        })
    }
}

impl Automaton {
    /// The state before any letter.
    pub const START: State = 0;

    /// The automaton for these `formulas`.
    pub fn new(formulas: &[&Formula]) -> Result<Self, TooLarge> {
        let mut terms = Terms::new();
        let wholes: Vec<_> = formulas.iter().map(|it| terms.of(it)).collect();
        let mut normaliser = Normaliser::new(&mut terms);
        let conditions = wholes.into_iter().map(|it| normaliser.condition(it)).collect::<Result<_, _>>()?;
        let components = normaliser.components;
        let locals = [false, true].map(Local::decided).into_iter().collect();
        let mut automaton =
            Self { terms, restarts: Vec::new(), conditions, locals, states: IndexSet::default() };
        let start = components.into_iter().map(|it| automaton.add_component(it)).collect::<Result<_, _>>()?;
        automaton.intern(start);
        Ok(automaton)
    }

    /// Gives the index of its first local state.
    fn add_component(&mut self, component: Term) -> Result<u32, TooLarge> {
        let (restart, term) = match *self.terms.node(component) {
            Node::Persists(inner) => (Restart::AsAtFirst, self.terms.until(Until::always(inner))),
            _ if self.terms.shape(component).has_weak => (Restart::WithSafePart, component),
            _ => (Restart::Never, component),
        };
        self.restarts.push(restart);
        let first = Local::starting(Dnf::of(&self.terms, term)?, restart, &self.terms);
        Ok(self.locals.insert_full(first).0 as u32)
    }

    /// The condition under which a word satisfies the formula with this index.
    pub fn acceptance(&self, formula: usize) -> &Acceptance {
        &self.conditions[formula]
    }

    /// Whether the formula with this index holds, if the letters that led to `state` have settled that.
    pub fn verdict(&self, formula: usize, state: State) -> Option<bool> {
        match remainder(&self.conditions[formula], &self.states[state as usize]) {
            Acceptance::Constant(truth) => Some(truth),
            _ => None,
        }
    }

    /// The edge from `state` for one letter. Only the atoms that matter there are asked for.
    pub fn step(&mut self, state: State, letter: &mut dyn FnMut(usize) -> bool) -> Result<Edge, TooLarge> {
        let mut reader = Reader::new(&mut self.terms, letter);
        let (mut next, mut marks) = (Vec::new(), Marks::with_capacity(self.restarts.len()));
        for (&local, &restart) in self.states[state as usize].iter().zip(&self.restarts) {
            let (local, has_failed) = self.locals[local as usize].after(restart, &mut reader)?;
            marks.set(next.len(), has_failed);
            next.push(self.locals.insert_full(local).0 as u32);
        }
        Ok(Edge { target: self.intern(next), marks })
    }

    /// All edges from `state`. Each letter satisfies exactly one of the labels. They are the leaves of a decision
    /// tree, in order.
    pub fn edges(&mut self, state: State) -> Result<Vec<(Label, Edge)>, TooLarge> {
        let (mut edges, mut label) = (Vec::new(), Label::new());
        while edges.len() < MOST_EDGES {
            let edge = self.step(state, &mut |atom| {
                label.iter().find(|it| it.0 == atom).map(|it| it.1).unwrap_or_else(|| {
                    label.push((atom, false));
                    false
                })
            })?;
            edges.push((label.clone(), edge));
            let Some(last) = label.iter().rposition(|it| !it.1) else { return Ok(edges) };
            label.truncate(last + 1);
            label[last].1 = true;
        }
        Err(TooLarge)
    }

    /// A component on which no condition depends any longer is stopped, so that it does not multiply the states.
    fn intern(&mut self, mut locals: Vec<u32>) -> State {
        let mut matters: Vec<_> = locals.iter().map(|it| DECIDED.contains(it)).collect();
        for condition in &self.conditions {
            for leaf in remainder(condition, &locals).leaves() {
                if let Acceptance::Inf(mark) | Acceptance::Fin(mark) = leaf {
                    matters[*mark] = true;
                }
            }
        }
        locals.iter_mut().zip(matters).filter(|it| !it.1).for_each(|(local, _)| *local = DECIDED[0]);
        self.states.insert_full(locals).0 as State
    }
}

/// What is left of a condition. A component that is false gives its mark for ever, and one that is true never does.
fn remainder(condition: &Acceptance, locals: &[u32]) -> Acceptance {
    condition.assuming(&|mark| DECIDED.contains(&locals[mark]).then_some(locals[mark] == DECIDED[0]))
}

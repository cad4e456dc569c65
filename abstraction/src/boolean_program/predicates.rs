//! The terms that each symbolic state observes. They are local: a symbolic state has just those that were needed in it.

use index_vec::define_index_type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::global_predicates::GlobalPredicates;
use crate::interner::Interner;
use crate::state::{BlockGraph, Move, SymbolicId};
use crate::term::{Substitution, Term, TermId, Terms};
use crate::tuning::MOST_SUBTERMS;

define_index_type! {
    /// A list of observed terms. Many symbolic states share one.
    pub(crate) struct ListId = u32;
}

impl ListId {
    pub(crate) const EMPTY: Self = Self::from_raw_unchecked(0);
}

pub(crate) struct Predicates {
    pub(crate) lists: Interner<ListId, TermId>,
    /// Each symbolic state's list: the term on which it branches, if any, and then the terms that refinement has added.
    current: FxHashMap<SymbolicId, ListId>,
    learned: FxHashMap<SymbolicId, Vec<TermId>>,
    pub(crate) global: GlobalPredicates,
    distinct: FxHashSet<TermId>,
    most_learned: usize,
}

impl Default for Predicates {
    fn default() -> Self {
        let (current, learned, global, distinct) = Default::default();
        Self { lists: Interner::with_empty(), current, learned, global, distinct, most_learned: 0 }
    }
}

impl Predicates {
    pub(crate) fn distinct(&self) -> usize {
        self.distinct.len()
    }

    /// Whether some symbolic state observes `term`.
    pub(crate) fn has(&self, term: TermId) -> bool {
        self.distinct.contains(&term)
    }

    /// The most terms that one symbolic state has learned.
    pub(crate) fn most_learned(&self) -> usize {
        self.most_learned
    }

    pub(crate) fn list(&mut self, graph: &mut BlockGraph, symbolic: SymbolicId) -> ListId {
        if let Some(&list) = self.current.get(&symbolic) {
            return list;
        }
        for instance in self.global.instances(&mut graph.machine, symbolic) {
            let instance = normal_form(&mut graph.machine.interpreter.terms, instance);
            self.learn(&graph.machine.interpreter.terms, symbolic, instance);
        }
        let question = graph.question(symbolic);
        let normal_form = question.map(|term| normal_form(&mut graph.machine.interpreter.terms, term));
        self.distinct.extend(normal_form);
        let learned = self.learned(symbolic).iter().copied().filter(|&term| Some(term) != normal_form);
        let terms: Vec<TermId> = question.into_iter().chain(learned).collect();
        *self.current.entry(symbolic).or_insert(self.lists.intern(&terms))
    }

    /// Makes the target of a move, if it is new to this game, observe what the source does of the symbols that it copies.
    pub(crate) fn inherit(&mut self, graph: &mut BlockGraph, step: Move) {
        let Some(source) = step.source.filter(|_| !self.current.contains_key(&step.target)) else { return };
        let definitions = graph.machine.update(step.update).definitions.clone();
        let terms = &mut graph.machine.interpreter.terms;
        let mut copies: Substitution =
            terms.defining(&definitions).into_iter().map(|(new, old)| (old, new)).collect();
        copies.retain(|&old, _| terms.old_index(old).is_some());
        for term in self.of_built(source.symbolic).to_vec() {
            if terms.symbols(&[term]).iter().all(|symbol| copies.contains_key(symbol)) {
                let term = terms.substitute(term, &mut copies);
                let term = normal_form(terms, term);
                self.learn(terms, step.target, term);
            }
        }
    }

    /// The list of a symbolic state that is in the current game, or of the program's start.
    pub(crate) fn built_list(&self, symbolic: Option<SymbolicId>) -> ListId {
        symbolic.and_then(|symbolic| self.current.get(&symbolic).copied()).unwrap_or(ListId::EMPTY)
    }

    pub(crate) fn of_built(&self, symbolic: SymbolicId) -> &[TermId] {
        self.lists.get(self.built_list(Some(symbolic)))
    }

    pub(crate) fn learned(&self, symbolic: SymbolicId) -> &[TermId] {
        self.learned.get(&symbolic).map_or(&[], Vec::as_slice)
    }

    /// Makes `symbolic` observe `term`, which is in [`normal_form`], from the next game on. Returns whether it is new
    /// there.
    pub(crate) fn learn(&mut self, terms: &Terms, symbolic: SymbolicId, term: TermId) -> bool {
        let fits = || terms.width(term) <= 64 && terms.subterms(&[term], |_| true).len() <= MOST_SUBTERMS;
        if !terms.facts(term).has_old
            || self.learned(symbolic).contains(&term)
            || !(self.distinct.contains(&term) || fits())
        {
            return false;
        }
        self.distinct.insert(term);
        self.learned.entry(symbolic).or_default().push(term);
        self.most_learned = self.most_learned.max(self.learned(symbolic).len());
        true
    }

    /// Makes the new predicates take effect. That invalidates the valuations of the current game's states.
    pub(crate) fn commit(&mut self) {
        self.current.clear();
    }
}

/// The simplest term whose value tells as much as that of `term`.
pub(crate) fn normal_form(terms: &mut Terms, term: TermId) -> TermId {
    let simpler = match terms.get(term) {
        Term::Sum(1.., _) => terms.split_constant(term).0,
        Term::Concat(parts) => {
            let (low, rest) = (parts[0], parts[1..].to_vec());
            let sign = terms.extract(low, terms.width(low) - 1, 1);
            let extends =
                |&part: &TermId| terms.as_constant(part).is_some() || *terms.get(part) == Term::Repeat(sign);
            if rest.iter().all(extends) { low } else { term }
        }
        _ => terms.strip_not(term).0,
    };
    if simpler == term { term } else { normal_form(terms, simpler) }
}

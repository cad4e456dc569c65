//! Precondition propagation: a round's new predicates, and their weakest preconditions further back.

use std::collections::VecDeque;

use games::Interrupt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::heuristics::{Hop, NewPredicates};
use crate::boolean_program::{BooleanProgram, normal_form};
use crate::effort::Work;
use crate::state::{Arrival, BlockGraph};
use crate::state::{SymbolicId, UpdateId};
use crate::term::{Substitution, Term, TermId, Terms};
use crate::tuning::LEAST_QUOTA;

/// For each update, the weakest preconditions worked out so far.
pub(super) type Preconditions = FxHashMap<UpdateId, Substitution>;

pub(super) struct Propagation<'l, 'a> {
    pub(super) graph: &'l mut BlockGraph<'a>,
    pub(super) boolean: &'l mut BooleanProgram,
    preconditions: &'l mut Preconditions,
    prefers_values: bool,
    interrupt: &'l Interrupt,
    /// How many more terms each symbolic state may gain.
    quotas: FxHashMap<SymbolicId, usize>,
    /// Terms that have yet to spread from their symbolic states, each with the edges that it has been carried over.
    open: VecDeque<(SymbolicId, TermId, u32)>,
    /// The edges of the paths to the pivots.
    pub(super) paths: FxHashSet<(SymbolicId, SymbolicId)>,
    pub(super) learned: bool,
}

impl<'l, 'a> Propagation<'l, 'a> {
    pub(super) fn new(
        graph: &'l mut BlockGraph<'a>,
        boolean: &'l mut BooleanProgram,
        preconditions: &'l mut Preconditions,
        prefers_values: bool,
        interrupt: &'l Interrupt,
    ) -> Self {
        let (quotas, open, paths) = Default::default();
        Self { graph, boolean, preconditions, prefers_values, interrupt, quotas, open, paths, learned: false }
    }

    pub(super) fn terms(&mut self) -> &mut Terms {
        &mut self.graph.machine.interpreter.terms
    }

    /// Returns whether the current game's states of `symbolic`, which know `known`, lack `term`.
    pub(super) fn learn_at_pivot(&mut self, symbolic: SymbolicId, known: &[TermId], term: TermId) -> bool {
        let term = normal_form(self.terms(), term);
        if known.iter().any(|&other| normal_form(self.terms(), other) == term) {
            return false;
        }
        self.quota(symbolic);
        self.learn(symbolic, term, 0);
        if self.prefers_values
            && let Some(base) =
                self.boolean.provers.intervals.base(&mut self.graph.machine.interpreter.terms, term)
        {
            let base = normal_form(self.terms(), base);
            self.learn(symbolic, base, 0);
        }
        self.boolean.predicates.learned(symbolic).contains(&term)
    }

    fn quota(&mut self, symbolic: SymbolicId) -> &mut usize {
        self.quotas
            .entry(symbolic)
            .or_insert_with(|| self.boolean.predicates.learned(symbolic).len().max(LEAST_QUOTA))
    }

    fn learn(&mut self, symbolic: SymbolicId, term: TermId, depth: u32) -> bool {
        if self.is_constant(term) {
            return false;
        }
        let observed = &mut self.boolean.predicates;
        self.boolean.provers.effort += Work::Predicate(observed.learned(symbolic).len()).effort();
        let new = observed.learn(&self.graph.machine.interpreter.terms, symbolic, term);
        if new {
            let machine = &self.graph.machine;
            log::trace!("{} observes {}", machine.describe(symbolic), machine.interpreter.terms.show(term));
            self.open.push_back((symbolic, term, depth));
            self.learned = true;
        }
        new
    }

    /// Whether cut points show `term` to have one value. That a checksum verifies is such a term where the
    /// checksum is computed, and would be costly to carry further.
    fn is_constant(&mut self, term: TermId) -> bool {
        let BooleanProgram { predicates: observed, provers, .. } = &mut *self.boolean;
        let terms = &mut self.graph.machine.interpreter.terms;
        !observed.has(term)
            && terms.width(term) == 1
            && provers
                .models_with_cuts(terms, &[], &[term], self.interrupt)
                .is_some_and(|models| models.len() == 1)
    }

    fn precondition(&mut self, term: TermId, update: UpdateId) -> TermId {
        let machine = &mut self.graph.machine;
        let substitution = self.preconditions.entry(update).or_insert_with(|| machine.precondition(update));
        machine.interpreter.terms.substitute(term, substitution)
    }

    /// Bounds the index or size on which each of these states branches, which had too many values: first where its
    /// symbols are chosen, and then under the branches on the way.
    pub(super) fn bound_operands(&mut self, symbolics: impl Iterator<Item = SymbolicId>) {
        let questions: VecDeque<_> =
            symbolics.filter_map(|symbolic| Some((symbolic, self.graph.question(symbolic)?))).collect();
        let before = std::mem::take(&mut self.learned);
        self.open.extend(questions.iter().map(|&(symbolic, question)| (symbolic, question, 0)));
        self.carry_back(&|_| true);
        if !self.learned {
            self.carry_back_guarded(questions);
        }
        self.learned |= before;
    }

    /// Carries the condition on which each of these states branches back for as long as its symbols keep their values.
    /// Unlike further preconditions, that unrolls no loop.
    pub(super) fn hoist_conditions(&mut self, symbolics: impl Iterator<Item = SymbolicId>) {
        let mut open = VecDeque::from_iter(symbolics.filter_map(|it| Some((it, self.graph.question(it)?))));
        open.retain(|it| self.terms().width(it.1) == 1);
        while let Some((symbolic, term)) = open.pop_front().filter(|_| !self.interrupt.is_raised()) {
            for Arrival { source, update, .. } in self.graph.arrivals(symbolic).to_vec() {
                let machine = &self.graph.machine;
                let (terms, definitions) = (&machine.interpreter.terms, &machine.update(update).definitions);
                let is_copy = |symbol| {
                    terms.old_index(symbol).and_then(|it| terms.old_index(definitions[it])).is_some()
                };
                if terms.symbols(&[term]).into_iter().all(is_copy) {
                    let precondition = self.precondition(term, update);
                    let precondition = normal_form(self.terms(), precondition);
                    open.extend(self.learn(source, precondition, 0).then_some((source, precondition)));
                }
            }
        }
        self.open.clear();
    }

    /// As [`Self::carry_back`], but past a branch on its symbols a term is 0 unless the branch is taken.
    pub(super) fn carry_back_guarded(&mut self, mut open: VecDeque<(SymbolicId, TermId)>) {
        let unspread = self.open.len();
        let mut seen = FxHashSet::default();
        while let Some((symbolic, term)) = open.pop_front().filter(|_| !self.interrupt.is_raised()) {
            for arrival in self.graph.arrivals(symbolic).to_vec() {
                let precondition = self.precondition(term, arrival.update);
                let question = self.graph.question(arrival.source);
                let guarded = guard(self.terms(), precondition, question.zip(arrival.answer));
                let facts = *self.terms().facts(guarded);
                if facts.has_old
                    && !facts.has_fresh
                    && *self.quota(arrival.source) > 0
                    && seen.insert((arrival.source, guarded))
                {
                    *self.quota(arrival.source) -= 1;
                    self.learn(arrival.source, guarded, 0);
                    open.push_back((arrival.source, guarded));
                }
            }
        }
        self.open.truncate(unspread);
    }
}

impl NewPredicates for Propagation<'_, '_> {
    fn carry_back(&mut self, follow: &dyn Fn(Hop) -> bool) {
        while let Some((symbolic, term, depth)) =
            self.open.pop_front().filter(|_| !self.interrupt.is_raised())
        {
            for index in 0..self.graph.arrivals(symbolic).len() {
                let Arrival { source, update, .. } = self.graph.arrivals(symbolic)[index];
                if *self.quota(source) == 0
                    || !follow(Hop { on_path: self.paths.contains(&(source, symbolic)), depth })
                {
                    continue;
                }
                let precondition = self.precondition(term, update);
                for condition in old_conditions(self.terms(), precondition) {
                    let condition = normal_form(self.terms(), condition);
                    if *self.quota(source) > 0 && self.learn(source, condition, depth + 1) {
                        *self.quota(source) -= 1;
                    }
                }
            }
        }
    }

    fn share(&mut self) {
        for (symbolic, term, _) in self.open.drain(..) {
            self.boolean.predicates.global.share(&mut self.graph.machine, symbolic, term);
        }
    }
}

/// `term` guarded by the branch, so 0 where that is not taken. It is just `term` if the two share no symbol.
fn guard(terms: &mut Terms, term: TermId, branch: Option<(TermId, u64)>) -> TermId {
    let term = normal_form(terms, term);
    let symbols = terms.symbols(&[term]);
    let related = |&(question, _): &(TermId, u64)| {
        terms.symbols(&[question]).iter().any(|symbol| symbols.contains(symbol))
    };
    let Some((question, answer)) = branch.filter(related) else { return term };
    let (answer, zero) =
        (terms.constant(answer.into(), terms.width(question)), terms.constant(0, terms.width(term)));
    let taken = terms.equal(question, answer);
    terms.ite(taken, term, zero)
}

/// What the source of an edge can know of `term`: all of it, or else the conditions in it that have no
/// fresh symbol.
pub(super) fn old_conditions(terms: &Terms, term: TermId) -> Vec<TermId> {
    if !terms.facts(term).has_fresh {
        return vec![term];
    }
    let mut found = terms.subterms(&[term], |id| terms.facts(id).has_fresh);
    found.retain(|&id| {
        terms.width(id) == 1 && !terms.facts(id).has_fresh && !matches!(terms.get(id), Term::Const(_))
    });
    found
}

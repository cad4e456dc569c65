//! What one round learns: new terms at pivots, and their weakest preconditions further back.

use std::collections::VecDeque;

use games::Interrupt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::menus::Predicates;
use super::observed::essence;
use super::refine::Leaning;
use crate::explorer::Effort;
use crate::heuristics::{Hop, NewPredicates};
use crate::machine::{ShapeId, UpdateId};
use crate::term::{Substitution, Term, TermId, Terms};
use crate::unfolding::{Arrival, Unfolding};

/// In one round a shape learns as many terms as it has, or this many. Around a loop, the depth so doubles.
const LEAST_QUOTA: usize = 8;

/// For each update, the weakest preconditions worked out so far.
pub(super) type Preconditions = FxHashMap<UpdateId, Substitution>;

pub(super) struct Lesson<'l, 'a> {
    pub(super) unfolding: &'l mut Unfolding<'a>,
    pub(super) predicates: &'l mut Predicates,
    preconditions: &'l mut Preconditions,
    leaning: Leaning,
    interrupt: &'l Interrupt,
    /// How many more terms each shape may learn.
    quotas: FxHashMap<ShapeId, usize>,
    /// Terms that have yet to spread from their shapes, each with the edges that it has been carried over.
    open: VecDeque<(ShapeId, TermId, u32)>,
    /// The edges of the paths to the pivots.
    pub(super) paths: FxHashSet<(ShapeId, ShapeId)>,
    pub(super) learned: bool,
}

impl<'l, 'a> Lesson<'l, 'a> {
    pub(super) fn new(
        unfolding: &'l mut Unfolding<'a>,
        predicates: &'l mut Predicates,
        preconditions: &'l mut Preconditions,
        leaning: Leaning,
        interrupt: &'l Interrupt,
    ) -> Self {
        let (quotas, open, paths) = Default::default();
        Self { unfolding, predicates, preconditions, leaning, interrupt, quotas, open, paths, learned: false }
    }

    pub(super) fn terms(&mut self) -> &mut Terms {
        &mut self.unfolding.machine.terms
    }

    /// Returns whether the current game's states of `shape`, which know `known`, lack `term`.
    pub(super) fn learn_at_pivot(&mut self, shape: ShapeId, known: &[TermId], term: TermId) -> bool {
        let term = essence(self.terms(), term);
        if known.iter().any(|&other| essence(self.terms(), other) == term) {
            return false;
        }
        self.quota(shape);
        self.learn(shape, term, 0);
        if self.leaning == Leaning::Values
            && let Some(base) =
                self.predicates.provers.thresholds.base(&mut self.unfolding.machine.terms, term)
        {
            let base = essence(self.terms(), base);
            self.learn(shape, base, 0);
        }
        self.predicates.observed.learned(shape).contains(&term)
    }

    fn quota(&mut self, shape: ShapeId) -> &mut usize {
        self.quotas
            .entry(shape)
            .or_insert_with(|| self.predicates.observed.learned(shape).len().max(LEAST_QUOTA))
    }

    fn learn(&mut self, shape: ShapeId, term: TermId, depth: u32) -> bool {
        if self.is_constant(term) {
            return false;
        }
        let observed = &mut self.predicates.observed;
        self.predicates.provers.effort += 1 + observed.learned(shape).len() as Effort / 256;
        let new = observed.learn(&self.unfolding.machine.terms, shape, term);
        if new {
            self.open.push_back((shape, term, depth));
            self.learned = true;
        }
        new
    }

    /// Whether cut points show `term` to have one value. That a checksum verifies is such a term where the
    /// checksum is computed, and would be dear to carry further.
    fn is_constant(&mut self, term: TermId) -> bool {
        let Predicates { observed, provers, .. } = &mut *self.predicates;
        let terms = &mut self.unfolding.machine.terms;
        !observed.has(term)
            && terms.width(term) == 1
            && provers
                .models_with_cuts(terms, &[], &[term], self.interrupt)
                .is_some_and(|models| models.len() == 1)
    }

    fn precondition(&mut self, term: TermId, update: UpdateId) -> TermId {
        let machine = &mut self.unfolding.machine;
        let substitution = self.preconditions.entry(update).or_insert_with(|| machine.precondition(update));
        machine.terms.substitute(term, substitution)
    }

    /// Works on the questions of `shapes`, which had too many answers. The answers may be few where the
    /// symbols are chosen; failing that, they may be few under the branches that lead to the question.
    pub(super) fn bound_questions(&mut self, shapes: impl Iterator<Item = ShapeId>) {
        let questions: VecDeque<_> =
            shapes.filter_map(|shape| Some((shape, self.unfolding.question(shape)?))).collect();
        let before = std::mem::take(&mut self.learned);
        self.open.extend(questions.iter().map(|&(shape, question)| (shape, question, 0)));
        self.carry_back(&|_| true);
        if !self.learned {
            self.carry_back_guarded(questions);
        }
        self.learned |= before;
    }

    /// As [`Self::carry_back`], but past a branch on its symbols a term is 0 unless the branch is taken.
    pub(super) fn carry_back_guarded(&mut self, mut open: VecDeque<(ShapeId, TermId)>) {
        let unspread = self.open.len();
        let mut seen = FxHashSet::default();
        while let Some((shape, term)) = open.pop_front().filter(|_| !self.interrupt.is_raised()) {
            for arrival in self.unfolding.arrivals(shape).to_vec() {
                let precondition = self.precondition(term, arrival.update);
                let question = self.unfolding.question(arrival.source);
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

impl NewPredicates for Lesson<'_, '_> {
    fn carry_back(&mut self, follow: &dyn Fn(Hop) -> bool) {
        while let Some((shape, term, depth)) = self.open.pop_front().filter(|_| !self.interrupt.is_raised()) {
            for index in 0..self.unfolding.arrivals(shape).len() {
                let Arrival { source, update, .. } = self.unfolding.arrivals(shape)[index];
                if *self.quota(source) == 0
                    || !follow(Hop { on_path: self.paths.contains(&(source, shape)), depth })
                {
                    continue;
                }
                let precondition = self.precondition(term, update);
                for condition in old_conditions(self.terms(), precondition) {
                    let condition = essence(self.terms(), condition);
                    if *self.quota(source) > 0 && self.learn(source, condition, depth + 1) {
                        *self.quota(source) -= 1;
                    }
                }
            }
        }
    }

    fn share(&mut self) {
        for (shape, term, _) in self.open.drain(..) {
            self.predicates.observed.shared.share(&mut self.unfolding.machine, shape, term);
        }
    }
}

/// `term` if the question has that answer and else 0, or just `term` if the two share no symbol.
fn guard(terms: &mut Terms, term: TermId, branch: Option<(TermId, u64)>) -> TermId {
    let term = essence(terms, term);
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

//! The terms that each shape observes. They are local: a shape has just those that were needed in it.

use index_vec::define_index_type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shared::Shared;
use crate::machine::ShapeId;
use crate::slices::Slices;
use crate::term::{Term, TermId, Terms};
use crate::unfolding::Unfolding;

/// A larger term is not worth observing: it comes from unrolling a hash or the like.
const MOST_SUBTERMS: usize = 2500;

define_index_type! {
    /// A list of observed terms. Many shapes share one.
    pub(super) struct ListId = u32;
}

impl ListId {
    pub(super) const EMPTY: Self = Self::from_raw_unchecked(0);
}

pub(super) struct Observed {
    pub(super) lists: Slices<ListId, TermId>,
    /// Each shape's list: its question, if it has one, and then what was learned.
    current: FxHashMap<ShapeId, ListId>,
    learned: FxHashMap<ShapeId, Vec<TermId>>,
    pub(super) shared: Shared,
    distinct: FxHashSet<TermId>,
    most_learned: usize,
}

impl Default for Observed {
    fn default() -> Self {
        let (current, learned, shared, distinct) = Default::default();
        Self { lists: Slices::with_empty(), current, learned, shared, distinct, most_learned: 0 }
    }
}

impl Observed {
    pub(super) fn distinct(&self) -> usize {
        self.distinct.len()
    }

    /// Whether some shape observes `term`.
    pub(super) fn has(&self, term: TermId) -> bool {
        self.distinct.contains(&term)
    }

    /// The most terms that one shape has learned.
    pub(super) fn most_learned(&self) -> usize {
        self.most_learned
    }

    pub(super) fn list(&mut self, unfolding: &mut Unfolding, shape: ShapeId) -> ListId {
        if let Some(&list) = self.current.get(&shape) {
            return list;
        }
        for instance in self.shared.instances(&mut unfolding.machine, shape) {
            let instance = essence(&mut unfolding.machine.terms, instance);
            self.learn(&unfolding.machine.terms, shape, instance);
        }
        let question = unfolding.question(shape);
        let essence = question.map(|term| essence(&mut unfolding.machine.terms, term));
        self.distinct.extend(essence);
        let learned = self.learned(shape).iter().copied().filter(|&term| Some(term) != essence);
        let terms: Vec<TermId> = question.into_iter().chain(learned).collect();
        *self.current.entry(shape).or_insert(self.lists.intern(&terms))
    }

    /// The list of a shape that is in the current game, or of the program's start.
    pub(super) fn built_list(&self, shape: Option<ShapeId>) -> ListId {
        shape.and_then(|shape| self.current.get(&shape).copied()).unwrap_or(ListId::EMPTY)
    }

    pub(super) fn of_built(&self, shape: ShapeId) -> &[TermId] {
        self.lists.get(self.built_list(Some(shape)))
    }

    pub(super) fn learned(&self, shape: ShapeId) -> &[TermId] {
        self.learned.get(&shape).map_or(&[], Vec::as_slice)
    }

    /// Makes `shape` observe `term`, an [`essence`], from the next game on. Returns whether it is new there.
    pub(super) fn learn(&mut self, terms: &Terms, shape: ShapeId, term: TermId) -> bool {
        let fits = || terms.width(term) <= 64 && terms.subterms(&[term], |_| true).len() <= MOST_SUBTERMS;
        if !terms.facts(term).has_old
            || self.learned(shape).contains(&term)
            || !(self.distinct.contains(&term) || fits())
        {
            return false;
        }
        self.distinct.insert(term);
        self.learned.entry(shape).or_default().push(term);
        self.most_learned = self.most_learned.max(self.learned(shape).len());
        true
    }

    /// Lets what was learned take effect. The states of the current game then mean nothing.
    pub(super) fn commit(&mut self) {
        self.current.clear();
    }
}

/// The simplest term whose value tells as much as that of `term`.
pub(super) fn essence(terms: &mut Terms, term: TermId) -> TermId {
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
    if simpler == term { term } else { essence(terms, simpler) }
}

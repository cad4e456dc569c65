//! Walks over terms: substitution, and the subterms of a term.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rearrange::Parts;
use super::{Symbol, Term, TermId, Terms};

/// Terms to replace, all at once. Using one adds its results, so that shared subterms are visited once.
pub(crate) type Substitution = FxHashMap<TermId, TermId>;

impl Terms {
    pub(crate) fn substitute(&mut self, term: TermId, substitution: &mut Substitution) -> TermId {
        self.substitute_from(TermId::new(0), term, substitution)
    }

    /// The same, if no term before `first` is replaced. A term comes after its operands, so those are not looked into.
    pub(crate) fn substitute_from(
        &mut self,
        first: TermId,
        term: TermId,
        substitution: &mut Substitution,
    ) -> TermId {
        if term < first {
            return term;
        } else if let Some(&known) = substitution.get(&term) {
            return known;
        }
        let result =
            self.map_children(term, &mut |terms, child| terms.substitute_from(first, child, substitution));
        substitution.insert(term, result);
        result
    }

    /// The substitution of `definitions[i]` for each old symbol `i`.
    pub(crate) fn defining(&mut self, definitions: &[TermId]) -> Substitution {
        let symbol = |terms: &mut Self, index, term| terms.symbol(Symbol::Old(index), terms.width(term));
        (0..).zip(definitions).map(|(index, &term)| (symbol(self, index, term), term)).collect()
    }

    /// The same operator on other operands, simplified.
    pub(crate) fn map_children(
        &mut self,
        term: TermId,
        map: &mut dyn FnMut(&mut Self, TermId) -> TermId,
    ) -> TermId {
        let old = self.get(term).children();
        let new: Parts = old.iter().map(|&child| map(self, child)).collect();
        if new[..] == old[..] {
            return term;
        }
        let width = self.width(term);
        match *self.get(term) {
            Term::Const(_) | Term::Symbol(_) | Term::Opaque(_) => term,
            Term::Extract(_, from) => self.extract(new[0], from, width),
            Term::Concat(_) => self.concat(&new),
            Term::Repeat(_) => self.repeat(new[0], width),
            Term::Not(_) => self.not(new[0]),
            Term::Sum(constant, ref summands) => {
                let multiples: Vec<_> =
                    new.iter().zip(summands).map(|(&term, &(_, factor))| (term, factor)).collect();
                self.linear(constant, &multiples, width)
            }
            Term::Binary(op, ..) => self.binary(op, new[0], new[1]),
            Term::Ite(..) => self.ite(new[0], new[1], new[2]),
        }
    }

    /// The distinct subterms of `roots`, in a fixed order, without looking inside those that `open` refuses.
    pub(crate) fn subterms(&self, roots: &[TermId], open: impl Fn(TermId) -> bool) -> Vec<TermId> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<TermId> = roots.iter().copied().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&term) = found.get(next) {
            if open(term) {
                found.extend(self.get(term).children().into_iter().filter(|&child| seen.insert(child)));
            }
            next += 1;
        }
        found
    }

    /// The distinct symbols in `roots`.
    pub(crate) fn symbols(&self, roots: &[TermId]) -> Vec<TermId> {
        let mut found = self.subterms(roots, |_| true);
        found.retain(|&term| matches!(self.get(term), Term::Symbol(_)));
        found
    }

    /// Whether the term is one bit of a symbol, or its negation.
    pub(crate) fn is_bit_of_symbol(&mut self, term: TermId) -> bool {
        let (positive, _) = self.strip_not(term);
        let (whole, _) = self.as_slice(positive);
        self.width(term) == 1 && matches!(self.get(whole), Term::Symbol(_))
    }

    /// The place of an old symbol among those of its symbolic state.
    pub(crate) fn old_index(&self, term: TermId) -> Option<usize> {
        match *self.get(term) {
            Term::Symbol(Symbol::Old(index)) => Some(index as usize),
            _ => None,
        }
    }

    /// The place of a fresh symbol among those of its edge.
    pub(crate) fn fresh_index(&self, term: TermId) -> Option<usize> {
        match *self.get(term) {
            Term::Symbol(Symbol::Fresh(index)) => Some(index as usize),
            _ => None,
        }
    }
}

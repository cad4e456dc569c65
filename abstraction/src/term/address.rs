//! Addresses: the start of an object, plus an offset that has nothing opaque in it.

use super::{ObjectId, Opaque, Term, TermId, Terms};

impl Terms {
    /// The object and the offset, if the term is an address.
    pub(crate) fn split_address(&mut self, term: TermId) -> Option<(ObjectId, TermId)> {
        let base = match self.get(term) {
            _ if !self.facts(term).has_address => return None,
            Term::Sum(_, summands) => summands.iter().find(|it| self.facts(it.0).has_address)?.0,
            _ => term,
        };
        let Term::Opaque(Opaque::Address(object)) = *self.get(base) else { return None };
        Some((object, self.linear(0, &[(term, 1), (base, u128::MAX)], self.width(term))))
    }
}

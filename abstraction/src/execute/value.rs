//! What a register holds.

use frontend::cfg::Width;

use crate::term::{ObjectId, Opaque, Term, TermId, Terms};

/// A value. A constant of up to 64 bits is always `Known`, and an address with a constant offset is always a
/// `Pointer`, so that the usual cases need no term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Known(u64),
    Pointer(ObjectId, u64),
    Term(TermId),
    /// Never written, or dropped as dead.
    Forgotten,
}

impl Value {
    pub(crate) fn of(terms: &Terms, term: TermId) -> Self {
        match *terms.get(term) {
            Term::Const(bits) if terms.width(term) <= 64 => Self::Known(bits as u64),
            Term::Opaque(Opaque::Forgotten) => Self::Forgotten,
            Term::Opaque(Opaque::Address(object)) => Self::Pointer(object, 0),
            Term::Sum(offset, ref summands)
                if let [(base, 1)] = summands[..]
                    && let Term::Opaque(Opaque::Address(object)) = *terms.get(base) =>
            {
                Self::Pointer(object, offset as u64)
            }
            _ => Self::Term(term),
        }
    }

    /// `bits` has none set above `width`.
    pub(crate) fn constant(terms: &mut Terms, bits: u128, width: Width) -> Self {
        if width <= 64 { Self::Known(bits as u64) } else { Self::Term(terms.constant(bits, width)) }
    }

    pub(crate) fn term(self, terms: &mut Terms, width: Width) -> TermId {
        match self {
            Self::Known(bits) => terms.constant(bits.into(), width),
            Self::Pointer(object, offset) => {
                let base = terms.opaque(Opaque::Address(object), width);
                terms.add_constant(base, offset.into())
            }
            Self::Term(term) => term,
            Self::Forgotten => terms.opaque(Opaque::Forgotten, width),
        }
    }

    /// Its object and its offset, if it is an address.
    pub(crate) fn as_address(self, terms: &mut Terms) -> Option<(ObjectId, Self)> {
        match self {
            Self::Pointer(object, offset) => Some((object, Self::Known(offset))),
            Self::Term(term) => {
                terms.split_address(term).map(|(object, offset)| (object, Self::of(terms, offset)))
            }
            Self::Known(_) | Self::Forgotten => None,
        }
    }
}

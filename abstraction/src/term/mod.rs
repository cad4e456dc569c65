//! Word-level terms over symbols: hash-consed, and simplified as they are built.
//!
//! Equal ids mean equal values, except for terms that hold an [`Opaque`] leaf. Simplification is what lets a
//! value pass through buffers, byte swaps and conversions and still be recognised, with no SAT call:
//!
//! - `rearrange` moves bits about. Extensions and constant shifts are concatenations of slices.
//! - `arithmetic` keeps sums in a normal form modulo 2^width, and `polynomial` the products in an equation.
//! - `logic` and `compare` work slice by slice, and use each term's range.
//! - `monotone` turns a comparison of a scaled term with a constant into a threshold.
//! - `congruence` compares ones' complement sums by their residues, with the closer ranges of `carry`.

mod address;
mod arithmetic;
mod carry;
mod compare;
mod congruence;
mod display;
mod expr;
mod logic;
mod mean;
mod monotone;
mod polynomial;
mod rearrange;
mod recent;
mod rewrite;
mod steps;
#[cfg(test)]
pub(crate) mod testing;

use std::sync::Arc;

pub(crate) use self::steps::{Steps, end_of_step};
use frontend::cfg::{BinaryOp, Real, Width, mask};
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use congruence::Congruence;
use recent::{Operation, Recent};
pub(crate) use rewrite::Substitution;

define_index_type! {
    /// A term in [`Terms`]. The ids below 256 are the 8-bit constants.
    pub(crate) struct TermId = u32;
}
define_index_type! {
    /// A floating-point value in [`Terms`].
    pub(crate) struct RealId = u32;
}
define_index_type! {
    /// An instruction of the program, such as one at which values are chosen.
pub(crate) struct SiteId = u32; }
define_index_type! {
    /// An object in memory.
    pub(crate) struct ObjectId = u32;
}

impl TermId {
    /// A byte that a state no longer holds.
    pub(crate) const FORGOTTEN_BYTE: Self = Self::from_raw_unchecked(256);

    pub(crate) fn as_byte(self) -> Option<u8> {
        u8::try_from(self.raw()).ok()
    }
}

/// A value that is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Symbol {
    /// Held by the state that an edge leaves.
    Old(u32),
    /// Chosen along the edge.
    Fresh(u32),
}

/// A value that may be copied, but must be replaced before anything is computed from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Opaque {
    /// A floating-point value, which has an exact reading beside its bits.
    Real(RealId),
    /// Some byte that the adversary chose at that offset of that site. It is too early to know if it matters.
    Unread(SiteId, u32),
    /// The start of an object. Unlike the others, it may be a summand of a sum, which is then an address.
    Address(ObjectId),
    /// Something that was dropped as dead or irrelevant, or was never written.
    Forgotten,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Const(u128),
    Symbol(Symbol),
    Opaque(Opaque),
    /// The bits from that one up, of a term that is no constant, slice, concatenation or repetition.
    Extract(TermId, Width),
    /// At least two parts, the lowest bits first, of which no neighbours can be fused.
    Concat(Box<[TermId]>),
    /// Copies of one bit.
    Repeat(TermId),
    Not(TermId),
    /// A constant plus multiples of terms, sorted, with no coefficient 0.
    Sum(u128, Box<[(TermId, u128)]>),
    /// Neither `Add` nor `Sub`.
    Binary(BinaryOp, TermId, TermId),
    Ite(TermId, TermId, TermId),
}

impl Term {
    pub(crate) fn children(&self) -> SmallVec<[TermId; 4]> {
        match self {
            Self::Const(_) | Self::Symbol(_) | Self::Opaque(_) => SmallVec::new(),
            Self::Extract(a, _) | Self::Repeat(a) | Self::Not(a) => SmallVec::from_slice(&[*a]),
            Self::Concat(parts) => SmallVec::from_slice(parts),
            Self::Sum(_, summands) => summands.iter().map(|&(term, _)| term).collect(),
            Self::Binary(_, a, b) => SmallVec::from_slice(&[*a, *b]),
            Self::Ite(a, b, c) => SmallVec::from_slice(&[*a, *b, *c]),
        }
    }
}

/// What is known of a term without looking inside it.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    /// The least and the greatest unsigned value that it may have.
    pub(crate) least: u128,
    pub(crate) greatest: u128,
    pub(crate) has_old: bool,
    pub(crate) has_fresh: bool,
    pub(crate) has_opaque: bool,
    pub(crate) has_address: bool,
    /// Whether it is made of a sum that has the carry of another among its summands.
    has_carry: bool,
    /// The most operators on a path down to a leaf, as far as a byte counts.
    pub(crate) depth: u8,
}

impl Facts {
    pub(crate) fn has_symbol(&self) -> bool {
        self.has_old || self.has_fresh
    }
}

/// Every term built so far.
pub(crate) struct Terms {
    terms: IndexSet<(Term, Width), FxBuildHasher>,
    facts: IndexVec<TermId, Facts>,
    reals: IndexSet<Real, FxBuildHasher>,
    recent: Recent,
    /// The first equation that was found to be equivalent to each.
    congruences: FxHashMap<Congruence, TermId>,
    /// The steps of each function that has been asked about, by the greatest value of its symbol.
    known_steps: FxHashMap<(TermId, u128), Option<Arc<Steps>>>,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self {
            terms: IndexSet::default(),
            facts: IndexVec::new(),
            reals: IndexSet::default(),
            recent: Recent::default(),
            congruences: FxHashMap::default(),
            known_steps: FxHashMap::default(),
        };
        for byte in 0..256 {
            terms.intern(Term::Const(byte), 8);
        }
        terms.opaque(Opaque::Forgotten, 8);
        terms
    }
}

impl Terms {
    pub(crate) fn get(&self, id: TermId) -> &Term {
        &self.terms[id.index()].0
    }

    pub(crate) fn len(&self) -> usize {
        self.facts.len()
    }

    pub(crate) fn width(&self, id: TermId) -> Width {
        self.terms[id.index()].1
    }

    pub(crate) fn facts(&self, id: TermId) -> &Facts {
        &self.facts[id]
    }

    pub(crate) fn as_constant(&self, id: TermId) -> Option<u128> {
        match *self.get(id) {
            Term::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub(crate) fn constant(&mut self, bits: u128, width: Width) -> TermId {
        self.intern(Term::Const(bits & mask(width)), width)
    }

    pub(crate) fn truth(&mut self, holds: bool) -> TermId {
        self.constant(holds.into(), 1)
    }

    pub(crate) fn symbol(&mut self, symbol: Symbol, width: Width) -> TermId {
        self.intern(Term::Symbol(symbol), width)
    }

    pub(crate) fn opaque(&mut self, opaque: Opaque, width: Width) -> TermId {
        self.intern(Term::Opaque(opaque), width)
    }

    pub(crate) fn of_real(&mut self, real: &Real) -> TermId {
        let index = self.reals.get_index_of(real).unwrap_or_else(|| self.reals.insert_full(real.clone()).0);
        self.opaque(Opaque::Real(RealId::new(index)), real.width())
    }

    pub(crate) fn has_real(&self, term: TermId) -> bool {
        self.subterms(&[term], |id| self.facts(id).has_opaque)
            .iter()
            .any(|&id| matches!(self.get(id), Term::Opaque(Opaque::Real(_))))
    }

    pub(crate) fn real(&self, id: RealId) -> &Real {
        &self.reals[id.index()]
    }

    /// `a op b`, for operands that hold nothing opaque.
    pub(crate) fn binary(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        self.recalling(Operation::Binary(op, a, b), |terms| terms.simplify_binary(op, a, b))
    }

    fn simplify_binary(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        use BinaryOp::{
            AShr, Add, And, Eq, LShr, Mul, Or, PLt, SDiv, SLt, SRem, Shl, Sub, UDiv, ULt, URem, Xor,
        };
        let width = self.width(a);
        debug_assert_eq!(width, self.width(b));
        if let (Some(a), Some(b)) = (self.as_constant(a), self.as_constant(b)) {
            return self.constant(op.apply(a, b, width), if op.compares() { 1 } else { width });
        }
        match op {
            Add => self.linear(0, &[(a, 1), (b, 1)], width),
            Sub => self.linear(0, &[(a, 1), (b, u128::MAX)], width),
            Mul => self.multiply(a, b),
            UDiv | SDiv | URem | SRem => self.divide(op, a, b),
            And | Or | Xor => self.bitwise(op, a, b),
            Shl | LShr | AShr => self.shift(op, a, b),
            Eq | ULt | SLt if let Some(comparison) = self.by_thresholds(op, a, b) => comparison,
            Eq => self.equal(a, b),
            ULt | SLt => self.less(op, a, b),
            PLt => self.less(ULt, a, b),
        }
    }

    fn intern(&mut self, term: Term, width: Width) -> TermId {
        let (index, new) = self.terms.insert_full((term, width));
        if new {
            let facts = self.derive_facts(&self.terms[index].0, width);
            self.facts.push(facts);
        }
        TermId::new(index)
    }

    fn derive_facts(&self, term: &Term, width: Width) -> Facts {
        let (least, greatest) = self.derive_range(term, width).unwrap_or((0, mask(width)));
        let children = term.children();
        let any = |flag: fn(&Facts) -> bool| children.iter().any(|&child| flag(&self.facts[child]));
        Facts {
            least,
            greatest,
            has_old: matches!(term, Term::Symbol(Symbol::Old(_))) || any(|facts| facts.has_old),
            has_fresh: matches!(term, Term::Symbol(Symbol::Fresh(_))) || any(|facts| facts.has_fresh),
            has_address: matches!(term, Term::Opaque(Opaque::Address(_))) || any(|facts| facts.has_address),
            has_opaque: matches!(term, Term::Opaque(_)) || any(|facts| facts.has_opaque),
            depth: children.iter().map(|&child| self.facts[child].depth.saturating_add(1)).max().unwrap_or(0),
            has_carry: match term {
                Term::Binary(..) => false,
                Term::Sum(..) if children.iter().any(|&summand| self.carry_of(summand).is_some()) => true,
                _ => any(|facts| facts.has_carry),
            },
        }
    }

    fn derive_range(&self, term: &Term, width: Width) -> Option<(u128, u128)> {
        let range = |id: TermId| (self.facts[id].least, self.facts[id].greatest);
        let (least, greatest) = match *term {
            Term::Const(bits) => (bits, bits),
            Term::Extract(whole, from) => (range(whole).0 >> from, range(whole).1 >> from),
            Term::Concat(ref parts) => parts.iter().rev().fold((0, 0), |(least, greatest), &part| {
                let shift = self.width(part);
                (least << shift | range(part).0, greatest << shift | range(part).1)
            }),
            Term::Sum(constant, ref summands) => {
                summands.iter().try_fold((constant, constant), |(least, greatest), &(term, factor)| {
                    let least = least.checked_add(range(term).0.checked_mul(factor)?)?;
                    Some((least, greatest.checked_add(range(term).1.checked_mul(factor)?)?))
                })?
            }
            Term::Binary(BinaryOp::URem, _, b) => (0, range(b).0.checked_sub(1).map(|_| range(b).1 - 1)?),
            Term::Binary(BinaryOp::UDiv, a, b) => (0, range(a).1.checked_div(range(b).0)?),
            Term::Binary(BinaryOp::And, a, b) => (0, range(a).1.min(range(b).1)),
            Term::Binary(BinaryOp::LShr, a, _) => (0, range(a).1),
            Term::Ite(beyond, a, b)
                if let Term::Binary(BinaryOp::ULt, limit, tested) = *self.get(beyond)
                    && tested == b =>
            {
                (range(a).0.min(range(b).0), range(a).1.max(range(b).1.min(range(limit).1)))
            }
            Term::Ite(_, a, b) => (range(a).0.min(range(b).0), range(a).1.max(range(b).1)),
            _ => return None,
        };
        (greatest <= mask(width)).then_some((least, greatest))
    }
}

//! Addresses and sizes that are terms. A step asks for their values, with all bad ones counted as one.

use frontend::cfg::{Expr, OFFSET_BITS, Width, signed};

use super::address::nearest_base;
use super::state::Value;
use super::{Cause, Machine, Pause};
use crate::term::{Term, TermId, Terms};
use crate::tuning::TABLE_SIZES;

/// The places of a step's operands, by which their answers are kept.
pub(super) const TO: u32 = 0;
pub(super) const FROM: u32 = 1;
pub(super) const SIZE: u32 = 2;
/// Added to a place for an address that is not in the object that it seemed to be in.
const ELSEWHERE: u32 = 3;

/// An address that is nearer than this to the start of an object is in no other.
const REACH: u128 = 1 << (OFFSET_BITS - 1);

impl Machine<'_> {
    /// The constant that an address of `size` bytes is. All addresses outside its object count as one.
    pub(super) fn resolve(&mut self, place: u32, address: &Expr, size: u64) -> Result<u64, Pause> {
        let value = self.evaluate(address)?;
        let Value::Term(term) = value else { return self.require(place, value) };
        // The constant suggests the object, but the rest may hold a difference of pointers, and lead elsewhere.
        let base = nearest_base(self.terms.split_constant(term).1 as u64);
        if let Some(region) = self.region(base) {
            let (terms, limit) = (&mut self.terms, (region.size + 1).saturating_sub(size));
            let offset = terms.add_constant(term, u128::from(base).wrapping_neg());
            let mut clamped = clamp(terms, offset, limit);
            if magnitude(terms, offset) >= REACH {
                let (shifted, span) = (terms.add_constant(offset, REACH), terms.constant(2 * REACH, 64));
                let (near, far) =
                    (terms.below(shifted, span), terms.constant(u128::from(limit) + 1, terms.width(clamped)));
                clamped = terms.ite(near, clamped, far);
            }
            let address = self.require_biased(place, clamped, base)?;
            if address <= base + limit {
                return Ok(address);
            }
        }
        self.require(place + ELSEWHERE, value)
    }

    /// The constant that a size is. All sizes that do not fit at `to` count as one.
    pub(super) fn resolve_size(&mut self, size: &Expr, to: &Expr) -> Result<u64, Pause> {
        let size = self.evaluate(size)?;
        if let Value::Term(size) = size
            && let Value::Known(to, _) = self.evaluate(to)?
        {
            let limit = self.room_at(to) + 1;
            let clamped = clamp(&mut self.terms, size, limit);
            return self.require_biased(SIZE, clamped, 0);
        }
        self.require(SIZE, size)
    }

    fn require_biased(&mut self, place: u32, term: TermId, bias: u64) -> Result<u64, Pause> {
        self.ask(place, Value::of(&self.terms, term), bias)?.ok_or_else(|| self.give_up(Cause::TooManyValues))
    }

    /// What `operand`, whose value is `address`, points to, if that is an entry of a large table of constants
    /// whatever the index. Asking for the index of each look-up in a CRC would multiply the states by 256.
    pub(super) fn look_up(&mut self, operand: &Expr, address: Value, width: Width) -> Option<TermId> {
        let operation = std::ptr::from_ref(operand).addr();
        let Value::Term(address) = address else { return None };
        let &Term::Sum(start, ref summands) = self.terms.get(address) else { return None };
        let &[(index, stride)] = &summands[..] else { return None };
        let count = self.terms.facts(index).greatest.saturating_add(1);
        if !self.precision.table_terms || self.precision.asks_at(operation) || !TABLE_SIZES.contains(&count) {
            return None;
        }
        let mut level = vec![];
        for entry in 0..count {
            let address = u64::try_from(start + entry * stride).ok()?;
            let (region, offsets) = self.span(address, (width / 8).into())?;
            let Value::Known(bits, _) = self.read_value(region, offsets, width) else { return None };
            level.push(self.terms.constant(bits.into(), width));
        }
        for bit in 0..(count - 1).ilog2() + 1 {
            let condition = self.terms.extract(index, bit, 1);
            level = level
                .chunks(2)
                .map(|pair| self.terms.ite(condition, pair[pair.len() - 1], pair[0]))
                .collect();
        }
        self.precision.narrowings.insert(operation);
        Some(level[0])
    }
}

/// The least of `term` and `limit`, in just enough bits for `limit + 1`.
fn clamp(terms: &mut Terms, term: TermId, limit: u64) -> TermId {
    let wide_limit = terms.constant(limit.into(), 64);
    let within = terms.below(term, wide_limit);
    let [term, narrow_limit] = [term, wide_limit].map(|term| terms.resize(term, (limit + 1).ilog2() + 1));
    terms.ite(within, term, narrow_limit)
}

/// A bound on the absolute value of a 64-bit term, read with a sign.
fn magnitude(terms: &mut Terms, term: TermId) -> u128 {
    let absolute = |bits| signed(bits, 64).unsigned_abs();
    match terms.get(term).clone() {
        Term::Sum(constant, summands) => {
            summands.iter().fold(absolute(constant), |sum, &(summand, factor)| {
                sum.saturating_add(magnitude(terms, summand).saturating_mul(absolute(factor)))
            })
        }
        Term::Concat(parts) if matches!(terms.get(parts[parts.len() - 1]), Term::Repeat(_)) => {
            1 << (64 - terms.width(parts[parts.len() - 1]))
        }
        _ => terms.facts(term).greatest,
    }
}

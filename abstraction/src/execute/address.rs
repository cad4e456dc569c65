//! Arithmetic on addresses, as far as it means the same wherever objects lie.

use std::ops::Range;

use frontend::cfg::BinaryOp::{self, Add, And, Eq, Or, PLt, SLt, Sub, ULt, URem, Xor};
use frontend::cfg::{Fault, mask};

use super::value::Value::{self, Known};
use super::working::Life;
use super::{Cause, Interpreter, Pause};
use crate::term::{ObjectId, TermId};

type Address = (ObjectId, Value);

impl Interpreter<'_> {
    /// `a op b`, if one of them is an address and the result does not depend on its number.
    pub(super) fn on_addresses(&mut self, op: BinaryOp, a: Value, b: Value) -> Result<Option<Value>, Pause> {
        let width = self.pointer_width();
        Ok(match (a.as_address(&mut self.terms), b.as_address(&mut self.terms)) {
            (None, None) => None,
            (Some((one, x)), Some((other, y))) if one == other => match op {
                Sub | Eq => Some(self.apply(op, x, y, width)),
                PLt => Some(self.apply(SLt, x, y, width)),
                ULt => Some(self.order_as_numbers(one, x, y)?),
                // On a narrower target, an object may span the place where the sign changes.
                SLt if width == 64 => Some(self.order_as_numbers(one, x, y)?),
                _ => None,
            },
            (Some(one), Some(other)) if op == Eq => Some(self.coincide(one, other)?),
            (Some(_), Some(_)) => None,
            (Some(address), None) => self.with_number(op, address, b, true)?,
            (None, Some(address)) => self.with_number(op, address, a, false)?,
        })
    }

    /// Whether the address at offset `x` is a smaller integer than that at `y`. Far outside the object, either may have
    /// wrapped around, and the abstraction picks the answer.
    fn order_as_numbers(&mut self, object: ObjectId, x: Value, y: Value) -> Result<Value, Pause> {
        let order = self.apply(SLt, x, y, self.pointer_width());
        self.unless_wrapped(order, object, &[x, y], self.program.architecture.guard - 1)
    }

    /// The condition, if each offset is at most `margin` bytes outside the object. Otherwise the abstraction picks one.
    fn unless_wrapped(
        &mut self,
        holds: Value,
        object: ObjectId,
        offsets: &[Value],
        margin: u64,
    ) -> Result<Value, Pause> {
        let width = self.pointer_width();
        // With 64 bits, all objects lie in the lowest quarter of the addresses.
        let room = if width == 64 { Known(1 << 62) } else { self.size_of(object) };
        let mut is_far = Known(0);
        for &offset in offsets {
            let [shifted, last] =
                [(offset, margin), (room, 2 * margin)].map(|it| self.apply(Add, it.0, Known(it.1), width));
            let is_beyond = self.apply(ULt, last, shifted, width);
            is_far = self.apply(Or, is_far, is_beyond, 1);
        }
        if is_far == Known(0) {
            return Ok(holds);
        }
        let picked = self.unknown(Cause::Address, 1)?;
        let has_wrapped = self.apply(And, is_far, Value::of(&self.terms, picked), 1);
        Ok(self.apply(Xor, holds, has_wrapped, 1))
    }

    fn with_number(
        &mut self,
        op: BinaryOp,
        (object, offset): Address,
        number: Value,
        is_left: bool,
    ) -> Result<Option<Value>, Pause> {
        let (width, guard) = (self.pointer_width(), self.program.architecture.guard);
        let (all, low) = (mask(width) as u64, (1 << self.state.objects[object].aligned_bits) - 1);
        let is_unused = |number: u64| number < guard || number > all - guard;
        let is_address = match (op, number) {
            (Add, _) => true,
            (Sub, _) if is_left => true,
            (Eq | ULt | PLt, Known(number)) if is_unused(number) => {
                let holds = Known((op != Eq && (number < guard) != is_left).into());
                let margin = guard - 1 - number.min(all - number);
                return self.unless_wrapped(holds, object, &[offset], margin).map(Some);
            }
            (And, Known(bits)) if bits | low == all => true,
            (And, Known(bits)) if bits <= low => false,
            (Or | Xor, Known(bits)) if bits <= low => true,
            (URem, Known(divisor)) if is_left && divisor.is_power_of_two() && divisor - 1 <= low => false,
            _ => return Ok(None),
        };
        let number = self.number(number, width)?;
        let offset = self.apply(op, offset, number, width);
        Ok(Some(if is_address { self.address(object, offset) } else { offset }))
    }

    pub(super) fn address(&mut self, object: ObjectId, offset: Value) -> Value {
        if let Known(offset) = offset {
            return Value::Pointer(object, offset);
        }
        let width = self.pointer_width();
        let [base, offset] = [Value::Pointer(object, 0), offset].map(|it| it.term(&mut self.terms, width));
        Value::Term(self.terms.binary(Add, base, offset))
    }

    /// Whether addresses in two objects are equal. They may be if one lies outside its object, as the end of an
    /// array does where the other object follows, or if one object may have taken a dead one's place.
    fn coincide(&mut self, one: Address, other: Address) -> Result<Value, Pause> {
        let (width, allocations) = (self.pointer_width(), self.state.allocations);
        let mut may_coincide = Known(0);
        for ((first, x), (second, y)) in [(one, other), (other, one)] {
            let size = self.size_of(first);
            let (first, second) = (self.state.objects[first], self.state.objects[second]);
            let ambiguous = match (first.life, second.life) {
                (Life::Freed(when), Life::Heap | Life::Freed(_) | Life::Foreign) => {
                    Known((when < allocations).into())
                }
                (Life::Expired, Life::Expired | Life::Slot | Life::Stack(_)) => Known(1),
                (Life::Freed(_) | Life::Expired | Life::Function, _) => Known(0),
                (Life::External, _) if first.size == 0 => Known(1),
                // The allocator keeps its own data between blocks, and each kind of object has its own area.
                _ => {
                    let is_next = match (first.life, second.life) {
                        (Life::Static | Life::External, Life::Static | Life::External)
                        | (Life::Slot | Life::Stack(_), Life::Slot | Life::Stack(_)) => {
                            self.apply(Eq, y, Known(0), width)
                        }
                        _ => Known(0),
                    };
                    let (at_end, beyond) = (self.apply(Eq, x, size, width), self.apply(ULt, size, x, width));
                    let adjacent = self.apply(And, at_end, is_next, 1);
                    self.apply(Or, adjacent, beyond, 1)
                }
            };
            may_coincide = self.apply(Or, may_coincide, ambiguous, 1);
        }
        if may_coincide == Known(0) {
            return Ok(may_coincide);
        }
        let picked = self.unknown(Cause::Address, 1)?;
        Ok(self.apply(And, may_coincide, Value::of(&self.terms, picked), 1))
    }

    /// The number that an address is: its alignment gives the low bits, and the abstraction picks the others.
    pub(super) fn address_bits(&mut self, address: TermId) -> Result<TermId, Pause> {
        let (object, offset) = self.terms.split_address(address).expect("an opaque sum is an address");
        let width = self.pointer_width();
        let known = u32::from(self.state.objects[object].aligned_bits).min(width - 1);
        let high = self.unknown(Cause::Address, width - known)?;
        self.state.has_exposed_address = true;
        let low = (known > 0).then(|| self.terms.extract(offset, 0, known));
        Ok(self.terms.concat(&low.into_iter().chain([high]).collect::<Vec<_>>()))
    }

    /// The object and the offset of an address, or none for a plain number. A play stops at a number that may have
    /// been computed from an address, since nothing tells where that points.
    pub(super) fn address_or_number(&mut self, value: Value) -> Result<Option<Address>, Pause> {
        match (value.as_address(&mut self.terms), value) {
            (None, Value::Term(term)) if self.may_hide_address(term) => {
                Err(self.give_up(Cause::StrayPointer))
            }
            (None, Value::Forgotten) if self.state.has_exposed_address => {
                Err(self.give_up(Cause::StrayPointer))
            }
            // On a small target an address has so few values that its number may have been listed.
            (None, Known(1..)) if self.state.has_exposed_address && self.pointer_width() <= 16 => {
                Err(self.give_up(Cause::StrayPointer))
            }
            (found, _) => Ok(found),
        }
    }

    /// Whether no address can be among these bytes. Other bytes must never become a forgotten value that a run can read:
    /// that is taken for a plain number, and a function with no body writes just through the addresses that it can see.
    pub(super) fn is_plain_data(&self, object: ObjectId, offsets: Range<u64>) -> bool {
        !self.state.has_exposed_address
            && !self.memory.has_address(self.state.objects[object].contents, offsets, &self.terms)
    }

    pub(super) fn may_hide_address(&self, term: TermId) -> bool {
        let facts = self.terms.facts(term);
        facts.has_address || self.state.has_exposed_address && facts.has_symbol()
    }

    /// The fault of an access at something that is no address. A number that may be one is not modelled.
    pub(super) fn stray(&mut self, number: Value) -> Result<Fault, Pause> {
        let greatest = match number {
            Known(bits) => bits.into(),
            Value::Term(term) => self.terms.facts(term).greatest,
            Value::Pointer(..) | Value::Forgotten => u128::MAX,
        };
        let is_null = greatest < self.program.architecture.guard.into();
        if is_null { Ok(Fault::NullPointer) } else { Err(self.give_up(Cause::StrayPointer)) }
    }
}

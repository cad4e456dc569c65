//! Lvalues: reading them, writing them, and checking that they exist.

use super::bits::{and, at_most, constant_address, extended, nonzero, offset, or, word};
use super::graph::Mark;
use super::value::{Origin, Value};
use super::{Lowerer, Result};
use crate::cfg::BinaryOp::{LShr, Mul, Shl};
use crate::cfg::{Base, Choice, Expr, Extent, Fault, Kind, Op, Var, mask};
use crate::types::{BitField, Length, Shape, Type};

/// An lvalue, or a function.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) location: Location,
    pub(super) ty: Type,
    /// Whether it is visibly a variable or a member, rather than perhaps an element of an array.
    pub(super) lone: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Location {
    Var(Var),
    Memory(Expr),
    Bits(Expr, BitField),
}

impl Place {
    /// What a pointer points to.
    pub(super) fn at(address: Expr, ty: Type) -> Self {
        Self { location: Location::Memory(address), ty, lone: false }
    }

    /// A member.
    pub(super) fn part(address: Expr, ty: Type, bits: Option<BitField>) -> Self {
        let location = match bits {
            Some(bits) => Location::Bits(address, bits),
            None => Location::Memory(address),
        };
        Self { location, ty, lone: true }
    }

    pub(super) fn address(&self) -> Option<Expr> {
        if let Location::Memory(address) = &self.location { Some(address.clone()) } else { None }
    }

    /// A trailing array of 0 or 1 elements stands for a longer one, so its size says nothing.
    fn origin(&self) -> Origin {
        let flexible = matches!(self.ty.shape, Shape::Array(_, Length::Fixed(0 | 1)));
        self.ty
            .size()
            .filter(|_| self.lone && !flexible)
            .map_or(Origin::Unknown, |size| Origin::Within(word(size)))
    }
}

/// The value of a bit-field whose bits are the low ones of `bits`.
fn field_value(bits: Expr, field: BitField, ty: &Type) -> Value {
    let declared = ty.integer().expect("a bit-field has an integer type");
    let ty = declared.narrowed(field.width);
    Value::new(extended(bits.resized(field.width), declared.signed, ty.width), ty.into())
}

impl Lowerer<'_> {
    /// The size in bytes. As in gcc, that of `void` and of a function is 1.
    pub(super) fn size_of(&self, ty: &Type) -> Result<Expr> {
        let count = match (ty.size(), &ty.shape) {
            (Some(size), _) => return Ok(word(size)),
            (_, Shape::Void | Shape::Function(_)) => return Ok(word(1)),
            (_, Shape::Array(element, Length::Fixed(count))) => (element, word(*count)),
            (_, Shape::Array(element, Length::Variable(count))) => (element, Expr::Var(*count, 64)),
            _ => return self.fail(format!("`{ty}` is incomplete, so it has no size")),
        };
        Ok(Expr::binary(Mul, count.1, self.size_of(count.0)?))
    }

    /// `&place`.
    pub(super) fn address_of(&self, place: Place) -> Result<Value> {
        match place.address() {
            Some(expr) => Ok(Value { expr, origin: place.origin(), ty: place.ty.pointer() }),
            None => self.fail("this has no address"),
        }
    }

    /// Makes the place stay the one that it was at the mark.
    pub(super) fn pin_place(&mut self, place: &mut Place, mark: Mark) {
        if let Location::Memory(address) | Location::Bits(address, _) = &mut place.location {
            self.graph.pin(address, Kind::Pointer, mark);
        }
    }

    /// The value of the place. An array or a function becomes a pointer.
    pub(super) fn load(&mut self, place: &Place) -> Result<Value> {
        let ty = place.ty.unqualified();
        let expr = match (&place.location, &ty.shape) {
            (Location::Var(Var::Global(id)), _) if self.frame.constant && place.ty.constant => {
                self.program.globals[*id].initial.clone()
            }
            (Location::Var(var), _) => Expr::Var(*var, ty.width()),
            (Location::Bits(address, field), _) => {
                let bytes = self.load_bytes(address, field.span(), Kind::Integer)?;
                let shift = Expr::constant(field.shift.into(), field.span());
                return Ok(field_value(Expr::binary(LShr, bytes, shift), *field, &ty));
            }
            (Location::Memory(address), Shape::Array(..) | Shape::Function(_)) => {
                return Ok(Value {
                    expr: address.clone(),
                    origin: place.origin(),
                    ty: place.ty.clone().adjusted(),
                });
            }
            (Location::Memory(address), Shape::Record(_)) => address.clone(),
            (Location::Memory(_), Shape::Void) => return Ok(Value::void()),
            (Location::Memory(address), Shape::Opaque(opaque)) => {
                self.check_access(address, &word(opaque.size))?;
                return Ok(Value::zero(&ty));
            }
            // The adversary fills memory by the byte, but a `_Bool` has just two values.
            (Location::Memory(address), _) if ty.is_bool() => {
                nonzero(self.load_bytes(address, ty.width(), ty.kind())?).resized(ty.width())
            }
            (Location::Memory(address), _) => self.load_bytes(address, ty.width(), ty.kind())?,
        };
        Ok(Value::new(expr, ty))
    }

    fn load_bytes(&mut self, address: &Expr, width: u32, kind: Kind) -> Result<Expr> {
        if self.frame.constant
            && let Some((Base::Static(id), start)) = constant_address(address)
            && self.program.statics[id].read_only
            && let [(at, value)] = self.program.statics[id].initial_in(start..start.saturating_add(1))
            && (*at, value.width()) == (start, width)
        {
            return Ok(value.clone());
        }
        self.check_access(address, &word(u64::from(width / 8)))?;
        Ok(self.graph.compute(width, kind, |var| Op::Load(var, address.clone())))
    }

    /// Writes a value of the place's type, unseen by the monitor.
    pub(super) fn store(&mut self, place: &Place, value: Expr) -> Result<()> {
        match (&place.location, &place.ty.shape) {
            (Location::Var(var), _) => self.graph.emit(Op::Assign(*var, value)),
            (Location::Bits(address, field), _) => {
                let span = field.span();
                let shift = Expr::constant(field.shift.into(), span);
                let mut value = Expr::binary(Shl, value.resized(field.width).resized(span), shift);
                if span != field.width {
                    let others = Expr::constant(!(mask(field.width) << field.shift), span);
                    value = or(and(self.load_bytes(address, span, Kind::Integer)?, others), value);
                } else {
                    self.check_access(address, &word(u64::from(span / 8)))?;
                }
                self.graph.emit(Op::Store { address: address.clone(), value });
            }
            (_, Shape::Void | Shape::Array(..) | Shape::Function(_)) => {
                return self.fail(format!("`{}` cannot be assigned to", place.ty));
            }
            (Location::Memory(address), Shape::Record(_)) => {
                self.copy(address.clone(), value, self.size_of(&place.ty)?)?;
            }
            (Location::Memory(address), shape) => {
                self.check_access(address, &self.size_of(&place.ty)?)?;
                match shape {
                    Shape::Opaque(opaque) => self.obscure(place, opaque.what),
                    _ => self.graph.emit(Op::Store { address: address.clone(), value }),
                }
            }
        }
        Ok(())
    }

    /// `place = value`, with the value of that expression.
    pub(super) fn assign(&mut self, place: &Place, value: Value) -> Result<Value> {
        let Value { expr, ty, .. } = self.convert(value, &place.ty)?;
        self.store(place, expr.clone())?;
        self.written(place)?;
        Ok(match &place.location {
            Location::Var(var) => Value::new(Expr::Var(*var, ty.width()), ty),
            Location::Bits(_, field) => field_value(expr, *field, &ty),
            Location::Memory(address) if ty.record().is_some() => Value::new(address.clone(), ty),
            Location::Memory(_) => Value::new(expr, ty),
        })
    }

    /// As `memmove`.
    pub(super) fn copy(&mut self, to: Expr, from: Expr, size: Expr) -> Result<()> {
        self.check_access(&to, &size)?;
        self.check_access(&from, &size)?;
        self.graph.emit(Op::Copy { to, from, size });
        Ok(())
    }

    /// A copy of a struct in a slot of its own. Any other value is returned as it is.
    pub(super) fn detach(&mut self, value: Value) -> Result<Value> {
        if value.ty.record().is_none() {
            return Ok(value);
        }
        let slot = self.graph.slot("%copy", value.ty.layout());
        self.copy(slot.clone(), value.expr, self.size_of(&value.ty)?)?;
        Ok(Value::new(slot, value.ty))
    }

    /// Lets the adversary pick what a variable holds.
    pub(super) fn scramble(&mut self, place: &Place) {
        match (&place.location, place.ty.size()) {
            (&Location::Var(var), _) if place.ty.is_bool() => {
                let value = self.graph.choose(&place.ty, Choice::Any);
                self.graph.emit(Op::Assign(var, value));
            }
            (&Location::Var(var), _) => self.graph.emit(Op::Choose(var, Choice::Any)),
            (Location::Memory(address), _) if place.ty.is_bool() => {
                let value = self.graph.choose(&place.ty, Choice::Any);
                self.graph.emit(Op::Store { address: address.clone(), value });
            }
            (Location::Memory(address), Some(size)) => {
                self.graph.emit(Op::Havoc(address.clone(), Extent::Bytes(word(size))));
            }
            _ => {}
        }
    }

    /// Fills a place in memory with bytes that are not modelled.
    pub(super) fn obscure(&mut self, place: &Place, what: &str) {
        let (Some(address), Some(size)) = (place.address(), place.ty.size()) else { return };
        for start in (0..size).step_by(16) {
            let width = (size - start).min(16) as u32 * 8;
            let value = self
                .graph
                .compute(width, Kind::Integer, |var| Op::Choose(var, Choice::Unmodelled(what.into())));
            self.graph.emit(Op::Store { address: offset(address.clone(), start), value });
        }
    }

    /// Under `"ub"`, stops the run unless the bytes lie in a live object. Otherwise the engines see to it.
    pub(super) fn check_access(&mut self, address: &Expr, size: &Expr) -> Result<()> {
        if !self.checks_undefined() {
            return Ok(());
        }
        let known_room = constant_address(address).and_then(|(base, start)| match base {
            Base::Slot(id) => self.graph.slots[id].layout.size().checked_sub(start),
            Base::Static(id) => self.program.statics[id].object.layout.size().checked_sub(start),
            Base::Function(_) => None,
        });
        if known_room.zip(size.as_constant()).is_some_and(|(room, size)| size <= room.into()) {
            return Ok(());
        }
        let room = self.graph.compute(64, Kind::Integer, |var| Op::Room(var, address.clone()));
        self.require(at_most(size.clone(), room), Fault::OutOfBounds)
    }

    /// Under `"ub"`, stops the run if the pointer is null.
    pub(super) fn check_not_null(&mut self, pointer: &Expr) -> Result<()> {
        if self.checks_undefined() {
            self.require(nonzero(pointer.clone()), Fault::NullPointer)
        } else {
            Ok(())
        }
    }
}

//! Lvalues: reading them, writing them, and checking that they exist.

use super::bits::{TRUE, and, base_of, constant_address, extended, nonzero, offset, or};

use super::link::{Definition, Home};
use super::value::{Origin, Value};
use super::{Lowerer, Result};
use crate::Target;
use crate::cfg::BinaryOp::{LShr, Mul, Shl};
use crate::cfg::{Base, Choice, Condition, Expr, Extent, Fault, Kind, Op, Var, mask};
use crate::types::{BitField, Length, Shape, Type};

/// An lvalue, or a function.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) location: Location,
    pub(super) ty: Type,
    /// Whether it is visibly a variable or a member, rather than perhaps an element of an array.
    pub(super) lone: bool,
    /// Whether its object may go on past its type, as one that a pointer points to may, and so its last member.
    pub(super) open_ended: bool,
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
        Self { location: Location::Memory(address), ty, lone: false, open_ended: true }
    }

    /// A member.
    pub(super) fn part(address: Expr, ty: Type, bits: Option<BitField>) -> Self {
        let location = match bits {
            Some(bits) => Location::Bits(address, bits),
            None => Location::Memory(address),
        };
        Self::named(location, ty)
    }

    /// A variable.
    pub(super) fn named(location: Location, ty: Type) -> Self {
        Self { location, ty, lone: true, open_ended: false }
    }

    pub(super) fn address(&self) -> Option<Expr> {
        if let Location::Memory(address) = &self.location { Some(address.clone()) } else { None }
    }

    /// A trailing array of 0 or 1 elements stands for a longer one, so its size says nothing.
    fn origin(&self, target: &Target) -> Origin {
        let flexible = matches!(self.ty.shape, Shape::Array(_, Length::Fixed(0 | 1)));
        self.ty.size().filter(|_| self.lone && !flexible).map_or(Origin::Unknown, |size| {
            Origin::Within(Expr::constant(size.into(), target.pointer_width()))
        })
    }
}

/// The value of a bit-field whose bits are the low ones of `bits`.
fn field_value(bits: Expr, field: BitField, ty: &Type, target: &Target) -> Value {
    let declared = ty.integer().expect("a bit-field has an integer type");
    let ty = declared.narrowed(field.width, target);
    Value::new(extended(bits.resized(field.width), declared.signed, ty.width), ty.into())
}

impl Lowerer<'_> {
    /// The size in bytes. As in gcc, that of `void` and of a function is 1.
    pub(super) fn size_of(&self, ty: &Type) -> Result<Expr> {
        let count = match (ty.size(), &ty.shape) {
            (Some(size), _) => return Ok(self.word(size)),
            (_, Shape::Void | Shape::Function(_)) => return Ok(self.word(1)),
            (_, Shape::Array(element, Length::Fixed(count))) => (element, self.word(*count)),
            (_, Shape::Array(element, Length::Variable(count))) => {
                (element, Expr::Var(*count, self.target.pointer_width()))
            }
            _ => return self.fail(format!("`{ty}` is incomplete, so it has no size")),
        };
        Ok(Expr::binary(Mul, count.1, self.size_of(count.0)?))
    }

    /// `&place`.
    pub(super) fn address_of(&self, place: Place) -> Result<Value> {
        match place.address() {
            Some(expr) => {
                Ok(Value { expr, origin: place.origin(&self.target), ty: place.ty.pointer(&self.target) })
            }
            None => self.fail("this has no address"),
        }
    }

    /// The value of the place. An array or a function becomes a pointer.
    pub(super) fn load(&mut self, place: &Place) -> Result<Value> {
        let is_device = self.is_device(place);
        if is_device.as_constant() == Some(0) || !place.ty.is_scalar() && place.ty.record().is_none() {
            return self.load_stored(place);
        }
        let stored = self.graph.split(is_device);
        let mut picked = self.pick(&place.ty, Choice::Any);
        if let Location::Bits(_, field) = place.location {
            picked = field_value(picked.expr, field, &place.ty, &self.target);
        }
        let (var, done) = (self.graph.temporary(picked.expr.width(), picked.ty.kind()), self.graph.node());
        self.graph.emit(Op::Assign(var, picked.expr.clone()));
        self.graph.jump(done);
        self.graph.at = stored;
        let value = self.load_stored(place)?.expr;
        self.graph.emit(Op::Assign(var, value));
        self.graph.enter(done);
        Ok(Value::new(Expr::Var(var, picked.expr.width()), picked.ty))
    }

    fn load_stored(&mut self, place: &Place) -> Result<Value> {
        let ty = place.ty.unqualified();
        let expr = match (&place.location, &ty.shape) {
            (Location::Var(Var::Global(id)), _) if self.frame.constant && place.ty.constant => {
                self.program.globals[*id].initial.clone()
            }
            (Location::Var(var), _) => Expr::Var(*var, ty.width(&self.target)),
            (Location::Bits(address, field), _) => {
                let bytes = self.load_bytes(address, field.span(), Kind::Integer)?;
                let shift = Expr::constant(field.shift.into(), field.span());
                return Ok(field_value(Expr::binary(LShr, bytes, shift), *field, &ty, &self.target));
            }
            (Location::Memory(address), Shape::Array(..) | Shape::Function(_)) => {
                return Ok(Value {
                    expr: address.clone(),
                    origin: place.origin(&self.target),
                    ty: place.ty.clone().adjusted(&self.target),
                });
            }
            (Location::Memory(address), Shape::Record(_)) => address.clone(),
            (Location::Memory(_), Shape::Void) => return Ok(Value::void()),
            (Location::Memory(address), Shape::Opaque(opaque)) => {
                self.check(Condition::Readable(address.clone(), self.word(opaque.size)));
                return Ok(self.zero(&ty));
            }
            // The adversary fills memory by the byte, but a `_Bool` has just two values.
            (Location::Memory(address), _) if ty.is_bool() => {
                nonzero(self.load_bytes(address, ty.width(&self.target), ty.kind())?)
                    .resized(ty.width(&self.target))
            }
            (Location::Memory(address), _) => self.load_bytes(address, ty.width(&self.target), ty.kind())?,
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

        Ok(self.graph.compute(width, kind, |var| Op::Load(var, address.clone())))
    }

    /// Writes a value of the place's type, unseen by the monitor.
    pub(super) fn store(&mut self, place: &Place, value: Expr) -> Result<()> {
        let is_device = self.is_device(place);
        if is_device.as_constant().is_some() {
            return self.store_in_object(place, value);
        }
        let done = self.graph.split(is_device.inverted());
        self.store_in_object(place, value).map(|()| self.graph.enter(done))
    }

    fn store_in_object(&mut self, place: &Place, value: Expr) -> Result<()> {
        match (&place.location, &place.ty.shape) {
            (Location::Var(var), _) => self.graph.emit(Op::Assign(*var, value)),
            (Location::Bits(address, field), _) => {
                let span = field.span();
                let shift = Expr::constant(field.shift.into(), span);
                let mut value = Expr::binary(Shl, value.resized(field.width).resized(span), shift);
                if span != field.width {
                    let others = Expr::constant(!(mask(field.width) << field.shift), span);
                    value = or(and(self.load_bytes(address, span, Kind::Integer)?, others), value);
                }
                self.graph.emit(Op::Store { address: address.clone(), value });
            }
            (_, Shape::Void | Shape::Array(..) | Shape::Function(_)) => {
                return self.fail(format!("`{}` cannot be assigned to", place.ty));
            }
            (Location::Memory(address), Shape::Record(_)) => {
                self.copy(address.clone(), value, self.size_of(&place.ty)?)?;
            }
            (Location::Memory(address), shape) => match shape {
                Shape::Opaque(opaque) => self.make_unmodelled(place, opaque.what),
                _ => self.graph.emit(Op::Store { address: address.clone(), value }),
            },
        }
        Ok(())
    }

    /// `place = value`, with the value of that expression.
    pub(super) fn assign(&mut self, place: &Place, value: Value) -> Result<Value> {
        let Value { expr, ty, .. } = self.convert(value, &place.ty)?;
        self.store(place, expr.clone())?;
        self.written(place)?;
        Ok(match &place.location {
            Location::Var(var) if !place.ty.volatile => {
                Value::new(Expr::Var(*var, ty.width(&self.target)), ty)
            }
            Location::Bits(_, field) => field_value(expr, *field, &ty, &self.target),
            Location::Memory(address) if ty.record().is_some() => Value::new(address.clone(), ty),
            Location::Var(_) | Location::Memory(_) => Value::new(expr, ty),
        })
    }

    /// As `memmove`.
    pub(super) fn copy(&mut self, to: Expr, from: Expr, size: Expr) -> Result<()> {
        self.graph.emit(Op::Copy { to, from, size });
        Ok(())
    }

    /// A copy of a struct in a slot of its own. Any other value is returned as it is.
    pub(super) fn detach(&mut self, value: Value) -> Result<Value> {
        if value.ty.record().is_none() {
            return Ok(value);
        }
        let slot = self.graph.slot("%copy", &value.ty);
        self.copy(slot.clone(), value.expr, self.size_of(&value.ty)?)?;
        Ok(Value::new(slot, value.ty))
    }

    /// Lets the adversary pick what a variable holds.
    pub(super) fn havoc(&mut self, place: &Place) {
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
                self.graph.emit(Op::Havoc(address.clone(), Extent::Bytes(self.word(size))));
            }
            _ => {}
        }
    }

    /// Fills a place in memory with bytes that are not modelled.
    pub(super) fn make_unmodelled(&mut self, place: &Place, what: &str) {
        let (Some(address), Some(size)) = (place.address(), place.ty.size()) else { return };
        for start in (0..size).step_by(16) {
            let width = (size - start).min(16) as u32 * 8;
            let value = self
                .graph
                .compute(width, Kind::Integer, |var| Op::Choose(var, Choice::Unmodelled(what.into())));
            self.graph.emit(Op::Store { address: offset(address.clone(), start), value });
        }
    }

    /// What follows is undefined unless the condition holds.
    pub(super) fn require(&mut self, condition: Expr, fault: Fault) {
        if condition != TRUE {
            self.check(Condition::Holds(condition, fault));
        }
    }

    pub(super) fn check(&mut self, condition: Condition) {
        self.graph.emit(Op::Check(Box::new(condition)));
    }

    pub(super) fn holds_now(&mut self, condition: Condition) -> Expr {
        self.graph.compute(1, Kind::Integer, |var| Op::Test(var, Box::new(condition)))
    }

    /// Whether an access to the place is one to a device: it is `volatile`, and the program does not define it.
    fn is_device(&mut self, place: &Place) -> Expr {
        let is_undefined = |home| {
            self.linker
                .owner(home)
                .is_some_and(|id| matches!(self.linker.symbols[id].definition, Definition::None))
        };
        let known = match &place.location {
            _ if !place.ty.volatile || self.graph.monitor.is_some() || self.frame.constant => false,
            Location::Var(var) => matches!(*var, Var::Global(id) if is_undefined(Home::Global(id))),
            Location::Memory(address) | Location::Bits(address, _) => match base_of(address) {
                Some(base) => matches!(base, Base::Static(id) if is_undefined(Home::Static(id))),
                None => return self.holds_now(Condition::Device(address.clone())),
            },
        };
        Expr::Const(known.into(), 1)
    }
}

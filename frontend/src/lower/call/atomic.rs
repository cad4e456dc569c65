//! gcc's `__atomic_` and `__sync_` functions, and clang's `__c11_atomic_`. In a sequential program, each is the plain operation.

use lang_c::ast::BinaryOperator as C;

use crate::cfg::{Expr, Kind};
use crate::lower::bits::nonzero;
use crate::lower::expression::Syntax;
use crate::lower::place::Place;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::{Rank, Type};

/// The operator of an atomic read-modify-write, and whether it yields the old value.
fn atomic_update(name: &str) -> Option<(C, bool)> {
    let old = name.strip_prefix("fetch_and_").or_else(|| name.strip_prefix("fetch_"));
    let operator =
        match old.or_else(|| name.strip_suffix("_and_fetch")).or_else(|| name.strip_suffix("_fetch"))? {
            "add" => C::Plus,
            "sub" => C::Minus,
            "and" => C::BitwiseAnd,
            "or" => C::BitwiseOr,
            "xor" => C::BitwiseXor,
            _ => return None,
        };
    Some((operator, old.is_some()))
}

impl<'a> Lowerer<'a> {
    /// The result, if `name` is such a function without its prefix, and these are its arguments.
    pub(super) fn atomic(&mut self, name: &str, arguments: &'a [Syntax]) -> Result<Option<Value>> {
        let values = self.arguments(name, None, arguments)?;
        self.atomic_operation(name, &values)
    }

    /// The same for clang's. They take values where gcc's `_n` forms do, and add elements to a pointer.
    pub(super) fn c11_atomic(&mut self, name: &str, arguments: &'a [Syntax]) -> Result<Option<Value>> {
        let (mut values, order) = (self.arguments(name, None, arguments)?, self.zero(&self.target.int()));
        let name = match (name, &mut values[..]) {
            ("init", _) => {
                values.push(order);
                "store_n"
            }
            ("compare_exchange_strong" | "compare_exchange_weak", _) => {
                values.push(order);
                "compare_exchange_n"
            }
            ("fetch_add" | "fetch_sub", [object, count, _])
                if let Some(element) = object.ty.pointee().and_then(Type::pointee) =>
            {
                let size = Value::new(self.size_of(element)?, self.target.size());
                *count = self.arithmetic(&C::Multiply, count.clone(), size)?;
                name
            }
            ("load", _) => "load_n",
            ("store", _) => "store_n",
            ("exchange", _) => "exchange_n",
            _ => name,
        };
        self.atomic_operation(name, &values)
    }

    fn atomic_operation(&mut self, name: &str, values: &[Value]) -> Result<Option<Value>> {
        if matches!(name, "synchronize" | "thread_fence" | "signal_fence") {
            return Ok(Some(Value::void()));
        }
        let Some((object, rest)) = values.split_first().filter(|it| it.0.ty.pointee().is_some()) else {
            return Ok(None);
        };
        let place = self.dereference(object.clone())?;
        let flag = Place { ty: self.target.integer(Rank::Char, false).into(), ..place.clone() };
        Ok(Some(match (name, rest) {
            ("test_and_set", [_]) => {
                let old = self.exchange(&flag, self.integer(1, self.target.int()))?;
                self.convert(old, &Type::BOOL)?
            }
            ("clear", [_]) => self.assign(&flag, self.zero(&self.target.int()))?,
            _ if !place.ty.is_scalar() || place.ty.width(&self.target) > 64 => return Ok(None),
            ("load_n", [_]) => self.load(&place)?,
            ("load", [result, _]) => {
                let old = self.load(&place)?;
                self.assign(&self.dereference(result.clone())?, old)?
            }
            ("lock_release", []) => self.assign(&place, self.zero(&place.ty))?,
            ("store_n" | "exchange_n", [new, _]) | ("lock_test_and_set", [new]) => {
                self.exchange(&place, new.clone())?
            }
            ("store", [new, _]) => {
                let new = self.pointee(new)?;
                self.assign(&place, new)?
            }
            ("exchange", [new, result, _]) => {
                let new = self.pointee(new)?;
                let old = self.exchange(&place, new)?;
                self.assign(&self.dereference(result.clone())?, old)?
            }
            ("val_compare_and_swap", [expected, new]) => self.swap_if(&place, expected, new.clone())?.1,
            ("bool_compare_and_swap", [expected, new]) => {
                let (swapped, _) = self.swap_if(&place, expected, new.clone())?;
                Value::new(swapped.resized(8), Type::BOOL)
            }
            ("compare_exchange_n", [expected, new, _, _, _]) => {
                self.compare_exchange(&place, expected, new.clone())?
            }
            ("compare_exchange", [expected, new, _, _, _]) => {
                let new = self.pointee(new)?;
                self.compare_exchange(&place, expected, new)?
            }
            (_, [operand] | [operand, _]) if let Some((operator, yields_old)) = atomic_update(name) => {
                // These wrap, and add bytes to a pointer.
                let bits = Type::from(self.target.integer_of_size(
                    place.ty.size().unwrap_or(0).max(self.target.integer(Rank::Int, false).size),
                    false,
                ));
                let old = self.load(&place)?;
                let (a, b) = (self.convert(old.clone(), &bits)?, self.convert(operand.clone(), &bits)?);
                let new = self.arithmetic(&operator, a, b)?;
                let new = self.assign(&place, new)?;
                if yields_old { old } else { new }
            }
            _ => return Ok(None),
        }))
    }

    fn pointee(&mut self, pointer: &Value) -> Result<Value> {
        self.load(&self.dereference(pointer.clone())?)
    }

    /// Returns the old value.
    fn exchange(&mut self, place: &Place, new: Value) -> Result<Value> {
        let old = self.load(place)?;
        self.assign(place, new).map(|_| old)
    }

    /// Assigns if the place holds what is expected. Returns whether it did, and the old value.
    fn swap_if(&mut self, place: &Place, expected: &Value, new: Value) -> Result<(Expr, Value)> {
        let (old, expected) = (self.load(place)?, self.convert(expected.clone(), &place.ty)?);
        let equal = self.arithmetic(&C::Equals, old.clone(), expected)?;
        let equal = self.graph.snapshot(nonzero(equal.expr), Kind::Integer);
        let after = self.graph.split(equal.clone());
        self.assign(place, new)?;
        self.graph.enter(after);
        Ok((equal, old))
    }

    /// As on x86-64, the weak form never fails spuriously.
    fn compare_exchange(&mut self, place: &Place, expected: &Value, new: Value) -> Result<Value> {
        let wanted = self.pointee(expected)?;
        let (swapped, old) = self.swap_if(place, &wanted, new)?;
        let after = self.graph.split(swapped.clone().inverted());
        self.assign(&self.dereference(expected.clone())?, old)?;
        self.graph.enter(after);
        Ok(Value::new(swapped.resized(8), Type::BOOL))
    }
}

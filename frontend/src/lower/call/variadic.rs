//! Variadic arguments. The caller packs them into a slot, each at a multiple of 8 bytes, and the first word
//! of a `va_list` points at the next one.

use lang_c::ast::VaArgExpression;

use crate::cfg::{ARGUMENT_STRIDE, Expr, Kind, Layout};
use crate::lower::bits::offset;
use crate::lower::expression::Syntax;
use crate::lower::place::Place;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::{Shape, Type};

fn stride(ty: &Type) -> u64 {
    ty.size().unwrap_or(0).next_multiple_of(ARGUMENT_STRIDE)
}

impl<'a> Lowerer<'a> {
    /// The address of the packed arguments.
    pub(super) fn pack_variadic(&mut self, arguments: impl Iterator<Item = Value>) -> Result<Expr> {
        let (mut parts, mut size) = (Vec::new(), 0);
        for argument in arguments {
            let ty = argument.ty.promoted(&self.target);
            parts.push((size, self.convert(argument, &ty)?));
            size += stride(&ty);
        }
        if parts.is_empty() {
            return Ok(self.word(0));
        }
        let members = parts.iter().map(|(start, value)| (*start, String::new(), value.ty.layout())).collect();
        let slot = self.graph.slot_with(crate::lower::graph::object(
            "%arguments",
            Layout::Record(size, members),
            ARGUMENT_STRIDE,
        ));
        for (start, value) in parts {
            self.store(&Place::at(offset(slot.clone(), start), value.ty), value.expr)?;
        }
        Ok(slot)
    }

    /// The pointer inside a `va_list`.
    fn cursor(&mut self, list: &'a Syntax) -> Result<Place> {
        if self.target.va_list_is_pointer() {
            let list = self.place(list)?;
            return if list.ty.pointee().is_some() {
                Ok(list)
            } else {
                self.fail("a `va_list` is needed here")
            };
        }
        // The value of a struct is its address.
        let (list, pointer) = (self.value(list)?, self.target.pointer());
        let address = if list.ty.record().is_some() { list } else { self.convert(list, &pointer)? };
        Ok(Place::at(address.expr, pointer))
    }

    pub(super) fn va_start(&mut self, list: &'a Syntax) -> Result<()> {
        let Some(arguments) = self.frame.varargs.clone() else {
            return self.fail("`va_start` is used in a function that is not variadic");
        };
        let cursor = self.cursor(list)?;
        self.store(&cursor, arguments)
    }

    pub(super) fn va_copy(&mut self, to: &'a Syntax, from: &'a Syntax) -> Result<()> {
        let (to, from) = (self.cursor(to)?, self.cursor(from)?);
        let next = self.load(&from)?;
        self.store(&to, next.expr)
    }

    pub(in crate::lower) fn va_arg(&mut self, syntax: &'a VaArgExpression) -> Result<Value> {
        let cursor = self.cursor(&syntax.va_list)?;
        let ty = self.type_name(&syntax.type_name.node)?;
        let next = self.load(&cursor)?.expr;
        let next = self.graph.snapshot(next, Kind::Pointer);
        self.store(&cursor, offset(next.clone(), stride(&ty)))?;
        if !matches!(ty.shape, Shape::Float(..)) {
            return self.load(&Place::at(next, ty));
        }
        // A `_Float32` has been packed as a `float` is.
        let value = self.load(&Place::at(next, ty.promoted(&self.target)))?;
        self.convert(value, &ty)
    }
}

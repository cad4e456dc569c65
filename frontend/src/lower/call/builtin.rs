//! gcc's built-in functions, and the calls that stand for syntax that the parser lacks.

use lang_c::ast::Expression;

use crate::cfg::BinaryOp::{self, Add, Eq, LShr, Mul, Shl, Sub, Xor};
use crate::cfg::{Expr, Fault, Kind, Real, StopReason, Width};
use crate::lower::bits::{extended, nonzero, or};
use crate::lower::expression::{Operand, Syntax};
use crate::lower::prescan::identifier;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::{Rank, Type};

fn bit(value: &Expr, index: Width) -> Expr {
    Expr::binary(LShr, value.clone(), Expr::constant(index.into(), value.width())).resized(1)
}

fn int(value: Width) -> Expr {
    Expr::Const(value.into(), 32)
}

/// `count` of the first set bit among `indices`, or else `none`.
fn first_set(
    value: &Expr,
    indices: impl DoubleEndedIterator<Item = Width>,
    count: impl Fn(Width) -> Width,
    none: Width,
) -> Expr {
    indices.rev().fold(int(none), |later, index| Expr::ite(bit(value, index), int(count(index)), later))
}

fn swap_bytes(value: &Expr) -> Expr {
    let width = value.width();
    let shift = |op, operand, by: Width| Expr::binary(op, operand, Expr::constant(by.into(), width));
    let moved = |at| shift(Shl, shift(LShr, value.clone(), at).resized(8).resized(width), width - 8 - at);
    (0..width).step_by(8).map(moved).fold(Expr::Const(0, width), or)
}

impl<'a> Lowerer<'a> {
    /// The result, if `name` is built in and these are its arguments.
    pub(super) fn builtin(&mut self, name: &str, arguments: &'a [Syntax]) -> Result<Option<Operand>> {
        let name_of = |argument: &'a Syntax| identifier(&argument.node).unwrap_or("");
        let value = match (name, arguments) {
            ("__qprover_local", [function, local]) if self.frame.evaluation.is_some() => {
                return self
                    .shadow(name_of(function), name_of(local))
                    .map(|place| Some(Operand::Place(place)));
            }
            ("__qprover_label_address", [label]) => self.label_address(name_of(label)),
            ("__qprover_goto", [target]) => {
                let address = self.value_as(target, &self.target.pointer())?;
                self.computed_goto(address)?;
                Value::void()
            }
            ("__qprover_asm_goto", _) => {
                self.graph.give_up("`asm goto`");
                Value::void()
            }
            ("__builtin_choose_expr", [condition, then, otherwise]) => {
                let chosen = if self.integer_constant(condition)? == 0 { otherwise } else { then };
                return self.operand(chosen).map(Some);
            }
            _ => {
                let value = match (
                    name.strip_prefix("__builtin_"),
                    name.strip_prefix("__atomic_").or(name.strip_prefix("__sync_")),
                ) {
                    (Some(name), _) => self.special_form(name, arguments)?,
                    (_, Some(name)) => self.atomic(name, arguments)?,
                    _ if let Some(name) = name.strip_prefix("__c11_atomic_") => {
                        self.c11_atomic(name, arguments)?
                    }
                    _ => None,
                };
                return Ok(value.map(Operand::Value));
            }
        };
        Ok(Some(Operand::Value(value)))
    }

    fn special_form(&mut self, name: &str, arguments: &'a [Syntax]) -> Result<Option<Value>> {
        let int = self.target.int();
        let truth = |holds: bool| {
            Value::new(Expr::Const(holds.into(), 8 * int.size().unwrap_or(0) as Width), int.clone())
        };
        let void = |()| Value::void();
        Ok(Some(match (name, arguments) {
            ("expect" | "expect_with_probability", [_, _, ..]) => {
                let value = self.arguments(name, None, arguments)?.swap_remove(0);
                self.convert(value, &self.target.long())?
            }
            ("assume_aligned", [_, ..]) => {
                let value = self.arguments(name, None, arguments)?.swap_remove(0);
                self.convert(value, &self.target.pointer())?
            }
            ("constant_p", [operand]) => {
                let value = self.unevaluated(|this| this.value(operand))?;
                truth(
                    matches!(value.expr, Expr::Const(..) | Expr::Real(_))
                        || self.literal_at(&value.expr).is_some(),
                )
            }
            ("types_compatible_p", [a, b]) => match (&a.node, &b.node) {
                (Expression::SizeOfTy(a), Expression::SizeOfTy(b)) => {
                    truth(self.type_name(&a.node.0.node)?.matches(&self.type_name(&b.node.0.node)?))
                }
                _ => return Ok(None),
            },
            // gcc may always answer that it does not know.
            ("object_size" | "dynamic_object_size", [_, mode]) => {
                let mode = self.integer_constant(mode)?;
                self.integer(if mode < 2 { u128::MAX } else { 0 }, self.target.size())
            }
            ("strlen", [text]) if let Expression::StringLiteral(pieces) = &text.node => {
                let units = crate::lower::expression::literal::Text::new(&pieces.node, &self.target).units;
                self.integer(units.iter().take_while(|&&unit| unit != 0).count() as u128, self.target.size())
            }
            ("trap", []) => {
                self.observe(crate::lower::monitor::Event::Stop(StopReason::Abort))?;
                Value::void()
            }
            ("unreachable", []) => {
                self.unreachable();
                Value::void()
            }
            ("prefetch" | "va_end", _) => arguments.iter().try_for_each(|a| self.effects(a)).map(void)?,
            ("va_start", [list, ..]) => self.va_start(list).map(void)?,
            ("va_copy", [to, from]) => self.va_copy(to, from).map(void)?,
            ("return_address" | "frame_address", [_]) => {
                self.unmodelled(&self.target.pointer(), format!("`__builtin_{name}`"))
            }
            ("inf" | "huge_val", []) if self.target.double_size == 8 => {
                Value::real(Real::from_bits(f64::INFINITY.to_bits(), 64))
            }
            ("inf" | "huge_val" | "inff" | "huge_valf", []) => {
                Value::real(Real::from_bits(f32::INFINITY.to_bits().into(), 32))
            }
            ("nan", [_]) if self.target.double_size == 8 => Value::real(Real::some_nan(64, false)),
            ("nan" | "nanf", [_]) => Value::real(Real::some_nan(32, false)),
            ("signbit", _) => {
                self.arguments(name, None, arguments)?;
                self.unmodelled(&self.target.int(), format!("`{name}`"))
            }
            _ if let Some(value) = self.classify(name, arguments)? => value,
            (_, [operand]) => return self.bit_function(name, operand),
            (_, [_, _, _]) => return self.checked_arithmetic(name, arguments),
            _ => return Ok(None),
        }))
    }

    fn bit_function(&mut self, name: &str, operand: &'a Syntax) -> Result<Option<Value>> {
        let stem = name.trim_end_matches('l');
        let integer = match (stem, name.len() - stem.len()) {
            ("bswap16", _) => self.target.integer_of_size(2, false),
            ("bswap32", _) => self.target.integer_of_size(4, false),
            ("bswap64", _) => self.target.integer_of_size(8, false),
            ("bswap128", _) => self.target.integer_of_size(16, false),
            ("popcount" | "parity" | "clz" | "ctz" | "ffs" | "clrsb", longs @ 0..=2) => {
                self.target.integer([Rank::Int, Rank::Long, Rank::LongLong][longs], false)
            }
            _ => return Ok(None),
        };
        let ty = Type::from(integer);
        let value = self.value_as(operand, &ty)?;
        let (value, width) = (self.graph.share(value), ty.width(&self.target));
        if matches!(stem, "clz" | "ctz") {
            self.require(nonzero(value.clone()), Fault::Shift);
        }
        let bits = (0..width).map(|index| bit(&value, index).resized(32));
        let count = match stem {
            "popcount" => bits.fold(int(0), |sum, bit| Expr::binary(Add, sum, bit)),
            "parity" => bits.fold(int(0), |sum, bit| Expr::binary(Xor, sum, bit)),
            "clz" => first_set(&value, (0..width).rev(), |index| width - 1 - index, width),
            "ctz" => first_set(&value, 0..width, |index| index, width),
            "ffs" => first_set(&value, 0..width, |index| index + 1, 0),
            "clrsb" => {
                let unlike = Expr::binary(Xor, value.clone(), bit(&value, width - 1).sign_resized(width));
                first_set(
                    &self.graph.share(unlike),
                    (0..width - 1).rev(),
                    |index| width - 2 - index,
                    width - 1,
                )
            }
            _ => return Ok(Some(Value::new(swap_bytes(&value), ty))),
        };
        Ok(Some(Value::new(count.resized(self.target.int().width(&self.target)), self.target.int())))
    }

    /// `__builtin_add_overflow` and its kin. Twice the widest operand's width holds the true result.
    fn checked_arithmetic(&mut self, name: &str, arguments: &'a [Syntax]) -> Result<Option<Value>> {
        let stores = !name.ends_with("_p");
        let Some(stem) = name.trim_end_matches("_p").strip_suffix("_overflow") else { return Ok(None) };
        let operations: [(&str, BinaryOp); 3] = [("add", Add), ("sub", Sub), ("mul", Mul)];
        let Some((word, op)) = operations.into_iter().find(|(word, _)| stem.contains(word)) else {
            return Ok(None);
        };
        let [mut a, mut b, result] =
            self.arguments(name, None, arguments)?.try_into().expect("three arguments");
        let place = if stores { Some(self.dereference(result.clone())?) } else { None };
        let ty = place.as_ref().map_or(result.ty, |place| place.ty.unqualified());
        if stem != word {
            (a, b) = (self.convert(a, &ty)?, self.convert(b, &ty)?);
        }
        let (Some(x), Some(y), Some(z)) = (a.ty.integer(), b.ty.integer(), ty.integer()) else {
            return self.fail(format!("`__builtin_{name}` needs integers"));
        };
        let width = 2 * x.width.max(y.width).max(z.width);
        if width > 128 {
            return Ok(None);
        }
        let exact = self.graph.share(Expr::binary(
            op,
            extended(a.expr, x.signed, width),
            extended(b.expr, y.signed, width),
        ));
        let wrapped = exact.clone().resized(z.width);
        let fits = Expr::binary(Eq, extended(wrapped.clone(), z.signed, width), exact);
        let fits = self.graph.snapshot(fits, Kind::Integer);
        place.map(|place| self.assign(&place, Value::new(wrapped, ty))).transpose()?;
        Ok(Some(Value::new(fits.inverted().resized(8), Type::BOOL)))
    }
}

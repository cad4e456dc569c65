//! Calls of `<math.h>`. Their results are never the adversary's: what is not computed is not modelled.

use std::path::Path;

use lang_c::ast::BinaryOperator as C;

use crate::cfg::{FloatOp, Math, Real, Width};
use crate::lower::bits::{and, nonzero, or};
use crate::lower::link::SymbolId;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::{Rank, Shape, Signature, Type};

/// Functions whose values are not computed, and that a program may call without their header.
const NOT_COMPUTED: [&str; 17] = [
    "erfc",
    "fma",
    "gamma",
    "lgamma",
    "tgamma",
    "j0",
    "j1",
    "jn",
    "y0",
    "y1",
    "yn",
    "logb",
    "ilogb",
    "nextafter",
    "nexttoward",
    "significand",
    "scalbln",
];

/// What a name in `<math.h>` stands for.
#[derive(Clone, Copy)]
pub(super) struct Function {
    /// None if it is not computed.
    math: Option<Math>,
    /// The `f` or `l` at the end of the name.
    suffix: Option<char>,
    /// The rank of the result, for `lround` and its kin.
    integer: Option<Rank>,
}

impl Function {
    pub(super) fn named(name: &str) -> Option<Self> {
        let with = |suffix: Option<char>| {
            let stem = suffix.map_or(Some(name), |suffix| name.strip_suffix(suffix))?;
            let (stem, integer) = match stem {
                "lround" | "lrint" => (&stem[1..], Some(Rank::Long)),
                "llround" | "llrint" => (&stem[2..], Some(Rank::LongLong)),
                "scalbn" => ("ldexp", None),
                _ => (stem, None),
            };
            let math = Math::named(stem);
            (math.is_some() || NOT_COMPUTED.contains(&stem)).then_some(Self { math, suffix, integer })
        };
        [None, Some('f'), Some('l')].into_iter().find_map(with)
    }

    /// A program may have a `log` of its own, in a file that is left out.
    pub(super) fn is_declared_by(self, signature: &Signature) -> bool {
        let is_float = |ty: &Type| matches!(ty.shape, Shape::Float(..));
        !signature.prototyped || signature.parameters.iter().any(is_float)
    }
}

impl Lowerer<'_> {
    /// Whether the C library declares it in `<math.h>`, or among its conversions of text to floating point.
    pub(super) fn is_numerical(&self, id: SymbolId, signature: &Signature) -> bool {
        let symbol = &self.linker.symbols[id];
        let unit = &self.files[symbol.file].unit;
        let header =
            Path::new(unit.locate(symbol.offset).0).file_name().unwrap_or_default().to_string_lossy();
        let converts =
            matches!(&*header, "stdlib.h" | "wchar.h") && matches!(signature.result.shape, Shape::Float(..));
        unit.is_system(symbol.offset) && (header == "math.h" || header.starts_with("mathcalls") || converts)
    }

    /// Anything may follow a call that can write more than `errno`, as `lgamma` writes `signgam`.
    pub(super) fn not_computed(&mut self, name: &str, result: &Type, arguments: &[Value]) -> Result<Value> {
        let has_pointer = arguments.iter().any(|it| it.ty.pointee().is_some());
        if name.starts_with("nan") && has_pointer {
            self.call_library("strlen", arguments.to_vec())?;
        } else if has_pointer || result.is_void() || name.trim_start_matches('l').starts_with("gamma") {
            self.graph.give_up(format!("`{name}`"));
            return Ok(self.zero(result));
        }
        self.doubt_errno(name)?;
        Ok(self.unmodelled(result, format!("the result of `{name}`")))
    }

    pub(super) fn math(&mut self, name: &str, function: Function, arguments: Vec<Value>) -> Result<Value> {
        let ty = match function.suffix {
            Some('f') => Shape::float(32).into(),
            Some(_) => self.target.long_double(),
            None => self.target.double(),
        };
        let width = ty.width(&self.target);
        let Some(math) = function.math else { return self.not_computed(name, &ty, &arguments) };
        if arguments.len() != math.arity() {
            return Err(self.wrong_count(&format!("`{name}`"), math.arity(), arguments.len()));
        }
        let operands = arguments.into_iter().map(|it| self.convert(it, &ty)).collect::<Result<Vec<_>>>()?;
        let exprs = operands.iter().map(|it| it.expr.clone()).collect();
        let result = Value::new(self.float(FloatOp::Math(math), exprs, width), ty);
        if math.may_fail() && !self.frame.unevaluated && self.frame.evaluation.is_none() {
            self.report_math_error(name, math, &result, &operands[0], width)?;
        }
        let Some(rank) = function.integer else { return Ok(result) };
        let ty = Type::from(self.target.integer(rank, true));
        Ok(Value::new(self.float(FloatOp::ToSigned, vec![result.expr], ty.width(&self.target)), ty))
    }

    /// Whether an error sets `errno` depends on the library and on the compiler's flags.
    fn report_math_error(
        &mut self,
        name: &str,
        math: Math,
        result: &Value,
        x: &Value,
        width: Width,
    ) -> Result<()> {
        let mut is = |value: &Value, operator, bound: f64| -> Result<_> {
            let bound = Value::real(Real::from_bits(bound.to_bits(), 64));
            Ok(nonzero(self.arithmetic(&operator, value.clone(), bound)?.expr))
        };
        let least = if width == 32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        let mut is_plain =
            and(is(result, C::Less, f64::INFINITY)?, is(result, C::Greater, f64::NEG_INFINITY)?);
        if matches!(math.name(), "exp" | "exp2" | "exp10" | "pow" | "ldexp" | "atan2") {
            let is_normal = or(is(result, C::GreaterOrEqual, least)?, is(result, C::LessOrEqual, -least)?);
            is_plain = and(is_plain, or(is_normal, is(x, C::Equals, 0.0)?));
        }
        let done = self.graph.split(is_plain.inverted());
        self.doubt_errno(name)?;
        self.graph.enter(done);
        Ok(())
    }

    fn doubt_errno(&mut self, name: &str) -> Result<()> {
        let errno = self.errno()?;
        let value = self.unmodelled(&errno.ty, format!("`errno` after `{name}`"));
        self.assign(&errno, value).map(drop)
    }
}

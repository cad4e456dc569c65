//! Numbers, characters and strings as they are written.

use std::iter::Peekable;
use std::str::Chars;

use dashu::integer::UBig;
use dashu::rational::RBig;
use lang_c::ast::{self, Constant, FloatBase, FloatFormat, IntegerBase, IntegerSize};

use crate::Target;
use crate::cfg::{Base, Expr, Real, signed};
use crate::lower::declare::interchange_float;
use crate::lower::place::Place;
use crate::lower::value::{Origin, Value};
use crate::lower::{Lowerer, Result};
use crate::types::{Integer, Length, Opaque, Rank, Shape, Type};

/// An exponent beyond this gives zero or infinity, whatever the digits.
const LARGEST_EXPONENT: i64 = 20_000;

/// The elements of a string literal, with its terminator.
pub(in crate::lower) struct Text {
    pub(in crate::lower) element: Type,
    pub(in crate::lower) units: Vec<u32>,
}

impl Text {
    /// From adjacent literals, each with its prefix and quotes.
    pub(in crate::lower) fn new(pieces: &[String], target: &Target) -> Self {
        let wide =
            pieces.iter().map(|piece| element_type(piece, target)).find(|element| element.width(target) > 8);
        let element = wide.unwrap_or(target.char());
        let mut units: Vec<u32> =
            pieces.iter().flat_map(|piece| decode(piece, element.width(target))).collect();
        units.push(0);
        Self { element, units }
    }

    pub(in crate::lower) fn plain(text: &str, target: &Target) -> Self {
        Self { element: target.char(), units: text.bytes().map(u32::from).chain([0]).collect() }
    }
}

/// The text of a narrow string literal.
pub(in crate::lower) fn text(pieces: &[String]) -> String {
    let bytes: Vec<u8> = pieces.iter().flat_map(|piece| decode(piece, 8)).map(|unit| unit as u8).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn element_type(literal: &str, target: &Target) -> Type {
    match literal.as_bytes() {
        [b'L', ..] => target.integer(target.wide_character.0, target.wide_character.1).into(),
        [b'U', ..] => target.exact_integer(4, false).into(),
        [b'u', b'"' | b'\'', ..] => target.exact_integer(2, false).into(),
        _ => target.char(),
    }
}

/// The code units between the quotes, in UTF-8, UTF-16 or UTF-32 as `width` says.
fn decode(literal: &str, width: u32) -> Vec<u32> {
    let start = literal.find(['"', '\'']).map_or(0, |quote| quote + 1);
    let mut rest = literal.get(start..literal.len().saturating_sub(1)).unwrap_or("").chars().peekable();
    let mut units = Vec::with_capacity(literal.len());
    while let Some(mut character) = rest.next() {
        if character == '\\' {
            if rest.peek().is_some_and(|digit| digit.is_digit(8)) {
                units.push(digits(&mut rest, 8, 3));
                continue;
            }
            character = match rest.next().unwrap_or('\\') {
                'x' => match digits(&mut rest, 16, usize::MAX) {
                    // Such a character has been respelled as an escape, before its type's width was known.
                    code @ 0x1_0000.. if let (16, Some(character)) = (width, char::from_u32(code)) => {
                        character
                    }
                    code => {
                        units.push(code);
                        continue;
                    }
                },
                'u' => char::from_u32(digits(&mut rest, 16, 4)).unwrap_or(char::REPLACEMENT_CHARACTER),
                'U' => char::from_u32(digits(&mut rest, 16, 8)).unwrap_or(char::REPLACEMENT_CHARACTER),
                'a' => '\x07',
                'b' => '\x08',
                'f' => '\x0c',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' => '\x0b',
                other => other,
            };
        }
        match width {
            8 => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
            16 => units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
            _ => units.push(character.into()),
        }
    }
    units
}

fn digits(rest: &mut Peekable<Chars<'_>>, radix: u32, most: usize) -> u32 {
    let digits = std::iter::from_fn(|| rest.next_if(|digit| digit.is_digit(radix))?.to_digit(radix));
    digits.take(most).fold(0, |value: u32, digit| value.wrapping_mul(radix).wrapping_add(digit))
}

fn character(literal: &str, target: &Target) -> Value {
    let element = element_type(literal, target);
    let integer = |bits, ty: Type| Value::new(Expr::constant(bits, ty.width(target)), ty);
    match decode(literal, element.width(target))[..] {
        [.., last] if element.width(target) > 8 => integer(last.into(), element),
        [byte] => integer(
            if target.char_is_signed { signed(byte.into(), 8) as u128 } else { byte.into() },
            target.int(),
        ),
        ref bytes => {
            integer(bytes.iter().fold(0, |all, &byte| all << 8 | u128::from(byte as u8)), target.int())
        }
    }
}

/// The first type that the suffix and the base allow and that holds the value.
fn integer(literal: &ast::Integer, target: &Target) -> Option<Value> {
    let radix = match literal.base {
        IntegerBase::Binary => 2,
        IntegerBase::Octal => 8,
        IntegerBase::Decimal => 10,
        IntegerBase::Hexadecimal => 16,
    };
    let value = u64::from_str_radix(&literal.number, radix).ok()?;
    let least = match literal.suffix.size {
        IntegerSize::Int => Rank::Int,
        IntegerSize::Long => Rank::Long,
        IntegerSize::LongLong => Rank::LongLong,
    };
    let has_int128 = target.platform.has_wide_registers() && !target.platform.is_clang();
    let ranks = [Rank::Int, Rank::Long, Rank::LongLong].into_iter().chain(has_int128.then_some(Rank::Int128));
    let ranks = ranks.filter(|&rank| rank >= least);
    let mut types = ranks.flat_map(|rank| [target.integer(rank, true), target.integer(rank, false)]);
    let may_lack_sign = |rank| match rank {
        _ if radix != 10 => true,
        Rank::Long => target.dialect.c90_constants,
        Rank::LongLong => target.dialect.c90_constants || target.platform.is_clang(),
        _ => false,
    };
    let allowed =
        |ty: &Integer| if literal.suffix.unsigned { !ty.signed } else { ty.signed || may_lack_sign(ty.rank) };
    let ty = types.find(|ty| allowed(ty) && ty.holds(value.into()))?;
    Some(Value::new(Expr::constant(value.into(), ty.width), ty.into()))
}

/// The exact value of a floating constant.
fn exact(literal: &ast::Float) -> Option<RBig> {
    let (radix, base, digit_weight, markers) = match literal.base {
        FloatBase::Decimal => (10, 10_u8, 1, ['e', 'E']),
        FloatBase::Hexadecimal => (16, 2, 4, ['p', 'P']),
    };
    let (mantissa, exponent) = literal.number.split_once(markers).unwrap_or((&literal.number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = RBig::from(UBig::from_str_radix(&format!("{whole}{fraction}"), radix).ok()?);
    let exponent = exponent.parse::<i64>().ok().filter(|exponent| exponent.abs() <= LARGEST_EXPONENT)?;
    let exponent = exponent - digit_weight * fraction.len() as i64;
    let scale = RBig::from(UBig::from(base).pow(exponent.unsigned_abs() as usize));
    Some(if exponent < 0 { digits / scale } else { digits * scale })
}

fn float(literal: &ast::Float, target: &Target) -> Option<Value> {
    let ty = Type::from(match &literal.suffix.format {
        FloatFormat::Float => Shape::float(32),
        FloatFormat::Double if target.dialect.single_precision_constants => Shape::float(32),
        FloatFormat::Double => target.double().shape,
        FloatFormat::LongDouble => target.long_double().shape,
        FloatFormat::TS18661Format(format) => interchange_float(format, target),
    });
    let opaque = |ty: Type| Value::new(Expr::Const(0, 8), ty);
    Some(match ty.shape {
        _ if literal.suffix.imaginary => opaque(Shape::Opaque(Opaque::complex(&ty, target)).into()),
        Shape::Float(width @ 65.., _) => {
            let exact = exact(literal)?;
            Value { origin: Origin::LongDouble(exact.clone()), ..Value::real(Real::unrounded(exact, width)) }
        }
        Shape::Float(width, _) => {
            let real = if target.has_extended_constants() { Real::unrounded } else { Real::nearest };
            Value { ty, ..Value::real(real(exact(literal)?, width)) }
        }
        _ => opaque(ty),
    })
}

impl Lowerer<'_> {
    pub(super) fn constant(&self, constant: &Constant) -> Result<Value> {
        let value = match constant {
            Constant::Integer(literal) if literal.suffix.imaginary => {
                Some(self.zero(&Shape::Opaque(Opaque::complex(&self.target.int(), &self.target)).into()))
            }
            Constant::Integer(literal) => integer(literal, &self.target),
            Constant::Float(literal) => float(literal, &self.target),
            Constant::Character(literal) => Some(character(literal, &self.target)),
        };
        value.ok_or_else(|| self.diagnostic("this constant is out of range"))
    }

    /// The array that a string literal denotes.
    pub(in crate::lower) fn string(&mut self, text: &Text) -> Place {
        let ty = text.element.clone().array(Length::Fixed(text.units.len() as u64));
        let step = text.element.size().unwrap_or(1) as usize;
        let bytes: Vec<u8> = text
            .units
            .iter()
            .flat_map(|unit| {
                (0..step as u64)
                    .map(|at| (*unit >> (8 * self.program.architecture.significance(at, step as u64))) as u8)
            })
            .collect();
        let id = self.linker.strings.get(&bytes).copied().unwrap_or_else(|| {
            let shown: String =
                String::from_utf8_lossy(&bytes[..bytes.len() - step]).chars().take(24).collect();
            let id = self.new_static(&format!("{shown:?}"), &ty);
            let home = &mut self.program.statics[id];
            home.read_only = true;
            home.object.alignment = step as u64;
            home.initial = (0..).zip(&bytes).map(|(at, &byte)| (at, Expr::Const(byte.into(), 8))).collect();
            self.linker.strings.insert(bytes, id);
            id
        });
        Place::at(self.program.address(Base::Static(id)), ty)
    }

    /// The text at a pointer that is visibly a string literal.
    pub(in crate::lower) fn literal_at(&self, pointer: &Expr) -> Option<String> {
        self.program.text(pointer).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}

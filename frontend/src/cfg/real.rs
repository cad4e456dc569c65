//! Floating-point values, read in two ways at once.
//!
//! The program sees IEEE 754 arithmetic. A probability or a reward is exact arithmetic on the numbers as
//! written. So each value carries both results. Where a function of `<math.h>` has no rational result, or a vast one, the
//! second is an interval.
//!
//! A `long double` that is wider than a `double` is known by the two doubles next to it, which are often the same.

use dashu::base::BitTest;
use dashu::float::round::mode::HalfEven;
use dashu::rational::RBig;

use super::enclosure::{self, Enclosure};
use super::{Math, RealRange, Rounding, Width, mask, signed};

/// An exact value with more bits than this is dropped, so that a loop cannot grow one without limit.
pub(super) const MOST_EXACT_BITS: usize = 1 << 14;

/// A `float`, a `double` or a `long double`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Real {
    bits: u64,
    width: Width,
    exact: Option<RBig>,
    /// Where the exact result lies, if just that is known of it.
    near: Option<Enclosure>,
    /// What else the program may see: where the target rounds as it likes, libraries differ, or the adversary has picked an interval.
    enclosure: Option<Enclosure>,
}

/// An operand or a result of a [`FloatOp`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    /// An integer or a condition, with its width.
    Integer(u128, Width),
    /// A floating-point value.
    Real(Real),
}

/// A floating-point operation. The width of its result is that of the variable that it sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    /// `a + b`.
    Add,
    /// `a - b`.
    Sub,
    /// `a * b`.
    Mul,
    /// `a / b`.
    Div,
    /// `-a`.
    Neg,
    /// The condition `a == b`.
    Eq,
    /// The condition `a < b`.
    Lt,
    /// The condition `a <= b`.
    Le,
    /// From one floating-point width to another.
    Convert,
    /// From a signed integer.
    FromSigned,
    /// From an unsigned integer.
    FromUnsigned,
    /// To a signed integer, towards zero.
    ToSigned,
    /// To an unsigned integer, towards zero.
    ToUnsigned,
    /// A function of `<math.h>`.
    Math(Math),
    /// The sum of the exact values, rounded once, so that equal sums are equal values.
    ExactAdd,
    /// The condition that `a <= b` holds for the exact values.
    ExactLe,
}

impl Real {
    /// The value nearest to `exact`, if `width` is 32 or 64.
    pub fn nearest(exact: RBig, width: Width) -> Self {
        let value = if width == 32 { exact.to_f32().value().into() } else { exact.to_f64().value() };
        Self::new(value, width, Some(exact))
    }

    /// One that may be `exact` rounded to that width, or to any greater one.
    pub(crate) fn unrounded(exact: RBig, width: Width) -> Self {
        let enclosure = Enclosure::around(&exact, &exact, width);
        Self::nearest(exact, width).within(enclosure)
    }

    pub(super) fn within(self, enclosure: Enclosure) -> Self {
        let [least, greatest] = enclosure.ends();
        Self {
            enclosure: (least.to_bits() != greatest.to_bits() || least.is_nan()).then_some(enclosure),
            ..self
        }
    }

    /// The least and the greatest that an operation may see.
    pub(super) fn ends(&self, is_sum: bool) -> [f64; 2] {
        self.enclosure.filter(|it| is_sum || !it.is_for_sums).map_or([self.value(); 2], Enclosure::ends)
    }

    /// What a `long double` constant converts to. It has been rounded once already, to so many `digits`.
    pub(crate) fn from_long_double(exact: RBig, digits: u32, width: Width) -> Self {
        let rounded =
            RBig::try_from(exact.to_float::<HalfEven, 2>(digits as usize).value()).expect("it is finite");
        Self::new(Self::nearest(rounded, width).value(), width, Some(exact))
    }

    /// Any value whose encoding lies between these two. Unless they are the same, both must be finite or both NaN, with one sign.
    pub fn between(ends: [u64; 2], width: Width) -> Self {
        let [first, last] = ends.map(|bits| Self::from_bits(bits, width));
        let enclosure = Enclosure::spanning(&[first.value(), last.value()]);
        if first.value().is_nan() {
            Self::some_nan(width, first.may_signal())
        } else {
            first.within(enclosure)
        }
    }

    /// A NaN whose bits are not known. Those that it holds just tell whether it is quiet.
    pub(crate) fn some_nan(width: Width, may_signal: bool) -> Self {
        let infinity = Self::new(f64::INFINITY, width, None).bits;
        let bits = infinity | if may_signal { 1 } else { quiet_bit(width) };
        Self { enclosure: Some(Enclosure::between(f64::NAN, f64::NAN)), ..Self::from_bits(bits, width) }
    }

    /// Whether it is sure to be a NaN.
    pub fn is_nan(&self) -> bool {
        self.value().is_nan() && !enclosure::is_open(self.ends(true))
    }

    /// Whether it is a NaN that is not known to be quiet.
    pub(super) fn may_signal(&self) -> bool {
        self.is_nan() && self.bits & quiet_bit(self.width) == 0
    }

    /// The value that memory holds. Unless it is zero, nothing says what was written.
    pub fn from_bits(bits: u64, width: Width) -> Self {
        Self { bits, width, exact: (bits == 0).then_some(RBig::ZERO), near: None, enclosure: None }
    }

    pub(super) fn new(value: f64, width: Width, exact: Option<RBig>) -> Self {
        let bits = if width == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
        let exact = exact.filter(|r| r.numerator().bit_len() + r.denominator().bit_len() <= MOST_EXACT_BITS);
        Self { bits, width, exact, near: None, enclosure: None }
    }

    /// The IEEE 754 encoding, unless it is that of a `long double`, or depends on how the target rounds.
    pub fn bits(&self) -> Option<u64> {
        (self.width <= 64 && self.enclosure.is_none_or(|it| it.is_for_sums)).then_some(self.bits)
    }

    /// That of its type, with any padding.
    pub fn width(&self) -> Width {
        self.width
    }

    /// The result of exact arithmetic on the numbers as written, if there is one.
    pub fn exact(&self) -> Option<&RBig> {
        self.exact.as_ref()
    }

    /// The least and the greatest that this result may be, if that is known.
    pub fn exact_ends(&self) -> Option<[RBig; 2]> {
        let Some(near) = self.near else { return self.exact.clone().map(|it| [it.clone(), it]) };
        let [least, greatest] = near.ends().map(|end| RBig::try_from(end).ok());
        Some([least?, greatest?])
    }

    /// The nearest doubles around those.
    pub(super) fn around_exact(&self) -> Option<[f64; 2]> {
        self.near.or_else(|| self.exact().map(|it| Enclosure::around(it, it, 64))).map(Enclosure::ends)
    }

    /// Whether it lies in the range, if that is known.
    pub fn is_within(&self, range: RealRange) -> Option<bool> {
        match range {
            RealRange::Probability | RealRange::Reward => {
                let side = |it| (it < RBig::ZERO, range == RealRange::Probability && it > RBig::ONE);
                let [least, greatest] = self.exact_ends()?.map(side);
                (least == greatest).then_some(least == (false, false))
            }
            RealRange::Integer(width, signed) => {
                let op = if signed { FloatOp::ToSigned } else { FloatOp::ToUnsigned };
                let ends = self.ends(false);
                let [least, greatest] = ends.map(|end| op.unary(&Self::new(end, 64, None), width).is_some());
                let may_cross = ends[0] < 0.0 && ends[1] > 0.0;
                (least == greatest && (least || !may_cross)).then_some(least)
            }
        }
    }

    /// The value that the program sees.
    pub fn value(&self) -> f64 {
        if self.width == 32 { f32::from_bits(self.bits as u32).into() } else { f64::from_bits(self.bits) }
    }
}

fn quiet_bit(width: Width) -> u64 {
    if width == 32 { 1 << 22 } else { 1 << 51 }
}

impl FloatOp {
    /// Whether the operand is an integer.
    pub fn takes_integer(self) -> bool {
        matches!(self, Self::FromSigned | Self::FromUnsigned)
    }

    /// The result, `width` bits wide, or none where neither C nor exact arithmetic gives one, or it depends on
    /// when the target rounds.
    pub fn apply(self, operands: &[Number], width: Width, rounding: Rounding) -> Option<Number> {
        let mut result = self.seen(operands, width, rounding)?;
        if let (Number::Real(real), [Number::Real(a), ..], [.., Number::Real(b)]) =
            (&mut result, operands, operands)
            && real.exact.is_none()
        {
            let ends = || a.around_exact().zip(b.around_exact());
            real.near = match self {
                Self::Math(math) => ends().and_then(|(x, y)| math.near(x, y)),
                _ => a.near.or(b.near).and_then(|_| ends()).map(|(x, y)| Enclosure::of(self, x, y, 64)),
            };
        }
        Some(result)
    }

    /// The same, but for the interval around the exact result.
    fn seen(self, operands: &[Number], width: Width, rounding: Rounding) -> Option<Number> {
        let gives_long = width > 64 && !matches!(self, Self::ToSigned | Self::ToUnsigned);
        let rounding = if gives_long { Rounding::Extended } else { rounding };
        if let (Self::Math(math), [Number::Real(a), ..], [.., Number::Real(b)]) = (self, operands, operands) {
            return math.apply(a, b, width, rounding).map(Number::Real);
        }
        let result = self.rounded(operands, width)?;
        let (a, b) = match (operands, &result) {
            _ if matches!(self, Self::ExactAdd | Self::ExactLe) => return Some(result),
            ([Number::Real(a)], _) => (a, a),
            ([Number::Real(a), Number::Real(b)], _) => (a, b),
            (_, Number::Real(real)) if rounding == Rounding::Extended => {
                return Some(Number::Real(Real::unrounded(real.exact.clone()?, width)));
            }
            _ => return Some(result),
        };
        let is_sum = matches!(self, Self::Add | Self::Sub | Self::Neg);
        let (x, y) = (a.ends(is_sum), b.ends(is_sum));
        let are_sure = x[0].to_bits() == x[1].to_bits() && y[0].to_bits() == y[1].to_bits();
        let may_skip = rounding == Rounding::Extended || rounding == Rounding::Fused && self == Self::Mul;
        let is_ordinary = x[0].is_finite() && y[0].is_finite() && (self != Self::Div || y[0] != 0.0);
        let (has_nan, may_signal) = (a.is_nan() || b.is_nan(), a.may_signal() || b.may_signal());
        let keeps_bits = self == Self::Neg && a.enclosure.is_none() && !may_signal;
        match result {
            Number::Integer(..) if are_sure => Some(result),
            Number::Integer(..) if operands.len() == 2 => {
                Some(Number::Integer(enclosure::compare(self, x, y)?.into(), 1))
            }
            Number::Integer(..) => (x[0].trunc() == x[1].trunc()).then_some(result),
            // Processors and compilers differ on the sign of a new NaN, on which of two is passed on, and on whether it is made quiet.
            Number::Real(real) if !keeps_bits && (has_nan || are_sure && real.value().is_nan()) => {
                Some(Number::Real(Real::some_nan(width, may_signal)))
            }
            Number::Real(_) if are_sure && !(may_skip && is_ordinary) => Some(result),
            Number::Real(real) if rounding == Rounding::Strict => {
                let corner = |x, y| {
                    let [a, b] = [x, y].map(|it| Real::new(it, 64, None));
                    let result =
                        if operands.len() == 2 { self.binary(&a, &b, width) } else { self.unary(&a, width) };
                    if let Some(Number::Real(real)) = result { real.value() } else { f64::NAN }
                };
                Some(Number::Real(real.within(Enclosure::of_rounded(self, x, y, corner))))
            }
            Number::Real(real) => {
                let mut enclosure = Enclosure::of(self, x, y, width);
                enclosure.is_for_sums = match self {
                    Self::Neg => a.enclosure.is_some_and(|it| it.is_for_sums),
                    _ => are_sure && rounding == Rounding::Fused,
                };
                Some(Number::Real(real.within(enclosure)))
            }
        }
    }

    /// The result where each operation is rounded.
    fn rounded(self, operands: &[Number], width: Width) -> Option<Number> {
        match operands {
            [Number::Integer(bits, from)] => {
                let exact =
                    if self == Self::FromSigned { signed(*bits, *from).into() } else { (*bits).into() };
                Some(Number::Real(Real::nearest(exact, width)))
            }
            [Number::Real(a)] => self.unary(a, width),
            [Number::Real(a), Number::Real(b)] => self.binary(a, b, width),
            _ => None,
        }
    }

    fn unary(self, a: &Real, width: Width) -> Option<Number> {
        let whole = a.value().trunc();
        let limit = f64::from(width).exp2();
        match self {
            Self::Neg => Some(Number::Real(Real::new(-a.value(), width, a.exact().map(|r| -r)))),
            Self::Convert => Some(Number::Real(Real::new(a.value(), width, a.exact.clone()))),
            Self::ToSigned if (-limit / 2.0..limit / 2.0).contains(&whole) => {
                Some(Number::Integer(whole as i128 as u128 & mask(width), width))
            }
            Self::ToUnsigned if (0.0..limit).contains(&whole) => Some(Number::Integer(whole as u128, width)),
            _ => None,
        }
    }

    /// A `double` has more than twice the precision of a `float`, so rounding twice is harmless here.
    fn binary(self, a: &Real, b: &Real, width: Width) -> Option<Number> {
        let (x, y) = (a.value(), b.value());
        let exact = a.exact().zip(b.exact());
        let real = |value, exact| Number::Real(Real::new(value, width, exact));
        let condition = |holds: bool| Number::Integer(holds.into(), 1);
        Some(match self {
            Self::Add => real(x + y, exact.map(|(a, b)| a + b)),
            Self::Sub => real(x - y, exact.map(|(a, b)| a - b)),
            Self::Mul => real(x * y, exact.map(|(a, b)| a * b)),
            Self::Div => real(x / y, exact.filter(|(_, b)| !b.is_zero()).map(|(a, b)| a / b)),
            Self::Eq => condition(x == y),
            Self::Lt => condition(x < y),
            Self::Le => condition(x <= y),
            Self::ExactAdd => Number::Real(Real::nearest(exact.map(|(a, b)| a + b)?, width)),
            Self::ExactLe => condition(exact.map(|(a, b)| a <= b)?),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_holds_the_result_for_each_of_its_values() {
        use FloatOp::{Add, Div, Eq, Le, Lt, Mul, Sub};
        let magnitudes = [0.0, 1e-45, 1e-30, 0.1, 1.0, 3.0, 1e30, f32::MAX].map(f32::to_bits);
        let special = [f32::INFINITY, f32::NAN].map(|it| [it.to_bits(); 2]);
        let pairs =
            magnitudes.into_iter().flat_map(|low| magnitudes.map(|high| [low, high.max(low)])).chain(special);
        let intervals = Vec::from_iter(
            pairs.flat_map(|ends| [0, 1 << 31].map(|sign| ends.map(|it| u64::from(it | sign)))),
        );
        let apply = |op: FloatOp, a: Real, b: Real| op.apply(&[a, b].map(Number::Real), 32, Rounding::Strict);
        for (&a, &b) in intervals.iter().flat_map(|a| intervals.iter().map(move |b| (a, b))) {
            let samples = |[first, last]: [u64; 2]| {
                [first, first.midpoint(last), last].map(|it| Real::from_bits(it, 32))
            };
            let functions = ["fmin", "fmax", "fdim"].map(|name| FloatOp::Math(Math::named(name).unwrap()));
            for op in [Add, Sub, Mul, Div, Eq, Lt, Le].into_iter().chain(functions) {
                let Some(all) = apply(op, Real::between(a, 32), Real::between(b, 32)) else { continue };
                for (x, y) in samples(a).into_iter().flat_map(|x| samples(b).map(|y| (x.clone(), y))) {
                    let holds = match (&all, apply(op, x.clone(), y.clone()).unwrap()) {
                        (Number::Real(all), Number::Real(one)) => {
                            let all = all.ends(false);
                            one.ends(false).iter().all(|&end| enclosure::holds(all, end))
                                || enclosure::is_open(all)
                                || all[0].is_nan() && one.value().is_nan()
                        }
                        (all, one) => *all == one,
                    };
                    assert!(holds, "{} {op:?} {}", x.value(), y.value());
                }
            }
        }
    }
}

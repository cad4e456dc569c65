//! The functions of `<math.h>`, on known arguments.
//!
//! IEEE 754 fixes the results of some. The others differ in their last bits between C libraries, and between a library
//! and the compiler that folds a call. Their results carry an [`Enclosure`], unless the true result is a floating-point
//! number that every library returns.

use dashu::base::{Abs, BitTest};
use dashu::rational::RBig;

use super::enclosure::{Enclosure, holds, is_open};
use super::real::MOST_EXACT_BITS;
use super::{Real, Rounding, Width};

/// Twice the greatest error, in units in the last place, that glibc documents for these functions. One half is for
/// the target's library, and one for that of the host, which computes the value.
const MOST_ULPS: usize = 8;

/// A function of one or two floating-point arguments, named as for `double`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Math(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Accuracy {
    /// The true result is always a value of the type.
    Exact,
    /// It is the true result, rounded to the nearest value.
    Rounded,
    Approximate,
}

struct Definition {
    name: &'static str,
    accuracy: Accuracy,
    /// Whether it is monotone in each argument, so that the ends of an interval bound its values there.
    is_monotone: bool,
    evaluate: Evaluate,
}

#[derive(Clone, Copy)]
enum Evaluate {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

macro_rules! definitions {
    ($($accuracy:ident, $is_monotone:literal, $arity:ident: $($name:literal $function:expr),*;)*) => {
        &[$($(Definition {
            name: $name,
            accuracy: Accuracy::$accuracy,
            is_monotone: $is_monotone,
            evaluate: Evaluate::$arity($function),
        }),*),*]
    };
}

static DEFINITIONS: &[Definition] = definitions![
    Exact, true, Unary: "floor" f64::floor, "ceil" f64::ceil, "trunc" f64::trunc, "round" f64::round,
        "rint" f64::round_ties_even, "nearbyint" f64::round_ties_even, "roundeven" f64::round_ties_even;
    Exact, true, Binary: "fmin" f64::min, "fmax" f64::max;
    Exact, false, Unary: "fabs" f64::abs;
    Exact, false, Binary: "copysign" f64::copysign, "fmod" libm::fmod, "remainder" libm::remainder;
    Rounded, true, Unary: "sqrt" f64::sqrt;
    Rounded, true, Binary: "fdim" libm::fdim, "ldexp" |x, n| libm::scalbn(x, n as i32);
    Approximate, true, Unary: "cbrt" libm::cbrt, "exp" libm::exp, "exp2" libm::exp2, "exp10" libm::exp10,
        "expm1" libm::expm1, "log" libm::log, "log2" libm::log2, "log10" libm::log10, "log1p" libm::log1p,
        "asin" libm::asin, "acos" libm::acos, "atan" libm::atan, "sinh" libm::sinh, "tanh" libm::tanh,
        "asinh" libm::asinh, "acosh" libm::acosh, "atanh" libm::atanh, "erf" libm::erf;
    Approximate, false, Unary: "sin" libm::sin, "cos" libm::cos, "tan" libm::tan, "cosh" libm::cosh;
    Approximate, false, Binary: "pow" libm::pow, "hypot" libm::hypot, "atan2" libm::atan2;
];

impl Math {
    /// The one with this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        DEFINITIONS.iter().position(|it| it.name == name).map(Self)
    }

    /// Its name for `double`.
    pub fn name(self) -> &'static str {
        DEFINITIONS[self.0].name
    }

    pub(crate) fn arity(self) -> usize {
        if matches!(DEFINITIONS[self.0].evaluate, Evaluate::Unary(_)) { 1 } else { 2 }
    }

    /// Whether it has one argument, and just rises or just falls with that.
    pub fn keeps_order(self) -> bool {
        DEFINITIONS[self.0].is_monotone && self.arity() == 1
    }

    /// The function, if it rounds to an integer.
    pub fn as_rounding(self) -> Option<fn(f64) -> f64> {
        match DEFINITIONS[self.0] {
            Definition {
                accuracy: Accuracy::Exact,
                is_monotone: true,
                evaluate: Evaluate::Unary(it),
                ..
            } => Some(it),
            _ => None,
        }
    }

    /// Whether a domain or range error may set `errno`.
    pub(crate) fn may_fail(self) -> bool {
        DEFINITIONS[self.0].accuracy != Accuracy::Exact || matches!(self.name(), "fmod" | "remainder")
    }

    fn evaluate(self, x: f64, y: f64) -> f64 {
        match DEFINITIONS[self.0].evaluate {
            Evaluate::Unary(function) => function(x),
            Evaluate::Binary(function) => function(x, y),
        }
    }

    /// The result, unless too little is known of an argument. A function of one argument gets it twice.
    pub(super) fn apply(self, a: &Real, b: &Real, width: Width, rounding: Rounding) -> Option<Real> {
        let Definition { name, accuracy, .. } = DEFINITIONS[self.0];
        let (x, y) = (a.ends(false), b.ends(false));
        let are_sure = x[0].to_bits() == x[1].to_bits() && y[0].to_bits() == y[1].to_bits();
        let value = self.evaluate(a.value(), b.value());
        let written = self.rational(a.exact(), b.exact());
        let has_unknown_sign = name == "copysign" && y[0].is_nan();
        // They differ on a signalling NaN too.
        let is_vague = is_open(x) || is_open(y) || a.may_signal() || b.may_signal();
        if is_vague || has_unknown_sign || !are_sure && !self.is_monotone(x) {
            return None;
        }
        let corners = Vec::from_iter(x.into_iter().flat_map(|x| y.map(|y| self.evaluate(x, y))));
        // Libraries differ on which of two zeros is the lesser.
        if matches!(name, "fmin" | "fmax")
            && [0.0, -0.0].into_iter().any(|zero| holds(x, zero) && holds(y, -zero))
        {
            return Some(
                Real::new(value, width, written).within(Enclosure::spanning(&corners).with_both_zeros()),
            );
        }
        // They differ on the bits of a NaN that they return.
        let keeps_payload = matches!(name, "fabs" | "copysign") && a.bits().is_some();
        if are_sure && value.is_nan() && !keeps_payload {
            return Some(Real::some_nan(width, false));
        }
        let is_point = corners.iter().all(|it| it.to_bits() == value.to_bits());
        if accuracy == Accuracy::Exact && is_point {
            // A number that has been rounded to an integer is read as the program sees it, as after a cast.
            let exact =
                if matches!(name, "fabs" | "fmin" | "fmax") { written } else { value.try_into().ok() };
            return Some(Real::new(value, width, exact));
        }
        let [seen_a, seen_b] = [a, b].map(|it| RBig::try_from(it.value()).ok());
        if are_sure && let Some(truth) = self.rational(seen_a.as_ref(), seen_b.as_ref()) {
            let nearest = Real::nearest(truth.clone(), width).value();
            if RBig::try_from(nearest).is_ok_and(|it| it == truth) {
                return Some(Real::new(nearest.copysign(value), width, written));
            }
        }
        if are_sure && accuracy == Accuracy::Rounded && rounding != Rounding::Extended {
            return Some(Real::new(value, width, written));
        }
        let ends = corners.iter().map(|&it| RBig::try_from(it).ok()).collect::<Option<Vec<_>>>();
        let Some(ends) = ends else {
            // A pole is the same everywhere. Where a result overflows depends on its last bits.
            let is_special = x[0] == 0.0 || !x[0].is_finite() || !y[0].is_finite();
            return (are_sure && is_special).then(|| Real::new(value, width, None));
        };
        let enclosure = match accuracy {
            Accuracy::Exact if width <= 64 => Enclosure::spanning(&corners),
            _ => Enclosure::around(ends.iter().min()?, ends.iter().max()?, width)
                .with_both_zeros()
                .widened(if accuracy == Accuracy::Exact { 0 } else { MOST_ULPS }, width),
        };
        Some(Real::new(value, width, written).within(enclosure))
    }

    /// Whether the ends of the arguments' intervals bound its values, where the first is `x`.
    fn is_monotone(self, x: [f64; 2]) -> bool {
        let Definition { name, is_monotone, .. } = DEFINITIONS[self.0];
        is_monotone
            || name == "pow" && x[0] > 0.0
            || name == "fabs" && x[0].is_sign_negative() == x[1].is_sign_negative()
    }

    /// An interval around the true results for arguments in these intervals. A function that rounds to an integer has none,
    /// since it goes by what the program sees.
    pub(super) fn near(self, x: [f64; 2], y: [f64; 2]) -> Option<Enclosure> {
        let is_continuous = DEFINITIONS[self.0].accuracy != Accuracy::Exact
            || matches!(self.name(), "fabs" | "fmin" | "fmax");
        (is_continuous
            && !is_open(x)
            && !is_open(y)
            && (self.is_monotone(x) || x[0] == x[1] && y[0] == y[1]))
            .then_some(())?;
        // An exact zero has no sign, on which this result depends.
        (self.name() != "atan2" || x[0] != 0.0).then_some(())?;
        let corners = x.into_iter().flat_map(|x| y.map(|y| self.evaluate(x, y)));
        let corners: Vec<f64> = corners.map(|it| it.is_finite().then_some(it)).collect::<Option<_>>()?;
        let [least, greatest] =
            [f64::min, f64::max].map(|pick| corners.iter().copied().fold(corners[0], pick));
        let slack = if DEFINITIONS[self.0].accuracy == Accuracy::Exact { 0 } else { MOST_ULPS };
        let [below, above] = Enclosure::between(least, greatest).widened(slack, 64).ends();
        // No library gets the sign wrong, even of a result that underflows.
        Some(Enclosure::between(if least.is_sign_positive() { below.max(0.0) } else { below }, above))
    }

    /// The true result, where it is rational for a plain reason.
    fn rational(self, x: Option<&RBig>, y: Option<&RBig>) -> Option<RBig> {
        let (x, y) = (x?, y?);
        let logarithm = |base: u8| {
            let guess = (x.to_f64().value().ln() / f64::from(base).ln()).round();
            RBig::try_from(guess).ok().filter(|guess| power(&base.into(), guess).as_ref() == Some(x))
        };
        let root = |square: &RBig| {
            RBig::try_from(square.to_f64().value().sqrt()).ok().filter(|root| root * root == *square)
        };
        match self.name() {
            "fabs" => Some(x.clone().abs()),
            "fmin" => Some(x.min(y).clone()),
            "fmax" => Some(x.max(y).clone()),
            "fdim" => Some((x - y).max(RBig::ZERO)),
            "ldexp" => Some(x * power(&2.into(), y)?),
            "pow" => power(x, y),
            "exp2" => power(&2.into(), x),
            "sqrt" => root(x),
            "log2" => logarithm(2),
            "log10" if *x >= RBig::ONE => logarithm(10),
            "exp" | "cos" | "cosh" if x.is_zero() => Some(RBig::ONE),
            "log" | "acos" | "acosh" if x.is_one() => Some(RBig::ZERO),
            "sin" | "tan" | "asin" | "atan" | "sinh" | "tanh" | "expm1" | "log1p" | "cbrt" | "erf" => {
                x.is_zero().then_some(RBig::ZERO)
            }
            _ => None,
        }
    }
}

/// None unless the exponent is an integer, and the result is of a size that is kept.
fn power(base: &RBig, exponent: &RBig) -> Option<RBig> {
    let times = isize::try_from(exponent.numerator()).ok().filter(|_| exponent.denominator().is_one())?;
    let bits = base.numerator().bit_len() + base.denominator().bit_len();
    if bits.saturating_mul(times.unsigned_abs()) > MOST_EXACT_BITS || times < 0 && base.is_zero() {
        return None;
    }
    Some(base.pow(times))
}

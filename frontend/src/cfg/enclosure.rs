//! Floating-point arithmetic on intervals: for a value that the adversary picks, and on a processor that may skip a rounding.
//!
//! Whether it skips one is up to the compiler's optimiser. But each result lies between the two values of the type that
//! are next to the true one, however often it is rounded. So a value carries an interval, in which all that the
//! program may see lies, and a test that the interval does not decide has no known result.

use dashu::rational::RBig;

use super::{FloatOp, Width};

/// When a result is rounded to its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rounding {
    /// After each operation.
    Strict,
    /// Perhaps not between a product and a sum, by a fused multiply-add.
    Fused,
    /// Perhaps at no time, in the 80-bit registers of the x87.
    Extended,
}

/// The least and the greatest that a value may be. If they differ and either is not finite, it may be anything, NaN
/// too. If they are the same NaN, it is some NaN whose bits are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Enclosure {
    ends: [u64; 2],
    /// Whether it holds just for an operand of a sum. Anything else sees the value rounded.
    pub(super) is_for_sums: bool,
}

impl Enclosure {
    const ANY: Self = Self::between(f64::NEG_INFINITY, f64::INFINITY);

    pub(super) const fn between(least: f64, greatest: f64) -> Self {
        Self { ends: [least.to_bits(), greatest.to_bits()], is_for_sums: false }
    }

    pub(super) fn ends(self) -> [f64; 2] {
        self.ends.map(f64::from_bits)
    }

    /// The narrowest interval with ends of that width that holds the numbers.
    pub(super) fn around(least: &RBig, greatest: &RBig, width: Width) -> Self {
        let outwards = |number: &RBig, up: bool| {
            let nearest = if width == 32 { number.to_f32().value().into() } else { number.to_f64().value() };
            let is_short =
                RBig::try_from(nearest).is_ok_and(|it| if up { it < *number } else { it > *number });
            match (is_short, up, width) {
                (false, ..) => nearest,
                (_, true, 32) => (nearest as f32).next_up().into(),
                (_, false, 32) => (nearest as f32).next_down().into(),
                (_, true, _) => nearest.next_up(),
                (_, false, _) => nearest.next_down(),
            }
        };
        let (least, greatest) = (outwards(least, false), outwards(greatest, true));
        // A wider format has room for a number that overflows in this one.
        if least.is_finite() && greatest.is_finite() { Self::between(least, greatest) } else { Self::ANY }
    }

    /// The narrowest that holds the values, of which there is at least one. In it, -0 is less than 0.
    pub(super) fn spanning(values: &[f64]) -> Self {
        let all = values.iter().copied();
        Self::between(
            all.clone().min_by(f64::total_cmp).unwrap_or(f64::NAN),
            all.max_by(f64::total_cmp).unwrap_or(f64::NAN),
        )
    }

    /// That of the result of an operation that is rounded at once. Rounding keeps order, so the ends decide it.
    pub(super) fn of_rounded(
        op: FloatOp,
        a: [f64; 2],
        b: [f64; 2],
        result: impl Fn(f64, f64) -> f64,
    ) -> Self {
        if is_open(a) || is_open(b) || op == FloatOp::Div && (b[0]..=b[1]).contains(&0.0) {
            return Self::ANY;
        }
        Self::spanning(&[result(a[0], b[0]), result(a[0], b[1]), result(a[1], b[0]), result(a[1], b[1])])
    }

    /// With each end moved outwards by so many values of that width.
    pub(super) fn widened(self, steps: usize, width: Width) -> Self {
        let [least, greatest] = (0..steps).fold(self.ends(), |[least, greatest], _| match width {
            32 => [(least as f32).next_down().into(), (greatest as f32).next_up().into()],
            _ => [least.next_down(), greatest.next_up()],
        });
        Self::between(least, greatest)
    }

    /// That of the result of arithmetic or a conversion, however it is rounded. Each is monotone in an operand, so the ends decide it.
    pub(super) fn of(op: FloatOp, a: [f64; 2], b: [f64; 2], width: Width) -> Self {
        let corner = |x: f64, y: f64| {
            let (x, y) = (RBig::try_from(x).ok()?, RBig::try_from(y).ok()?);
            Some(match op {
                FloatOp::Add => x + y,
                FloatOp::Sub => x - y,
                FloatOp::Mul => x * y,
                FloatOp::Div if (b[0]..=b[1]).contains(&0.0) => return None,
                FloatOp::Div => x / y,
                FloatOp::Neg => -x,
                _ => x,
            })
        };
        let corners: Option<Vec<RBig>> = a.into_iter().flat_map(|x| b.map(|y| corner(x, y))).collect();
        let ends = corners.as_ref().and_then(|corners| corners.iter().min().zip(corners.iter().max()));
        let around = ends.map_or(Self::ANY, |(least, greatest)| Self::around(least, greatest, width));
        let is_sure = [a, b, around.ends()].iter().all(|ends| ends[0].to_bits() == ends[1].to_bits());
        if is_sure { around } else { around.with_both_zeros() }
    }

    /// Rational numbers have one zero, so an end that has come from that stands for either sign.
    pub(super) fn with_both_zeros(self) -> Self {
        let [least, greatest] = self.ends();
        Self::between(if least == 0.0 { -0.0 } else { least }, if greatest == 0.0 { 0.0 } else { greatest })
    }
}

/// Whether the value lies between the ends, where -0 is less than 0.
pub(super) fn holds([least, greatest]: [f64; 2], value: f64) -> bool {
    least.total_cmp(&value).is_le() && value.total_cmp(&greatest).is_le()
}

/// Whether the value may be anything.
pub(super) fn is_open([least, greatest]: [f64; 2]) -> bool {
    least.to_bits() != greatest.to_bits() && !(least.is_finite() && greatest.is_finite())
}

/// The result of a comparison, if it is the same throughout the intervals, of which one is wider than a point.
pub(super) fn compare(op: FloatOp, a: [f64; 2], b: [f64; 2]) -> Option<bool> {
    match op {
        _ if is_open(a) || is_open(b) => None,
        _ if a[0].is_nan() || b[0].is_nan() => Some(false),
        FloatOp::Eq if a[0] == a[1] && b[0] == b[1] => Some(a[0] == b[0]),
        FloatOp::Eq => (a[1] < b[0] || b[1] < a[0]).then_some(false),
        FloatOp::Lt => (a[1] < b[0] || a[0] >= b[1]).then_some(a[1] < b[0]),
        _ => (a[1] <= b[0] || a[0] > b[1]).then_some(a[1] <= b[0]),
    }
}

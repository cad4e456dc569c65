//! A closed form for an integer that is scaled through floating point to more values than a step function can list.
//!
//! But for rounding, the result is `(slope * key + offset) >> shift`. Rounding just moves the offset, and seldom: at most
//! where the exponent changes. So each step is found with the processor's own arithmetic, and the steps are covered by a few
//! pieces with one slope. The term is exact for every key, since both it and the function are monotone and agree at both
//! ends of every step.

use dashu::base::Abs;
use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, FloatOp, Number, Width, signed};
use rustc_hash::FxHashMap;

use super::float::{Monotone, Operation};
use crate::term::{TermId, Terms, end_of_step};
use crate::tuning::{MOST_SCALED_PIECES, MOST_SCALED_VALUES};

/// The most bits of the slope below its point, which leaves room for the result in a sum.
const MOST_SHIFT: Width = 100;

/// The keys from `first` on, up to the next piece, with the least and the greatest offset that fit them all. It is
/// counted at the function's least key.
struct Piece {
    first: u128,
    offsets: [i128; 2],
}

/// An operation on a value that varies, with its other operand if it has one, and whether that is the first.
struct Native {
    op: FloatOp,
    other: f64,
    is_first: bool,
    is_single: bool,
}

impl Native {
    fn of(Operation { op, operands, width }: &Operation) -> Option<Self> {
        let other = match operands.iter().flatten().next() {
            Some(Number::Real(real)) => real.bits().map(|_| real.value())?,
            _ => 0.0,
        };
        // Libraries differ in the last bits of the other functions.
        let has_one_result = !matches!(op, FloatOp::Math(function) if function.as_rounding().is_none());
        (has_one_result && matches!(width, 32 | 64)).then(|| Self {
            op: *op,
            other,
            is_first: operands[0].is_some(),
            is_single: *width == 32,
        })
    }

    /// A `double` has more than twice the digits of a `float`, so to round to the one and then to the other does no harm.
    fn apply(&self, value: f64) -> f64 {
        let result = match self.op {
            FloatOp::Add => value + self.other,
            FloatOp::Sub if self.is_first => self.other - value,
            FloatOp::Sub => value - self.other,
            FloatOp::Mul => value * self.other,
            FloatOp::Div => value / self.other,
            FloatOp::Neg => -value,
            FloatOp::Math(function) if let Some(round) = function.as_rounding() => round(value),
            _ => value,
        };
        if self.is_single { f64::from(result as f32) } else { result }
    }
}

/// The closed form of a function: its first and last value, and between them its pieces.
pub(super) struct ClosedForm {
    ends: [i64; 2],
    slope: i128,
    shift: Width,
    pieces: Vec<Piece>,
}

/// Those that have been looked for, by the operations, the flipped bit, and the least and the greatest key.
pub(super) type ClosedForms = FxHashMap<(Vec<Operation>, [u128; 3]), Option<ClosedForm>>;

impl ClosedForm {
    /// For a function that ends in a conversion to an integer. The target must round each operation, and both ends must be
    /// in the range of that integer.
    pub(super) fn of(function: &Monotone, terms: &Terms) -> Option<Self> {
        let (first, last, width) =
            (terms.facts(function.key).least, terms.facts(function.key).greatest, terms.width(function.key));
        let chain = &function.operations[..function.operations.len() - 1];
        let natives: Vec<Native> = chain.iter().map(Native::of).collect::<Option<_>>()?;
        // The key is then a `double` as it is.
        let key_bits = Some(u128::BITS - last.leading_zeros()).filter(|&it| it <= f64::MANTISSA_DIGITS)?;
        let integer = |key: u128| {
            if function.flip == 0 { key as i64 } else { signed(key ^ function.flip, width) as i64 }
        };
        let value = |key| natives.iter().fold(integer(key) as f64, |value, it| it.apply(value));
        [first, last].iter().all(|&it| value(it).abs() < i64::MAX as f64).then_some(())?;
        let ends @ [start, end] = [first, last].map(|it| value(it) as i64);
        (1..=MOST_SCALED_VALUES).contains(&start.abs_diff(end).into()).then_some(())?;
        // The error of the slope adds up over all keys, and must stay far below the slope itself.
        let shift = MOST_SHIFT.min(2 * key_bits + 4);
        let slope = slope(&natives, shift)?;
        let (slope, shift) = (slope >> slope.trailing_zeros(), shift - slope.trailing_zeros());
        // No offset overflows, then.
        slope.checked_mul((last - first) as i128).filter(|&it| it < i128::MAX / 2)?;
        let pieces = pieces(|key| start.abs_diff(value(key) as i64).into(), [first, last], (slope, shift))?;
        Some(Self { ends, slope, shift, pieces })
    }

    /// The function as a term of that width.
    pub(super) fn term(&self, function: &Monotone, terms: &mut Terms, width: Width) -> TermId {
        let (&Self { ends: [start, end], shift, .. }, slope) = (self, self.slope as u128);
        let value_width = u64::BITS - start.abs_diff(end).leading_zeros();
        let (least, wide) =
            (terms.facts(function.key).least, terms.resize(function.key, shift + value_width));
        let piece = |&Piece { first, offsets }: &Piece| {
            let offset = (offsets[0] as u128).wrapping_sub(slope.wrapping_mul(least));
            let sum = terms.linear(offset, &[(wide, slope)], shift + value_width);
            (first, terms.extract(sum, shift, value_width))
        };
        let pieces = Vec::from_iter(self.pieces.iter().map(piece));
        let distance = function.tree(terms, &pieces);
        let (first, distance) = (terms.constant(start as u128, width), terms.resize(distance, width));
        terms.binary(if start < end { BinaryOp::Add } else { BinaryOp::Sub }, first, distance)
    }
}

/// By how much the result would change from key to key if nothing were rounded, times 2^shift. It is below 1.
fn slope(natives: &[Native], shift: Width) -> Option<i128> {
    let mut slope = RBig::from(1u128 << shift);
    for it in natives.iter().filter(|it| matches!(it.op, FloatOp::Mul | FloatOp::Div)) {
        let other = RBig::try_from(it.other).ok().filter(|it| !it.is_zero())?.abs();
        slope = if it.op == FloatOp::Mul { slope * other } else { slope / other };
    }
    i128::try_from(slope.round()).ok().filter(|it| (1..1 << shift).contains(it))
}

/// For a function that rises from 0. None if it skips a value, or needs too many pieces.
fn pieces(
    function: impl Fn(u128) -> u128,
    [first, last]: [u128; 2],
    (slope, shift): (i128, Width),
) -> Option<Vec<Piece>> {
    let (mut pieces, mut from, stride) = (Vec::<Piece>::new(), first, (1 << shift) / slope as u128);
    let top = function(last);
    for value in 0..=top {
        let is_past = |key| key > last || function(key) > value;
        let next = if value == top { last + 1 } else { end_of_step(is_past, from, stride, last) };
        (from < next).then_some(())?;
        let offset = |value: u128, key: u128| (value << shift) as i128 - slope * (key - first) as i128;
        let offsets = [offset(value, from), offset(value + 1, next - 1) - 1];
        match pieces.last_mut() {
            Some(Piece { offsets: [least, greatest], .. })
                if offsets[0].max(*least) <= offsets[1].min(*greatest) =>
            {
                (*least, *greatest) = (offsets[0].max(*least), offsets[1].min(*greatest));
            }
            // A conversion rounds towards zero, so the step at zero is twice as long as one piece allows.
            _ if offsets[0] > offsets[1] => {
                let starts = (from..next).step_by(stride as usize).take(MOST_SCALED_PIECES + 1);
                pieces.extend(starts.map(|first| Piece { first, offsets: [offset(value, first); 2] }));
            }
            _ => pieces.push(Piece { first: from, offsets }),
        }
        from = Some(next).filter(|_| pieces.len() <= MOST_SCALED_PIECES)?;
    }
    Some(pieces)
}

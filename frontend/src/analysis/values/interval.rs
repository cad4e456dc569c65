//! Strided intervals of bit-vectors, after Balakrishnan and Reps.
//!
//! An interval is a set of integers, and stands for their residues modulo 2^width. So arithmetic is that of
//! the integers, and an operator that tells signed from unsigned first takes the matching [`Interval::view`].

use crate::cfg::{BinaryOp, Width, mask};

/// Wider values are not tracked.
pub(crate) const WIDEST: Width = 64;

/// `low, low + stride, ..., high`. The stride is 0 just if there is one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
    pub stride: i128,
}

fn gcd(a: i128, b: i128) -> i128 {
    match (a, b) {
        // These are most cases, and a division of 128 bits is slow.
        (1, _) | (_, 1) => 1,
        (0, other) | (other, 0) => other.abs(),
        _ => gcd(b, a % b),
    }
}

fn modulus(width: Width) -> i128 {
    1 << width.min(WIDEST)
}

impl Interval {
    /// The members are those up to `high`.
    pub(crate) fn new(low: i128, high: i128, stride: i128) -> Self {
        let high = if stride > 1 { high - (high - low) % stride } else { high };
        Self { low, high, stride: if low == high { 0 } else { stride.max(1) } }
    }

    pub(crate) fn point(value: i128) -> Self {
        Self { low: value, high: value, stride: 0 }
    }

    pub(crate) fn any(width: Width) -> Self {
        Self::all(width, true)
    }

    /// Every value of the width, read as signed or as unsigned.
    pub(crate) fn all(width: Width, signed: bool) -> Self {
        let low = if signed { -modulus(width) / 2 } else { 0 };
        Self { low, high: low + modulus(width) - 1, stride: 1 }
    }

    pub(crate) fn constant(self, width: Width) -> Option<u128> {
        (self.stride == 0).then_some(self.low as u128 & mask(width))
    }

    pub(crate) fn count(self) -> i128 {
        if self.stride > 1 { (self.high - self.low) / self.stride + 1 } else { self.high - self.low + 1 }
    }

    pub(crate) fn members(self) -> impl Iterator<Item = i128> {
        (0..self.count()).map(move |index| self.low + index * self.stride)
    }

    /// The same residues, moved so that the least member is the first that is at least `start`.
    fn from(self, start: i128, width: Width) -> Self {
        let shift = start + ((self.low - start) & (modulus(width) - 1)) - self.low;
        Self { low: self.low + shift, high: self.high + shift, stride: self.stride }
    }

    /// The one form that a set of residues has, as far as that is cheap.
    pub(crate) fn wrapped(self, width: Width) -> Self {
        if self.high - self.low + self.stride >= modulus(width) {
            self.view(width, true)
        } else {
            self.from(-modulus(width) / 2, width)
        }
    }

    /// A cover of the residues by signed or by unsigned values.
    pub(crate) fn view(self, width: Width, signed: bool) -> Self {
        let all = Self::all(width, signed);
        let moved = self.from(all.low, width);
        if moved.high <= all.high {
            return moved;
        }
        let stride = gcd(self.stride, modulus(width));
        Self::new(all.low + (self.low - all.low).rem_euclid(stride), all.high, stride)
    }

    /// The members from `low` to `high`, as integers.
    pub(crate) fn within(self, low: i128, high: i128) -> Option<Self> {
        let first = match self.stride {
            _ if self.low >= low => self.low,
            0 => return None,
            1 => low,
            stride => low + (self.low - low).rem_euclid(stride),
        };
        (first <= self.high.min(high)).then(|| Self::new(first, self.high.min(high), self.stride))
    }

    /// The least interval that has the members of both, as integers.
    pub(crate) fn hull(self, other: Self) -> Self {
        let stride = gcd(gcd(self.stride, other.stride), self.low - other.low);
        Self { low: self.low.min(other.low), high: self.high.max(other.high), stride }
    }

    pub(crate) fn join(self, other: Self, width: Width) -> Self {
        if self == other {
            return self;
        }
        let upwards = self.hull(other.from(self.low, width)).wrapped(width);
        let downwards = other.hull(self.from(other.low, width)).wrapped(width);
        if upwards == self || upwards.high - upwards.low <= downwards.high - downwards.low {
            upwards
        } else {
            downwards
        }
    }

    /// `grown`, with each end that is not that of `self` moved on to zero or to an extreme of the width.
    pub(crate) fn widen(self, grown: Self, width: Width) -> Self {
        let (size, stride) = (modulus(width), grown.stride.max(1));
        let moved = |old: i128, new: i128| (old - new) % size != 0;
        let Self { mut low, mut high, .. } = grown;
        if moved(self.low, low) {
            low -= low.rem_euclid(size / 2) / stride * stride;
        }
        if moved(self.high, high) {
            high |= size / 2 - 1;
        }
        Self::new(low, high, stride).wrapped(width)
    }

    /// As integers.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            low: self.low + other.low,
            high: self.high + other.high,
            stride: gcd(self.stride, other.stride),
        }
    }

    /// As integers.
    pub(crate) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, stride: self.stride }
    }

    pub(crate) fn times(self, other: Self, width: Width) -> Self {
        let (a, b) = (self.wrapped(width), other.wrapped(width));
        let product = |x: i128, y: i128| x.checked_mul(y).filter(|it| it.unsigned_abs() < 1 << 120);
        let exact = || {
            let ends = [
                product(a.low, b.low)?,
                product(a.low, b.high)?,
                product(a.high, b.low)?,
                product(a.high, b.high)?,
            ];
            let stride =
                gcd(product(a.stride, b.stride)?, gcd(product(a.stride, b.low)?, product(b.stride, a.low)?));
            Some(Self::new(*ends.iter().min()?, *ends.iter().max()?, stride).wrapped(width))
        };
        exact().unwrap_or(Self::any(width))
    }

    /// A cover of `a op b`, for operands of at most [`WIDEST`] bits.
    pub(crate) fn apply(op: BinaryOp, a: Self, b: Self, width: Width) -> Self {
        use BinaryOp::{
            AShr, Add, And, Eq, LShr, Mul, Or, PLt, SDiv, SLt, SRem, Shl, Sub, UDiv, ULt, URem, Xor,
        };
        if let (Some(a), Some(b)) = (a.constant(width), b.constant(width)) {
            return Self::point(op.apply(a, b, width) as i128).wrapped(if op.compares() { 1 } else { width });
        }
        let signed = matches!(op, SDiv | SRem | AShr | SLt);
        let (x, y) = (a.view(width, signed), b.view(width, signed));
        let shift = b.constant(width).filter(|&by| by < width.into());
        let result = match (op, shift) {
            (Eq | ULt | SLt | PLt, _) => {
                let possible = |holds| a.satisfying(Relation { op, holds, left: true }, b, width).is_some();
                return Self::truth(possible(false), possible(true));
            }
            (Add, _) => a.plus(b),
            (Sub, _) => a.plus(b.negated()),
            (Mul, _) => a.times(b, width),
            (Shl, Some(by)) => a.times(Self::point(1 << by), width),
            (LShr | AShr, Some(by)) => Self::new(x.low >> by, x.high >> by, 1),
            (LShr, None) => Self::new(0, x.high, 1),
            (UDiv | SDiv, _) if y.low > 0 => {
                Self::new((x.low / y.low).min(x.low / y.high), (x.high / y.low).max(x.high / y.high), 1)
            }
            (URem | SRem, _) if y.low > 0 => {
                Self::new(x.low.clamp(1 - y.high, 0), x.high.clamp(0, y.high - 1), 1)
            }
            (And, _) => {
                let zeros = |it: Self| (it.low | it.stride | modulus(width)).trailing_zeros();
                Self::new(0, x.high.min(y.high), 1 << zeros(x).max(zeros(y)))
            }
            (Or | Xor, _) => {
                let ones = ((x.high | y.high) as u128 + 1).next_power_of_two() as i128 - 1;
                Self::new(if op == Or { x.low.max(y.low) } else { 0 }, ones, 1)
            }
            _ => Self::any(width),
        };
        result.wrapped(width)
    }

    /// The values of a condition. One of the two must be possible.
    pub(crate) fn truth(may_fail: bool, may_hold: bool) -> Self {
        Self::new(if may_hold { -1 } else { 0 }, if may_fail || !may_hold { 0 } else { -1 }, 1)
    }

    /// A cover of the members that stand in the relation to some member of `other`, if there are any.
    pub(crate) fn satisfying(self, relation: Relation, other: Self, width: Width) -> Option<Self> {
        let kept = match relation.bounds(other, width) {
            Some((low, high)) => self.view(width, relation.op == BinaryOp::SLt).within(low, high)?,
            None if relation.holds => {
                let overlaps = |signed| {
                    let (a, b) = (self.view(width, signed), other.view(width, signed));
                    a.within(b.low, b.high)
                };
                [overlaps(false)?, overlaps(true)?].into_iter().min_by_key(|it| it.count())?
            }
            None => {
                let Some(excluded) = other.constant(width) else { return Some(self) };
                let rest = self.from(excluded as i128, width);
                let (start, end) = (excluded as i128, excluded as i128 + modulus(width));
                if rest.high + rest.stride - rest.low == modulus(width) && self.stride == 1 {
                    Self::new(start + 1, end - 1, 1)
                } else {
                    rest.within(start + 1, if rest.high == end { end - 1 } else { rest.high })?
                }
            }
        };
        Some(kept.wrapped(width))
    }
}

/// A comparison, as one of its operands sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relation {
    pub op: BinaryOp,
    /// Whether the comparison is true.
    pub holds: bool,
    /// Whether the operand is on the left.
    pub left: bool,
}

impl Relation {
    /// The least and the greatest value that the operand can have, if the comparison is an ordering.
    pub(crate) fn bounds(self, other: Interval, width: Width) -> Option<(i128, i128)> {
        let signed = self.op == BinaryOp::SLt;
        let (all, other) = (Interval::all(width, signed), other.view(width, signed));
        match (self.left, self.holds) {
            _ if self.op == BinaryOp::Eq => None,
            (true, true) => Some((all.low, other.high - 1)),
            (true, false) => Some((other.low, all.high)),
            (false, true) => Some((other.low + 1, all.high)),
            (false, false) => Some((all.low, other.high)),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    fn has(interval: Interval, value: i128, width: Width) -> bool {
        let moved = Interval::point(value).from(interval.low, width).low;
        interval.within(moved, moved).is_some()
    }

    /// A random interval and one of its members. Half are near zero or an extreme.
    fn sample(rng: &mut SmallRng, width: Width) -> (Interval, i128) {
        let mut number = || match rng.random_range(0..4) {
            0 => rng.random_range(0..modulus(width)),
            1 => rng.random_range(0..4),
            2 => modulus(width) / 2 + rng.random_range(-1..2),
            _ => modulus(width) - rng.random_range(1..3),
        };
        let (low, length, stride) = (number(), number(), number());
        let interval = Interval::new(low, low + length, stride);
        (interval.wrapped(width), low + interval.stride * rng.random_range(0..interval.count()))
    }

    #[test]
    fn operations_cover_every_result() {
        use BinaryOp::*;
        let mut rng = SmallRng::seed_from_u64(1);
        for round in 0..40_000 {
            let width = [1, 3, 4, 8, 32, 64][round % 6];
            let ((a, x), (b, y)) = (sample(&mut rng, width), sample(&mut rng, width));
            let joined = a.join(b, width);
            for cover in [joined, a.widen(joined, width)] {
                assert!(has(cover, x, width) && has(cover, y, width), "{a:?} and {b:?} at {width}");
            }
            for op in [Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr, Eq, ULt, SLt] {
                let result = op.apply(x as u128 & mask(width), y as u128 & mask(width), width) as i128;
                let cover = Interval::apply(op, a, b, width);
                let context = || format!("{a:?} {op:?} {b:?} at {width}");
                assert!(has(cover, result, if op.compares() { 1 } else { width }), "{}", context());
                for (left, own, member, other) in [(true, a, x, b), (false, b, y, a)] {
                    if op.compares() {
                        let kept = own.satisfying(Relation { op, holds: result == 1, left }, other, width);
                        assert!(kept.is_some_and(|kept| has(kept, member, width)), "{}", context());
                    }
                }
            }
        }
    }
}

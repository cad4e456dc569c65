//! Vectors of integers that stand for directions, so that a positive factor makes no difference.

use dashu::base::{Abs, DivEuclid, Gcd, UnsignedAbs};
use dashu::integer::{IBig, UBig};
use dashu::rational::RBig;

pub(crate) type Vector = Vec<IBig>;

pub(crate) fn unit(length: usize, index: usize) -> Vector {
    (0..length).map(|at| u8::from(at == index).into()).collect()
}

pub(crate) fn dot(a: &[IBig], b: &[IBig]) -> IBig {
    a.iter().zip(b).filter(|(a, b)| !a.is_zero() && !b.is_zero()).map(|(a, b)| a * b).sum()
}

pub(crate) fn negated(vector: &[IBig]) -> Vector {
    vector.iter().map(|it| -it).collect()
}

/// The greatest common divisor, or 1 if all are 0.
fn divisor(numbers: &[IBig]) -> IBig {
    let mut numbers = numbers.iter().filter(|it| !it.is_zero()).map(UnsignedAbs::unsigned_abs);
    let first = numbers.next().unwrap_or(UBig::ONE);
    numbers.fold(first, |all, next| if all.is_one() { all } else { all.gcd(next) }).into()
}

fn divided(mut vector: Vector, divisor: &IBig) -> Vector {
    if !divisor.is_one() {
        vector.iter_mut().for_each(|it| *it = (&*it).div_euclid(divisor));
    }
    vector
}

fn primitive(vector: Vector) -> Vector {
    let divisor = divisor(&vector);
    divided(vector, &divisor)
}

/// The constraint, moved inwards until it touches a point of integers.
pub(crate) fn tightened(constraint: Vector) -> Vector {
    let divisor = divisor(&constraint[1..]);
    divided(constraint, &divisor)
}

/// The shortest vector of integers in the direction of `numbers`.
pub(crate) fn integral(numbers: &[RBig]) -> Vector {
    let multiple = numbers.iter().map(RBig::denominator).fold(UBig::ONE, |all, it| it / (&all).gcd(it) * all);
    primitive(numbers.iter().map(|it| it.numerator() * (&multiple / it.denominator())).collect())
}

/// `vector` moved along `other`, to where a linear function is 0. Each comes with its value of that function.
pub(crate) fn eliminated((vector, value): (&[IBig], &IBig), (other, others): (&[IBig], &IBig)) -> Vector {
    if value.is_zero() {
        return vector.to_vec();
    }
    let (own, factor) = (others.abs(), value * others.signum());
    primitive(vector.iter().zip(other).map(|(a, b)| a * &own - b * &factor).collect())
}

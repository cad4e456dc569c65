//! Vectors of integers that stand for directions, so that a positive factor makes no difference.

use dashu::base::{Abs, Gcd, UnsignedAbs};
use dashu::integer::{IBig, UBig};
use dashu::rational::RBig;

pub(super) type Vector = Vec<IBig>;

pub(super) fn unit(length: usize, index: usize) -> Vector {
    (0..length).map(|at| u8::from(at == index).into()).collect()
}

pub(super) fn dot(a: &[IBig], b: &[IBig]) -> IBig {
    a.iter().zip(b).filter(|(a, _)| !a.is_zero()).map(|(a, b)| a * b).sum()
}

pub(super) fn negated(vector: &[IBig]) -> Vector {
    vector.iter().map(|it| -it).collect()
}

/// The greatest common divisor, or 1 if all are 0.
pub(super) fn divisor(numbers: &[IBig]) -> IBig {
    let mut numbers = numbers.iter().filter(|it| !it.is_zero()).map(UnsignedAbs::unsigned_abs);
    let first = numbers.next().unwrap_or(UBig::ONE);
    numbers.fold(first, |all, next| if all.is_one() { all } else { all.gcd(next) }).into()
}

fn primitive(mut vector: Vector) -> Vector {
    let divisor = divisor(&vector);
    vector.iter_mut().for_each(|it| *it /= &divisor);
    vector
}

/// The shortest vector of integers in the direction of `numbers`.
pub(super) fn integral(numbers: &[RBig]) -> Vector {
    let multiple = numbers.iter().map(RBig::denominator).fold(UBig::ONE, |all, it| it / (&all).gcd(it) * all);
    primitive(numbers.iter().map(|it| it.numerator() * (&multiple / it.denominator())).collect())
}

/// `vector` moved along `other`, to where a linear function is 0. Each comes with its value of that function.
pub(super) fn eliminated((vector, value): (&[IBig], &IBig), (other, others): (&[IBig], &IBig)) -> Vector {
    let (own, factor) = (others.abs(), value * others.signum());
    primitive(vector.iter().zip(other).map(|(a, b)| a * &own - b * &factor).collect())
}

//! Polynomials with rational coefficients, in variables that are numbered from 0.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use dashu::rational::RBig;
use smallvec::SmallVec;

/// A product of variables, sorted. One may be there several times.
pub(super) type Monomial = SmallVec<[usize; 3]>;

/// The least and the greatest value.
pub type Span = [RBig; 2];

/// A sum of monomials, each with a coefficient that is not 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(pub(super) BTreeMap<Monomial, RBig>);

/// The sorted lists of `length` numbers below `count`.
pub(super) fn multisets(count: usize, length: usize) -> Vec<Monomial> {
    (0..length).fold(vec![Monomial::new()], |shorter, _| {
        let longer = |start: &Monomial| {
            let start = start.clone();
            (start.last().copied().unwrap_or(0)..count)
                .map(move |next| start.iter().copied().chain([next]).collect())
        };
        shorter.iter().flat_map(longer).collect()
    })
}

/// The symmetric function that is affine in each point, and is the monomial where the points are equal.
pub(super) fn blossom(monomial: &[usize], points: &[&[RBig]]) -> RBig {
    let Some((&variable, rest)) = monomial.split_first() else { return RBig::ONE };
    let with =
        |at: usize| &points[at][variable] * blossom(rest, &[&points[..at], &points[at + 1..]].concat());
    (0..points.len()).map(with).fold(RBig::ZERO, Add::add) / RBig::from(points.len())
}

impl Polynomial {
    /// One with no variable.
    pub fn constant(value: impl Into<RBig>) -> Self {
        Self::term(Monomial::new(), value.into())
    }

    /// The variable with that number.
    pub fn variable(index: usize) -> Self {
        Self::term(Monomial::from_slice(&[index]), RBig::ONE)
    }

    pub(super) fn term(monomial: Monomial, coefficient: RBig) -> Self {
        Self((!coefficient.is_zero()).then_some((monomial, coefficient)).into_iter().collect())
    }

    /// That of its longest monomial, or 0.
    pub fn degree(&self) -> usize {
        self.0.keys().map(Monomial::len).max().unwrap_or(0)
    }

    /// Its monomials, each as the numbers of its variables, with their coefficients.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&[usize], &RBig)> {
        self.0.iter().map(|(monomial, coefficient)| (&monomial[..], coefficient))
    }

    /// The polynomial times a number.
    pub fn times(&self, factor: &RBig) -> Self {
        self * &Self::constant(factor.clone())
    }

    /// The value at a point.
    pub fn at(&self, point: &[RBig]) -> RBig {
        let term = |(monomial, factor): (&[usize], &RBig)| {
            monomial.iter().fold(factor.clone(), |product, &variable| product * &point[variable])
        };
        self.terms().map(term).fold(RBig::ZERO, Add::add)
    }

    /// Bounds on its values where each variable is within its span.
    pub fn span(&self, spans: &[Span]) -> Span {
        let hull = |values: &[RBig]| {
            [values.iter().min(), values.iter().max()].map(|it| it.cloned().unwrap_or_default())
        };
        self.terms().fold(Span::default(), |[least, most], (monomial, factor)| {
            let powers = monomial.chunk_by(|a, b| a == b).map(|same| {
                let [low, high] = &spans[same[0]];
                let nearest_zero = RBig::ZERO.clamp(low.clone(), high.clone());
                hull(&[low, &nearest_zero, high].map(|it| it.pow(same.len() as isize)))
            });
            let [low, high] = powers.fold([factor.clone(), factor.clone()], |[a, b], [c, d]| {
                hull(&[&a * &c, &a * &d, &b * &c, &b * &d])
            });
            [least + low, most + high]
        })
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: RBig) {
        let sum = self.0.remove(&monomial).unwrap_or_default() + coefficient;
        self.0.extend((!sum.is_zero()).then_some((monomial, sum)));
    }
}

impl Add for Polynomial {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(monomial, coefficient)| self.add_term(monomial, coefficient));
        self
    }
}

impl Neg for Polynomial {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.into_iter().map(|(monomial, coefficient)| (monomial, -coefficient)).collect())
    }
}

impl Sub for Polynomial {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut product = Polynomial::default();
        for ((a, x), (b, y)) in self.terms().flat_map(|own| other.terms().map(move |it| (own, it))) {
            let mut monomial: Monomial = a.iter().chain(b).copied().collect();
            monomial.sort_unstable();
            product.add_term(monomial, x * y);
        }
        product
    }
}

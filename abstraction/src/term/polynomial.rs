//! Equations between polynomials, multiplied out. An invariant such as `x * u + y * v == a * b` is then the same term
//! before and after a turn of its loop, which SAT could not show through the multipliers.

use std::collections::BTreeMap;

use frontend::cfg::{BinaryOp, mask};
use itertools::iproduct;

use super::{Term, TermId, Terms};

/// A greater polynomial comes from a hash or the like, and is left as it is.
const MOST_MONOMIALS: usize = 64;
const MOST_DEPTH: usize = 16;

/// The coefficient of each sorted list of factors.
type Polynomial = BTreeMap<Vec<TermId>, u128>;

impl Terms {
    /// Whether the term is a product of unknowns, or has one among its summands.
    pub(super) fn has_product(&self, term: TermId) -> bool {
        match self.get(term) {
            Term::Sum(_, summands) => {
                summands.iter().any(|it| matches!(self.get(it.0), Term::Binary(BinaryOp::Mul, ..)))
            }
            other => matches!(other, Term::Binary(BinaryOp::Mul, ..)),
        }
    }

    /// The same value as a sum of products of factors that are neither sums nor products, unless that is too large.
    pub(super) fn multiplied_out(&mut self, term: TermId) -> TermId {
        let Some(polynomial) = self.polynomial(term, MOST_DEPTH, &mut (MOST_MONOMIALS * MOST_DEPTH)) else {
            return term;
        };
        let width = self.width(term);
        let one = self.constant(1, width);
        let product = |(factors, coefficient): (Vec<TermId>, u128)| {
            (factors.into_iter().fold(one, |product, factor| self.multiply(product, factor)), coefficient)
        };
        let multiples = Vec::from_iter(polynomial.into_iter().map(product));
        self.linear(0, &multiples, width)
    }

    /// It looks at no more than so many `subterms`, since those may be shared.
    fn polynomial(&self, term: TermId, depth: usize, subterms: &mut usize) -> Option<Polynomial> {
        *subterms = subterms.checked_sub(1)?;
        let mut sum = Polynomial::new();
        let mut add = |factors, coefficient: u128| {
            let own = sum.entry(factors).or_default();
            *own = own.wrapping_add(coefficient) & mask(self.width(term));
        };
        match *self.get(term) {
            Term::Const(bits) => add(vec![], bits),
            Term::Sum(constant, ref summands) => {
                add(vec![], constant);
                for &(summand, factor) in summands {
                    let own = self.polynomial(summand, depth.checked_sub(1)?, subterms)?;
                    own.into_iter().for_each(|(factors, it)| add(factors, it.wrapping_mul(factor)));
                }
            }
            Term::Binary(BinaryOp::Mul, a, b) => {
                let [a, b] = [a, b].map(|it| self.polynomial(it, depth.checked_sub(1)?, subterms));
                for (x, y) in iproduct!(&a?, &b?) {
                    add(itertools::merge(x.0, y.0).copied().collect(), x.1.wrapping_mul(*y.1));
                }
            }
            _ => add(vec![term], 1),
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        (sum.len() <= MOST_MONOMIALS && sum.keys().all(|it| it.len() <= MOST_DEPTH)).then_some(sum)
    }
}

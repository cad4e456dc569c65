//! Convex polytopes, with polynomials for their constraints and rationals for their points.

use dashu::rational::RBig;

use super::polynomial::{Polynomial, Span};
use crate::polyhedra::Cone;
use crate::polyhedra::vector::{Vector, integral, tightened, unit};

/// A bounded convex set, of which just the points with integer coordinates matter.
#[derive(Clone)]
pub struct Polytope(Cone);

/// The constraint that an affine polynomial is not negative, moved inwards until it touches a point of integers.
fn constraint(affine: &Polynomial, dimension: usize) -> Vector {
    let mut numbers = vec![RBig::ZERO; dimension + 1];
    affine
        .terms()
        .for_each(|(monomial, factor)| numbers[monomial.first().map_or(0, |it| it + 1)] = factor.clone());
    tightened(integral(&numbers))
}

impl Polytope {
    /// The points at which each variable is within its span.
    pub fn of_spans(spans: &[Span]) -> Self {
        let sides = spans.iter().enumerate().flat_map(|(index, [least, most])| {
            let [least, most] =
                [least, most].map(|end| Polynomial::variable(index) - Polynomial::constant(end.clone()));
            [least, -most].map(|side| constraint(&side, spans.len()))
        });
        Self::of_constraints(spans.len(), sides)
    }

    fn of_constraints(dimension: usize, constraints: impl Iterator<Item = Vector>) -> Self {
        Self(Cone::new(dimension + 1, [unit(dimension + 1, 0)].into_iter().chain(constraints)))
    }

    /// The convex hull.
    pub(super) fn around(dimension: usize, points: impl Iterator<Item = Vec<RBig>>) -> Self {
        let homogeneous = |point: Vec<RBig>| integral(&[&[RBig::ONE], &point[..]].concat());
        Self::of_constraints(dimension, Cone::new(dimension + 1, points.map(homogeneous)).generators())
    }

    pub(super) fn dimension(&self) -> usize {
        self.0.constraints[0].len() - 1
    }

    /// Whether it has no point.
    pub fn is_empty(&self) -> bool {
        self.0.rays.is_empty()
    }

    pub(super) fn vertices(&self) -> impl Iterator<Item = Vec<RBig>> {
        let point = |ray: &Vector| {
            ray[1..].iter().map(|it| RBig::from_parts_signed(it.clone(), ray[0].clone())).collect()
        };
        self.0.rays.iter().map(move |ray| point(&ray.0))
    }

    pub(super) fn spans(&self) -> Vec<Span> {
        let vertices = Vec::from_iter(self.vertices());
        let along = |index: usize| vertices.iter().map(move |vertex| &vertex[index]);
        let span = |index| [along(index).min(), along(index).max()].map(|it| it.cloned().unwrap_or_default());
        (0..self.dimension()).map(span).collect()
    }

    /// The part in which `guard` is not negative, or more than that if the guard is not affine.
    pub fn meeting(&self, guard: &Polynomial) -> Self {
        let mut part = self.clone();
        if guard.degree() <= 1 {
            part.0.add(constraint(guard, self.dimension()));
        } else if guard.span(&self.spans())[1] < RBig::ZERO {
            part.0.rays.clear();
        }
        part
    }

    pub(super) fn within(mut self, other: &Self) -> Self {
        other.0.constraints.iter().for_each(|constraint| self.0.add(constraint.clone()));
        self
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        other.is_empty() || !self.is_empty() && self.0.constraints.iter().all(|it| other.0.satisfies(it))
    }

    /// The widening, up to the constraints of `limits`. One of those must contain `next`.
    pub(super) fn widened(&self, next: &Self, limits: &[Self]) -> Self {
        let limits = limits.iter().flat_map(|it| &it.0.constraints).filter(|it| next.0.satisfies(it));
        Self::of_constraints(self.dimension(), limits.chain(self.0.lasting(&next.0)).cloned())
    }
}

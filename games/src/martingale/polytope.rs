//! Convex polytopes, by the double description method (Motzkin, Chernikova).
//!
//! Vectors are homogeneous. A point has its denominator first, and a constraint has its constant first, so the point
//! meets the constraint if their product is not negative.

use dashu::base::DivEuclid;
use dashu::rational::RBig;
use fixedbitset::FixedBitSet;

use super::polynomial::{Polynomial, Span};
use super::vector::{Vector, divisor, dot, eliminated, integral, negated, unit};

/// The sums of multiples of lines and of positive multiples of rays.
#[derive(Clone)]
struct Cone {
    lines: Vec<Vector>,
    /// None is a sum of others. Each has the constraints that it meets with equality.
    rays: Vec<(Vector, FixedBitSet)>,
    constraints: Vec<Vector>,
}

/// A bounded convex set, of which just the points with integer coordinates matter.
#[derive(Clone)]
pub struct Polytope(Cone);

impl Cone {
    fn new(length: usize, constraints: impl IntoIterator<Item = Vector>) -> Self {
        let lines = (0..length).map(|index| unit(length, index)).collect();
        let mut cone = Self { lines, rays: vec![], constraints: vec![] };
        constraints.into_iter().for_each(|constraint| cone.add(constraint));
        cone
    }

    fn add(&mut self, constraint: Vector) {
        let index = self.constraints.len();
        let values = Vec::from_iter(self.rays.iter().map(|ray| dot(&constraint, &ray.0)));
        if let Some(at) = self.lines.iter().position(|line| !dot(&constraint, line).is_zero()) {
            let line = self.lines.swap_remove(at);
            let value = dot(&constraint, &line);
            for other in self.lines.iter_mut().chain(self.rays.iter_mut().map(|ray| &mut ray.0)) {
                *other = eliminated((other, &dot(&constraint, other)), (&line, &value));
            }
            self.rays.iter_mut().for_each(|ray| ray.1.grow_and_insert(index));
            self.rays.push((if value < 0.into() { negated(&line) } else { line }, (0..index).collect()));
        } else if values.iter().any(|value| *value < 0.into()) {
            let (rays, zero) = (std::mem::take(&mut self.rays), 0.into());
            for (at, (ray, tight)) in rays.iter().enumerate().filter(|it| values[it.0] >= zero) {
                self.rays
                    .push((ray.clone(), tight.ones().chain(values[at].is_zero().then_some(index)).collect()));
                for outside in (0..rays.len()).filter(|&it| values[it] < zero && values[at] > zero) {
                    let mut shared = tight & &rays[outside].1;
                    // Two rays are neighbours if no third one lies on the least face that has both.
                    if rays.iter().filter(|other| shared.is_subset(&other.1)).count() == 2 {
                        shared.grow_and_insert(index);
                        self.rays.push((
                            eliminated((&rays[outside].0, &values[outside]), (ray, &values[at])),
                            shared,
                        ));
                    }
                }
            }
        } else {
            return;
        }
        self.constraints.push(constraint);
    }
}

/// The constraint that an affine polynomial is not negative, moved inwards until it touches a point of integers.
fn constraint(affine: &Polynomial, dimension: usize) -> Vector {
    let mut numbers = vec![RBig::ZERO; dimension + 1];
    affine
        .terms()
        .for_each(|(monomial, factor)| numbers[monomial.first().map_or(0, |it| it + 1)] = factor.clone());
    let constraint = integral(&numbers);
    let divisor = divisor(&constraint[1..]);
    constraint.iter().map(|it| it.div_euclid(&divisor)).collect()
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
        let Cone { lines, rays, .. } = Cone::new(dimension + 1, points.map(homogeneous));
        let equations = lines.into_iter().flat_map(|line| [negated(&line), line]);
        Self::of_constraints(dimension, equations.chain(rays.into_iter().map(|ray| ray.0)))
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

    fn satisfies(&self, constraint: &Vector) -> bool {
        self.0.rays.iter().all(|ray| dot(constraint, &ray.0) >= 0.into())
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        other.is_empty() || !self.is_empty() && self.0.constraints.iter().all(|it| other.satisfies(it))
    }

    /// The widening of Cousot and Halbwachs, up to the constraints of `limits`. One of those must contain `next`.
    pub(super) fn widened(&self, next: &Self, limits: &[Self]) -> Self {
        let touched = |constraint: &Vector| {
            Vec::from_iter(self.0.rays.iter().map(|ray| dot(constraint, &ray.0).is_zero()))
        };
        let faces = Vec::from_iter(self.0.constraints.iter().map(touched));
        // A flat polytope can be written in many ways, and `next` may show the one that lasts.
        let alike = next
            .0
            .constraints
            .iter()
            .filter(|it| faces.contains(&touched(it)) && touched(it).contains(&true));
        let stable =
            limits.iter().chain([self]).flat_map(|it| &it.0.constraints).filter(|it| next.satisfies(it));
        Self::of_constraints(self.dimension(), stable.chain(alike).cloned())
    }
}

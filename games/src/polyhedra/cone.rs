//! Polyhedral cones, by the double description method (Motzkin, Chernikova).
//!
//! Vectors are homogeneous. A point has its denominator first, and a constraint has its constant first, so the point
//! meets the constraint if their product is not negative.

use dashu::integer::IBig;
use fixedbitset::FixedBitSet;

use super::vector::{Vector, dot, eliminated, negated, unit};

/// The sums of multiples of lines and of positive multiples of rays.
#[derive(Clone)]
pub(crate) struct Cone {
    pub(crate) lines: Vec<Vector>,
    /// None is a sum of others. Each has the constraints that it meets with equality.
    pub(crate) rays: Vec<(Vector, FixedBitSet)>,
    pub(crate) constraints: Vec<Vector>,
}

impl Cone {
    pub(crate) fn new(length: usize, constraints: impl IntoIterator<Item = Vector>) -> Self {
        let lines = (0..length).map(|index| unit(length, index)).collect();
        let mut cone = Self { lines, rays: vec![], constraints: vec![] };
        constraints.into_iter().for_each(|constraint| cone.add(constraint));
        cone
    }

    pub(crate) fn add(&mut self, constraint: Vector) {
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

    /// Its rays, and each line in both directions. They are the constraints of the dual cone.
    pub(crate) fn generators(&self) -> impl Iterator<Item = Vector> {
        let lines = self.lines.iter().flat_map(|line| [negated(line), line.clone()]);
        lines.chain(self.rays.iter().map(|ray| ray.0.clone()))
    }

    pub(crate) fn satisfies(&self, constraint: &[IBig]) -> bool {
        self.lines.iter().all(|line| dot(constraint, line).is_zero())
            && self.rays.iter().all(|ray| dot(constraint, &ray.0) >= IBig::ZERO)
    }

    /// The constraints that the widening of Cousot and Halbwachs keeps, where this has grown to `next`.
    pub(crate) fn lasting<'c>(&'c self, next: &'c Self) -> impl Iterator<Item = &'c Vector> {
        let touched = |constraint: &Vector| {
            Vec::from_iter(self.rays.iter().map(|ray| dot(constraint, &ray.0).is_zero()))
        };
        let faces = Vec::from_iter(self.constraints.iter().map(touched));
        // A flat cone can be written in many ways, and `next` may show the one that lasts.
        let is_alike = move |it: &&Vector| {
            let face = touched(it);
            faces.contains(&face)
                && self.rays.iter().zip(face).any(|(ray, is_on)| is_on && !ray.0[0].is_zero())
        };
        self.constraints
            .iter()
            .filter(|it| next.satisfies(it))
            .chain(next.constraints.iter().filter(is_alike))
    }
}

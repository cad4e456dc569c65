//! Convex polyhedra over the integers, as an abstract domain (Cousot and Halbwachs).
//!
//! An operation is exact unless its result would have too many vertices or faces.

use dashu::base::{BitTest, DivEuclid, UnsignedAbs};
use dashu::integer::IBig;
use itertools::Itertools;

use super::vector::{Vector, dot, tightened, unit};
use super::{Affine, Cone, Convex};

/// A polyhedron with so many rays and vertices takes no further constraint, and a hull with so many faces is given up.
const MOST_RAYS: usize = 96;
/// A face of a hull with a longer factor just joins far corners, and tells little.
const MOST_FACTOR_BITS: usize = 17;

/// A convex set, by its faces and by its vertices and rays.
#[derive(Clone)]
pub struct Polyhedron {
    cone: Cone,
    dimension: usize,
}

impl Polyhedron {
    fn of_constraints(dimension: usize, constraints: impl Iterator<Item = Vector>) -> Self {
        let mut polyhedron = Self::everything(dimension);
        constraints.for_each(|constraint| polyhedron.meet(Affine(constraint)));
        polyhedron
    }

    fn of_generators(dimension: usize, generators: impl Iterator<Item = Vector>) -> Self {
        let (generators, mut dual) = (Vec::from_iter(generators), Cone::new(dimension + 1, []));
        let is_done = generators.iter().all(|generator| {
            dual.add(generator.clone());
            dual.rays.len() <= MOST_RAYS
        });
        let is_telling =
            |it: &Vector| it[1..].iter().all(|it| it.unsigned_abs().bit_len() <= MOST_FACTOR_BITS);
        let (faces, dropped): (Vec<_>, Vec<_>) = dual.generators().partition(|it| is_done && is_telling(it));
        // The faces that are dropped may be all that bounds a coordinate.
        let sides = (0..dimension).flat_map(|index| [Affine::variable(index), -Affine::variable(index)]);
        let bounds = sides
            .filter(|_| !dropped.is_empty())
            .filter_map(|side| Some((Affine::constant(greatest(&side, generators.iter())?) - side).0));
        Self::of_constraints(dimension, faces.into_iter().chain(bounds))
    }

    /// The values that the functions take together.
    fn converted(&self, functions: &[Affine]) -> Self {
        let moved = |generator: Vector| {
            let values = functions.iter().map(|function| dot(&function.0, &generator));
            [generator[0].clone()].into_iter().chain(values).collect()
        };
        Self::of_generators(functions.len(), self.cone.generators().map(moved))
    }

    /// The same with no conversion, if each function is a coordinate of its own plus a constant, and no constraint
    /// mentions any other coordinate.
    fn rearranged(&self, functions: &[Affine]) -> Option<Self> {
        let source = |function: &Affine| {
            function.factors().exactly_one().ok().filter(|it| it.1.is_one()).map(|it| it.0)
        };
        let sources: Vec<usize> = functions.iter().map(source).collect::<Option<_>>()?;
        let is_kept_or_free = |index| sources.contains(&index) || self.is_free(index);
        (sources.iter().all_unique() && (0..self.dimension).all(is_kept_or_free)).then_some(())?;
        let moved = |generator: &Vector| -> Vector {
            [generator[0].clone()]
                .into_iter()
                .chain(functions.iter().map(|it| dot(&it.0, generator)))
                .collect()
        };
        let constraint = |old: &Vector| -> Vector {
            let factors =
                Vec::from_iter(sources.iter().map(|&it| old.get(it + 1).cloned().unwrap_or_default()));
            let shift: IBig = factors.iter().zip(functions).map(|(factor, it)| factor * it.offset()).sum();
            [&old[0] - shift].into_iter().chain(factors).collect()
        };
        // A coordinate that no constraint has mentioned has a line of its own, which is 0 in all others.
        let lines = self.cone.lines.iter().map(moved).filter(|line| line.iter().any(|it| !it.is_zero()));
        let cone = Cone {
            lines: lines.collect(),
            rays: self.cone.rays.iter().map(|(ray, tight)| (moved(ray), tight.clone())).collect(),
            constraints: self.cone.constraints.iter().map(constraint).collect(),
        };
        Some(Self { cone, dimension: functions.len() })
    }

    fn vertices(&self) -> impl Iterator<Item = &Vector> {
        self.cone.rays.iter().map(|ray| &ray.0).filter(|ray| !ray[0].is_zero())
    }

    /// The work to get it from generators of that size.
    fn conversion(&self, size: usize) -> usize {
        (size + self.size()) * (2 + self.size() / (self.dimension + 1))
    }
}

impl Convex for Polyhedron {
    const HOLDS_RANGES: bool = false;

    fn hull(parts: &[Self], work: &mut usize) -> Self {
        let hull = Self::of_generators(parts[0].dimension, parts.iter().flat_map(|it| it.cone.generators()));
        *work += hull.conversion(parts.iter().map(Self::size).sum());
        hull
    }

    fn image(&self, functions: &[Affine], work: &mut usize) -> Self {
        *work += self.size();
        self.rearranged(functions).unwrap_or_else(|| {
            let image = self.converted(functions);
            *work += image.conversion(self.size());
            image
        })
    }

    fn everything(dimension: usize) -> Self {
        Self { cone: Cone::new(dimension + 1, [unit(1, 0)]), dimension }
    }

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn size(&self) -> usize {
        (self.cone.lines.len() + self.cone.rays.len()) * (self.dimension + 1)
    }

    fn add_variable(&mut self) -> Affine {
        let Cone { lines, rays, .. } = &mut self.cone;
        lines.iter_mut().chain(rays.iter_mut().map(|ray| &mut ray.0)).for_each(|it| it.push(IBig::ZERO));
        self.dimension += 1;
        lines.push(unit(self.dimension + 1, self.dimension));
        Affine::variable(self.dimension - 1)
    }

    fn meet(&mut self, function: Affine) {
        if self.cone.rays.len() < MOST_RAYS {
            self.cone.add(tightened(function.0));
        }
    }

    fn is_empty(&self) -> bool {
        self.vertices().next().is_none()
    }

    fn greatest(&self, function: &Affine) -> Option<IBig> {
        let is_constant_along = |line: &Vector| dot(&function.0, line).is_zero();
        self.cone.lines.iter().all(is_constant_along).then_some(())?;
        greatest(function, self.cone.rays.iter().map(|ray| &ray.0))
    }

    /// They are met one by one, and just while every vertex breaks one, since all together may give very many vertices.
    fn may_meet(&self, functions: &[Affine]) -> bool {
        let mut part = std::borrow::Cow::Borrowed(self);
        for _ in 0..=functions.len() {
            let broken = |vertex| functions.iter().position(|it| dot(&it.0, vertex) < IBig::ZERO);
            match part.vertices().map(|vertex| broken(vertex)).min() {
                Some(Some(first)) => part.to_mut().meet(functions[first].clone()),
                found => return found.is_some(),
            }
        }
        true
    }

    fn is_free(&self, index: usize) -> bool {
        self.cone.constraints.iter().all(|it| it.get(index + 1).is_none_or(IBig::is_zero))
    }

    fn constraints(&self) -> Vec<Affine> {
        self.cone.constraints.iter().cloned().map(Affine).collect()
    }

    fn contains(&self, other: &Self) -> bool {
        let holds = |it: Affine| other.greatest(&-it).is_some_and(|most| most <= IBig::ZERO);
        other.is_empty() || self.cone.constraints.iter().cloned().map(Affine).all(holds)
    }

    fn widened(&self, next: &Self, limits: impl Iterator<Item = Affine>) -> Self {
        let lasting = self.cone.lasting(&next.cone).cloned();
        let limits = limits.map(|it| it.0).filter(|it| next.cone.satisfies(it));
        Self::of_constraints(self.dimension, lasting.chain(limits))
    }
}

/// The greatest value at an integer point in the hull of these vertices and rays, or more.
fn greatest<'g>(function: &Affine, generators: impl Iterator<Item = &'g Vector>) -> Option<IBig> {
    let mut most = None;
    for generator in generators {
        let value = dot(&function.0, generator);
        if !generator[0].is_zero() {
            most = most.max(Some(value.div_euclid(&generator[0])));
        } else if value > IBig::ZERO {
            return None;
        }
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(coordinates: [i32; 2]) -> Polyhedron {
        Polyhedron::everything(0).image(&coordinates.map(Affine::constant), &mut 0)
    }

    #[test]
    fn widening_keeps_a_ratio_and_a_limit() {
        let [x, y] = [0, 1].map(Affine::variable);
        let first = Polyhedron::hull(&[point([0, 0]), point([1, 2])], &mut 0);
        let next = Polyhedron::hull(&[first.clone(), point([2, 4])], &mut 0);
        let open = first.widened(&next, [].into_iter());
        assert!(open.contains(&point([500, 1000])) && !open.contains(&point([5, 9])));
        assert_eq!([open.greatest(&y), open.greatest(&-y.clone())], [None, Some(0.into())]);
        let limited = first.widened(&next, [-x.clone() + 1, -x + 7].into_iter());
        assert_eq!(limited.greatest(&y), Some(14.into()));
    }

    #[test]
    fn a_strip_between_two_integers_is_empty() {
        let mut strip = Polyhedron::everything(1);
        let double = Affine::variable(0) * &2.into();
        strip.meet(double.clone() - 1);
        assert!(strip.may_meet(&[-double.clone() + 2]) && !strip.may_meet(&[-double + 1]));
    }
}

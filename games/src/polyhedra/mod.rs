//! Convex polyhedra over the integers, as an abstract domain (Cousot and Halbwachs).
//!
//! Each operation may give more points than it should, and never fewer integer points. It does so where the exact
//! result would have too many vertices or faces.

mod affine;
mod cone;
pub(crate) mod vector;

use dashu::base::{BitTest, DivEuclid, UnsignedAbs};
use dashu::integer::IBig;
use itertools::Itertools;

pub use self::affine::Affine;
pub(crate) use self::cone::Cone;
use self::vector::{Vector, dot, tightened, unit};

/// A polyhedron with so many rays and vertices takes no further constraint, and a hull with so many faces is given up.
const MOST_RAYS: usize = 96;
/// A face of a hull with a longer factor just joins far corners, and tells little.
const MOST_FACTOR_BITS: usize = 17;

/// A convex set, of which just the points with integer coordinates matter.
#[derive(Clone)]
pub struct Polyhedron {
    cone: Cone,
    dimension: usize,
}

impl Polyhedron {
    /// All points with so many coordinates.
    pub fn everything(dimension: usize) -> Self {
        Self { cone: Cone::new(dimension + 1, [unit(1, 0)]), dimension }
    }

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

    /// The convex hull of polyhedra that have this dimension.
    pub fn hull<'p>(dimension: usize, parts: impl IntoIterator<Item = &'p Self>) -> Self {
        Self::of_generators(dimension, parts.into_iter().flat_map(|it| it.cone.generators()))
    }

    /// The values that the functions take together.
    pub fn image(&self, functions: &[Affine]) -> Self {
        let moved = |generator: Vector| {
            let values = functions.iter().map(|function| dot(&function.0, &generator));
            [generator[0].clone()].into_iter().chain(values).collect()
        };
        Self::of_generators(functions.len(), self.cone.generators().map(moved))
    }

    /// The same with no conversion, if each function is a coordinate of its own plus a constant, and no constraint
    /// mentions any other coordinate.
    pub fn rearranged(&self, functions: &[Affine]) -> Option<Self> {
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

    /// How many coordinates a point has.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// How many numbers describe it, which is what the time of an operation grows with.
    pub fn size(&self) -> usize {
        (self.cone.lines.len() + self.cone.rays.len()) * (self.dimension + 1)
    }

    /// Adds a coordinate that may have any value.
    pub fn add_variable(&mut self) -> Affine {
        let Cone { lines, rays, .. } = &mut self.cone;
        lines.iter_mut().chain(rays.iter_mut().map(|ray| &mut ray.0)).for_each(|it| it.push(IBig::ZERO));
        self.dimension += 1;
        lines.push(unit(self.dimension + 1, self.dimension));
        Affine::variable(self.dimension - 1)
    }

    /// Keeps the part in which the function is not negative.
    pub fn meet(&mut self, function: Affine) {
        if self.cone.rays.len() < MOST_RAYS {
            self.cone.add(tightened(function.0));
        }
    }

    /// Whether it has no point.
    pub fn is_empty(&self) -> bool {
        self.vertices().next().is_none()
    }

    fn vertices(&self) -> impl Iterator<Item = &Vector> {
        self.cone.rays.iter().map(|ray| &ray.0).filter(|ray| !ray[0].is_zero())
    }

    /// A bound from above on the function, if it has one and there is a point.
    pub fn greatest(&self, function: &Affine) -> Option<IBig> {
        let is_constant_along = |line: &Vector| dot(&function.0, line).is_zero();
        self.cone.lines.iter().all(is_constant_along).then_some(())?;
        greatest(function, self.cone.rays.iter().map(|ray| &ray.0))
    }

    /// Whether it may have a point at which none of the functions is negative. They are met one by one, and just while
    /// every vertex breaks one, since all together may give very many vertices.
    pub fn may_meet(&self, functions: &[Affine]) -> bool {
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

    /// Whether no constraint mentions the coordinate.
    pub fn is_free(&self, index: usize) -> bool {
        self.cone.constraints.iter().all(|it| it.get(index + 1).is_none_or(IBig::is_zero))
    }

    /// Functions that are not negative at its points, and that describe it.
    pub fn constraints(&self) -> impl Iterator<Item = Affine> {
        self.cone.constraints.iter().cloned().map(Affine)
    }

    /// Whether it is sure to have each integer point of the other.
    pub fn contains(&self, other: &Self) -> bool {
        let holds = |it: Affine| other.greatest(&-it).is_some_and(|most| most <= IBig::ZERO);
        other.is_empty() || self.constraints().all(holds)
    }

    /// A polyhedron that contains `next`, and lacks the faces that have moved since this one. It keeps those `limits`
    /// that are not negative in `next`.
    pub fn widened(&self, next: &Self, limits: impl Iterator<Item = Affine>) -> Self {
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
        Polyhedron::everything(0).image(&coordinates.map(Affine::constant))
    }

    #[test]
    fn widening_keeps_a_ratio_and_a_limit() {
        let [x, y] = [0, 1].map(Affine::variable);
        let first = Polyhedron::hull(2, &[point([0, 0]), point([1, 2])]);
        let next = Polyhedron::hull(2, [&first, &point([2, 4])]);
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

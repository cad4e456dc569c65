//! Convex sets of integer points, as abstract domains: general polyhedra, and zones, which are far cheaper.

mod affine;
mod cone;
mod polyhedron;
pub(crate) mod vector;
mod zone;

use dashu::integer::IBig;

pub use self::affine::Affine;
pub(crate) use self::cone::Cone;
pub use self::polyhedron::Polyhedron;
pub use self::zone::Zone;

/// A convex set, of which just the points with integer coordinates matter.
///
/// Each operation may give more of those points than it should, and never fewer.
pub trait Convex: Clone {
    /// Whether it costs little to bound each coordinate. The vertices of a polyhedron double with each.
    const HOLDS_RANGES: bool;

    /// All points with so many coordinates.
    fn everything(dimension: usize) -> Self;

    /// The convex hull of at least one set, which have one dimension. Adds its work to `work`.
    fn hull(parts: &[Self], work: &mut usize) -> Self;

    /// The values that the functions take together. Adds its work to `work`.
    fn image(&self, functions: &[Affine], work: &mut usize) -> Self;

    /// How many coordinates a point has.
    fn dimension(&self) -> usize;

    /// The work of a simple operation on it.
    fn size(&self) -> usize;

    /// Adds a coordinate that may have any value.
    fn add_variable(&mut self) -> Affine;

    /// Keeps the part in which the function is not negative.
    fn meet(&mut self, function: Affine);

    /// Whether it is sure to have no point.
    fn is_empty(&self) -> bool;

    /// A bound from above on the function, if one is found and there is a point.
    fn greatest(&self, function: &Affine) -> Option<IBig>;

    /// Whether it may have a point at which none of the functions is negative.
    fn may_meet(&self, functions: &[Affine]) -> bool;

    /// Whether no constraint mentions the coordinate.
    fn is_free(&self, index: usize) -> bool;

    /// Functions that are not negative at its points.
    fn constraints(&self) -> Vec<Affine>;

    /// Whether it is sure to have each integer point of the other.
    fn contains(&self, other: &Self) -> bool;

    /// A set that contains `next`, and lacks the faces that have moved since this one. It keeps those `limits` that are not
    /// negative in `next`.
    #[must_use]
    fn widened(&self, next: &Self, limits: impl Iterator<Item = Affine>) -> Self;
}

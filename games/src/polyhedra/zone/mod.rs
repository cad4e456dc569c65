//! Zones: bounds on the difference of each two coordinates, with a few general equations and inequalities beside them.
//!
//! That is enough for most cursors and lengths, and its cost grows with the square of the dimension. Each constraint that an
//! operation keeps is a sum of positive multiples of those that it was given, rounded inwards to the integers.

mod equations;
mod faces;
mod matrix;
mod projection;
mod row;
#[cfg(test)]
mod tests;

use dashu::integer::IBig;
use itertools::Itertools;

use self::matrix::{Matrix, UNBOUNDED};
use self::row::Row;
use super::{Affine, Convex};

/// The most general constraints that an image or a hull keeps. An equation counts twice.
const MOST_ROWS: usize = 14;
/// It keeps none with more coordinates, or a greater factor.
const MOST_SUMMANDS: usize = 4;
const GREATEST_FACTOR: u64 = 1 << 32;
/// A greater bound is likely to come from the range of a type, and is not worth a row.
const GREATEST_TELLING: i128 = 1 << 28;
/// A bound on a function is sought with so many general constraints at once.
const MOST_COMBINED: usize = 2;

/// A convex set with few faces that are not bounds on differences.
#[derive(Clone)]
pub struct Zone {
    matrix: Matrix,
    /// Further functions that are not negative. None is a difference.
    rows: Vec<Row>,
    is_empty: bool,
}

impl Zone {
    fn of(matrix: Matrix) -> Self {
        Self { matrix, rows: vec![], is_empty: false }
    }

    /// A bound from above on the function.
    fn most(&self, function: &Row) -> i128 {
        if self.rows.is_empty() {
            return self.matrix.greatest(function);
        }
        self.most_with(&self.matrix.over_leaders(function.clone()), &self.rows, MOST_COMBINED)
    }

    /// To add a multiple of a row does not lessen a function, and may cancel a coordinate.
    fn most_with(&self, function: &Row, rows: &[Row], count: usize) -> i128 {
        let mut least = self.matrix.greatest(function);
        for row in rows.iter().take_while(|_| count > 0) {
            let pairs = row.factors.iter().map(|&(index, factor)| (index, factor, function.factor(index)));
            let opposed = pairs.filter(|it| it.1.signum() == -it.2.signum());
            for (index, ..) in opposed.dedup_by(|a, b| (a.1, a.2) == (b.1, b.2) || (a.1, a.2) == (-b.1, -b.2))
            {
                let Some((sum, multiple)) = function.eliminating(index, row) else { continue };
                // A sum that has grown is seldom brought down again.
                let count = if sum.factors.len() <= function.factors.len() + 1 { count - 1 } else { 0 };
                let most = self.most_with(&sum, rows, count);
                if most < UNBOUNDED {
                    least = least.min(if multiple == 1 { most } else { most.div_euclid(multiple.into()) });
                }
            }
        }
        least
    }

    fn implies(&self, constraint: &Row) -> bool {
        let opposite = constraint.negated();
        self.matrix.greatest(&opposite) <= 0 || self.rows.contains(constraint) || self.most(&opposite) <= 0
    }

    fn add(&mut self, constraint: Row) {
        let is_difference = constraint.as_difference().is_some();
        let constraint =
            if is_difference { constraint } else { self.matrix.over_leaders(constraint).tightened() };
        if let Some((minus, plus)) = constraint.as_difference() {
            self.is_empty |= !self.matrix.tighten((plus, minus), constraint.constant);
        } else if let Some(parallel) = self.rows.iter_mut().find(|it| it.factors == constraint.factors) {
            parallel.constant = parallel.constant.min(constraint.constant);
        } else {
            self.rows.push(constraint);
        }
    }

    /// Adds the simplest of the constraints that tell something new, as far as there is room. Equations go first.
    fn add_telling(&mut self, equations: Vec<Row>, mut inequalities: Vec<Row>) {
        inequalities.sort_by_key(|it| (it.complexity(), it.constant));
        let equations = equations.into_iter().sorted_by_key(Row::complexity).map(|it| (it, true));
        for (row, is_equation) in equations.chain(inequalities.into_iter().map(|it| (it, false))) {
            let sides = [is_equation.then(|| row.negated()), Some(row)].map(|it| it.map(Row::tightened));
            let (summands, factor) = sides.iter().flatten().map(Row::complexity).max().unwrap_or_default();
            let has_room =
                summands <= MOST_SUMMANDS && factor <= GREATEST_FACTOR && self.rows.len() < MOST_ROWS;
            if has_room && sides.iter().flatten().any(|it| !self.implies(it)) {
                sides.into_iter().flatten().for_each(|it| self.add(it));
            }
        }
    }

    /// Puts into the matrix what the rows tell of the differences between their own coordinates.
    fn reduce(&mut self) {
        std::mem::take(&mut self.rows).into_iter().for_each(|it| self.add(it));
        for place in 0..self.rows.len() {
            let row = self.rows[place].clone();
            self.is_empty |= self.matrix.greatest(&row) < 0;
            let side =
                |sign| row.factors.iter().filter(move |it| it.1.signum() == sign).map(|it| it.0).chain([0]);
            for (plus, minus) in side(-1).cartesian_product(side(1)).filter(|it| it.0 != it.1) {
                let most = self.most_with(&Row::difference(plus, minus, 0), &self.rows[place..=place], 1);
                self.is_empty |= !self.matrix.tighten((plus, minus), most);
            }
        }
    }
}

impl Convex for Zone {
    const HOLDS_RANGES: bool = true;

    fn everything(dimension: usize) -> Self {
        Self::of(Matrix::new(dimension, |_, _| UNBOUNDED))
    }

    fn hull(all: &[Self], work: &mut usize) -> Self {
        let parts = Vec::from_iter(all.iter().filter(|it| !it.is_empty));
        let [first, _, ..] = parts[..] else { return parts.first().map_or(&all[0], |it| it).clone() };
        let widest =
            |plus, minus| parts.iter().map(|it| it.matrix.get(plus, minus)).max().unwrap_or(UNBOUNDED);
        let mut hull = Self::of(Matrix::new(first.dimension(), widest));
        let faces = faces::of(&hull, &parts, work);
        hull.add_telling(equations::shared(&parts).unwrap_or_default(), faces);
        hull
    }

    fn image(&self, functions: &[Affine], work: &mut usize) -> Self {
        projection::image(self, &Vec::from_iter(functions.iter().map(Row::of)), work)
    }

    fn dimension(&self) -> usize {
        self.matrix.dimension()
    }

    fn size(&self) -> usize {
        4 + self.dimension().pow(2) / 16 + 2 * self.rows.len()
    }

    fn add_variable(&mut self) -> Affine {
        let old = self.dimension();
        self.matrix =
            Matrix::new(old + 1, |a, b| if a.max(b) > old { UNBOUNDED } else { self.matrix.get(a, b) });
        Affine::variable(old)
    }

    fn meet(&mut self, function: Affine) {
        Row::of(&function).into_iter().for_each(|it| self.add(it));
    }

    fn is_empty(&self) -> bool {
        self.is_empty
    }

    fn greatest(&self, function: &Affine) -> Option<IBig> {
        let Some(row) = Row::of(function) else {
            // The range of a wide product is too great for a row.
            let offset = Some(function.offset()).filter(|it| !it.is_zero())?;
            return Some(self.greatest(&(function.clone() - offset.clone()))? + offset);
        };
        let most = (!self.is_empty).then(|| self.most(&row))?;
        (most < UNBOUNDED).then(|| most.into())
    }

    fn may_meet(&self, functions: &[Affine]) -> bool {
        !self.is_empty && functions.iter().filter_map(Row::of).all(|it| self.most(&it) >= 0)
    }

    fn is_free(&self, index: usize) -> bool {
        let own = index + 1;
        let is_apart = |other| self.matrix.get(own, other).min(self.matrix.get(other, own)) == UNBOUNDED;
        (0..=self.dimension()).all(|other| other == own || is_apart(other))
            && self.rows.iter().all(|row| row.factor(own) == 0)
    }

    /// They leave out each bound that follows from two others.
    fn constraints(&self) -> Vec<Affine> {
        let matrix = &self.matrix;
        let leaders = Vec::from_iter((0..=self.dimension()).filter(|&it| matrix.leader(it) == it));
        let is_needed = |&(a, b): &(usize, usize)| {
            let is_detour = |&via: &usize| matrix.follows_via((a, b), via);
            matrix.leader(a) == b
                || matrix.leader(b) == a
                || leaders.contains(&a) && leaders.contains(&b) && !leaders.iter().any(is_detour)
        };
        let differences = matrix.bounded().filter(is_needed).map(|it| matrix.constraint(it));
        differences.chain(self.rows.iter().cloned()).map(|it| it.to_affine()).collect()
    }

    fn contains(&self, other: &Self) -> bool {
        let holds = |pair @ (a, b)| {
            other.matrix.get(a, b) <= self.matrix.get(a, b)
                || !other.rows.is_empty() && other.implies(&self.matrix.constraint(pair))
        };
        other.is_empty
            || !self.is_empty
                && self.matrix.bounded().all(holds)
                && self.rows.iter().all(|it| other.implies(it))
    }

    fn widened(&self, next: &Self, limits: impl Iterator<Item = Affine>) -> Self {
        let lasting =
            |a, b| Some(self.matrix.get(a, b)).filter(|&it| next.matrix.get(a, b) <= it).unwrap_or(UNBOUNDED);
        let mut widened = Self::of(Matrix::new(self.dimension(), lasting));
        widened.matrix.close();
        let limits = limits.filter_map(|it| Row::of(&it));
        let holding = self.rows.iter().cloned().chain(limits).filter(|it| next.implies(it));
        let (differences, others): (Vec<_>, _) = holding.partition(|it| it.as_difference().is_some());
        differences.into_iter().for_each(|it| widened.add(it));
        // Equations can be lost just so often, so they need no widening.
        widened.add_telling(equations::of(next), others);
        widened
    }
}

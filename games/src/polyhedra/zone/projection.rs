//! The image of a zone under affine functions.
//!
//! Each difference of two functions is bounded directly. For the rows, the functions become further coordinates, and
//! the old ones are eliminated: by an equation if there is one, and else by the method of Fourier and Motzkin.

use itertools::Itertools;

use super::matrix::{Matrix, UNBOUNDED};
use super::row::Row;
use super::{GREATEST_TELLING, MOST_ROWS, MOST_SUMMANDS, Zone, equations};
use crate::polyhedra::Convex;

/// A function that is none may have any value.
pub(super) fn image(zone: &Zone, functions: &[Option<Row>], work: &mut usize) -> Zone {
    let mut zone = std::borrow::Cow::Borrowed(zone);
    if !zone.rows.is_empty() {
        zone.to_mut().reduce();
    }
    if zone.is_empty {
        return Zone { is_empty: true, ..Zone::everything(functions.len()) };
    }
    let zero = Row::default();
    let functions = Vec::from_iter([Some(&zero)].into_iter().chain(functions.iter().map(Option::as_ref)));
    // For each function that is an old coordinate plus a constant, those two.
    let copy = |it: &Row| it.as_difference().filter(|it| it.1 == 0).map(|(source, _)| (source, it.constant));
    let copies = Vec::from_iter(functions.iter().map(|it| it.and_then(copy)));
    let most = |plus: usize, minus: usize| match (copies[plus], copies[minus]) {
        (Some(a), Some(b)) => Some(zone.matrix.get(a.0, b.0) + a.1 - b.1),
        _ => Some(zone.most(&functions[plus]?.combined(1, -1, functions[minus]?)?)),
    };
    let mut image = Zone::of(Matrix::new(functions.len() - 1, |a, b| most(a, b).unwrap_or(UNBOUNDED)));
    let computed = copies.iter().filter(|it| it.is_none()).count();
    *work += zone.size() * (1 + zone.rows.len() + computed * functions.len() / 2);
    if computed > 0 {
        image.matrix.close();
    } else if zone.rows.is_empty() {
        return image;
    }
    let mut system = System::new(&zone, &functions, &copies);
    for index in 1..=zone.dimension() {
        system.eliminate(index);
    }
    *work += zone.size() * (system.equations.len() + system.inequalities.len());
    let renumbered = |mut rows: Vec<Row>| {
        rows.iter_mut().flat_map(|it| &mut it.factors).for_each(|it| it.0 -= zone.dimension());
        rows
    };
    image.add_telling(renumbered(system.equations), renumbered(system.inequalities));
    image
}

/// Constraints on the old coordinates, and the new ones that follow those.
struct System<'z> {
    matrix: &'z Matrix,
    /// For each old coordinate, itself as a function of a new one that copies it, or else as it is.
    values: Vec<Row>,
    equations: Vec<Row>,
    inequalities: Vec<Row>,
}

impl<'z> System<'z> {
    fn new(zone: &'z Zone, functions: &[Option<&Row>], copies: &[Option<(usize, i128)>]) -> Self {
        let (matrix, old) = (&zone.matrix, zone.dimension());
        let value = |index| {
            let is_fixed = |source| matrix.get(index, source) + matrix.get(source, index) == 0;
            match copies.iter().enumerate().find_map(|(new, it)| Some((new, it.filter(|it| is_fixed(it.0))?)))
            {
                Some((0, _)) => Row { constant: matrix.get(index, 0), ..Row::default() },
                Some((new, (source, shift))) => {
                    Row::difference(old + new, 0, matrix.get(index, source) - shift)
                }
                None => Row::difference(matrix.leader(index), 0, matrix.get(index, matrix.leader(index))),
            }
        };
        let mut system =
            Self { matrix, values: (0..=old).map(value).collect(), equations: vec![], inequalities: vec![] };
        let computed = functions.iter().enumerate().filter(|it| copies[it.0].is_none());
        let definitions = computed
            .filter_map(|(new, &it)| system.renamed(it?)?.combined(1, -1, &Row::difference(old + new, 0, 0)));
        system.equations =
            definitions.chain(equations::among(&zone.rows).filter_map(|it| system.renamed(&it))).collect();
        let inequalities = zone.rows.iter().filter(|it| !zone.rows.contains(&it.negated()));
        system.inequalities = inequalities.filter_map(|it| system.renamed(it)).collect();
        system.add_bounds();
        system
    }

    fn renamed(&self, row: &Row) -> Option<Row> {
        let start = Row { constant: row.constant, ..Row::default() };
        row.factors
            .iter()
            .try_fold(start, |sum, &(index, factor)| sum.combined(1, factor, &self.values[index]))
    }

    /// Adds what the matrix tells of the old coordinates that are left in the system.
    fn add_bounds(&mut self) {
        let (matrix, old) = (self.matrix, self.matrix.dimension());
        let is_used = |index| self.equations.iter().chain(&self.inequalities).any(|it| it.factor(index) != 0);
        let used = Vec::from_iter((0..=old).map(is_used));
        let is_known = |&it: &usize| {
            used[it] || matrix.leader(it) == it && self.values[it].factors.iter().all(|it| it.0 > old)
        };
        let known = Vec::from_iter((0..=old).filter(is_known));
        let is_telling = |&(a, b): &(usize, usize)| {
            let is_detour = |&via: &usize| matrix.follows_via((a, b), via);
            a != b
                && (used[a] || used[b])
                && matrix.get(a, b).abs() <= GREATEST_TELLING
                && (a == 0 || b == 0 || !known.iter().any(is_detour))
        };
        let pairs = known.iter().copied().cartesian_product(known.iter().copied()).filter(is_telling);
        let bounds = Vec::from_iter(pairs.filter_map(|it| self.renamed(&matrix.constraint(it))));
        self.inequalities.extend(bounds);
    }

    /// Leaves no constraint that mentions the coordinate.
    fn eliminate(&mut self, index: usize) {
        let has = |it: &Row| it.factor(index) != 0;
        let places = self.equations.iter().positions(has);
        if let Some(place) =
            places.min_by_key(|&it| (self.equations[it].factor(index).abs(), self.equations[it].complexity()))
        {
            let pivot = self.equations.swap_remove(place);
            for rows in [&mut self.equations, &mut self.inequalities] {
                rows.retain_mut(|row| {
                    !has(row) || row.eliminating(index, &pivot).map(|it| *row = it.0).is_some()
                });
            }
            return;
        }
        let own = Vec::from_iter(self.inequalities.extract_if(.., |it| has(it)));
        let side = |sign| own.iter().filter(move |it| it.factor(index).signum() == sign);
        let sums = side(1).cartesian_product(side(-1)).filter_map(|(a, b)| Some(a.eliminating(index, b)?.0));
        let mut sums = Vec::from_iter(
            sums.filter(|it| it.as_difference().is_none() && it.factors.len() <= MOST_SUMMANDS + 1),
        );
        sums.sort_by_key(|it| (it.complexity(), it.constant));
        self.inequalities.extend(sums.into_iter().take(MOST_ROWS));
    }
}

//! Guesses at the faces of a hull that are no bounds on differences. Each is moved outwards until it holds in every part.

use itertools::Itertools;

use super::matrix::UNBOUNDED;
use super::row::Row;
use super::{GREATEST_TELLING, Zone};
use crate::polyhedra::Convex;

/// A sum of two coordinates is compared with a third if it ends about there: by at most this much before or after.
const GREATEST_EXCESS: i128 = 4;

/// Functions that are not negative in any of the parts. So far their `hull` has just its matrix.
pub(super) fn of(hull: &Zone, parts: &[&Zone], work: &mut usize) -> Vec<Row> {
    let leaders = Vec::from_iter((1..=hull.dimension()).filter(|&it| hull.matrix.leader(it) == it));
    let own = parts.iter().flat_map(|it| &it.rows).map(|it| it.factors.clone()).unique();
    let own = Vec::from_iter(own.map(|factors| Row { constant: 0, factors }));
    let tilted = tilted(parts, &leaders, &own);
    let size: usize = parts.iter().map(|it| it.size()).sum();
    *work += (4 + own.len() + tilted.len()) * size + leaders.len().pow(3) / 8;
    let moved = |face: Row| {
        let constant = parts.iter().map(|it| it.most(&face.negated())).max().filter(|&it| it < UNBOUNDED)?;
        Some(Row { constant, ..face })
    };
    own.into_iter().chain(tilted).filter_map(moved).chain(sums(hull, parts, &leaders)).collect()
}

/// The faces such as `total <= 255 * count`. Where a coordinate has one value in the first part and another in the last, as
/// a loop's counter has in two turns, each bound that has moved is taken to go on moving with it.
fn tilted(parts: &[&Zone], leaders: &[usize], rows: &[Row]) -> Vec<Row> {
    let (first, last) = (parts[0], parts[parts.len() - 1]);
    let step = |index| {
        let [a, b] = [first, last].map(|it| (it.matrix.leader(index) == 0).then(|| it.matrix.get(index, 0)));
        Some((index, i64::try_from(b? - a?).ok().filter(|&it| it != 0 && it != i64::MIN)?))
    };
    let Some((counter, step)) = leaders.iter().filter_map(|&it| step(it)).min_by_key(|it| it.1.abs()) else {
        return vec![];
    };
    let others = leaders.iter().copied().filter(|&it| it != counter).chain([0]);
    let differences = others.clone().cartesian_product(others).filter(|it| it.0 != it.1);
    let tilt = |face: Row| {
        let [before, after] = [first, last].map(|it| it.most(&face.negated()));
        // A bound near a multiple of 2^30 is likely to come from the range of a type.
        let is_telling = |it: i128| {
            it.abs() <= GREATEST_TELLING
                || it < UNBOUNDED
                    && face.as_difference().is_none_or(|(a, b)| a * b == 0)
                    && (it.abs() + (1 << 20)) % (1 << 30) > 2 << 20
        };
        let moved = i64::try_from(after - before)
            .ok()
            .filter(|&it| it != 0 && is_telling(before) && is_telling(after))?;
        let face = face
            .combined(step.abs(), moved.checked_mul(step.signum())?, &Row::difference(counter, 0, 0))?
            .tightened();
        face.as_difference().is_none().then_some(face)
    };
    differences.map(|(a, b)| Row::difference(a, b, 0)).chain(rows.iter().cloned()).filter_map(tilt).collect()
}

/// The faces such as `start + index <= end` or `used + left <= 256`. While the index is constant, a part has that in its
/// matrix and needs no row for it.
fn sums(hull: &Zone, parts: &[&Zone], leaders: &[usize]) -> Vec<Row> {
    let triples =
        leaders.iter().copied().tuple_combinations().cartesian_product(leaders.iter().copied().chain([0]));
    let face = |((a, b), end): ((usize, usize), usize)| {
        let most = |it: &Zone| {
            (it.matrix.get(a, end) + it.matrix.get(b, 0)).min(it.matrix.get(b, end) + it.matrix.get(a, 0))
        };
        let greatest = if end == 0 { GREATEST_TELLING } else { GREATEST_EXCESS };
        let bound =
            parts.iter().map(|it| most(it)).max().filter(|&it| it.abs() <= greatest && it < most(hull))?;
        Row::difference(end, a, bound).combined(1, 1, &Row::difference(0, b, 0))
    };
    triples.filter(|&((a, b), end)| end != a && end != b).filter_map(face).collect()
}

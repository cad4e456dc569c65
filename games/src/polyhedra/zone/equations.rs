//! The linear equations that hold in a zone, and in several (Karr).

use super::Zone;
use super::row::{Row, product};
use crate::polyhedra::Convex;

/// Functions that are 0 throughout the zone, which is not empty.
pub(super) fn of(zone: &Zone) -> Vec<Row> {
    let distances = (1..=zone.dimension()).map(|it| (zone.matrix.leader(it), it)).filter(|it| it.0 != it.1);
    distances.map(|it| zone.matrix.constraint(it)).chain(among(&zone.rows)).collect()
}

/// One of each two rows that are opposite.
pub(super) fn among(rows: &[Row]) -> impl Iterator<Item = Row> {
    rows.iter().filter(|it| it.factors[0].1 > 0 && rows.contains(&it.negated())).cloned()
}

/// Functions that are 0 in all of at least one zone. None if the numbers grow too large.
pub(super) fn shared(zones: &[&Zone]) -> Option<Vec<Row>> {
    let mut shared = of(zones[0]);
    for zone in &zones[1..] {
        let own = of(zone);
        if shared.iter().all(|it| own.contains(it)) {
            continue;
        }
        // A point of the zone's affine hull and the directions in it, as homogeneous vectors.
        let mut generators = vec![Row { constant: 1, ..Row::default() }];
        generators.extend((1..=zone.dimension()).map(|it| Row::difference(it, 0, 0)));
        own.iter().try_for_each(|it| make_orthogonal(&mut generators, it))?;
        generators.iter().try_for_each(|it| make_orthogonal(&mut shared, it))?;
    }
    Some(shared)
}

/// Replaces the vectors by ones that span those of their combinations whose product with `normal` is 0.
fn make_orthogonal(vectors: &mut Vec<Row>, normal: &Row) -> Option<()> {
    let dot = |vector: &Row| {
        let start = vector.constant.checked_mul(normal.constant)?;
        let add = |sum: i128, it: &(usize, i64)| sum.checked_add(product(it.1.into(), normal.factor(it.0))?);
        i64::try_from(vector.factors.iter().try_fold(start, add)?).ok().filter(|&it| it != i64::MIN)
    };
    let mut products: Vec<i64> = vectors.iter().map(dot).collect::<Option<_>>()?;
    let places = (0..vectors.len()).filter(|&it| products[it] != 0);
    let Some(place) = places.min_by_key(|&it| (products[it].abs(), vectors[it].complexity())) else {
        return Some(());
    };
    let (pivot, pivots) = (vectors.swap_remove(place), products.swap_remove(place));
    for (vector, own) in vectors.iter_mut().zip(products).filter(|it| it.1 != 0) {
        let (multiple, times) = if own % pivots == 0 { (1, own / pivots) } else { (pivots, own) };
        *vector = vector.combined(multiple, -times, &pivot)?;
    }
    Some(())
}

use rand::prelude::*;

use super::*;

fn value(function: &Affine, point: &[IBig]) -> IBig {
    function.factors().map(|(index, factor)| factor * &point[index]).sum::<IBig>() + function.offset()
}

/// Mostly a short one with small factors, and at times one with a number that is near to overflowing.
fn function(rng: &mut SmallRng, dimension: usize) -> Affine {
    let number = |rng: &mut SmallRng, small: &[i32]| {
        let shift = *[62, 63, 99, 101, 127].choose(rng).filter(|_| rng.random_ratio(1, 60)).unwrap_or(&0);
        IBig::from(*small.choose(rng).unwrap()) << shift
    };
    let start = Affine::constant(number(rng, &[0, 0, 1, -1, 5, -7]));
    (0..*[1, 1, 2, 2, 3, 4].choose(rng).unwrap()).fold(start, |sum, _| {
        sum + Affine::variable(rng.random_range(0..dimension)) * &number(rng, &[1, 1, 1, -1, -1, 2, -3])
    })
}

/// A zone that has been through some operations, and points that the exact operations would give.
fn zone_and_points(rng: &mut SmallRng, dimension: usize, steps: usize) -> (Zone, Vec<Vec<IBig>>) {
    if steps == 0 {
        let point = Vec::from_iter((0..dimension).map(|_| IBig::from(rng.random_range(-3..4))));
        let mut zone =
            Zone::everything(0).image(&Vec::from_iter(point.iter().cloned().map(Affine::from)), &mut 0);
        if rng.random() {
            zone = Zone::everything(dimension);
        }
        return (zone, vec![point]);
    }
    let (mut zone, mut points) = zone_and_points(rng, dimension, steps - 1);
    match rng.random_range(0..6) {
        0..=2 => {
            let function = function(rng, dimension);
            let touching = function.clone() - value(&function, points.choose(rng).unwrap());
            for side in [touching.clone(), -touching].into_iter().take(rng.random_range(1..3)) {
                points.retain(|it| value(&side, it) >= IBig::ZERO);
                zone.meet(side);
            }
        }
        3 => {
            let functions = (0..dimension)
                .map(|it| if rng.random() { Affine::variable(it) } else { function(rng, dimension) });
            let functions = Vec::from_iter(functions);
            zone = zone.image(&functions, &mut 0);
            points =
                points.iter().map(|point| functions.iter().map(|it| value(it, point)).collect()).collect();
        }
        operation => {
            let (other, more) = zone_and_points(rng, dimension, steps / 2);
            assert!(!zone.contains(&other) || more.iter().all(|it| has(&zone, it)));
            let hull = Zone::hull(&[zone.clone(), other], &mut 0);
            zone = if operation == 4 {
                hull
            } else {
                zone.widened(&hull, [function(rng, dimension)].into_iter())
            };
            points.extend(more);
        }
    }
    assert!(points.iter().all(|it| has(&zone, it)));
    (zone, points)
}

fn has(zone: &Zone, point: &[IBig]) -> bool {
    let mut all = zone.matrix.bounded().map(|it| zone.matrix.constraint(it)).chain(zone.rows.clone());
    !zone.is_empty && all.all(|it| value(&it.to_affine(), point) >= IBig::ZERO)
}

#[test]
fn no_operation_loses_a_point() {
    let mut bounded = 0;
    for seed in 0..20_000 {
        let (rng, dimension) = (&mut SmallRng::seed_from_u64(seed), 2 + seed as usize % 4);
        let ((zone, points), function) = (zone_and_points(rng, dimension, 9), function(rng, dimension));
        if let Some(most) = zone.greatest(&function) {
            assert!(points.iter().all(|it| value(&function, it) <= most), "seed {seed}");
            bounded += 1;
        }
    }
    assert!(bounded > 4000, "just {bounded} functions have a bound");
}

#[test]
fn a_cursor_and_what_is_left_keep_their_sum() {
    let [cursor, left, step] = [0, 1, 2].map(Affine::variable);
    let mut zone = Zone::everything(3);
    let constraints =
        [cursor.clone(), -cursor.clone(), -left.clone() + 256, step.clone() - 1, left.clone() - step.clone()];
    constraints.into_iter().for_each(|it| zone.meet(it));
    let before = zone.image(&[cursor.clone(), left.clone()], &mut 0);
    let after = zone.image(&[cursor.clone() + step.clone(), left.clone() - step], &mut 0);
    assert_eq!(Zone::hull(&[before, after], &mut 0).greatest(&(cursor + left)), Some(256.into()));
}

//! Linear programs with few unknowns and many constraints, by the dual simplex method in exact arithmetic.

use dashu::integer::IBig;
use dashu::rational::RBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Work;
use crate::polyhedra::vector::{Vector, eliminated, integral, negated, unit};

/// The unknown that stands for the number 1.
pub(super) const ONE: usize = 0;
/// The one that is to be least.
pub(super) const OBJECTIVE: usize = 1;

/// Sums of multiples of unknowns, none of which may be negative.
#[derive(Default)]
pub(super) struct Constraints(IndexSet<Vec<(usize, IBig)>, FxBuildHasher>);

/// A direction in which the solution may move, with its effect on a second objective last. That one breaks ties.
struct Column {
    direction: Vector,
    /// Whether it may move backwards too. It then has no effect on either objective.
    is_free: bool,
}

impl Constraints {
    pub(super) fn add(&mut self, sum: impl IntoIterator<Item = (usize, RBig)>) {
        let (unknowns, factors): (Vec<_>, Vec<_>) = sum.into_iter().filter(|it| !it.1.is_zero()).unzip();
        self.0.insert(unknowns.into_iter().zip(integral(&factors)).collect());
    }

    /// The values of `count` unknowns that meet the constraints with the least objective that is not below `floor`.
    pub(super) fn solve(&self, count: usize, floor: IBig, work: &mut Work) -> Option<Vec<RBig>> {
        let column = |index| Column { direction: unit(count + 1, index), is_free: index != OBJECTIVE };
        let (mut columns, mut point) = (Vec::from_iter((OBJECTIVE..count).map(column)), unit(count + 1, ONE));
        point[OBJECTIVE] = floor;
        let mut met = 0;
        for constraint in self.0.iter().cycle() {
            let at =
                |vector: &Vector| constraint.iter().map(|(unknown, factor)| factor * &vector[*unknown]).sum();
            let value: IBig = at(&point);
            work.spend(constraint.len())?;
            met = if value < IBig::ZERO { 0 } else { met + 1 };
            if met == self.0.len() {
                break;
            } else if met > 0 {
                continue;
            }
            let slopes: Vec<IBig> = columns.iter().map(|column| at(&column.direction)).collect();
            let cost = |&index: &usize| {
                let cost = |unknown: usize| {
                    RBig::from_parts_signed(columns[index].direction[unknown].clone(), slopes[index].clone())
                };
                [OBJECTIVE, count].map(cost)
            };
            let free = (0..columns.len()).find(|&it| columns[it].is_free && !slopes[it].is_zero());
            let pivot =
                free.or_else(|| (0..columns.len()).filter(|&it| slopes[it] > IBig::ZERO).min_by_key(cost))?;
            let direction = std::mem::take(&mut columns[pivot].direction);
            let along = (&direction[..], &slopes[pivot]);
            point = eliminated((&point, &value), along);
            for (column, slope) in columns.iter_mut().zip(&slopes).filter(|it| !it.1.is_zero()) {
                column.direction = eliminated((&column.direction, slope), along);
                work.spend(4 * count)?;
            }
            let mut direction = if slopes[pivot] < IBig::ZERO { negated(&direction) } else { direction };
            direction[count] += u8::from(free.is_some());
            columns[pivot] = Column { direction, is_free: false };
        }
        Some(
            point[..count].iter().map(|it| RBig::from_parts_signed(it.clone(), point[ONE].clone())).collect(),
        )
    }
}

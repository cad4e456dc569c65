//! The constraints that a widening keeps if they still hold: a variable's bounds, the constants with which the
//! program compares it, and the order of two variables, or of a sum of two and a third.

use std::collections::BTreeSet;

use dashu::integer::IBig;
use frontend::cfg::{BinaryOp, signed};
use games::polyhedra::{Affine, Convex};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::variables::Variables;
use crate::flow::Flow;
use crate::state::SymbolicId;
use crate::term::{Term, Terms};

/// A greater constant is likely to come from a test for overflow.
const GREATEST_THRESHOLD: i128 = 1 << 30;

/// With more variables, sums of two are too many.
const MOST_SUMMED: usize = 6;

pub(super) struct Limits<'f> {
    /// The thresholds of each variable, by its name. One in memory has no name, and is compared by way of others, so it has all.
    thresholds: FxHashMap<Option<&'f str>, BTreeSet<i128>>,
    /// Those of them for which a variable is tested to be equal, as it is at the end of a string of known length.
    ends: FxHashMap<Option<&'f str>, BTreeSet<i128>>,
    /// Those of differences, from the equations between several variables.
    distances: BTreeSet<i128>,
}

impl<'f> Limits<'f> {
    pub(super) fn of(flow: &Flow, variables: &'f FxHashMap<SymbolicId, Variables>, terms: &Terms) -> Self {
        let mut thresholds = FxHashMap::<_, BTreeSet<i128>>::default();
        let mut ends = thresholds.clone();
        let mut distances = BTreeSet::from([-1, 0, 1]);
        for (symbolic, location) in &flow.locations {
            let subterms = terms.subterms(location.condition.as_slice(), |_| true);
            let constants = subterms.iter().filter_map(|&term| match *terms.get(term) {
                Term::Const(bits) => Some([signed(bits, terms.width(term)), bits as i128]),
                Term::Sum(bits, _) => {
                    Some([bits, bits.wrapping_neg()].map(|it| signed(it, terms.width(term))))
                }
                _ => None,
            });
            let small =
                constants.flatten().filter(|it| (-GREATEST_THRESHOLD..GREATEST_THRESHOLD).contains(it));
            let names = subterms
                .iter()
                .filter_map(|&it| Some(variables[symbolic].names[variables[symbolic].place(it)?].as_deref()));
            let is_equation =
                subterms.iter().any(|&it| matches!(terms.get(it), Term::Binary(BinaryOp::Eq, ..)));
            if terms.symbols(location.condition.as_slice()).len() > 1 && is_equation {
                distances.extend(small.clone().flat_map(|it| [it, -it]));
            }
            if let Some(&Term::Binary(BinaryOp::Eq, tested, end)) = location.condition.map(|it| terms.get(it))
                && let (Some(place), Some(end)) = (variables[symbolic].place(tested), terms.as_constant(end))
                && end < GREATEST_THRESHOLD as u128
            {
                ends.entry(variables[symbolic].names[place].as_deref()).or_default().insert(end as i128);
            }
            for name in names.flat_map(|name| [name, None]) {
                thresholds.entry(name).or_default().extend(small.clone().flat_map(|it| it - 1..=it + 1));
            }
        }
        Self { thresholds, ends, distances }
    }

    /// The widening of the values `before` by those that they have grown to.
    pub(super) fn widened<C: Convex>(&self, variables: &Variables, [before, values]: [&C; 2]) -> C {
        let limit = |function: Affine, thresholds: &mut dyn Iterator<Item = IBig>| {
            let greatest = values.greatest(&function)?;
            Some(Affine::constant(thresholds.filter(|it| *it >= greatest).min()?) - function)
        };
        let (count, value) = (variables.names.len(), |index| variables.value(index));
        let sides = Vec::from_iter((0..count).flat_map(|index| [(index, 1), (index, -1)]));
        let side = |&(index, sign): &(usize, i128)| value(index) * &sign.into();
        let stable =
            sides.iter().filter_map(|it| limit(side(it), &mut before.greatest(&side(it)).into_iter()));
        let sums = (0..count)
            .tuple_combinations()
            .filter(|_| count <= MOST_SUMMED)
            .map(|(a, b)| value(a) + value(b));
        let differences =
            (0..count).map(value).chain(sums).cartesian_product(0..count).map(|(a, b)| a - value(b));
        let orders =
            differences.filter_map(|it| limit(it, &mut self.distances.iter().copied().map(IBig::from)));
        let ends = sides.iter().filter_map(|it @ &(index, sign)| {
            let own = self.ends.get(&variables.names[index].as_deref())?;
            limit(side(it), &mut own.iter().map(|it| IBig::from(sign * it)))
        });
        let mut widened = before.widened(values, stable.chain(orders).chain(ends));
        // Each threshold that is passed costs a turn, so they are just for variables that nothing else keeps in bounds.
        let bounds = Vec::from_iter(sides.iter().filter_map(|it @ &(index, sign)| {
            let own = self.thresholds.get(&variables.names[index].as_deref()).into_iter().flatten().copied();
            let mut own = own.chain([0, 1]).map(|it| IBig::from(sign * it));
            let is_bounded = widened.greatest(&side(it)).is_some_and(|most| own.clone().any(|it| most <= it));
            limit(side(it), &mut own).filter(|_| !is_bounded)
        }));
        bounds.into_iter().for_each(|it| widened.meet(it));
        widened
    }
}

//! The constraints that a widening keeps if they still hold: a variable's bounds, the constants with which the
//! program compares it, the order of two variables, or of a sum of two and a third, and for a total of 64 bits, its rate and its sum with what is left.

use std::collections::BTreeSet;

use dashu::integer::IBig;
use frontend::cfg::{BinaryOp, signed};
use games::polyhedra::{Affine, Convex};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::variables::Variables;
use crate::flow::Flow;
use crate::state::{Machine, SymbolicId, Target, is_hidden};
use crate::term::{Term, Terms};

/// A greater constant is likely to come from a test for overflow.
const GREATEST_THRESHOLD: i128 = 1 << 30;

/// With more variables, sums of two are too many.
const MOST_SUMMED: usize = 6;

/// A total of 64 bits is taken to grow by at most 2 to one of these powers for each step of a counter.
const RATES: [usize; 2] = [31, 32];
/// A total that has at most so many bits is far from overflow, and needs no rate.
const SAFE_TOTAL_BITS: usize = 62;
/// The sum of two values of 32 bits has fewer bits than this.
const SUM_BITS: usize = 34;

pub(super) struct Limits<'f> {
    terms: &'f Terms,
    /// The thresholds of each variable, by its name. One in memory has no name, and is compared by way of others, so it has all.
    thresholds: FxHashMap<Option<&'f str>, BTreeSet<i128>>,
    /// Those of them for which a variable is tested to be equal, as it is at the end of a string of known length, and the
    /// greatest remainders that it is set to.
    ends: FxHashMap<Option<&'f str>, BTreeSet<i128>>,
    /// Those of differences, from the equations between several variables.
    distances: BTreeSet<i128>,
}

impl<'f> Limits<'f> {
    pub(super) fn of(
        flow: &Flow,
        variables: &'f FxHashMap<SymbolicId, Variables>,
        machine: &'f Machine,
    ) -> Self {
        let terms = &machine.interpreter.terms;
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
                let name = variables[symbolic].names[place].as_deref();
                for name in [name, name.filter(|it| !is_hidden(it))] {
                    ends.entry(name).or_default().insert(end as i128);
                }
            }
            for name in names.flat_map(|name| [name, None]) {
                thresholds.entry(name).or_default().extend(small.clone().flat_map(|it| it - 1..=it + 1));
            }
        }
        for edge in flow.locations.values().flat_map(|it| &it.edges) {
            let Target::State(target) = edge.target else { continue };
            let (definitions, own) = (&machine.update(edge.update).definitions, &variables[&target]);
            for (&(symbol, _), name) in own.symbols.iter().zip(&own.names) {
                if let Some(index) = terms.old_index(symbol)
                    && let Term::Binary(BinaryOp::URem | BinaryOp::SRem, _, divisor) =
                        *terms.get(definitions[index])
                    && let Some(divisor) =
                        terms.as_constant(divisor).filter(|&it| it < GREATEST_THRESHOLD as u128)
                {
                    ends.entry(name.as_deref()).or_default().insert(divisor as i128 - 1);
                }
            }
        }
        Self { terms, thresholds, ends, distances }
    }

    /// Whether the variable may overflow just if it grows for very long.
    fn is_total(&self, variables: &Variables, place: usize) -> bool {
        let (symbol, is_signed) = variables.symbols[place];
        is_signed && self.terms.width(symbol) == 64 && variables.symbols.len() <= MOST_SUMMED
    }

    /// The hull of the parts, which a widening starts from. A zone keeps the sum of a total and another variable, even if just the range of a type bounds that.
    pub(super) fn hull<C: Convex>(&self, variables: &Variables, parts: &[C], work: &mut usize) -> C {
        let (mut hull, places) = (C::hull(parts, work), 0..variables.symbols.len());
        let totals = places.clone().filter(|&it| C::HOLDS_RANGES && self.is_total(variables, it));
        for (total, other) in totals.cartesian_product(places).filter(|it| it.0 != it.1) {
            let sum = variables.value(total) + variables.value(other);
            for side in [sum.clone(), -sum] {
                let most = parts.iter().try_fold(None, |most, it| Some(most.max(Some(it.greatest(&side)?))));
                let is_telling = |most: &IBig| {
                    *most < IBig::ONE << SUM_BITS && hull.greatest(&side).is_none_or(|it| it > *most)
                };
                most.flatten()
                    .filter(is_telling)
                    .into_iter()
                    .for_each(|most| hull.meet(-side.clone() + most));
            }
        }
        hull
    }

    /// As [`Self::widened`], for a loop that has passed many thresholds. Just the order of two variables stops it.
    pub(super) fn widened_to_orders<C: Convex>(variables: &Variables, [before, values]: [&C; 2]) -> C {
        let pairs = (0..variables.symbols.len()).permutations(2);
        before.widened(values, pairs.map(|it| variables.value(it[0]) - variables.value(it[1])))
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
        let has_grown = |it: &Affine| values.greatest(it).is_none_or(|most| before.greatest(it) < Some(most));
        let grown = Vec::from_iter(sides.iter().filter(|it| count <= MOST_SUMMED && has_grown(&side(it))));
        let mut widened = before.widened(values, stable.chain(orders).chain(ends));
        // Each threshold that is passed costs a turn, so they are just for variables that nothing else keeps in bounds.
        let bounds = Vec::from_iter(sides.iter().filter_map(|it @ &(index, sign)| {
            let own = self.thresholds.get(&variables.names[index].as_deref()).into_iter().flatten().copied();
            let mut own = own.chain([0, 1]).map(|it| IBig::from(sign * it));
            let is_bounded = widened.greatest(&side(it)).is_some_and(|most| own.clone().any(|it| most <= it));
            limit(side(it), &mut own).filter(|_| !is_bounded)
        }));
        bounds.into_iter().for_each(|it| widened.meet(it));
        for total in grown.iter().filter(|it| self.is_total(variables, it.0)) {
            let is_small = |set: &C, it: &Affine| {
                set.greatest(it).is_some_and(|most| most < IBig::ONE << SAFE_TOTAL_BITS)
            };
            for (counter, rate) in grown.iter().filter(|it| it.0 != total.0).cartesian_product(RATES) {
                let excess = side(total) - side(counter) * &(IBig::ONE << rate);
                if !is_small(&widened, &side(total)) && is_small(&widened, &side(counter)) {
                    limit(excess, &mut [IBig::ZERO, IBig::ONE << rate].into_iter())
                        .into_iter()
                        .for_each(|it| widened.meet(it));
                }
            }
        }
        widened
    }
}

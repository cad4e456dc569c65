//! The constraints that a widening keeps if they still hold: a variable's bounds, the constants with which the
//! program compares it, and the order of two variables.

use std::collections::BTreeSet;

use dashu::integer::IBig;
use frontend::cfg::signed;
use games::polyhedra::{Affine, Polyhedron};
use rustc_hash::FxHashMap;

use super::variables::Variables;
use crate::flow::Flow;
use crate::state::SymbolicId;
use crate::term::{Term, Terms};

/// A greater constant is likely to come from a test for overflow.
const GREATEST_THRESHOLD: i128 = 1 << 30;

/// The thresholds of each variable, by its name.
pub(super) struct Limits<'f>(FxHashMap<&'f str, BTreeSet<i128>>);

impl<'f> Limits<'f> {
    pub(super) fn of(flow: &Flow, variables: &'f FxHashMap<SymbolicId, Variables>, terms: &Terms) -> Self {
        let mut thresholds = FxHashMap::<&str, BTreeSet<i128>>::default();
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
            for name in subterms
                .iter()
                .filter_map(|&it| variables[symbolic].names.get(terms.old_index(it)?)?.as_deref())
            {
                thresholds.entry(name).or_default().extend(small.clone().flat_map(|it| it - 1..=it + 1));
            }
        }
        Self(thresholds)
    }

    /// Functions that are not negative in `values`, which have grown from those `before`.
    pub(super) fn around(&self, variables: &Variables, [before, values]: [&Polyhedron; 2]) -> Vec<Affine> {
        let mut limits = vec![];
        let mut bound = |function: Affine, thresholds: &mut dyn Iterator<Item = i128>| {
            let Some(greatest) = values.greatest(&function) else { return };
            let stable = before.greatest(&function).filter(|_| function.factors().count() == 1);
            let threshold = thresholds.map(IBig::from).chain(stable).filter(|it| *it >= greatest).min();
            limits.extend(threshold.map(|threshold| Affine::constant(threshold) - function));
        };
        for (index, name) in variables.names.iter().enumerate() {
            let own = name.as_deref().and_then(|name| self.0.get(name)).into_iter().flatten().copied();
            bound(Affine::variable(index), &mut own.clone().chain([0, 1]));
            bound(-Affine::variable(index), &mut own.chain([0, 1]).map(|it| -it));
            for other in (0..variables.names.len()).filter(|&other| other != index) {
                bound(Affine::variable(index) - Affine::variable(other), &mut (-1..=1));
            }
        }
        limits
    }
}

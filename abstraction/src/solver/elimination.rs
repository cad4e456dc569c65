//! Decides conditions by algebra. Each known equation is solved for a symbol, which is replaced in the other terms. So
//! `s + t == (a + 2) * (a + 2)` follows from `s == (a + 1) * (a + 1)` and `t == 2 * a + 3` with no multiplier.

use frontend::cfg::{BinaryOp, mask};

use super::Constraint;
use crate::term::{Substitution, Term, TermId, Terms};

/// So many comparisons within the terms, as from `?:`, are taken both ways.
const MOST_SPLITS: usize = 4;

/// For each of the `wanted` conditions, its value if that follows from what is known.
pub(crate) fn decide_by_algebra(
    terms: &mut Terms,
    known: &[Constraint],
    wanted: &[TermId],
) -> Vec<Option<bool>> {
    by_cases(terms, known, wanted, MOST_SPLITS)
}

fn by_cases(terms: &mut Terms, known: &[Constraint], wanted: &[TermId], splits: usize) -> Vec<Option<bool>> {
    let operands = Vec::from_iter(
        wanted.iter().flat_map(|&it| terms.get(it).children()).filter(|&it| terms.width(it) > 1),
    );
    let is_comparison = |&it: &TermId| matches!(terms.get(it), Term::Binary(op, ..) if op.compares());
    let Some(comparison) =
        terms.subterms(&operands, |_| true).into_iter().find(is_comparison).filter(|_| splits > 0)
    else {
        return by_elimination(terms, known, wanted);
    };
    let [fails, holds] = [false, true].map(|side| {
        let mut substitution = Substitution::from_iter([(comparison, terms.truth(side))]);
        let wanted = Vec::from_iter(wanted.iter().map(|&it| terms.substitute(it, &mut substitution)));
        by_cases(terms, &[&[(comparison, side.into())], known].concat(), &wanted, splits - 1)
    });
    fails.into_iter().zip(holds).map(|(fails, holds)| fails.filter(|_| fails == holds)).collect()
}

fn by_elimination(terms: &mut Terms, known: &[Constraint], wanted: &[TermId]) -> Vec<Option<bool>> {
    let (mut left, mut wanted) = (known.to_vec(), wanted.to_vec());
    while let Some((index, solution)) =
        left.iter().enumerate().find_map(|(index, &it)| Some((index, solved(terms, it)?)))
    {
        let mut substitution = Substitution::from_iter([solution]);
        left.remove(index);
        left.iter_mut()
            .map(|it| &mut it.0)
            .chain(&mut wanted)
            .for_each(|it| *it = terms.substitute(*it, &mut substitution));
    }
    let mut values = Substitution::default();
    for (term, value) in left {
        let (positive, is_negated) = terms.strip_not(term);
        values.extend(
            terms.as_constant(term).is_none().then(|| (positive, terms.truth((value == 1) != is_negated))),
        );
    }
    let decide = |term| {
        let term = terms.substitute(term, &mut values);
        terms.as_constant(term).map(|bit| bit == 1)
    };
    wanted.into_iter().map(decide).collect()
}

/// A symbol, and the term without it that the constraint makes it equal to.
fn solved(terms: &mut Terms, (term, value): Constraint) -> Option<(TermId, TermId)> {
    let (equation, is_negated) = terms.strip_not(term);
    let Term::Binary(BinaryOp::Eq, left, right) = *terms.get(equation) else { return None };
    ((value == 1) != is_negated).then_some(())?;
    let (zero, width) = (terms.binary(BinaryOp::Sub, left, right), terms.width(left));
    let summands =
        if let Term::Sum(_, summands) = terms.get(zero) { summands.to_vec() } else { vec![(zero, 1)] };
    summands.into_iter().find_map(|(symbol, factor)| {
        (matches!(terms.get(symbol), Term::Symbol(_)) && (factor == 1 || factor == mask(width)))
            .then_some(())?;
        let solution = terms.linear(0, &[(symbol, 1), (zero, factor.wrapping_neg())], width);
        (!terms.symbols(&[solution]).contains(&symbol)).then_some((symbol, solution))
    })
}

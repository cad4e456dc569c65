//! If-then-else lifting: a comparison of values that are picked among wide symbols becomes a choice among comparisons
//! of those symbols.
//!
//! A maximum of several draws then needs no diagram for each of its bits, and ids that have passed through a merged
//! table are seen to be just compared.

use frontend::cfg::{BinaryOp, Width};
use rustc_hash::FxHashMap;

use crate::term::{Substitution, Term, TermId, Terms};

/// The bits of a narrower symbol are cheaper than its comparisons.
const FEWEST_BITS: Width = 12;
/// Beyond this many comparisons, the rest stay as they are.
const MOST_COMPARISONS: usize = 1 << 14;

/// Terms with the same values as `wanted`.
pub(super) fn lifted(terms: &mut Terms, wanted: &[TermId]) -> Vec<TermId> {
    let mut subterms = terms.subterms(wanted, |_| true);
    // Sorting by id puts each term after its operands.
    subterms.sort_unstable();
    let (mut results, mut lifter) = (Substitution::default(), Lifter::default());
    for term in subterms {
        let mut result = terms.map_children(term, &mut |_, child| results[&child]);
        if let Term::Binary(op, a, b) = *terms.get(result)
            && op.compares()
            && let [Some(one), Some(other)] = [a, b].map(|it| lifter.widest_symbol(terms, it))
            && one.max(other) >= FEWEST_BITS
        {
            result = lifter.compare(terms, op, a, b);
        }
        results.insert(term, result);
    }
    wanted.iter().map(|term| results[term]).collect()
}

#[derive(Default)]
struct Lifter {
    widest: FxHashMap<TermId, Option<Width>>,
    comparisons: FxHashMap<(BinaryOp, TermId, TermId), TermId>,
}

impl Lifter {
    /// The width of the widest symbol among which `term` picks. None if it computes anything.
    fn widest_symbol(&mut self, terms: &Terms, term: TermId) -> Option<Width> {
        if let Some(&known) = self.widest.get(&term) {
            return known;
        }
        let widest = match *terms.get(term) {
            Term::Const(_) => Some(0),
            Term::Symbol(_) => Some(terms.width(term)),
            Term::Ite(_, a, b) => {
                self.widest_symbol(terms, a).zip(self.widest_symbol(terms, b)).map(|(a, b)| a.max(b))
            }
            _ => rearranged(terms, term).and_then(|inner| self.widest_symbol(terms, inner)),
        };
        *self.widest.entry(term).or_insert(widest)
    }

    fn compare(&mut self, terms: &mut Terms, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        if let Some(&known) = self.comparisons.get(&(op, a, b)) {
            return known;
        }
        // The younger operand is likelier to be made of the older than the other way round.
        let split = [a.max(b), a.min(b)].into_iter().find_map(|it| Some((it, cases(terms, it)?)));
        let result = match split.filter(|_| self.comparisons.len() < MOST_COMPARISONS) {
            Some((whole, (condition, arms))) => {
                let [then, otherwise] = arms.map(|arm| {
                    let [a, b] = [a, b].map(|it| if it == whole { arm } else { it });
                    self.compare(terms, op, a, b)
                });
                terms.ite(condition, then, otherwise)
            }
            None => terms.binary(op, a, b),
        };
        *self.comparisons.entry((op, a, b)).or_insert(result)
    }
}

/// The one term of which `term` is a slice or an extension by constants.
fn rearranged(terms: &Terms, term: TermId) -> Option<TermId> {
    let mut children = terms.get(term).children();
    children.retain(|child| terms.as_constant(*child).is_none());
    let is_rearrangement = matches!(terms.get(term), Term::Extract(..) | Term::Concat(_));
    (is_rearrangement && children.len() == 1).then(|| children[0])
}

/// A condition, with what `term` is where that holds and where it does not.
fn cases(terms: &mut Terms, term: TermId) -> Option<(TermId, [TermId; 2])> {
    if let Term::Ite(condition, then, otherwise) = *terms.get(term) {
        return Some((condition, [then, otherwise]));
    }
    let inner = rearranged(terms, term)?;
    let (condition, arms) = cases(terms, inner)?;
    Some((
        condition,
        arms.map(|arm| terms.map_children(term, &mut |_, it| if it == inner { arm } else { it })),
    ))
}

#[cfg(test)]
mod tests {
    use games::Interrupt;

    use super::*;
    use crate::solver::Solver;
    use crate::term::Symbol;

    #[test]
    fn a_comparison_with_a_maximum_keeps_its_value_and_compares_just_symbols() {
        let terms = &mut Terms::default();
        let symbols = [0, 1, 2].map(|index| terms.symbol(Symbol::Fresh(index), FEWEST_BITS));
        let mut maximum = terms.constant(5, FEWEST_BITS);
        for symbol in symbols {
            let is_greater = terms.below(maximum, symbol);
            maximum = terms.ite(is_greater, symbol, maximum);
        }
        let before = terms.equal(maximum, symbols[1]);
        let after = lifted(terms, &[before])[0];
        let is_wide_choice = |&it: &TermId| matches!(terms.get(it), Term::Ite(..)) && terms.width(it) > 1;
        assert!(!terms.subterms(&[after], |_| true).iter().any(is_wide_choice));
        let both = Solver::new(1 << 30).all_models(terms, &[], &[before, after], 4, &Interrupt::default());
        assert_eq!(both, Some(vec![vec![0, 0], vec![1, 1]]));
    }
}

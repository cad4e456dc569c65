//! If-then-else lifting: a comparison of values that are picked among wide symbols becomes a choice among comparisons
//! of those symbols.
//!
//! A maximum of several draws then needs no diagram for each of its bits, and ids that have passed through a merged
//! table are seen to be just compared. Two values that one condition picks are tested for equality arm by arm, whatever they are. So
//! the bytes at which `memcmp` has stopped are seen to differ.

use frontend::cfg::{BinaryOp, Width};
use rustc_hash::FxHashMap;

use crate::term::{Substitution, Term, TermId, Terms};

/// The bits of a narrower symbol are cheaper than its comparisons.
const FEWEST_BITS: Width = 12;
/// Beyond this many comparisons, the rest stay as they are.
const MOST_COMPARISONS: usize = 1 << 16;

/// Terms with the same values as `wanted`.
pub(super) fn lifted(terms: &mut Terms, wanted: &[TermId]) -> Vec<TermId> {
    let mut lifter = Lifter::default();
    wanted.iter().map(|&term| lifter.lift(terms, term)).collect()
}

#[derive(Default)]
pub(crate) struct Lifter {
    /// Whether it lifts the comparisons with constants instead, so that a state machine's number needs no gates.
    is_of_constants: bool,
    results: Substitution,
    widest: FxHashMap<TermId, Option<Width>>,
    comparisons: FxHashMap<(BinaryOp, TermId, TermId), TermId>,
}

impl Lifter {
    pub(crate) fn of_constants() -> Self {
        Self { is_of_constants: true, ..Self::default() }
    }

    /// A term with the same value.
    pub(crate) fn lift(&mut self, terms: &mut Terms, whole: TermId) -> TermId {
        if let Some(&known) = self.results.get(&whole) {
            return known;
        }
        let mut subterms = terms.subterms(&[whole], |it| !self.results.contains_key(&it));
        subterms.retain(|it| !self.results.contains_key(it));
        // Sorting by id puts each term after its operands.
        subterms.sort_unstable();
        for term in subterms {
            let mut result = terms.map_children(term, &mut |_, child| self.results[&child]);
            if let Term::Binary(op, a, b) = *terms.get(result)
                && op.compares()
                && self.pays(terms, op, a, b)
            {
                result = self.compare(terms, op, a, b);
            }
            self.results.insert(term, result);
            self.results.entry(result).or_insert(result);
        }
        self.results[&whole]
    }

    fn pays(&mut self, terms: &Terms, op: BinaryOp, a: TermId, b: TermId) -> bool {
        if self.is_of_constants {
            return terms.as_constant(a).or(terms.as_constant(b)).is_some();
        }
        let widths = self.widest_symbol(terms, a).zip(self.widest_symbol(terms, b));
        widths.is_some_and(|(one, other)| one.max(other) >= FEWEST_BITS)
            || op == BinaryOp::Eq
                && matches!([a, b].map(|it| terms.get(it)), [Term::Ite(one, ..), Term::Ite(other, ..)] if one == other)
    }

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
        let split = [a.max(b), a.min(b)].into_iter().find_map(|it| cases(terms, it));
        let result =
            match split.filter(|_| self.comparisons.len() < MOST_COMPARISONS && self.pays(terms, op, a, b)) {
                Some((condition, _)) => {
                    let [a, b] = [a, b]
                        .map(|it| cases(terms, it).filter(|it| it.0 == condition).map_or([it; 2], |it| it.1));
                    let [then, otherwise] = [0, 1].map(|arm| self.compare(terms, op, a[arm], b[arm]));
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

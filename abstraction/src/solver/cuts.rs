//! Cut points: long sums, replaced by symbols.
//!
//! A checksum verifies whatever was summed, but that is hard for a SAT solver to prove through the adders. Cut points
//! over-approximate: the new terms have every model that the originals have, and maybe more.

use crate::term::{Substitution, Symbol, Term, TermId, Terms};

const LEAST_SUMMANDS: usize = 5;

/// Sums that differ in few summands.
struct Family {
    members: Vec<TermId>,
    /// What they all have.
    summands: Vec<(TermId, u128)>,
    constant: u128,
}

/// The substitution that cuts the long sums in `roots`, if there are any. What several sums have in common
/// becomes one symbol, so that their differences remain.
pub(crate) fn cut_points(terms: &mut Terms, roots: &[TermId]) -> Option<Substitution> {
    let mut replacements = vec![];
    for (index, family) in (0..).zip(families(terms, roots)) {
        let width = terms.width(family.members[0]);
        let common = terms.linear(family.constant, &family.summands, width);
        let symbol =
            terms.symbol(Symbol::Old(u32::MAX - index), terms.facts(common).greatest.max(1).ilog2() + 1);
        let symbol = terms.resize(symbol, width);
        replacements.extend(family.members.into_iter().map(|sum| (sum, common, symbol)));
    }
    // Operands have smaller ids than their terms, so in this order they are cut first.
    replacements.sort_unstable();
    let mut substitution = Substitution::default();
    for (sum, common, symbol) in replacements {
        let width = terms.width(sum);
        let rest = terms.linear(0, &[(sum, 1), (common, u128::MAX)], width);
        let rest = terms.substitute(rest, &mut substitution.clone());
        substitution.insert(sum, terms.linear(0, &[(symbol, 1), (rest, 1)], width));
    }
    (!substitution.is_empty()).then_some(substitution)
}

fn families(terms: &Terms, roots: &[TermId]) -> Vec<Family> {
    let mut families: Vec<Family> = vec![];
    for sum in terms.subterms(roots, |_| true) {
        let Term::Sum(constant, ref summands) = *terms.get(sum) else { continue };
        let is_own = |summand: &(TermId, u128)| summands.binary_search(summand).is_ok();
        let is_near = |family: &&mut Family| {
            let shared = family.summands.iter().filter(|summand| is_own(summand)).count();
            shared >= LEAST_SUMMANDS && 2 * shared > summands.len().max(family.summands.len())
        };
        if let Some(family) = families.iter_mut().find(is_near) {
            family.members.push(sum);
            family.summands.retain(is_own);
            family.constant = family.constant.min(constant);
        } else if summands.len() >= LEAST_SUMMANDS {
            families.push(Family { members: vec![sum], summands: summands.to_vec(), constant });
        }
    }
    families
}

#[cfg(test)]
mod tests {
    use frontend::cfg::BinaryOp;
    use games::Interrupt;

    use super::*;
    use crate::solver::Solver;

    /// The Internet checksum of 16-bit words.
    fn checksum(terms: &mut Terms, words: &[TermId]) -> TermId {
        let wide: Vec<_> = words.iter().map(|&word| (terms.resize(word, 32), 1)).collect();
        let mut sum = terms.linear(0, &wide, 32);
        for _ in 0..2 {
            let [low, high] =
                [0, 16].map(|from| terms.extract(sum, from, 16)).map(|half| terms.resize(half, 32));
            sum = terms.binary(BinaryOp::Add, low, high);
        }
        let folded = terms.resize(sum, 16);
        terms.not(folded)
    }

    #[test]
    fn a_checksum_verifies_just_while_no_bit_is_flipped() {
        let mut terms = Terms::default();
        let mut words: Vec<_> = (0..40).map(|index| terms.symbol(Symbol::Old(index), 16)).collect();
        words.push(checksum(&mut terms, &words));
        for (flip, verifies) in [(0, 1), (4, 0)] {
            let (flip, zero) = (terms.constant(flip, 16), terms.constant(0, 16));
            words[7] = terms.binary(BinaryOp::Xor, words[7], flip);
            let remainder = checksum(&mut terms, &words);
            let question = terms.equal(remainder, zero);
            let mut cuts = cut_points(&mut terms, &[question]).expect("there are long sums");
            let question = terms.substitute(question, &mut cuts);
            let models = Solver::new(1 << 24).all_models(&terms, &[], &[question], 2, &Interrupt::default());
            assert_eq!(models, Some(vec![vec![verifies]]));
        }
    }
}

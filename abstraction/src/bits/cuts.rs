//! Cut points: long sums, replaced by symbols.
//!
//! That a checksum verifies does not depend on what was summed, but a SAT solver loses its way in the adders.
//! The terms with cut points have every model that the originals have, and maybe more.

use frontend::cfg::BinaryOp;

use crate::term::{Substitution, Symbol, Term, TermId, Terms};

const LEAST_SUMMANDS: usize = 5;

fn summands(terms: &Terms, term: TermId) -> usize {
    match terms.get(term) {
        Term::Sum(_, summands) => summands.len(),
        _ => 1,
    }
}

/// The substitution that cuts the long sums in `roots`, if there are any. A sum that differs little from an
/// earlier one becomes that one's symbol plus the difference.
pub(crate) fn cut_points(terms: &mut Terms, roots: &[TermId]) -> Option<Substitution> {
    let mut sums = terms.subterms(roots, |_| true);
    sums.retain(|&term| summands(terms, term) >= LEAST_SUMMANDS);
    // A term is younger than its operands, so those are cut by the time that it is.
    sums.sort_unstable();
    let mut substitution = Substitution::default();
    let mut cuts: Vec<(TermId, TermId)> = vec![];
    for sum in sums {
        let near = cuts.iter().find_map(|&(earlier, symbol)| {
            let difference = (terms.width(earlier) == terms.width(sum))
                .then(|| terms.binary(BinaryOp::Sub, sum, earlier))?;
            (summands(terms, difference) < LEAST_SUMMANDS).then_some((symbol, difference))
        });
        let replacement = match near {
            Some((symbol, difference)) => {
                let difference = terms.substitute(difference, &mut substitution.clone());
                terms.binary(BinaryOp::Add, symbol, difference)
            }
            None => {
                let bits = terms.facts(sum).greatest.max(1).ilog2() + 1;
                let symbol = terms.symbol(Symbol::Old(u32::MAX - cuts.len() as u32), bits);
                let symbol = terms.resize(symbol, terms.width(sum));
                cuts.push((sum, symbol));
                symbol
            }
        };
        substitution.insert(sum, replacement);
    }
    (!cuts.is_empty()).then_some(substitution)
}

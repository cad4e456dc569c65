//! Draws that are just compared for equality, with each other and with constants.
//!
//! Their values can be renamed. Take `k` distinct values among which are the constants and all earlier draws. The next
//! draw is each of those with the chance `1 / n`, and else is new. So the constants become 0, 1 and so on, and a draw
//! with `k` values before it becomes the lesser of itself and `k`. A diagram then need not remember whole draws.
//!
//! A subformula such as "the new id is among the earlier ones" may still have a vast diagram, although the whole has a
//! small one. So the terms are expanded by the names, from the first draw on, for as long as they soon become constants.

use frontend::cfg::BinaryOp;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::term::{Substitution, Symbol, Term, TermId, Terms};

/// With fewer draws than this, the diagram is small as it is.
const FEWEST_DRAWS: usize = 3;
/// The expansion is given up once it has more nodes than this for each draw, or has rewritten this many subterms.
const NODES_PER_DRAW: usize = 2;
const MOST_REWRITTEN: usize = 1 << 24;

/// Terms with the same joint distribution as `wanted`. `draws` are symbols, in their order, with their greatest values.
pub(super) fn renamed(terms: &mut Terms, wanted: &[TermId], draws: &[(TermId, u128)]) -> Vec<TermId> {
    let mut readers = FxHashMap::<TermId, Vec<Option<TermId>>>::default();
    for term in terms.subterms(wanted, |_| true) {
        terms
            .get(term)
            .children()
            .into_iter()
            .for_each(|child| readers.entry(child).or_default().push(Some(term)));
    }
    wanted.iter().for_each(|&term| readers.entry(term).or_default().push(None));
    // The term by which each draw is read, with the number of its values, which are all as likely.
    let reading = |&(symbol, greatest): &(TermId, u128)| match readers.get(&symbol)?[..] {
        [Some(slice)]
            if matches!(terms.get(slice), Term::Extract(..)) && (greatest + 1).is_power_of_two() =>
        {
            Some((slice, 1 << terms.width(slice)))
        }
        _ => Some((symbol, greatest + 1)),
    };
    let mut counts: IndexMap<TermId, u128> =
        draws.iter().filter(|it| it.1 < u128::MAX).filter_map(reading).collect();
    let other = |terms: &Terms, own: TermId, reader: Option<TermId>| match *terms.get(reader?) {
        Term::Binary(BinaryOp::Eq, a, b) => Some(if a == own { b } else { a }),
        _ => None,
    };
    loop {
        let before = counts.clone();
        counts.retain(|&own, count| {
            let is_alike = |it: TermId| terms.as_constant(it).is_some() || before.get(&it) == Some(count);
            readers[&own].iter().all(|&reader| other(terms, own, reader).is_some_and(is_alike))
        });
        if counts.len() == before.len() {
            break;
        }
    }
    let (mut substitution, mut renamed_draws, mut definitions) = (Substitution::default(), vec![], vec![]);
    for count in IndexSet::<u128>::from_iter(counts.values().copied()) {
        let alike = Vec::from_iter(counts.iter().filter(|it| *it.1 == count).map(|it| *it.0));
        let comparisons =
            alike.iter().flat_map(|&own| readers[&own].iter().map(move |&reader| (own, reader)));
        let comparisons =
            Vec::from_iter(comparisons.filter_map(|(own, it)| Some((it?, own, other(terms, own, it)?))));
        let constants = IndexSet::<TermId>::from_iter(
            comparisons.iter().map(|it| it.2).filter(|it| !counts.contains_key(it)),
        );
        let values = (constants.len() + alike.len()) as u128;
        if alike.len() < FEWEST_DRAWS
            || values > count
            || constants.iter().any(|&it| terms.as_constant(it) >= Some(count))
        {
            continue;
        }
        let (mut names, width) = (FxHashMap::default(), values.next_power_of_two().ilog2());
        for (before, &term) in (0..).zip(constants.iter().chain(&alike)) {
            let [name, limit] = [width, terms.width(term)].map(|width| terms.constant(before, width));
            let (is_old, old) = (terms.below(term, limit), terms.resize(term, width));
            if constants.contains(&term) {
                names.insert(term, name);
                continue;
            }
            // A symbol stands for the name during the expansion, since simplification would take its term apart.
            let symbol = terms.symbol(Symbol::Old(renamed_draws.len() as u32), width);
            names.insert(term, symbol);
            definitions.push(terms.ite(is_old, old, name));
            renamed_draws.push((symbol, before));
        }
        for (comparison, a, b) in comparisons {
            substitution.insert(comparison, terms.equal(names[&a], names[&b]));
        }
    }
    let wanted = Vec::from_iter(wanted.iter().map(|&term| terms.substitute(term, &mut substitution)));
    let mut budget = Budget { nodes: NODES_PER_DRAW * renamed_draws.len(), subterms: MOST_REWRITTEN };
    let wanted = expanded(terms, &wanted, &renamed_draws, &mut budget).unwrap_or(wanted);
    let mut definitions = terms.defining(&definitions);
    wanted.iter().map(|&term| terms.substitute(term, &mut definitions)).collect()
}

struct Budget {
    nodes: usize,
    subterms: usize,
}

/// Shannon's expansion of the terms by `names`, each of which comes with its greatest value.
fn expanded(
    terms: &mut Terms,
    wanted: &[TermId],
    names: &[(TermId, u128)],
    budget: &mut Budget,
) -> Option<Vec<TermId>> {
    let is_open = wanted.iter().any(|&term| terms.facts(term).has_symbol());
    let Some((&(name, greatest), later)) = names.split_first().filter(|_| is_open) else {
        return Some(wanted.into());
    };
    budget.nodes = budget.nodes.checked_sub(1)?;
    let mut results: Option<Vec<TermId>> = None;
    for value in 0..=greatest {
        let value = terms.constant(value, terms.width(name));
        let mut substitution = Substitution::from_iter([(name, value)]);
        let cofactors = Vec::from_iter(wanted.iter().map(|&term| terms.substitute(term, &mut substitution)));
        budget.subterms = budget.subterms.checked_sub(substitution.len())?;
        let (cofactors, is_value) = (expanded(terms, &cofactors, later, budget)?, terms.equal(name, value));
        let others = results.unwrap_or_else(|| cofactors.clone());
        results = Some(
            cofactors.into_iter().zip(others).map(|(own, other)| terms.ite(is_value, own, other)).collect(),
        );
    }
    results
}

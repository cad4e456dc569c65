//! The adversary's wide choices, projected by ALL-SAT on what becomes of them.
//!
//! A *turn* is the adversary's choices between two of another chooser. If the greatest terms that read just one turn
//! take few values together, the adversary may as well pick among those. That spares a diagram the bytes of a packet.

use games::Interrupt;
use rustc_hash::FxHashMap;

use super::{Solver, Source};
use crate::term::{Substitution, Symbol, TermId, Terms};

/// So many coins are taken out of the terms, by cases, so that what the adversary's values meet later is seen whole.
const MOST_COINS: usize = 5;
const MOST_OPTIONS: usize = 32;
/// A turn with fewer bits is no burden to a diagram.
const FEWEST_BITS: u32 = 12;

/// Which choices a term reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reads {
    Nothing,
    /// Just those of the turn that starts at this time.
    Turn(usize),
    Others,
}

/// Terms that give the same game as `wanted`, with fewer bits for the adversary. None if no turn can be projected.
pub(crate) fn projected(
    terms: &mut Terms,
    (sources, wanted): (&[Source], &[TermId]),
    solver: &mut Solver,
    interrupt: &Interrupt,
) -> Option<Vec<TermId>> {
    let mut symbols = terms.symbols(wanted);
    symbols.sort_by_key(|&it| terms.fresh_index(it));
    let source = |terms: &Terms, symbol| terms.fresh_index(symbol).map(|time| &sources[time]);
    let (mut reads, mut turn) = (FxHashMap::default(), None);
    for &symbol in &symbols {
        turn = matches!(source(terms, symbol)?, Source::Adversary)
            .then(|| turn.or(terms.fresh_index(symbol)))
            .flatten();
        reads.insert(symbol, turn.map_or(Reads::Others, Reads::Turn));
    }
    let mut wanted = wanted.to_vec();
    let coins = Vec::from_iter(
        symbols.iter().copied().filter(|&it| matches!(source(terms, it), Some(Source::Coin(_)))),
    );
    if coins.len() <= MOST_COINS && reads.values().any(|it| *it != Reads::Others) {
        wanted = by_cases(terms, &wanted, &coins);
    }
    let mut subterms = terms.subterms(&wanted, |_| true);
    // Sorting by id puts each term after its operands.
    subterms.sort_unstable();
    for &term in &subterms {
        let all = terms
            .get(term)
            .children()
            .into_iter()
            .map(|child| reads[&child])
            .filter(|&it| it != Reads::Nothing);
        let all = all.reduce(|a, b| if a == b { a } else { Reads::Others }).unwrap_or(Reads::Nothing);
        reads.entry(term).or_insert(all);
    }
    let mut turns = std::collections::BTreeMap::<usize, Vec<TermId>>::new();
    for term in terms.subterms(&wanted, |term| reads[&term] == Reads::Others) {
        if let Reads::Turn(time) = reads[&term] {
            turns.entry(time).or_default().push(term);
        }
    }
    let mut substitution = Substitution::default();
    for (time, greatest) in turns {
        let bits: u32 = terms.symbols(&greatest).iter().map(|&it| terms.width(it)).sum();
        let options = (bits >= FEWEST_BITS && !solver.is_over_budget())
            .then(|| solver.all_models(terms, &[], &greatest, MOST_OPTIONS, interrupt));
        let Some(options) = options.flatten() else { continue };
        let pick = terms.symbol(Symbol::Fresh(time as u32), MOST_OPTIONS.ilog2());
        for (index, &term) in greatest.iter().enumerate() {
            let mut value = terms.constant(options[0][index], terms.width(term));
            for (number, option) in (0..).zip(&options).skip(1) {
                let [number, own] = [(number, pick), (option[index], term)]
                    .map(|(it, like)| terms.constant(it, terms.width(like)));
                let is_picked = terms.equal(pick, number);
                value = terms.ite(is_picked, own, value);
            }
            substitution.insert(term, value);
        }
    }
    (!substitution.is_empty())
        .then(|| wanted.iter().map(|&term| terms.substitute(term, &mut substitution)).collect())
}

/// Shannon's expansion of the terms.
fn by_cases(terms: &mut Terms, wanted: &[TermId], coins: &[TermId]) -> Vec<TermId> {
    let Some((&coin, rest)) = coins.split_first() else { return wanted.to_vec() };
    let [tails, heads] = [false, true].map(|side| {
        let mut substitution = Substitution::from_iter([(coin, terms.truth(side))]);
        let cofactors = Vec::from_iter(wanted.iter().map(|&term| terms.substitute(term, &mut substitution)));
        by_cases(terms, &cofactors, rest)
    });
    heads.into_iter().zip(tails).map(|(heads, tails)| terms.ite(coin, heads, tails)).collect()
}

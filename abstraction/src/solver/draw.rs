//! A uniform draw, in the form that is easiest to count.

use std::sync::Arc;

use frontend::cfg::{BinaryOp, mask};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::term::{Steps, Substitution, Symbol, Term, TermId, Terms};

/// A scaling with fewer steps is cheap as it is.
const FEWEST_STEPS: usize = 32;

/// The symbols that stand for a draw. They are uniform on the values for which `within` holds.
pub(super) struct Draw {
    pub(super) symbols: Vec<TermId>,
    pub(super) within: TermId,
    /// Whether that is a table, whose diagram would multiply with that of another such draw.
    pub(super) is_weighted: bool,
}

impl Draw {
    /// A draw that is read just modulo some constant becomes its remainder and its quotient, since the
    /// diagram of a division is as wide as the divisor. One that is read just through a scaling becomes its step and its place in that.
    pub(super) fn new(
        terms: &mut Terms,
        symbol: TermId,
        greatest: u128,
        wanted: &[TermId],
        index: u32,
        substitution: &mut Substitution,
    ) -> Self {
        let at_most = |terms: &mut Terms, symbol, greatest| {
            let greatest = terms.constant(greatest, terms.width(symbol));
            let beyond = terms.below(greatest, symbol);
            terms.not(beyond)
        };
        let Some((reading, divisor)) =
            sole_remainder(terms, symbol, wanted).filter(|&(_, divisor)| divisor <= greatest)
        else {
            let weighted = Self::weighted(terms, (symbol, greatest), wanted, index, substitution);
            return weighted.unwrap_or_else(|| Self {
                symbols: vec![symbol],
                within: at_most(terms, symbol, greatest),
                is_weighted: false,
            });
        };
        let remainder = terms.symbol(Symbol::Fresh(u32::MAX - 2 * index), divisor.ilog2() + 1);
        let quotient = terms.symbol(Symbol::Fresh(u32::MAX - 2 * index - 1), terms.width(symbol));
        substitution.insert(reading, terms.resize(remainder, terms.width(reading)));
        let [short, full] = [greatest % divisor, divisor - 1].map(|most| at_most(terms, remainder, most));
        let [early, any] = [1, 0].map(|less| at_most(terms, quotient, greatest / divisor - less));
        let last = terms.and(any, short);
        Self { symbols: vec![remainder, quotient], within: terms.ite(early, full, last), is_weighted: false }
    }

    fn weighted(
        terms: &mut Terms,
        (symbol, greatest): (TermId, u128),
        wanted: &[TermId],
        index: u32,
        substitution: &mut Substitution,
    ) -> Option<Self> {
        let (reading, steps, thresholds) = sole_scaling(terms, symbol, greatest, wanted)?;
        let (count, longest) = (steps.lengths().len(), steps.lengths().max()?);
        let step = terms.symbol(Symbol::Fresh(u32::MAX - 2 * index), count.ilog2() + 1);
        let place = terms.symbol(Symbol::Fresh(u32::MAX - 2 * index - 1), longest.ilog2() + 1);
        let width = terms.width(reading);
        let (first, distance) = (terms.constant(steps.first_value, width), terms.resize(step, width));
        substitution.insert(
            reading,
            terms.binary(if steps.is_rising { BinaryOp::Add } else { BinaryOp::Sub }, first, distance),
        );
        for (comparison, first_past, holds_before) in thresholds {
            let first_past = terms.constant(first_past as u128, terms.width(step));
            let is_before = terms.below(step, first_past);
            substitution.insert(comparison, if holds_before { is_before } else { terms.not(is_before) });
        }
        // The lengths follow a pattern, so the table of them has few distinct subtrees.
        let mut known = FxHashMap::default();
        let mut leaf = |length: u64| {
            *known.entry(length).or_insert_with(|| {
                let length = terms.constant(length.into(), terms.width(place));
                terms.below(place, length)
            })
        };
        let (mut table, beyond) = (Vec::from_iter(steps.lengths().map(&mut leaf)), leaf(0));
        for bit in 0..terms.width(step) {
            let (is_odd, mut known) = (terms.extract(step, bit, 1), FxHashMap::default());
            let node = |pair: &[TermId]| {
                let [even, odd] = [pair[0], pair.get(1).copied().unwrap_or(beyond)];
                *known.entry([even, odd]).or_insert_with(|| terms.ite(is_odd, odd, even))
            };
            table = table.chunks(2).map(node).collect();
        }
        Some(Self { symbols: vec![step, place], within: table[0], is_weighted: true })
    }
}

/// A comparison of a draw with the start of a step: the term, the number of that step, and whether it holds before it.
type Threshold = (TermId, usize, bool);

/// A scaling of the draw, with its steps, if `wanted` reads the draw in no other way but by such comparisons.
fn sole_scaling(
    terms: &mut Terms,
    symbol: TermId,
    greatest: u128,
    wanted: &[TermId],
) -> Option<(TermId, Arc<Steps>, Vec<Threshold>)> {
    let is_over_symbol = |terms: &Terms, mut term: TermId| loop {
        term = match *terms.get(term) {
            Term::Ite(condition, ..) if let Term::Binary(BinaryOp::ULt, key, _) = *terms.get(condition) => {
                key
            }
            _ => match terms.varying_operand(term) {
                Some(operand) => operand,
                None => return term == symbol,
            },
        };
    };
    let is_candidate = |terms: &Terms, term| terms.is_scaling(term) && is_over_symbol(terms, term);
    let outermost = terms.subterms(wanted, |it| !is_candidate(terms, it));
    let reading = outermost.iter().copied().filter(|&it| is_candidate(terms, it)).exactly_one().ok()?;
    let steps = terms.steps(reading, symbol, greatest).filter(|it| it.lengths().len() >= FEWEST_STEPS)?;
    let threshold = |&term: &TermId| {
        let Term::Binary(BinaryOp::ULt, a, b) = *terms.get(term) else { return None };
        let start = if a == symbol {
            terms.as_constant(b)?
        } else {
            terms.as_constant(a).filter(|_| b == symbol)? + 1
        };
        Some((term, steps.starts.binary_search(&start.try_into().ok()?).ok()?, a == symbol))
    };
    let thresholds = Vec::from_iter(terms.subterms(wanted, |it| it != reading).iter().filter_map(threshold));
    let is_replaced = |term| term == reading || thresholds.iter().any(|it| it.0 == term);
    (!terms.subterms(wanted, |it| !is_replaced(it)).contains(&symbol)).then_some((reading, steps, thresholds))
}

/// The term `symbol % divisor` with its divisor, if `wanted` reads `symbol` in no other way.
pub(crate) fn sole_remainder(terms: &mut Terms, symbol: TermId, wanted: &[TermId]) -> Option<(TermId, u128)> {
    let (reading, divisor) = terms.subterms(wanted, |_| true).into_iter().find_map(|term| {
        let Term::Binary(BinaryOp::URem, dividend, divisor) = *terms.get(term) else { return None };
        let is_whole =
            terms.width(term) >= terms.width(symbol) && dividend == terms.resize(symbol, terms.width(term));
        Some((term, terms.as_constant(divisor).filter(|&divisor| is_whole && divisor > 0)?))
    })?;
    (!terms.subterms(wanted, |term| term != reading).contains(&symbol)).then_some((reading, divisor))
}

/// A sum in which no two summands have a bit in common, such as `high * 256 + low`, as their bits side by side.
fn without_sum(terms: &mut Terms, sum: TermId) -> Option<TermId> {
    let Term::Sum(0, summands) = terms.get(sum).clone() else { return None };
    let (width, mut taken) = (terms.width(sum), 0);
    summands.iter().try_fold(terms.constant(0, width), |all, &(summand, factor)| {
        let shift = factor.is_power_of_two().then(|| factor.ilog2())?;
        let own = mask(terms.facts(summand).greatest.max(1).ilog2() + 1) << shift;
        (taken & own == 0).then(|| taken |= own)?;
        let shift = terms.constant(shift.into(), width);
        let shifted = terms.binary(BinaryOp::Shl, summand, shift);
        Some(terms.binary(BinaryOp::Or, all, shifted))
    })
}

/// A draw with its time, its symbol and its greatest value.
pub(super) type Timed = (u32, TermId, u128);

/// The terms with one draw for each dividend that is pieced together from the bits of consecutive `draws`, as in
/// `(rand() << 16 | (uint16_t)rand()) % n`, where nothing else reads those.
pub(super) fn joined(terms: &mut Terms, wanted: &[TermId], draws: &mut Vec<Timed>) -> Vec<TermId> {
    let mut substitution = Substitution::default();
    for remainder in terms.subterms(wanted, |_| true) {
        let Term::Binary(BinaryOp::URem, dividend, divisor) = *terms.get(remainder) else { continue };
        let parts =
            Vec::from_iter(terms.parts(dividend).into_iter().map(|it| without_sum(terms, it).unwrap_or(it)));
        let pieced = terms.concat(&parts);
        let mut parts = terms.parts(pieced).to_vec();
        parts.pop_if(|top| terms.as_constant(*top) == Some(0));
        let source = |&part: &TermId| {
            draws.iter().copied().find(|it| it.1 == terms.as_slice(part).0 && it.2 == mask(terms.width(it.1)))
        };
        let Some(mut sources) = parts.iter().map(source).collect::<Option<Vec<_>>>() else { continue };
        sources.sort_unstable();
        let Some(&(time, ..)) = sources.last().filter(|_| terms.as_constant(divisor).is_some()) else {
            continue;
        };
        let is_own = |term: TermId| sources.iter().any(|it| it.1 == term);
        if sources.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0)
            && !terms.subterms(wanted, |term| term != remainder).into_iter().any(is_own)
        {
            let width = parts.iter().map(|&part| terms.width(part)).sum();
            let symbol = terms.symbol(Symbol::Fresh(time), width);
            let whole = terms.resize(symbol, terms.width(dividend));
            substitution.insert(remainder, terms.binary(BinaryOp::URem, whole, divisor));
            draws.retain(|it| !is_own(it.1));
            draws.insert(draws.partition_point(|it| it.0 < time), (time, symbol, mask(width)));
        }
    }
    wanted.iter().map(|&term| terms.substitute(term, &mut substitution)).collect()
}

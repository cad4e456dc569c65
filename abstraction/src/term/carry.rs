//! End-around carries, as in `(x & 0xffff) + (x >> 16)`, and the ranges of the sums that have them.
//!
//! The two halves are never both at their greatest, nor both 0 unless `x` is. A term's own range misses that.

use frontend::cfg::{Width, mask, signed};
use rustc_hash::FxHashMap;

use super::{Term, TermId, Terms};

/// The widths of the words of a ones' complement sum.
pub(super) const CARRY_WIDTHS: [Width; 3] = [8, 16, 32];
/// A range is not made any closer beyond so many terms.
const MOST_VISITED: usize = 512;

/// The least and the greatest value.
type Range = (u128, u128);

/// A sum that holds among the integers, and not just modulo a power of two.
pub(super) struct IntegerSum {
    pub(super) constant: i128,
    pub(super) summands: Vec<(TermId, i128)>,
    range: Range,
}

/// The ranges that have been worked out.
#[derive(Default)]
pub(super) struct Ranges(FxHashMap<TermId, Range>);

impl Ranges {
    pub(super) fn of(&mut self, terms: &mut Terms, term: TermId) -> Range {
        let facts = *terms.facts(term);
        let own = (facts.least, facts.greatest);
        if let Some(&range) = self.0.get(&term) {
            return range;
        } else if !facts.has_carry || self.0.len() >= MOST_VISITED {
            return own;
        }
        self.0.insert(term, own);
        let (least, greatest) = self.derive(terms, term).unwrap_or(own);
        let range = (least.max(own.0), greatest.min(own.1));
        self.0.insert(term, range);
        range
    }

    fn derive(&mut self, terms: &mut Terms, term: TermId) -> Option<Range> {
        let (width, (positive, is_negated)) = (terms.width(term), terms.strip_not(term));
        match *terms.get(term) {
            _ if is_negated => {
                let (least, greatest) = self.of(terms, positive);
                Some((mask(width) - greatest, mask(width) - least))
            }
            Term::Concat(_) => Some(terms.parts(term).into_iter().rev().fold((0, 0), |high, part| {
                let (low, shift) = (self.of(terms, part), terms.width(part));
                (high.0 << shift | low.0, high.1 << shift | low.1)
            })),
            Term::Extract(whole, from) => {
                let (least, greatest) = self.of(terms, whole);
                if greatest >> from <= mask(width) {
                    return Some((least >> from, greatest >> from));
                }
                let narrowed = (from == 0).then(|| terms.truncate(whole, width))?;
                Some(self.of(terms, narrowed))
            }
            _ => self.integer_sum(terms, term).map(|sum| sum.range),
        }
    }

    /// None unless `term` is a sum that wraps equally often for all values of its symbols.
    pub(super) fn integer_sum(&mut self, terms: &mut Terms, term: TermId) -> Option<IntegerSum> {
        let width = Some(terms.width(term)).filter(|&width| width <= 64)?;
        let (constant, summands) = terms.with_low_half_whole(term)?;
        let summands = Vec::from_iter(summands.iter().map(|&(term, factor)| (term, signed(factor, width))));
        let (mut least, mut greatest, mut rest) = (constant as i128, constant as i128, summands.clone());
        let mut ranges = vec![];
        for &(high, factor) in &summands {
            if let Some((whole, at)) = terms.carry_of(high)
                && let low = terms.low_half(whole, at, width)
                && at <= width
                && [low, high].iter().all(|&half| rest.contains(&(half, factor)))
            {
                rest.retain(|&(term, _)| term != low && term != high);
                ranges.push((folded(self.of(terms, whole), at), factor));
            }
        }
        ranges.extend(rest.into_iter().map(|(term, factor)| (self.of(terms, term), factor)));
        for (range, factor) in ranges {
            let (a, b) = (factor.checked_mul(range.0 as i128)?, factor.checked_mul(range.1 as i128)?);
            (least, greatest) = (least.checked_add(a.min(b))?, greatest.checked_add(a.max(b))?);
        }
        let wrapped = least >> width << width;
        let range = ((least - wrapped) as u128, greatest.checked_sub(wrapped)? as u128);
        (range.1 <= mask(width)).then_some(IntegerSum {
            constant: constant as i128 - wrapped,
            summands,
            range,
        })
    }
}

/// The range of a number's low `at` bits plus its others.
fn folded((least, greatest): Range, at: Width) -> Range {
    let fold = |number: u128| (number & mask(at)) + (number >> at);
    if least >> at == greatest >> at {
        return (fold(least), fold(greatest));
    }
    (fold(least).min((least >> at) + 1), fold(greatest).max((greatest >> at) - 1 + mask(at)))
}

impl Terms {
    /// Whether there is an end-around carry anywhere in these.
    pub(crate) fn has_checksum(&self, roots: &[TermId]) -> bool {
        self.subterms(roots, |_| true).into_iter().any(|term| self.facts(term).has_carry)
    }

    /// The sum and the place, if `term` is all the bits of that sum from the end of a word up.
    pub(super) fn carry_of(&self, term: TermId) -> Option<(TermId, Width)> {
        let slice = match self.get(term) {
            Term::Concat(parts) if parts.len() == 2 && self.as_constant(parts[1]) == Some(0) => parts[0],
            _ => term,
        };
        let (whole, at) = self.as_slice(slice);
        let is_carry = CARRY_WIDTHS.contains(&at)
            && matches!(self.get(whole), Term::Sum(..))
            && self.facts(whole).greatest >> at <= mask(self.width(slice));
        is_carry.then_some((whole, at))
    }

    /// The low `at` bits of `whole`, as a summand of that width.
    fn low_half(&mut self, whole: TermId, at: Width, width: Width) -> TermId {
        let low = self.extract(whole, 0, at.min(width));
        self.resize(low, width)
    }

    /// The constant and the summands of a sum. Where it is `x` plus the carry of `x` in one word, normalising has
    /// opened `x` up, and this closes it again.
    fn with_low_half_whole(&mut self, sum: TermId) -> Option<(u128, Vec<(TermId, u128)>)> {
        let Term::Sum(constant, ref summands) = *self.get(sum) else { return None };
        let (width, summands) = (self.width(sum), summands.to_vec());
        for &(high, factor) in &summands {
            if let Some((whole, at)) = self.carry_of(high)
                && (at, factor) == (width, 1)
                && self.linear(0, &[(sum, 1), (high, u128::MAX)], width) == self.truncate(whole, width)
            {
                return Some((0, vec![(self.low_half(whole, at, width), 1), (high, 1)]));
            }
        }
        Some((constant, summands))
    }
}

//! All models of terms over a few bits, by evaluating them for each value of those. A byte that goes through a CRC is
//! hard for SAT, and has just 256 values.

use frontend::cfg::{BinaryOp, Width, mask};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Constraint;
use crate::effort::{Effort, Work};
use crate::term::{Term, TermId, Terms};

const MOST_BITS: Width = 10;
const MOST_VALUES: usize = 1 << 24;
/// SAT is quicker on terms that are less deep.
const LEAST_DEPTH: u8 = 32;

/// Space for the values of each term, which is kept from question to question.
#[derive(Default)]
pub(crate) struct TruthTable(Vec<u64>);

impl TruthTable {
    /// The values that `wanted` take together where `known` hold. None unless the terms are deep and have few bits.
    pub(crate) fn all_models(
        &mut self,
        terms: &Terms,
        known: &[Constraint],
        wanted: &[TermId],
        effort: &mut Effort,
    ) -> Option<Vec<Vec<u128>>> {
        let roots = Vec::from_iter(known.iter().map(|it| it.0).chain(wanted.iter().copied()));
        roots.iter().any(|&it| terms.facts(it).depth >= LEAST_DEPTH).then_some(())?;
        let (rows, value) = self.fill(terms, &roots, effort)?;
        let rows = (0..rows).filter(|&row| known.iter().all(|&(term, known)| value(term, row) == known));
        let models = rows.map(|row| wanted.iter().map(|&term| value(term, row)).collect());
        Some(IndexSet::<Vec<u128>, FxBuildHasher>::from_iter(models).into_iter().collect())
    }

    /// The value of a term over one symbol, for each value of that. None unless it has few bits.
    pub(crate) fn values(terms: &Terms, term: TermId) -> Option<Vec<u128>> {
        let mut table = Self::default();
        let (rows, value) = table.fill(terms, &[term], &mut 0)?;
        Some((0..rows).map(|row| value(term, row)).collect())
    }

    /// The number of rows, and the value of each subterm in each row.
    fn fill(
        &mut self,
        terms: &Terms,
        roots: &[TermId],
        effort: &mut Effort,
    ) -> Option<(usize, impl Fn(TermId, usize) -> u128 + use<'_>)> {
        let mut subterms = terms.subterms(roots, |_| true);
        // Sorting by id puts each term after its operands.
        subterms.sort_unstable();
        let (mut starts, mut bits) = (FxHashMap::default(), 0);
        for &symbol in
            subterms.iter().filter(|&&it| matches!(terms.get(it), Term::Symbol(_) | Term::Opaque(_)))
        {
            starts.insert(symbol, bits);
            bits = Some(bits + terms.width(symbol)).filter(|&bits| bits <= MOST_BITS)?;
        }
        (subterms.len() << bits <= MOST_VALUES && subterms.iter().all(|&it| terms.width(it) <= u64::BITS))
            .then_some(())?;
        *effort += Work::Evaluations(subterms.len() << bits).effort();
        let (rows, table) = (1 << bits, &mut self.0);
        table.clear();
        table.resize(subterms.len() * rows, 0);
        let start = |term: TermId| subterms.partition_point(|&it| it < term) * rows;
        for &term in &subterms {
            let (earlier, own) = table.split_at_mut(start(term));
            let first_bit = starts.get(&term).copied().unwrap_or(0);
            fill(terms, (term, first_bit), &mut own[..rows], |operand| &earlier[start(operand)..][..rows]);
        }
        Some((rows, move |term, row: usize| {
            table[subterms.partition_point(|&it| it < term) * rows + row].into()
        }))
    }
}

/// Writes the values of a term to its column, which has zeros. A symbol takes the bits of its row's number from
/// `first_bit` on.
fn fill<'c>(
    terms: &Terms,
    (term, first_bit): (TermId, Width),
    own: &mut [u64],
    column: impl Fn(TermId) -> &'c [u64],
) {
    fn combine(own: &mut [u64], operand: &[u64], with: impl Fn(u64, u64) -> u64) {
        own.iter_mut().zip(operand).for_each(|(own, &operand)| *own = with(*own, operand));
    }
    match *terms.get(term) {
        Term::Const(bits) => own.fill(bits as u64),
        Term::Symbol(_) | Term::Opaque(_) => {
            own.iter_mut().zip(0..).for_each(|(own, row): (_, u64)| *own = row >> first_bit)
        }
        Term::Extract(whole, from) => combine(own, column(whole), |_, whole| whole >> from),
        Term::Concat(ref parts) => {
            for (&part, width) in parts.iter().rev().map(|part| (part, terms.width(*part))) {
                combine(own, column(part), |high, low| high << width | low);
            }
        }
        Term::Repeat(bit) => combine(own, column(bit), |_, bit| bit.wrapping_neg()),
        Term::Not(inner) => combine(own, column(inner), |_, inner| !inner),
        Term::Sum(constant, ref summands) => {
            own.fill(constant as u64);
            for &(summand, factor) in summands {
                combine(own, column(summand), |sum, it| sum.wrapping_add(it.wrapping_mul(factor as u64)));
            }
        }
        Term::Binary(op, a, b) => {
            own.copy_from_slice(column(a));
            match op {
                BinaryOp::Xor => combine(own, column(b), |a, b| a ^ b),
                _ => combine(own, column(b), |x, y| op.apply(x.into(), y.into(), terms.width(a)) as u64),
            }
        }
        Term::Ite(condition, then, otherwise) => {
            let arms = column(condition).iter().zip(column(then).iter().zip(column(otherwise)));
            own.iter_mut()
                .zip(arms)
                .for_each(|(own, (holds, arms))| *own = *if *holds == 1 { arms.0 } else { arms.1 });
        }
    }
    let all = mask(terms.width(term)) as u64;
    own.iter_mut().for_each(|own| *own &= all);
}

#[cfg(test)]
mod tests {
    use frontend::cfg::BinaryOp::{Add, Mul, SLt, Shl, Xor};
    use games::Interrupt;

    use super::*;
    use crate::solver::Solver;
    use crate::term::Symbol;

    #[test]
    fn it_agrees_with_sat() {
        let terms = &mut Terms::default();
        let [a, b] = [0, 1].map(|index| terms.symbol(Symbol::Old(index), 3));
        let (mut word, other) = (terms.sign_extend(a, 8), terms.resize(b, 8));
        for step in 0..40 {
            let constant = terms.constant(2 * step + 1, 8);
            let (low, changed) =
                (terms.extract(word, 1, 1), terms.binary([Xor, Add, Mul][step as usize % 3], word, constant));
            let mixed = terms.binary(Xor, word, other);
            word = terms.ite(low, changed, mixed);
        }
        let (known, wanted) = ([(terms.binary(SLt, a, b), 1)], [word, terms.binary(Shl, word, other)]);
        let mut found = TruthTable::default().all_models(terms, &known, &wanted, &mut 0).unwrap();
        let mut expected =
            Solver::new(1 << 30).all_models(terms, &known, &wanted, 64, &Interrupt::default()).unwrap();
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
        assert!(found.len() > 4);
    }
}

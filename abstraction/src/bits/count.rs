//! Exact counting with BDDs: the distribution of terms over uniform draws, without listing the draws.

use std::rc::Rc;

use biodivine_lib_bdd::{Bdd, BddVariable, BddVariableSet, op_function};
use dashu::integer::UBig;
use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, Width};
use games::Interrupt;
use rustc_hash::FxHashMap;

use super::blast::{Blaster, Gates};
use crate::term::{Substitution, Symbol, Term, TermId, Terms};

/// Counting gives up after making this many BDD nodes in all, as on a product of two draws.
const MOST_NODES: usize = 30_000_000;
/// Or on any one diagram of this size.
const MOST_NODES_IN_ONE: usize = 300_000;
const MOST_VARIABLES: usize = 4096;

struct Diagrams<'a> {
    set: BddVariableSet,
    variables: FxHashMap<(TermId, Width), BddVariable>,
    /// None once counting has given up. Every later diagram is then meaningless.
    nodes_left: Option<usize>,
    interrupt: &'a Interrupt,
}

impl Diagrams<'_> {
    fn apply(&mut self, a: &Bdd, b: &Bdd, op: fn(Option<bool>, Option<bool>) -> Option<bool>) -> Rc<Bdd> {
        let left = self.nodes_left.filter(|_| !self.interrupt.is_raised());
        let result = left.and_then(|_| Bdd::binary_op_with_limit(MOST_NODES_IN_ONE, a, b, op));
        self.nodes_left = left.zip(result.as_ref()).and_then(|(left, made)| left.checked_sub(made.size()));
        Rc::new(result.unwrap_or_else(|| self.set.mk_false()))
    }
}

impl Gates for Diagrams<'_> {
    type Bit = Rc<Bdd>;

    fn constant(&mut self, value: bool) -> Rc<Bdd> {
        Rc::new(if value { self.set.mk_true() } else { self.set.mk_false() })
    }

    fn input(&mut self, symbol: TermId, index: Width) -> Rc<Bdd> {
        Rc::new(self.set.mk_var(self.variables[&(symbol, index)]))
    }

    fn not(&mut self, a: &Rc<Bdd>) -> Rc<Bdd> {
        Rc::new(a.not())
    }

    fn and(&mut self, a: &Rc<Bdd>, b: &Rc<Bdd>) -> Rc<Bdd> {
        self.apply(a, b, op_function::and)
    }

    fn xor(&mut self, a: &Rc<Bdd>, b: &Rc<Bdd>) -> Rc<Bdd> {
        match (a.is_false(), b.is_false()) {
            (true, _) => Rc::clone(b),
            (_, true) => Rc::clone(a),
            _ => self.apply(a, b, op_function::xor),
        }
    }

    fn ite(&mut self, condition: &Rc<Bdd>, then: &Rc<Bdd>, otherwise: &Rc<Bdd>) -> Rc<Bdd> {
        let (then, otherwise) =
            (self.and(condition, then), self.apply(otherwise, condition, op_function::and_not));
        self.apply(&then, &otherwise, op_function::or)
    }
}

/// The symbols that stand for a draw. They are uniform on the values for which `within` holds.
struct Draw {
    symbols: Vec<TermId>,
    within: TermId,
}

impl Draw {
    /// A draw that is read just modulo some constant becomes its remainder and its quotient, since the
    /// diagram of a division is as wide as the divisor.
    fn new(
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
            return Self { symbols: vec![symbol], within: at_most(terms, symbol, greatest) };
        };
        let remainder = terms.symbol(Symbol::Fresh(u32::MAX - 2 * index), divisor.ilog2() + 1);
        let quotient = terms.symbol(Symbol::Fresh(u32::MAX - 2 * index - 1), terms.width(symbol));
        substitution.insert(reading, terms.resize(remainder, terms.width(reading)));
        let [short, full] = [greatest % divisor, divisor - 1].map(|most| at_most(terms, remainder, most));
        let [early, any] = [1, 0].map(|less| at_most(terms, quotient, greatest / divisor - less));
        let last = terms.and(any, short);
        Self { symbols: vec![remainder, quotient], within: terms.ite(early, full, last) }
    }
}

/// The term `symbol % divisor` with its divisor, if `wanted` reads `symbol` in no other way.
fn sole_remainder(terms: &mut Terms, symbol: TermId, wanted: &[TermId]) -> Option<(TermId, u128)> {
    let (reading, divisor) = terms.subterms(wanted, |_| true).into_iter().find_map(|term| {
        let Term::Binary(BinaryOp::URem, dividend, divisor) = *terms.get(term) else { return None };
        let is_whole =
            terms.width(term) >= terms.width(symbol) && dividend == terms.resize(symbol, terms.width(term));
        Some((term, terms.as_constant(divisor).filter(|&divisor| is_whole && divisor > 0)?))
    })?;
    (!terms.subterms(wanted, |term| term != reading).contains(&symbol)).then_some((reading, divisor))
}

/// The values that `wanted` take together, sorted, each with its probability. Each symbol in them is drawn
/// uniformly from 0 up to the greatest value that `draws` gives for it. None if there are more than `most`
/// outcomes, or if counting is too hard.
pub(crate) fn distribution(
    terms: &mut Terms,
    draws: &[(TermId, u128)],
    wanted: &[TermId],
    most: usize,
    interrupt: &Interrupt,
) -> Option<Vec<(Vec<u128>, RBig)>> {
    let (mut substitution, mut symbols, mut within) = (Substitution::default(), vec![], vec![]);
    for (index, &(symbol, greatest)) in (0..).zip(draws) {
        let draw = Draw::new(terms, symbol, greatest, wanted, index, &mut substitution);
        symbols.push(draw.symbols);
        within.push(draw.within);
    }
    let wanted: Vec<TermId> = wanted.iter().map(|&term| terms.substitute(term, &mut substitution)).collect();
    // Bits of one weight are neighbours, which keeps sums and comparisons linear in size. Quotients come last.
    let mut bits: Vec<(usize, TermId, Width)> = vec![];
    for (rank, &symbol) in symbols.iter().flat_map(|symbols| symbols.iter().enumerate()) {
        bits.extend((0..terms.width(symbol)).map(|bit| (rank, symbol, bit)));
    }
    bits.sort_by_key(|&(rank, symbol, bit)| ((rank > 0).then_some(symbol), std::cmp::Reverse(bit)));
    if bits.len() > MOST_VARIABLES {
        return None;
    }
    let set = BddVariableSet::new_anonymous(bits.len() as u16);
    let variables = bits.into_iter().map(|(_, symbol, bit)| (symbol, bit)).zip(set.variables()).collect();
    let mut blaster = Blaster::new(Diagrams { set, variables, nodes_left: Some(MOST_NODES), interrupt });

    let mut in_range = blaster.gates.constant(true);
    for within in within {
        let within = blaster.word(terms, within);
        in_range = blaster.gates.and(&in_range, &within[0]);
    }
    let size = |class: &Bdd| UBig::from_le_bytes(&class.exact_cardinality().to_bytes_le());
    let total = size(&in_range);

    let mut classes = vec![(vec![0; wanted.len()], in_range)];
    for (index, &term) in wanted.iter().enumerate() {
        for bit in blaster.word(terms, term).iter().rev() {
            let mut split = vec![];
            for (values, class) in classes {
                for (value, op) in [(0, op_function::and_not as fn(_, _) -> _), (1, op_function::and)] {
                    let part = blaster.gates.apply(&class, bit, op);
                    if !part.is_false() {
                        let mut values = values.clone();
                        values[index] = values[index] << 1 | value;
                        split.push((values, part));
                    }
                }
            }
            classes = split;
            if classes.len() > most {
                return None;
            }
        }
    }
    blaster.gates.nodes_left?;
    Some(
        classes
            .into_iter()
            .map(|(values, class)| (values, RBig::from_parts(size(&class).into(), total.clone())))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fraction(numerator: u64, denominator: u64) -> RBig {
        RBig::from_parts(numerator.into(), denominator.into())
    }

    #[test]
    fn a_remainder_keeps_its_bias() {
        let mut terms = Terms::default();
        let (draw, three) = (terms.symbol(Symbol::Fresh(0), 31), terms.constant(3, 31));
        let remainder = terms.binary(BinaryOp::URem, draw, three);
        let found =
            distribution(&mut terms, &[(draw, (1 << 31) - 1)], &[remainder], 3, &Interrupt::default());
        let counts = [715_827_883, 715_827_883, 715_827_882];
        assert_eq!(
            found,
            Some((0..).zip(counts).map(|(value, n)| (vec![value], fraction(n, 1 << 31))).collect())
        );
    }

    #[test]
    fn remainders_are_counted_as_listing_does() {
        for (greatest, divisor) in [(99, 7), (99, 10), (127, 127), (127, 100), (20, 21), (20, 50)] {
            let mut terms = Terms::default();
            let (draw, constant) = (terms.symbol(Symbol::Fresh(0), 7), terms.constant(divisor, 32));
            let wide = terms.resize(draw, 32);
            let remainder = terms.binary(BinaryOp::URem, wide, constant);
            let found =
                distribution(&mut terms, &[(draw, greatest)], &[remainder], 200, &Interrupt::default());
            let count = |value| (0..=greatest).filter(|draw| draw % divisor == value).count() as u64;
            let listed = (0..divisor.min(greatest + 1))
                .map(|value| (vec![value], fraction(count(value), greatest as u64 + 1)));
            assert_eq!(found, Some(listed.collect()), "{greatest} % {divisor}");
        }
    }

    #[test]
    fn draws_are_counted_jointly_and_within_their_ranges() {
        let mut terms = Terms::default();
        let [a, b] = [0, 1].map(|index| terms.symbol(Symbol::Fresh(index), 10));
        let wanted = [terms.below(a, b), terms.equal(a, b)];
        let found = distribution(&mut terms, &[(a, 999), (b, 999)], &wanted, 4, &Interrupt::default());
        let apart = fraction(999, 2000);
        assert_eq!(
            found,
            Some(vec![(vec![0, 0], apart.clone()), (vec![0, 1], fraction(1, 1000)), (vec![1, 0], apart)])
        );
    }
}

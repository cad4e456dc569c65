//! Exact counting with BDDs: the distribution of terms over uniform draws, without listing the draws.

use dashu::integer::UBig;
use dashu::rational::RBig;
use frontend::cfg::Width;
use games::Interrupt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Constraint;
use super::bdd::{Bdd, Bdds};
use super::blast::{Blaster, Gates};
use super::draw::Draw;
use crate::term::{Substitution, TermId, Terms};

/// Counting gives up after this many steps on BDDs, as on a product of two draws.
const MOST_STEPS: u64 = 3_000_000;
const MOST_STEPS_WITH_OLD: u64 = 300_000;
const MOST_VARIABLES: usize = 4096;
/// To count the draws below a node of several diagrams takes as long as so many steps.
const STEPS_PER_COUNT: u64 = 12;

struct Diagrams<'a> {
    bdds: Bdds,
    variables: FxHashMap<(TermId, Width), u32>,
    /// Once counting has given up, every later diagram is meaningless.
    has_failed: bool,
    interrupt: &'a Interrupt,
}

impl Gates for Diagrams<'_> {
    type Bit = Bdd;

    fn constant(&mut self, value: bool) -> Bdd {
        Bdd::FALSE.negated_if(value)
    }

    fn input(&mut self, symbol: TermId, index: Width) -> Bdd {
        self.bdds.variable(self.variables[&(symbol, index)])
    }

    fn not(&mut self, a: &Bdd) -> Bdd {
        !*a
    }

    fn and(&mut self, a: &Bdd, b: &Bdd) -> Bdd {
        self.ite(a, b, &Bdd::FALSE)
    }

    fn xor(&mut self, a: &Bdd, b: &Bdd) -> Bdd {
        self.ite(a, &!*b, b)
    }

    fn ite(&mut self, condition: &Bdd, then: &Bdd, otherwise: &Bdd) -> Bdd {
        let result = (!self.has_failed)
            .then(|| self.bdds.ite(*condition, *then, *otherwise, self.interrupt))
            .flatten();
        self.has_failed = result.is_none();
        result.unwrap_or(Bdd::FALSE)
    }
}

/// What to count.
pub(crate) struct Count<'c> {
    /// Symbols that are drawn uniformly from 0 up to a greatest value.
    pub(crate) draws: &'c [(TermId, u128)],
    /// What is known of the other symbols.
    pub(crate) known: &'c [Constraint],
    pub(crate) wanted: &'c [TermId],
    /// The most outcomes.
    pub(crate) most: usize,
    /// Whether a draw that is read just modulo a constant, or through a scaling, is counted in two parts (see [`Draw`]).
    pub(crate) splits_remainders: bool,
}

impl Count<'_> {
    /// The values that the wanted terms take together, sorted, each with its probability. None if that may
    /// depend on the other symbols, if there are too many outcomes, or if counting is too hard. The work that
    /// it took is added to `steps`.
    pub(crate) fn distribution(
        &self,
        terms: &mut Terms,
        steps: &mut u64,
        interrupt: &Interrupt,
    ) -> Option<Vec<(Vec<u128>, RBig)>> {
        let drawn_bits: Width = self.draws.iter().map(|it| terms.width(it.0)).sum();
        (drawn_bits as usize <= MOST_VARIABLES).then_some(())?;
        let mut substitution = Substitution::default();
        let draw = |(index, &(symbol, greatest))| {
            Draw::new(
                terms,
                symbol,
                greatest,
                if self.splits_remainders { self.wanted } else { &[] },
                index,
                &mut substitution,
            )
        };
        let draws: Vec<Draw> = (0..).zip(self.draws).map(draw).collect();
        let wanted: Vec<TermId> =
            self.wanted.iter().map(|&term| terms.substitute(term, &mut substitution)).collect();
        let known = if wanted.iter().any(|&term| terms.facts(term).has_old) { self.known } else { &[] };
        let roots: Vec<TermId> = known.iter().map(|&(term, _)| term).chain(wanted.iter().copied()).collect();
        let mut old = terms.symbols(&roots);
        old.retain(|&symbol| terms.facts(symbol).has_old);

        let bits = variable_order(terms, &old, &draws)?;
        let drawn: Vec<bool> = bits.iter().map(|&(symbol, _)| terms.facts(symbol).has_fresh).collect();
        let bdds = Bdds::new(if old.is_empty() { MOST_STEPS } else { MOST_STEPS_WITH_OLD });
        let variables = bits.into_iter().zip(0..).collect();
        let mut blaster = Blaster::new(Diagrams { bdds, variables, has_failed: false, interrupt });
        let ([mut in_range, mut care], mut weights) = ([Bdd::TRUE; 2], vec![]);
        for draw in draws {
            let within = blaster.word(terms, draw.within);
            if draw.is_weighted {
                weights.push(within[0]);
            } else {
                in_range = blaster.gates.and(&in_range, &within[0]);
            }
        }
        for &(term, value) in known {
            for (index, bit) in blaster.word(terms, term).iter().enumerate() {
                care = blaster.gates.and(&care, &bit.negated_if(value >> index & 1 == 0));
            }
        }
        let everything = blaster.gates.and(&in_range, &care);
        let classes = classes(&mut blaster, terms, everything, &wanted, self.most);
        *steps += blaster.gates.bdds.steps;
        (!blaster.gates.has_failed).then_some(())?;

        let mut size = Size { bdds: &blaster.gates.bdds, drawn: &drawn, known: FxHashMap::default() };
        let mut count = |class| size.exact(&[&[class, care], &weights[..]].concat());
        let counts = classes.and_then(|it| {
            Some((
                count(in_range)?,
                it.into_iter()
                    .map(|(values, class)| Some((values, count(class)?)))
                    .collect::<Option<Vec<_>>>()?,
            ))
        });
        *steps += if weights.is_empty() { 0 } else { size.known.len() as u64 * STEPS_PER_COUNT };
        let (total, counts) = counts?;
        let possible = counts.into_iter().filter(|it| !it.1.is_zero());
        Some(
            possible.map(|(values, count)| (values, RBig::from_parts(count.into(), total.clone()))).collect(),
        )
    }
}

/// Bits of one weight are neighbours, which keeps sums and comparisons linear in size. Among those, the old
/// ones come first, as [`Size`] would have them. Quotients come last.
fn variable_order(terms: &Terms, old: &[TermId], draws: &[Draw]) -> Option<Vec<(TermId, Width)>> {
    let ranked = old
        .iter()
        .map(|symbol| (0, symbol))
        .chain(draws.iter().flat_map(|draw| draw.symbols.iter().enumerate()));
    let mut bits: Vec<(usize, TermId, Width)> = ranked
        .flat_map(|(rank, &symbol)| (0..terms.width(symbol)).map(move |bit| (rank, symbol, bit)))
        .collect();
    bits.sort_by_key(|&(rank, symbol, bit)| ((rank > 0).then_some(symbol), std::cmp::Reverse(bit)));
    (bits.len() <= MOST_VARIABLES).then(|| bits.into_iter().map(|(_, symbol, bit)| (symbol, bit)).collect())
}

/// Splits `whole` by the values of `wanted`, unless that gives more than `most` parts.
fn classes(
    blaster: &mut Blaster<Diagrams>,
    terms: &Terms,
    whole: Bdd,
    wanted: &[TermId],
    most: usize,
) -> Option<Vec<(Vec<u128>, Bdd)>> {
    let mut classes = vec![(vec![0; wanted.len()], whole)];
    for (index, &term) in wanted.iter().enumerate() {
        for bit in blaster.word(terms, term).iter().rev() {
            let mut split = vec![];
            for ((values, class), value) in classes.iter().flat_map(|class| [(class, 0), (class, 1)]) {
                let part = blaster.gates.and(class, &bit.negated_if(value == 0));
                if part != Bdd::FALSE {
                    let mut values = values.clone();
                    values[index] = values[index] << 1 | value;
                    split.push((values, part));
                }
            }
            classes = Some(split).filter(|split| split.len() <= most)?;
        }
    }
    Some(classes)
}

/// Counts the draws in a class, for the old values that a second diagram allows. Each further diagram is the range of one
/// weighted draw.
///
/// Each old bit is picked to make the count least, or greatest, knowing the drawn bits above it. That is more
/// than an old value can know, so the true counts lie between the two results.
struct Size<'s> {
    bdds: &'s Bdds,
    /// Whether each variable is drawn.
    drawn: &'s [bool],
    known: FxHashMap<Nodes, [UBig; 2]>,
}

type Nodes = SmallVec<[Bdd; 4]>;

impl Size<'_> {
    /// The count, times a constant, if it is the same for all old values and is not too hard to find.
    fn exact(&mut self, nodes: &[Bdd]) -> Option<UBig> {
        let [least, greatest] = self.range(nodes)?;
        (least == greatest && !self.is_spent(nodes)).then_some(least)
    }

    fn is_spent(&self, nodes: &[Bdd]) -> bool {
        nodes.len() > 2 && self.known.len() as u64 * STEPS_PER_COUNT > MOST_STEPS
    }

    /// None where no old value is allowed. Once it is spent, the result is meaningless.
    fn range(&mut self, nodes: &[Bdd]) -> Option<[UBig; 2]> {
        let [class, care, ref weights @ ..] = *nodes else { unreachable!("there are two diagrams") };
        if care == Bdd::FALSE || self.is_spent(nodes) {
            return None;
        }
        if class.is_constant() {
            let all = UBig::from(class == Bdd::TRUE) << self.drawn.len();
            let count =
                weights.iter().try_fold(all, |count, &it| Some(count * self.exact(&[it, Bdd::TRUE])?))?;
            return Some([count.clone(), count]);
        }
        if let Some(range) = self.known.get(nodes) {
            return Some(range.clone());
        }
        let variable = nodes.iter().map(|&it| self.bdds.top(it)).min()?;
        let children = [0, 1]
            .map(|side| Nodes::from_iter(nodes.iter().map(|&it| self.bdds.cofactors(it, variable)[side])));
        let range = match children.map(|nodes| self.range(&nodes)) {
            [Some([a, b]), Some([c, d])] if self.drawn[variable as usize] => [(a + c) >> 1, (b + d) >> 1],
            [Some([a, b]), Some([c, d])] => [a.min(c), b.max(d)],
            [low, high] => low.or(high)?,
        };
        self.known.insert(nodes.into(), range.clone());
        Some(range)
    }
}

#[cfg(test)]
mod tests {
    use frontend::cfg::BinaryOp;
    use itertools::Itertools;

    use super::*;
    use crate::term::Symbol;

    fn distribution(
        terms: &mut Terms,
        draws: &[(TermId, u128)],
        wanted: &[TermId],
        known: &[Constraint],
    ) -> Option<Vec<(Vec<u128>, RBig)>> {
        Count { draws, known, wanted, most: 200, splits_remainders: true }.distribution(
            terms,
            &mut 0,
            &Interrupt::default(),
        )
    }

    fn fraction(numerator: u64, denominator: u64) -> RBig {
        RBig::from_parts(numerator.into(), denominator.into())
    }

    #[test]
    fn a_remainder_keeps_its_bias() {
        let mut terms = Terms::default();
        let (draw, three) = (terms.symbol(Symbol::Fresh(0), 31), terms.constant(3, 31));
        let remainder = terms.binary(BinaryOp::URem, draw, three);
        let found = distribution(&mut terms, &[(draw, (1 << 31) - 1)], &[remainder], &[]);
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
            let found = distribution(&mut terms, &[(draw, greatest)], &[remainder], &[]);
            let count = |value| (0..=greatest).filter(|draw| draw % divisor == value).count() as u64;
            let listed = (0..divisor.min(greatest + 1))
                .map(|value| (vec![value], fraction(count(value), greatest as u64 + 1)));
            assert_eq!(found, Some(listed.collect()), "{greatest} % {divisor}");
        }
    }

    #[test]
    fn scaled_draws_are_counted_as_listing_does() {
        for (greatest, factor, divisor) in [(511, 100, 512), (511, 77, 511), (399, 1, 7), (300, 299, 300)] {
            let mut terms = Terms::default();
            let draws = [0, 1].map(|index| (terms.symbol(Symbol::Fresh(index), 9), greatest));
            let [times, by, limit] = [factor, divisor, 40].map(|it| terms.constant(it, 32));
            let [a, b] = draws.map(|(draw, _)| {
                let wide = terms.resize(draw, 32);
                let product = terms.binary(BinaryOp::Mul, wide, times);
                terms.binary(BinaryOp::UDiv, product, by)
            });
            let first_of_ten = terms.constant((10 * divisor).div_ceil(factor), 9);
            let distance = terms.binary(BinaryOp::Sub, a, b);
            let wanted = [terms.below(distance, limit), terms.below(draws[0].0, first_of_ten)];
            assert!(
                Draw::new(&mut terms, draws[0].0, greatest, &wanted, 0, &mut Substitution::default())
                    .is_weighted
            );
            let outcome = |(x, y): (u128, u128)| {
                let [a, b] = [x, y].map(|it| it * factor / divisor);
                vec![u128::from(a.wrapping_sub(b) < 40), (a < 10).into()]
            };
            let counts = itertools::iproduct!(0..=greatest, 0..=greatest).map(outcome).counts();
            let listed = counts
                .into_iter()
                .sorted()
                .map(|(values, it)| (values, fraction(it as u64, (greatest as u64 + 1).pow(2))));
            assert_eq!(
                distribution(&mut terms, &draws, &wanted, &[]),
                Some(listed.collect()),
                "{factor} / {divisor}"
            );
        }
    }

    #[test]
    fn a_guess_is_counted_where_its_value_makes_no_difference() {
        let mut terms = Terms::default();
        let (guess, draw) = (terms.symbol(Symbol::Old(0), 16), terms.symbol(Symbol::Fresh(0), 16));
        let (hit, less, limit) =
            (terms.equal(guess, draw), terms.below(guess, draw), terms.constant(1000, 16));
        let fits = terms.below(guess, limit);
        let mut count =
            |wanted, known: &[Constraint]| distribution(&mut terms, &[(draw, 999)], &[wanted], known);
        assert_eq!(
            count(hit, &[(fits, 1)]),
            Some(vec![(vec![0], fraction(999, 1000)), (vec![1], fraction(1, 1000))])
        );
        assert_eq!(count(hit, &[(fits, 0)]), Some(vec![(vec![0], RBig::ONE)]));
        assert_eq!(count(hit, &[]), None);
        assert_eq!(count(less, &[(fits, 1)]), None);
    }

    #[test]
    fn draws_are_counted_jointly_and_within_their_ranges() {
        let mut terms = Terms::default();
        let [a, b] = [0, 1].map(|index| terms.symbol(Symbol::Fresh(index), 10));
        let wanted = [terms.below(a, b), terms.equal(a, b)];
        let found = distribution(&mut terms, &[(a, 999), (b, 999)], &wanted, &[]);
        let apart = fraction(999, 2000);
        assert_eq!(
            found,
            Some(vec![(vec![0, 0], apart.clone()), (vec![0, 1], fraction(1, 1000)), (vec![1, 0], apart)])
        );
    }
}

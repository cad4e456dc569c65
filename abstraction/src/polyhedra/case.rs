//! Terms over words, as affine functions over the integers.
//!
//! Each symbol is a variable of a polyhedron, read with a sign or without. A term has a *residue*: an affine function
//! that equals it modulo 2^width. To get the term's value from that, the polyhedron is split into *cases* by whether
//! the residue wraps (Simon and King), and likewise by each condition. What is not affine becomes a further variable.
//!
//! The range of a wide variable is kept out of a polyhedron, where it would double the vertices. It is used just
//! to rule cases out. A zone holds it.
//!
//! A *modular* variable has no range, and is just a residue of its symbol. So two sequence numbers that run on for ever
//! keep their distance in one polyhedron.

use dashu::base::{Abs, DivEuclid};
use dashu::integer::IBig;
use frontend::cfg::{BinaryOp, Width, signed};
use games::polyhedra::{Affine, Convex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{Classes, KnownClasses};
use super::strides::{Stride, divided};
use super::variables::Variables;
use crate::term::{Term, TermId, Terms};
use crate::tuning::{MOST_AFFINE_DEPTH, MOST_POLYHEDRON_CASES, MOST_VARIABLES, NARROW_VARIABLE};

/// A symbol, and whether it is read with a sign.
pub(super) type Reading = (TermId, bool);

/// A set of values of the symbols, with what is known of terms there.
#[derive(Clone)]
pub(super) struct Case<'t, C> {
    terms: &'t Terms,
    classes: &'t KnownClasses,
    pub(super) values: C,
    /// For each variable, its least and its greatest value, if it has those.
    ranges: Vec<Option<[IBig; 2]>>,
    /// The modular variables that nothing constrains, each with its width. Any residue will do for such a one.
    free: FxHashSet<(usize, Width)>,
    variables: FxHashMap<TermId, (usize, bool)>,
    /// For each of the first variables, how its symbol's value comes from it.
    strides: &'t [Stride],
    residues: FxHashMap<TermId, Affine>,
    numbers: FxHashMap<Reading, Affine>,
    truths: FxHashMap<TermId, Option<bool>>,
    quotients: FxHashMap<(Affine, IBig), Affine>,
    products: FxHashMap<[Affine; 2], Affine>,
    /// The sides to take at the splits, of which so many have been passed. It may grow up to `most_splits`.
    sides: Vec<bool>,
    splits: usize,
    most_splits: usize,
    is_empty: bool,
    /// The sizes of all polyhedra that have been worked on.
    work: usize,
}

fn power(exponent: Width) -> IBig {
    IBig::ONE << exponent as usize
}

/// The least and the greatest value of a word.
fn range(width: Width, is_signed: bool) -> [IBig; 2] {
    let least = if is_signed { -power(width - 1) } else { IBig::ZERO };
    [least.clone(), least + power(width) - 1]
}

impl<'t, C: Convex> Case<'t, C> {
    /// `values` has the `given` variables.
    pub(super) fn new(terms: &'t Terms, classes: &'t KnownClasses, values: C, given: &'t Variables) -> Self {
        let (ranges, free, variables, residues, numbers, truths, quotients, products, sides) =
            Default::default();
        let mut case = Self {
            terms,
            classes,
            values,
            ranges,
            free,
            variables,
            strides: &given.strides,
            residues,
            numbers,
            truths,
            quotients,
            products,
            sides,
            splits: 0,
            most_splits: 0,
            is_empty: false,
            work: 0,
        };
        for (index, &reading @ (symbol, is_signed)) in given.symbols.iter().enumerate() {
            let (width, is_modular) = (terms.width(symbol), given.is_modular(reading));
            case.variables.insert(symbol, (index, is_signed));
            case.ranges.push((!is_modular).then(|| given.strides[index].counts(range(width, is_signed))));
            if is_modular && given.strides[index] == Stride::ANY && case.values.is_free(index) {
                case.free.insert((index, width));
            }
        }
        case
    }

    /// The set within the ranges of its variables, which a widening may have dropped.
    pub(super) fn within_ranges(mut self) -> C {
        (0..self.ranges.len()).for_each(|index| self.hold_range(index));
        self.values
    }

    /// Cases that together hold all of this one, each with what `evaluate` gives there. That is run once for each.
    pub(super) fn split<T>(&self, work: &mut usize, evaluate: impl Fn(&mut Self) -> T) -> Vec<(Self, T)> {
        let (mut open, mut cases, mut count) = (vec![vec![]], vec![], 1);
        while let Some(sides) = open.pop() {
            let given = sides.len();
            let most_splits = given + MOST_POLYHEDRON_CASES - count;
            let mut case = Self { sides, splits: 0, most_splits, work: self.values.size(), ..self.clone() };
            let result = evaluate(&mut case);
            open.extend((given..case.sides.len()).map(|at| [&case.sides[..at], &[false]].concat()));
            (count, *work) = (count + case.sides.len() - given, *work + case.work);
            cases.extend((!case.is_empty && !case.values.is_empty()).then_some((case, result)));
        }
        cases
    }

    /// The functions that a variable's range keeps from being negative.
    fn sides(&self, index: usize) -> impl Iterator<Item = Affine> + use<C> {
        let sides = move |[least, greatest]: [IBig; 2]| {
            [Affine::variable(index) - least, -Affine::variable(index) + greatest]
        };
        self.ranges[index].clone().into_iter().flat_map(sides)
    }

    /// Puts the range of a variable into the set, if that costs little.
    fn hold_range(&mut self, index: usize) {
        if C::HOLDS_RANGES {
            self.sides(index).for_each(|side| self.values.meet(side));
        }
    }

    /// The least and the greatest value that the ranges leave to the function.
    fn extent(&self, function: &Affine) -> Option<[IBig; 2]> {
        let start = [function.offset().clone(), function.offset().clone()];
        function.factors().try_fold(start, |[least, greatest], (index, factor)| {
            let ends = self.ranges[index].as_ref()?;
            let low = usize::from(*factor < IBig::ZERO);
            Some([least + factor * &ends[low], greatest + factor * &ends[1 - low]])
        })
    }

    fn assume(&mut self, non_negative: Affine) {
        self.free.retain(|free| non_negative.factors().all(|it| it.0 != free.0));
        self.values.meet(non_negative);
        self.work += self.values.size();
    }

    fn least(&self, function: &Affine) -> Option<IBig> {
        self.values.greatest(&-function.clone()).map(|it| -it)
    }

    fn may_be_non_negative(&mut self, function: &Affine) -> bool {
        let reaches_zero = |values: &C| values.greatest(function).is_none_or(|most| most >= IBig::ZERO);
        if C::HOLDS_RANGES {
            self.work += self.values.size();
            return !self.values.is_empty() && reaches_zero(&self.values);
        } else if self.extent(function).is_some_and(|[_, greatest]| greatest < IBig::ZERO) {
            return false;
        }
        self.work += self.values.size();
        reaches_zero(&self.values) && {
            self.work += 2 * self.values.size();
            let sides = (0..self.ranges.len()).flat_map(|index| self.sides(index));
            self.values.may_meet(&Vec::from_iter([function.clone()].into_iter().chain(sides)))
        }
    }

    fn is_non_negative(&mut self, function: &Affine) -> bool {
        !self.may_be_non_negative(&(-function.clone() - 1))
    }

    /// Whether the function is not negative in this case, which is split if need be. None if it may split no more.
    fn decide(&mut self, function: Affine) -> Option<bool> {
        let opposite = -function.clone() - 1;
        let (may_hold, may_fail) = (self.may_be_non_negative(&function), self.may_be_non_negative(&opposite));
        self.is_empty |= !may_hold && !may_fail;
        if !(may_hold && may_fail) || self.is_empty {
            return Some(may_hold);
        }
        if self.splits == self.sides.len() {
            (self.splits < self.most_splits).then(|| self.sides.push(true))?;
        }
        let side = self.sides[self.splits];
        self.splits += 1;
        self.assume(if side { function } else { opposite });
        Some(side)
    }

    /// A further variable, of which nothing is known but its range.
    fn add_variable(&mut self, range: impl Into<Option<[IBig; 2]>>) -> Affine {
        self.ranges.push(range.into());
        let variable = self.values.add_variable();
        self.hold_range(self.ranges.len() - 1);
        variable
    }

    /// Puts those bounds of a variable's range into the polyhedron that are small enough to tell something.
    fn bounded(&mut self, index: usize) -> Affine {
        if !C::HOLDS_RANGES {
            self.sides(index)
                .filter(|it| *it.offset() <= power(NARROW_VARIABLE))
                .for_each(|side| self.assume(side));
        }
        self.value(index)
    }

    /// The variable's value, with its stride applied.
    fn value(&self, index: usize) -> Affine {
        self.strides.get(index).unwrap_or(&Stride::ANY).number(Affine::variable(index))
    }

    fn unknown(&mut self, range: [IBig; 2]) -> Affine {
        self.add_variable(range);
        self.bounded(self.values.dimension() - 1)
    }

    /// Says that a symbol which has not been met yet is at most `greatest`.
    pub(super) fn declare(&mut self, symbol: TermId, greatest: u128) {
        self.variables.insert(symbol, (self.values.dimension(), false));
        let variable = self.add_variable([IBig::ZERO, greatest.into()]);
        self.assume(variable.clone());
        self.assume(-variable + IBig::from(greatest));
    }

    /// Keeps the part in which the terms have values of the set. That is over `variables`, none of which is modular.
    pub(super) fn assume_among(&mut self, terms: &[TermId], set: &C, variables: &Variables) {
        assert!(!variables.is_modular, "a set holds just some residue of a modular variable");
        let mut counts = vec![];
        for (&(symbol, is_signed), stride) in variables.symbols.iter().zip(&variables.strides) {
            let index = self.terms.old_index(symbol).expect("a variable is an old symbol");
            let mut count = self.number(terms[index], is_signed);
            if *stride != Stride::ANY {
                let number = std::mem::replace(&mut count, self.add_variable(None));
                let excess = number - stride.number(count.clone());
                [excess.clone(), -excess].into_iter().for_each(|side| self.assume(side));
            }
            counts.push(count);
        }
        for constraint in set.constraints() {
            let summands = constraint.factors().map(|(index, factor)| counts[index].clone() * factor);
            self.assume(summands.fold(Affine::from(constraint.offset().clone()), |sum, it| sum + it));
        }
    }

    /// As [`Self::number`], or any residue if the copy `is_modular`. A plain copy of a symbol does not put its range into
    /// the polyhedron.
    pub(super) fn copy(&mut self, (term, is_signed): Reading, is_modular: bool) -> Affine {
        if matches!(self.terms.get(term), Term::Symbol(_))
            && let (index, own_sign) = self.variable(term, is_signed)
            && (is_modular || own_sign == is_signed && self.ranges[index].is_some())
        {
            return self.value(index);
        }
        if is_modular { self.residue(term, true) } else { self.number(term, is_signed) }
    }

    /// The index and the sign of a symbol's variable. A new one has the sign that is wanted.
    fn variable(&mut self, symbol: TermId, is_signed: bool) -> (usize, bool) {
        if !self.variables.contains_key(&symbol) {
            self.variables.insert(symbol, (self.values.dimension(), is_signed));
            self.add_variable(range(self.terms.width(symbol), is_signed));
        }
        self.variables[&symbol]
    }

    /// The value of the term.
    pub(super) fn number(&mut self, term: TermId, is_signed: bool) -> Affine {
        if let Some(known) = self.numbers.get(&(term, is_signed)) {
            return known.clone();
        }
        let residue = self.residue(term, is_signed);
        let number = self.wrapped(residue, self.terms.width(term), is_signed);
        self.numbers.insert((term, is_signed), number.clone());
        number
    }

    /// The value of the word that has this residue.
    fn wrapped(&mut self, residue: Affine, width: Width, is_signed: bool) -> Affine {
        let ([least, greatest], modulus) = (range(width, is_signed), power(width));
        if residue
            .factors()
            .any(|(index, factor)| factor.abs().is_one() && self.free.contains(&(index, width)))
        {
            self.assume(residue.clone() - least);
            self.assume(-residue.clone() + greatest);
            return residue;
        }
        let far_end = self.least(&residue).filter(|it| *it > greatest);
        let far_end = far_end.or_else(|| self.values.greatest(&residue).filter(|it| *it < least));
        let residue =
            residue - far_end.map_or(IBig::ZERO, |it| (it - &least).div_euclid(&modulus) * &modulus);
        let (above, below) = (residue.clone() - greatest.clone() - 1, -residue.clone() + least.clone() - 1);
        let may_wrap_twice = [&above, &below].map(|it| it.clone() - modulus.clone());
        if !may_wrap_twice.iter().any(|it| self.may_be_non_negative(it)) {
            match self.decide(above) {
                Some(true) => return residue - modulus,
                Some(false) if let Some(is_below) = self.decide(below) => {
                    return residue + modulus * IBig::from(is_below);
                }
                _ => {}
            }
        }
        if width > NARROW_VARIABLE {
            return self.unknown([least, greatest]);
        }
        let quotient = self.quotient(residue.clone() - least, modulus.clone());
        residue - quotient * &modulus
    }

    /// The `k` for a number of that stride. None unless it has one in all of this case.
    pub(super) fn count(&mut self, number: Affine, stride: &Stride) -> Option<Affine> {
        if *stride == Stride::ANY {
            return Some(number);
        }
        let count = self.quotient(number.clone() - stride.start.clone(), stride.step.clone());
        let excess = number - stride.number(count.clone());
        if excess != Affine::constant(0) {
            self.is_non_negative(&-excess).then_some(())?;
            self.round_inwards(&count);
        }
        Some(count)
    }

    /// Rounded down, for a positive divisor.
    fn quotient(&mut self, dividend: Affine, divisor: IBig) -> Affine {
        if let Some(exact) = divided(&dividend, &divisor) {
            return exact;
        } else if let Some(known) = self.quotients.get(&(dividend.clone(), divisor.clone())) {
            return known.clone();
        }
        let range = self.extent(&dividend).map(|ends| ends.map(|end| end.div_euclid(&divisor)));
        let quotient = self.add_variable(range);
        let remainder = dividend.clone() - quotient.clone() * &divisor;
        self.assume(remainder.clone());
        self.assume(-remainder + divisor.clone() - 1);
        self.round_inwards(&quotient);
        self.quotients.insert((dividend, divisor), quotient.clone());
        quotient
    }

    /// Moves each bound of the function to the nearest integer within it.
    fn round_inwards(&mut self, function: &Affine) {
        for (side, bound) in
            [function.clone(), -function.clone()].map(|it| (it.clone(), self.values.greatest(&it)))
        {
            bound.into_iter().for_each(|bound| self.assume(-side.clone() + bound));
        }
    }

    /// `is_signed` is the reading that will probably be wanted.
    fn residue(&mut self, term: TermId, is_signed: bool) -> Affine {
        if let Some(known) = self.residues.get(&term) {
            return known.clone();
        }
        let (facts, width) = (self.terms.facts(term), self.terms.width(term));
        let residue = self.affine(term, is_signed).unwrap_or_else(|| {
            let is_narrowed = facts.greatest >> (width - 1) == 0;
            self.unknown(if is_narrowed {
                [facts.least.into(), facts.greatest.into()]
            } else {
                range(width, is_signed)
            })
        });
        self.residues.insert(term, residue.clone());
        residue
    }

    fn is_too_complex(&self, term: TermId) -> bool {
        let depth = self.terms.facts(term).depth;
        depth > MOST_AFFINE_DEPTH || depth > 0 && self.values.dimension() > 2 * MOST_VARIABLES
    }

    fn affine(&mut self, term: TermId, is_signed: bool) -> Option<Affine> {
        let (terms, width) = (self.terms, self.terms.width(term));
        let integer = |bits| IBig::from(signed(bits, width));
        Some(match *terms.get(term) {
            _ if self.is_too_complex(term) => return None,
            Term::Const(bits) => Affine::constant(if is_signed { integer(bits) } else { bits.into() }),
            Term::Symbol(_) => {
                let (index, _) = self.variable(term, is_signed);
                self.bounded(index)
            }
            Term::Sum(constant, ref summands) if summands.len() <= MOST_VARIABLES => {
                let add =
                    |sum, &(summand, factor): &_| sum + self.residue(summand, is_signed) * &integer(factor);
                summands.iter().fold(Affine::constant(integer(constant)), add)
            }
            Term::Not(inner) => -self.residue(inner, is_signed) - 1,
            Term::Extract(whole, 0) => self.residue(whole, is_signed),
            Term::Extract(whole, from) if width > 1 || from + 1 < terms.width(whole) => {
                let whole = self.residue(whole, is_signed);
                self.quotient(whole, power(from))
            }
            Term::Repeat(bit) => -self.number(bit, false),
            Term::Concat(ref parts) => self.concatenation(parts, is_signed),
            Term::Ite(condition, then, otherwise) => {
                let chosen = if self.truth(condition)? { then } else { otherwise };
                self.residue(chosen, is_signed)
            }
            Term::Extract(..) | Term::Binary(..) if width == 1 => Affine::constant(self.truth(term)?),
            Term::Binary(BinaryOp::Mul, a, b) => self.product([a, b], is_signed)?,
            Term::Binary(op @ (BinaryOp::UDiv | BinaryOp::URem), a, b) => {
                self.division([a, b], false, op == BinaryOp::URem)?
            }
            Term::Binary(op @ (BinaryOp::SDiv | BinaryOp::SRem), a, b) => {
                self.division([a, b], true, op == BinaryOp::SRem)?
            }
            _ => return None,
        })
    }

    fn concatenation(&mut self, parts: &[TermId], is_signed: bool) -> Affine {
        let terms = self.terms;
        let (lower, top) = match *parts {
            [.., low, high] if terms.is_sign_of(high, low) => {
                (&parts[..parts.len() - 2], self.number(low, true))
            }
            _ => (&parts[..parts.len() - 1], self.residue(parts[parts.len() - 1], is_signed)),
        };
        lower
            .iter()
            .rev()
            .fold(top, |high, &part| high * &power(terms.width(part)) + self.number(part, false))
    }

    fn product(&mut self, factors: [TermId; 2], is_signed: bool) -> Option<Affine> {
        let [a, b] = factors.map(|it| self.residue(it, is_signed));
        let operands = [a.clone(), b.clone()];
        if let Some(known) = self.products.get(&operands).or(self.products.get(&[b.clone(), a.clone()])) {
            return Some(known.clone());
        }
        match [&a, &b].map(|it| self.least(it).zip(self.values.greatest(it))) {
            [Some((least, greatest)), _] if least == greatest => Some(b * &least),
            [_, Some((least, greatest))] if least == greatest => Some(a * &least),
            [Some(x), Some(y)] => {
                let mut corners = [&x.0 * &y.0, &x.0 * &y.1, &x.1 * &y.0, &x.1 * &y.1];
                corners.sort();
                let [least, .., greatest] = corners;
                let product = self.add_variable([least.clone(), greatest.clone()]);
                self.assume(product.clone() - least);
                self.assume(-product.clone() + greatest);
                self.products.insert(operands, product.clone());
                Some(product)
            }
            _ => None,
        }
    }

    /// The quotient or the remainder as in C, for a divisor that is positive.
    fn division(&mut self, operands: [TermId; 2], is_signed: bool, is_remainder: bool) -> Option<Affine> {
        let [dividend, divisor] = operands.map(|it| self.number(it, is_signed));
        self.is_non_negative(&(divisor.clone() - 1)).then_some(())?;
        let sign = IBig::from(if self.decide(dividend.clone())? { 1 } else { -1 });
        let dividend = dividend * &sign;
        let result = match (self.least(&divisor), self.values.greatest(&divisor)) {
            (Some(least), Some(greatest)) if least == greatest && least > IBig::ZERO => {
                // An index into a ring either wraps around or does not, and in each case it is affine.
                let is_short = self.values.greatest(&dividend).is_some_and(|it| it < 2 * &least);
                let wraps = is_short.then(|| self.decide(dividend.clone() - least.clone())).flatten();
                let quotient =
                    wraps.map_or_else(|| self.quotient(dividend.clone(), least.clone()), Affine::constant);
                if is_remainder { dividend - quotient * &least } else { quotient }
            }
            _ => {
                let result = self.unknown(range(self.terms.width(operands[0]), false));
                self.assume(dividend - result.clone());
                if is_remainder {
                    self.assume(divisor - result.clone() - 1);
                }
                result
            }
        };
        Some(result * &sign)
    }

    /// The value of a term of one bit, if it is the same in all of this case.
    pub(super) fn truth(&mut self, term: TermId) -> Option<bool> {
        if let Some(&known) = self.truths.get(&term) {
            return known;
        }
        let (whole, index) = self.terms.as_slice(term);
        let truth = match self.classes.of(self.terms, term) {
            Some(classes) => self.class(&classes),
            None => self.bit(whole, index),
        };
        self.truths.insert(term, truth);
        truth
    }

    /// The truth of a condition on one byte.
    fn class(&mut self, &Classes { symbol, holds_at_zero, ref flips }: &Classes) -> Option<bool> {
        let (byte, mut truth) = (self.number(symbol, false), holds_at_zero);
        for &flip in flips {
            if !self.decide(byte.clone() - IBig::from(flip))? {
                break;
            }
            truth = !truth;
        }
        Some(truth)
    }

    fn bit(&mut self, term: TermId, index: Width) -> Option<bool> {
        use BinaryOp::{And, Eq, Or, SLt, ULt, Xor};
        let (width, operand) = (self.terms.width(term), |case: &mut Self, it| match case.terms.width(it) {
            1 => case.truth(it),
            _ => case.bit(it, index),
        });
        match *self.terms.get(term) {
            _ if self.is_too_complex(term) => None,
            Term::Const(bits) => Some(bits >> index & 1 == 1),
            Term::Not(inner) => Some(!operand(self, inner)?),
            Term::Extract(whole, from) => self.bit(whole, from + index),
            Term::Binary(Xor, a, b) => Some(operand(self, a)? != operand(self, b)?),
            Term::Binary(op @ (And | Or), a, b) => {
                let decisive = Some(op == Or);
                let first = operand(self, a);
                let second = if first == decisive { first } else { operand(self, b) };
                if second == decisive { second } else { first.and(second) }
            }
            Term::Ite(condition, then, otherwise) => {
                let chosen = if self.truth(condition)? { then } else { otherwise };
                operand(self, chosen)
            }
            Term::Binary(Eq, a, b) => self.are_equal([a, b]),
            Term::Binary(op @ (ULt | SLt), a, b) => {
                let [a, b] = [a, b].map(|it| self.number(it, op == SLt));
                self.decide(b - a - 1)
            }
            Term::Binary(..) if width == 1 => None,
            _ if width > 1 && index + 1 == width => {
                let number = self.number(term, true);
                self.decide(-number - 1)
            }
            _ => {
                let residue = self.residue(term, false);
                let shifted = if index == 0 { residue } else { self.quotient(residue, power(index)) };
                let bit = self.wrapped(shifted, 1, false);
                self.decide(bit - 1)
            }
        }
    }

    fn are_equal(&mut self, operands: [TermId; 2]) -> Option<bool> {
        let width = self.terms.width(operands[0]);
        let [a, b] = operands.map(|it| self.residue(it, width > NARROW_VARIABLE));
        let mut difference = a.clone() - b;
        let is_far = |it: Affine| self.may_be_non_negative(&(it - power(width)));
        if [difference.clone(), -difference.clone()].into_iter().any(is_far) {
            let is_signed = !self.is_non_negative(&a);
            difference = self.number(operands[0], is_signed) - self.number(operands[1], is_signed);
        }
        Some(!self.decide(difference.clone() - 1)? && !self.decide(-difference - 1)?)
    }
}

#[cfg(test)]
mod tests {
    use games::polyhedra::{Polyhedron, Zone};
    use rand::prelude::*;

    use super::*;
    use crate::term::testing::RandomTerms;

    /// Whether the polyhedron has the point.
    fn has<C: Convex>(values: &C, point: &[IBig]) -> bool {
        values.contains(
            &C::everything(0).image(&Vec::from_iter(point.iter().cloned().map(Affine::from)), &mut 0),
        )
    }

    #[test]
    fn some_case_has_the_true_values_of_the_symbols_and_the_term() {
        check_cases::<Polyhedron>();
        check_cases::<Zone>();
    }

    fn check_cases<C: Convex>() {
        let mut exact = 0;
        for seed in 0..1500 {
            let (mut random, rng) = (RandomTerms::new(seed), &mut SmallRng::seed_from_u64(seed));
            let width = random.any_width();
            let (term, value) = random.term(width, 1 + seed as u32 % 3);
            let (terms, is_signed) = (&random.terms, width > 1 && rng.random());
            let integer = |(term, is_signed), bits| match is_signed {
                true => IBig::from(signed(bits, terms.width(term))),
                false => IBig::from(bits),
            };
            let used = terms.symbols(&[term]);
            let known = random.values.iter().filter(|it| used.contains(&it.0));
            let (symbols, bits): (Vec<Reading>, Vec<u128>) =
                known.map(|it| ((it.0, rng.random()), it.1)).unzip();
            let mut point = Vec::from_iter(symbols.iter().zip(bits).map(|(&it, bits)| integer(it, bits)));
            let (strides, names) = (vec![Stride::ANY; symbols.len()], vec![None; symbols.len()]);
            let given = Variables {
                symbols: symbols.clone(),
                strides,
                names,
                is_whole: true,
                is_modular: seed % 4 == 0,
            };
            let mut values = C::everything(symbols.len());
            for (index, &reading) in symbols.iter().enumerate().filter(|it| given.is_modular(*it.1)) {
                // With a bound it is not free, and so keeps this residue.
                point[index] += power(terms.width(reading.0)) * rng.random_range(-2..3);
                values.meet(Affine::variable(index) - point[index].clone() + 1000);
            }
            for (index, own) in point.iter().enumerate() {
                let offset = Affine::variable(index) - own.clone();
                for side in [offset.clone(), -offset] {
                    [0, 3, 200]
                        .get(rng.random_range(0..4))
                        .into_iter()
                        .for_each(|&it| values.meet(side.clone() + it));
                }
            }
            let classes = KnownClasses::default();
            let values = Case::new(terms, &classes, values, &given).within_ranges();
            let images = Case::new(terms, &classes, values, &given).split(&mut 0, |case| {
                let own = (0..symbols.len()).map(Affine::variable);
                let all = Vec::from_iter(own.chain([case.number(term, is_signed)]));
                case.values.image(&all, &mut 0)
            });
            point.push(integer((term, is_signed), value));
            assert!(images.iter().any(|it| has(&it.1, &point)), "seed {seed}: {}", terms.show(term));
            point[symbols.len()] += 1;
            exact += usize::from(!images.iter().any(|it| has(&it.1, &point)));
        }
        assert!(exact > 750, "just {exact} terms have an exact value");
    }
}

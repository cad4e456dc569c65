//! A term over one symbol, as a piecewise linear function of that symbol.
//!
//! Machine arithmetic is that of the integers between the points at which something wraps or a comparison flips. A
//! [`Scan`] starts at one value of the symbol, and finds how far each term that it is shown stays linear.

use frontend::cfg::{BinaryOp, Width, signed};
use games::martingale::Ranges;

use crate::solver::sole_remainder;
use crate::term::{Substitution, Term, TermId, Terms};
use crate::tuning::FEW_LEVELS;

/// A wider term is not looked into.
const WIDEST: Width = 64;
/// A remainder by a greater number is taken piece by piece, and not as a period.
const LONGEST_PERIOD: i128 = 1 << 28;

/// The value of a term, read without a sign, in the steps that a scan has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// `first + slope * step`.
    Linear { first: i128, slope: i128 },
    /// It repeats with the scan's period.
    Periodic,
}

pub(super) struct Scan<'t> {
    terms: &'t Terms,
    /// The value of any symbol in the first step, as an integer.
    first: i128,
    /// What each step adds to it.
    stride: i128,
    /// For how many steps all forms so far hold.
    pub(super) length: i128,
    /// With none, no form is periodic.
    pub(super) period: Option<i128>,
}

fn constant(first: i128) -> Form {
    Form::Linear { first, slope: 0 }
}

impl Form {
    pub(super) fn as_constant(self) -> Option<i128> {
        if let Self::Linear { first, slope: 0 } = self { Some(first) } else { None }
    }

    /// `self + factor * other`, as integers.
    fn plus(self, factor: i128, other: Self) -> Option<Self> {
        let (Self::Linear { first: a, slope: s }, Self::Linear { first: b, slope: t }) = (self, other) else {
            return periodic(&[self, other]);
        };
        let sum = |x: i128, y: i128| x.checked_add(y.checked_mul(factor)?);
        Some(Self::Linear { first: sum(a, b)?, slope: sum(s, t)? })
    }
}

/// The form of any function of operands that are periodic or constant.
fn periodic(operands: &[Form]) -> Option<Form> {
    operands.iter().all(|&it| it == Form::Periodic || it.as_constant().is_some()).then_some(Form::Periodic)
}

pub(super) fn gcd(a: i128, b: i128) -> i128 {
    dashu::base::Gcd::gcd(a.unsigned_abs(), b.unsigned_abs()) as i128
}

/// The values that a term takes as its symbol goes from 0 to `greatest`, each with how often it takes them.
pub(super) fn values_of_choice(
    terms: &mut Terms,
    (mut value, greatest): (TermId, u128),
    is_signed: bool,
) -> Option<Ranges> {
    let count = i128::from(u64::try_from(greatest).ok()?) + 1;
    let mut ranges = vec![(0..count, 1)];
    if let [symbol] = terms.symbols(&[value])[..]
        && let Some((remainder, divisor)) =
            sole_remainder(terms, symbol, &[value]).filter(|it| it.1 <= greatest)
    {
        let (itself, divisor) = (terms.resize(symbol, terms.width(remainder)), divisor as i128);
        value = terms.substitute(value, &mut Substitution::from_iter([(remainder, itself)]));
        ranges = vec![(0..count % divisor, count / divisor + 1), (count % divisor..divisor, count / divisor)];
    }
    let mut found = vec![];
    for (mut left, often) in ranges {
        while !left.is_empty() {
            let mut scan = Scan::new(terms, left.start, 1, left.end - left.start, None);
            let Form::Linear { first, slope } = scan.value(value, is_signed)? else { return None };
            found.push(match slope {
                _ if found.len() as i128 > FEW_LEVELS => return None,
                0 => (first..first + 1, (scan.length * often) as u128),
                1 => (first..first + scan.length, often as u128),
                -1 => (first + 1 - scan.length..first + 1, often as u128),
                _ => return None,
            });
            left.start += scan.length;
        }
    }
    Some(found)
}

impl<'t> Scan<'t> {
    pub(super) fn new(
        terms: &'t Terms,
        first: i128,
        stride: i128,
        length: i128,
        period: Option<i128>,
    ) -> Self {
        Self { terms, first, stride, length, period }
    }

    /// None if the term is not linear or periodic on any range. It must have just one symbol.
    pub(super) fn form(&mut self, term: TermId) -> Option<Form> {
        let width = Some(self.terms.width(term)).filter(|&width| width <= WIDEST)?;
        let all = (1 << width) - 1;
        match *self.terms.get(term) {
            Term::Const(bits) => Some(constant(bits as i128)),
            Term::Opaque(_) => None,
            Term::Symbol(_) => {
                Some(self.wrapped(Form::Linear { first: self.first, slope: self.stride }, width))
            }
            Term::Extract(whole, from) => self.slice(whole, from, width),
            Term::Not(inner) => constant(all).plus(-1, self.form(inner)?),
            Term::Repeat(bit) => {
                let bit = self.form(bit)?;
                constant(0).plus(all, self.quotient(bit, 1))
            }
            Term::Concat(ref parts) => parts.iter().rev().try_fold(constant(0), |high, &part| {
                self.form(part)?.plus(1 << self.terms.width(part), high)
            }),
            Term::Sum(offset, ref summands) => {
                let sum = summands.iter().try_fold(constant(offset as i128), |sum, &(summand, factor)| {
                    sum.plus(signed(factor, width), self.form(summand)?)
                })?;
                Some(self.wrapped(sum, width))
            }
            Term::Ite(condition, then, otherwise) => {
                let condition = self.form(condition)?;
                match self.quotient(condition, 1).as_constant() {
                    Some(holds) => self.form(if holds == 1 { then } else { otherwise }),
                    None => periodic(&[self.form(then)?, self.form(otherwise)?]),
                }
            }
            Term::Binary(op, a, b) => {
                let (x, y) = (self.form(a)?, self.form(b)?);
                self.binary(op, x, y, self.terms.width(a))
            }
        }
    }

    /// The form of a term that is read with a sign or without.
    pub(super) fn value(&mut self, term: TermId, is_signed: bool) -> Option<Form> {
        let form = self.form(term)?;
        if is_signed { self.with_sign(form, self.terms.width(term)) } else { Some(form) }
    }

    fn with_sign(&mut self, form: Form, width: Width) -> Option<Form> {
        form.plus(-1 << width, self.quotient(form, 1 << (width - 1)))
    }

    fn binary(&mut self, op: BinaryOp, x: Form, y: Form, width: Width) -> Option<Form> {
        use BinaryOp::{Eq, SDiv, SLt, SRem, UDiv, ULt, URem};
        if let (Some(x), Some(y)) = (x.as_constant(), y.as_constant()) {
            return Some(constant(op.apply(x as u128, y as u128, width) as i128));
        } else if x == Form::Periodic || y == Form::Periodic {
            return periodic(&[x, y]);
        }
        let is_signed = matches!(op, SLt | SDiv | SRem);
        let (x, y) = if is_signed { (self.with_sign(x, width)?, self.with_sign(y, width)?) } else { (x, y) };
        match (op, y.as_constant()) {
            (Eq | ULt | SLt, _) => {
                let sign = self.sign(x.plus(-1, y)?);
                Some(constant((sign == if op == Eq { 0 } else { -1 }).into()))
            }
            (UDiv | SDiv | URem | SRem, Some(divisor @ 1..)) => {
                // C divides towards zero.
                let sign = self.sign(x);
                let size = constant(0).plus(sign, x)?;
                let result = match op {
                    UDiv | SDiv => self.quotient(size, divisor),
                    _ => self.remainder(size, divisor),
                };
                Some(self.wrapped(constant(0).plus(sign, result)?, width))
            }
            _ if width == 1 => {
                let (x, y) = (self.quotient(x, 1), self.quotient(y, 1));
                self.binary(op, x, y, width)
            }
            _ => None,
        }
    }

    /// A test for overflow looks at the top bit of a bitwise operation, which is linear on no range.
    fn slice(&mut self, whole: TermId, from: Width, width: Width) -> Option<Form> {
        match *self.terms.get(whole) {
            Term::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), a, b) => {
                let (x, y) = (self.slice(a, from, width)?, self.slice(b, from, width)?);
                self.binary(op, x, y, width)
            }
            _ => {
                let mut form = self.form(whole)?;
                if from + width < self.terms.width(whole) {
                    form = self.remainder(form, 1 << (from + width));
                }
                Some(if from == 0 { form } else { self.quotient(form, 1 << from) })
            }
        }
    }

    /// For how many steps a linear form stays between two multiples of `divisor`.
    fn steps_within(first: i128, slope: i128, divisor: i128) -> i128 {
        let rest = first.rem_euclid(divisor);
        (if slope > 0 { divisor - 1 - rest } else { rest })
            .checked_div(slope.abs())
            .map_or(i128::MAX, |it| it + 1)
    }

    /// Rounded down.
    fn quotient(&mut self, form: Form, divisor: i128) -> Form {
        let Form::Linear { first, slope } = form else { return form };
        self.length = self.length.min(Self::steps_within(first, slope, divisor));
        constant(first.div_euclid(divisor))
    }

    fn wrapped(&mut self, form: Form, width: Width) -> Form {
        let Form::Linear { first, slope } = form else { return form };
        self.quotient(form, 1 << width);
        Form::Linear { first: first.rem_euclid(1 << width), slope }
    }

    fn remainder(&mut self, form: Form, divisor: i128) -> Form {
        let Form::Linear { first, slope } = form else { return form };
        let longer = self.period.filter(|_| slope != 0 && divisor <= LONGEST_PERIOD && divisor < self.length);
        let longer = longer.map(|period| period / gcd(period, divisor) * divisor);
        if let Some(period) = longer.filter(|&period| period <= LONGEST_PERIOD) {
            self.period = Some(period);
            return Form::Periodic;
        }
        self.quotient(form, divisor);
        Form::Linear { first: first.rem_euclid(divisor), slope }
    }

    /// -1, 0 or 1, of a linear form.
    pub(super) fn sign(&mut self, form: Form) -> i128 {
        let Form::Linear { first, slope } = form else {
            unreachable!("a periodic operand is dealt with before")
        };
        if slope != 0 && first.signum() != slope.signum() {
            self.length = self.length.min((first.abs() - 1).max(0) / slope.abs() + 1);
        }
        first.signum()
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::term::Symbol;

    const WIDTH: Width = 8;

    fn random(terms: &mut Terms, rng: &mut SmallRng, depth: u32) -> TermId {
        use BinaryOp::*;
        if depth == 0 {
            let symbol = terms.symbol(Symbol::Old(0), WIDTH);
            return terms.linear(
                rng.random(),
                &[(symbol, *[0, 1, 1, 3, u128::MAX].choose(rng).unwrap())],
                WIDTH,
            );
        }
        let [a, b] = [depth - 1, 0].map(|depth| random(terms, rng, depth));
        let small = terms.constant(rng.random_range(1..9), WIDTH);
        let result = match rng.random_range(0..6) {
            0 => terms.binary(*[Eq, ULt, SLt, Add, Sub, Xor, And].choose(rng).unwrap(), a, b),
            1 | 2 => {
                terms.binary(*[UDiv, SDiv, URem, SRem, And, LShr, AShr, Shl].choose(rng).unwrap(), a, small)
            }
            3 => terms.extract(a, rng.random_range(0..4), rng.random_range(1..5)),
            4 => terms.not(a),
            _ => {
                let condition = terms.binary(SLt, a, small);
                terms.ite(condition, b, a)
            }
        };
        if rng.random() { terms.resize(result, WIDTH) } else { terms.sign_extend(result, WIDTH) }
    }

    #[test]
    fn forms_agree_with_the_terms_throughout_their_pieces() {
        let mut compared = 0;
        for seed in 0..4000 {
            let (mut terms, rng) = (Terms::default(), &mut SmallRng::seed_from_u64(seed));
            let (term, first, stride) =
                (random(&mut terms, rng, 2), rng.random_range(-128..256), rng.random_range(1..4));
            let mut scan = Scan::new(&terms, first, stride, 200, rng.random::<bool>().then_some(1));
            let Some(form) = scan.form(term) else { continue };
            let (length, period) = (scan.length, scan.period);
            let mut at = |step: i128| {
                let value = terms.constant((first + stride * step) as u128, WIDTH);
                let symbol = terms.symbol(Symbol::Old(0), WIDTH);
                let term = terms.substitute(term, &mut Substitution::from_iter([(symbol, value)]));
                terms.as_constant(term).unwrap() as i128
            };
            for step in 0..length {
                let expected = match form {
                    Form::Linear { first, slope } => first + slope * step,
                    Form::Periodic => at(step % period.unwrap()),
                };
                assert_eq!(at(step), expected, "seed {seed}, step {step}");
                compared += 1;
            }
        }
        assert!(compared > 30_000, "{compared}");
    }
}

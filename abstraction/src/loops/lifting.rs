//! Terms as polynomials over the integers.
//!
//! Machine arithmetic is that of the integers between the points at which something wraps or a comparison flips. A
//! [`Lifter`] asks on which side of each such point the symbols lie. Where both are possible it takes one, and
//! [`cases`] runs it again for the other.

use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, Width, signed};
use games::martingale::{Case, MOST_DEGREE, Move, Polynomial, Polytope, Span, Work};

use crate::term::{Term, TermId, Terms};
use crate::tuning::MOST_CASES;

/// One of the cases of a node, as far as it has been worked out. Old symbol `i` is variable `i`.
pub(super) struct Lifter<'l> {
    spans: &'l [Span],
    values: Polytope,
    guards: Vec<Polynomial>,
    wraps: bool,
    /// The side that is taken at each fork, and how many of those have been passed.
    sides: &'l mut Vec<bool>,
    forks: usize,
    questions: usize,
    /// For each test for equality that was false, and whose difference could have had either sign: whether it is
    /// positive.
    pub(super) signs: Vec<bool>,
    /// Whether the last value that has wrapped was too great, rather than too small.
    pub(super) overflows: Option<bool>,
}

/// The cases into which `moves` splits the values, unless they are too many.
pub(super) fn cases(
    spans: &[Span],
    work: &mut Work,
    mut moves: impl FnMut(&mut Lifter) -> Option<Vec<Move>>,
) -> Option<Vec<Case>> {
    let (all, mut sides, mut cases) = (Polytope::of_spans(spans), vec![], vec![]);
    while cases.len() < MOST_CASES {
        let (values, guards) = (all.clone(), vec![]);
        let mut lifter = Lifter {
            spans,
            values,
            guards,
            wraps: false,
            sides: &mut sides,
            forks: 0,
            questions: 0,
            signs: vec![],
            overflows: None,
        };
        let moves = moves(&mut lifter)?;
        work.spend((1 + lifter.questions) * (40 << spans.len()))?;
        cases.push(Case { guards: lifter.guards, wraps: lifter.wraps, moves });
        let Some(last) = sides.iter().rposition(|&side| side) else { return Some(cases) };
        sides.splice(last.., [false]);
    }
    None
}

fn power_of_two(exponent: Width) -> RBig {
    RBig::from(2).pow(exponent as isize)
}

/// The values of a word.
pub(super) fn span(width: Width, is_signed: bool) -> Span {
    let least = if is_signed { -power_of_two(width - 1) } else { RBig::ZERO };
    let most = &least + power_of_two(width) - RBig::ONE;
    [least, most]
}

fn number(value: impl Into<RBig>) -> Polynomial {
    Polynomial::constant(value)
}

impl Lifter<'_> {
    /// Takes either side, for a question that has no answer in polynomials.
    pub(super) fn fork(&mut self) -> bool {
        self.sides.extend((self.forks == self.sides.len()).then_some(true));
        self.forks += 1;
        self.sides[self.forks - 1]
    }

    /// Whether `value` is at least `bound`. Both must be integers.
    pub(super) fn is_at_least(&mut self, value: &Polynomial, bound: &RBig) -> bool {
        let above = value.clone() - number(bound.clone());
        let guards = [number(-1) - above.clone(), above];
        if value.degree() == 0 {
            return value.at(&[]) >= *bound;
        } else if let Some(known) = guards.iter().position(|guard| self.guards.contains(guard)) {
            return known == 1;
        }
        self.questions += 1;
        let parts = guards.each_ref().map(|guard| self.values.meeting(guard));
        if let Some(empty) = parts.iter().position(Polytope::is_empty) {
            return empty == 0;
        }
        let side = self.fork();
        self.values = parts[usize::from(side)].clone();
        self.guards.push(guards[usize::from(side)].clone());
        side
    }

    fn is_within(&mut self, value: &Polynomial, [least, most]: &Span) -> bool {
        self.is_at_least(value, least) && !self.is_at_least(value, &(most + RBig::ONE))
    }

    /// The value of a term that is read with a sign or without.
    pub(super) fn value(&mut self, terms: &mut Terms, term: TermId, is_signed: bool) -> Option<Polynomial> {
        let (width, span) = (terms.width(term), span(terms.width(term), is_signed));
        let mut value = match terms.as_constant(term) {
            Some(bits) if !is_signed => number(bits),
            _ => self.residue(terms, term)?,
        };
        // A constant with its top bit set may have been meant without a sign.
        if value.at(&vec![RBig::ZERO; self.spans.len()]) < -power_of_two(width) / RBig::from(8) && !is_signed
        {
            value = value + number(power_of_two(width));
        }
        if self.is_within(&value, &span) {
            return Some(value);
        }
        self.wraps = true;
        let overflows = self.is_at_least(&value, &span[0]);
        self.overflows = Some(overflows);
        let turn = if overflows { -power_of_two(width) } else { power_of_two(width) };
        Some(value + number(turn)).filter(|value| value.degree() <= 1 && self.is_within(value, &span))
    }

    /// A polynomial that equals the term modulo 2 to its width.
    fn residue(&mut self, terms: &mut Terms, term: TermId) -> Option<Polynomial> {
        let width = terms.width(term);
        Some(match terms.get(term).clone() {
            _ if width == 1 => number(u8::from(self.holds(terms, term))),
            Term::Const(bits) => number(signed(bits, width)),
            Term::Symbol(_) => Polynomial::variable(terms.old_index(term)?),
            Term::Not(inner) => number(-1) - self.residue(terms, inner)?,
            Term::Repeat(bit) => -self.residue(terms, bit)?,
            Term::Extract(whole, 0) => self.residue(terms, whole)?,
            Term::Extract(whole, from) => -number(u8::from(self.high_bits(terms, whole, from)?)),
            Term::Sum(constant, summands) => {
                summands.iter().try_fold(number(signed(constant, width)), |sum, &(it, factor)| {
                    Some(sum + self.residue(terms, it)?.times(&signed(factor, width).into()))
                })?
            }
            Term::Concat(parts) => {
                let (&top, lower) = parts.split_last()?;
                let (low, top_width) = (terms.concat(lower), terms.width(top));
                let sign = terms.top_bit(low);
                if top == terms.repeat(sign, top_width) {
                    return self.value(terms, low, true);
                }
                self.value(terms, low, false)?
                    + self.residue(terms, top)?.times(&power_of_two(width - top_width))
            }
            Term::Ite(condition, then, otherwise) => {
                let taken = if self.holds(terms, condition) { then } else { otherwise };
                self.residue(terms, taken)?
            }
            Term::Binary(BinaryOp::Mul, a, b) => {
                let product = &self.residue(terms, a)? * &self.residue(terms, b)?;
                // Bounds on its monomials do not show that the square of a sum is not negative.
                self.guards.extend((a == b && product.degree() == 2).then(|| product.clone()));
                Some(product).filter(|it| it.degree() <= MOST_DEGREE)?
            }
            Term::Binary(..) | Term::Opaque(_) => return None,
        })
    }

    /// The bits of `whole` from that one up, if they are all equal.
    fn high_bits(&mut self, terms: &mut Terms, whole: TermId, from: Width) -> Option<bool> {
        let value = self.value(terms, whole, true)?;
        self.is_within(&value, &span(from + 1, true)).then(|| !self.is_at_least(&value, &RBig::ZERO))
    }

    /// The value of a term of one bit.
    pub(super) fn holds(&mut self, terms: &mut Terms, term: TermId) -> bool {
        let (whole, from) = terms.as_slice(term);
        let known = match *terms.get(whole) {
            Term::Const(bits) => Some(bits == 1),
            Term::Symbol(_) if whole == term => {
                terms.old_index(term).map(|it| self.is_at_least(&Polynomial::variable(it), &RBig::ONE))
            }
            Term::Not(inner) => Some(!self.bit(terms, inner, from)),
            Term::Binary(BinaryOp::And, a, b) => Some(self.bit(terms, a, from) && self.bit(terms, b, from)),
            Term::Binary(BinaryOp::Or, a, b) => Some(self.bit(terms, a, from) || self.bit(terms, b, from)),
            Term::Binary(BinaryOp::Xor, a, b) => Some(self.bit(terms, a, from) != self.bit(terms, b, from)),
            Term::Ite(condition, then, otherwise) => {
                let taken = if self.holds(terms, condition) { then } else { otherwise };
                Some(self.bit(terms, taken, from))
            }
            Term::Binary(op @ (BinaryOp::ULt | BinaryOp::SLt), a, b) => {
                let [a, b] = [a, b].map(|it| self.value(terms, it, op == BinaryOp::SLt));
                a.zip(b).map(|(a, b)| self.is_at_least(&(b - a), &RBig::ONE))
            }
            Term::Binary(BinaryOp::Eq, a, b) => self.are_equal(terms, a, b),
            _ if from > 0 => self.high_bits(terms, whole, from),
            _ => None,
        };
        known.unwrap_or_else(|| self.fork())
    }

    fn bit(&mut self, terms: &mut Terms, whole: TermId, index: Width) -> bool {
        let bit = terms.extract(whole, index, 1);
        self.holds(terms, bit)
    }

    fn are_equal(&mut self, terms: &mut Terms, a: TermId, b: TermId) -> Option<bool> {
        let (mut difference, turn) =
            (self.residue(terms, a)? - self.residue(terms, b)?, power_of_two(terms.width(a)));
        if difference.span(self.spans)[0] > RBig::ZERO {
            difference = difference - number(turn.clone());
        }
        let usual = [RBig::ONE - &turn, &turn - RBig::ONE];
        if !self.is_within(&difference, &usual) {
            self.wraps = true;
            difference = if self.is_at_least(&difference, &usual[0]) {
                difference - number(turn)
            } else {
                difference + number(turn)
            };
            self.is_within(&difference, &usual).then_some(())?;
        }
        let ([least, most], is_equal) =
            (difference.span(self.spans), self.is_within(&difference, &Span::default()));
        if !is_equal && least < RBig::ZERO && most > RBig::ZERO {
            let is_positive = self.is_at_least(&difference, &RBig::ZERO);
            self.signs.push(is_positive);
        }
        Some(is_equal)
    }
}

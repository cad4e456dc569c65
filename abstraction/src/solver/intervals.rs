//! ALL-SAT without a solver, for terms that all compare one quantity with constants.
//!
//! A counter's predicates are of this kind, and there are often hundreds of them: `n - 1 > 0`, `n - 2 > 0`
//! and so on, or `head - tail == 5`. Each is a set of intervals of the quantity, which is called their *base*.

use std::rc::Rc;

use frontend::cfg::{BinaryOp, Width, mask};
use rustc_hash::FxHashMap;

use super::Constraint;
use crate::term::{Term, TermId, Terms};

/// The base plus a constant, or the constant less the base.
#[derive(Clone, Copy)]
struct Affine {
    base: TermId,
    negated: bool,
    constant: u128,
    width: Width,
}

impl Affine {
    fn of(terms: &mut Terms, term: TermId) -> Option<Self> {
        let width = terms.width(term);
        let (rest, constant) = terms.split_constant(term);
        let negated = matches!(terms.get(rest), Term::Sum(_, summands) if summands[0].1 > mask(width) >> 1);
        let base = if negated { terms.linear(0, &[(rest, u128::MAX)], width) } else { rest };
        (width <= 64 && is_free(terms, base)).then_some(Self { base, negated, constant, width })
    }

    fn at(self, point: u128) -> u128 {
        self.constant.wrapping_add(if self.negated { point.wrapping_neg() } else { point }) & mask(self.width)
    }

    /// The value of the base at which it is `value`.
    fn inverse(self, value: u128) -> u128 {
        let difference = value.wrapping_sub(self.constant);
        (if self.negated { difference.wrapping_neg() } else { difference }) & mask(self.width)
    }
}

/// Whether `term` takes every value from 0 to its greatest, so that no solver need confirm a model.
fn is_free(terms: &Terms, term: TermId) -> bool {
    let is_slice = |term| matches!(terms.get(terms.as_slice(term).0), Term::Symbol(_));
    match terms.get(term) {
        Term::Concat(parts) => {
            matches!(parts[..], [low, top] if is_slice(low) && terms.as_constant(top) == Some(0))
        }
        Term::Sum(_, summands) => {
            summands.iter().all(|&(summand, _)| matches!(terms.get(summand), Term::Symbol(_)))
                && summands.iter().any(|&(_, factor)| factor & 1 == 1)
        }
        _ => is_slice(term),
    }
}

/// A term as a function of its base.
#[derive(Clone)]
enum Form {
    Affine(Affine),
    /// A predicate that is false below the least of these points, and flips at each.
    Flips(TermId, Rc<[u128]>),
}

impl Form {
    /// The predicate `holds`, which is constant from 0 and from each of `points` up to the next.
    fn flips(base: TermId, mut points: Vec<u128>, holds: impl Fn(u128) -> bool) -> Self {
        points.push(0);
        points.sort_unstable();
        let mut last = false;
        points.retain(|&point| std::mem::replace(&mut last, holds(point)) != last);
        Self::Flips(base, points.into())
    }

    fn base(&self) -> TermId {
        match *self {
            Self::Affine(Affine { base, .. }) | Self::Flips(base, _) => base,
        }
    }

    fn at(&self, point: u128) -> u128 {
        match self {
            Self::Affine(affine) => affine.at(point),
            Self::Flips(_, flips) => flips.partition_point(|&flip| flip <= point) as u128 & 1,
        }
    }

    /// Cuts the intervals, which exclude their ends, so that a predicate is constant in each.
    fn cut(&self, intervals: &mut Vec<(u128, u128)>) {
        let Self::Flips(_, flips) = self else { return };
        for &flip in flips.iter() {
            let index = intervals.partition_point(|&(_, end)| end <= flip);
            if let Some(&(start, end)) = intervals.get(index).filter(|&&(start, _)| start < flip) {
                intervals.splice(index..=index, [(start, flip), (flip, end)]);
            }
        }
    }

    /// Keeps the part of the intervals in which it has that value.
    fn restrict(&self, intervals: &mut Vec<(u128, u128)>, value: u128) {
        if let Self::Affine(affine) = self {
            let point = affine.inverse(value);
            intervals.retain(|&(start, end)| (start..end).contains(&point));
            intervals.fill((point, point + 1));
        } else {
            self.cut(intervals);
            intervals.retain(|&(start, _)| self.at(start) == value);
        }
    }
}

/// The forms of the terms met so far.
#[derive(Default)]
pub(crate) struct Intervals {
    forms: FxHashMap<TermId, Option<Form>>,
}

impl Intervals {
    /// The quantity that `term` compares with constants, if it is such a term.
    pub(crate) fn base(&mut self, terms: &mut Terms, term: TermId) -> Option<TermId> {
        self.form(terms, term).map(|form| form.base())
    }

    /// None if the terms do not share a base, and else what [`super::Solver::all_models`] gives.
    pub(crate) fn all_models(
        &mut self,
        terms: &mut Terms,
        constraints: &[Constraint],
        wanted: &[TermId],
        most: usize,
    ) -> Option<Option<Vec<Vec<u128>>>> {
        let base = self.base(terms, *wanted.first()?)?;
        let mut intervals = vec![(0, terms.facts(base).greatest + 1)];
        let mut form = |term| self.form(terms, term).filter(|form| form.base() == base);
        let wanted: Vec<Form> = wanted.iter().map(|&term| form(term)).collect::<Option<_>>()?;
        for &(term, value) in constraints {
            form(term)?.restrict(&mut intervals, value);
        }
        wanted.iter().for_each(|form| form.cut(&mut intervals));
        let tells_all = wanted.iter().any(|form| matches!(form, Form::Affine(_)));
        if !tells_all {
            intervals.iter_mut().for_each(|(start, end)| *end = *start + 1);
        } else if intervals.iter().map(|(start, end)| end - start).sum::<u128>() > most as u128 {
            return Some(None);
        }
        let points = intervals.into_iter().flat_map(|(start, end)| start..end);
        let mut models: Vec<Vec<u128>> =
            points.map(|point| wanted.iter().map(|form| form.at(point)).collect()).collect();
        models.sort_unstable();
        models.dedup();
        Some((models.len() <= most).then_some(models))
    }

    fn form(&mut self, terms: &mut Terms, term: TermId) -> Option<Form> {
        if let Some(form) = self.forms.get(&term) {
            return form.clone();
        }
        let form = if terms.width(term) == 1 {
            self.predicate(terms, term)
        } else {
            Affine::of(terms, term).map(Form::Affine)
        };
        self.forms.insert(term, form.clone());
        form
    }

    fn predicate(&mut self, terms: &mut Terms, term: TermId) -> Option<Form> {
        if let (positive, true) = terms.strip_not(term) {
            let yes = terms.truth(true);
            return self.combination(terms, BinaryOp::Xor, positive, yes);
        }
        match *terms.get(term) {
            Term::Binary(BinaryOp::Eq, a, b) => {
                let (difference, zero) =
                    (terms.binary(BinaryOp::Sub, a, b), terms.constant(0, terms.width(a)));
                comparison(terms, BinaryOp::Eq, difference, zero)
            }
            Term::Binary(op, a, b) if op.compares() => comparison(terms, op, a, b),
            Term::Binary(op, a, b) => self.combination(terms, op, a, b),
            Term::Extract(whole, from) if from + 1 == terms.width(whole) => {
                let zero = terms.constant(0, from + 1);
                comparison(terms, BinaryOp::SLt, whole, zero)
            }
            _ => None,
        }
    }

    /// `a op b` for predicates, of which the second may be a constant.
    fn combination(&mut self, terms: &mut Terms, op: BinaryOp, a: TermId, b: TermId) -> Option<Form> {
        let a = self.form(terms, a)?;
        let b = match terms.as_constant(b) {
            Some(bit) => Form::flips(a.base(), vec![], |_| bit == 1),
            None => self.form(terms, b)?,
        };
        let (Form::Flips(base, of_a), Form::Flips(other, of_b)) = (&a, &b) else { return None };
        let holds = |point| op.apply(a.at(point), b.at(point), 1) == 1;
        (base == other).then(|| Form::flips(*base, [&of_a[..], &of_b[..]].concat(), holds))
    }
}

/// The outcome of a comparison changes just where a side wraps, or passes the other side's constant.
fn comparison(terms: &mut Terms, op: BinaryOp, a: TermId, b: TermId) -> Option<Form> {
    let width = terms.width(a);
    let mut side = |term| match terms.as_constant(term) {
        Some(constant) => Some(Err(constant)),
        None => Affine::of(terms, term).map(Ok),
    };
    let sides = [side(a)?, side(b)?];
    let first = *sides.iter().flatten().next()?;
    if sides.iter().flatten().any(|side| (side.base, side.negated) != (first.base, first.negated)) {
        return None;
    }
    let landmarks = sides.iter().filter_map(|side| side.err()).chain([0, 1 << (width - 1)]);
    let points = landmarks.flat_map(|value| sides.iter().flatten().map(move |side| side.inverse(value)));
    let points = points.flat_map(|point| [point, (point + 1) & mask(width)]).collect();
    let holds = |point| {
        let [a, b] = sides.map(|side| side.map_or_else(|constant| constant, |side| side.at(point)));
        op.apply(a, b, width) == 1
    };
    Some(Form::flips(first.base, points, holds))
}

#[cfg(test)]
mod tests {
    use games::Interrupt;
    use rand::prelude::*;

    use super::*;
    use crate::solver::Solver;
    use crate::term::Symbol;

    const WIDTH: Width = 5;

    fn random_side(terms: &mut Terms, rng: &mut SmallRng, base: TermId) -> TermId {
        let factor = *[0, 1, 1, u128::MAX].choose(rng).expect("there are factors");
        terms.linear(rng.random(), &[(base, factor)], WIDTH)
    }

    fn random_term(terms: &mut Terms, rng: &mut SmallRng, base: TermId, wide: bool) -> TermId {
        use BinaryOp::{And, Eq, Or, SLt, ULt, Xor};
        let [a, b] = [(); 2].map(|()| random_side(terms, rng, base));
        match rng.random_range(0..10) {
            0 if wide => a,
            1 => terms.extract(a, WIDTH - 1, 1),
            2 | 3 => {
                let [a, b] = [(); 2].map(|()| random_term(terms, rng, base, false));
                let a = terms.not(a);
                terms.binary([And, Or, Xor][rng.random_range(0..3)], a, b)
            }
            _ => terms.binary([Eq, ULt, SLt][rng.random_range(0..3)], a, b),
        }
    }

    #[test]
    fn intervals_agree_with_the_solver() {
        let mut compared = 0;
        for seed in 0..6000 {
            let (mut terms, mut rng) = (Terms::default(), SmallRng::seed_from_u64(seed));
            let [x, y] = [0, 1].map(|index| terms.symbol(Symbol::Old(index), WIDTH));
            let narrow = terms.symbol(Symbol::Old(2), 3);
            let bases = [x, terms.binary(BinaryOp::Sub, x, y), terms.resize(narrow, WIDTH)];
            let mut term = |rng: &mut SmallRng| random_term(&mut terms, rng, bases[seed as usize % 3], true);
            let wanted = [term(&mut rng), term(&mut rng)];
            let known = [(term(&mut rng), rng.random_range(0..2))];
            if let Some(models) = Intervals::default().all_models(&mut terms, &known, &wanted, 20) {
                let solved =
                    Solver::new(u64::MAX).all_models(&terms, &known, &wanted, 20, &Interrupt::default());
                assert_eq!(models, solved, "seed {seed}");
                compared += 1;
            }
        }
        assert!(compared > 500, "{compared}");
    }
}

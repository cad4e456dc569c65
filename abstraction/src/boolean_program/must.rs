//! Must-successors: can the adversary reach an outcome from *every* concrete state of the source?
//!
//! A Skolem term gives each fresh symbol as a term over the old ones, such as `x := y + 1`. The search alternates
//! between a state that no Skolem term so far serves and a choice that serves it, and generalises that choice
//! by inverting the terms. Constant Skolem terms alone could take 2^32 turns on one equality. The guesses need
//! not be right: the answer is yes just when the solver proves that no state is left.

use frontend::cfg::{BinaryOp, Width, mask};

use crate::solver::{Constraint, Solver, TooHard};
use crate::term::{Substitution, Term, TermId, Terms};
use crate::tuning::MOST_SKOLEM_TERMS;

const MOST_HINTS: usize = 64;

pub(super) enum Forcing {
    Always,
    /// The outcome is not proved reachable from every state. Each inner list is a conjunction of conditions on the
    /// source under which it is.
    Given(Vec<Vec<TermId>>),
}

/// A guess for a Skolem term: the bits of a fresh symbol from `from` up are about `value`, a term over old symbols.
#[derive(Clone, Copy, PartialEq)]
struct Hint {
    symbol: TermId,
    from: Width,
    value: TermId,
}

/// How a hint's value is turned into a Skolem term, from the most general way to the least.
#[derive(Clone, Copy)]
enum Variant {
    Plus(u128),
    Inverted,
    /// The hint plus a constant, which makes it equal to the solver's own choice in the state at hand.
    Shifted,
}

const VARIANTS: [Variant; 5] =
    [Variant::Plus(0), Variant::Plus(1), Variant::Plus(u128::MAX), Variant::Inverted, Variant::Shifted];

pub(super) struct Search<'s> {
    terms: &'s mut Terms,
    solver: &'s mut Solver,
    known: &'s [Constraint],
    wanted: &'s [TermId],
    old: Vec<TermId>,
    fresh: Vec<TermId>,
}

impl<'s> Search<'s> {
    pub(super) fn new(
        terms: &'s mut Terms,
        solver: &'s mut Solver,
        known: &'s [Constraint],
        wanted: &'s [TermId],
    ) -> Self {
        let (fresh, old) =
            terms.symbols(wanted).into_iter().partition(|&symbol| terms.facts(symbol).has_fresh);
        Self { terms, solver, known, wanted, old, fresh }
    }

    /// Whether the adversary can give the wanted terms these values.
    pub(super) fn force(&mut self, values: &[u128]) -> Result<Forcing, TooHard> {
        let goal: Vec<Constraint> = self.wanted.iter().copied().zip(values.iter().copied()).collect();
        let mut unserved = self.known.to_vec();
        let mut enabling = vec![];
        let mut state = self.solver.model(self.terms, &[self.known, &goal].concat(), &self.old)?;
        while let Some(old_values) = state {
            let at_state: Vec<Constraint> = self.old.iter().copied().zip(old_values).collect();
            let choice = self.solver.model(self.terms, &[&goal[..], &at_state].concat(), &self.fresh)?;
            let Some(choice) = choice.filter(|_| enabling.len() < MOST_SKOLEM_TERMS) else { break };
            let skolem = self.generalise(&goal, &at_state, &choice);
            let conditions = self.conditions(&goal, skolem);
            let all = conditions.iter().fold(self.terms.truth(true), |all, &one| self.terms.and(all, one));
            unserved.push((all, 0));
            enabling.push(conditions);
            state = self.solver.model(self.terms, &unserved, &self.old)?;
            if state.is_none() {
                return Ok(Forcing::Always);
            }
        }
        Ok(Forcing::Given(enabling))
    }

    /// The conditions under which `substitution` meets `goal`, without those that always hold.
    fn conditions(&mut self, goal: &[Constraint], mut substitution: Substitution) -> Vec<TermId> {
        let terms = &mut *self.terms;
        let condition = |&(term, value): &Constraint| {
            let (actual, value) =
                (terms.substitute(term, &mut substitution), terms.constant(value, terms.width(term)));
            Some(terms.equal(actual, value)).filter(|&holds| terms.as_constant(holds) != Some(1))
        };
        goal.iter().filter_map(condition).collect()
    }

    fn constants(&mut self, values: impl Iterator<Item = Constraint>) -> Substitution {
        values.map(|(symbol, value)| (symbol, self.terms.constant(value, self.terms.width(symbol)))).collect()
    }

    /// A Skolem term that meets `goal` in `state`, as `choice` does, and with luck in many other states.
    fn generalise(&mut self, goal: &[Constraint], state: &[Constraint], choice: &[u128]) -> Substitution {
        let at_state = self.constants(state.iter().copied());
        let chosen = self.constants(self.fresh.clone().into_iter().zip(choice.iter().copied()));
        let hints = Inversion { terms: self.terms, chosen: chosen.clone(), hints: vec![] }.of(self.wanted);
        let mut skolem = chosen.clone();
        let mut taken: Vec<(TermId, u128)> = vec![];
        for (variant, &hint) in
            VARIANTS.iter().flat_map(|&variant| hints.iter().map(move |hint| (variant, hint)))
        {
            let bits = mask(self.terms.width(hint.value)) << hint.from;
            if taken.iter().any(|&(symbol, other)| symbol == hint.symbol && other & bits != 0) {
                continue;
            }
            let value = self.vary(hint, variant, chosen[&hint.symbol], &at_state);
            let mut candidate = skolem.clone();
            candidate.insert(hint.symbol, splice(self.terms, skolem[&hint.symbol], hint.from, value));
            let mut values = at_state.clone();
            for (&symbol, &term) in &candidate {
                values.insert(symbol, self.terms.substitute(term, &mut at_state.clone()));
            }
            if self.conditions(goal, values).is_empty() {
                skolem = candidate;
                taken.push((hint.symbol, bits));
            }
        }
        skolem
    }

    fn vary(&mut self, hint: Hint, variant: Variant, chosen: TermId, at_state: &Substitution) -> TermId {
        let terms = &mut *self.terms;
        match variant {
            Variant::Plus(step) => terms.add_constant(hint.value, step),
            Variant::Inverted => terms.not(hint.value),
            Variant::Shifted => {
                let chosen = terms.extract(chosen, hint.from, terms.width(hint.value));
                let here = terms.substitute(hint.value, &mut at_state.clone());
                terms.linear(0, &[(hint.value, 1), (chosen, 1), (here, u128::MAX)], terms.width(chosen))
            }
        }
    }
}

/// `whole` with `part` in place of its bits from `from` up.
fn splice(terms: &mut Terms, whole: TermId, from: Width, part: TermId) -> TermId {
    let (end, width) = (from + terms.width(part), terms.width(whole));
    let low = (from > 0).then(|| terms.extract(whole, 0, from));
    let high = (end < width).then(|| terms.extract(whole, end, width - end));
    terms.concat(&low.into_iter().chain([part]).chain(high).collect::<Vec<_>>())
}

/// Solves comparisons for the fresh symbols in them, one at a time, with the others as they were chosen.
struct Inversion<'t> {
    terms: &'t mut Terms,
    chosen: Substitution,
    hints: Vec<Hint>,
}

impl Inversion<'_> {
    fn of(mut self, wanted: &[TermId]) -> Vec<Hint> {
        for term in self.terms.subterms(wanted, |term| self.terms.facts(term).has_fresh) {
            match *self.terms.get(term) {
                Term::Binary(op, a, b) if op.compares() => {
                    for (side, other) in [(a, b), (b, a)] {
                        let value = self.fixed(other);
                        self.solve(side, 0, value);
                    }
                }
                Term::Sum(..) | Term::Binary(BinaryOp::Xor, ..) if self.terms.facts(term).has_old => {
                    let value = self.terms.constant(0, self.terms.width(term));
                    self.solve(term, 0, value);
                }
                _ => {}
            }
        }
        self.hints
    }

    fn fixed(&mut self, term: TermId) -> TermId {
        self.terms.substitute(term, &mut self.chosen)
    }

    /// Adds the hints that would give the bits of `term` from `from` up that `value`.
    fn solve(&mut self, term: TermId, from: Width, value: TermId) {
        if !self.terms.facts(term).has_fresh || self.hints.len() >= MOST_HINTS {
            return;
        }
        let width = self.terms.width(value);
        match self.terms.get(term).clone() {
            Term::Symbol(_) => self.hints.push(Hint { symbol: term, from, value }),
            Term::Extract(whole, start) => self.solve(whole, start + from, value),
            Term::Not(inner) => {
                let value = self.terms.not(value);
                self.solve(inner, from, value);
            }
            Term::Concat(parts) => {
                let mut start = 0;
                for part in parts {
                    let end = start + self.terms.width(part);
                    let (low, high) = (from.max(start), (from + width).min(end));
                    if low < high {
                        let value = self.terms.extract(value, low - from, high - low);
                        self.solve(part, low - start, value);
                    }
                    start = end;
                }
            }
            Term::Binary(BinaryOp::Xor, a, b) => {
                for (side, other) in [(a, b), (b, a)] {
                    let other = self.fixed(other);
                    let other = self.terms.extract(other, from, width);
                    let value = self.terms.binary(BinaryOp::Xor, value, other);
                    self.solve(side, from, value);
                }
            }
            Term::Binary(BinaryOp::And | BinaryOp::Or, a, b) | Term::Ite(_, a, b) => {
                self.solve(a, from, value);
                self.solve(b, from, value);
            }
            Term::Binary(BinaryOp::URem | BinaryOp::SRem, dividend, _) => self.solve(dividend, from, value),
            Term::Sum(_, summands) => self.solve_sum(term, &summands, from, value),
            _ => {}
        }
    }

    fn solve_sum(&mut self, sum: TermId, summands: &[(TermId, u128)], from: Width, value: TermId) {
        let width = self.terms.width(sum);
        let current = self.fixed(sum);
        let wanted = splice(self.terms, current, from, value);
        for &(summand, factor) in summands.iter().filter(|&&(_, factor)| factor == 1 || factor == mask(width))
        {
            // With a factor of 1 or -1, which is its own inverse, the summand makes up the difference.
            let now = self.fixed(summand);
            let value =
                self.terms.linear(0, &[(now, 1), (wanted, factor), (current, factor.wrapping_neg())], width);
            self.solve(summand, 0, value);
        }
    }
}

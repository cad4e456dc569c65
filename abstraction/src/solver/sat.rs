//! Satisfiability of constraints on terms, by Tseitin encoding.
//!
//! The clauses define gates and nothing else, and each question is a set of assumptions, so one solver
//! serves many questions.
//!
//! Under the self-check, each model is tried on the terms themselves, with no circuit in between.

use frontend::cfg::mask;
use games::{Interrupt, self_check};
use rustc_hash::FxHashMap;

use super::backend::{Backend, Lit, TooHard};
use super::blast::Blaster;
use super::clauses::Clauses;
use super::varisat::Varisat;
use crate::effort::{Effort, Work};
use crate::term::{Term, TermId, Terms};

/// That a term has a value.
pub(crate) type Constraint = (TermId, u128);

/// What solvers have done, in measures that are the same on every run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) calls: u64,
    pub(crate) effort: Effort,
    /// The questions that ran out of budget.
    pub(crate) failures: u64,
    /// The gates that were built for a call which failed, and went with its solver.
    pub(crate) lost_gates: usize,
}

/// An incremental solver for terms.
pub(crate) struct Solver {
    blaster: Blaster<Clauses<Varisat>>,
    /// The most effort for one call.
    pub(crate) budget: Effort,
    used: bool,
    usage: Usage,
}

impl Solver {
    pub(crate) fn new(budget: Effort) -> Self {
        let blaster = Blaster::new(Clauses::new(Varisat::new()));
        Self { blaster, budget, used: false, usage: Usage::default() }
    }

    pub(crate) fn gates(&self) -> usize {
        self.blaster.gates.outputs.len()
    }

    /// Whether what it has done since that was last asked is more than one call may do.
    pub(crate) fn is_over_budget(&self) -> bool {
        self.usage.effort > self.budget
    }

    /// What it has done since this was last asked.
    pub(crate) fn take_usage(&mut self) -> Usage {
        std::mem::take(&mut self.usage)
    }

    /// The values of `wanted` in some solution of `constraints`, if there is one.
    pub(crate) fn model(
        &mut self,
        terms: &Terms,
        constraints: &[Constraint],
        wanted: &[TermId],
    ) -> Result<Option<Vec<u128>>, TooHard> {
        self.attempt(|solver, budget| {
            let assumptions = solver.literals(terms, constraints);
            solver.solve(terms, (constraints, &assumptions), wanted, budget)
        })
    }

    /// ALL-SAT: the values that `wanted` can take together under `constraints`, sorted. None if there are
    /// more than `most`, if the search is interrupted, or if it is too hard.
    pub(crate) fn all_models(
        &mut self,
        terms: &Terms,
        constraints: &[Constraint],
        wanted: &[TermId],
        most: usize,
        interrupt: &Interrupt,
    ) -> Option<Vec<Vec<u128>>> {
        let (models, is_complete) =
            self.some_models(terms, constraints, (wanted, wanted.len()), most, interrupt);
        is_complete.then_some(models)
    }

    /// At most `most` values of `wanted`, which differ in the first so many terms, and whether there are no others.
    pub(crate) fn some_models(
        &mut self,
        terms: &Terms,
        constraints: &[Constraint],
        (wanted, distinct): (&[TermId], usize),
        most: usize,
        interrupt: &Interrupt,
    ) -> (Vec<Vec<u128>>, bool) {
        let enumerate = |solver: &mut Self, budget| {
            // The blocking clauses hold just while this literal is assumed.
            let active = solver.blaster.gates.solver.new_variable();
            let mut assumptions = solver.literals(terms, constraints);
            assumptions.push(active);
            let mut models = vec![];
            let complete = loop {
                let Some(model) = solver.solve(terms, (constraints, &assumptions), wanted, budget)? else {
                    break true;
                };
                if models.len() == most || interrupt.is_raised() {
                    break false;
                }
                let found: Vec<Constraint> =
                    wanted[..distinct].iter().copied().zip(model.iter().copied()).collect();
                let blocking: Vec<Lit> =
                    solver.literals(terms, &found).into_iter().chain([active]).map(|bit| !bit).collect();
                solver.blaster.gates.solver.add_clause(&blocking);
                models.push(model);
            };
            solver.blaster.gates.solver.add_clause(&[!active]);
            models.sort_unstable();
            Ok((models, complete))
        };
        self.attempt(enumerate).unwrap_or_default()
    }

    /// The gates of earlier queries can make a solver fail on a query that a new solver answers at once. So a used
    /// solver gets a small budget, and if it fails, a new one gets the whole budget.
    fn attempt<T>(&mut self, ask: impl Fn(&mut Self, Effort) -> Result<T, TooHard>) -> Result<T, TooHard> {
        let quick = if self.used { ask(self, self.budget / 8) } else { Err(TooHard) };
        quick.or_else(|_| ask(self, self.budget)).inspect_err(|_| self.usage.failures += 1)
    }

    fn literals(&mut self, terms: &Terms, constraints: &[Constraint]) -> Vec<Lit> {
        let mut literals = vec![];
        for &(term, value) in constraints {
            let word = self.blaster.word(terms, term);
            literals.extend(word.iter().enumerate().map(|(index, &bit)| bit ^ (value >> index & 1 == 0)));
        }
        literals
    }

    /// The `assumptions` imply the `constraints`. After a failure the solver starts afresh, and no earlier
    /// literal means anything.
    fn solve(
        &mut self,
        terms: &Terms,
        (constraints, assumptions): (&[Constraint], &[Lit]),
        wanted: &[TermId],
        budget: Effort,
    ) -> Result<Option<Vec<u128>>, TooHard> {
        self.used = true;
        let before = self.blaster.gates.solver.effort();
        let words: Vec<_> = wanted.iter().map(|&term| self.blaster.word(terms, term)).collect();
        let solver = &mut self.blaster.gates.solver;
        let satisfiable = solver.solve(assumptions, budget);
        self.usage.calls += 1;
        self.usage.effort += Work::SatCalls(1).effort() + solver.effort() - before;
        if satisfiable.is_err() {
            self.usage.lost_gates += self.gates();
            *self = Self { usage: self.usage, ..Self::new(self.budget) };
            return Err(TooHard);
        }
        if satisfiable == Ok(false) {
            return Ok(None);
        }
        let values: Vec<u128> = words.iter().map(|word| self.blaster.gates.value(word)).collect();
        if self_check::is_enabled() {
            let claims =
                constraints.iter().copied().chain(wanted.iter().copied().zip(values.iter().copied()));
            confirm(terms, &claims.collect::<Vec<_>>(), |symbol| {
                let word = self.blaster.word(terms, symbol);
                self.blaster.gates.value(&word)
            });
        }
        Ok(Some(values))
    }
}

/// Panics unless each of `claims` holds when the symbols have the values that `model` gives.
fn confirm(terms: &Terms, claims: &[Constraint], mut model: impl FnMut(TermId) -> u128) {
    let roots: Vec<TermId> = claims.iter().map(|&(term, _)| term).collect();
    let mut subterms = terms.subterms(&roots, |_| true);
    // Sorting by id puts each term after its operands.
    subterms.sort_unstable();
    let mut values = FxHashMap::<TermId, u128>::default();
    for term in subterms {
        let bits = match *terms.get(term) {
            Term::Const(bits) => bits,
            Term::Symbol(_) | Term::Opaque(_) => model(term),
            Term::Extract(whole, from) => values[&whole] >> from,
            Term::Concat(ref parts) => {
                parts.iter().rev().fold(0, |bits, part| bits << terms.width(*part) | values[part])
            }
            Term::Repeat(bit) => values[&bit].wrapping_neg(),
            Term::Not(inner) => !values[&inner],
            Term::Sum(constant, ref summands) => summands.iter().fold(constant, |sum, (summand, factor)| {
                sum.wrapping_add(values[summand].wrapping_mul(*factor))
            }),
            Term::Binary(op, a, b) => op.apply(values[&a], values[&b], terms.width(a)),
            Term::Ite(condition, then, otherwise) => {
                values[if values[&condition] == 1 { &then } else { &otherwise }]
            }
        };
        values.insert(term, bits & mask(terms.width(term)));
    }
    if let Some(&(term, claimed)) = claims.iter().find(|(term, claimed)| values[term] != *claimed) {
        let (shown, value) = (terms.show(term), values[&term]);
        self_check::fail(format_args!(
            "in a model of the SAT solver, `{shown}` is {value}, and not {claimed}"
        ));
    }
}

#[cfg(test)]
mod tests {
    use frontend::cfg::BinaryOp;

    use super::*;
    use crate::solver::circuit::Gate;
    use crate::term::Symbol;
    use crate::term::testing::RandomTerms;

    #[test]
    fn circuits_agree_with_rust_arithmetic() {
        for seed in 0..300 {
            let mut random = RandomTerms::new(seed);
            let mut solver = Solver::new(u64::MAX);
            for _ in 0..4 {
                let width = random.any_width();
                let (term, value) = random.term(width, 3);
                let models =
                    solver.all_models(&random.terms, &random.values, &[term], 2, &Interrupt::default());
                assert_eq!(models, Some(vec![vec![value]]), "seed {seed}: {}", random.terms.show(term));
            }
        }
    }

    #[test]
    #[should_panic(expected = "is 48, and not 42")]
    fn a_tampered_model_is_an_internal_error() {
        let mut terms = Terms::default();
        let [a, b] = [0, 1].map(|index| terms.symbol(Symbol::Old(index), 8));
        let product = terms.binary(BinaryOp::Mul, a, b);
        confirm(&terms, &[(a, 6), (product, 42)], |symbol| if symbol == a { 6 } else { 8 });
    }

    #[test]
    #[should_panic(expected = "the self-check failed")]
    fn a_wrong_gate_is_an_internal_error() {
        self_check::enable();
        let mut terms = Terms::default();
        let [a, b] = [0, 1].map(|index| terms.symbol(Symbol::Old(index), 1));
        let both = terms.binary(BinaryOp::And, a, b);
        let mut solver = Solver::new(u64::MAX);
        let [x, y] = [a, b].map(|symbol| solver.blaster.word(&terms, symbol)[0]);
        solver.blaster.gates.outputs.insert(Gate::And(x, y), x);
        _ = solver.model(&terms, &[(b, 0), (both, 1)], &[]);
    }

    #[test]
    fn a_hard_question_fails_and_the_solver_goes_on() {
        let mut terms = Terms::default();
        let [a, b] = [0, 1].map(|index| terms.symbol(Symbol::Old(index), 32));
        let [wide_a, wide_b] = [a, b].map(|factor| terms.resize(factor, 64));
        let product = terms.binary(BinaryOp::Mul, wide_a, wide_b);
        let mut solver = Solver::new(1 << 14);
        assert_eq!(solver.model(&terms, &[(product, (1 << 61) - 1)], &[a]), Err(TooHard));
        assert_eq!(solver.model(&terms, &[(a, 6), (b, 7)], &[product]), Ok(Some(vec![42])));
        assert_eq!(solver.take_usage().failures, 1);
    }
}

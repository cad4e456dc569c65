//! The ways in which a path goes on from a fork. To follow one that no run takes is harmless, so SAT is asked sparingly.

use games::Interrupt;

use super::counters::sources;
use super::{Merger, Unmergeable, sat_effort};
use crate::execute::Branching;
use crate::solver::{Constraint, Source};
use crate::state::{ScalarId, SymbolicId};
use crate::term::{TermId, Terms};
use crate::tuning::{
    COSTLY_BRANCH, MERGING_SAT_BUDGET, MOST_FORKED, MOST_SUBTERMS, OPEN_BRANCH, OPEN_NEW_BRANCHES,
    QUICK_SAT_BUDGET,
};

/// One way for a path to go on from a fork.
#[derive(Default)]
pub(super) struct Answer {
    /// The value on which it forks, unless there are too many.
    pub(super) value: Option<u64>,
    /// What it adds to the path condition.
    pub(super) conjuncts: Vec<TermId>,
    /// A term that the state may hold, and the constant that it is under those.
    pub(super) settled: Option<(TermId, TermId)>,
}

/// How a branch has gone so far.
#[derive(Default)]
pub(super) struct History {
    /// How often in a row it has gone both ways.
    streak: u32,
    /// How often in that streak SAT has been costly.
    costly_calls: u32,
    /// The streak at which SAT is next asked.
    next_call: u32,
    /// The known integers when SAT was last asked.
    integers: Vec<(ScalarId, u64)>,
}

impl Merger<'_> {
    /// The answers that are possible under the path condition, each with what it adds to that.
    pub(super) fn answers(
        &mut self,
        (state, branching): (SymbolicId, Branching),
        condition: &[TermId],
        interrupt: &Interrupt,
    ) -> Result<Vec<Answer>, Unmergeable> {
        let interpreter = &mut self.machine.interpreter;
        let (term, values) = match branching {
            Branching::Coin([_, heads]) => {
                self.sources.push(Source::Coin(interpreter.numbers.exact(heads).clone()));
                (interpreter.coin_symbol(), vec![0, 1])
            }
            // A bare bit can seldom be ruled out. But nested loops over a buffer test the entry between them twice, and would
            // go round for ever if it had both values.
            Branching::On(term) if interpreter.terms.is_bit_of_symbol(term) => {
                let is_doubted =
                    self.cursor.is_followed() && !self.tested.insert(interpreter.terms.strip_not(term).0);
                (term, if is_doubted { self.possible(term, condition) } else { vec![0, 1] })
            }
            Branching::On(term) if interpreter.terms.width(term) == 1 => {
                (term, self.sides(state, term, condition))
            }
            Branching::On(term)
                if let Some((counter, cases)) = self.counters.cases(&mut interpreter.terms, term) =>
            {
                let terms = &mut interpreter.terms;
                let each = bisect(terms, counter, &Vec::from_iter(cases.iter().map(|it| it[0])));
                let answer = |(conjuncts, [value, result]): (_, [u128; 2])| Answer {
                    value: Some(result as u64),
                    conjuncts,
                    settled: Some((counter, terms.constant(value, terms.width(counter)))),
                };
                return Ok(each.into_iter().zip(cases).map(answer).collect());
            }
            Branching::On(term) => {
                let known = Vec::from_iter(condition.iter().map(|&conjunct| (conjunct, 1)));
                match self.solver.all_models(&interpreter.terms, &known, &[term], MOST_FORKED, interrupt) {
                    Some(models) if self.cursor.is_followed() => {
                        return Ok(self.settling(term, &models.concat(), known, interrupt));
                    }
                    Some(models) => (term, models.concat()),
                    None => return Ok(vec![Answer::default()]),
                }
            }
            Branching::None | Branching::Uniform(_) | Branching::Ndet(_) => return Err(Unmergeable),
        };
        let answer = |(conjuncts, value)| Answer { value: Some(value as u64), conjuncts, settled: None };
        Ok(bisect(self.terms(), term, &values).into_iter().zip(values).map(answer).collect())
    }

    /// An answer for each of the `values` of an offset. Where that leaves one value to the variable which the offset is
    /// computed from, the state gets to know it.
    fn settling(
        &mut self,
        offset: TermId,
        values: &[u128],
        known: Vec<Constraint>,
        interrupt: &Interrupt,
    ) -> Vec<Answer> {
        let terms = &mut self.machine.interpreter.terms;
        let sources = sources(terms, offset);
        let is_scaled = |&it: &TermId| {
            it == offset
                || terms.get(it).children().iter().filter(|&&it| terms.facts(it).has_symbol()).count() == 1
        };
        let source =
            sources.iter().copied().find(|it| !is_scaled(it)).or(sources.last().copied()).unwrap_or(offset);
        let each = bisect(terms, offset, values);
        let answer = |(conjuncts, &value): (_, &u128)| {
            let known = [&known[..], &[(offset, value)]].concat();
            let sole = self
                .solver
                .all_models(terms, &known, &[source], 1, interrupt)
                .and_then(|it| it.concat().pop());
            let settled = sole.map(|bits| (source, terms.constant(bits, terms.width(source))));
            Answer { value: Some(value as u64), conjuncts, settled }
        };
        each.into_iter().zip(values).map(answer).collect()
    }

    /// The values of the bit that SAT does not rule out under the path condition.
    fn possible(&mut self, bit: TermId, condition: &[TermId]) -> Vec<u128> {
        let is_possible = |&value: &u128| {
            let known = Vec::from_iter(condition.iter().map(|&conjunct| (conjunct, 1)).chain([(bit, value)]));
            !matches!(self.solver.model(&self.machine.interpreter.terms, &known, &[]), Ok(None))
        };
        [0, 1].into_iter().filter(is_possible).collect()
    }

    /// The values of the one bit on which `state` branches, but for one that SAT rules out under the path condition.
    ///
    /// Once the branch has a streak, SAT is asked just when that has doubled, or later if it is costly. So a loop is
    /// unrolled at most a few times as far as it really runs.
    fn sides(&mut self, state: SymbolicId, bit: TermId, condition: &[TermId]) -> Vec<u128> {
        let is_first = !self.histories.contains_key(&self.machine.place(state));
        let history = self.histories.entry(self.machine.place(state)).or_default();
        let is_open = history.streak < history.next_call
            || is_first && self.first_streak >= OPEN_NEW_BRANCHES && !self.first_streak.is_power_of_two();
        let size = || self.machine.interpreter.terms.subterms(&[bit], |_| true).len();
        let is_large = !is_open && history.costly_calls == 0 && size() > MOST_SUBTERMS;
        self.solver.budget = MERGING_SAT_BUDGET.min(QUICK_SAT_BUDGET << history.costly_calls);
        let values = if is_open || is_large { vec![0, 1] } else { self.possible(bit, condition) };
        let history = self.histories.entry(self.machine.place(state)).or_default();
        let usage = self.solver.take_usage();
        self.solver.budget = MERGING_SAT_BUDGET;
        self.effort += sat_effort(usage, &self.solver);
        let is_costly = is_large || usage.effort > QUICK_SAT_BUDGET / 2;
        let goes_on = values.len() == 2 || is_costly;
        if !is_open {
            let integers = Vec::from_iter(self.machine.known_integers(state));
            // A loop that counts is likely to end by that count, with no help from SAT.
            let counts = !integers.is_empty() && integers != history.integers;
            history.integers = integers;
            if is_costly {
                history.costly_calls += 1;
                history.next_call = COSTLY_BRANCH.pow(1 + u32::from(counts)) * (history.streak + 1);
            } else if history.streak >= OPEN_BRANCH {
                history.next_call = 2 * history.streak;
            }
        }
        history.streak += 1;
        if !goes_on {
            *history = History::default();
        }
        if is_first {
            self.first_streak = if goes_on { self.first_streak + 1 } else { 0 };
        }
        values
    }
}

/// For each of the sorted `values`, the comparisons of `term` that tell it from the others.
fn bisect(terms: &mut Terms, term: TermId, values: &[u128]) -> Vec<Vec<TermId>> {
    if values.len() <= 1 {
        return vec![vec![]; values.len()];
    }
    let (low, high) = values.split_at(values.len() / 2);
    let is_high = if terms.width(term) == 1 {
        term
    } else {
        let greatest = terms.constant(low[low.len() - 1], terms.width(term));
        terms.below(greatest, term)
    };
    let mut each = vec![];
    for (half, conjunct) in [(low, terms.not(is_high)), (high, is_high)] {
        each.extend(bisect(terms, term, half).into_iter().map(|rest| [vec![conjunct], rest].concat()));
    }
    each
}

//! The [`Backend`] of the explicit engine, whose vectors have an entry for each state.

use dashu::integer::UBig;
use games::Interrupt;
use games::mdp::{Accuracy, Wanted};
use rayon::prelude::*;

use super::backend::{Backend, Threshold};
use super::filter::Selection;
use super::fold::Member;
use super::formula::Checker;
use super::vector::Vector;
use crate::explicit::Space;
use crate::explicit::code::{Compiler, Evaluator, Fault};
use crate::expr::{End, Op, Range, Type};
use crate::query::{Filter, Fold, Quantity};
use crate::{Expr, Stop};

/// The states that one thread takes at a time.
const SHARE: usize = 1 << 14;

/// The most states that a filter lists.
const MOST_LISTED: usize = 10_000;

pub(super) struct Sparse<'a> {
    pub(super) space: &'a mut Space,
    pub(super) interrupt: &'a Interrupt,
}

pub(super) enum States {
    All,
    /// In ascending order.
    Listed(Vec<u32>),
}

/// The truth of a formula in every state.
pub(super) fn truths(
    space: &mut Space,
    formula: &Expr,
    accuracy: Accuracy,
    interrupt: &Interrupt,
) -> Result<Vec<Option<bool>>, Stop> {
    let len = space.states();
    Ok(Checker::new(Sparse { space, interrupt }, accuracy).evaluate(formula, &States::All)?.into_truths(len))
}

impl States {
    fn wanted(&self) -> Wanted<'_> {
        if let Self::Listed(states) = self { Wanted::Some(states) } else { Wanted::All }
    }

    /// The place of `state` among them.
    fn find(&self, state: usize) -> Option<usize> {
        if let Self::Listed(states) = self { states.binary_search(&(state as u32)).ok() } else { Some(state) }
    }
}

impl Sparse<'_> {
    fn each(&self, states: &States) -> impl ExactSizeIterator<Item = usize> {
        states.wanted().states(self.space.states())
    }

    /// The `value` of each of the `states`, or the fault of the first that has none.
    fn map<T: Clone + Send>(
        &self,
        states: &States,
        blank: T,
        value: impl Fn(&mut Evaluator, &[u64]) -> Result<T, Fault> + Sync,
    ) -> Result<Vec<T>, Stop> {
        let (space, interrupt, wanted) = (&*self.space, self.interrupt, states.wanted());
        let mut all = vec![blank; self.each(states).len()];
        let stop = all.par_chunks_mut(SHARE).enumerate().find_map_first(|(index, share)| {
            let mut evaluator = Evaluator::new(&space.layout);
            let fill = |(place, result): (usize, &mut T)| {
                value(&mut evaluator, space.state(wanted.state(index * SHARE + place))).map(|it| *result = it)
            };
            if interrupt.is_raised() {
                return Some(Stop::Interrupted);
            }
            share.iter_mut().enumerate().try_for_each(fill).err().map(|fault| Stop::Refused(*fault))
        });
        stop.map_or(Ok(all), Err)
    }
}

impl Backend for Sparse<'_> {
    type States = States;
    type Vector = Vector;

    fn reachable(&self) -> States {
        States::All
    }

    fn initial(&self) -> States {
        States::Listed((0..self.space.initial as u32).collect())
    }

    fn deadlocks(&self) -> States {
        States::Listed(self.space.deadlocks.clone())
    }

    fn has_frontier(&self) -> bool {
        !self.space.is_whole()
    }

    fn count(&self, states: &States) -> UBig {
        self.each(states).len().into()
    }

    fn first(&self, states: &States) -> States {
        let first = self.each(states).min_by_key(|&state| self.space.layout.unpack(self.space.state(state)));
        States::Listed(first.into_iter().map(|state| state as u32).collect())
    }

    fn satisfying(&self, truths: &Vector, guess: bool, states: &States) -> States {
        let satisfying =
            self.each(states).enumerate().filter(|&(place, _)| truths.truth(place).unwrap_or(guess));
        States::Listed(satisfying.map(|(_, state)| state as u32).collect())
    }

    fn is_decided(&self, truths: &Vector) -> bool {
        truths.is_decided()
    }

    fn uniform(&self, value: Range, _: &States) -> Vector {
        Vector::Uniform(value)
    }

    fn propositional(&self, expr: &Expr, states: &States) -> Result<Vector, Stop> {
        if let Some(value) = expr.as_constant() {
            return Ok(Vector::Uniform(value.into()));
        } else if let Some((_, set)) = self.space.known.iter().find(|(known, _)| known.is(expr)) {
            return Ok(Vector::Truths(self.each(states).map(|state| Some(set[state])).collect()));
        } else if expr.ty == Type::Real {
            let exactly =
                |evaluator: &mut Evaluator, state: &[u64]| Ok(Range::from(&evaluator.exactly(expr, state)?));
            return self.map(states, Range::ALL, exactly).map(Vector::Ranges);
        }
        let code = Compiler::new(&self.space.layout).integer(expr);
        if expr.ty == Type::Bool {
            self.map(states, None, |evaluator, state| evaluator.holds(&code, state).map(Some))
                .map(Vector::Truths)
        } else {
            self.map(states, 0, |evaluator, state| evaluator.integer(&code, state)).map(Vector::Integers)
        }
    }

    fn transfer(&self, values: &Vector, from: &States, to: &States) -> Vector {
        values.gather(self.each(to).map(|state| from.find(state)))
    }

    fn apply(&self, op: Op, operands: Vec<Vector>, states: &States) -> Vector {
        Vector::apply(op, operands, self.each(states).len())
    }

    fn hull(&self, a: &Vector, b: &Vector, states: &States) -> Vector {
        a.hull(b, self.each(states).len())
    }

    fn compare(&self, values: &Vector, threshold: Threshold, states: &States) -> Vector {
        Vector::Truths(values.compare(threshold, self.each(states).len()))
    }

    fn solve(
        &mut self,
        quantity: &Quantity,
        formulas: Vec<Vector>,
        guess: bool,
        accuracy: Accuracy,
        states: &States,
    ) -> Result<Vector, Stop> {
        let len = self.space.states();
        let set =
            |truths: Vector| truths.into_truths(len).into_iter().map(|it| it.unwrap_or(guess)).collect();
        let mut sets: Vec<Vec<bool>> = formulas.into_iter().map(set).collect();
        for set in &mut sets {
            self.space.frontier.iter().for_each(|&state| set[state as usize] = guess);
        }
        Ok(super::measure::values(self.space, quantity, &sets, accuracy, self.interrupt, states.wanted())?
            .into())
    }

    /// Each group is a run of successive states.
    fn members(
        &self,
        Selection { states, is_selected, values }: &Selection<Self>,
    ) -> impl Iterator<Item = Member> {
        let (len, mut next) = (self.each(states).len(), 0);
        std::iter::from_fn(move || {
            let first = Some(next).filter(|&first| first < len)?;
            let differs =
                |&other: &usize| !is_selected.is_same(first, other) || !values.is_same(first, other);
            next = (first + 1..len).find(differs).unwrap_or(len);
            Some(Member {
                value: values.at(first),
                is_sure: is_selected.truth(first).is_some(),
                count: (next - first).into(),
            })
        })
    }

    fn listing(
        &self,
        filter: &Filter,
        Selection { states, is_selected, values }: &Selection<Self>,
    ) -> Option<String> {
        let rows = self.each(states).enumerate().map(|(place, state)| (place, state, values.at(place)));
        let mut shown =
            rows.filter(|(.., value)| filter.fold == Fold::PrintAll || *value != Range::of_count(0));
        let line = |(place, state, value): (usize, usize, Range)| {
            let state = self.space.layout.describe(self.space.state(state));
            let doubt = if is_selected.truth(place).is_some() { "" } else { ", if it is selected" };
            format!("{state}: {}{doubt}", shown_value(&value, filter.value.ty))
        };
        let mut lines: Vec<_> = shown.by_ref().take(MOST_LISTED).map(line).collect();
        lines.extend(Some(shown.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")));
        Some(if lines.is_empty() { "the value is 0 in each of them".to_owned() } else { lines.join("\n") })
    }
}

fn shown_value(value: &Range, ty: Type) -> String {
    let bounds = value.bounds();
    match (ty, value.as_point()) {
        (Type::Bool, _) => value.truth().map_or("unknown".to_owned(), |it| it.to_string()),
        _ if bounds.lower == bounds.upper && bounds.lower.fract() == 0.0 => bounds.lower.to_string(),
        (_, Some(End::Infinity)) => "inf".to_owned(),
        // A float is printed as the shortest decimal that reads back as it, which may be on the wrong side of it. The
        // decimal of the next float outwards is not.
        _ => format!("[{:?}, {:?}]", bounds.lower.next_down(), bounds.upper.next_up()),
    }
}

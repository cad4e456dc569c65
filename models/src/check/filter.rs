//! Filters. It may be undecided whether a state is among those that are selected.

use games::mdp::Wanted;

use super::state::Checker;
use super::vector::Vector;
use crate::expr::{End, Op, Range, Type};
use crate::query::{Filter, Fold};
use crate::{Diagnostic, Place, Stop};

/// The most states that a filter lists.
const MOST_LISTED: usize = 10_000;

/// The states that may be selected, with their values.
pub(super) struct Selection {
    states: Vec<u32>,
    /// Whether each surely is.
    sure: Vec<bool>,
    values: Vector,
}

impl Checker<'_> {
    pub(super) fn select(&mut self, filter: &Filter) -> Result<Selection, Stop> {
        let truths = self.truths(&filter.states)?;
        let states: Vec<_> =
            (0..truths.len() as u32).filter(|&it| truths[it as usize] != Some(false)).collect();
        let allows_none = matches!(filter.fold, Fold::Sum | Fold::Count | Fold::ForAll | Fold::Exists);
        if states.is_empty() && !allows_none {
            return Err(Diagnostic::new("this selects no reachable state", filter.states.place).into());
        }
        let sure = states.iter().map(|&state| truths[state as usize].is_some()).collect();
        Ok(Selection { values: self.evaluate(&filter.value, Wanted::Some(&states))?, states, sure })
    }

    pub(super) fn filter(&mut self, filter: &Filter, place: Place, wanted: Wanted) -> Result<Vector, Stop> {
        let selection = self.select(filter)?;
        let (count, is_sure) = (selection.states.len(), !selection.sure.contains(&false));
        let (zero, one) = (Range::of_count(0), Range::of_count(1));
        Ok(Vector::Uniform(match filter.fold {
            Fold::Min => selection.extreme(Op::Min),
            Fold::Max => selection.extreme(Op::Max),
            Fold::Count => selection.count(),
            Fold::Sum => selection.fold(Op::Add, zero),
            Fold::ForAll => selection.fold(Op::And, one),
            Fold::Exists => selection.fold(Op::Or, zero),
            Fold::Average if is_sure => {
                Range::apply(Op::Divide, &[selection.fold(Op::Add, zero), Range::of_count(count)])
            }
            Fold::First if is_sure => {
                let key = |&index: &usize| {
                    self.space.layout.unpack(self.space.state(selection.states[index] as usize))
                };
                selection.values.at((0..count).min_by_key(key).unwrap_or(0))
            }
            Fold::State if selection.sure.iter().filter(|&&sure| sure).count() > 1 => {
                let message = format!("this must select one state, but selects {count}");
                return Err(Diagnostic::new(message, filter.states.place)
                    .hint("use `min`, `max` or `avg`")
                    .into());
            }
            Fold::Average | Fold::First | Fold::State | Fold::Range => selection.hull(),
            Fold::ArgMin | Fold::ArgMax => {
                let best = selection.best(if filter.fold == Fold::ArgMin { Op::Min } else { Op::Max });
                let truth = |state| {
                    selection.states.binary_search(&(state as u32)).map_or(Some(false), |it| best[it])
                };
                return Ok(Vector::Truths(wanted.states(self.space.states()).map(truth).collect()));
            }
            Fold::Print | Fold::PrintAll => {
                self.list(filter, &selection, place);
                return self.evaluate(&filter.value, wanted);
            }
        }))
    }

    fn list(&mut self, filter: &Filter, selection: &Selection, place: Place) {
        let values = (0..selection.states.len()).map(|index| (index, selection.values.at(index)));
        let mut shown =
            values.filter(|(_, value)| filter.fold == Fold::PrintAll || *value != Range::of_count(0));
        let line = |(index, value): (usize, Range)| {
            let state = self.space.layout.describe(self.space.state(selection.states[index] as usize));
            let bounds = value.bounds();
            let value = match (filter.value.ty, value.as_point()) {
                (Type::Bool, _) => value.truth().map_or("unknown".to_owned(), |it| it.to_string()),
                _ if bounds.lower == bounds.upper && bounds.lower.fract() == 0.0 => bounds.lower.to_string(),
                (_, Some(End::Infinity)) => "inf".to_owned(),
                // The shortest decimal that reads back as a float is nearer to it than the next float is.
                _ => format!("[{:?}, {:?}]", bounds.lower.next_down(), bounds.upper.next_up()),
            };
            format!("{state}: {value}{}", if selection.sure[index] { "" } else { ", if it is selected" })
        };
        let mut lines: Vec<_> = shown.by_ref().take(MOST_LISTED).map(line).collect();
        lines.extend(Some(shown.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")));
        let listing =
            if lines.is_empty() { "the value is 0 in each of them".to_owned() } else { lines.join("\n") };
        self.listings.push(Diagnostic::new("the selected states", place).note(listing));
    }
}

impl Selection {
    fn members(&self) -> impl Iterator<Item = (Range, bool)> {
        self.sure.iter().enumerate().map(|(index, &sure)| (self.values.at(index), sure))
    }

    /// A state that is not selected counts as the `neutral` element.
    fn fold(&self, op: Op, neutral: Range) -> Range {
        self.members().fold(neutral.clone(), |all, (value, sure)| {
            Range::apply(op, &[all, if sure { value } else { value.hull(neutral.clone()) }])
        })
    }

    fn count(&self) -> Range {
        let truths = self.values.clone().into_truths(self.states.len());
        let least =
            truths.iter().zip(&self.sure).filter(|&(&truth, &sure)| sure && truth == Some(true)).count();
        Range::of_count(least).hull(Range::of_count(truths.iter().filter(|&&it| it != Some(false)).count()))
    }

    fn hull(&self) -> Range {
        self.members().fold(self.values.at(0), |all, (value, _)| all.hull(value))
    }

    /// The least or the greatest value.
    pub(super) fn extreme(&self, op: Op) -> Range {
        let extreme =
            self.fold(op, Range::point(if op == Op::Min { End::Infinity } else { End::MinusInfinity }));
        if self.sure.contains(&true) { extreme } else { self.hull() }
    }

    /// Whether each state is selected, and has the least or the greatest value.
    fn best(&self, op: Op) -> Vec<Option<bool>> {
        let extreme = self.extreme(op);
        let tie =
            |(value, sure): (Range, bool)| value.compare(Op::Equal, &extreme).filter(|&ties| sure || !ties);
        let mut truths: Vec<_> = self.members().map(tie).collect();
        if let [lone] = &mut truths.iter_mut().filter(|it| **it != Some(false)).collect::<Vec<_>>()[..] {
            **lone = self.sure.contains(&true).then_some(true);
        }
        truths
    }
}

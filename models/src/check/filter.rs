//! Filters. It may be undecided whether a state is among those that are selected.

use dashu::integer::UBig;
use games::mdp::Wanted;

use super::fold::{Member, check_selection, fold};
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
        let sure: Vec<_> = states.iter().map(|&state| truths[state as usize].is_some()).collect();
        check_selection(filter, [sure.iter().filter(|&&sure| sure).count(), states.len()].map(UBig::from))?;
        Ok(Selection { values: self.evaluate(&filter.value, Wanted::Some(&states))?, states, sure })
    }

    pub(super) fn filter(&mut self, filter: &Filter, place: Place, wanted: Wanted) -> Result<Vector, Stop> {
        let selection = self.select(filter)?;
        let (count, is_sure) = (selection.states.len(), !selection.sure.contains(&false));
        Ok(Vector::Uniform(match filter.fold {
            Fold::First if is_sure => {
                let key = |&index: &usize| {
                    self.space.layout.unpack(self.space.state(selection.states[index] as usize))
                };
                selection.values.at((0..count).min_by_key(key).unwrap_or(0))
            }
            Fold::ArgMin | Fold::ArgMax => {
                let best = selection.best(if filter.fold == Fold::ArgMin { Fold::Min } else { Fold::Max });
                let truth = |state| {
                    selection.states.binary_search(&(state as u32)).map_or(Some(false), |it| best[it])
                };
                return Ok(Vector::Truths(wanted.states(self.space.states()).map(truth).collect()));
            }
            Fold::Print | Fold::PrintAll => {
                self.list(filter, &selection, place);
                return self.evaluate(&filter.value, wanted);
            }
            other => selection.fold(other),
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
    pub(super) fn fold(&self, how: Fold) -> Range {
        let is_alike = |a: usize, b: usize| self.sure[a] == self.sure[b] && self.values.is_same(a, b);
        let mut next = 0;
        let runs = std::iter::from_fn(|| {
            let first = Some(next).filter(|&first| first < self.states.len())?;
            next =
                (first + 1..self.states.len()).find(|&it| !is_alike(first, it)).unwrap_or(self.states.len());
            Some(Member {
                value: self.values.at(first),
                is_sure: self.sure[first],
                count: (next - first).into(),
            })
        });
        fold(how, runs)
    }

    /// Whether each state is selected, and has the least or the greatest value.
    fn best(&self, how: Fold) -> Vec<Option<bool>> {
        let extreme = self.fold(how);
        let tie =
            |(index, &sure)| self.values.at(index).compare(Op::Equal, &extreme).filter(|&ties| sure || !ties);
        let mut truths: Vec<_> = self.sure.iter().enumerate().map(tie).collect();
        if let [lone] = &mut truths.iter_mut().filter(|it| **it != Some(false)).collect::<Vec<_>>()[..] {
            **lone = self.sure.contains(&true).then_some(true);
        }
        truths
    }
}

//! Filters. It may be undecided whether a state is among those that are selected.

use super::backend::Backend;
use super::fold::{check_selection, fold};
use super::formula::Checker;
use crate::expr::{Op, Range};
use crate::query::{Filter, Fold};
use crate::{Diagnostic, Place, Stop};

/// The states that a filter may select, with two vectors over them.
pub(crate) struct Selection<B: Backend + ?Sized> {
    pub(crate) states: B::States,
    /// True where a state surely is selected, and else undecided.
    pub(crate) is_selected: B::Vector,
    pub(crate) values: B::Vector,
}

impl<B: Backend> Checker<B> {
    /// The selection that surely has each of the `states`.
    pub(super) fn whole(&self, values: B::Vector, states: B::States) -> Selection<B> {
        Selection { is_selected: self.backend.uniform(Range::from(Some(true)), &states), states, values }
    }

    pub(super) fn select(&mut self, filter: &Filter) -> Result<Selection<B>, Stop> {
        let reachable = self.backend.reachable();
        let (truths, backend) = (self.evaluate(&filter.states, &reachable)?, &self.backend);
        let sure = backend.count(&backend.satisfying(&truths, false, &reachable));
        let states = backend.satisfying(&truths, true, &reachable);
        check_selection(filter, [sure, backend.count(&states)])?;
        let is_selected = backend.transfer(&truths, &reachable, &states);
        Ok(Selection { values: self.evaluate(&filter.value, &states)?, is_selected, states })
    }

    pub(super) fn fold(&self, how: Fold, selection: &Selection<B>) -> Range {
        fold(how, self.backend.members(selection))
    }

    pub(super) fn filter(
        &mut self,
        filter: &Filter,
        place: Place,
        states: &B::States,
    ) -> Result<B::Vector, Stop> {
        let selection = self.select(filter)?;
        let value = match filter.fold {
            Fold::First if self.backend.is_decided(&selection.is_selected) => {
                let first = self.backend.first(&selection.states);
                let value = self.backend.transfer(&selection.values, &selection.states, &first);
                self.fold(Fold::State, &self.whole(value, first))
            }
            Fold::ArgMin => return Ok(self.attaining(Fold::Min, selection, states)),
            Fold::ArgMax => return Ok(self.attaining(Fold::Max, selection, states)),
            Fold::Print | Fold::PrintAll => {
                let listing = self.backend.listing(filter, &selection);
                self.listings
                    .extend(listing.map(|it| Diagnostic::new("the selected states", place).note(it)));
                return self.evaluate(&filter.value, states);
            }
            other => self.fold(other, &selection),
        };
        Ok(self.backend.uniform(value, states))
    }

    /// Whether each of the `states` is selected, and has the least or the greatest value among those that are.
    fn attaining(&self, extreme: Fold, selection: Selection<B>, states: &B::States) -> B::Vector {
        let (backend, best) = (&self.backend, self.fold(extreme, &selection));
        let Selection { states: selected, is_selected, values } = selection;
        let has_sure_state = !backend.count(&backend.satisfying(&is_selected, false, &selected)).is_zero();
        let ties = backend.apply(Op::Equal, vec![values, backend.uniform(best, &selected)], &selected);
        let attains = backend.apply(Op::And, vec![is_selected, ties], &selected);
        // Bounds cannot show two values to be equal, but some state must attain the extreme.
        let candidates = backend.satisfying(&attains, true, &selected);
        if has_sure_state && backend.count(&candidates).is_one() {
            return self.indicator(&candidates, states);
        }
        backend.transfer(&attains, &selected, states)
    }
}

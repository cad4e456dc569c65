//! Enumerates the states in which a formula holds, by bisecting the ranges of the variables until interval arithmetic
//! decides it.

use games::Interrupt;

use super::explore::too_large;
use super::layout::Layout;
use super::no_initial_state;
use super::store::{Store, hash};
use crate::{Expr, Stop, System};

const MOST_STATES: u64 = 1 << 30;

struct Search<'a> {
    layout: &'a Layout,
    interrupt: &'a Interrupt,
    /// The least and the greatest value of each variable.
    bounds: Vec<[i32; 2]>,
    store: Store,
    most: u64,
}

/// A store of the states in which `formula` holds. There must be some.
pub(super) fn states(
    formula: &Expr,
    layout: &Layout,
    most: usize,
    interrupt: &Interrupt,
) -> Result<Store, Stop> {
    let mut bounds: Vec<_> = layout.variables.iter().map(|it| [it.low, it.high]).collect();
    let conjuncts = formula.conjuncts();
    for (variable, [value, most]) in conjuncts.iter().filter_map(Expr::as_interval) {
        if value == most && (bounds[variable][0]..=bounds[variable][1]).contains(&value) {
            bounds[variable] = [value; 2];
        }
    }
    let mut search = Search {
        layout,
        interrupt,
        bounds,
        store: Store::new(layout.width),
        most: MOST_STATES.min(most as u64),
    };
    search.split(&conjuncts)?;
    if search.store.len() == 0 {
        return Err(no_initial_state(formula).into());
    }
    Ok(search.store)
}

/// The variables in the first initial state.
pub(crate) fn initial_values(system: &System, interrupt: &Interrupt) -> Result<Vec<i32>, Stop> {
    let layout = Layout::new(system.variables.clone());
    Ok(layout.unpack(&states(&system.initial, &layout, usize::MAX, interrupt)?.words))
}

impl Search<'_> {
    fn split(&mut self, conjuncts: &[Expr]) -> Result<(), Stop> {
        if self.interrupt.is_raised() {
            return Err(Stop::Interrupted);
        }
        let mut open = Vec::new();
        for conjunct in conjuncts {
            match conjunct.range(&self.bounds).truth() {
                Some(false) => return Ok(()),
                Some(true) => {}
                None => open.push(conjunct.clone()),
            }
        }
        let Some(first) = open.first() else { return self.add_all() };
        let is_free = |&variable: &usize| self.bounds[variable][0] < self.bounds[variable][1];
        let Some(variable) = first.variables().into_iter().find(is_free) else {
            let values: Vec<_> = self.bounds.iter().map(|[low, _]| *low).collect();
            return if first.evaluate(&values)?.is_true() { self.split(&open[1..]) } else { Ok(()) };
        };
        let [low, high] = self.bounds[variable];
        let middle = low.wrapping_add_unsigned(high.abs_diff(low) / 2);
        for half in [[low, middle], [middle + 1, high]] {
            self.bounds[variable] = half;
            self.split(&open)?;
        }
        self.bounds[variable] = [low, high];
        Ok(())
    }

    fn add_all(&mut self) -> Result<(), Stop> {
        let sizes = self.bounds.iter().map(|[low, high]| u64::from(high.abs_diff(*low)) + 1);
        if sizes.fold(1, u64::saturating_mul) > self.most - self.store.len() as u64 {
            return Err(too_large());
        }
        let mut values: Vec<_> = self.bounds.iter().map(|[low, _]| *low).collect();
        let mut state = vec![0; self.layout.width];
        while !self.interrupt.is_raised() {
            self.layout.pack(&values, &mut state);
            self.store.number(&state, hash(&state));
            let advances = |(value, &[low, high]): (&mut i32, &[i32; 2])| {
                *value = if *value < high { *value + 1 } else { low };
                *value != low
            };
            if !values.iter_mut().zip(&self.bounds).rev().any(advances) {
                return Ok(());
            }
        }
        Err(Stop::Interrupted)
    }
}

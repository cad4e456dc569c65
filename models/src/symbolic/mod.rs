//! A [`System`](crate::System) as decision diagrams, for models whose states are too many to list.
//!
//! `encoding` gives the variables their bits, `algebra` makes diagrams of expressions, `compose` of commands, and
//! `model` finds the reachable states. `backend` lets [`check`] evaluate a property on them, and leaves `P`, `S` and
//! `R` to `measure`. That finds the values 0, 1 and infinity on the `graph`. For the other states it iterates the
//! `bellman` operator, or has `listed` hand them to the sparse solvers. `ctl` has the fixed points for `A` and `E`.

mod algebra;
mod backend;
mod bellman;
mod compose;
mod ctl;
mod encoding;
mod graph;
mod listed;
mod measure;
mod model;

use games::Bounds;

pub use model::Model;

use crate::check::{self, Answer, Checker, Demand};
use crate::explicit::unreached_target;
use crate::query::{Filter, Fold, Measure, Query};
use crate::{Diagnostic, Expr, Stop};
use backend::Diagrams;

/// How large things may get.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Of all diagrams. Past this, the engine has [outgrown](Stop::Outgrown) its limit.
    pub nodes: usize,
    /// The most that are handed to the sparse solvers.
    pub listed_transitions: u64,
    /// Of all operations on diagrams. Past this too, the engine has outgrown its limit.
    pub steps: u64,
}

impl Limits {
    /// Those that take about so many bytes.
    pub fn new(for_diagrams: usize, for_lists: usize) -> Self {
        Self {
            nodes: for_diagrams / 32,
            listed_transitions: (for_lists as u64 / 64).min(1 << 29),
            steps: u64::MAX,
        }
    }

    /// Those that allow a small share of the time that it takes to list so many `transitions`.
    pub fn of_trial(transitions: usize) -> Self {
        let steps = transitions as u64 / 8;
        Self { nodes: 1 << 24, listed_transitions: steps, steps }
    }
}

impl Model {
    /// A warning for each target of `property` that holds in no reachable state.
    pub fn unreached_targets(&self, property: &Expr) -> Vec<Diagnostic> {
        let is_unreached =
            |target: &Expr| self.algebra.of(target).within(&self.reachable).is_zero() && self.poll().is_ok();
        property.targets().into_iter().filter(is_unreached).map(|it| unreached_target(&it)).collect()
    }

    /// Checks `property` in the initial states. `progress` is given bounds as they are found.
    pub fn check(
        &self,
        property: &Expr,
        demand: Demand,
        progress: &mut dyn FnMut(Bounds),
    ) -> Result<Answer, Stop> {
        refuse_unsupported(property)?;
        check::settle(property, demand, &self.interrupt, progress, |accuracy| {
            let estimate = Checker::new(Diagrams::new(self), accuracy).estimate(property);
            self.poll().and(estimate)
        })
    }
}

fn refuse_unsupported(property: &Expr) -> Result<(), Stop> {
    let mut first = None;
    property.walk(&mut |part| {
        let message = match part.as_query() {
            Some(Query::Filter(Filter { fold: Fold::Print | Fold::PrintAll, .. })) => {
                "the symbolic engine does not list states"
            }
            Some(query)
                if query.quantity().is_some_and(|it| matches!(it.measure, Measure::RewardBounded(..))) =>
            {
                "the symbolic engine takes no bound on a reward"
            }
            _ => return,
        };
        first.get_or_insert_with(|| Diagnostic::new(message, part.place).hint("use `--engine explicit`"));
    });
    first.map_or(Ok(()), |refusal| Err(Stop::Outgrown(refusal)))
}

//! The factors of small chains, kept for the components that repeat them. A model has such a component for each value
//! of the variables that stay the same within it.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::elimination::{Budget, Factors, Failure};
use super::strategy_iteration::System;
use crate::NumberId;
use crate::arithmetic::{Scalar, Wide};

/// A chain with more edges than this is not kept.
const MOST_EDGES: usize = 1 << 10;
/// All are forgotten once there are so many.
const MOST_CHAINS: usize = 16;

/// The source, the probability and the target of each edge. All exits count as one.
type Chain = Vec<(u32, NumberId, u32)>;

/// The factors of a chain, and the work that they took.
type Kept = (Arc<Factors<Wide>>, usize);

#[derive(Default)]
pub(super) struct Repeated(Mutex<FxHashMap<Chain, Kept>>);

impl Repeated {
    /// Those of a component without players. Factors that were kept cost the `budget` as much as new ones, so no
    /// result depends on which thread came first.
    pub(super) fn factors(&self, system: System, budget: &mut Budget) -> Result<Arc<Factors<Wide>>, Failure> {
        let System { component, numbers, .. } = system;
        let factorise = |budget: &mut Budget| {
            Factors::new(component, numbers, &component.any_strategy(), |_| Wide::ZERO, budget).map(Arc::new)
        };
        if component.edge_count() > MOST_EDGES {
            return factorise(budget);
        }
        let (mut chain, exit) = (Chain::with_capacity(component.edge_count()), component.len() as u32);
        for node in component.nodes() {
            chain.extend(component.edges(node).map(|(weight, next)| (node as u32, weight, next.min(exit))));
        }
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((factors, work)) = kept().get(&chain) {
            return budget.spend(*work).map(|()| factors.clone());
        }
        let before = budget.work;
        let (factors, mut kept) = (factorise(budget)?, kept());
        if kept.len() == MOST_CHAINS {
            kept.clear();
        }
        kept.insert(chain, (factors.clone(), before - budget.work));
        Ok(factors)
    }
}

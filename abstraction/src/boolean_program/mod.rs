//! The Boolean probabilistic program: the predicate abstraction of each large block.
//!
//! Each symbolic state *observes* some terms over its symbols, and an abstract state knows their values. A
//! predicate is an observed term of one bit. A wider one, such as an index, is a value that is known although
//! the symbols in it are not.
//!
//! - `predicates`, `global_predicates` and `user_predicates`: which terms each symbolic state observes.
//! - `equations`: linear invariants, as guesses at further predicates.
//! - `clusters`: an edge's effect on the observed terms, split into independent parts.
//! - `all_sat`: one cluster's outcomes, by ALL-SAT or counting, from the `provers`.
//! - `must`: which of those outcomes the adversary can force.
//!
//! Relations are filled in just for the valuations that a game reaches, and are kept from round to round.

mod all_sat;
mod clusters;
mod equations;
mod global_predicates;
mod must;
mod predicates;
mod print;
mod provers;
mod user_predicates;

use std::rc::Rc;

use games::Interrupt;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use self::all_sat::Row;
pub(crate) use self::all_sat::{Pick, Relation};
pub use self::clusters::Approximation;
pub(crate) use self::clusters::{Cluster, ClusterId};
use self::clusters::{Clusters, Plan, Source};
pub(crate) use self::equations::equations;
pub(crate) use self::global_predicates::GlobalPredicates;
pub(crate) use self::predicates::{ListId, Predicates, normal_form};
pub use self::print::PrintedProgram;
pub(crate) use self::print::show_values;
use self::provers::Provers;
pub use self::user_predicates::UserPredicate;
use crate::effort::Work;
use crate::state::UpdateId;
use crate::state::{Move, StateSpace, ValuationId};
use crate::tuning::MOST_SUCCESSORS;

/// The predicates, and all that has been worked out from them. It holds from round to round.
pub(crate) struct BooleanProgram {
    pub(crate) predicates: Predicates,
    pub(crate) plans: FxHashMap<(ListId, UpdateId, ListId), Rc<Plan>>,
    pub(crate) clusters: Clusters,
    pub(crate) relations: IndexMap<(ClusterId, ValuationId), Rc<Relation>, FxBuildHasher>,
    pub(crate) provers: Provers,
    /// The approximation, until refinement has stalled.
    approximation: Option<&'static dyn Approximation>,
    /// For each cluster that reads a choice of an update, the most rows that its relation has had. That is the number
    /// of classes into which predicates split the choice.
    pub(crate) classes: IndexMap<(ClusterId, UpdateId), usize, FxBuildHasher>,
}

/// One move, worked out as far as its clusters' relations.
pub(crate) struct Transition {
    pub(crate) plan: Rc<Plan>,
    /// The target's values that need no cluster.
    pub(crate) settled: Row,
    /// For each part of the plan.
    pub(crate) relations: Vec<Rc<Relation>>,
}

impl BooleanProgram {
    pub(crate) fn new(approximation: &'static dyn Approximation) -> Self {
        let (predicates, plans, clusters, relations, provers, classes) = Default::default();
        Self { predicates, plans, clusters, relations, provers, approximation: Some(approximation), classes }
    }

    /// Drops the plans that are approximate, or else the relations that the provers' budget cut short, so
    /// that better ones are made. Returns whether there were any.
    pub(crate) fn sharpen(&mut self) -> bool {
        if self.plans.values().any(|plan| plan.approximate) {
            self.approximation = None;
            self.plans.retain(|_, plan| !plan.approximate);
            return true;
        }
        let before = self.relations.len();
        self.relations.retain(|_, relation| !relation.cut_short);
        if self.relations.len() < before {
            self.provers.raise_budget();
        }
        self.relations.len() < before
    }

    pub(crate) fn transition(
        &mut self,
        space: &mut StateSpace,
        step: Move,
        interrupt: &Interrupt,
    ) -> Transition {
        let graph = &mut space.graph;
        let source = step.source.map_or(ListId::EMPTY, |state| self.predicates.list(graph, state.symbolic));
        let target = self.predicates.list(graph, step.target);
        let lists = &self.predicates.lists;
        let plan = Rc::clone(self.plans.entry((source, step.update, target)).or_insert_with(|| {
            self.provers.effort += Work::Plan(lists.get(source).len() + lists.get(target).len()).effort();
            Rc::new(Plan::new(
                &mut graph.machine,
                &mut self.clusters,
                lists.get(source),
                step.update,
                lists.get(target),
                self.approximation,
            ))
        }));

        let valuation = step.source.map_or(ValuationId::EMPTY, |state| state.valuation);
        let values = space.valuations.get(valuation);
        let value_of = |source: &Source| match *source {
            Source::Constant(value) => Some(value),
            Source::Copy(place, negated) => values[place].map(|value| value ^ u64::from(negated)),
            Source::Cluster => None,
        };
        let settled = plan.sources.iter().map(value_of).collect();
        self.provers.effort += Work::Successors(1, plan.sources.len()).effort();
        let mut relations = vec![];
        for part in &plan.parts {
            let values = space.valuations.get(valuation);
            let inputs: SmallVec<[_; 8]> = part.inputs.iter().map(|&place| values[place]).collect();
            let relation = self.relation(space, part.cluster, &inputs, interrupt);
            if relation.rows.len() > 1 && self.clusters[part.cluster.index()].chooser.is_some() {
                let classes = self.classes.entry((part.cluster, step.update)).or_default();
                *classes = relation.rows.len().max(*classes);
            }
            relations.push(relation);
        }
        while relations.iter().fold(1_usize, |count, one| count.saturating_mul(one.rows.len()))
            > MOST_SUCCESSORS
        {
            let largest =
                relations.iter_mut().max_by_key(|relation| relation.rows.len()).expect("there is one");
            *largest = Rc::new(Relation::unknown(largest.rows[0].len()));
        }
        Transition { plan, settled, relations }
    }

    fn relation(
        &mut self,
        space: &mut StateSpace,
        cluster: ClusterId,
        inputs: &[Option<u64>],
        interrupt: &Interrupt,
    ) -> Rc<Relation> {
        Rc::clone(self.relations.entry((cluster, space.valuations.intern(inputs))).or_insert_with(|| {
            let (terms, cluster) =
                (&mut space.graph.machine.interpreter.terms, (cluster, &self.clusters[cluster.index()]));
            Rc::new(Relation::of(terms, &mut self.provers, cluster, inputs, interrupt))
        }))
    }
}

//! Combines the relations of an edge's clusters into the choices of the two players.
//!
//! Player 1 picks a row of each cluster that is its own. For the adversary's clusters it then offers either
//! the rows that every concrete state has, or all that some state has: each concrete state's own menu lies
//! between the two, and player 2 never loses by a longer menu.

use std::rc::Rc;

use dashu::rational::RBig;
use games::Interrupt;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::observed::{ListId, Observed};
use super::plan::{ClusterId, Clusters, Plan, Source};
use super::provers::Provers;
use super::relation::{Pick, Relation, Row};
use crate::explorer::{Effort, Knowledge, Menu, Move, Space, State, ValuationId};
use crate::heuristics::Approximation;
use crate::machine::UpdateId;

/// The most successors of one move. Beyond it, the largest clusters are left unknown.
const MOST_SUCCESSORS: usize = 1 << 14;

/// The predicates, and all that has been worked out from them. It holds from round to round.
pub(super) struct Predicates {
    pub(super) observed: Observed,
    pub(super) plans: FxHashMap<(ListId, UpdateId, ListId), Rc<Plan>>,
    pub(super) clusters: Clusters,
    pub(super) relations: IndexMap<(ClusterId, ValuationId), Rc<Relation>, FxBuildHasher>,
    pub(super) provers: Provers,
    /// The approximation, until refinement has stalled.
    approximation: Option<&'static dyn Approximation>,
    /// The most classes into which each cluster has split the choices of an update.
    pub(super) classes: IndexMap<(ClusterId, UpdateId), usize, FxBuildHasher>,
}

/// One move, worked out as far as its clusters' relations.
pub(super) struct Transition {
    pub(super) plan: Rc<Plan>,
    /// The target's values that need no cluster.
    settled: Row,
    /// For each part of the plan.
    pub(super) relations: Vec<Rc<Relation>>,
}

/// One of player 1's options.
#[derive(Clone)]
pub(super) struct Offer {
    /// For each part of the plan, the row that player 1 picks, or 0 where it does not pick.
    pub(super) rows: Vec<usize>,
    /// Whether the adversary gets the rows that it cannot count on, too.
    pub(super) generous: bool,
}

impl Predicates {
    pub(super) fn new(approximation: &'static dyn Approximation) -> Self {
        let (observed, plans, clusters, relations, provers, classes) = Default::default();
        Self { observed, plans, clusters, relations, provers, approximation: Some(approximation), classes }
    }

    pub(super) fn splits_choices(&self) -> bool {
        !self.classes.is_empty()
    }

    /// Drops the plans that are approximate, or else the relations that the provers' budget cut short, so
    /// that better ones are made. Returns whether there were any.
    pub(super) fn sharpen(&mut self) -> bool {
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

    pub(super) fn transition(&mut self, space: &mut Space, step: Move, interrupt: &Interrupt) -> Transition {
        let unfolding = &mut space.unfolding;
        let source = step.source.map_or(ListId::EMPTY, |state| self.observed.list(unfolding, state.shape));
        let target = self.observed.list(unfolding, step.target);
        let lists = &self.observed.lists;
        let plan = Rc::clone(self.plans.entry((source, step.update, target)).or_insert_with(|| {
            self.provers.effort += 2 * (lists.get(source).len() + lists.get(target).len()) as Effort;
            Rc::new(Plan::new(
                &mut unfolding.machine,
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
        self.provers.effort += 1 + plan.sources.len() as Effort / 32;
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
        space: &mut Space,
        cluster: ClusterId,
        inputs: &[Option<u64>],
        interrupt: &Interrupt,
    ) -> Rc<Relation> {
        Rc::clone(self.relations.entry((cluster, space.valuations.intern(inputs))).or_insert_with(|| {
            let (terms, cluster) =
                (&mut space.unfolding.machine.terms, (cluster, &self.clusters[cluster.index()]));
            Rc::new(Relation::of(terms, &mut self.provers, cluster, inputs, interrupt))
        }))
    }
}

impl Transition {
    /// Player 1's options, in the order of the menus.
    pub(super) fn offers(&self) -> Vec<Offer> {
        let own = |relation: &Rc<Relation>| match relation.pick {
            Pick::Abstraction => (0..relation.rows.len()).collect(),
            Pick::Adversary(_) | Pick::Chance(_) => vec![0],
        };
        let doubtful = |relation: &Rc<Relation>| matches!(&relation.pick, Pick::Adversary(must) if must.len() < relation.rows.len());
        let moods: &[bool] = if self.relations.iter().any(doubtful) { &[false, true] } else { &[false] };
        let offers =
            |rows: Vec<usize>| moods.iter().map(move |&generous| Offer { rows: rows.clone(), generous });
        product(self.relations.iter().map(own)).into_iter().flat_map(offers).collect()
    }

    fn menu(&self, space: &mut Space, step: Move, offer: &Offer) -> Menu {
        let open = self.relations.iter().zip(&offer.rows).map(|(relation, &row)| match &relation.pick {
            Pick::Abstraction => vec![row],
            Pick::Adversary(must) if !offer.generous => must.clone(),
            Pick::Adversary(_) | Pick::Chance(_) => (0..relation.rows.len()).collect(),
        });
        let outcomes = product(open);
        let mut values = self.settled.clone();
        let state = |rows: &Vec<usize>| {
            for ((part, relation), &row) in self.plan.parts.iter().zip(&self.relations).zip(rows) {
                for (&place, &value) in part.outputs.iter().zip(&relation.rows[row]) {
                    values[place] = value;
                }
            }
            State { shape: step.target, valuation: space.valuations.intern(&values) }
        };
        let states: Vec<State> = outcomes.iter().map(state).collect();
        if states.len() == 1
            || !self.relations.iter().any(|relation| matches!(relation.pick, Pick::Chance(_)))
        {
            return Menu::Choice(states);
        }
        let chance = |rows: &Vec<usize>| {
            let factors =
                self.relations.iter().zip(rows).filter_map(|(relation, &row)| match &relation.pick {
                    Pick::Chance(chances) => Some(&chances[row]),
                    Pick::Abstraction | Pick::Adversary(_) => None,
                });
            space
                .unfolding
                .machine
                .numbers
                .intern(&factors.fold(RBig::ONE, |product, factor| product * factor))
        };
        Menu::Draw(outcomes.iter().map(chance).zip(states).collect())
    }
}

/// Every way to take one item from each list.
fn product(lists: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<usize>> {
    lists.fold(vec![vec![]], |prefixes, list| {
        prefixes
            .iter()
            .flat_map(|prefix| list.iter().map(move |&item| [prefix, &[item][..]].concat()))
            .collect()
    })
}

impl Knowledge for Predicates {
    fn menus(&mut self, space: &mut Space, step: Move, interrupt: &Interrupt) -> Vec<Menu> {
        if self.observed.list(&mut space.unfolding, step.target) == ListId::EMPTY {
            return vec![Menu::Choice(vec![State { shape: step.target, valuation: ValuationId::EMPTY }])];
        }
        let transition = self.transition(space, step, interrupt);
        let successors: usize = transition.relations.iter().map(|relation| relation.rows.len()).product();
        self.provers.effort += (successors * (1 + transition.settled.len() / 32)) as Effort;
        transition.offers().iter().map(|offer| transition.menu(space, step, offer)).collect()
    }

    fn effort(&self) -> Effort {
        self.provers.effort
    }
}

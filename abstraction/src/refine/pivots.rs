//! Splitting a pivot: finds the predicates that tell player 1's choices there apart, or the draws that are
//! better listed.

use games::{Game, NodeId, Pivot};
use rustc_hash::FxHashSet;

use super::Member;
use super::heuristics::Heuristics;
use super::preconditions::{Propagation, old_conditions};
use super::round::Round;
use crate::boolean_program::{Cluster, Pick, Relation, Transition, normal_form};
use crate::execute::{Chooser, Origin};
use crate::game::{AbstractGame, Imprecision, Offer};
use crate::state::Move;
use crate::state::{Machine, SymbolicId, UpdateId};
use crate::term::{SiteId, TermId};
use crate::tuning::MOST_DEPENDENT_VALUES;

/// A pivot, with the pairs of player 1's choices that must be told apart.
struct Split {
    step: Move,
    transition: Transition,
    lower: Offer,
    rivals: Vec<Offer>,
}

impl Round<'_, '_> {
    /// Splits the pivots in the selector's order, until there is progress.
    pub(super) fn split(&mut self, pivots: Vec<&Pivot>) {
        let Heuristics { selector, spread, .. } = self.heuristics;
        let mut ranked: Vec<_> = pivots.into_iter().map(|pivot| (selector.priority(pivot), pivot)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        for batch in ranked.chunk_by(|a, b| a.0 == b.0) {
            if self.has_progress() || self.interrupt.is_raised() {
                break;
            }
            let splits: Vec<Split> = batch.iter().filter_map(|&(_, pivot)| self.prepare(pivot)).collect();
            let mut listed = vec![];
            self.propagate(|propagation, built| {
                splits.iter().for_each(|split| split.apply(propagation, &mut listed));
                if propagation.learned {
                    propagation.paths = shortest_paths(built, batch.iter().map(|(_, pivot)| pivot.node));
                    spread.method.spread(propagation);
                }
            });
            self.listed.extend(listed);
        }
    }

    fn prepare(&mut self, pivot: &Pivot) -> Option<Split> {
        let Member { builder, boolean, .. } = self.member;
        let &Imprecision::Move(step) =
            builder.built.imprecisions.get(&pivot.node).filter(|_| !self.interrupt.is_raised())?
        else {
            return None;
        };
        let transition = boolean.transition(&mut builder.space, step, self.interrupt);
        let (offers, menus) = (transition.offers(), builder.built.game.successors(pivot.node));
        let offer = |node| offers.get(menus.iter().position(|&menu| menu == node)?).cloned();
        let choices: Vec<_> = menus.iter().map(|&menu| (menu, self.advice.values[&menu])).collect();
        let rivals = self.heuristics.splitter.method.rivals(pivot, &choices);
        Some(Split {
            step,
            transition,
            lower: offer(pivot.lower)?,
            rivals: rivals.into_iter().filter_map(offer).collect(),
        })
    }
}

impl Split {
    fn apply(&self, propagation: &mut Propagation, listed: &mut Vec<SiteId>) {
        let Self { transition, lower, rivals, .. } = self;
        for (index, (part, relation)) in transition.plan.parts.iter().zip(&transition.relations).enumerate() {
            let value = |offer: &Offer, place: usize| relation.rows[offer.rows[index]][place];
            let differs = |&place: &usize| {
                rivals.iter().any(|rival| match relation.pick {
                    Pick::Abstraction => value(lower, place) != value(rival, place),
                    Pick::Adversary(_) => {
                        lower.has_may_successors != rival.has_may_successors && !relation.enabling.is_empty()
                    }
                    Pick::Chance(_) => false,
                })
            };
            let cluster = &propagation.boolean.clusters[part.cluster.index()];
            let apart: Vec<TermId> =
                (0..part.outputs.len()).filter(differs).map(|place| cluster.wanted[place]).collect();
            if !apart.is_empty() {
                self.separate(propagation, &cluster.clone(), relation, &apart, listed);
            }
        }
    }

    /// Adds predicates to the source of the move, so that it knows more about the terms `apart`.
    fn separate(
        &self,
        propagation: &mut Propagation,
        cluster: &Cluster,
        relation: &Relation,
        apart: &[TermId],
        listed: &mut Vec<SiteId>,
    ) {
        let Some(source) = self.step.source else { return };
        let learn_all = |propagation: &mut Propagation, terms: &[TermId]| {
            terms
                .iter()
                .filter(|&&term| propagation.learn_at_pivot(source.symbolic, &cluster.known, term))
                .count()
                > 0
        };
        let conditions: Vec<TermId> =
            apart.iter().flat_map(|&term| old_conditions(propagation.terms(), term)).collect();
        if learn_all(propagation, &conditions) {
            return;
        }
        if matches!(relation.pick, Pick::Abstraction) {
            // A wide term that the source observes has too many values there, but few of them matter here.
            for (place, &term) in cluster.wanted.iter().enumerate() {
                let terms = propagation.terms();
                if apart.contains(&term) && terms.width(term) > 1 && !terms.facts(term).has_fresh {
                    let values = relation.rows.iter().filter_map(|row| row[place]);
                    let equalities: Vec<TermId> = values
                        .map(|value| {
                            let value = terms.constant(value.into(), terms.width(term));
                            terms.equal(term, value)
                        })
                        .collect();
                    learn_all(propagation, &equalities);
                }
            }
        }
        for sets in &relation.enabling {
            sets.iter().find(|conditions| learn_all(propagation, conditions));
        }
        if cluster.chooser == Some(Chooser::Chance) {
            let machine = &propagation.graph.machine;
            let sites = unlisted_sites(machine, cluster, self.step.update, MOST_DEPENDENT_VALUES - 1);
            if sites.is_empty() {
                // The counts depend on old values, so the source has to know those.
                let terms = &machine.interpreter.terms;
                let mut old = terms.subterms(apart, |term| terms.facts(term).has_fresh);
                old.retain(|&term| terms.facts(term).has_old && !terms.facts(term).has_fresh);
                if !learn_all(propagation, &old) {
                    let normal_forms =
                        old.into_iter().map(|term| (source.symbolic, normal_form(propagation.terms(), term)));
                    let unknown = normal_forms.collect();
                    propagation.carry_back_guarded(unknown);
                }
            }
            listed.extend(sites);
        }
    }
}

/// The sites of the choices in `cluster` that are not listed, and give no value above `most`.
pub(super) fn unlisted_sites(
    machine: &Machine,
    cluster: &Cluster,
    update: UpdateId,
    most: u128,
) -> Vec<SiteId> {
    let site = |&(symbol, greatest): &(TermId, u128)| match machine.update(update).fresh
        [machine.interpreter.terms.fresh_index(symbol)?]
    .origin
    {
        Origin::Site(site) if greatest <= most && !machine.interpreter.precision.listed.contains(&site) => {
            Some(site)
        }
        _ => None,
    };
    cluster.fresh.iter().filter_map(site).collect()
}

/// The edges between symbolic states on a shortest path from the start to each of `ends`.
fn shortest_paths(
    built: &AbstractGame,
    ends: impl Iterator<Item = NodeId>,
) -> FxHashSet<(SymbolicId, SymbolicId)> {
    let mut parents = vec![Game::START; built.game.nodes().len()];
    built.game.breadth_first(|node, next| parents[next.index()] = node);
    let (mut edges, mut seen) = (FxHashSet::default(), FxHashSet::default());
    for mut node in ends {
        let mut later = None;
        while node != Game::START {
            if let Some(state) = built.state(node) {
                edges.extend(later.replace(state.symbolic).map(|later| (state.symbolic, later)));
                if !seen.insert(node) {
                    break;
                }
            }
            node = parents[node.index()];
        }
    }
    edges
}

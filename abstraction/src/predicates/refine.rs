//! Refinement: finds the terms that tell player 1's choices at a pivot apart, or the choices of the program
//! that are better listed.

use games::{Advice, Game, Interrupt, NodeId, Pivot};
use rustc_hash::FxHashSet;

use super::lesson::{Lesson, Preconditions, old_conditions};
use super::menus::{Offer, Predicates, Transition};
use super::observed::essence;
use super::plan::{Cluster, ClusterId};
use super::relation::{Pick, Relation};
use crate::explorer::{Built, Doubt, Explorer, Move, Space};
use crate::heuristics::Heuristics;
use crate::machine::{Chooser, MOST_LISTED, Machine, Origin, ShapeId, UpdateId};
use crate::term::{SiteId, TermId};

/// Leaning to values, a choice is listed once predicates split it into this many classes.
const SOME_CLASSES: usize = 3;
/// The same for the extremes of a choice that is too wide to list.
const MANY_CLASSES: usize = 64;
/// A draw whose counts depend on the state is listed if it has at most so many values.
const MOST_DEPENDENT_VALUES: u128 = 1 << 12;

/// What refinement makes of a quantity that the bounds depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leaning {
    /// It learns just the predicates that tell choices apart.
    Predicates,
    /// It also observes the values that predicates compare, and lists the choices that they split.
    Values,
}

pub(super) struct Refiner {
    heuristics: Heuristics,
    leaning: Leaning,
    preconditions: Preconditions,
    /// The weight of what the last game left unexplored.
    unexplored: f64,
}

impl Refiner {
    pub(super) fn new(heuristics: Heuristics, leaning: Leaning) -> Self {
        Self { heuristics, leaning, preconditions: Preconditions::default(), unexplored: 0.0 }
    }

    /// Returns whether the next game will differ.
    pub(super) fn refine(
        &mut self,
        explorer: &mut Explorer,
        predicates: &mut Predicates,
        advice: &Advice,
        interrupt: &Interrupt,
    ) -> bool {
        let blocked = explorer.is_blocked(advice);
        let unexplored = explorer.unexplored_weight(advice);
        let Explorer { space, built, .. } = explorer;
        let mut round = Round {
            refiner: self,
            space,
            built,
            predicates,
            advice,
            interrupt,
            listed: vec![],
            learned: false,
        };
        if round.refiner.leaning == Leaning::Values {
            round.listed = split_choices(&round.space.unfolding.machine, round.predicates);
        }
        // Each later means is dearer or less sure to help than those before it.
        for conflict in [true, false] {
            let pivots: Vec<&Pivot> =
                advice.pivots.iter().filter(|pivot| pivot.conflict == conflict).collect();
            if pivots.iter().any(|pivot| pivot.weight > 0.0) {
                round.split_selected(pivots);
            }
        }
        if blocked || !round.has_progress() && !advice.pivots.is_empty() {
            round.teach(|lesson| lesson.bound_questions(built.overflowed.iter().copied()));
        }
        // The frontier is as good for one bound as for the other, so player 1 heads there for both. Where
        // exploring does not make it lighter, the way there may be one that no run takes.
        if blocked || unexplored > std::mem::replace(&mut round.refiner.unexplored, unexplored) / 2.0 {
            round.split_selected(advice.agreed.iter().collect());
        }
        let progress = round.has_progress();
        if !round.listed.is_empty() {
            round.space.unfolding.machine.policy.listed.extend(round.listed);
            round.space.unfolding.forget_edges();
        }
        progress
    }
}

struct Round<'r, 'a> {
    refiner: &'r mut Refiner,
    space: &'r mut Space<'a>,
    built: &'r Built,
    predicates: &'r mut Predicates,
    advice: &'r Advice,
    interrupt: &'r Interrupt,
    /// Choices to list from now on.
    listed: Vec<SiteId>,
    learned: bool,
}

/// A pivot, worked out as far as the pairs of offers to tell apart.
struct Split {
    step: Move,
    transition: Transition,
    lower: Offer,
    rivals: Vec<Offer>,
}

impl<'a> Round<'_, 'a> {
    fn has_progress(&self) -> bool {
        self.learned || !self.listed.is_empty()
    }

    fn teach(&mut self, teach: impl FnOnce(&mut Lesson<'_, 'a>)) {
        let Refiner { preconditions, leaning, .. } = self.refiner;
        let mut lesson =
            Lesson::new(&mut self.space.unfolding, self.predicates, preconditions, *leaning, self.interrupt);
        teach(&mut lesson);
        self.learned |= lesson.learned;
    }

    /// Splits the pivots in the selector's order, until there is progress.
    fn split_selected(&mut self, pivots: Vec<&Pivot>) {
        let Heuristics { ref selector, spread, .. } = self.refiner.heuristics;
        let mut ranked: Vec<_> = pivots.into_iter().map(|pivot| (selector.priority(pivot), pivot)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        for batch in ranked.chunk_by(|a, b| a.0 == b.0) {
            if self.has_progress() || self.interrupt.is_raised() {
                break;
            }
            let splits: Vec<Split> = batch.iter().filter_map(|&(_, pivot)| self.prepare(pivot)).collect();
            let (built, mut listed) = (self.built, vec![]);
            self.teach(|lesson| {
                splits.iter().for_each(|split| split.apply(lesson, &mut listed));
                if lesson.learned {
                    lesson.paths = shortest_paths(built, batch.iter().map(|(_, pivot)| pivot.node));
                    spread.method.spread(lesson);
                }
            });
            self.listed.extend(listed);
        }
    }

    fn prepare(&mut self, pivot: &Pivot) -> Option<Split> {
        let &Doubt::Move(step) =
            self.built.doubts.get(&pivot.node).filter(|_| !self.interrupt.is_raised())?
        else {
            return None;
        };
        let transition = self.predicates.transition(self.space, step, self.interrupt);
        let (offers, menus) = (transition.offers(), self.built.game.successors(pivot.node));
        let offer = |node| offers.get(menus.iter().position(|&menu| menu == node)?).cloned();
        let choices: Vec<_> = menus.iter().map(|&menu| (menu, self.advice.values[&menu])).collect();
        let rivals = self.refiner.heuristics.splitter.method.rivals(pivot, &choices);
        Some(Split {
            step,
            transition,
            lower: offer(pivot.lower)?,
            rivals: rivals.into_iter().filter_map(offer).collect(),
        })
    }
}

impl Split {
    fn apply(&self, lesson: &mut Lesson, listed: &mut Vec<SiteId>) {
        let Self { transition, lower, rivals, .. } = self;
        for (index, (part, relation)) in transition.plan.parts.iter().zip(&transition.relations).enumerate() {
            let value = |offer: &Offer, place: usize| relation.rows[offer.rows[index]][place];
            let differs = |&place: &usize| {
                rivals.iter().any(|rival| match relation.pick {
                    Pick::Abstraction => value(lower, place) != value(rival, place),
                    Pick::Adversary(_) => lower.generous != rival.generous && !relation.enabling.is_empty(),
                    Pick::Chance(_) => false,
                })
            };
            let cluster = &lesson.predicates.clusters[part.cluster.index()];
            let apart: Vec<TermId> =
                (0..part.outputs.len()).filter(differs).map(|place| cluster.wanted[place]).collect();
            if !apart.is_empty() {
                self.separate(lesson, &cluster.clone(), relation, &apart, listed);
            }
        }
    }

    /// Makes the source of the move know more of the terms `apart`.
    fn separate(
        &self,
        lesson: &mut Lesson,
        cluster: &Cluster,
        relation: &Relation,
        apart: &[TermId],
        listed: &mut Vec<SiteId>,
    ) {
        let Some(source) = self.step.source else { return };
        let learn_all = |lesson: &mut Lesson, terms: &[TermId]| {
            terms.iter().filter(|&&term| lesson.learn_at_pivot(source.shape, &cluster.known, term)).count()
                > 0
        };
        let conditions: Vec<TermId> =
            apart.iter().flat_map(|&term| old_conditions(lesson.terms(), term)).collect();
        if learn_all(lesson, &conditions) {
            return;
        }
        if matches!(relation.pick, Pick::Abstraction) {
            // A wide term that the source observes has too many values there, but few of them matter here.
            for (place, &term) in cluster.wanted.iter().enumerate() {
                let terms = lesson.terms();
                if apart.contains(&term) && terms.width(term) > 1 && !terms.facts(term).has_fresh {
                    let values = relation.rows.iter().filter_map(|row| row[place]);
                    let equalities: Vec<TermId> = values
                        .map(|value| {
                            let value = terms.constant(value.into(), terms.width(term));
                            terms.equal(term, value)
                        })
                        .collect();
                    learn_all(lesson, &equalities);
                }
            }
        }
        for sets in &relation.enabling {
            sets.iter().find(|conditions| learn_all(lesson, conditions));
        }
        if cluster.chooser == Some(Chooser::Chance) {
            let machine = &lesson.unfolding.machine;
            let sites = unlisted_sites(machine, cluster, self.step.update, MOST_DEPENDENT_VALUES - 1);
            if sites.is_empty() {
                // The counts depend on old values, so the source has to know those.
                let terms = &machine.terms;
                let mut old = terms.subterms(apart, |term| terms.facts(term).has_fresh);
                old.retain(|&term| terms.facts(term).has_old && !terms.facts(term).has_fresh);
                if !learn_all(lesson, &old) {
                    let essences = old.into_iter().map(|term| (source.shape, essence(lesson.terms(), term)));
                    let unknown = essences.collect();
                    lesson.carry_back_guarded(unknown);
                }
            }
            listed.extend(sites);
        }
    }
}

/// The choices that are not listed, though predicates split them into some classes.
pub(super) fn split_choices(machine: &Machine, predicates: &Predicates) -> Vec<SiteId> {
    let split = predicates.classes.iter().filter(|&(_, &classes)| classes >= SOME_CLASSES);
    let sites = |(&(cluster, update), &classes): (&(ClusterId, UpdateId), &usize)| {
        let cluster = &predicates.clusters[cluster.index()];
        let has_extremes = classes >= MANY_CLASSES && cluster.chooser == Some(Chooser::Adversary);
        unlisted_sites(machine, cluster, update, if has_extremes { u128::MAX } else { MOST_LISTED - 1 })
    };
    split.flat_map(sites).collect()
}

/// The sites of the choices in `cluster` that are not listed, and give no value above `most`.
fn unlisted_sites(machine: &Machine, cluster: &Cluster, update: UpdateId, most: u128) -> Vec<SiteId> {
    let site = |&(symbol, greatest): &(TermId, u128)| match machine.update(update).fresh
        [machine.terms.fresh_index(symbol)?]
    .origin
    {
        Origin::Site(site) if greatest <= most && !machine.policy.listed.contains(&site) => Some(site),
        _ => None,
    };
    cluster.fresh.iter().filter_map(site).collect()
}

/// The edges between shapes on a shortest path from the start to each of `ends`.
fn shortest_paths(built: &Built, ends: impl Iterator<Item = NodeId>) -> FxHashSet<(ShapeId, ShapeId)> {
    let mut parents = vec![Game::START; built.game.nodes().len()];
    built.game.breadth_first(|node, next| parents[next.index()] = node);
    let (mut edges, mut seen) = (FxHashSet::default(), FxHashSet::default());
    for mut node in ends {
        let mut later = None;
        while node != Game::START {
            if let Some(state) = built.state(node) {
                edges.extend(later.replace(state.shape).map(|later| (state.shape, later)));
                if !seen.insert(node) {
                    break;
                }
            }
            node = parents[node.index()];
        }
    }
    edges
}

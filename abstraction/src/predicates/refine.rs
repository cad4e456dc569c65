//! Refinement: finds the terms that tell player 1's two choices at a pivot apart, and carries them back
//! along every edge, by weakest preconditions, to where their symbols were chosen.

use std::collections::VecDeque;

use games::{Advice, Interrupt, Pivot};
use rustc_hash::{FxHashMap, FxHashSet};

use super::menus::{Offer, Predicates};
use super::observed::{Observed, essence};
use super::plan::Cluster;
use super::relation::{Pick, Relation};
use crate::Tracking;
use crate::explorer::{Doubt, Explorer, Move};
use crate::machine::{Chooser, Origin, ShapeId, UpdateId};
use crate::term::{SiteId, Substitution, Term, TermId, Terms};
use crate::unfolding::{Arrival, Unfolding};

/// In one round a shape learns as many terms as it has, or this many. Around a loop, the depth so doubles.
const LEAST_QUOTA: usize = 8;
/// A choice is listed once predicates split it into this many classes, and into one for so many values;
/// or into `MANY_CLASSES`, whatever its range.
const SOME_CLASSES: usize = 16;
const MANY_CLASSES: usize = 256;
/// A draw whose counts depend on the state is listed if it has at most so many values.
const MOST_DEPENDENT_VALUES: u128 = 1 << 12;

#[derive(Default)]
pub(super) struct Refiner {
    preconditions: FxHashMap<UpdateId, Substitution>,
}

impl Refiner {
    /// Returns whether the next game will differ.
    pub(super) fn refine(
        &mut self,
        explorer: &mut Explorer,
        predicates: &mut Predicates,
        advice: &Advice,
        interrupt: &Interrupt,
    ) -> bool {
        let mut round = Round {
            explorer,
            predicates,
            preconditions: &mut self.preconditions,
            interrupt,
            quotas: FxHashMap::default(),
            open: VecDeque::new(),
            listed: vec![],
            learned: false,
        };
        round.list_multiplying_choices();
        let (conflicts, ties): (Vec<&Pivot>, Vec<&Pivot>) =
            advice.pivots.iter().partition(|pivot| pivot.conflict);
        // Each later means is dearer or less sure to help than those before it.
        let reached = |pivots: &[&Pivot]| pivots.iter().any(|pivot| pivot.weight > 0.0);
        if reached(&conflicts) {
            round.split_all(&conflicts);
        }
        if !round.has_progress() && reached(&ties) {
            round.split_all(&ties);
        }
        let blocked = advice.frontier.iter().any(|&(node, _)| !round.explorer.built.is_unexplored(node));
        if blocked || !round.has_progress() && !advice.pivots.is_empty() {
            round.bound_overflows();
        }
        round.finish()
    }
}

struct Round<'r, 'a> {
    explorer: &'r mut Explorer<'a>,
    predicates: &'r mut Predicates,
    preconditions: &'r mut FxHashMap<UpdateId, Substitution>,
    interrupt: &'r Interrupt,
    /// How many more terms each shape may learn.
    quotas: FxHashMap<ShapeId, usize>,
    /// Terms that have yet to be carried back from their shapes.
    open: VecDeque<(ShapeId, TermId)>,
    /// Choices to list from now on.
    listed: Vec<SiteId>,
    learned: bool,
}

impl<'a> Round<'_, 'a> {
    fn unfolding(&mut self) -> &mut Unfolding<'a> {
        &mut self.explorer.space.unfolding
    }

    fn terms(&mut self) -> &mut Terms {
        &mut self.unfolding().machine.terms
    }

    fn observed(&mut self) -> &mut Observed {
        &mut self.predicates.observed
    }

    fn has_progress(&self) -> bool {
        self.learned || !self.listed.is_empty()
    }

    fn finish(self) -> bool {
        let progress = self.has_progress();
        if !self.listed.is_empty() {
            let unfolding = &mut self.explorer.space.unfolding;
            unfolding.machine.policy.listed.extend(self.listed);
            unfolding.forget_edges();
        }
        progress
    }

    /// Lists the choices of `cluster` that `worth` accepts, by their greatest values.
    fn list(&mut self, cluster: &Cluster, update: UpdateId, worth: impl Fn(u128) -> bool) {
        let machine = self.explorer.machine();
        for &(symbol, greatest) in &cluster.fresh {
            if let Some(index) = machine.terms.fresh_index(symbol)
                && let Origin::Listable(site) = machine.update(update).fresh[index].origin
                && worth(greatest)
                && !machine.policy.listed.contains(&site)
            {
                self.listed.push(site);
            }
        }
    }

    /// Moves choices from predicates to tracked values, where the predicates multiply.
    fn list_multiplying_choices(&mut self) {
        let classes = std::mem::take(&mut self.predicates.classes);
        if self.explorer.machine().policy.tracking != Tracking::Auto {
            return;
        }
        for ((cluster, update), classes) in
            classes.into_iter().filter(|&(_, classes)| classes >= SOME_CLASSES)
        {
            let cluster = self.predicates.clusters[cluster.index()].clone();
            self.list(&cluster, update, |greatest| {
                classes >= MANY_CLASSES || greatest < (classes * SOME_CLASSES) as u128
            });
        }
    }

    fn split_all(&mut self, pivots: &[&Pivot]) {
        for pivot in pivots.iter().take_while(|_| !self.interrupt.is_raised()) {
            if let Some(&Doubt::Move(step)) = self.explorer.built.doubts.get(&pivot.node) {
                self.split(pivot, step);
            }
        }
        self.carry_back();
    }

    fn split(&mut self, pivot: &Pivot, step: Move) {
        let transition = self.predicates.transition(&mut self.explorer.space, step, self.interrupt);
        let offers = transition.offers();
        let menus = self.explorer.built.game.successors(pivot.node);
        let offer = |node| menus.iter().position(|&menu| menu == node).and_then(|index| offers.get(index));
        let (Some(lower), Some(upper)): (Option<&Offer>, _) = (offer(pivot.lower), offer(pivot.upper)) else {
            return;
        };
        for (index, (part, relation)) in transition.plan.parts.iter().zip(&transition.relations).enumerate() {
            let cluster = self.predicates.clusters[part.cluster.index()].clone();
            let (a, b) = (&relation.rows[lower.rows[index]], &relation.rows[upper.rows[index]]);
            let differs = |place: &usize| match relation.pick {
                Pick::Abstraction => a[*place] != b[*place],
                Pick::Adversary(_) => lower.generous != upper.generous && !relation.enabling.is_empty(),
                Pick::Chance(_) => false,
            };
            let apart: Vec<TermId> =
                (0..a.len()).filter(differs).map(|place| cluster.wanted[place]).collect();
            if !apart.is_empty() {
                self.separate(step, &cluster, relation, &apart);
            }
        }
    }

    /// Makes the source of `step` know more of the terms `apart`.
    fn separate(&mut self, step: Move, cluster: &Cluster, relation: &Relation, apart: &[TermId]) {
        let Some(source) = step.source else { return };
        let (shape, known) = (source.shape, &cluster.known);
        let mut news = false;
        for &term in apart {
            for condition in old_conditions(self.terms(), term) {
                news |= self.learn_at_pivot(shape, known, condition);
            }
        }
        if news {
            return;
        }
        for sets in &relation.enabling {
            for conditions in sets {
                let news = conditions.iter().filter(|&&term| self.learn_at_pivot(shape, known, term)).count();
                if news > 0 {
                    break;
                }
            }
        }
        if cluster.chooser == Some(Chooser::Chance) {
            let before = self.listed.len();
            self.list(cluster, step.update, |greatest| greatest < MOST_DEPENDENT_VALUES);
            if self.listed.len() == before {
                // The counts depend on old values, so the source has to know those.
                let terms = &*self.terms();
                let mut old = terms.subterms(apart, |term| terms.facts(term).has_fresh);
                old.retain(|&term| terms.facts(term).has_old && !terms.facts(term).has_fresh);
                for term in old {
                    self.learn_at_pivot(shape, known, term);
                }
            }
        }
    }

    /// Returns whether the current game's states of `shape`, which know `known`, lack `term`.
    fn learn_at_pivot(&mut self, shape: ShapeId, known: &[TermId], term: TermId) -> bool {
        let term = essence(self.terms(), term);
        if known.iter().any(|&other| essence(self.terms(), other) == term) {
            return false;
        }
        self.quota(shape);
        self.learn(shape, term);
        self.observed().learned(shape).contains(&term)
    }

    fn quota(&mut self, shape: ShapeId) -> &mut usize {
        self.quotas
            .entry(shape)
            .or_insert_with(|| self.predicates.observed.learned(shape).len().max(LEAST_QUOTA))
    }

    fn learn(&mut self, shape: ShapeId, term: TermId) -> bool {
        let terms = &self.explorer.space.unfolding.machine.terms;
        let new = terms.facts(term).has_old && self.predicates.observed.learn(terms, shape, term);
        if new {
            self.open.push_back((shape, term));
            self.learned = true;
        }
        new
    }

    fn precondition(&mut self, term: TermId, update: UpdateId) -> TermId {
        let machine = &mut self.explorer.space.unfolding.machine;
        let substitution = self.preconditions.entry(update).or_insert_with(|| machine.precondition(update));
        machine.terms.substitute(term, substitution)
    }

    fn carry_back(&mut self) {
        while let Some((shape, term)) = self.open.pop_front().filter(|_| !self.interrupt.is_raised()) {
            for index in 0..self.unfolding().arrivals(shape).len() {
                let Arrival { source, update, .. } = self.unfolding().arrivals(shape)[index];
                let precondition = self.precondition(term, update);
                for condition in old_conditions(self.terms(), precondition) {
                    let condition = essence(self.terms(), condition);
                    if *self.quota(source) > 0 && self.learn(source, condition) {
                        *self.quota(source) -= 1;
                    }
                }
            }
        }
    }

    /// Works on the questions that had too many answers. The answers may be few where the symbols are
    /// chosen; failing that, they may be few under the branches that lead to the question.
    fn bound_overflows(&mut self) {
        let shapes: Vec<ShapeId> = self.explorer.built.overflowed.iter().copied().collect();
        let mut questions = vec![];
        for shape in shapes {
            questions.extend(self.unfolding().question(shape).map(|question| (shape, question)));
        }
        let before = std::mem::take(&mut self.learned);
        self.open.extend(&questions);
        self.carry_back();
        if !self.learned {
            self.carry_back_guarded(questions.into());
        }
        self.learned |= before;
    }

    /// As [`Self::carry_back`], but past a branch on its symbols a term is 0 unless the branch is taken.
    fn carry_back_guarded(&mut self, mut open: VecDeque<(ShapeId, TermId)>) {
        let mut seen = FxHashSet::default();
        while let Some((shape, term)) = open.pop_front().filter(|_| !self.interrupt.is_raised()) {
            for arrival in self.unfolding().arrivals(shape).to_vec() {
                let precondition = self.precondition(term, arrival.update);
                let question = self.unfolding().question(arrival.source);
                let guarded = guard(self.terms(), precondition, question.zip(arrival.answer));
                let facts = *self.terms().facts(guarded);
                if facts.has_old
                    && !facts.has_fresh
                    && *self.quota(arrival.source) > 0
                    && seen.insert((arrival.source, guarded))
                {
                    *self.quota(arrival.source) -= 1;
                    self.learn(arrival.source, guarded);
                    open.push_back((arrival.source, guarded));
                }
            }
        }
        self.open.clear();
    }
}

/// `term` if the question has that answer and else 0, or just `term` if the two share no symbol.
fn guard(terms: &mut Terms, term: TermId, branch: Option<(TermId, u64)>) -> TermId {
    let term = essence(terms, term);
    let symbols = terms.symbols(&[term]);
    let related = |&(question, _): &(TermId, u64)| {
        terms.symbols(&[question]).iter().any(|symbol| symbols.contains(symbol))
    };
    let Some((question, answer)) = branch.filter(related) else { return term };
    let (answer, zero) =
        (terms.constant(answer.into(), terms.width(question)), terms.constant(0, terms.width(term)));
    let taken = terms.equal(question, answer);
    terms.ite(taken, term, zero)
}

/// What the source of an edge can know of `term`: all of it, or else the conditions in it that have no
/// fresh symbol.
fn old_conditions(terms: &Terms, term: TermId) -> Vec<TermId> {
    if !terms.facts(term).has_fresh {
        return vec![term];
    }
    let mut found = terms.subterms(&[term], |id| terms.facts(id).has_fresh);
    found.retain(|&id| {
        terms.width(id) == 1 && !terms.facts(id).has_fresh && !matches!(terms.get(id), Term::Const(_))
    });
    found
}

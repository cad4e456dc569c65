//! An edge that draws may be continued past the conversions of its draws, past further draws, and past a reward that they set,
//! which it then earns as its mean. No choice lies between those steps, so that changes no probability and no expectation.

use games::NumberId;

use super::{AffineReward, BlockGraph, Edge, SymbolicId, Target, UpdateId};
use crate::execute::{Branching, Chooser};
use crate::term::Substitution;
use crate::tuning::FEW_RESULTS;

/// An edge is followed past at most so many states.
const MOST_PASSED: usize = 16;

impl BlockGraph<'_> {
    /// The edge, and if it just leads to the conversion of a wide draw, as in `(double)rand() / RAND_MAX < p`, the next one
    /// too. Both are given by a target and an update.
    pub(crate) fn past_conversion(
        &mut self,
        (target, update): (SymbolicId, UpdateId),
    ) -> (SymbolicId, UpdateId) {
        let mut further = || {
            self.is_conversion(target).then_some(())?;
            let Edge { target: Target::State(next), reward: NumberId::ZERO, marks: 0, update: second } =
                self.edge(target, None)
            else {
                return None;
            };
            let machine = &mut self.machine;
            let is_certain = machine.fresh_symbols(second, &machine.update(second).definitions).is_empty();
            is_certain.then(|| (next, machine.compose(update, second)))
        };
        further().unwrap_or((target, update))
    }

    /// Whether the state asks for a number that has too many values to list, and not just to earn it.
    fn is_conversion(&mut self, symbolic: SymbolicId) -> bool {
        let Some(question) = self.question(symbolic) else { return false };
        let facts = self.machine.interpreter.terms.facts(question);
        facts.greatest - facts.least >= FEW_RESULTS && self.reward_of_question(symbolic).is_none()
    }

    /// The state's one edge, unless it branches or a player picks something along it. It earns nothing, and leads to a state.
    fn edge_of_chance(&mut self, symbolic: SymbolicId) -> Option<(SymbolicId, UpdateId)> {
        (self.branching(symbolic) == Branching::None || self.is_conversion(symbolic)).then_some(())?;
        let Edge { target: Target::State(next), reward: NumberId::ZERO, marks: 0, update } =
            self.edge(symbolic, None)
        else {
            return None;
        };
        let (own, machine) = (self.machine.update(update), &self.machine);
        (own.chooser == Some(Chooser::Chance) || machine.fresh_symbols(update, &own.definitions).is_empty())
            .then_some((next, update))
    }

    /// Whether a state whose question has had too many values earns that, or comes just before another draw.
    pub(crate) fn interrupts_draws(&mut self, symbolic: SymbolicId) -> bool {
        let next = self.edge_of_chance(symbolic).and_then(|(next, _)| self.edge_of_chance(next));
        next.is_some_and(|it| self.draws(it.1)) || self.reward_of_question(symbolic).is_some()
    }

    fn draws(&self, update: UpdateId) -> bool {
        self.machine.update(update).chooser == Some(Chooser::Chance)
    }

    /// None unless the graph joins draws, and the edge draws.
    pub(super) fn continued(&mut self, edge: Edge) -> Option<Edge> {
        let Target::State(mut target) = edge.target else { return None };
        (self.joined.is_some() && self.draws(edge.update)).then_some(())?;
        // The edges that are passed are run as they are.
        let (mut joined, mut update) = (self.joined.take()?, edge.update);
        for _ in 0..MOST_PASSED {
            let Some((next, further)) = self.edge_of_chance(target).filter(|it| it.1 != UpdateId::NONE)
            else {
                break;
            };
            (target, update) = (next, self.machine.compose_draws(update, further));
        }
        let continued = Edge { target: Target::State(target), update, ..edge };
        let continued =
            self.with_mean_reward(target, continued).or((update != edge.update).then_some(continued));
        joined.extend(continued.map(|_| target));
        self.joined = Some(joined);
        continued
    }

    /// The reward of a state that just earns an affine function of its question.
    pub(crate) fn reward_of_question(&mut self, symbolic: SymbolicId) -> Option<AffineReward> {
        let question = self.question(symbolic)?;
        let width = Some(self.machine.interpreter.terms.width(question)).filter(|&it| it > 1)?;
        self.machine.affine_reward(symbolic, width)
    }

    /// The edge into the state that is `earning`, continued past its reward.
    fn with_mean_reward(&mut self, earning: SymbolicId, edge @ Edge { update, .. }: Edge) -> Option<Edge> {
        let (question, AffineReward { is_signed, offset, slope, edge: next }) =
            (self.question(earning)?, self.reward_of_question(earning)?);
        let (mut before, machine) = (self.machine.precondition(update), &mut self.machine);
        let amount = machine.interpreter.terms.substitute(question, &mut before);
        let (draws, terms) = (machine.fresh_symbols(update, &[amount]), &mut machine.interpreter.terms);
        let mut plain =
            Substitution::from_iter(draws.iter().map(|&(it, greatest)| (terms.up_to(it, greatest), it)));
        let amount = terms.substitute(amount, &mut plain);
        let amount = terms.mean(amount, is_signed, &draws).filter(|it| it.ends[0] >= 0.into())?;
        let numbers = &mut machine.interpreter.numbers;
        let reward = numbers.exact(edge.reward) + offset + slope * amount.mean;
        let reward = numbers.intern(&reward);
        Some(Edge {
            target: next.target,
            reward,
            marks: edge.marks | next.marks,
            update: machine.compose_draws(update, next.update),
        })
    }
}

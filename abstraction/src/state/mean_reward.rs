//! A reward that a wide draw sets, such as a random delay, is earned as its mean along the edge that draws it.
//!
//! No choice lies between the draw and the reward, so that changes no expectation.

use games::NumberId;

use super::{AffineReward, BlockGraph, Edge, SymbolicId, Target, UpdateId};
use crate::execute::Chooser;
use crate::term::Substitution;
use crate::tuning::FEW_RESULTS;

/// An edge is followed past at most so many conversions of draws.
const MOST_CONVERSIONS: usize = 4;

impl BlockGraph<'_> {
    /// The edge, and if it just leads to the conversion of a wide draw, as in `(double)rand() / RAND_MAX < p`, the next one
    /// too. Both are given by a target and an update.
    pub(crate) fn past_conversion(
        &mut self,
        (target, update): (SymbolicId, UpdateId),
    ) -> (SymbolicId, UpdateId) {
        let mut further = || {
            let (question, machine) = (self.question(target)?, &mut self.machine);
            let facts = *machine.interpreter.terms.facts(question);
            let width = machine.interpreter.terms.width(question);
            (facts.greatest - facts.least >= FEW_RESULTS && machine.affine_reward(target, width).is_none())
                .then_some(())?;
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

    /// The reward of a state that just earns an affine function of its question.
    pub(crate) fn reward_of_question(&mut self, symbolic: SymbolicId) -> Option<AffineReward> {
        let question = self.question(symbolic)?;
        let width = Some(self.machine.interpreter.terms.width(question)).filter(|&it| it > 1)?;
        self.machine.affine_reward(symbolic, width)
    }

    /// The edge continued past such a reward, if that follows it, with the state that would have earned that.
    pub(super) fn with_mean_reward(&mut self, edge: Edge) -> Option<(Edge, SymbolicId)> {
        let Target::State(target) = edge.target else { return None };
        (self.machine.update(edge.update).chooser == Some(Chooser::Chance)).then_some(())?;
        let (earning, update) =
            (0..MOST_CONVERSIONS).fold((target, edge.update), |it, _| self.past_conversion(it));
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
        let update =
            if next.update == UpdateId::NONE { next.update } else { machine.compose(update, next.update) };
        Some((Edge { target: next.target, reward, marks: edge.marks, update }, earning))
    }
}

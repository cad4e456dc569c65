//! Reachability with bounds on what is earned on the way.
//!
//! An *epoch* is an amount earned for each bound. The product of the model with its epochs has no bounds, and is
//! solved as it is if it is small, or if fractions or a strategy are wanted. Otherwise the epochs are solved one by
//! one, from the last, and each is forgotten once none depends on it (Hartmanns, Junges, Katoen and Quatmann).

mod epochs;
mod sequential;

use dashu::rational::RBig;

use super::product::{Monitor, Product, Sink, ends};
use super::{Accuracy, Memory, Rewards, Solver, Strategy, Unsolved, Values, Wanted};
use crate::interrupt::Grace;
use crate::{NumberId, Objective, self_check};
use epochs::{BEYOND, Epochs};

/// A product with this many states, besides some for each of the model's, is small.
const SMALL: usize = 1 << 12;
const SMALL_FOR_EACH_STATE: usize = 2;

/// A range for the sum of some costs.
#[derive(Clone, Debug)]
pub struct RewardBound {
    /// For each edge of each [choice](super::Mdp::choices) of each state, in order.
    pub costs: Vec<NumberId>,
    /// The least sum.
    pub from: Option<Limit>,
    /// The greatest sum.
    pub to: Option<Limit>,
}

/// One end of a range.
#[derive(Clone, Debug)]
pub struct Limit {
    /// Where it is. It is not negative.
    pub at: RBig,
    /// Whether that point is outside the range.
    pub is_strict: bool,
}

/// `stay U goal`, where the goal counts only in an epoch that is within all bounds.
struct Until<'a> {
    epochs: Epochs,
    stay: &'a [bool],
    goal: &'a [bool],
}

impl Until<'_> {
    /// Where a run ends, in an epoch that is not beyond the bounds.
    fn sink_if(&self, state: usize, has_earned_enough: bool) -> Option<Sink> {
        if self.goal[state] && has_earned_enough {
            Some(Sink::Goal)
        } else {
            (!self.stay[state]).then_some(Sink::Miss)
        }
    }
}

impl Monitor for Until<'_> {
    fn sink(&mut self, state: usize, epoch: u32) -> Result<Option<Sink>, Unsolved> {
        Ok(if epoch == BEYOND {
            Some(Sink::Miss)
        } else {
            self.sink_if(state, self.epochs.has_earned_enough(epoch))
        })
    }

    fn after(&mut self, state: usize, epoch: u32, edge: usize) -> Result<u32, Unsolved> {
        self.epochs.after(epoch, self.epochs.classes_of(state)[edge])
    }

    fn describe(&self, _: usize, epoch: u32) -> Memory {
        Memory::Earned(self.epochs.amounts(epoch))
    }
}

impl Solver<'_> {
    /// The probability of reaching a `goal` state through `stay` states, having earned an amount within each of the
    /// `bounds`. Under [`Objective::Avoid`], it is that of not doing so.
    pub fn reward_bounded(
        &mut self,
        objective: Objective,
        [stay, goal]: [&[bool]; 2],
        bounds: &[RewardBound],
        wanted: Wanted,
        strategy: Strategy,
    ) -> Result<Values, Unsolved> {
        let Some(epochs) = Epochs::new(self.mdp, bounds)? else {
            let value = if objective == Objective::Reach { NumberId::ZERO } else { NumberId::ONE };
            return Ok(Values::of(
                wanted.states(self.mdp.states).map(|_| value),
                self.mdp.numbers(),
                self.accuracy,
            ));
        };
        let mut until = Until { epochs, stay, goal };
        if self.accuracy == Accuracy::Exact || strategy.is_some() {
            return self.unfolded(&objective, &mut until, (wanted, usize::MAX), strategy);
        }
        match self.unfolded(
            &objective,
            &mut until,
            (wanted, SMALL + SMALL_FOR_EACH_STATE * self.mdp.states),
            None,
        ) {
            Err(Unsolved::LargeProduct) => {}
            result => return result,
        }
        let values = self.sequentially(&objective, &mut until, wanted)?;
        if self_check::is_enabled() {
            let proved = self.unfolded(&objective, &mut until, (wanted, usize::MAX), None)?.into_floats();
            if !values.iter().zip(proved).all(|(own, proved)| own.overlaps(proved)) {
                self_check::fail(
                    "the epochs of a reward bound give another value than their product with the model",
                );
            }
        }
        Ok(Values::Floats(values))
    }

    fn unfolded(
        &self,
        objective: &Objective,
        until: &mut Until,
        extent: (Wanted, usize),
        strategy: Strategy,
    ) -> Result<Values, Unsolved> {
        let grace = Grace::new(self.interrupt);
        let mut product = Product::new((self.mdp, &Rewards::default()), until, extent, grace.for_passes())?;
        let ends = ends(&product.mdp, Sink::Goal, &[]);
        let asked = (&product.rewards, Wanted::Some(&product.roots));
        let (values, choices) = self.on(&mut product.mdp).unbounded_and_maybe_strategy(
            objective.clone(),
            |state| ends[state],
            asked,
            strategy.is_some(),
        )?;
        strategy.into_iter().for_each(|it| it.extend(product.decisions(until, &choices, &[])));
        Ok(values)
    }
}

//! The states whose value is 0, 1 or infinite, and bottom components, as fixed points of sets.

use games::{Direction, Objective};

use super::algebra::Number;
use super::model::{Layer, Model};
use crate::Stop;
use crate::dd::{Dd, Set};

/// What the graph tells of the values under an objective. The other states are *open*.
pub(super) struct Classes {
    pub(super) zero: Set,
    /// 1 for a probability, and infinity for a reward.
    pub(super) top: Set,
}

/// For each layer, the states in which its choice may be taken.
pub(super) type Allowed = Vec<Set>;

impl Model {
    pub(super) fn complement(&self, set: &Set) -> Set {
        self.reachable.outside(set)
    }

    /// Applies `step` until nothing changes.
    pub(super) fn fixed_point(
        &self,
        mut set: Set,
        step: impl Fn(&Set) -> Result<Set, Stop>,
    ) -> Result<Set, Stop> {
        loop {
            self.poll()?;
            let next = step(&set)?;
            if next == set {
                return Ok(set);
            }
            set = next;
        }
    }

    /// The states from which a path through `via` leads to `target`.
    pub(super) fn may_reach(&self, via: &Set, target: &Set) -> Result<Set, Stop> {
        self.closure(&self.relation.within(via), target, Set::preimage)
    }

    fn closure(&self, relation: &Set, start: &Set, step: fn(&Set, &Set) -> Set) -> Result<Set, Stop> {
        self.fixed_point(start.clone(), |set| Ok(set.or(&step(relation, set))))
    }

    /// Of the `allowed` choices, those that surely lead into `set`.
    pub(super) fn staying_in(&self, set: &Set, allowed: &Allowed) -> Allowed {
        let outside = self.complement(set);
        self.layers
            .iter()
            .zip(allowed)
            .map(|(layer, own)| own.outside(&layer.relation.preimage(&outside)))
            .collect()
    }

    /// Every choice of the states of `set`.
    pub(super) fn choices_of(&self, set: &Set) -> Allowed {
        self.layers.iter().map(|layer| layer.enabled.and(set)).collect()
    }

    fn union(&self, sets: impl IntoIterator<Item = Set>) -> Set {
        sets.into_iter().fold(self.algebra.forest.constant(false), |all, set| all.or(&set))
    }

    fn relation_of(&self, allowed: &Allowed) -> Set {
        self.union(self.layers.iter().zip(allowed).map(|(layer, own)| layer.relation.within(own)))
    }

    /// The states from which the `allowed` choices can keep a run going for ever, or until it is in `safe`.
    pub(super) fn can_stay(&self, allowed: &Allowed, safe: &Set) -> Result<Set, Stop> {
        let start = self.union(allowed.iter().cloned()).or(safe);
        self.fixed_point(start, |set| Ok(self.union(self.staying_in(set, allowed)).or(safe)))
    }

    /// Where the `allowed` choices can reach `target` almost surely.
    fn can_ensure(&self, allowed: &Allowed, target: &Set) -> Result<Set, Stop> {
        let reach = |allowed: &Allowed| self.closure(&self.relation_of(allowed), target, Set::preimage);
        self.fixed_point(reach(allowed)?, |set| reach(&self.staying_in(set, allowed)))
    }

    /// Where the best probability of reaching `goal` through `via` is 0, and where it is 1.
    fn reachability(&self, via: &Set, goal: &Set, direction: Direction) -> Result<Classes, Stop> {
        let has_choices = self.layers.len() > 1;
        let zero = match direction {
            Direction::Minimise if has_choices => {
                self.can_stay(&self.choices_of(via), &self.complement(&via.or(goal)))?
            }
            _ => self.complement(&self.may_reach(via, goal)?),
        };
        let top = match direction {
            Direction::Maximise if has_choices => {
                self.can_ensure(&self.choices_of(&via.outside(&zero)), goal)?
            }
            _ => self.complement(&self.may_reach(via, &zero)?),
        };
        Ok(Classes { zero, top })
    }

    /// Finds the states of value 0 and of the greatest value. Runs go on in `via`, and end elsewhere, at the `goal` or
    /// at a miss. `rewards` has an entry for each layer.
    pub(super) fn classify(
        &self,
        (objective, direction): (&Objective, Direction),
        via: &Set,
        goal: &Set,
        rewards: &[Dd<Number>],
    ) -> Result<Classes, Stop> {
        let earning: Allowed = rewards.iter().map(|rewards| rewards.support().and(via)).collect();
        let maximises_or_has_no_choice = direction == Direction::Maximise || self.layers.len() == 1;
        let never_earns =
            || Ok::<_, Stop>(self.complement(&self.may_reach(via, &self.union(earning.clone()))?));
        Ok(match objective {
            Objective::Reach => self.reachability(via, goal, direction)?,
            Objective::Avoid => {
                let Classes { zero, top } = self.reachability(via, goal, direction.opposite())?;
                Classes { zero: top, top: zero }
            }
            Objective::RewardToGoal => {
                let finite = self.reachability(via, goal, direction.opposite())?.top;
                let zero = if maximises_or_has_no_choice {
                    never_earns()?
                } else {
                    self.can_ensure(&self.free_choices(via, rewards), goal)?
                };
                Classes { zero: zero.and(&finite), top: self.complement(&finite) }
            }
            Objective::TotalReward { .. } if maximises_or_has_no_choice => Classes {
                zero: never_earns()?,
                top: self.may_reach(via, &self.can_earn_for_ever(&earning)?)?,
            },
            Objective::TotalReward { .. } => {
                let zero = self.can_stay(&self.free_choices(via, rewards), &self.complement(via))?;
                Classes { top: self.complement(&self.can_ensure(&self.choices_of(via), &zero)?), zero }
            }
        })
    }

    /// The choices of the states of `set` that earn nothing.
    pub(super) fn free_choices(&self, set: &Set, rewards: &[Dd<Number>]) -> Allowed {
        self.choices_of(set)
            .iter()
            .zip(rewards)
            .map(|(own, rewards)| own.outside(&rewards.support()))
            .collect()
    }

    /// Where some strategy takes `earning` choices infinitely often, almost surely.
    fn can_earn_for_ever(&self, earning: &Allowed) -> Result<Set, Stop> {
        self.fixed_point(self.reachable.clone(), |set| {
            let staying = self.staying_in(set, &self.choices_of(set));
            let earners =
                self.union(staying.iter().zip(earning).map(|(staying, earning)| staying.and(earning)));
            self.closure(&self.relation_of(&staying), &earners, Set::preimage)
        })
    }

    /// The states of a chain that are never left.
    pub(super) fn absorbing(&self) -> Set {
        let stays = self.algebra.forest.identity(0..self.algebra.encoding.total);
        let leaving = |Layer { relation, .. }: &Layer| relation.outside(&stays).preimage(&self.reachable);
        self.complement(&self.union(self.layers.iter().map(leaving)))
    }

    /// A bottom strongly connected component within `states`. That set is not empty, and no run leaves it.
    pub(super) fn bottom_component(&self, states: &Set) -> Result<Set, Stop> {
        let mut candidates = states.clone();
        loop {
            let seed = candidates.singleton();
            let ahead = self.closure(&self.relation, &seed, Set::image)?;
            candidates = ahead.outside(&self.may_reach(&ahead, &seed)?);
            if candidates.is_zero() {
                return Ok(ahead);
            }
        }
    }
}
